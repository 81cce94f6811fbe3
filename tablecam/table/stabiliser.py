"""Follows the camera's own movement: a knock, or the sway of a hand-held phone."""

import cv2
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture
from tablecam.table.plane import mapped
from tablecam.table.stable_frame import STILL_CAMERA, StableFrame

MATCH_EVERY = 0.33
"""Seconds between checks of a camera that stands still."""
RESTLESS = 1.0
"""Seconds after a movement for which the camera is followed in every frame."""
NEW_LANDMARKS = 1.5
"""Seconds after which landmarks are chosen afresh, since play buries those on the cards."""
FEWEST_LANDMARKS = 10
LEAST_SPAN = 0.3
"""The share of the picture's width and height that landmarks must span. An arm or a pushed pile spans less."""
LEAST_SHIFT = 0.002
"""Movements under this share of the picture's length are noise."""
JOLT = 0.12
"""The share of a thumbnail that changes at once when the camera is knocked."""


class Stabiliser:
    def __init__(self) -> None:
        self._place = self._key_place = STILL_CAMERA
        self._key: Picture | None = None
        self._landmarks: Array | None = None
        self._last: Picture | None = None
        self._key_t = self._checked = self._moved = -np.inf

    def stabilised(self, frame: Frame) -> StableFrame:
        thumbnail = frame.thumbnail
        grey, t = thumbnail.grey, frame.t
        jolted = self._last is not None and np.count_nonzero(cv2.absdiff(grey, self._last) > 10) > JOLT * grey.size
        self._last = grey
        if jolted or t - self._checked >= MATCH_EVERY or t - self._moved < RESTLESS:
            self._checked = t
            followed = self._follow(grey, t, thumbnail.step / 2)
            if t - self._key_t > NEW_LANDMARKS * (1 if followed else 0.3):
                self._key, self._key_t, self._key_place = grey, t, self._place
                self._landmarks = cv2.goodFeaturesToTrack(grey, 60, 0.01, max(grey.shape) / 22)
        return StableFrame(frame, self._place)

    def _follow(self, grey: Picture, t: float, step: float) -> bool:
        if self._key is None or self._landmarks is None or len(self._landmarks) < FEWEST_LANDMARKS:
            return False
        lit = cv2.convertScaleAbs(grey, None, cv2.mean(self._key)[0] / max(1.0, cv2.mean(grey)[0]))
        found, alive, _ = cv2.calcOpticalFlowPyrLK(
            self._key, lit, self._landmarks, self._landmarks.copy(), winSize=(11, 11), maxLevel=3
        )
        before, after = self._landmarks[alive == 1], found[alive == 1]
        if len(before) < FEWEST_LANDMARKS:
            return False
        move, agreeing = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.8, maxIters=150)
        if move is None:
            return False
        kept = before[agreeing[:, 0] == 1]
        size = np.array(grey.shape[::-1])
        if len(kept) < max(FEWEST_LANDMARKS, 0.3 * len(before)) or (np.ptp(kept, axis=0) < LEAST_SPAN * size).any():
            return False
        place = np.vstack([move * (1, 1, step), (0, 0, 1)]) @ self._key_place
        probes = kept * step
        shift = np.abs(mapped(probes, place) - mapped(probes, self._place)).max() / (step * size.max())
        if shift > LEAST_SHIFT:
            self._moved = t
        if t - self._moved < RESTLESS:
            self._place = place
        return True
