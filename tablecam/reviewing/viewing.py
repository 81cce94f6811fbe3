"""One pass of the referee over a video, as fast as it can be read."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablecam.calls.schema import Call
from tablecam.calls.words import Names
from tablecam.capture.video import GAP, Video
from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.measurements import Reseat
from tablecam.pipeline import Pipeline, Step
from tablecam.record.fingerprint import fingerprint
from tablecam.record.game import Game
from tablecam.record.matched import MatchReferee
from tablecam.record.roster import Roster
from tablecam.record.rounds import any_round, rounds
from tablecam.record.writer import Log
from tablecam.referee.referee import Referee
from tablecam.remarks import Remark
from tablecam.results.rules_played import sought_words
from tablecam.settings import Settings
from tablecam.table.view import Marks, TableView

SMALL_FOR = 4.0
"""Seconds of unreadably small cards after which there is no point in going on. Setting a phone down takes less."""
NARROWEST = 200
"""Pixels along a picture's longer side. In fewer, a row of piles is too small even to be found."""


class NoGameError(BadInputError):
    """The video was read to its end, and showed no round."""


@dataclass(frozen=True)
class FrameSeen:
    """What one frame brought, and where the piles lay then if it brought a call."""

    t: float
    steps: list[Step]
    view: TableView | None


def reseated(referee: Referee, roster: Roster) -> list[Step]:
    """Tells the referee who changed seats between the rounds of a match, which no picture shows."""
    steps = []
    for number in range(1, len(rounds(referee.calls)) if roster.given[1:] else 0):
        # Each move may change where a match ends.
        before, after = rounds(referee.calls)[number - 1 : number + 1]
        moves = {old: new for old, new in roster.lineups(referee.calls).moves(before, after).items() if old != new}
        if moves and not before.match_won:
            reseat = Reseat(after.last_card, tuple(moves), tuple(moves.values()))
            steps.append(Step(reseat, referee.judge(reseat)))
    return steps


class Viewing:
    def __init__(
        self, video: Video, settings: Settings, marks: Marks | None = None, roster: Roster | None = None
    ) -> None:
        self.video = video
        self.t = 0.0
        self.fingerprint = fingerprint(video.path) or ""
        self._settings = settings
        self._marks = marks or Marks()
        self._roster = roster or Roster.of(settings)
        self._pipeline = Pipeline(MatchReferee(settings.house, settings.find_out), settings.deck)
        if marks:
            self._pipeline.table.mark(marks)
        self._seen: list[FrameSeen] = []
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
        held += self._keep(reseated(self._pipeline.referee, self._roster))
        self._closing = self._pipeline.referee.finish(self.t)
        # A round that was called may have been withdrawn since.
        played = any_round(self._pipeline.referee.calls)
        if played or self._begun:
            yield held + self._closing
        if not played:
            raise self._too_small() if self._pipeline.table.too_small else self._no_game()

    def names_at(self, t: float) -> Names:
        referee = self._pipeline.referee
        if len(self._roster.given) == 1:
            return self._settings.names_for(referee.score.cards_left)
        return self._roster.lineups(referee.calls).at(t)

    @property
    def game(self) -> Game:
        """As it stands so far."""
        referee, path = self._pipeline.referee, self.video.path
        views = [(seen.t, seen.view) for seen in self._seen if seen.view]
        notes = [*map(str, self._notes)]
        calls, score = referee.calls, referee.score
        return Game(
            path.name,
            self._settings,
            calls,
            score,
            self.t,
            path,
            None,
            views,
            notes,
            self.fingerprint,
            roster=self._roster,
        )

    def write(self, log: Log) -> None:
        """Everything that a record needs, to be corrected later."""
        log.marks(self._marks)
        if self._roster != Roster.of(self._settings):
            log.players(*self._roster.given)
        view = None
        for seen in self._seen:
            log.steps(seen.steps)
            if seen.view and seen.view != view:
                log.view(view := seen.view)
        log.finish(self.t, self._closing)
        log.notes(self._notes)

    @property
    def _notes(self) -> list[Remark]:
        return [*self.video.warnings, *self._pipeline.table.notes]

    def _keep(self, steps: list[Step]) -> list[Call]:
        calls = [call for step in steps for call in step.calls]
        if steps:
            self._seen.append(FrameSeen(self.t, steps, self._pipeline.view if calls else None))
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
            _(
                "No game can be followed in {file}: at {size} the cards are too small to read. "
                "Film from nearer, or use the camera's own file: messaging apps shrink videos.",
                file=self.video.path,
                size="×".join(map(str, self.video.size)),
            )
        )

    def _no_game(self) -> NoGameError:
        found = _("No game of {game} was found in {file}.", game=sought_words(self._settings), file=self.video.path)
        return NoGameError(" ".join([found, *map(str, [*self.video.warnings[-1:], self._pipeline.table.cause()])]))
