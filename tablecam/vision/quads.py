"""Measures of a card's outline, which is a quad: its four corners."""

import math
from functools import cache

import cv2
import numpy as np

from tablecam.picture import Array, Quad

ASPECT = 0.69
"""Width over height, between a bridge card and a poker card."""
_AXES = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) / 4
_MEAN = np.full(4, 0.25, np.float32)
_TURNS = np.array([np.roll(np.arange(4), -turn) for turn in range(4)])


def height(quad: Quad) -> float:
    """The card's height in pixels, from its area, so that it changes little with the camera's tilt."""
    return math.sqrt(max(1.0, cv2.contourArea(quad)) / ASPECT)


def centre(quad: Quad) -> Array:
    return np.asarray(_MEAN @ quad)


def clockwise(quads: Array) -> Array:
    """Each of several quads, in clockwise order on the screen."""
    a, b = quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]
    return np.where((a[:, 0] * b[:, 1] > a[:, 1] * b[:, 0])[:, None, None], quads, quads[:, ::-1])


def turned(quads: Array) -> Array:
    """Each of several quads, started at each of its corners."""
    return np.asarray(quads[:, _TURNS])


def aligned(quads: Array, model: Quad) -> Array:
    """Each of several quads, started at the corner that is nearest to the model's first."""
    ways = turned(quads)
    return np.asarray(ways[np.arange(len(quads)), np.square(ways - model).sum((2, 3)).argmin(1)])


def apart(one: Quad, other: Quad) -> float:
    """How far the corners of two outlines lie from each other, in card heights."""
    a, b, c, d = one.tolist()
    p, q, r, s = other.tolist()
    far = math.dist  # plain Python is quicker than NumPy on eight numbers, and this is asked very often
    turns = ((a, b, c, d), (b, c, d, a), (c, d, a, b), (d, a, b, c))
    return min(far(e, p) + far(f, q) + far(g, r) + far(h, s) for e, f, g, h in turns) / 4 / height(other)


def overlap(one: Quad, other: Quad) -> float:
    """The share of the smaller outline that the two have in common."""
    shared, _ = cv2.intersectConvexConvex(one, other)
    return max(0.0, shared) / max(1.0, min(cv2.contourArea(one), cv2.contourArea(other)))


def portrait(quad: Quad) -> Quad:
    a, b, c, d = quad.tolist()
    return quad if math.dist(a, b) + math.dist(c, d) <= math.dist(b, c) + math.dist(d, a) else quad[[1, 2, 3, 0]]


@cache
def _grid(columns: int, rows: int) -> Array:
    return np.array([(x, y) for x in np.linspace(-1, 1, columns) for y in np.linspace(-1, 1, rows)])


def spots(quad: Quad, grow: float, columns: int = 5, rows: int = 7) -> Array:
    """Points spread evenly over an outline, grown or shrunk about its centre."""
    return np.asarray(centre(quad) + grow * _grid(columns, rows) @ axes(quad))


def axes(quad: Quad) -> Array:
    """From the centre to the middle of the right side, and to the middle of the lower one."""
    return np.asarray(_AXES @ quad)
