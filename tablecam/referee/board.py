"""The referee's working picture of a round: the moves so far, how sure each is, and the time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from tablecam.changes import Reading
from tablecam.referee.calls import Call
from tablecam.referee.evidence import Evidence, Key
from tablecam.rules.house import HouseRules
from tablecam.rules.match import Match
from tablecam.rules.round import Found, Move, Play, Round
from tablecam.rules.seats import Seat
from tablecam.rules.speed import cards_left

SURE = 0.97
"""The confidence in a reading on which somebody may be accused."""

Drafts = dict[Key, Call]
"""Calls that have no id and no time of calling yet."""


@dataclass(frozen=True)
class Start:
    """What a round takes over from the one before."""

    match: Match = field(default_factory=Match)
    patience: float = 0.0
    """The seconds of quiet that meant a stall."""
    cards: Mapping[Seat, int] | None = None
    """Each Spit player's cards, as far as they are known. None at the start of a game."""
    exact: bool = True


@dataclass(frozen=True, slots=True)
class Note:
    """How far a move can be trusted."""

    reading: Reading
    sure: bool
    """The card was clearly read, and is what the move says."""
    doubt: int = 0
    """How many cards the move may have put somebody's count out by."""
    odd: bool = False
    """It was not plainly a flip or plainly a legal play."""
    released: bool = True
    seated: bool = True
    """Whose card it was is known."""
    gap: bool = False
    """Another card may lie unseen beneath it."""
    proves: tuple[Key, ...] = ()
    """The false stalls that it gave away."""


@dataclass(frozen=True)
class Outcome:
    t: float
    player: Seat | None
    slap: bool = False
    reason: str | None = None
    pile: int | None = None
    taken_by: Seat | None = None
    no_cards: bool = False
    """The winner of this round of Spit has no card left at all."""


class Board:
    def __init__(self, house: HouseRules, evidence: Evidence, start: Start) -> None:
        self.house, self.evidence, self.start = house, evidence, start
        fixed = evidence.fixes.amended
        tops = [
            Reading.of(fix.card) if (fix := fixed.get(Key("top", 0, pile))) and fix.card else top
            for pile, top in enumerate(evidence.opened.tops)
        ]
        self.game = Round(house, [top.card for top in tops], evidence.opened.t)
        self.notes = {(0, pile): Note(top, top.confidence >= SURE) for pile, top in enumerate(tops)}
        self.announced: Drafts = {}
        self.now = evidence.opened.t
        self.wake = math.inf
        """The earliest time at which waiting alone could change a call."""
        self.waited = -math.inf
        """The latest time that the ruling being made has asked about."""

    def before(self, t: float) -> bool:
        """Whether it is not yet `t`. If so, the ruling that asks will be made again then."""
        self.waited = max(self.waited, t)
        if self.now >= t or self.evidence.over:
            return False
        self.wake = min(self.wake, t)
        return True

    def push(self, move: Move, note: Note) -> None:
        self.game.push(move)
        self.notes[move.ref, move.pile] = note

    def note(self, move: Move) -> Note:
        return self.notes[move.ref, move.pile]

    @property
    def last(self) -> Move:
        return self.game.moves[-1] if self.game.moves else Found(self.evidence.opened.t, 0)

    @property
    def final(self) -> bool:
        """No more cards will be played."""
        return self.evidence.over or self.evidence.won_at is not None or self.evidence.gathered is not None

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Where people play from counts for more than where they seemed to sit."""
        shed, seemed = self.game.position.shed, self.evidence.opened.seats
        seats = dict.fromkeys((*seemed, *filter(None, shed)))
        if len(seats) <= self.house.players:
            return tuple(seats)
        busiest = sorted(seats, key=lambda seat: -shed.get(seat, 0) - (seat in seemed) / 2)[: self.house.players]
        return tuple(seat for seat in seats if seat in busiest)

    def left(self, seat: Seat) -> int | None:
        """A Speed player's cards. Less than none shows that the count is out."""
        return cards_left(self.game.position, seat, self.house) if self.evidence.opened.fresh else None

    def doubt(self) -> int:
        """By how many cards a count may be out."""
        shed, seats = self.game.position.shed, self.seats
        strangers = sum(n for seat, n in shed.items() if seat and seat not in seats)
        overdrawn = self.house.game == "speed" and any(n > self.house.to_shed for n in shed.values())
        blind = self.evidence.blind(self.evidence.opened.t, math.inf)
        return sum(self.note(move).doubt for move in self.game.moves) + strangers + overdrawn + blind

    def under_way(self) -> bool:
        """Whether this is plainly a game, and not cards that showed while people gathered and dealt."""
        return not self.evidence.stray or any(
            isinstance(move, Play) and not self.note(move).odd for move in self.game.moves
        )
