"""All that was seen of one round, and what people have said about it. The round's calls follow from this alone."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from tablecam.changes import (
    Change,
    Cleared,
    FaceDown,
    Landed,
    Lifted,
    Opened,
    Reaching,
    Reading,
    Retracted,
    Sight,
    Stocks,
    Touched,
    Trouble,
)
from tablecam.referee.calls import Call, Correction
from tablecam.rules.seats import Seat

HINDSIGHT = 1.5
"""Seconds for which a later card can change the ruling on one that landed on another pile."""
GATHERING = 5.0
"""Seconds from the first pile's going to the last one's."""

when = attrgetter("t")


class Key(NamedTuple):
    """Names a call within its round, however often it is judged again."""

    kind: str
    ref: int = 0
    part: int | str = 0


@dataclass(frozen=True)
class Restart:
    """The round goes on from these tops: after a reshuffle if the piles were `gathered`, or else after a break."""

    t: float
    tops: tuple[Reading, ...]
    gathered: float | None


Sighting: TypeAlias = Landed | Lifted | Restart


class Event(NamedTuple):
    t: float
    ref: int
    seen: Sighting


@dataclass
class Fixes:
    """The corrections that stand."""

    amended: dict[Key, Correction] = field(default_factory=dict)
    removed: set[Key] = field(default_factory=set)
    added: dict[int, Landed] = field(default_factory=dict)
    winner: Correction | None = None
    not_won_by: float = -math.inf
    """Nobody had won the round by this time."""


class Evidence:
    def __init__(self, opened: Opened, stray: bool, sight: Sight, face_down: FaceDown | None) -> None:
        self.opened = opened
        self.stray = stray
        """The opening may be only cards that showed while people gathered and dealt."""
        self.events: list[Event] = []
        """What happened to the piles, corrected and in time order."""
        self.touches: list[Touched] = []
        self.hovers: list[Landed] = []
        self.clears: dict[int, Cleared] = {}
        self.sights = [sight]
        self.face_downs = [face_down] if face_down else []
        self.stocks: dict[Seat, list[Stocks]] = {}
        self.reaching = Reaching(opened.t, False)
        self.fixes = Fixes()
        self.prompts: dict[Key, Call] = {}
        """The stalls that were called before any flip."""
        self.over = False
        """Nothing more will be seen: the video has ended, or the next round has begun."""
        self.dealt_again = False
        """The piles were gathered for a new deal, and not for a reshuffle."""
        self.won_at: float | None = None
        """When the winner was announced. Cards laid after that are no plays."""
        self.changed_from = -math.inf
        """Rulings on events from this time on are out of date."""
        self._seen: dict[int, Sighting] = {}
        self._refs: dict[int, int] = {}
        self._amid_gathering: set[int] = set()
        self._last_ref = 0

    @property
    def gathered(self) -> float | None:
        """When the last of the centre piles went, if all have."""
        return max(map(when, self.clears.values())) if len(self.clears) == len(self.opened.tops) else None

    def note(self, change: Change) -> None:
        if isinstance(change, Landed | Lifted | Touched | Cleared) and not 0 <= change.pile < len(self.opened.tops):
            return
        match change:
            case Reaching():
                self.reaching = change
            case Landed():
                self._landed(change)
            case Lifted() if change.pile not in self.clears:
                self._store(self._new_ref(), change)
            case Retracted() if isinstance(hover := self._seen.pop(self._refs.pop(change.id, 0), None), Landed):
                self.hovers.append(hover)
                self._reorder(hover)
            case Touched():
                insort(self.touches, change, key=when)
                self._outdate(change.t)
            case Cleared():
                self._cleared(change)
            case FaceDown():
                insort(self.face_downs, change, key=when)
                self._outdate(change.t - HINDSIGHT)
            case Stocks():
                insort(self.stocks.setdefault(change.seat, []), change, key=when)
                self._outdate(change.t - HINDSIGHT)
            case Sight():
                insort(self.sights, change, key=when)
                self._outdate(change.t - HINDSIGHT)

    def restart(self, opened: Opened, reshuffled: bool) -> None:
        gathered = max(map(when, self.clears.values())) if reshuffled else None
        self.clears, self._refs, self.dealt_again = {}, {}, False
        self._store(self._new_ref(), Restart(opened.t, opened.tops, gathered))

    def drop_stray_restart(self) -> None:
        """Piles that are gathered again straight after a reshuffle were only cards that showed in the shuffling."""
        if self.events and isinstance(last := self.events[-1].seen, Restart) and last.gathered is not None:
            del self._seen[self.events[-1].ref]
            self.clears = {pile: Cleared(last.gathered, pile, None) for pile in self.clears}
            self._reorder(last)

    def revise(self) -> None:
        """Take account of new `fixes`, or of a change to `won_at`."""
        self._reorder(None)
        self.changed_from = -math.inf

    def after_win(self) -> list[Landed]:
        since = math.inf if self.won_at is None else self.won_at
        return [seen for seen in self._seen.values() if isinstance(seen, Landed) and seen.t > since]

    def later(self, index: int, pile: int) -> Landed | Lifted | None:
        """The next thing to happen to this pile after the event at `index`."""
        for _, _, seen in self.events[index + 1 :]:
            if isinstance(seen, Restart):
                break
            if seen.pile == pile:
                return seen
        return None

    def troubles(self, start: float, end: float) -> set[Trouble]:
        first = max(0, bisect_right(self.sights, start, key=when) - 1)
        return {sight.trouble for sight in self.sights[first:] if sight.trouble and sight.t <= end}

    def blind(self, start: float, end: float) -> bool:
        """Whether cards could have come and gone unseen at any time between these two."""
        return len(self.sights) > 1 and bool(self.troubles(start, end) - {Trouble.POOR})

    def touches_from(self, t: float) -> list[Touched]:
        return self.touches[bisect_left(self.touches, t, key=when) :]

    def face_down(self, t: float) -> FaceDown:
        index = bisect_right(self.face_downs, t, key=when)
        return self.face_downs[index - 1] if index else FaceDown(t, (None, None))

    def snapshots(self, seat: Seat, t: float) -> list[Stocks]:
        """This player's stock as it was seen up to that time."""
        stocks = self.stocks.get(seat, [])
        return stocks[: bisect_right(stocks, t, key=when)]

    def _landed(self, landed: Landed) -> None:
        if landed.id not in self._refs:
            if self.gathered is not None or landed.t < self.opened.t - HINDSIGHT:
                return
            self._refs[landed.id] = self._new_ref()
            if self.clears:
                self._amid_gathering.add(landed.id)
                self.clears = {
                    pile: clear
                    for pile, clear in self.clears.items()
                    if pile != landed.pile and landed.t - clear.t < GATHERING
                }
        self._store(self._refs[landed.id], replace(landed, gap=True) if landed.id in self._amid_gathering else landed)

    def _cleared(self, cleared: Cleared) -> None:
        """Piles are often gathered by putting one on another, which looks like a play."""
        self.clears.setdefault(cleared.pile, cleared)
        if self.gathered is not None:
            first = max(min(map(when, self.clears.values())), cleared.t - GATHERING)
            for _, ref, seen in self.events:
                if seen.t >= first and not isinstance(seen, Restart) and ref in self._seen:
                    del self._seen[ref]
                    self._reorder(seen)
            self._refs = {landing: ref for landing, ref in self._refs.items() if ref in self._seen}

    def _new_ref(self) -> int:
        self._last_ref += 1
        return self._last_ref

    def _store(self, ref: int, seen: Sighting) -> None:
        before = self._seen.get(ref)
        self._seen[ref] = seen
        if before:
            self._outdate(before.t - HINDSIGHT)
        self._reorder(seen)

    def _outdate(self, t: float) -> None:
        self.changed_from = min(self.changed_from, t)

    def _reorder(self, changed: Sighting | None) -> None:
        self.events = sorted(self._corrected())
        if changed is None:
            return
        self._outdate(changed.t - HINDSIGHT)
        if isinstance(changed, Restart):
            return
        # However long ago it landed, the card beneath is better understood by what becomes of it.
        for t, _, seen in reversed(self.events):
            if t < changed.t and not isinstance(seen, Restart) and seen.pile == changed.pile:
                self._outdate(t)
                break

    def _corrected(self) -> Iterator[Event]:
        fixes, end = self.fixes, math.inf if self.won_at is None else self.won_at
        for ref, seen in (self._seen | fixes.added).items():
            if fixes.amended or fixes.removed:
                key = Key("card", ref)
                if key in fixes.removed:
                    continue
                if key in fixes.amended and isinstance(seen, Landed):
                    seen = _amended(seen, fixes.amended[key])
            if seen.t <= end or ref in fixes.added:
                yield Event(seen.t, ref, seen)


def _amended(landed: Landed, fix: Correction) -> Landed:
    return replace(
        landed,
        reading=Reading.of(fix.card) if fix.card else landed.reading,
        pile=landed.pile if fix.pile is None else fix.pile,
        seat=fix.player or landed.seat,
        seat_sure=landed.seat_sure or fix.player is not None,
        released=True,
    )
