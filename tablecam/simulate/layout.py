"""Where things lie on the table, and where the camera sees them.

The table is measured in card heights from its middle. The centre piles run along x, and the first player sits at +y.
"""

import math
from typing import NamedTuple

import numpy as np

from tablecam.art.paint import project
from tablecam.rules.seats import Seat
from tablecam.simulate.lens import tilted
from tablecam.simulate.look import Look
from tablecam.simulate.script import Script, Spot

FACING = (0.0, math.pi, -math.pi / 2, math.pi / 2)
"""The way that each player in turn looks, clockwise from -y."""
FURTHEST_SEAT = 2.7
"""However much table the camera sees, people sit within easy reach of the piles."""
STOCK_PITCH, STOCK_ROW, SPIT_PILE = 0.87, 1.28, 2.2
CAMERA_DISTANCE = 2.4
"""In heights of the picture: a lens of ordinary width."""


class Pose(NamedTuple):
    x: float
    y: float
    angle: float = 0.0

    def towards(self, other: "Pose", part: float) -> "Pose":
        return Pose(*(mine + (theirs - mine) * part for mine, theirs in zip(self, other, strict=True)))

    def moved(self, right: float, back: float, turn: float = 0.0) -> "Pose":
        """Stepped along its own axes."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return Pose(self.x + right * cos - back * sin, self.y + right * sin + back * cos, self.angle + turn)


class Layout:
    def __init__(self, script: Script, look: Look, margin: int) -> None:
        """`margin` is pixels of table drawn beyond each edge of the picture, for a camera that moves."""
        self._spit, self._piles = script.house.game == "spit", len(script.seats)
        self._facing = dict(zip(script.seats, FACING, strict=False))
        self.pitch = 1.18 if self._piles == 2 else 1.06
        width, height = look.size
        sideways = self._sideways = script.seats[0] == Seat.LEFT
        row = 5.5 if self._spit else (self._piles + 2) * self.pitch + (1.3 if self._piles > 2 else 0)
        across, down = (4.1, row) if sideways else (row, 4.1)
        self.card = look.card or min(width / across, height / down)
        """Pixels to a card height."""
        self.size = width + 2 * margin, height + 2 * margin
        turn = np.array([[0, -1], [1, 0]] if sideways else [[1, 0], [0, 1]]) * self.card
        flat = np.array([[*turn[0], self.size[0] / 2], [*turn[1], self.size[1] / 2], [0, 0, 1]])
        self.view = tilted(*self.size, math.radians(look.tilt), 0, CAMERA_DISTANCE * height) @ flat
        """From the table to pixels."""
        middles = {Seat.BOTTOM: (0.5, 1), Seat.TOP: (0.5, 0), Seat.LEFT: (0, 0.5), Seat.RIGHT: (1, 0.5)}
        pixels = np.array([middles[seat] for seat in script.seats]) * look.size + margin
        reaches = np.linalg.norm(project(pixels, np.linalg.inv(self.view)), axis=1)
        self.edge = {seat: float(reach) for seat, reach in zip(script.seats, reaches, strict=True)}
        """How far towards each player the picture reaches."""

    def before(self, seat: Seat, right: float, back: float) -> Pose:
        """A place as this player sees it: so far to their right of the table's middle, and so far towards them."""
        return Pose(0, 0, self._facing[seat]).moved(right, back)

    def seat(self, seat: Seat) -> float:
        """How far from the middle this player holds their cards."""
        row_end = (self._piles + 1) / 2 * self.pitch if self._facing[seat] in FACING[2:] else 0
        return max(min(self.edge[seat], FURTHEST_SEAT + row_end / 2), row_end + 1.15, 1.8)

    def corner(self, way: int) -> Pose:
        """A free place in view, to the left of the first player (`way` -1) or of the second (1)."""
        return Pose(way * 1.6, -way * 2.0) if self._sideways else Pose(way * 2.9, -way * 1.25)

    def place(self, spot: Spot) -> Pose:
        if spot.seat is None:
            middle = (self._piles - 1) / 2
            if spot.kind == "centre":
                return Pose((spot.place - middle) * self.pitch, 0)
            return Pose((2 * spot.place - 1) * (SPIT_PILE if self._spit else (middle + 1) * self.pitch), 0)
        if spot.kind == "stock":
            return self.before(spot.seat, (spot.place - 2) * STOCK_PITCH, STOCK_ROW)
        if spot.kind == "draw":
            return self.before(spot.seat, 1.55, max(1.35, self.seat(spot.seat) - 0.6))
        if spot.kind == "fan":
            return self.before(spot.seat, -0.55, self.seat(spot.seat) - 0.05)
        return self.before(spot.seat, 0.3, self.edge[spot.seat] + 0.9)
