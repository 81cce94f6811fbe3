"""The table's plane, fitted to the cards that lie on it, since they are rectangles of a known size."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tablecam.picture import Array, Quad

CARD_WIDTH, CARD_HEIGHT = 6.15, 8.9
"""A card's size in centimetres: between a bridge card and a poker card."""
LENSES = np.array([0.6, 0.8, 1.2, 2.0])
"""Focal lengths to try, in lengths of the picture. A phone's is about 0.75; a cropped picture's is longer."""
STEEPEST = 1.3
"""The greatest tilt to try, in radians from straight down."""
TILT_COST = 0.002
"""The cost of a radian of tilt, so that one or two faulty outlines do not tilt the table to fit them."""
ASKEW_COST = 0.04
"""The extra cost of a radian of sideways or backward tilt, divided among the cards. A few outlines fit a table that
leans away as well as one that leans towards the camera, but people stand a camera the right way up."""
LENS_COST = 1e-5 * np.abs(np.log(LENSES / 0.8))[:, None]
"""A small cost for each lens. From straight above every lens fits alike, and this then picks a phone's."""
OUTLINE_NOISE, MOST_COST = 0.05, 1.3
"""The share by which a lying card's outline is typically out of shape, and the cap on one outline's cost."""
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ np.array([CARD_WIDTH / 2, CARD_HEIGHT / 2 * 1j])


def card_at(centre: complex, along: complex = 1j) -> Quad:
    """The outline of a card that lies there, with this unit vector along it."""
    corners = centre + _CORNERS * along / 1j
    return np.column_stack([corners.real, corners.imag]).astype(np.float32)


def point(at: complex) -> Array:
    return np.array([at.real, at.imag])


def middle(quad: Quad) -> complex:
    return sum(complex(x, y) for x, y in quad.tolist()) / 4


def mapped(points: Array, homography: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(1, -1, 2), homography)).reshape(
        points.shape
    )


@dataclass(frozen=True, eq=False)
class Plane:
    to_table: Array
    """The homography from the pixels of the first picture to centimetres."""
    camera: complex = 0j
    height: float = 1.0
    """The place on the table beneath the camera, and the centimetres up to it."""
    askew: float = 0.0
    """Radians by which the camera is tilted sideways or backwards."""

    @cached_property
    def to_picture(self) -> Array:
        return np.asarray(np.linalg.inv(self.to_table))

    def table(self, pixels: Array) -> Array:
        return mapped(pixels, self.to_table)

    def pixels(self, places: Array) -> Array:
        return mapped(places, self.to_picture)

    def moved_from(self, other: "Plane", at: complex) -> complex:
        """Where a place on another fit of the same table is on this one."""
        return complex(*self.table(other.pixels(point(at))).tolist())

    def before_horizon(self, pixels: Array) -> Array:
        return np.asarray(pixels @ self.to_table[2, :2] + self.to_table[2, 2] > 0.05)

    def axes(self, place: Array) -> Array:
        """A centimetre along each of the table's axes, in pixels."""
        origin, *ends = self.pixels(place + np.array([[0, 0], [1, 0], [0, 1]]))
        return np.asarray(np.array(ends) - origin)

    def misfit(self, outlines: Array) -> float:
        """The median share by which these outlines, in pixels, differ from the shape of a card on this plane."""
        return float(np.median(np.abs(_strains(self.table(outlines))).max(-1)))

    def cost(self, outlines: Array) -> float:
        """The same misfit, as the cost that the fit minimises."""
        return float(_cost(_strains(self.table(outlines)))) + ASKEW_COST * self.askew / len(outlines)

    def holding(self, pixel: Array, place: Array) -> "Plane":
        """This fitted plane, shifted so that this pixel is at that place."""
        x, y = place - self.table(pixel)
        return replace(self, to_table=np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ self.to_table, camera=complex(x, y))

    @classmethod
    def fitted(cls, outlines: Array, size: tuple[int, int]) -> "Plane":
        """Search the tilts of a pinhole camera, coarsely and then finely, for the one that best squares the cards."""
        corners = np.concatenate([outlines, np.ones((len(outlines), 4, 1))], 2)
        best, step = np.zeros(2), STEEPEST / 6
        for _ in range(3):
            grid = np.stack(np.meshgrid(*[np.arange(-6, 7) * step] * 2), -1).reshape(-1, 2) + best
            tilts = grid[np.hypot(*grid.T) <= STEEPEST]
            cameras = _cameras(tilts, size)
            rays = np.einsum("ltij,ncj->ltnci", cameras, corners)
            strains = _strains(rays[..., :2] / np.maximum(rays[..., 2:], 1e-3))
            scales = _mode(strains[..., :2].mean(-1))
            strains[..., :2] -= scales[..., None, None]
            forwards, sideways = tilts.T
            askew = np.hypot(np.minimum(forwards, 0), sideways)
            costs = _cost(strains) + TILT_COST * np.hypot(*tilts.T) + ASKEW_COST * askew / len(outlines)
            lens, tilt = np.unravel_index((costs + LENS_COST).argmin(), costs.shape)
            best, step = tilts[tilt], step / 4
        scale = np.exp(-scales[lens, tilt])
        return cls(np.diag([scale, scale, 1]) @ cameras[lens, tilt], 0j, float(scale), float(askew[tilt]))


def _cost(strains: Array) -> Array:
    """The cost is capped for each outline, since a card in a fan lies in no plane with the others."""
    return np.asarray(np.minimum(np.log1p((strains / OUTLINE_NOISE) ** 2).mean(-1), MOST_COST).mean(-1) * OUTLINE_NOISE)


def _mode(values: Array) -> Array:
    """The mode along the last axis: a weighted mean of the values near the one that has most neighbours."""
    near = np.exp(-(((values[..., None] - values[..., None, :]) / (2 * OUTLINE_NOISE)) ** 2))
    weights = np.take_along_axis(near, near.sum(-1).argmax(-1)[..., None, None], -2)[..., 0, :]
    return np.asarray((values * weights).sum(-1) / weights.sum(-1))


def _cameras(tilts: Array, size: tuple[int, int]) -> Array:
    """For each lens and tilt, the homography to a picture taken from straight above."""
    turns = np.array([cv2.Rodrigues(np.array([x, y, 0.0]))[0] for x, y in tilts])
    lenses = np.array([[[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, lens * max(size)]] for lens in LENSES])
    return np.asarray(turns[None] @ (lenses / lenses[:, 2:, 2:])[:, None])


def _strains(quads: Array) -> Array:
    """For each outline in centimetres: the logarithms of its width and height against a card's, its shear, and
    how far it is from a parallelogram, as a share of its perimeter."""
    a, b, c, d = np.moveaxis(quads, -2, 0)
    across, down = (b + c - a - d) / 2, (c + d - a - b) / 2
    one, other = (np.linalg.norm(side, axis=-1) + 1e-9 for side in (across, down))
    shear = (across * down).sum(-1) / (one * other)
    keystone = np.linalg.norm(a - b + c - d, axis=-1) / (2 * (one + other))
    sizes = np.log(np.minimum(one, other) / CARD_WIDTH), np.log(np.maximum(one, other) / CARD_HEIGHT)
    return np.stack([*sizes, shear, keystone], -1)
