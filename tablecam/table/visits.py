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
FREE = 0.3
"""A card that is less surely held than this has no hand at it."""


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

    def follow(self, there: Presence, t: float) -> None:
        if there.person < LEAVES or (self.weight and dot(there.bearing, self.pull / self.weight) < ANOTHER_HAND):
            self.until = t
            return
        self.handled += there.hand * min(t - self.last, LONGEST_STEP)
        self.pull, self.weight, self.last = self.pull + there.bearing * there.person, self.weight + there.person, t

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

    @property
    def under_way(self) -> bool:
        return any(stay.until is None for stay in self._stays)

    def see(self, t: float, piles: list[Track], looks: list[Look]) -> None:
        # The people network can take a patch of the table for an arm. A close look at the card outweighs it.
        free = [card.at for card in piles if card.face_up and card.settled and card.held < FREE]
        for stay in self._stays:
            if stay.until is None and any(abs(stay.at - at) < SAME_PILE for at in free):
                stay.until = t
            elif stay.until is None:
                stay.follow(self._presence(stay.card, stay.quad, looks, stay.card in piles), t)
        for card in piles:
            visited = any(stay.until is None and abs(stay.at - card.at) < SAME_PILE for stay in self._stays)
            if visited or (card.settled and card.seen == t):
                continue
            if (there := self._presence(card, card.quad, looks, True)).person > COMES:
                stay = _Stay(next(self._numbers), card, card.quad, card.at, t, t - LONGEST_STEP / 2)
                stay.origin = self._arrivals.origin(card.at, t)
                stay.follow(there, t)
                self._stays.append(stay)

    def told(self, tracks: list[Track]) -> list[Visit]:
        """Each visit as it now stands. One is forgotten once it is known whether it changed the pile."""
        visits = [stay.visit() for stay in self._stays]
        self._stays = [
            stay
            for stay, visit in zip(self._stays, visits, strict=True)
            if stay.until is None or (not visit.idle and stay.card in tracks)
        ]
        return visits

    def _presence(self, card: Track, quad: Quad, looks: list[Look], lying: bool) -> Presence:
        """By the networks, and on a back, which looks the same after any card is taken, by what has changed too."""
        there = self._hands.at(quad)
        if card.face_up:
            hidden = max((look.hidden(quad) for look in looks if look.shows(quad)), default=0.0)
        else:
            hidden = self._arrivals.intrusion(quad) - COMES if lying else 0.0
        return Presence(max(there.person, hidden), max(there.hand, hidden * HAND), there.bearing)
