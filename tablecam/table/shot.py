"""A frame in the table's own coordinates, which stay put when the camera sways or is knocked."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture

STILL_CAMERA = np.eye(2, 3)


def moved(points: Array, move: Array) -> Array:
    return np.asarray(points @ move[:, :2].T + move[:, 2], np.float32)


def _span(middle: float, reach: float, size: int) -> tuple[int, int]:
    """Pixels around `middle` that are inside the frame, from a multiple of four to an even one."""
    start = int(max(0, min(middle - reach, size - 4))) // 4 * 4
    return start, int(min(max(middle + reach, start + 4), size)) // 2 * 2


@dataclass(frozen=True, eq=False)
class Window:
    """Part of a frame, in colour."""

    picture: Picture
    inward: Array
    """From the table's coordinates to this picture's."""

    @cached_property
    def outward(self) -> Array:
        return cv2.invertAffineTransform(self.inward)


@dataclass(frozen=True, eq=False)
class Shot:
    frame: Frame
    place: Array
    """From the table's coordinates to the frame's pixels."""

    @property
    def t(self) -> float:
        return self.frame.t

    @cached_property
    def small(self) -> Picture:
        """The colour thumbnail, moved back to the table's coordinates."""
        colour = self.frame.thumbnail.colour
        if self.place is STILL_CAMERA:
            return colour
        move = self.place * (1, 1, 1 / self.frame.thumbnail.step)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(colour, move, colour.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def window(self, low: Array, high: Array, half: bool = False) -> Window:
        """The part of the table between two corners, as far as the frame shows it, at full size or `half`."""
        middle, reach = moved((low + high) / 2, self.place).tolist(), ((high - low) / 2).tolist()
        (left, right), (top, bottom) = map(_span, middle, reach, self.frame.size)
        inward = self.place - [[0, 0, left], [0, 0, top]]
        if half and min(right - left, bottom - top) >= 4:
            right, bottom = right // 4 * 4, bottom // 4 * 4
            return Window(self.frame.half_window(left, top, right, bottom), (inward - [0, 0, 0.5]) / 2)
        return Window(self.frame.window(left, top, right, bottom), inward)
