"""Where people are in the picture, now and over the last second, and which way each hand's owner is."""

import math
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tablecam.picture import Array, Quad
from tablecam.table.plane import HEIGHT, WIDTH, Plane, mapped
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.networks import Networks
from tablecam.vision.people import people

LONG_SIDE = 256
"""Pixels along the picture that the network is shown."""
MEMORY = 1.5
"""Seconds for which hands are remembered, to look back at who brought a card."""
_STEPS = np.array([(x, y) for y in np.arange(-14, 14.1, 1.25) for x in np.arange(-12.5, 12.6, 1.25)], np.float32)
"""Places around a card, in centimetres across it and along it."""
_OUTSIDE = np.hypot(*np.maximum(0, np.abs(_STEPS) - (WIDTH / 2, HEIGHT / 2)).T)
_NEAR = _OUTSIDE < 1.3
_ON = _OUTSIDE[_NEAR] == 0
RIM, SECTORS = 0.88, 24
"""The share of the way from the picture's middle to its edge at which its rim begins, and the parts of that."""
FIRST_RIM = 16
"""Glimpses."""
SOMEBODY, AN_ARM = 0.3, 10.0
"""The probability from which a cell is part of an arm, and how much of one must be near a card to count in full."""
REACH = 2.5
"""Centimetres from a card at which a hand counts for a third as much as one on it."""


@dataclass(frozen=True, eq=False)
class Glimpse:
    t: float
    cells: Array
    """For each: how surely it is a person, how surely a hand, and the way to its owner."""
    to_cells: Array
    """From centimetres."""

    def around(self, quad: Quad, steps: Array, between: int = cv2.INTER_LINEAR) -> Array:
        across, along = quads.axes(quads.portrait(quad))
        places = quads.centre(quad) + steps @ np.array([across / (WIDTH / 2), along / (HEIGHT / 2)], np.float32)
        return np.asarray(cv2.remap(self.cells, mapped(places, self.to_cells)[None], None, between)[0])

    def arm(self, quad: Quad) -> complex:
        """From a card to the far end of the arm at it, in widths and heights of the picture. With no arm it is 0."""
        _, labels = cv2.connectedComponents((self.cells[..., 0] > SOMEBODY).astype(np.uint8))
        near = Glimpse(self.t, labels.astype(np.float32), self.to_cells).around(quad, _STEPS, cv2.INTER_NEAREST)
        amounts = np.bincount(near.astype(int), np.exp(-_OUTSIDE / REACH) * (near > 0))
        ways = np.argwhere(labels == amounts.argmax())[:, ::-1] - mapped(quads.centre(quad), self.to_cells)
        x, y = (ways[np.hypot(*ways.T).argmax()] / labels.shape[::-1]).tolist()
        return complex(x, y) * min(1.0, float(amounts.max()) / AN_ARM)

    @property
    def rim(self) -> Array:
        """The share of each sector that people take up."""
        cells, sectors = _rim(*self.cells.shape[:2])
        return np.bincount(sectors, self.cells[..., 0][cells] > 0.5, SECTORS) / np.maximum(
            1, np.bincount(sectors, None, SECTORS)
        )

    def on_table(self, quad: Quad, way: Array) -> complex:
        """A way in the picture as one on the table at this card, of the same length."""
        centre = quads.centre(quad)
        origin, *ends = mapped(centre + np.array([[0, 0], [1, 0], [0, 1]]), self.to_cells)
        x, y = np.linalg.solve((np.array(ends) - origin).T, way).tolist()
        return complex(x, y) * float(np.hypot(*way)) / (abs(complex(x, y)) or 1)


@cache
def _rim(rows: int, columns: int) -> tuple[Array, Array]:
    down, across = ((np.arange(count) + 0.5) * 2 / count - 1 for count in (rows, columns))
    cells = np.maximum(np.abs(across), np.abs(down)[:, None]) > RIM
    return cells, np.round(np.arctan2(down[:, None], across) * SECTORS / math.tau).astype(int)[cells] % SECTORS


@dataclass(frozen=True)
class Presence:
    """Of people at one card."""

    person: float
    hand: float
    """Shares of the card."""
    bearing: complex
    """Towards their owner. It is shorter than 1 as far as that is in doubt."""


class Hands:
    def __init__(self, networks: Networks) -> None:
        self._networks, self._aside = networks, ThreadPoolExecutor(1, "people")
        self._glimpses: deque[Glimpse] = deque()
        self._rims, self._count = np.zeros(SECTORS), 0
        self.rim: tuple[float, ...] = ()
        """The mean of every glimpse's. It is brought up to date ever more seldom."""

    @property
    def seen(self) -> bool:
        return bool(self._glimpses)

    def begin(self, shot: Shot, plane: Plane) -> Future[None]:
        """Look on another thread, while the caller looks for cards. Ask nothing more until that is done."""
        return self._aside.submit(self._see, shot, plane)

    def _see(self, shot: Shot, plane: Plane) -> None:
        thumbnail = shot.frame.thumbnail
        picture = thumbnail.picture()
        scale = LONG_SIDE / max(picture.shape[:2])
        found = people(self._networks, cv2.resize(picture, None, fx=scale, fy=scale))
        cells = cv2.merge([found.person, found.hand, found.towards[..., 0], found.towards[..., 1]])
        x, y = np.divide(cells.shape[1::-1], shot.frame.size)
        to_cells = np.array([[x, 0, -0.5], [0, y, -0.5], [0, 0, 1]]) @ shot.place @ plane.to_picture
        self._glimpses.append(Glimpse(shot.t, cells, to_cells))
        self._rims, self._count = self._rims + self._glimpses[-1].rim, self._count + 1
        if self._count >= FIRST_RIM and self._count.bit_count() == 1:
            self.rim = tuple(np.round(self._rims / self._count, 2).tolist())
        while self._glimpses[0].t < shot.t - MEMORY:
            self._glimpses.popleft()

    def over(self, quad: Quad) -> float:
        """The share of a card that somebody hides."""
        return float(self._glimpses[-1].around(quad, _STEPS[_OUTSIDE == 0])[:, 0].mean())

    def at(self, quad: Quad) -> Presence:
        glimpse = self._glimpses[-1]
        cells = glimpse.around(quad, _STEPS[_NEAR])
        person, hand = (cells[_ON, :2].sum(0) / _ON.sum()).tolist()
        if person < 0.03:
            return Presence(person, hand, 0j)
        weights = cells[:, 1] + 0.1 * cells[:, 0]
        return Presence(person, hand, glimpse.on_table(quad, weights @ cells[:, 2:] / weights.sum()))

    def arms(self, quad: Quad, start: float, end: float) -> dict[float, complex]:
        """By the time of each moment after the first of these, up to the second."""
        return {glimpse.t: glimpse.arm(quad) for glimpse in self._glimpses if start < glimpse.t <= end}

    def nearest(self, quad: Quad, start: float, end: float) -> list[tuple[float, float, complex]]:
        """For each moment between these: its time, how much hand was near a card, and the way to its owner."""
        found = []
        for glimpse in self._glimpses:
            if start <= glimpse.t <= end:
                cells = glimpse.around(quad, _STEPS)
                weights = cells[:, 1] * np.exp(-_OUTSIDE / REACH)
                if (total := float(weights.sum())) > 0:
                    found.append((glimpse.t, total, glimpse.on_table(quad, weights @ cells[:, 2:] / total)))
        return found
