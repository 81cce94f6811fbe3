"""Finds the outlines of cards, without reading them."""

from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.capture.thumbnail import halved
from tablecam.picture import Array, Picture, Quad
from tablecam.vision import quads
from tablecam.vision.crops import CORNER_UNIT, STRIDE, padded
from tablecam.vision.networks import Networks, sigmoid

BEST_HEIGHT = 72
"""Pixels of card height that the locator is shown, where the size is known."""
HEIGHTS = (24, 150)
"""The card heights in pixels that it was trained on, as measured by area: 36 px count as 24 at a slant of 63°."""
FAINTEST = 0.22
SAME_CARD = 0.16
"""Two cells vote for one card if their outlines' corners are within this many card heights."""
_QUARTERS = np.full(4, 0.25, np.float32)


@dataclass(frozen=True, eq=False)
class Outline:
    quad: Quad
    score: float
    back: float
    covered: float

    def at(self, quad: Quad) -> "Outline":
        return Outline(quad, self.score, self.back, self.covered)


@dataclass(frozen=True, eq=False)
class Located:
    outlines: list[Outline]
    hands: Array
    """The share of each cell that a hand covers."""


def shrunk(picture: Picture, scale: float) -> Picture:
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    while picture.shape[1] > 1.62 * size[0] and min(picture.shape[:2]) > 1:  # halving is much the quickest way down
        picture = halved(picture)
    return cv2.resize(picture, size)


def locate(networks: Networks, picture: Picture, scale: float) -> Located:
    """Outlines in the picture's own pixels, best first, for cards that `scale` brings within `HEIGHTS`."""
    small = shrunk(picture, scale)
    rows, columns = small.shape[:2]
    cells = networks.cells(padded(small))
    chances = sigmoid(cells[..., :6])
    y, x = np.nonzero(chances[..., 0] > FAINTEST)
    outlines: list[Outline] = []
    if len(x):
        centres = np.column_stack([x, y]) * STRIDE + (STRIDE - 1) / 2
        votes = quads.clockwise(cells[y, x, 6:].reshape(-1, 4, 2) * CORNER_UNIT + centres[:, None]).astype(np.float32)
        stretch = np.array([picture.shape[1] / columns, picture.shape[0] / rows], np.float32)
        outlines = [
            found.at(quads.portrait((found.quad + 0.5) * stretch - 0.5)) for found in _merged(votes, chances[y, x])
        ]
    return Located(outlines, chances[: -(-rows // STRIDE), : -(-columns // STRIDE), 3])


def _merged(votes: Array, chances: Array) -> list[Outline]:
    outlines: list[Outline] = []
    scores, turned = chances[:, 0].copy(), np.ascontiguousarray(quads.turned(votes))
    corners = turned.view(np.complex64)[..., 0]
    while scores[best := scores.argmax()] > FAINTEST:
        size = quads.height(votes[best])
        distances = np.abs(corners - corners[best, 0]) @ _QUARTERS / size
        weights = (scores**2)[:, None] * (distances < SAME_CARD)
        weights /= weights.sum()
        quad = (weights.ravel() @ turned.reshape(-1, 8)).reshape(4, 2)
        _, back, covered, *_ = (weights.sum(1) @ chances).tolist()
        if HEIGHTS[0] < size < HEIGHTS[1] and cv2.isContourConvex(quad):
            outlines.append(Outline(quad, float(scores[best]), back, covered))
        scores[distances.min(1) < 1.6 * SAME_CARD] = 0
    return outlines
