"""The pile network's input pictures. The last few seconds are kept, so that it can be run on a place afterwards."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.capture.thumbnail import halved
from tablecam.measurements import unit
from tablecam.picture import Array, Picture
from tablecam.table.plane import Plane, mapped, point
from tablecam.table.stable_frame import StableFrame
from tablecam.vision.pile import AROUND, WINDOW

CROP_DETAIL, FINEST = 4.5, 7
"""Pixels to a centimetre in the network's training pictures: along the foreshortened axis, and at most."""
KEPT_PIXELS = 16 * 1280 * 720
"""The memory budget, in pixels, for the full-size frames from which a card can still be read."""
_OUTSIDE = (114, 128, 128)
_BT601 = np.array([[1164, 2018, 0], [1164, -391, -813], [1164, 0, 1596]]) / 1000
_TO_BGR = np.column_stack([_BT601, -_BT601 @ (16, 128, 128)])


@dataclass(frozen=True, eq=False)
class SmallFrame:
    """A frame at about the network's scale."""

    t: float
    picture: Picture
    """Its channels are Y, U and V."""
    place: Array
    """The homography from the first picture's pixels to this one's."""

    @classmethod
    def of(cls, frame: Frame, halvings: int, place: Array) -> "SmallFrame":
        """`place` is the homography from the first picture's pixels to the frame's."""
        if halvings:
            picture = frame.half
        else:
            picture = cv2.merge([frame.luma, cv2.resize(frame.u, frame.size), cv2.resize(frame.v, frame.size)])
        for _ in range(halvings - 1):
            picture = halved(picture)
        scale = 2**-halvings
        inward = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
        return cls(frame.t, picture, inward @ place)

    def crop(self, pixels: Array) -> Picture:
        """The colours, as BGR, at these pixels of the first picture."""
        spots = mapped(pixels, self.place)
        return cv2.transform(cv2.remap(self.picture, spots, None, cv2.INTER_LINEAR, borderValue=_OUTSIDE), _TO_BGR)


def halvings_for(across: float, along: float) -> int:
    """How often to halve a picture with so many pixels to a centimetre: at most, and along its foreshortened axis."""
    return max(0, round(math.log2(max(along / CROP_DETAIL, across / FINEST))))


class FrameHistory:
    def __init__(self) -> None:
        self.pictures: deque[SmallFrame] = deque(maxlen=WINDOW)
        self.frames: dict[float, StableFrame] = {}
        """The latest full-size frames, by their times."""
        self.halvings = 1

    def scale_for(self, plane: Plane, at: Array) -> None:
        self.halvings = halvings_for(*np.linalg.svd(plane.axes(at), compute_uv=False))

    def add(self, stable: StableFrame) -> None:
        self.pictures.append(SmallFrame.of(stable.frame, self.halvings, stable.place))
        self.frames[stable.t] = stable
        if len(self.frames) > min(WINDOW, max(3, KEPT_PIXELS // math.prod(stable.frame.size))):
            del self.frames[next(iter(self.frames))]


class Anchor:
    """The place about which a pile is cropped."""

    def __init__(self, plane: Plane, at: complex) -> None:
        lean = (plane.camera - at) / plane.height
        self.at, self.lean = at, abs(lean)
        self.turn = (unit(lean) or 1j) / 1j
        """The rotation from the network's axes to the table's."""
        places = at + AROUND * self.turn
        self.pixels = plane.pixels(np.moveaxis(point(places), 0, -1))
