"""Triangle meshes with their paint, and the simple solids that furniture and clutter are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tablecam.art.rng import Colour
from tablecam.picture import Array, Picture
from tablecam.simulate.world.geometry import moved, unit

VERTEX_PAINT = np.dtype([("uv", "f4", 2), ("colour", "f4", 3), ("printed", "f4"), ("gloss", "f4"), ("limb", "f4")])
"""For each vertex. The print shows where `printed` is above 0, and `colour` elsewhere. Gloss is from 0 to 1."""
WHITE = (255.0, 255.0, 255.0)


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Array
    normals: Array
    triangles: Array
    paint: Array
    print: Picture = field(default_factory=lambda: np.zeros((1, 1, 3), np.uint8))
    grain: Picture = field(default_factory=lambda: np.full((1, 1, 3), 128, np.uint8))
    """Fine detail that multiplies the print and the colour. 128 changes nothing."""
    grain_repeats: float = 1.0
    coarse: Array | None = None
    """Fewer triangles, which will do for its shadow."""

    def placed(self, matrix: Array) -> "Mesh":
        return replace(self, points=moved(matrix, self.points), normals=self.normals @ matrix[:3, :3].T)


def normals_of(points: Array, triangles: Array) -> Array:
    a, b, c = points[triangles.T]
    faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    return unit(np.column_stack([np.bincount(triangles.ravel(), axis, len(points)) for axis in faces.T]))


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """With the print and grain of the first."""
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)])
    return replace(
        meshes[0],
        points=np.concatenate([mesh.points for mesh in meshes]),
        normals=np.concatenate([mesh.normals for mesh in meshes]),
        triangles=np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]),
        paint=np.concatenate([mesh.paint for mesh in meshes]),
    )


def oblong(width: float, depth: float, radius: float) -> Array:
    """An outline with rounded corners, anticlockwise. The largest radius makes a square into a circle."""
    turns = (np.arange(4)[:, None] + np.linspace(0, 1, 7)) * np.pi / 2
    centres = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (width / 2 - radius, depth / 2 - radius)
    return np.asarray(centres[:, None] + radius * np.stack([np.cos(turns), np.sin(turns)], -1)).reshape(-1, 2)


def lofted(outline: Array, profile: Sequence[tuple[float, float]], colour: Colour, gloss: float) -> Mesh:
    """A surface through copies of the outline, each with its scale and height: up the outside, then inwards."""
    count = len(outline)
    points = np.concatenate([np.column_stack([outline * scale, np.full(count, z)]) for scale, z in profile])
    here = np.arange(count * (len(profile) - 1))
    beside = here - here % count + (here + 1) % count
    triangles = np.concatenate([[here, beside, beside + count], [here, beside + count, here + count]], axis=1).T
    paint = np.zeros(len(points), VERTEX_PAINT)
    paint["colour"], paint["gloss"], paint["printed"] = colour, gloss, -1
    return Mesh(points, normals_of(points, triangles), triangles, paint)


def sheet(outline: Array, z: float, picture: Picture, gloss: float, span: Array | None = None) -> Mesh:
    """A level, printed surface. The picture covers `span` centimetres and repeats beyond, or else just fits."""
    mesh = lofted(outline, [(scale, z) for scale in np.linspace(1, 0, 2 if span is None else 9)], WHITE, gloss)
    mesh.paint["uv"] = 0.5 + mesh.points[:, :2] * (1, -1) / (np.ptp(outline, axis=0) if span is None else span)
    mesh.paint["printed"], mesh.normals[:] = 1, (0, 0, 1)
    return replace(mesh, print=picture)


def slab(outline: Array, height: float, top: Picture, sides: Colour, gloss: float) -> Mesh:
    return joined([sheet(outline, height, top, gloss), lofted(outline, [(1, 0), (1, height)], sides, gloss / 2)])
