"""One pass of the referee over a video, as fast as it can be read."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablecam.capture.video import GAP, Video
from tablecam.changes import Tick
from tablecam.errors import BadInputError
from tablecam.pipeline import Pipeline, Step
from tablecam.record.fingerprint import fingerprint
from tablecam.record.game import Game, house_words
from tablecam.record.log import Log
from tablecam.referee.calls import Call
from tablecam.referee.words import Names
from tablecam.settings import Settings
from tablecam.table.view import Marks, TableView

SMALL_FOR = 4.0
"""Seconds of unreadably small cards after which there is no point in going on. Setting a phone down takes less."""
NARROWEST = 200
"""Pixels along a picture's longer side. In fewer, a row of piles is too small even to be found."""


@dataclass(frozen=True)
class Seen:
    """What one frame brought, and where the piles lay then."""

    t: float
    steps: list[Step]
    view: TableView


class Viewing:
    def __init__(self, video: Video, settings: Settings, marks: Marks | None = None) -> None:
        self.video = video
        self.t = 0.0
        self.fingerprint = fingerprint(video.path) or ""
        self._settings = settings
        self._marks = marks or Marks()
        self._pipeline = Pipeline(settings.house, settings.deck)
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
        if not self._begun:
            raise self._too_small() if self._pipeline.table.too_small else self._no_game()
        self._closing = self._pipeline.referee.finish(self.t)
        yield self._closing

    @property
    def names(self) -> Names:
        return self._settings.names_for(self._pipeline.referee.score.cards_left)

    @property
    def game(self) -> Game:
        """As it stands so far."""
        referee, path = self._pipeline.referee, self.video.path
        views = [(seen.t, seen.view) for seen in self._seen]
        notes = [*self.video.warnings, *self._pipeline.table.notes]
        calls, score = referee.calls, referee.score
        return Game(path.name, self._settings, calls, score, self.t, path, None, views, notes, self.fingerprint)

    def write(self, log: Log) -> None:
        """Everything that a record needs, to be corrected later."""
        log.marks(self._marks)
        view = None
        for seen in self._seen:
            log.steps(seen.steps)
            if seen.view != view and any(step.calls for step in seen.steps):
                log.view(view := seen.view)
        log.finish(self.t, self._closing)
        log.notes(list(self.game.notes))

    def _keep(self, steps: list[Step]) -> list[Call]:
        told = [step for step in steps if step.calls or not isinstance(step.change, Tick)]
        if told:
            self._seen.append(Seen(self.t, told, self._pipeline.table.view))
        calls = [call for step in told for call in step.calls]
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
        found = f"No game of {house_words(self._settings.house)} was found in {self.video.path}."
        advice = (
            "The centre piles must lie face up, in view, and large enough to read. "
            "Check --game and --players; `tablecam read` shows which cards can be seen."
        )
        return BadInputError(" ".join([found, *self.video.warnings[-1:], advice]))
