"""A frame with its homography from the first picture, so that places stay put when the camera sways or is knocked."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture
from tablecam.vision.crops import PADDING

STILL_CAMERA = np.eye(3)


@dataclass(frozen=True, eq=False)
class StableFrame:
    frame: Frame
    place: Array
    """The homography from the first picture's pixels to this frame's."""

    @property
    def t(self) -> float:
        return self.frame.t

    @cached_property
    def small(self) -> Picture:
        """The colour thumbnail, moved back to where the first picture was."""
        picture, step = self.frame.thumbnail.colour, self.frame.thumbnail.step
        if self.place is STILL_CAMERA:
            return picture
        move, flags = self.place[:2] * (1, 1, 1 / step), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, move, picture.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def part(self, pixels: Array, margin: float, half: bool = False) -> tuple[Picture, Array]:
        """The frame around some of its pixels, in colour, and the homography from the frame to that picture."""
        width, height = self.frame.size
        (left, top), (right, bottom) = (pixels.min(0) - margin).tolist(), (pixels.max(0) + margin).tolist()
        (left, right), (top, bottom) = _span(left, right, width), _span(top, bottom, height)
        if half:
            inward = np.array([[0.5, 0, -left / 2 - 0.25], [0, 0.5, -top / 2 - 0.25], [0, 0, 1]])
            return self.frame.half_window(left, top, right, bottom), inward
        return self.frame.window(left, top, right, bottom), np.array([[1.0, 0, -left], [0, 1, -top], [0, 0, 1]])

    def warped(self, outward: Array, size: tuple[int, int]) -> Picture:
        """A picture of this size, whose pixels the homography takes to the frame's."""
        corners = np.array([[[0, 0], [size[0], 0], size, [0, size[1]]]], np.float32)
        pixels = cv2.perspectiveTransform(corners, outward)[0]
        picture, inward = self.part(pixels, 2, half=cv2.contourArea(pixels) > 2.9 * size[0] * size[1])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(picture, inward @ outward, size, flags=flags, borderValue=PADDING)


def _span(low: float, high: float, size: int) -> tuple[int, int]:
    """The range clipped to the frame, with both ends at multiples of four."""
    start = int(max(0, min(low, size - 8))) // 4 * 4
    return start, int(min(max(high + 3, start + 4), size)) // 4 * 4
