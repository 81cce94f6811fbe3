"""A frame at a size where finding motion costs next to nothing."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablecam.picture import Picture

THUMBNAIL = 200
"""The most pixels along a thumbnail. Motion is found there: an arm is still a dozen pixels wide."""


def halved(plane: Picture) -> Picture:
    even = plane[: plane.shape[0] // 2 * 2, : plane.shape[1] // 2 * 2]
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) if even.size else plane


def _quartered(plane: Picture) -> Picture:
    """It reads only a quarter of the pixels. That aliases a little, but alike in every frame."""
    return cv2.resize(plane[: plane.shape[0] // 4 * 4, : plane.shape[1] // 4 * 4], None, fx=0.25, fy=0.25)


@dataclass(frozen=True, eq=False)
class Thumbnail:
    grey: Picture
    """At twice the size of `colour`."""
    colour: Picture
    """Y, U and V."""
    step: int
    """Pixels of the frame to one of `colour`."""

    @cached_property
    def texture(self) -> Picture:
        """A small square of what is left once each row and each column has lost its own brightness.

        The bands from a mains lamp are all in that brightness, so two frames can be compared without them.
        """
        small = cv2.resize(cv2.resize(self.grey, (128, 128)), (64, 64), interpolation=cv2.INTER_AREA)
        light = cv2.log(small + np.float32(1))
        light = light - light.mean(1, keepdims=True)
        return np.asarray(light - light.mean(0))

    def picture(self) -> Picture:
        """In OpenCV's colours, at the size of `grey`."""
        height, width = self.colour.shape[:2]
        luma = np.ascontiguousarray(self.grey[: 2 * height, : 2 * width])
        return cv2.cvtColorTwoPlane(luma, np.ascontiguousarray(self.colour[..., 1:]), cv2.COLOR_YUV2BGR_NV12)

    @classmethod
    def of(cls, luma: Picture, u: Picture, v: Picture) -> "Thumbnail":
        grey, step = luma, 2
        if max(grey.shape) > 4 * THUMBNAIL and min(grey.shape) >= 16:
            (grey, u, v), step = (_quartered(plane) for plane in (grey, u, v)), 8
        while max(grey.shape) > 2 * THUMBNAIL and min(grey.shape) >= 8:
            grey, u, v, step = halved(grey), halved(u), halved(v), step * 2
        return cls(grey, cv2.merge([halved(grey), u, v]), step)
