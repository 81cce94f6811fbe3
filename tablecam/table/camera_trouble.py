"""Detects a picture that shows nothing of the table: frozen, dark or covered."""

import cv2
import numpy as np

from tablecam.measurements import Trouble
from tablecam.picture import Picture
from tablecam.table.motion import MotionDetector
from tablecam.table.stable_frame import StableFrame

FROZEN_AFTER = 1.2
"""Seconds of identical frames that mean a freeze, since a working sensor has noise. It is well short of a stall."""
DARK_LUMA = 34
"""The brightness, on video's scale from 16 to 235, under which nothing in a picture is a card."""
FLAT = 2.0
"""The standard deviation of brightness under which a picture shows nothing at all."""
COVERED_SHARE = 0.7
"""The share of the table that must be hidden for the camera to count as covered. Four arms hide less than half."""
NOISE = 10
"""Levels of brightness by which an encoder can change a pixel of a repeated frame."""
SHORTEST_TROUBLE = 0.3
"""Seconds from which trouble is reported, since a card can land unseen in that time."""
REPEAT_SHARE, MOVING_SHARE = 0.001, 0.01
"""Shares of the picture that change between two frames: the most for a repeat, and the least for a moving table."""


class TroubleDetector:
    def __init__(self) -> None:
        self._last: Picture | None = None
        self._changed = self._fine = -np.inf
        self._new: tuple[float, Picture, float] | None = None
        """The latest frame that was no repeat: its time, its thumbnail, and the share of it that had changed."""
        self._repeated: float | None = None
        """When the repeats began, if the previous frame ended a series of them."""
        self.gap: float | None = None
        """When the gap in sight began, if the latest frame ended one."""

    def check(self, stable: StableFrame, motion: MotionDetector, playing: bool) -> Trouble | None:
        t, grey = stable.t, stable.frame.thumbnail.grey
        sample = stable.frame.luma[::13, ::13].copy()
        if stable.frame.may_repeat or self._last is None or not np.array_equal(sample, self._last):
            self._changed = t
        self._last = sample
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
            self._find_gap(t, grey, self._fine)
            self._fine = t
        return trouble

    def _find_gap(self, t: float, grey: Picture, last_fine: float) -> None:
        """Missing frames are a gap in sight. So are repeated ones, if they interrupt a movement and end with a jump. A
        still table repeats too, once an encoder has dropped the sensor's noise, but then the change builds up gently. A
        change counts as a jump if the next frame changes less."""
        since, before, last_change = self._new or (t, grey, 0)
        change = np.count_nonzero(cv2.absdiff(grey, before) > NOISE) / grey.size
        self.gap, self._repeated = self._repeated if change < last_change else None, None
        if t - since > SHORTEST_TROUBLE and t - last_fine > SHORTEST_TROUBLE:
            self.gap = since
        elif t - since > SHORTEST_TROUBLE and min(last_change, change) > MOVING_SHARE:
            self._repeated = since
        if change > REPEAT_SHARE or t - last_fine > SHORTEST_TROUBLE:
            self._new = t, grey, change

    def lasting(self, t: float) -> bool:
        """Whether the trouble has lasted long enough to report."""
        return t - self._fine > SHORTEST_TROUBLE or t - self._changed > FROZEN_AFTER
