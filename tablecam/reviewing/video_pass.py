"""One pass of the referee over a video, as fast as it can be read."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.calls.schema import Call
from tablecam.capture.video import GAP, Video
from tablecam.pipeline import Pipeline, Step
from tablecam.record.fingerprint import fingerprint
from tablecam.record.game import RecordedGame
from tablecam.record.lines import LogBuffer
from tablecam.record.scorekeeper import Scorekeeper
from tablecam.record.writer import Log
from tablecam.referee.referee import Referee
from tablecam.results.results import Results
from tablecam.results.rules_played import sought_words
from tablecam.results.scoresheet import Scoresheet
from tablecam.storage.settings import Settings
from tablecam.table.view import Marks, TableView
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy
from tablecam.words.remarks import Remark

SMALL_FOR = 4.0
"""Seconds of unreadably small cards after which there is no point in going on. Setting a phone down takes less."""
NARROWEST = 200
"""Pixels along a picture's longer side. In fewer, a row of piles is too small even to be found."""


class NoGameError(BadInputError):
    """The video was read to its end, and showed no round."""


class VideoPass:
    def __init__(
        self, video: Video, settings: Settings, marks: Marks | None = None, sheet: Scoresheet | None = None
    ) -> None:
        self.video = video
        self.t = 0.0
        self.fingerprint = fingerprint(video.path) or ""
        self.first_sheet = replace(sheet or Scoresheet.of(settings, recording=True), ended=False)
        self._settings = settings
        self._pipeline = Pipeline(Referee(settings.house, settings.find_out), settings.deck)
        self._log = LogBuffer()
        self._log.scoresheet(self.first_sheet)
        self._log.marks(marks or Marks())
        self._keeper = Scorekeeper.new(self._log, self.first_sheet, self._pipeline.referee)
        if marks:
            self._pipeline.table.mark(marks)
        self._views: list[tuple[float, TableView]] = []
        self._cause: list[Remark] = []
        self._begun = self._legible = False
        self._small_since: float | None = None

    def __iter__(self) -> Iterator[list[Call]]:
        """The calls of each frame, which are mostly none. Nothing is said of a video until it shows a game."""
        if max(self.video.size) < NARROWEST:
            raise self._too_small()
        held: list[Call] = []
        for frame in self.video.at_full_speed(self._pipeline.table.prepare):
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
        held += self._keeper.finish(self.t)
        held += self._keeper.change(self.results.at_the_end(), self.t)
        # A round that was called may have been withdrawn since.
        if self.results.begun or self._begun:
            yield held
        if not self.results.begun:
            self._cause = [self._pipeline.table.cause()]
            raise self._too_small() if self._pipeline.table.too_small else self._no_game()

    @property
    def results(self) -> Results:
        return self._keeper.results

    @property
    def game(self) -> RecordedGame:
        """As it stands so far."""
        path, results, notes = self.video.path, self.results, [*map(str, self._notes)]
        return RecordedGame(
            path.name, self._settings, results.calls, results.sheet, self.t, path, None, self._views, notes,
            self.fingerprint,
        )  # fmt: skip

    def write(self, log: Log) -> None:
        """Everything that a record needs, to be corrected later."""
        log.append(self._log.lines)
        log.notes(self._notes)

    @property
    def _notes(self) -> list[Remark]:
        return [*dict.fromkeys([*self.video.warnings, *self._pipeline.table.notes, *self._cause])]

    def _keep(self, steps: list[Step]) -> list[Call]:
        calls = self._keeper.take(steps)
        if calls:
            view = self._pipeline.view
            if not self._views or view != self._views[-1][1]:
                self._views.append((self.t, view))
                self._log.view(view)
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
            "No game can be followed in {file}: at {size} the cards are too small to read. "
            "Film from nearer, or use the camera's own file: messaging apps shrink videos.",
            file=self.video.path,
            size="×".join(map(str, self.video.size)),
        )

    def _no_game(self) -> NoGameError:
        game = Lazy(sought_words, self._settings)
        error = NoGameError("No game of {game} was found in {file}.", game=game, file=self.video.path)
        return error.adding(*self.video.warnings[-1:], self._pipeline.table.cause())
