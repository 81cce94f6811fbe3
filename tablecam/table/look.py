"""One look at part of the table, with everything found given in the table's coordinates."""

from dataclasses import replace

import cv2
import numpy as np

from tablecam.changes import Reading
from tablecam.picture import Array, Quad
from tablecam.table.shot import Shot, moved
from tablecam.vision import quads
from tablecam.vision.locator import BEST_HEIGHT, Outline, locate
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Belief, Sighting
from tablecam.vision.survey import clearest, second_opinions, sighted

AROUND = 80 / BEST_HEIGHT
"""Card heights that a look at one pile takes in on each side. It makes the locator's input 160 pixels square."""
WORTH_NAMING = 0.02


class Look:
    def __init__(self, reader: Reader, shot: Shot, low: Array, high: Array, card_height: float) -> None:
        half = card_height > 1.6 * BEST_HEIGHT
        self._reader, self._shot, self.window = reader, shot, (window := shot.window(low, high, half))
        longest = max(window.picture.shape[:2])
        wanted = longest * (1 + half) * BEST_HEIGHT / card_height
        located = locate(reader.networks, window.picture, max(1, round(wanted / 32)) * 32 / longest)
        self._hands = located.hands
        cell = np.divide(self._hands.shape[::-1], window.picture.shape[1::-1])
        self._to_cells = window.inward * cell[:, None] - (0, 0, 0.5)
        self._hands_on: dict[tuple[bytes, float], float] = {}
        self.outlines = [outline.at(moved(outline.quad, window.outward)) for outline in located.outlines]

    @classmethod
    def at(cls, reader: Reader, shot: Shot, centre: Array, card_height: float) -> "Look":
        return cls(reader, shot, centre - AROUND * card_height, centre + AROUND * card_height, card_height)

    def read(self, outline: Outline, mirrored: bool = False) -> Sighting | None:
        margin = 0.22 * quads.height(outline.quad)  # the card may reach past this look's window
        window = self._shot.window(outline.quad.min(0) - margin, outline.quad.max(0) + margin)
        seen = sighted(self._reader, window.picture, outline.at(moved(outline.quad, window.inward)), mirrored)
        return replace(seen, quad=moved(seen.quad, window.outward)) if seen else None

    def read_hard(self, outline: Outline, mirrored: bool = False) -> Sighting | None:
        """Read a card whose outline may be wrong, as white on white it often is: try others, and keep the clearest."""
        centre, height = quads.centre(outline.quad), quads.height(outline.quad)
        window = self._shot.window(centre - AROUND * height, centre + AROUND * height)
        inner = outline.at(moved(outline.quad, window.inward))
        others = second_opinions(self._reader, window.picture, inner)
        seen = clearest(self._reader, window.picture, [inner, *others], mirrored)
        return replace(seen, quad=moved(seen.quad, window.outward)) if seen else None

    def hands_at(self, points: Array) -> Array:
        cells = moved(points, self._to_cells)[None]
        return np.asarray(cv2.remap(self._hands, cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0])

    def hand_on(self, quad: Quad, grow: float = 0.85) -> float:
        """The share of an outline that is under a hand."""
        if (asked := (quad.tobytes(), grow)) not in self._hands_on:
            hands = self.hands_at(quads.spots(quad, grow))
            self._hands_on[asked] = float(hands.sum()) / len(hands)
        return self._hands_on[asked]


def reading(belief: Belief) -> Reading:
    """A belief as the referee takes it. Probabilities are rounded down, so that none is overstated."""
    if belief.card is None:
        return Reading()
    likeliest = [rank for rank in np.argsort(-belief.ranks)[:3] if belief.ranks[rank] >= WORTH_NAMING]
    return Reading(tuple((belief.guess(int(rank)), int(belief.ranks[rank] * 200) / 200) for rank in likeliest))
