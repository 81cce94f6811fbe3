"""One look at part of the table, as from straight above. All that is found is given in centimetres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tablecam.picture import Array, Quad
from tablecam.table.attention import Window
from tablecam.table.plane import HEIGHT, Plane, mapped
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.crops import STRIDE
from tablecam.vision.locator import Outline, locate
from tablecam.vision.reader import MIRROR, Reader
from tablecam.vision.sighting import Sighting
from tablecam.vision.survey import second_opinions, sighted

SIZES = (0.72, 1.45)
"""How large a card on the table, or just above it, can seem against the plane's measure."""
FINGER, FINGER_ON_IT = 1.5, 0.1
"""What a finger and a thumb hide: of 63 spots on and around a card, and as a share of the card."""
TWO_CARDS = 1.09
"""An outline this much too large, with no hand at it, is drawn around more than one card."""
WHOLE = 3.0
"""Centimetres inside a look within which a card's middle must be, for enough of it to show."""


@dataclass(frozen=True)
class Seen:
    card: Sighting
    held: float
    """How surely a hand is at it."""
    grip: complex
    """Towards that hand."""
    aloft: float
    """How surely it is in the air, as far as one picture shows that."""
    cut: float
    """The share of the places where a hand could hold it that are outside the picture."""

    @property
    def too_large(self) -> bool:
        return self.card.face_up and self.card.height > TWO_CARDS * HEIGHT


class Look:
    def __init__(self, reader: Reader, shot: Shot, plane: Plane, window: Window, mirrored: bool) -> None:
        """A `mirrored` picture is turned back, so that the networks see print the right way round."""
        low, high, detail = window.low, window.high, window.detail
        self._reader, self._shot, self._to_frame = reader, shot, shot.place @ plane.to_picture
        size = np.maximum(1, np.round((high - low) * detail / 32)).astype(int) * 32
        self._low = (low + high - size / detail) / 2
        self._high = self._low + size / detail
        self._corners = MIRROR if mirrored else [0, 1, 2, 3]
        across, left = (-1, self._high[0]) if mirrored else (1, self._low[0])
        self._to_table = np.array([[across / detail, 0, left], [0, 1 / detail, self._low[1]], [0, 0, 1]])
        self._from_table = np.linalg.inv(self._to_table)
        self._picture = shot.warped(self._to_frame @ self._to_table, (int(size[0]), int(size[1])))
        located = locate(reader.networks, self._picture, 1.0)
        found = [self._through(self._to_table, outline) for outline in located.outlines]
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
        """The share of an outline that is under a hand."""
        return float(self._hands_at(quads.spots(quad, 0.85)).mean())

    def _hands_at(self, places: Array) -> Array:
        cells = (mapped(places, self._from_table) / STRIDE - 0.5)[None]
        return np.asarray(cv2.remap(self._hands, cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0])

    def _through(self, homography: Array, outline: Outline) -> Outline:
        return outline.at(mapped(outline.quad[self._corners], homography))

    def read_again(self, outline: Outline) -> list[Seen]:
        """Other tries at an outline that may take in two cards, as white on white it often does."""
        found = second_opinions(self._reader, self._picture, self._through(self._from_table, outline))
        placed = [self._through(self._to_table, each) for each in found]
        return [seen for each in placed if quads.height(each.quad) < TWO_CARDS * HEIGHT and (seen := self.read(each))]

    def read(self, outline: Outline, known: Sequence[Sighting] = ()) -> Seen | None:
        """From the frame's own pixels."""
        pixels = mapped(outline.quad[self._corners], self._to_frame)
        picture, inward = self._shot.part(pixels, 0.22 * quads.height(pixels))
        seen = sighted(self._reader, picture, outline.at(mapped(pixels, inward)), known)
        if seen is None:
            return None
        quad = mapped(seen.quad[self._corners], np.linalg.inv(inward @ self._to_frame))
        spots = quads.spots(quad, 1.3, 7, 9)
        hands = np.maximum(0, self._hands_at(spots) * 1.25 - 0.25) ** 2
        x, y = (hands @ (spots - quads.centre(quad)) / (HEIGHT / 2 * (hands.sum() + FINGER))).tolist()
        held = min(1.0, max(float(hands.sum()) / FINGER, seen.fingers / FINGER_ON_IT, _plainly(outline.touched)))
        over = mapped(spots, self._to_frame)
        cut = float(((over < 0) | (over > self._shot.frame.size)).any(1).mean())
        return Seen(replace(seen, quad=quad), held, complex(x, y), _plainly(outline.aloft), cut)


def _plainly(chance: float) -> float:
    """The locator leaves a third of a chance to most things, which says nothing."""
    return min(1.0, max(0.0, 2.5 * chance - 1))
