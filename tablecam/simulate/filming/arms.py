"""Where each hand is at any time: in a gesture, on its way between two, waiting, or holding the fan."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tablecam.simulate.filming.gestures import Gesture
from tablecam.simulate.filming.placements import Fan
from tablecam.simulate.world.geometry import UP, eased, length
from tablecam.simulate.world.grips import Grip
from tablecam.simulate.world.kinematics import Hand

WITHDRAWING = 0.38
"""Seconds for a hand to go home, or to come from there."""
HAND_WIDTH, HAND_HEIGHT = 10.0, 6.0
"""Centimetres that one hand keeps from another, sideways or above it."""


@dataclass(eq=False)
class Arm:
    homes: list[Hand]
    """Where it waits, each in turn."""
    open: Grip
    fan: Fan | None = None
    gestures: list[Gesture] = field(default_factory=list)

    def hand(self, t: float) -> tuple[Hand, float]:
        """With how free it is to give way to another hand, from 0 to 1."""
        latest = bisect_right(self.gestures, t, key=lambda gesture: gesture.begins) - 1
        if latest >= 0 and t <= self.gestures[latest].ends:
            return self.gestures[latest].hand(t), 0
        home = self._home(latest, t)
        left_at, origin, due, goal = -math.inf, home, math.inf, home
        if latest >= 0:
            left_at = self.gestures[latest].ends
            origin = self.gestures[latest].hand(left_at)
        if latest + 1 < len(self.gestures):
            due = self.gestures[latest + 1].begins
            goal = self.gestures[latest + 1].hand(due)
        if due - left_at < 2 * WITHDRAWING:
            hand = self._passing(origin, goal, (t - left_at) / (due - left_at))
        elif t - left_at < WITHDRAWING:
            hand = self._passing(origin, home, (t - left_at) / WITHDRAWING)
        else:
            hand = self._passing(home, goal, max(0, 1 - (due - t) / WITHDRAWING))
        return hand, 0 if self.fan else eased(min(t - left_at, due - t) / 0.12)

    def _home(self, number: int, t: float) -> Hand:
        home = self.homes[number % len(self.homes)]
        wander = np.sin(t * np.array([0.7, 1.1, 1.6]) + home.at) * (0.5, 0.5, 0.3) * min(1, 0.2 + home.at[2])
        home = replace(home, at=home.at + wander)
        if not self.fan:
            return home
        pose = self.fan.pose(t)
        return home.towards(Hand(pose[:3, 3], self.fan.hand.grip, pose[:3, 2]), eased(self.fan.count(t)))

    def _passing(self, one: Hand, other: Hand, part: float) -> Hand:
        """It rises and opens on the way."""
        hand, swing = one.towards(other, eased(part)), math.sin(math.pi * part) * min(1, length(other.at - one.at) / 15)
        return replace(hand, at=hand.at + 4 * swing * UP, grip=hand.grip.towards(self.open, 0.5 * swing))


def kept_apart(hands: Sequence[tuple[Hand, float]]) -> list[Hand]:
    """A hand that is free passes over one that is busy. Each player has two in turn, and their own may touch."""
    apart = []
    for number, (hand, freedom) in enumerate(hands):
        floor = hand.floor
        for other_number, (other, other_freedom) in enumerate(hands):
            if other_number // 2 != number // 2:
                near = eased(2 - math.dist(hand.at[:2], other.at[:2]) / (0.7 * HAND_WIDTH))
                yields = freedom * (1 - other_freedom * (other_number > number))
                floor = max(floor, near * yields * (other.at[2] + HAND_HEIGHT))
        apart.append(replace(hand, floor=floor))
    return apart
