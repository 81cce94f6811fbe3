"""Keeps the cards at rest, move by move, and decides exactly where each comes to lie."""

import math
from collections import defaultdict

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.simulate.filming.paths import shortest_turn
from tablecam.simulate.filming.placements import Fan, Placement
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.look import Hardship
from tablecam.simulate.script import HandMove, Spot
from tablecam.simulate.world.cards import THICKNESS, flat_pose
from tablecam.simulate.world.layout import TablePose

NEAT, SPRAWLING = 0.05, 1.5
"""The standard deviation, in centimetres, of where a card lands on its pile."""
STRAYS = 0.08
"""The share of plays that land between two piles, under that hardship."""
SLOT = 2.4
"""Centimetres from one card to the next, in a fan that lies on the table."""


class CardPiles:
    def __init__(self, rng: Rng, staging: Staging, fans: dict[Spot, Fan]) -> None:
        self._rng, self._staging, self._fans, hardships = rng, staging, fans, staging.look.hardships
        self._sprawl = rng.log_uniform(0.2, 0.8)
        self._sprawl = (
            NEAT if Hardship.NEAT in hardships else SPRAWLING if Hardship.SPRAWL in hardships else self._sprawl
        )
        self._bow = 0.3 if Hardship.BENT in hardships else 0.04
        self._piles: defaultdict[Spot, list[Placement]] = defaultdict(list)
        self._slots: dict[Placement, int] = {}
        self.placements: list[Placement] = []
        """Every placement of every card, in the order in which they were made."""

    def pile(self, spot: Spot) -> list[Placement]:
        return self._piles[spot].copy()

    def top(self, spot: Spot) -> float:
        return THICKNESS * (1 + len(self._piles[spot]))

    def take(self, spot: Spot, code: str, t: float) -> Placement:
        """A pack that is being shuffled or dealt is face down, so its top card will do for any."""
        pile = self._piles[spot]
        placement = (
            pile[-1]
            if spot.kind == "away"
            else next(placement for placement in reversed(pile) if placement.code == code)
        )
        placement.until = t
        pile.remove(placement)
        return placement

    def landing(self, move: HandMove, thrown: bool) -> TablePose:
        rng, place = self._rng, self._staging.place(move.target)
        if move.target.kind != "centre" or move.kind == "deal":
            return place
        sprawl = self._sprawl * (0.4 if move.kind == "open" else 1.5 if thrown else 1)
        right, forward, turn = (max(-2, min(2, rng.gauss(0, 1))) * sprawl for _ in range(3))
        if move.kind == "play" and Hardship.STRAY in self._staging.look.hardships and rng.chance(STRAYS):
            right = -math.copysign(self._staging.layout.pitch * rng.uniform(0.3, 0.42), place.x)
        return place.stepped(right, forward, turn * (0.45 if thrown else 0.25))

    def lay(self, code: str, spot: Spot, place: TablePose, face_up: bool, t: float, untidy: float = 0) -> Placement:
        rng, pile = self._rng, self._piles[spot]
        curl = Rng(int.from_bytes(code.encode(), "big")).gauss(0.5, 1) * self._bow * (face_up or 0.3)
        placement = Placement(code, spot, self._fans.get(spot, np.eye(4)), (0, 0), t)
        if spot in self._fans:
            self._fans[spot].placements.append(placement)
        else:
            if spot.kind == "fan":
                taken = {self._slots[other] for other in pile}
                slot = self._slots[placement] = min(set(range(len(pile) + 1)) - taken)
                place, face_up = place.stepped((slot - 2) * SLOT, 0, (2 - slot) * 0.05), True
            place = place.stepped(rng.gauss(0, untidy), rng.gauss(0, untidy), rng.gauss(0, 0.2 * untidy))
            placement.bow = (curl, 0) if self._staging.seed % 2 else (0, 1.4 * curl)
            placement.home = flat_pose(place.x, place.y, self.top(spot), place.yaw, face_up, placement.bow)
        pile.append(placement)
        self.placements.append(placement)
        return placement


def turn_to_meet(placement: Placement, start: Array, heading: float) -> None:
    """Have a card that is to lie on the table lie the way round that it gets to soonest."""
    if not isinstance(placement.home, Fan):
        placement.home = shortest_turn(start, placement.home, heading)
