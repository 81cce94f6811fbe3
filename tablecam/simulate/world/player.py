"""Somebody in a chair at the table, and how their hands meet cards."""

import math
from dataclasses import replace

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.simulate.world.cards import LENGTH
from tablecam.simulate.world.figure import Figure
from tablecam.simulate.world.geometry import UP, pitched, rolled, transform, unit, vector, yawed
from tablecam.simulate.world.grips import PINCHES, RECIPES, Grip, GripName, draw_grip
from tablecam.simulate.world.kinematics import Hand, Posture, Skeleton, lift_for, pose
from tablecam.simulate.world.layout import FACING, TableLayout, TablePose
from tablecam.simulate.world.viewpoint import Viewpoint

HALF_WIDTH = 3.0
"""Half the width of the narrowest card, in centimetres."""


class SeatedPlayer:
    def __init__(self, rng: Rng, figure: Figure, layout: TableLayout, number: int, view: Viewpoint, wide: bool) -> None:
        """A `wide` player sits off to one side with their elbows out, so that their arms come in slantwise."""
        self.figure, self._rng = figure, rng
        aside = rng.choice([-1, 1]) * rng.uniform(0.3, 0.55) if wide else rng.gauss(0, 0.12)
        yaw = _out_of_the_way(FACING[number] + aside, layout, view)
        self.edge = min(layout.edge(yaw), 46)
        self.station = TablePose(0, 0, yaw)
        """The middle of the table, facing as they do."""
        shoulder = figure.body.joints["shoulder"][2]
        chair = self.station.stepped(0, -self.edge - rng.uniform(0.27, 0.42) * shoulder)
        height = rng.uniform(0.55, 0.75) * shoulder - shoulder
        elbows = rng.uniform(0.6, 1) if wide else rng.uniform(0, 0.8)
        self.posture = Posture(transform(yawed(yaw), chair.at(height)), rng.uniform(0.05, 0.25), elbows)
        self.clear = layout.clear_of_piles(number)

    def grip(self, name: GripName) -> Grip:
        return draw_grip(self._rng, self.figure.body, name)

    def heading(self, arm: int, at: Array) -> float:
        return self.posture.heading(self.figure.body, arm, at)

    def near(self, arm: int, out: float, back: float, z: float) -> Array:
        """A place so far out to this arm's side, and so far towards them from the table's middle."""
        return self.station.stepped(-out if arm else out, -back).at(z)

    def resting(self, arm: int) -> Hand:
        """Waiting, on or over their part of the table."""
        rng = self._rng
        back = rng.uniform(min(self.clear + 9, self.edge - 6), self.edge - 5)
        at = self.near(arm, rng.uniform(6, 20), back, rng.choice([0, rng.uniform(2, 9)]))
        return Hand(at, self.grip(rng.choice(["relaxed", "relaxed", "open", "fist", "cupped", "flat"])))

    def fan(self, arm: int, shown: bool) -> tuple[Array, Hand]:
        """The transform of a fan, and the hand that holds it. A `shown` one is flat enough to see from above."""
        rng = self._rng
        back = self.clear + (rng.uniform(9, 17) if shown else rng.uniform(12, 21))
        at = self.near(arm, rng.uniform(-2, 9), min(back, self.edge), rng.uniform(3, 9 if shown else 14))
        slope, inward = rng.uniform(0.05, 0.6) if shown else rng.uniform(0.7, 1.2), -1 if arm else 1
        turn = self.station.yaw + inward * (rng.uniform(0.1, 0.5) - 0.45 * slope)
        rotation = yawed(turn) @ pitched(slope) @ rolled(rng.gauss(0, 0.1))
        # The more upright the fan, the more the hand comes at it from the side, so that the wrist stays straight.
        across, grip = math.remainder(inward * (self.heading(arm, at) - turn), math.tau), self.grip("fan")
        aside = math.atan2(math.sin(across), math.cos(across) * math.cos(slope)) - across
        hand = Hand(at, replace(grip, attitude=grip.attitude + vector(aside, -0.25 * slope)), rotation[:, 2])
        hand = replace(hand, at=at + self.lift_for(arm, replace(hand, floor=0.5)) * UP)
        return transform(rotation, hand.at), hand

    def purchase(self, arm: int, card: Array, name: GripName) -> Array:
        """Where this grip takes hold of a card that is posed so: from its middle, in the table's axes."""
        rng, recipe = self._rng, RECIPES[name]
        if recipe.contact in ("span", "palm"):
            return vector(rng.gauss(0, 0.8), rng.gauss(0, 0.8))
        way = self.heading(arm, card[:3, 3]) + (-1 if arm else 1) * math.radians(recipe.aside + rng.gauss(0, 14))
        along = unit(yawed(way)[:, 1] @ card[:3, :2])
        edge = 1 / max(abs(along[0]) / HALF_WIDTH, abs(along[1]) / (LENGTH / 2))
        inset = rng.uniform(0.6, 1.6) if recipe.thumb is None else rng.uniform(0.6, 4.5)
        return np.asarray(card[:3, :2] @ along * (inset - edge))

    def pinch(self, arm: int, card: Array) -> tuple[Hand, float]:
        """A hand that holds a card in the air, and how far both had to be raised for its fingers to clear the table.

        Where no pinch has room beneath the card, it is held by its edges.
        """
        normal = unit(card[:3, 2] * math.copysign(1, card[2, 2]) + 0.2 * UP)
        for name in [*self._rng.sample(PINCHES[:3], self._rng.randint(1, 3)), PINCHES[3]]:
            hand = Hand(card[:3, 3] + self.purchase(arm, card, name), self.grip(name), normal)
            if (lift := self.lift_for(arm, hand)) < 1:
                break
        return replace(hand, at=hand.at + lift * UP), lift

    def lift_for(self, arm: int, hand: Hand) -> float:
        return lift_for(self.figure.body, self.posture, arm, hand)

    def shades(self, lamp: Array) -> bool:
        """Whether their head or shoulders would keep this lamp off the middle of the table."""
        ray = np.outer((25, 40, 55), lamp / lamp[2])
        return bool(np.linalg.norm(ray[:, :2] - self.station.stepped(0, -self.edge - 8)[:2], axis=1).min() < 30)

    def posed(self, hands: tuple[Hand, Hand]) -> Skeleton:
        return pose(self.figure.body, self.posture, hands)


def _out_of_the_way(yaw: float, layout: TableLayout, view: Viewpoint) -> float:
    """People shift round the table until the camera can see past them."""
    sight = np.linspace(view.target, view.position, 12)
    sight = sight[sight[:, 2] < 62]
    room = np.interp(sight[:, 2], (30, 45), (27, 13))  # past shoulders and elbows, or only past a head
    way = math.copysign(0.06, math.remainder(yaw - view.bearing, math.tau))
    for _ in range(16):
        body = np.array([TablePose(0, 0, yaw).stepped(0, -layout.edge(yaw) - back)[:2] for back in (0, 14)])
        if (np.linalg.norm(sight[:, None, :2] - body, axis=2).min(1) > room).all():
            break
        yaw += way
    return yaw
