"""The motion of one card or one hand, as poses at key times. A place is a complex number of centimetres."""

import math
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from tablecam.picture import Array
from tablecam.train.pile.dtypes import KEY_DTYPE

Easing: TypeAlias = tuple[float, float]
SMOOTH: Easing = (1.6, 1.6)
FACE_DOWN = 1j * math.pi
"""The tilt of a card that has been turned over about its long axis."""
LONG_AGO, NEVER = -9.0, 99.0
"""Times in seconds that lie before and after every film."""
LEAST_KEY_GAP = 0.004
"""Seconds between two keys, so that no speed is infinite."""


class CardPose(NamedTuple):
    at: complex
    height: float
    yaw: float
    tilt: complex = 0j
    """A level axis, as long as the angle by which the card is turned about it."""
    layer: float = 0.0
    """Of two lying cards, the one with the higher layer is on top."""

    def values(self) -> tuple[float, ...]:
        return self.at.real, self.at.imag, self.height, self.yaw, self.tilt.real, self.tilt.imag, self.layer, 0


class HandGrip(NamedTuple):
    reach: float
    """How far the fingertips are past the hand's place."""
    curl: float
    spread: float
    slope: float
    roll: float


class HandKey(NamedTuple):
    at: complex
    height: float
    grip: HandGrip

    def values(self) -> tuple[float, ...]:
        return self.at.real, self.at.imag, self.height, *self.grip


KeyPose = TypeVar("KeyPose", CardPose, HandKey)


class Keyframes(Generic[KeyPose]):
    """Keys are only ever appended. `t` and `pose` are the last one's."""

    def __init__(self, t: float, pose: KeyPose) -> None:
        self._rows: list[tuple[float, ...]] = []
        self.t = -math.inf
        self.pose: KeyPose = pose
        self.hold(t)

    def __len__(self) -> int:
        return len(self._rows)

    def move(self, t: float, pose: KeyPose, arc: float = 0, easing: Easing = SMOOTH) -> float:
        """Arrive at `pose` at `t`, or as soon after it as can be. Returns when."""
        self.t, self.pose = max(t, self.t + LEAST_KEY_GAP), pose
        self._rows.append((self.t, *pose.values(), arc, *easing))
        return self.t

    def hold(self, until: float) -> float:
        return self.move(until, self.pose)

    def write(self, record: Array) -> None:
        """Into a `CARD_DTYPE` or an `ARM_DTYPE`."""
        record["key_count"] = len(self)
        record["keys"][: len(self)] = np.array(self._rows, np.float32).view(KEY_DTYPE)[:, 0]
