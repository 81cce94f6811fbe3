"""Follows a picture that turns by a right angle or two, as a phone's does when it is nudged."""

from dataclasses import replace

import cv2
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture

ROTATIONS = (None, cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)
JUMP = 0.035
"""The mean change in texture between two frames, as a share, from which the picture may have turned."""
TURN_BELOW = 0.6


class RotationTracker:
    def __init__(self, first: Frame) -> None:
        self._size, self._quarters = first.size, 0
        self._known = first.thumbnail.texture

    def undone(self, frame: Frame) -> Frame | None:
        """The frame turned back to match the first one. None if it has another shape, and so shows something else."""
        ways = [n for n in (self._quarters, 0, 1, 2, 3) if _same_shape(frame.size[:: -1 if n % 2 else 1], self._size)]
        if not ways:
            return None
        texture = frame.thumbnail.texture
        difference = self._difference(texture, ways[0])
        if ways[0] != self._quarters or difference > JUMP:
            # A row of piles looks much the same upside down, so only a far better likeness is a turn.
            least, quarters = min((self._difference(texture, n), n) for n in ways)
            if ways[0] != self._quarters or least < TURN_BELOW * difference:
                self._quarters = quarters
        self._known = _turned(texture, self._quarters)
        if not self._quarters and frame.size == self._size:
            return frame
        width, height = self._size
        luma, u, v = (
            cv2.resize(_turned(plane, self._quarters), (width // shrink, height // shrink))
            for plane, shrink in ((frame.luma, 1), (frame.u, 2), (frame.v, 2))
        )
        return replace(frame, luma=luma, u=u, v=v)

    def shown(self, places: Array) -> Array:
        """Fractions of the first picture as fractions of the latest."""
        for _ in range(self._quarters):
            places = np.stack([places[..., 1], 1 - places[..., 0]], -1)
        return places

    def first(self, places: Array) -> Array:
        """The inverse of `shown`."""
        return self.shown(self.shown(self.shown(places)))

    def _difference(self, texture: Picture, quarters: int) -> float:
        return cv2.mean(cv2.absdiff(_turned(texture, quarters), self._known))[0]


def _turned(plane: Picture, quarters: int) -> Picture:
    return plane if (rotation := ROTATIONS[quarters]) is None else cv2.rotate(plane, rotation)


def _same_shape(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) < 0.03
