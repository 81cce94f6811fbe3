"""Hands that come to the piles."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablecam.measurements import Visit, dot
from tablecam.picture import Quad
from tablecam.table.arrival import Arrivals
from tablecam.table.hands import Hands, Presence
from tablecam.table.look import Look
from tablecam.table.track import Track

COMES, LEAVES = 0.1, 0.05
"""The share of a card that somebody hides as a visit begins, and as it ends."""
SAME_PILE = 4.5
"""Centimetres."""
TOUCHES = 0.045
"""Seconds for which a hand must wholly cover a pile, or its like in parts, to have come to it more likely than not."""
ANOTHER_HAND = -0.25
"""The agreement of two bearings under which they are of different people."""
BY_ORIGIN, BY_ARM = 0.7, 0.5
"""The strength of a bearing from where the hand came from, and from where its arm leads."""
HAND = 0.7
"""The share of what hides a pile that is a hand, and no arm, where that cannot be seen."""
LONGEST_STEP = 0.1


@dataclass(eq=False)
class _Stay:
    number: int
    card: Track
    quad: Quad
    at: complex
    since: float
    last: float
    until: float | None = None
    handled: float = 0.0
    origin: complex = 0j
    pull: complex = 0j
    weight: float = 0.0

    def visit(self) -> Visit:
        bearing = BY_ORIGIN * self.origin + BY_ARM * self.pull / (self.weight + 0.05)
        return Visit(
            self.number,
            complex(round(self.at.real, 1), round(self.at.imag, 1)),
            round(self.since, 3),
            self.until and round(self.until, 3),
            complex(round(2 * bearing.real), round(2 * bearing.imag)) / 2,
            round(self.handled**2 / (self.handled**2 + TOUCHES**2), 1),
            self.until is not None and self.card.seen >= self.until,
        )


class Visits:
    def __init__(self, numbers: Iterator[int], hands: Hands, arrivals: Arrivals) -> None:
        self._numbers, self._hands, self._arrivals = numbers, hands, arrivals
        self._stays: list[_Stay] = []
        self._looks: list[Look] = []
        self._piles: list[Track] = []

    @property
    def under_way(self) -> bool:
        return any(stay.until is None for stay in self._stays)

    def see(self, t: float, piles: list[Track], looks: list[Look]) -> None:
        self._looks, self._piles = looks, piles
        for stay in self._stays:
            if stay.until is None:
                self._follow(stay, t)
        for card in piles:
            visited = any(stay.until is None and abs(stay.at - card.at) < SAME_PILE for stay in self._stays)
            if not visited and not (card.settled and card.seen == t) and self._presence(card, card.quad).person > COMES:
                self._stays.append(_Stay(next(self._numbers), card, card.quad, card.at, t, t - LONGEST_STEP / 2))
                self._stays[-1].origin = self._arrivals.origin(card.at, t)
                self._follow(self._stays[-1], t)

    def told(self, tracks: list[Track]) -> list[Visit]:
        """Each visit as it now stands. One is forgotten once it is known whether it changed the pile."""
        visits = [stay.visit() for stay in self._stays]
        self._stays = [
            stay
            for stay, visit in zip(self._stays, visits, strict=True)
            if stay.until is None or (not visit.idle and stay.card in tracks)
        ]
        return visits

    def _presence(self, card: Track, quad: Quad) -> Presence:
        """By the networks, and on a back, which looks the same after any card is taken, by what has changed too."""
        there = self._hands.at(quad)
        if card.face_up:
            hidden = max((look.hidden(quad) for look in self._looks if look.shows(quad)), default=0.0)
        else:
            hidden = self._arrivals.intrusion(quad) - COMES if card in self._piles else 0.0
        return Presence(max(there.person, hidden), max(there.hand, hidden * HAND), there.bearing)

    def _follow(self, stay: _Stay, t: float) -> None:
        there = self._presence(stay.card, stay.quad)
        if there.person < LEAVES or (stay.weight and dot(there.bearing, stay.pull / stay.weight) < ANOTHER_HAND):
            stay.until = t
            return
        stay.handled += there.hand * min(t - stay.last, LONGEST_STEP)
        stay.pull, stay.weight, stay.last = stay.pull + there.bearing * there.person, stay.weight + there.person, t
