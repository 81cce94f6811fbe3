"""Where the piles lie and the players sit."""

import math
from typing import NamedTuple

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.simulate.world.geometry import vector, yawed

FACING = (0.0, math.pi, math.pi / 2, -math.pi / 2)
"""The yaw of each player in turn: the first two face each other across the row, and any others sit at its ends."""


class TablePose(NamedTuple):
    x: float
    y: float
    yaw: float = 0.0

    def stepped(self, right: float, forward: float, turn: float = 0.0) -> "TablePose":
        x, y, _ = yawed(self.yaw) @ vector(right, forward)
        return TablePose(self.x + x, self.y + y, self.yaw + turn)

    def at(self, z: float) -> Array:
        return vector(self.x, self.y, z)


class TableLayout:
    def __init__(self, rng: Rng, players: int, spit: bool) -> None:
        self.players, self.spit = players, spit
        self.pitch = rng.uniform(8.3, 11) if players == 2 else rng.uniform(8.2, 9.4)
        self.row_end = (players - 1) / 2 * self.pitch + rng.uniform(8.2, 12) + 3 * spit
        self._stock_row, self._stock_pitch = rng.uniform(11.5, 14), rng.uniform(7.4, 8.4)
        self._draws = [(rng.uniform(10, 16), rng.uniform(12.5, 17), rng.gauss(0, 0.15)) for _ in FACING]
        self.depth = 2 * rng.uniform(29, 38)
        self.width = 2 * (self.row_end + rng.uniform(14, 19)) if players > 2 else rng.log_uniform(85, 190)
        self.corner = rng.choice([0.5, 3, 8, rng.uniform(8, 27)])
        self.order = 1
        """At -1, the piles are numbered from the other end of the row."""

    def centre(self, pile: int) -> TablePose:
        return TablePose(self.order * (pile - (self.players - 1) / 2) * self.pitch, 0)

    def side(self, pile: int) -> TablePose:
        return TablePose(self.order * (2 * pile - 1) * self.row_end, 0)

    def stock(self, player: int, pile: int) -> TablePose:
        return TablePose(0, 0, FACING[player]).stepped((pile - 2) * self._stock_pitch, -self._stock_row)

    def draw(self, player: int, arm: int) -> TablePose:
        """On the side of the arm that plays."""
        right, back, turn = self._draws[player]
        if self.players > 2:
            right, back = (11, self.row_end + 6) if player > 1 else (0.8 * right, back)
        return TablePose(0, 0, FACING[player]).stepped(-right if arm else right, -back, turn)

    def clear_of_piles(self, player: int) -> float:
        """How far from the middle, towards this player, the piles reach."""
        return self.row_end + 3.5 if player > 1 else 4.5 + self._stock_row * self.spit

    def edge(self, yaw: float) -> float:
        """How far from the middle the table ends, for somebody who faces this way."""
        return min(self.width / 2 / (abs(math.sin(yaw)) + 1e-6), self.depth / 2 / (abs(math.cos(yaw)) + 1e-6))

    def piles(self) -> Array:
        """The middle of every place where cards may lie."""
        places = [*map(self.centre, range(self.players)), self.side(0), self.side(1)]
        for player in range(self.players):
            stocks = [self.stock(player, pile) for pile in range(5)]
            places += stocks if self.spit else [self.draw(player, 0), self.draw(player, 1)]
        return np.array([place.at(0) for place in places])
