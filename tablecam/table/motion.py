"""What has changed in the picture, once the lamp's flicker and the camera's exposure are taken out."""

from collections import deque

import cv2
import numpy as np

from tablecam.picture import Array, Picture
from tablecam.table.stable_frame import StableFrame

DIFFERENT = 15
"""Levels of brightness and colour, on a well-lit table, by which a pixel must differ to have changed."""
LEARN_EVERY, LEARNED = 0.25, 0.15
"""Every `LEARN_EVERY` seconds, the background picture moves the share `LEARNED` of the way to the present one."""
STILL = 0.12
"""Seconds for which a pixel must not change to count as still. The picture is updated no more often than this."""
BANDS = 0.4
"""The greatest share by which flicker changes the brightness of a row."""
DEEPEST_SHADOW = 0.35
_BLACK = np.array([16, 128, 128], np.float32)
_SUM = np.array([[0.7, 1.3, 1.3]] * 3, np.float32)
"""Weights that sum the channels' differences. One row would do, but OpenCV is four times as quick with three."""
_NEUTRAL = np.array([0, 128, 128])


class MotionDetector:
    def __init__(self, stable: StableFrame) -> None:
        self.step = stable.frame.thumbnail.step
        """Pixels of the frame to one of `picture`."""
        self.picture = self.usual = stable.small
        """The newest thumbnail, and the background that it usually shows, in the same light."""
        self._threshold = int(DIFFERENT * np.clip(np.percentile(stable.small[..., 0], 98) / 200, 0.5, 1))
        self._learned = stable.t
        self._recent: deque[tuple[float, Picture]] = deque(maxlen=2)

    def update(self, stable: StableFrame, learn: bool = True) -> None:
        if self._recent and stable.t - self._recent[-1][0] < STILL:
            return
        now, then = stable.small[::6, ::6].reshape(-1, 3).astype(np.float32), self.usual[::6, ::6].reshape(-1, 3)
        middle = len(now) // 2
        gain = float(np.clip(np.partition((then[:, 0] + 1.0) / (now[:, 0] + 1), middle)[middle], 0.3, 3))
        tint = np.partition(then - (now - _NEUTRAL) * gain, middle, axis=0)[middle] * (0, 1, 1)
        self.picture = cv2.transform(stable.small, np.column_stack([np.eye(3) * gain, tint - _NEUTRAL * gain]))
        self._even_out_bands()
        if learn and stable.t - self._learned >= LEARN_EVERY:
            self._learned = stable.t
            self.usual = cv2.addWeighted(self.usual, 1 - LEARNED, stable.small, LEARNED, 0)
        self._recent.append((stable.t, self.picture))

    def _even_out_bands(self) -> None:
        """Remove the bands of light and dark that a mains lamp rolls down the picture."""
        lit, usual = (np.maximum(picture[:, ::5, 0] - _BLACK[0], 4) for picture in (self.picture, self.usual))
        rows = np.sort(usual / lit, axis=1)[:, lit.shape[1] // 2].clip(1 - BANDS, 1 + BANDS)
        if np.count_nonzero(np.abs(rows - 1) > BANDS / 10) > len(rows) / 3:
            self.picture = ((self.picture - _BLACK) * rows[:, None, None] + _BLACK).clip(0, 255).astype(np.uint8)

    def differs(self, one: Picture, other: Picture) -> Picture:
        return np.asarray(cv2.extractChannel(cv2.transform(cv2.absdiff(one, other), _SUM), 0) > self._threshold)

    def foreign(self, now: Picture, before: Picture) -> Array:
        """Pixels that differ by more than a shadow can explain."""
        seen, known = now - _BLACK, before - _BLACK
        light = np.clip(seen[..., :1] / np.maximum(known[..., :1], 4), DEEPEST_SHADOW, 1 / DEEPEST_SHADOW**0.3)
        return np.asarray(np.abs(seen - light * known) @ _SUM[0] > self._threshold)

    @property
    def t(self) -> float:
        """The time of `picture`."""
        return self._recent[-1][0]

    def moving(self) -> Picture:
        return self.differs(self.picture, self._recent[0][1])

    def mask(self, outline: Array) -> Picture:
        """The thumbnail's pixels within a convex outline that is given in pixels of the frame."""
        corners = (outline / self.step).clip(-1000, 1000).astype(np.int32)
        return np.asarray(cv2.fillConvexPoly(np.zeros(self.picture.shape[:2], np.uint8), corners, (1,)).view(bool))
