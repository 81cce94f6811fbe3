"""One look at part of the table, as from straight above. All that is found is given in centimetres."""

from dataclasses import replace

import numpy as np

from tablecam.picture import Array, Quad
from tablecam.table.plane import HEIGHT, Plane, mapped
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.locator import Outline, locate
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting
from tablecam.vision.survey import sighted

SIZES = (0.72, 1.45)
"""How large a card on the table, or just above it, can seem against the plane's measure."""
WHOLE = 3.0
"""Centimetres inside a look within which a card's middle must be, for enough of it to show."""


class Look:
    def __init__(self, reader: Reader, shot: Shot, plane: Plane, low: Array, high: Array, detail: float) -> None:
        """`detail` is in pixels to a centimetre."""
        self._reader, self._shot, self._to_frame = reader, shot, shot.place @ plane.to_picture
        size = np.maximum(1, np.round((high - low) * detail / 32)).astype(int) * 32
        self._low = (low + high - size / detail) / 2
        self._high = self._low + size / detail
        to_table = np.array([[1 / detail, 0, self._low[0]], [0, 1 / detail, self._low[1]], [0, 0, 1]])
        located = locate(reader.networks, shot.warped(self._to_frame @ to_table, (int(size[0]), int(size[1]))), 1.0)
        found = [outline.at((outline.quad / detail + self._low).astype(np.float32)) for outline in located.outlines]
        self.outlines = [
            each for each in found if SIZES[0] < quads.height(each.quad) / HEIGHT < SIZES[1] and self.shows(each.quad)
        ]

    def shows(self, quad: Quad) -> bool:
        x, y = quads.centre(quad).tolist()
        return bool(self._low[0] + WHOLE < x < self._high[0] - WHOLE and self._low[1] + WHOLE < y < self._high[1] - WHOLE)

    def read(self, outline: Outline) -> Sighting | None:
        """From the frame's own pixels. The corners keep their order, so a mirrored table reads the right way round."""
        pixels = mapped(outline.quad, self._to_frame)
        picture, inward = self._shot.part(pixels, 0.22 * quads.height(pixels))
        seen = sighted(self._reader, picture, outline.at(mapped(pixels, inward)))
        return seen and replace(seen, quad=mapped(seen.quad, np.linalg.inv(inward @ self._to_frame)))
