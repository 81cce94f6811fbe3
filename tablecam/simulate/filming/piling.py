"""Keeps the cards at rest, move by move, and decides exactly where each comes to lie."""

import math
from collections import defaultdict

import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.simulate.filming.paths import shortest_turn
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.filming.stays import Fan, Stay
from tablecam.simulate.look import Hardship
from tablecam.simulate.script import Move, Spot
from tablecam.simulate.world.cards import THICKNESS, flat_pose
from tablecam.simulate.world.layout import Place

NEAT, SPRAWLING = 0.05, 1.5
"""How far from its pile's middle a card lands, as a standard deviation."""
STRAYS = 0.08
SLOT = 2.4
"""From one card to the next, in a fan that lies on the table."""


class Piling:
    def __init__(self, dice: Dice, staging: Staging, fans: dict[Spot, Fan]) -> None:
        self._dice, self._staging, self._fans, hardships = dice, staging, fans, staging.look.hardships
        self._sprawl = dice.ratio(0.2, 0.8)
        self._sprawl = (
            NEAT if Hardship.NEAT in hardships else SPRAWLING if Hardship.SPRAWL in hardships else self._sprawl
        )
        self._bow = 0.3 if Hardship.BENT in hardships else 0.04
        self._piles: defaultdict[Spot, list[Stay]] = defaultdict(list)
        self._slots: dict[Stay, int] = {}
        self.stays: list[Stay] = []
        """Every stay of every card, in the order in which they were laid."""

    def pile(self, spot: Spot) -> list[Stay]:
        return self._piles[spot].copy()

    def top(self, spot: Spot) -> float:
        return THICKNESS * (1 + len(self._piles[spot]))

    def take(self, spot: Spot, code: str, t: float) -> Stay:
        """A pack that is being shuffled or dealt is face down, so its top card will do for any."""
        pile = self._piles[spot]
        stay = pile[-1] if spot.kind == "away" else next(stay for stay in reversed(pile) if stay.code == code)
        stay.until = t
        pile.remove(stay)
        return stay

    def landing(self, move: Move, thrown: bool) -> Place:
        dice, place = self._dice, self._staging.place(move.target)
        if move.target.kind != "centre" or move.kind == "deal":
            return place
        sprawl = self._sprawl * (0.4 if move.kind == "open" else 1.5 if thrown else 1)
        right, forward, turn = (max(-2, min(2, dice.gauss(0, 1))) * sprawl for _ in range(3))
        if move.kind == "play" and Hardship.STRAY in self._staging.look.hardships and dice.chance(STRAYS):
            right = -math.copysign(self._staging.layout.pitch * dice.uniform(0.3, 0.42), place.x)
        return place.stepped(right, forward, turn * (0.45 if thrown else 0.25))

    def lay(self, code: str, spot: Spot, place: Place, face_up: bool, t: float, untidy: float = 0) -> Stay:
        dice, pile = self._dice, self._piles[spot]
        curl = Dice(int.from_bytes(code.encode(), "big")).gauss(0.5, 1) * self._bow * (face_up or 0.3)
        stay = Stay(code, spot, self._fans.get(spot, np.eye(4)), (0, 0), t)
        if spot in self._fans:
            self._fans[spot].stays.append(stay)
        else:
            if spot.kind == "fan":
                taken = {self._slots[other] for other in pile}
                slot = self._slots[stay] = min(set(range(len(pile) + 1)) - taken)
                place, face_up = place.stepped((slot - 2) * SLOT, 0, (2 - slot) * 0.05), True
            place = place.stepped(dice.gauss(0, untidy), dice.gauss(0, untidy), dice.gauss(0, 0.2 * untidy))
            stay.bow = (curl, 0) if self._staging.seed % 2 else (0, 1.4 * curl)
            stay.home = flat_pose(place.x, place.y, self.top(spot), place.yaw, face_up, stay.bow)
        pile.append(stay)
        self.stays.append(stay)
        return stay


def turn_to_meet(stay: Stay, start: Array, heading: float) -> None:
    """Have a card that is to lie on the table lie the way round that it gets to soonest."""
    if not isinstance(stay.home, Fan):
        stay.home = shortest_turn(start, stay.home, heading)
