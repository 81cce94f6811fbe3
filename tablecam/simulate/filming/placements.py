"""Cards at rest: on the table, or in a fan."""

import math
from dataclasses import dataclass, field

import numpy as np

from tablecam.picture import Array
from tablecam.simulate.script import Spot
from tablecam.simulate.world.cards import fan_pose
from tablecam.simulate.world.geometry import eased, pitched, transform, yawed
from tablecam.simulate.world.kinematics import Hand

REGROUPING = 0.25
"""Seconds in which a fan opens for a card, or closes after one."""


@dataclass(eq=False)
class Fan:
    """It drifts a little, as everything does that is held."""

    home: Array
    hand: Hand
    spread: float
    placements: list["Placement"] = field(default_factory=list)

    def pose(self, t: float) -> Array:
        drift = np.sin(t * np.array([0.9, 0.6, 1.3, 0.5, 0.8]) + self.home[0, 3] * np.arange(1, 6))
        return np.asarray(self.home @ transform(yawed(0.06 * drift[3]) @ pitched(0.04 * drift[4]), 0.45 * drift[:3]))

    def count(self, t: float) -> float:
        return sum(placement.presence(t) for placement in self.placements)

    def pose_of(self, placement: "Placement", t: float) -> Array:
        below = sum(other.presence(t) for other in self.placements[: self.placements.index(placement)])
        return fan_pose(self.pose(t), below, self.count(t), self.spread)


@dataclass(eq=False)
class Placement:
    """One card's time in one place."""

    code: str
    spot: Spot
    home: Array | Fan
    bow: tuple[float, float]
    since: float
    until: float = math.inf

    def presence(self, t: float) -> float:
        if not self.since - REGROUPING < t < self.until + REGROUPING:
            return 0
        return eased(1 + (t - self.since) / REGROUPING) * eased(1 - (t - self.until) / REGROUPING)

    def pose(self, t: float) -> Array:
        return self.home.pose_of(self, t) if isinstance(self.home, Fan) else self.home

    @property
    def held(self) -> bool:
        return isinstance(self.home, Fan)
