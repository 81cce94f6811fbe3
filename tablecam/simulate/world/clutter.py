"""Things that lie about on a table, and are no cards."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from tablecam.art.covers import draw_cover, draw_page, draw_phone
from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.art.surfaces import draw_thing
from tablecam.art.tables import draw_tile
from tablecam.picture import Array
from tablecam.simulate.world.geometry import moved, pitched, transform, vector, yawed
from tablecam.simulate.world.layout import TableLayout
from tablecam.simulate.world.mesh import Mesh, joined, lofted, normals_of, oblong, slab
from tablecam.simulate.world.viewpoint import Viewpoint

THINGS = ("phone", "box", "book", "tile", "paper", "keys", "mug", "plate", "chips", "cable", "lump")
PILE_RADIUS = 6.0
"""Centimetres around the middle of a pile that are kept free."""
PLACES_TRIED = 40


@dataclass(frozen=True, eq=False)
class Thing:
    mesh: Mesh
    top: Array
    """The four upper corners of the box around it."""

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.top[0] - self.top[2])) / 2

    def placed(self, matrix: Array) -> "Thing":
        return replace(self, mesh=self.mesh.placed(matrix), top=moved(matrix, self.top))


def draw_clutter(rng: Rng, art: Art, kind: str) -> Thing:
    """One of `THINGS`, standing at the origin."""
    mesh = _oblong(rng, art, kind) if kind in THINGS[:6] else _rounded(rng, kind)
    (left, near, _), (right, far, top) = mesh.points.min(0), mesh.points.max(0)
    return Thing(mesh, np.array([[left, far, top], [right, far, top], [right, near, top], [left, near, top]]))


def _oblong(rng: Rng, art: Art, kind: str) -> Mesh:
    sides, gloss, radius = rng.colour(), rng.uniform(0, 0.7), 0.05
    match kind:
        case "phone":
            width, top, gloss, radius = rng.uniform(6.2, 7.8), draw_phone(rng, art), rng.uniform(0.5, 1), 0.9
            depth, height = width * rng.uniform(1.85, 2.15), 0.9
        case "box":
            width, top = rng.uniform(4, 11), draw_cover(rng, art)
            depth, height = width * rng.uniform(1, 1.8), rng.uniform(1.2, 4.5)
        case "book":
            width, top, sides = rng.uniform(9, 16), draw_cover(rng, art), (205.0, 222.0, 230.0)
            depth, height = width * rng.uniform(1.3, 1.6), rng.uniform(0.6, 3)
        case "tile":
            width, top, radius = rng.uniform(6, 11), draw_tile(rng, art, 128, 128), rng.log_uniform(0.05, 1.2)
            depth, height = width * rng.choice([1, 1, 1.4]), 0.5
        case "paper":
            width, top, gloss = rng.log_uniform(5, 18), draw_page(rng), 0
            depth, height = width * rng.uniform(1, 1.6), 0.02
        case _:
            width, top, radius = rng.log_uniform(4, 12), draw_thing(rng, art, "keys")[..., :3].copy(), 0.5
            depth, height = width * len(top) / top.shape[1], rng.uniform(0.8, 2)
    return slab(oblong(width, depth, radius), height, top, sides, gloss)


def _rounded(rng: Rng, kind: str) -> Mesh:
    circle, gloss = oblong(2, 2, 0.999), rng.uniform(0.3, 1)
    colour = rng.colour() if rng.chance(0.6) else rng.colour((0.03, 0.1), (0, 0.6), (0.4, 1))
    match kind:
        case "mug":
            r, h = rng.uniform(3, 4.4), rng.uniform(7, 11)
            cup = lofted(circle, [(0.85 * r, 0), (r, h / 2), (r, h), (0.9 * r, h), (0.88 * r, h / 2)], colour, gloss)
            drink = lofted(circle, [(0.9 * r, 0.7 * h), (0, 0.7 * h)], rng.colour((0.04, 0.1), (0.4, 0.9)), 1)
            ring = lofted(circle, [(2.6, -0.5), (2.8, 0), (2.6, 0.5), (2, 0), (2.6, -0.5)], colour, gloss)
            return joined([cup, drink, ring.placed(transform(pitched(np.pi / 2), vector(r + 1.4, 0, h / 2)))])
        case "plate":
            r, h = rng.uniform(5, 10), rng.uniform(1, 4)
            return lofted(circle, [(0.6 * r, 0), (r, h), (0.95 * r, h), (0.6 * r, 0.4), (0, 0.3)], colour, gloss)
        case "chips":
            h = 0.33 * rng.randint(1, 8)
            chips = lofted(circle, [(2, 0), (2, h), (1.98, h), (1.4, h), (1.3, h), (0, h)], colour, gloss)
            chips.paint["colour"][np.flatnonzero(np.arange(4 * len(circle)) % 7 < 2)] = 235
            return chips
        case "cable":
            along, bend = np.linspace(-1, 1, 30), rng.choice([0, rng.uniform(1, 5)])
            tube = lofted(circle[::4], [(rng.uniform(0.2, 0.5), y) for y in along * (7 + 2 * bend)], colour, gloss)
            points = tube.points @ pitched(np.pi / 2) + (0, 0, 0.4)
            points[:, 0] += bend * np.sin(points[:, 1] / rng.uniform(2, 5))
            return replace(tube, points=points, normals=normals_of(points, tube.triangles))
    # A fruit, a mouse, a bun or a purse: as smooth and round as a hand.
    turns, height = np.linspace(0.3, np.pi, 9), rng.uniform(1.2, 3.5)
    profile = [(np.sin(turn), height * (1 - np.cos(turn))) for turn in turns]
    return lofted(circle * (rng.uniform(2.5, 4.5), rng.uniform(3, 8)), profile, colour, gloss / 2)


def set_out(rng: Rng, things: Iterable[Thing], layout: TableLayout, piles: Array, view: Viewpoint) -> tuple[Thing, ...]:
    """In view if there is room, clear of the piles and each other, and never between a pile and the camera."""
    taken, placed = [(pile, PILE_RADIUS) for pile in piles], []
    for thing in things:
        half = np.maximum(np.array([layout.width, layout.depth]) / 2 - 0.7 * thing.radius - 0.3 * layout.corner, 1)
        places = np.column_stack([rng.arrays.uniform(-half, half, (PLACES_TRIED, 2)), np.zeros(PLACES_TRIED)])
        hidden = (places - view.position) * (1, 1, 0) * thing.top[0, 2] / max(view.position[2] - thing.top[0, 2], 1)
        free = np.ones(PLACES_TRIED, bool)
        for middle, radius in taken:
            for part in (0, 0.5, 1):
                free &= np.linalg.norm(places + part * hidden - middle, axis=1) > radius + 0.85 * thing.radius
        if free.any():
            x, y, _ = places[free][np.maximum(abs(view.pinhole(places[free])).max(1), 0.85).argmin()]
            placed.append(thing.placed(transform(yawed(rng.uniform(0, math.tau)), vector(x, y, 0.02))))
            taken.append((vector(x, y), 0.85 * thing.radius))
    return tuple(placed)
