"""One pass of the referee over a video, as fast as it can be read."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablecam.capture.video import GAP, Video
from tablecam.errors import BadInputError
from tablecam.pipeline import Pipeline, Step
from tablecam.record.fingerprint import fingerprint
from tablecam.record.game import Game
from tablecam.record.log import Log
from tablecam.record.rules_played import sought_words
from tablecam.referee.calls import Call
from tablecam.referee.referee import Referee
from tablecam.referee.words import Names
from tablecam.settings import Settings
from tablecam.table.view import Marks, TableView

SMALL_FOR = 4.0
"""Seconds of unreadably small cards after which there is no point in going on. Setting a phone down takes less."""
NARROWEST = 200
"""Pixels along a picture's longer side. In fewer, a row of piles is too small even to be found."""


@dataclass(frozen=True)
class Seen:
    """What one frame brought, and where the piles lay then if it brought a call."""

    t: float
    steps: list[Step]
    view: TableView | None


class Viewing:
    def __init__(self, video: Video, settings: Settings, marks: Marks | None = None) -> None:
        self.video = video
        self.t = 0.0
        self.fingerprint = fingerprint(video.path) or ""
        self._settings = settings
        self._marks = marks or Marks()
        self._pipeline = Pipeline(Referee(settings.house, settings.find_out), settings.deck)
        if marks:
            self._pipeline.table.mark(marks)
        self._seen: list[Seen] = []
        self._closing: list[Call] = []
        self._begun = self._legible = False
        self._small_since: float | None = None

    def __iter__(self) -> Iterator[list[Call]]:
        """The calls of each frame, which are mostly none. Nothing is said of a video until it shows a game."""
        if max(self.video.size) < NARROWEST:
            raise self._too_small()
        held: list[Call] = []
        for frame in self.video.racing():
            steps = self._pipeline.miss(self.t + GAP) if self._begun and frame.t - self.t > GAP else []
            steps += self._pipeline.see(frame)
            self.t = frame.t
            held += self._keep(steps)
            if not self._legible:
                self._check_size()
            if self._begun:
                yield held
                held = []
            else:
                yield []
        self._closing = self._pipeline.referee.finish(self.t)
        # A round that was called may have been withdrawn since.
        played = any(call.type in ("round_start", "misdeal") for call in self._pipeline.referee.calls)
        if played or self._begun:
            yield held + self._closing
        if not played:
            raise self._too_small() if self._pipeline.table.too_small else self._no_game()

    @property
    def names(self) -> Names:
        return self._settings.names_for(self._pipeline.referee.score.cards_left)

    @property
    def game(self) -> Game:
        """As it stands so far."""
        referee, path = self._pipeline.referee, self.video.path
        views = [(seen.t, seen.view) for seen in self._seen if seen.view]
        notes = [*self.video.warnings, *self._pipeline.table.notes]
        calls, score = referee.calls, referee.score
        return Game(path.name, self._settings, calls, score, self.t, path, None, views, notes, self.fingerprint)

    def write(self, log: Log) -> None:
        """Everything that a record needs, to be corrected later."""
        log.marks(self._marks)
        view = None
        for seen in self._seen:
            log.steps(seen.steps)
            if seen.view and seen.view != view:
                log.view(view := seen.view)
        log.finish(self.t, self._closing)
        log.notes(list(self.game.notes))

    def _keep(self, steps: list[Step]) -> list[Call]:
        calls = [call for step in steps for call in step.calls]
        if steps:
            self._seen.append(Seen(self.t, steps, self._pipeline.view if calls else None))
        self._begun = self._begun or any(call.type == "round_start" for call in calls)
        self._legible = self._legible or any(call.verdict == "legal" for call in calls)
        return calls

    def _check_size(self) -> None:
        if not self._pipeline.table.too_small:
            self._small_since = None
        elif self._small_since is None:
            self._small_since = self.t
        elif self.t - self._small_since > SMALL_FOR:
            raise self._too_small()

    def _too_small(self) -> BadInputError:
        return BadInputError(
            f"No game can be followed in {self.video.path}: at {'×'.join(map(str, self.video.size))} the cards are too "
            "small to read. Film from nearer, or use the camera's own file: messaging apps shrink videos."
        )

    def _no_game(self) -> BadInputError:
        found = f"No game of {sought_words(self._settings)} was found in {self.video.path}."
        return BadInputError(" ".join([found, *self.video.warnings[-1:], self._pipeline.table.cause()]))
