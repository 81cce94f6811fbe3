"""Waiting for the face-down centre cards of a fresh deal to be turned up.

The first plays follow within a second, often before the last centre card is clear of its hand. So each pile is
watched from before it is turned, and what happens meanwhile is kept until the round can be announced.
"""

from dataclasses import dataclass

from tablecam.changes import Change, Landed, Reading, Retracted, Touched
from tablecam.table.layout import Layout, in_a_mirror
from tablecam.table.look import reading
from tablecam.table.middle import Middle, draw_piles
from tablecam.table.shot import Shot
from tablecam.vision import quads

TURNING = 2.5
"""Seconds from the first centre card's turning to the last's. After that the whole table is searched again."""
SURE = 0.97


@dataclass(frozen=True)
class Turned:
    t: float
    tops: tuple[Reading, ...]
    since: list[Change]


class Deal:
    def __init__(self, middle: Middle) -> None:
        self.middle = middle
        self._changes: list[Change] = []

    def lies_as(self, layout: Layout) -> bool:
        """Whether a newer search adds nothing. Draw piles are known only once they have lain for a while."""
        pairs = zip(self.middle.layout.piles, layout.piles, strict=True)
        return draw_piles(layout, self.middle.seats).keys() <= self.middle.draws.keys() and all(
            quads.apart(mine.sighting.quad, other.sighting.quad) < 0.2 for mine, other in pairs
        )

    @property
    def _mirrored(self) -> bool:
        return in_a_mirror([pile.cards[0].looks for pile in self.middle.piles if pile.cards])

    def turning(self, t: float) -> bool:
        return not self._mirrored and any(
            pile.cards and t - pile.cards[0].rested_at < TURNING for pile in self.middle.piles
        )

    def watch(self, shot: Shot) -> Turned | None:
        self._changes = [*self._changes[-100:], *self.middle.watch(shot)]
        firsts = [pile.cards[0] for pile in self.middle.piles if pile.cards]
        if len(firsts) < len(self.middle.piles) or not all(
            card.released or (card.told and card.looks.belief.confidence > SURE) for card in firsts
        ):
            return None
        # Backs look the same in a mirror, so only now can one be noticed, and the search must number the piles.
        if self._mirrored:
            return None
        t, ids = max(card.rested_at for card in firsts), {card.landing.id for card in firsts if card.landing}
        for card in firsts:
            card.landing, card.released = None, True
        since = [
            change for change in self._changes if not (isinstance(change, Landed | Retracted) and change.id in ids)
        ]
        later = [change for change in since if not isinstance(change, Touched) or change.t > t]
        return Turned(t, tuple(reading(card.looks.belief) for card in firsts), later)
