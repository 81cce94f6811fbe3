"""Noticing a picture that shows nothing of the table: frozen, dark or covered."""

import cv2
import numpy as np

from tablecam.measurements import Trouble
from tablecam.picture import Picture
from tablecam.table.motion import MotionDetector
from tablecam.table.stable_frame import StableFrame

FROZEN_AFTER = 1.2
"""Seconds of identical frames. It is well short of a stall, and a working sensor always has some noise."""
DARK_LUMA = 34
"""The brightness, on video's scale from 16 to 235, under which nothing in a picture is a card."""
FLAT = 2.0
"""The spread of brightness under which a picture shows nothing at all."""
COVERED_SHARE = 0.7
"""The share of the table that must be out of sight. Four arms hide less than half."""
NOISE = 10
"""Levels of brightness by which an encoder can change a pixel of a repeated frame."""
LASTS = 0.3
"""Seconds from which trouble is more than a blink, and a card can land unseen in it."""
REPEAT_SHARE, MOVING_SHARE = 0.001, 0.01
"""The share of the picture that changes between two looks: at most if one repeats the other, and at least if the table
cannot have been still."""


class TroubleDetector:
    def __init__(self) -> None:
        self._last: Picture | None = None
        self._changed = self._fine = -np.inf
        self._new: tuple[float, Picture, float] | None = None
        """The latest look that was no repeat: its time, its thumbnail, and the share of it that had changed."""
        self._repeated: float | None = None
        """When the repeats began that the look before has ended."""
        self.gap: float | None = None
        """When the gap in sight began that the latest look has ended."""

    def check(self, stable: StableFrame, motion: MotionDetector, playing: bool) -> Trouble | None:
        t, grey = stable.t, stable.frame.thumbnail.grey
        grain = stable.frame.luma[::13, ::13].copy()
        if stable.frame.may_repeat or self._last is None or not np.array_equal(grain, self._last):
            self._changed = t
        self._last = grain
        trouble = None
        if np.count_nonzero(grey > DARK_LUMA) < 0.003 * grey.size:
            trouble = Trouble.DARK
        elif playing and (
            cv2.meanStdDev(grey)[1].item() < FLAT
            or motion.foreign(motion.picture[::4, ::4], motion.usual[::4, ::4]).mean() > COVERED_SHARE
        ):
            trouble = Trouble.COVERED
        elif t - self._changed > FROZEN_AFTER:
            return Trouble.FROZEN
        if trouble is None:
            self._mind_the_gap(t, grey, self._fine)
            self._fine = t
        return trouble

    def _mind_the_gap(self, t: float, grey: Picture, looked: float) -> None:
        """Frames that are missing are a gap in sight. So are repeated ones, if they cut into a movement and end with
        a jump. A still table repeats too, once an encoder has dropped the sensor's noise, but then hands start gently.
        It was a jump if the next look changes less."""
        since, before, stirred = self._new or (t, grey, 0)
        change = np.count_nonzero(cv2.absdiff(grey, before) > NOISE) / grey.size
        self.gap, self._repeated = self._repeated if change < stirred else None, None
        if t - since > LASTS and t - looked > LASTS:
            self.gap = since
        elif t - since > LASTS and min(stirred, change) > MOVING_SHARE:
            self._repeated = since
        if change > REPEAT_SHARE or t - looked > LASTS:
            self._new = t, grey, change

    def lasting(self, t: float) -> bool:
        """Whether the trouble is more than a blink, and so worth telling."""
        return t - self._fine > LASTS or t - self._changed > FROZEN_AFTER
