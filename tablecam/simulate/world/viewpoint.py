"""Where a camera stands, and how its lens and shutter turn the room into pixels."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tablecam.picture import Array
from tablecam.simulate.world.geometry import pitched, rolled, yawed

NEAR_CLIP, FAR_CLIP = 5.0, 700.0
"""Centimetres from the lens between which things are drawn."""


@dataclass(frozen=True, eq=False)
class Viewpoint:
    size: tuple[int, int]
    target: Array
    """The place that is in the middle of the picture."""
    distance: float
    tilt: float
    """Radians from straight down."""
    bearing: float
    """Radians anticlockwise round the table. At 0 it looks from the first player's side."""
    roll: float
    focal: float
    """In pixels, in the middle of the picture."""
    barrel: float = 0.0
    """How much more the lens squeezes the corners than the middle."""
    exposure: float = 0.0
    readout: float = 0.0
    """Seconds between the top row and the bottom row of a rolling shutter."""
    aim: tuple[float, float] = (0.0, 0.0)
    """Radians by which it has swung left and up from the target, without leaving its place."""

    @cached_property
    def rotation(self) -> Array:
        """Its columns point to the picture's right, to its top, and back out of the lens."""
        return np.asarray(
            yawed(self.bearing) @ pitched(self.tilt) @ rolled(self.aim[0]) @ pitched(self.aim[1]) @ yawed(self.roll)
        )

    @cached_property
    def position(self) -> Array:
        return np.asarray(self.target + (yawed(self.bearing) @ pitched(self.tilt))[:, 2] * self.distance)

    @cached_property
    def matrix(self) -> Array:
        """To OpenGL's clip space before the lens bends the picture, with the top row first."""
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = self.rotation.T, -self.position @ self.rotation
        x, y = 2 * self.focal / (1 + self.barrel) / np.array(self.size)
        depth = (FAR_CLIP + NEAR_CLIP) / (NEAR_CLIP - FAR_CLIP), 2 * FAR_CLIP * NEAR_CLIP / (NEAR_CLIP - FAR_CLIP)
        return np.asarray(np.array([[x, 0, 0, 0], [0, -y, 0, 0], [0, 0, *depth], [0, 0, -1, 0]]) @ view)

    def depth_of_plane(self, height: float) -> Array:
        """The weights that give a level plane's z in clip space from x, y and w."""
        x, y, z, w = self._inverse[2] - height * self._inverse[3]
        return np.array([-x / z, -y / z, -w / z])

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.matrix)

    def pinhole(self, points: Array) -> Array:
        """From -1 to 1 across and down the picture."""
        matrix = self.matrix
        clip = points @ matrix[:, :3].T + matrix[:, 3]
        return np.asarray(clip[..., :2] / np.maximum(clip[..., 3:], NEAR_CLIP / 2))

    def bent(self, pinhole: Array) -> Array:
        """The pixels at which the lens shows these places. A pixel's middle has whole numbers."""
        half = np.array(self.size) / 2
        straight = pinhole * half * (1 + self.barrel)
        if self.barrel:  # r + barrel r³ = reach has one real root
            reach = np.linalg.norm(straight, axis=-1, keepdims=True) / math.hypot(*half) + 1e-9
            scale = 2 / math.sqrt(3 * self.barrel)
            straight *= scale * np.sinh(np.arcsinh(3 * reach / scale) / 3) / reach
        return np.asarray(straight + half - 0.5)

    def project(self, points: Array) -> Array:
        return self.bent(self.pinhole(points))


def focal_for(size: tuple[int, int], degrees: float) -> float:
    """Of a lens that sees so many degrees along the picture's longer side."""
    return max(size) / 2 / math.tan(math.radians(degrees) / 2)
