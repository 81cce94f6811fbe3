"""The middle of the table while a round is on: its centre piles, side piles and, in Spit, the stock rows."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tablecam.changes import Change, FaceDown, Landed, Reaching, Touched
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.table.arms import Arms
from tablecam.table.facedown import CARRY, FaceDownPile
from tablecam.table.layout import Layout
from tablecam.table.motion import Motion
from tablecam.table.newcomer import Surroundings
from tablecam.table.pile import Pile
from tablecam.table.search import Resting
from tablecam.table.shot import Shot
from tablecam.table.stack import Laid, Stack
from tablecam.table.stocks import StockRow
from tablecam.table.touch import SHADOW, Touch
from tablecam.vision import quads
from tablecam.vision.reader import Reader

REACH = 0.85
"""Card heights around a pile within which movement is somebody reaching in."""
REACH_LINGERS = 0.2
LULL, SECOND_FLIP = 2.2, 1.0
"""Seconds without a card that may be a stall, and from the first flip after one to the second."""
LAYING = 0.2
"""Seconds after a landing in which a hand at the piles is the one that laid the card."""
DRAW_PILE_REST = 0.8
"""Seconds for which a back must have lain untouched to be a draw pile, and no fan in a hand."""


def draw_piles(layout: Layout, seats: tuple[Seat, ...]) -> dict[Seat, Resting]:
    """Each of two players' draw piles, where it is the only back that lies on their side."""
    lying = [
        card
        for card in layout.others
        if not card.sighting.face_up and card.free and card.seen_at - card.since > DRAW_PILE_REST
    ]
    sides = {
        seat: [
            card
            for card in lying
            if (card.sighting.centre - layout.middle) @ layout.towards(seat) > 0.7 * layout.card_height
        ]
        for seat in seats
    }
    return {seat: backs[0] for seat, backs in sides.items() if len(backs) == 1 and len(seats) == 2}


class Middle:
    def __init__(
        self,
        reader: Reader,
        motion: Motion,
        house: HouseRules,
        layout: Layout,
        seats: tuple[Seat, ...],
        numbers: Iterator[int],
        t: float,
    ) -> None:
        self.layout, self.seats, self._motion = layout, seats, motion
        # With three players, only play shows at which end the third one sits.
        ways = {seat: layout.towards(seat) for seat in (Seat if house.players == 3 else seats)}
        stacks = [
            Stack(
                [Laid(first.sighting.quad, first.looks, rested_at=first.since, seen_at=t)] * first.sighting.face_up,
                house,
            )
            for first in layout.piles
        ]
        around = Surroundings(motion, Arms(motion, ways), stacks, numbers, self._from_side, layout.mirrored)
        self.piles = [Pile(number, reader, around, first.sighting.quad, t) for number, first in enumerate(layout.piles)]
        for pile in self.piles:
            pile.others = [other for other in self.piles if other is not pile]
        self.sides = [FaceDownPile(reader, motion, side.sighting.quad, True) if side else None for side in layout.sides]
        spit = house.game == "spit"
        self._rows = [StockRow(reader, motion, layout, seat) for seat in seats if spit]
        self.draws = {
            seat: FaceDownPile(reader, motion, pile.sighting.quad, False)
            for seat, pile in draw_piles(layout, seats).items()
            if not spit
        }
        self._gaps = (
            [] if spit else [(one, other, Touch(motion, around.arms, t)) for one, other in pairwise(self.piles)]
        )
        self._t, self._landed = t, [t - LAYING] * len(self.piles)
        self._face_down: tuple[object, ...] = ()
        self.played = False
        self._reaching, self._lull_ended = False, -np.inf

    def _from_side(self, pile: int, t: float) -> float:
        ends = [
            side for side, end in zip(self.sides, (0, len(self.piles) - 1), strict=True) if pile == end or self._rows
        ]
        evidence = max((side.gave(t, self._landed[pile]) if side else 0.5 for side in ends), default=0.0)
        # Piles that were found face up may have been standing in a stall.
        if t - max(self._landed) > LULL or (not self.played and self.layout.piles[0].sighting.face_up):
            self._lull_ended = t
        # A flip that is called a foul is the worst mistake, so after a lull no sign of a hand is no proof of none.
        if abs(t - self._lull_ended) < SECOND_FLIP and self._landed[pile] < self._lull_ended:
            evidence = max(evidence, 0.6 if any(side and side.stirred(t - CARRY) > 0.1 for side in ends) else 0.2)
        return evidence

    def lose_sight(self, t: float) -> None:
        """Time in which nothing could be seen is no lull."""
        self._landed = [t] * len(self.piles)
        for pile in self.piles:
            pile.lose_sight()

    def _slaps_between(self, t: float) -> list[Change]:
        """In Speed the slap is for all the piles, and often comes down between two of them."""
        slaps: list[Change] = []
        before, self._t = self._t, t
        for one, other, touch in self._gaps:
            between = one.outline - quads.centre(one.outline) + (one.centre + other.centre) / 2
            touched = touch.feel(self._motion.hidden(between) - SHADOW, between, before, t)
            if one.cards.landing or other.cards.landing or t - max(self._landed) < LAYING:
                touch.card_landed()
            elif touched is not None and not (one.busy and other.busy):
                slaps.append(Touched(touched, one.number, touch.seat))
        return slaps

    def watch(self, shot: Shot) -> list[Change]:
        t, changes = shot.t, []
        for pile in self.piles:
            changes += pile.watch(shot)
        for change in changes:
            if isinstance(change, Landed):
                self.played = True
                self._landed[change.pile] = max(self._landed[change.pile], change.t)
        changes += self._slaps_between(t)
        for row in self._rows:
            changes += row.watch(shot)
        for face_down in (*self.sides, *self.draws.values()):
            if face_down:
                face_down.watch(shot)
        first, last = (side.present if side else None for side in self.sides)
        draws = tuple((seat, pile.present) for seat, pile in self.draws.items())
        if (first, last, draws) != self._face_down:
            self._face_down = first, last, draws
            changes.append(FaceDown(t, (first, last), draws))
        motion = self._motion
        regions = (motion.region(pile.centre, REACH * pile.height) for pile in self.piles)
        reaching = any(motion.stirred(region, t - REACH_LINGERS) > 0.06 for region in regions)
        reaching |= any(pile.under_a_hand for pile in self.piles)
        if reaching != self._reaching:
            self._reaching = reaching
            changes.append(Reaching(t, reaching))
        return changes
