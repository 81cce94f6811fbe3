"""One look at part of the table, as from straight above. All that is found is given in centimetres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tablecam.measurements import Reading
from tablecam.picture import Array, Picture, Quad
from tablecam.table.plane import HEIGHT, Plane, mapped
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.crops import STRIDE
from tablecam.vision.locator import Outline, locate
from tablecam.vision.reader import MIRROR, Reader
from tablecam.vision.sighting import Belief, Sighting
from tablecam.vision.survey import sighted

SIZES = (0.72, 1.45)
"""How large a card on the table, or just above it, can seem against the plane's measure."""
WHOLE = 3
"""Centimetres inside a look within which a card's middle must be, for enough of it to show."""
BURIED = 0.5
"""The probability of being covered from which a card is no top."""
GUESSES, FAINT = 3, 0.003
"""The most ranks that a reading names, and the least probability of one."""


@dataclass(frozen=True, eq=False)
class Optics:
    """What it takes to find and read cards in any shot."""

    reader: Reader
    plane: Plane
    mirrored: bool = False
    """A mirrored picture is turned back, so that the networks see print the right way round."""

    @property
    def corners(self) -> list[int]:
        return MIRROR if self.mirrored else [0, 1, 2, 3]

    def to_frame(self, shot: Shot) -> Array:
        return np.asarray(shot.place @ self.plane.to_picture)

    def read(self, shot: Shot, quad: Quad, known: Sequence[Sighting] = ()) -> Sighting:
        """The card at about this outline, from the frame's own pixels. `known` cards were just seen there."""
        picture, inward = self._around(shot, quad)
        return self._placed(self.reader.examine(picture, mapped(quad[self.corners], inward), known), inward)

    def confirm(self, shot: Shot, outline: Outline) -> Sighting | None:
        """The same, or None unless the locator and the reader between them believe in a card."""
        picture, inward = self._around(shot, outline.quad)
        seen = sighted(self.reader, picture, outline.at(mapped(outline.quad[self.corners], inward)))
        return seen and self._placed(seen, inward)

    def moved(self, card: Sighting, before: Plane) -> Sighting:
        """A card that was seen on an earlier fit of the plane. Its word on a mirror has been heard."""
        return replace(card, quad=quads.clockwise(self.plane.table(before.pixels(card.quad))[None])[0], mirrored=0)

    def _around(self, shot: Shot, quad: Quad) -> tuple[Picture, Array]:
        pixels = mapped(quad, self.to_frame(shot))
        picture, inward = shot.part(pixels, quads.height(pixels) / 4)
        return picture, inward @ self.to_frame(shot)

    def _placed(self, seen: Sighting, inward: Array) -> Sighting:
        return replace(seen, quad=mapped(seen.quad[self.corners], np.linalg.inv(inward)))


class Look:
    def __init__(self, optics: Optics, shot: Shot, low: Array, high: Array, detail: float) -> None:
        """Between these corners, at `detail` pixels to a centimetre."""
        size = np.maximum(1, np.round((high - low) * detail / 32)).astype(int) * 32
        self._low = (low + high - size / detail) / 2
        self._high = self._low + size / detail
        across, left = (-1, self._high[0]) if optics.mirrored else (1, self._low[0])
        to_table = np.array([[across / detail, 0, left], [0, 1 / detail, self._low[1]], [0, 0, 1]])
        self._from_table = np.linalg.inv(to_table)
        picture = shot.warped(optics.to_frame(shot) @ to_table, (int(size[0]), int(size[1])))
        located = locate(optics.reader.networks, picture, 1)
        found = [each.at(mapped(each.quad[optics.corners], to_table)) for each in located.outlines]
        self._hands = located.hands
        self.outlines = [
            each for each in found if SIZES[0] < quads.height(each.quad) / HEIGHT < SIZES[1] and self.shows(each.quad)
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
    """As the referee is told it."""
    best = np.argsort(-belief.ranks)[:GUESSES].tolist() if belief.card else []
    return Reading(tuple((belief.guess(i), round(float(belief.ranks[i]), 3)) for i in best if belief.ranks[i] > FAINT))
