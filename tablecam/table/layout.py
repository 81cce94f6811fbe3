"""Telling the centre piles, side piles and seats from the cards that rest on the table."""

from dataclasses import dataclass, field
from itertools import combinations, pairwise

import numpy as np

from tablecam.picture import Array
from tablecam.rules.seats import Seat
from tablecam.table.arms import TOWARDS
from tablecam.table.search import Looks, Resting
from tablecam.vision import quads

NEIGHBOURS = (0.55, 2.3)
"""Card heights between the centres of piles that are next to each other in a row."""
OFF_THE_ROW = 0.55
SIDE_PILE_REACH = 3.0
ROW_GAP = 0.6
"""Card heights between the middle of a Spit table and a row of stock piles, at the least."""


@dataclass(frozen=True, eq=False)
class Layout:
    piles: list[Resting]
    along: Array
    """The direction of the row, from the first pile to the last."""
    sides: tuple[Resting | None, Resting | None]
    others: list[Resting] = field(default_factory=list)
    mirrored: bool = False

    @property
    def middle(self) -> Array:
        return np.asarray(np.mean([pile.sighting.centre for pile in self.piles], axis=0))

    @property
    def card_height(self) -> float:
        return float(np.mean([pile.sighting.height for pile in self.piles]))

    @property
    def across(self) -> Array:
        return np.array([-self.along[1], self.along[0]])

    def offset(self, point: Array) -> tuple[float, float]:
        """Card heights along the row and across it, from its middle."""
        step = (point - self.middle) / self.card_height
        return float(step @ self.along), float(step @ self.across)

    def towards(self, seat: Seat) -> Array:
        """The direction in which a player sits: square to the row or in line with it, whichever suits the seat."""
        edge = np.array(TOWARDS[seat]) * (-1 if self.mirrored else 1, 1)
        ways = [self.across, -self.across, self.along, -self.along]
        return max(ways, key=lambda way: float(way @ edge))

    def seats(self, players: int) -> tuple[Seat, ...]:
        """Two players face each other across the row. A third sits at the end where more cards lie."""
        facing = [seat for seat in Seat if abs(self.towards(seat) @ self.across) > 0.5]

        def cards_at(seat: Seat) -> float:
            return max(((card.sighting.centre - self.middle) @ self.towards(seat) for card in self.others), default=0)

        ends = sorted((seat for seat in Seat if seat not in facing), key=cards_at, reverse=True)
        return tuple([*facing, *ends][:players])


def in_a_mirror(cards: list[Looks]) -> bool:
    """It swaps the players left and right, so the cards must all but agree on it."""
    votes = [card.mirrored for card in cards]
    return sum(votes) > 0.7 and sum(vote for vote in votes if vote < 0) > -0.2 * sum(votes)


def arranged(piles: list[Resting], cards: list[Resting], along: Array | None = None) -> Layout:
    """Put piles in the order of the calls, and find the face-down pile at each end."""
    mirrored = in_a_mirror([card.looks for card in cards])
    if along is None:
        first, last = max(
            combinations([pile.sighting.centre for pile in piles], 2), key=lambda ends: np.hypot(*(ends[0] - ends[1]))
        )
        along = (last - first) / np.hypot(*(last - first))
    forward = along[0] * (-1 if mirrored else 1) if abs(along[0]) >= abs(along[1]) else along[1]
    way = along * np.sign(forward)
    bare = Layout(sorted(piles, key=lambda pile: float(pile.sighting.centre @ way)), way, (None, None))
    sides = []
    for end, sign in ((bare.piles[0], -1), (bare.piles[-1], 1)):
        start = bare.offset(end.sighting.centre)[0]
        beyond = [
            (distance, card)
            for card in cards
            if not card.sighting.face_up
            and card not in piles
            and NEIGHBOURS[0] < (distance := sign * (bare.offset(card.sighting.centre)[0] - start)) < SIDE_PILE_REACH
            and abs(bare.offset(card.sighting.centre)[1]) < OFF_THE_ROW + 0.15 * distance
        ]
        sides.append(min(beyond, key=lambda found: found[0])[1] if beyond else None)
    others = [card for card in cards if card not in piles and card not in sides]
    return Layout(bare.piles, way, (sides[0], sides[1]), others, mirrored)


def _is_row(layout: Layout) -> bool:
    places = [layout.offset(pile.sighting.centre) for pile in layout.piles]
    heights = [pile.sighting.height for pile in layout.piles]
    return (
        all(NEIGHBOURS[0] < after[0] - before[0] < NEIGHBOURS[1] for before, after in pairwise(places))
        and all(abs(across) < OFF_THE_ROW for _, across in places)
        and max(heights) < 1.5 * min(heights)
    )


def speed_layout(cards: list[Resting], piles: int, size: Array, face_up: bool = True) -> Layout | None:
    """The likeliest row of centre piles: between two face-down piles, or else well inside the picture."""

    def off_centre(point: Array) -> float:
        return float(np.abs(point / size - 0.5).max())

    def merit(layout: Layout) -> float:
        return sum(side is not None for side in layout.sides) - 3 * off_centre(layout.middle)

    def plausible(layout: Layout) -> bool:
        flanked = sum(side is not None for side in layout.sides)
        inside = all(off_centre(pile.sighting.centre) < 0.33 and pile.free for pile in layout.piles)
        return _is_row(layout) and (flanked == 2 or (inside and face_up))

    tops = [card for card in cards if card.sighting.face_up == face_up and card.sighting.covered < 0.8]
    nearest = sorted(tops, key=lambda card: off_centre(card.sighting.centre))[: piles + 3]
    layouts = [arranged(list(row), cards) for row in combinations(nearest, piles)]
    return max(filter(plausible, layouts), key=merit, default=None)


def spit_layout(cards: list[Resting], before: Array | None) -> Layout | None:
    """One or two face-up piles between two rows of stock piles, which run as they did `before` if that is known."""
    faces = [card for card in cards if card.sighting.face_up]
    if len(faces) < 3:
        return None
    centres = np.array([card.sighting.centre for card in faces]) / np.median([card.sighting.height for card in faces])
    lengthwise = np.array([quads.axes(card.sighting.quad)[1] for card in faces])
    lengthwise /= np.linalg.norm(lengthwise, axis=1, keepdims=True)
    best: tuple[float, list[Resting], Array] | None = None
    for angle in np.radians(np.arange(0, 180, 3)):
        along = np.array([np.cos(angle), np.sin(angle)])
        # Players lay their stock piles upright before them, and stay in their seats.
        if (abs(along @ before) < 0.85) if before is not None else (np.median(np.abs(lengthwise @ along)) > 0.6):
            continue
        depth = centres @ (-along[1], along[0])
        order = np.argsort(depth)
        rows = np.split(order, np.nonzero(np.diff(depth[order]) > ROW_GAP)[0] + 1)
        if len(rows) == 3 and len(rows[1]) <= 2 and max(np.ptp(depth[row]) for row in rows) < 0.7:
            spread = sum(float(np.ptp(depth[row])) for row in rows)
            if best is None or spread < best[0]:
                best = spread, [faces[i] for i in rows[1]], along
    return arranged(best[1], cards, best[2]) if best else None
