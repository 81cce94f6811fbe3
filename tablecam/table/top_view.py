"""Part of the table in one frame, warped to a view from straight above. All that is found is given in centimetres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tablecam.measurements import Reading
from tablecam.picture import Array, Picture, Quad
from tablecam.table.plane import CARD_HEIGHT, Plane, mapped
from tablecam.table.stable_frame import StableFrame
from tablecam.vision import quads
from tablecam.vision.crops import STRIDE
from tablecam.vision.detection import sighted
from tablecam.vision.locator import Outline, locate
from tablecam.vision.reader import MIRROR, Reader
from tablecam.vision.sighting import Belief, Sighting

SIZES = (0.72, 1.45)
"""The least and greatest size of a card on or just above the table, relative to what the plane predicts."""
WHOLE = 3
"""Centimetres by which a card's middle must be inside a view, for enough of the card to show."""
BURIED = 0.5
"""The probability of being covered from which a card is no top."""
MOST_GUESSES, LEAST_GUESS = 3, 0.003
"""The most ranks that a reading names, and the least probability of one."""


@dataclass(frozen=True, eq=False)
class CardFinder:
    """What it takes to find and read cards in any frame."""

    reader: Reader
    plane: Plane
    mirrored: bool = False
    """A mirrored picture is turned back, so that the networks see print the right way round."""

    @property
    def corners(self) -> list[int]:
        return MIRROR if self.mirrored else [0, 1, 2, 3]

    def to_frame(self, stable: StableFrame) -> Array:
        return np.asarray(stable.place @ self.plane.to_picture)

    def read(self, stable: StableFrame, quad: Quad, known: Sequence[Sighting] = ()) -> Sighting:
        """The card at about this outline, from the frame's own pixels. `known` cards were just seen there."""
        picture, inward = self._around(stable, quad)
        return self._placed(self.reader.examine(picture, mapped(quad[self.corners], inward), known), inward)

    def confirm(self, stable: StableFrame, outline: Outline) -> Sighting | None:
        """Like `read`, but None unless the locator and the reader together are sure enough that it is a card."""
        picture, inward = self._around(stable, outline.quad)
        seen = sighted(self.reader, picture, outline.at(mapped(outline.quad[self.corners], inward)))
        return seen and self._placed(seen, inward)

    def moved(self, card: Sighting, before: Plane) -> Sighting:
        """Move a card from an earlier fit of the plane to this one, and reset its vote on mirroring."""
        return replace(card, quad=quads.clockwise(self.plane.table(before.pixels(card.quad))[None])[0], mirrored=0)

    def _around(self, stable: StableFrame, quad: Quad) -> tuple[Picture, Array]:
        pixels = mapped(quad, self.to_frame(stable))
        picture, inward = stable.part(pixels, quads.height(pixels) / 4)
        return picture, inward @ self.to_frame(stable)

    def _placed(self, seen: Sighting, inward: Array) -> Sighting:
        return replace(seen, quad=mapped(seen.quad[self.corners], np.linalg.inv(inward)))


class TopView:
    def __init__(self, finder: CardFinder, stable: StableFrame, low: Array, high: Array, detail: float) -> None:
        """The view lies between the corners `low` and `high`, at `detail` pixels to a centimetre."""
        size = np.maximum(1, np.round((high - low) * detail / 32)).astype(int) * 32
        self._low = (low + high - size / detail) / 2
        self._high = self._low + size / detail
        across, left = (-1, self._high[0]) if finder.mirrored else (1, self._low[0])
        to_table = np.array([[across / detail, 0, left], [0, 1 / detail, self._low[1]], [0, 0, 1]])
        self._from_table = np.linalg.inv(to_table)
        picture = stable.warped(finder.to_frame(stable) @ to_table, (int(size[0]), int(size[1])))
        located = locate(finder.reader.networks, picture, 1)
        found = [each.at(mapped(each.quad[finder.corners], to_table)) for each in located.outlines]
        self._hands = located.hands
        self.outlines = [
            each
            for each in found
            if SIZES[0] < quads.height(each.quad) / CARD_HEIGHT < SIZES[1] and self.shows(each.quad)
        ]

    def shows(self, quad: Quad) -> bool:
        x, y = quads.centre(quad).tolist()
        return bool(
            self._low[0] + WHOLE < x < self._high[0] - WHOLE and self._low[1] + WHOLE < y < self._high[1] - WHOLE
        )

    def hidden(self, quad: Quad) -> float:
        """The share of an outline that is plainly under a hand."""
        cells = ((mapped(quads.spots(quad, 1), self._from_table) - STRIDE / 2) / STRIDE)[None]
        hands = cv2.remap(self._hands, cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return float((hands > 0.5).mean())


def reading_of(belief: Belief) -> Reading:
    """A belief in the form that the referee gets."""
    best = np.argsort(-belief.ranks)[:MOST_GUESSES].tolist() if belief.card else []
    return Reading(
        tuple((belief.guess(i), round(float(belief.ranks[i]), 3)) for i in best if belief.ranks[i] > LEAST_GUESS)
    )
