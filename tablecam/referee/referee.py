"""The referee of a whole evening: it finds the rounds, has each one judged, and takes corrections."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tablecam.changes import Change, FaceDown, Opened, Reaching, Sight, Stocks, Tick
from tablecam.errors import BadInputError
from tablecam.referee import corrections
from tablecam.referee.board import Drafts, Start
from tablecam.referee.calls import Call, Correction, Score
from tablecam.referee.corrections import Fix
from tablecam.referee.evidence import Evidence, Key
from tablecam.referee.fold import Fold
from tablecam.referee.ledger import Ledger
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat

QUICKEST_DEAL = 5.0
"""Seconds in which nobody can gather, shuffle and deal. Cards that show sooner after a round are no new one."""
CAMERA = -1
"""The ledger's chapter for calls about the camera."""


@dataclass
class _Chapter:
    """All that is kept of a round, so that it can be judged again."""

    evidence: Evidence
    start: Start
    announced: Drafts = field(default_factory=dict)


class Referee:
    """Deterministic: the changes, without the ticks that gave no call, and the corrections replay to the same state."""

    def __init__(self, house: HouseRules, recorded: Iterable[Call] = ()) -> None:
        """For a replay, give the lines that were `recorded`: its corrections name calls by their ids."""
        self.house = house
        self._ledger = Ledger(recorded)
        self._chapters: list[_Chapter] = []
        self._fold: Fold | None = None
        self._fixes: list[Fix] = []
        self._last_score = Score()
        """As the round before the present one left it."""
        self._now = 0.0
        """The time for rulings. A tick that gives no call does not move it, so that a replay can leave those out."""
        self._seen = 0.0
        self._wake = math.inf
        self._sight = Sight(0.0, None)
        self._reaching = Reaching(0.0, False)
        self._face_down: FaceDown | None = None
        self._stocks: dict[Seat, Stocks] = {}

    @property
    def calls(self) -> list[Call]:
        """The calls that stand, in time order."""
        return self._ledger.in_order()

    @property
    def score(self) -> Score:
        score = self._fold.score() if self._fold and self._chapters[-1].announced else self._last_score
        return replace(score, trouble=self._sight.trouble)

    def judge(self, change: Change, seen: float = 0.0) -> list[Call]:
        """The calls that are new or have changed. `seen` is the time of the frame that showed the change."""
        self._seen = max(self._seen, seen, change.t)
        if isinstance(change, Tick):
            if change.t < self._wake:
                return []
            if lines := self._rule(max(self._now, change.t)):
                self._now = max(self._now, change.t)
            return lines
        self._now = max(self._now, change.t)
        if self._fold and self._fold.evidence.over:
            self._fold.evidence.over = False
            self._fold.evidence.revise()
        if isinstance(change, Opened):
            return self._open(change)
        lines = self._remember(change)
        if self._fold:
            self._fold.evidence.note(change)
        return lines + self._rule(self._now)

    def finish(self, t: float) -> list[Call]:
        """The video has ended: make the calls that were waiting for more."""
        self._now, self._seen = max(self._now, t), max(self._seen, t)
        if self._fold:
            self._fold.evidence.over = True
        return self._rule(self._now)

    def correct(self, correction: Correction) -> list[Call]:
        """Apply a correction, and judge everything after it again."""
        if correction.action == "undo":
            if not self._fixes:
                raise BadInputError("There is no correction to undo.")
            fix = self._fixes.pop()
            self._chapters[fix.chapter].evidence.won_at = fix.won_at
        else:
            fix = self._place(correction)
            self._fixes.append(fix)
        evidence = self._chapters[fix.chapter].evidence
        evidence.fixes = corrections.gather([each for each in self._fixes if each.chapter == fix.chapter])
        evidence.revise()
        return self._judge_again(fix.chapter)

    def _remember(self, change: Change) -> list[Call]:
        """Keep what lasts from one round into the next."""
        match change:
            case Reaching():
                self._reaching = change
            case FaceDown():
                self._face_down = change
            case Stocks():
                self._stocks[change.seat] = change
            case Sight() if change.trouble != self._sight.trouble:
                self._sight = change
                call = Call(0, "camera", change.t, 0, reason=change.trouble and change.trouble.value)
                return self._ledger.publish(CAMERA, {}, {Key("camera", len(self._ledger.places)): call}, self._seen)
        return []

    def _rule(self, now: float) -> list[Call]:
        if self._fold is None:
            return []
        lines = self._publish(len(self._chapters) - 1, self._fold, now)
        self._wake = self._fold.board.wake
        return lines

    def _publish(self, number: int, fold: Fold, now: float) -> list[Call]:
        chapter = self._chapters[number]
        before, chapter.announced = chapter.announced, fold.judge(now)
        return self._ledger.publish(number, before, chapter.announced, self._seen)

    def _open(self, opened: Opened) -> list[Call]:
        fold = self._fold
        if not opened.tops:
            return []
        if fold is None:
            return self._begin(opened, Start(), stray=False)
        evidence = fold.evidence
        same_table = len(opened.tops) == len(evidence.opened.tops)
        if evidence.clears:
            evidence.drop_stray_restart()
            evidence.dealt_again = opened.dealt
        lines = self._rule(self._now)
        if fold.shows(opened) and (fold.outcome or not evidence.clears):
            if not fold.outcome:
                evidence.restart(opened, reshuffled=False)
            return lines + self._rule(self._now)
        if fold.void:
            self._fixes = [fix for fix in self._fixes if fix.chapter < len(self._chapters) - 1]
            chapter = self._chapters.pop()
            stray = bool(self._chapters) and self._may_be_stray(opened)
            return lines + self._begin(opened, chapter.start, stray, chapter.announced)
        interrupted = not (evidence.clears and opened.fresh) and not fold.outcome and not fold.seems_over()
        if same_table and (fold.reshuffled() or interrupted):
            evidence.restart(opened, fold.reshuffled())
            return lines + self._rule(self._now)
        evidence.over = True
        lines += self._rule(self._now)
        self._last_score = replace(fold.score(), playing=False, stalled=False)
        return lines + self._begin(opened, fold.next_start(), self._may_be_stray(opened))

    def _may_be_stray(self, opened: Opened) -> bool:
        events = self._chapters[-1].evidence.events
        too_soon = bool(events) and opened.t - events[-1].t < QUICKEST_DEAL
        return too_soon or not opened.fresh or not all(top.card for top in opened.tops)

    def _begin(self, opened: Opened, start: Start, stray: bool, announced: Drafts | None = None) -> list[Call]:
        evidence = Evidence(opened, stray, self._sight, self._face_down)
        evidence.reaching = self._reaching
        evidence.stocks = {seat: [stock] for seat, stock in self._stocks.items()}
        self._chapters.append(_Chapter(evidence, start, announced or {}))
        self._fold = Fold(self.house, evidence, start)
        return self._rule(self._now)

    def _place(self, correction: Correction) -> Fix:
        if not self._chapters:
            raise BadInputError("No round has started, so there is nothing to correct.")
        key, call = None, None
        if correction.action in ("add", "winner"):
            begun = [i for i, c in enumerate(self._chapters) if c.announced and c.evidence.opened.t <= correction.t]
            if not begun:
                raise BadInputError("No round had started by that time. Choose a later moment.")
            number = begun[-1]
        elif correction.action not in ("amend", "remove", "flip"):
            raise BadInputError(f"{correction.action!r} is no correction.")
        elif correction.id not in self._ledger.standing:
            raise BadInputError(f"There is no call {correction.id} to correct. It may have been withdrawn.")
        else:
            (number, key), call = self._ledger.places[correction.id], self._ledger.standing[correction.id]
        evidence = self._chapters[number].evidence
        fix = Fix(correction, number, evidence.won_at, key, call)
        corrections.check(fix, self.house, len(evidence.opened.tops))
        return fix

    def _judge_again(self, first: int) -> list[Call]:
        lines, start = [], self._chapters[first].start
        for number in range(first, len(self._chapters)):
            chapter = self._chapters[number]
            chapter.start = start
            self._fold = fold = Fold(self.house, chapter.evidence, start, chapter.announced)
            lines += self._publish(number, fold, self._now)
            if chapter is not self._chapters[-1]:
                start, self._last_score = fold.next_start(), replace(fold.score(), playing=False, stalled=False)
            self._wake = fold.board.wake
        return lines
