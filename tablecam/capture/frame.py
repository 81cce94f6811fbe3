"""One upright picture with its time."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from tablecam.capture.thumbnail import Thumbnail, halved
from tablecam.picture import Picture


@dataclass(frozen=True, eq=False)
class Frame:
    """It keeps a decoder's own planes, since converting every frame to colour costs as much as decoding it."""

    t: float
    """Seconds from the first frame."""
    luma: Picture
    """Limited-range Y, of even width and height."""
    u: Picture
    v: Picture
    """The chroma planes, at half the width and height."""
    may_repeat: bool = field(default=False, kw_only=True)
    """Whether a working camera may send this very picture again: a network camera's encoder drops the sensor's noise,
    so a still table repeats exactly, and that is no sign of a frozen picture."""

    @classmethod
    def of(cls, t: float, picture: Picture) -> "Frame":
        height, width = picture.shape[0] // 2 * 2, picture.shape[1] // 2 * 2
        planes = cv2.cvtColor(picture[:height, :width], cv2.COLOR_BGR2YUV_I420)
        u, v = planes[height:].reshape(2, height // 2, width // 2)
        return cls(t, planes[:height], u, v)

    @property
    def size(self) -> tuple[int, int]:
        return self.luma.shape[1], self.luma.shape[0]

    @cached_property
    def picture(self) -> Picture:
        return self.window(0, 0, *self.size)

    @cached_property
    def thumbnail(self) -> Thumbnail:
        return Thumbnail.of(self.luma, self.u, self.v)

    @cached_property
    def half(self) -> Picture:
        """Y, U and V, at half the width and height."""
        return cv2.merge([halved(self.luma), self.u, self.v])

    def fitted(self, size: tuple[int, int]) -> "Frame":
        """At another even size, for a video that cannot change its own. Another shape gets black bars."""
        if size == self.size:
            return self
        scale = min(size[0] / self.size[0], size[1] / self.size[1])
        inner = [max(2, round(side * scale) // 2 * 2) for side in self.size]
        left, top = ((outer - side) // 4 * 2 for outer, side in zip(size, inner, strict=True))
        planes = []
        for plane, step, black in ((self.luma, 1, 16), (self.u, 2, 128), (self.v, 2, 128)):
            (width, height), x, y = (side // step for side in inner), left // step, top // step
            planes.append(np.full((size[1] // step, size[0] // step), black, np.uint8))
            planes[-1][y : y + height, x : x + width] = cv2.resize(plane, (width, height))
        return Frame(self.t, *planes)

    def packed(self) -> Picture:
        """The three planes one after another, as an encoder takes YUV 4:2:0."""
        return np.concatenate([self.luma, self.u, self.v], axis=None).reshape(-1, self.size[0])

    def window(self, left: int, top: int, right: int, bottom: int) -> Picture:
        """Part of the picture, in colour. The bounds are even, and inside the picture."""
        half = np.s_[top // 2 : bottom // 2, left // 2 : right // 2]
        chroma = cv2.merge([self.u[half], self.v[half]])
        return cv2.cvtColorTwoPlane(
            np.ascontiguousarray(self.luma[top:bottom, left:right]), chroma, cv2.COLOR_YUV2BGR_NV12
        )

    def half_window(self, left: int, top: int, right: int, bottom: int) -> Picture:
        """The same at half size, which is quicker than shrinking it afterwards. The bounds are multiples of four."""
        half = np.s_[top // 2 : bottom // 2, left // 2 : right // 2]
        luma, u, v = map(halved, (self.luma[top:bottom, left:right], self.u[half], self.v[half]))
        return cv2.cvtColorTwoPlane(luma, cv2.merge([u, v]), cv2.COLOR_YUV2BGR_NV12)
