"""Pictures that show the centre piles and nothing else, so that nobody sees another player's hand."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.measurements import TOWARDS
from tablecam.picture import Array, Picture
from tablecam.rules.seats import Seat
from tablecam.table.view import Polygon, TableView

CROP_MARGIN = 0.68
"""Card heights from a pile's centre to the edge of the picture: room for a card that lands askew."""
MOST_CARD_PIXELS = 200
"""The most pixels that a card gets."""
RECENTRE_AT = 0.3
"""Card heights by which a top card may lie off before the picture follows it. It would jump with every play."""
OVERVIEW_WIDTH = 960
FROST = 3
"""Cells to a card's height in the frosted part of an overview: too few to tell a rank."""
LARGEST_CARD = 0.4
"""The share of the picture's height that a card is taken to have while no pile shows its size."""
JPEG_QUALITY = 78


@dataclass(frozen=True)
class PileRegion:
    """A pile's place in a picture, in fractions of its width and its height."""

    x: float
    y: float
    card: float
    """A card's height."""
    towards: complex = 0j
    """A unit step towards whoever laid the card, with the imaginary part downwards."""

    def patch(self, picture: Picture) -> Picture:
        """The middle of the card."""
        height, width = picture.shape[:2]
        x, y, reach = round(self.x * width), round(self.y * height), max(1, round(0.4 * self.card * height))
        return picture[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]


@dataclass(frozen=True, eq=False)
class Strip:
    """The part of the picture that holds the row of centre piles. A column is turned to lie as a row."""

    size: tuple[int, int]
    """Of the whole picture."""
    centres: Array
    card: float
    """A card's height, in pixels as the centres are."""
    margin: float = CROP_MARGIN

    @classmethod
    def around(cls, piles: tuple[Polygon, ...], size: tuple[int, int], margin: float = CROP_MARGIN) -> Self:
        corners = [np.array(outline, np.float32) * np.array(size, np.float32) for outline in piles]
        card = float(np.median([max(cv2.minAreaRect(outline)[1]) for outline in corners]))
        return cls(size, np.array([outline.mean(axis=0) for outline in corners]), max(card, 8.0), margin)

    def holds(self, other: "Strip") -> bool:
        if (self.size, len(self.centres)) != (other.size, len(other.centres)):
            return False
        return (
            max(float(np.abs(self.centres - other.centres).max()), abs(self.card - other.card))
            < RECENTRE_AT * self.card
        )

    def cut(self, frame: Frame) -> Picture:
        matrix, size = self._placing()
        corners = cv2.transform(
            np.array([[(0, 0), (size[0], 0), size, (0, size[1])]], float), cv2.invertAffineTransform(matrix)
        )
        zoom = frame.size[0] / self.size[0]
        left, top = np.clip(corners[0].min(axis=0) * zoom // 2 * 2, 0, np.subtract(frame.size, 2)).astype(int)
        right, bottom = np.clip(corners[0].max(axis=0) * zoom // 2 * 2 + 2, (left + 2, top + 2), frame.size).astype(int)
        from_window = matrix @ np.array([[1 / zoom, 0, left / zoom], [0, 1 / zoom, top / zoom], [0, 0, 1]])
        return cv2.warpAffine(frame.window(left, top, right, bottom), from_window, size)

    def spot(self, pile: int | None, seat: Seat | None = None) -> "PileRegion | None":
        """Where a pile lies in the pictures that are cut, and from which side that seat reaches into them."""
        if pile is None or pile >= len(self.centres):
            return None
        matrix, (width, height) = self._placing()
        x, y = matrix @ (*self.centres[pile], 1)
        way = TOWARDS[seat] if seat else 0j
        across, down = matrix[:, :2] @ (way.real, way.imag)
        return PileRegion(
            x / width, y / height, 0.5 / self.margin, complex(across, down) / (math.hypot(across, down) or 1)
        )

    def _placing(self) -> tuple[Array, tuple[int, int]]:
        across, down = self.centres[-1] - self.centres[0]
        scale = min(1.0, MOST_CARD_PIXELS / self.card)
        height = 2 * self.margin * self.card
        # A video needs even sides.
        size = round((math.hypot(across, down) + height) * scale / 2) * 2, round(height * scale / 2) * 2
        x, y = map(float, (self.centres[0] + self.centres[-1]) / 2)
        matrix: Array = cv2.getRotationMatrix2D((x, y), math.degrees(math.atan2(down, across)), scale)
        matrix[:, 2] += size[0] / 2 - x, size[1] / 2 - y
        return matrix, size


def overview(frame: Frame, view: TableView, dealt: bool) -> Picture:
    """The whole picture, for aiming the camera. Once cards are `dealt` or found, all but the piles is frosted."""
    picture = at_most(frame.picture, OVERVIEW_WIDTH)
    if not (dealt or view.piles):
        return picture
    height, width = picture.shape[:2]
    card = Strip.around(view.piles, (width, height)).card if view.piles else LARGEST_CARD * height
    cells = max(1, round(width / card * FROST)), max(1, round(height / card * FROST))
    coarse = cv2.resize(picture, cells, interpolation=cv2.INTER_AREA)
    frosted = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    clear = np.zeros((height, width), np.uint8)
    for outline in (*view.piles, *view.side_piles):
        corners = (np.array(outline) * (width, height)).astype(np.int32)
        cv2.fillPoly(clear, [corners], 255)
        cv2.polylines(clear, [corners], True, 255, max(1, round(card / 4)))
    return cv2.copyTo(picture, clear, frosted)


def at_most(picture: Picture, side: int) -> Picture:
    scale = side / max(picture.shape[:2])
    return picture if scale >= 1 else cv2.resize(picture, None, fx=scale, fy=scale)


def jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
