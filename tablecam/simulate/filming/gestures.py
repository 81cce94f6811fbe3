"""One move of the script, as the motion of a hand and of the cards that it carries."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tablecam.picture import Array
from tablecam.simulate.filming.paths import PathSegment, trembling
from tablecam.simulate.filming.placements import Placement
from tablecam.simulate.script import HandMove
from tablecam.simulate.world.geometry import UP, eased, transform
from tablecam.simulate.world.kinematics import Hand

FOLLOW_THROUGH = 0.06
"""Seconds for which a hand goes on after the card that it has thrown."""


@dataclass(frozen=True, eq=False)
class Flight:
    """A card on its way. Between two legs it waits in the air."""

    before: Placement
    after: Placement
    legs: tuple[PathSegment, ...]
    floor: float
    """The height at which it would lie."""

    def pose(self, t: float) -> Array:
        first, last = self.legs[0], self.legs[-1]
        if first is not last and first.ends < t < last.begins:
            return np.asarray(transform(np.eye(3), trembling(t, first.ends, last.begins)) @ first.end)
        return (first if t <= first.ends else last).pose(t)

    def gap(self, t: float) -> float:
        last = self.legs[-1]
        if not self.after.held and last.part(t) >= last.touchdown:
            return 0
        return max(0.05, float(self.pose(t)[2, 3]) - self.floor)


@dataclass(frozen=True, eq=False)
class CarryGesture:
    """A hand takes cards, carries them and puts them down. Each of its `hands` is placed from the top card's middle."""

    move: HandMove
    flights: tuple[Flight, ...]
    hands: tuple[Hand, Hand, Hand]
    lets_go: float

    @property
    def begins(self) -> float:
        return self.move.grab

    @property
    def ends(self) -> float:
        return self.lets_go + FOLLOW_THROUGH * (self.lets_go < self.move.t)

    def hand(self, t: float) -> Hand:
        flight, (taking, carrying, laying) = self.flights[-1], self.hands
        first, last = flight.legs[0], flight.legs[-1]
        if t > self.lets_go:
            held = self.hand(self.lets_go)
            return replace(held, at=held.at + 0.5 * (flight.pose(t) - flight.pose(self.lets_go))[:3, 3] * (1, 1, 0))
        landing = last.part(t) / last.touchdown
        landing = eased(landing if first is not last else 2 * landing - 1)
        hand = taking.towards(carrying, eased(first.part(t) * 2.5)).towards(laying, landing)
        pose = flight.pose(t)
        on_card = pose[:3, :2] @ (hand.at @ pose[:3, :2])
        return replace(hand, at=pose[:3, 3] + on_card)


@dataclass(frozen=True, eq=False)
class TouchGesture:
    """An empty hand comes down on a pile, and may rub it square."""

    move: HandMove
    flights: tuple[Flight, ...]
    down: Hand
    rubs: float = 0.0

    @property
    def begins(self) -> float:
        return self.move.t - 0.08

    @property
    def ends(self) -> float:
        return self.move.release

    def hand(self, t: float) -> Hand:
        falling = min(1, max(0, (self.move.t - t) / (self.move.t - self.begins)))
        rub = self.rubs * np.array([math.sin(22 * t), math.cos(17 * t), 0])
        return replace(self.down, at=self.down.at + 6 * falling * UP + rub)


Gesture = CarryGesture | TouchGesture
