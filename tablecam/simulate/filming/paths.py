"""How a card travels from one pose to another."""

import math
from dataclasses import dataclass

import numpy as np

from tablecam.picture import Array
from tablecam.simulate.world.cards import LENGTH
from tablecam.simulate.world.geometry import UP, between, eased, pitched, rolled, transform, yawed

HALF_CARD = np.array([3.2, LENGTH / 2])


@dataclass(frozen=True, eq=False)
class PathSegment:
    """Part of a card's way."""

    begins: float
    ends: float
    start: Array
    end: Array
    arc: float = 0.0
    """How high it rises above the straight line."""
    touchdown: float = 1.0
    """The part of its time after which it slides."""
    heading: float = 0.0
    """Of the arm that carries it."""
    roll: int = 1
    """The way in which it is turned over, if it is: 1 for a right hand and -1 for a left."""
    spin: float = 0.0
    """Radians that it turns as it skids."""

    def part(self, t: float) -> float:
        return min(1.0, max(0.0, (t - self.begins) / (self.ends - self.begins)))

    def pose(self, t: float) -> Array:
        part = self.part(t)
        along, flown = eased(part), min(1, part / self.touchdown)
        ahead, swing = yawed(self.heading), math.sin(math.pi * flown)
        turns = bool(self.start[2, 2] * self.end[2, 2] < 0)
        over = ahead @ rolled(-math.pi * self.roll * turns) @ ahead.T
        tip = pitched(-0.05 * self.arc * swing * flown) @ rolled(math.pi * self.roll * turns * eased(flown))
        rotation = ahead @ tip @ ahead.T @ between(self.start[:3, :3], over @ self.end[:3, :3], eased(flown))
        position = self.start[:3, 3] + (self.end[:3, 3] - self.start[:3, 3]) * along
        height = self.start[2, 3] + (self.end[2, 3] - self.start[2, 3]) * eased(flown) + self.arc * swing
        lowest = min(self.start[2, 3], self.end[2, 3], 1) + HALF_CARD @ abs(rotation[2, :2])
        position[2] = max(height, lowest) if 0 < flown < 1 else height
        return transform(yawed(self.spin * 4 * along * (1 - along)) @ rotation, position)


def raised(pose: Array, height: float) -> Array:
    return np.asarray(transform(np.eye(3), height * UP) @ pose)


def shortest_turn(start: Array, end: Array, heading: float) -> Array:
    """The end, or the end turned by half a circle, whichever is nearer: a card is alike either way up."""
    over = yawed(heading) @ rolled(math.pi * bool(start[2, 2] * end[2, 2] < 0)) @ yawed(-heading)
    keeps = (over @ start[:3, 1]) @ end[:3, 1] >= 0
    return end if keeps else end @ transform(yawed(math.pi), np.zeros(3))


def trembling(t: float, since: float, until: float) -> Array:
    """How far a card that waits in the air is from where it is meant to be."""
    waves = np.sin(t * np.array([[1.3, 1.7, 2.1], [9, 7, 11]]) + since)
    return np.asarray(np.array([0.5, 0.06]) @ waves * eased(3 * min(t - since, until - t)))
