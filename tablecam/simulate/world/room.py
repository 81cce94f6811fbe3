"""A table, with the floor, walls and furniture that a slanted camera sees beyond it."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tablecam.art.library import Art
from tablecam.art.rng import Colour, Rng
from tablecam.art.surfaces import draw_surface
from tablecam.art.tables import TABLE_SPAN, TABLES, draw_table
from tablecam.picture import Picture
from tablecam.simulate.world.geometry import transform, vector, yawed
from tablecam.simulate.world.mesh import WHITE, Mesh, joined, lofted, oblong, sheet, slab

FLOOR = -72.0
WALLS = 260.0
"""The floor's height and the walls' distance, in centimetres from the middle of the table's top."""


@dataclass(frozen=True, eq=False)
class RoomMaterials:
    """What a table and its room are made of, whatever their size."""

    top: Picture
    grain: Picture
    gloss: float
    surroundings: tuple[Mesh, ...]

    @property
    def colour(self) -> Colour:
        blue, green, red, _ = cv2.mean(self.top[::16, ::16])
        return blue, green, red


def draw_finish(seed: int, art: Art, kind: str = "", bare: bool = False) -> RoomMaterials:
    """`kind` is one of `tables.TABLES`."""
    rng = Rng(seed)
    kind = kind or rng.choices(list(TABLES), list(TABLES.values()))[0]
    woven = kind in ("felt", "cloth", "stripes", "lettered")
    gloss = 0 if woven else rng.choice([rng.uniform(0, 0.4), rng.uniform(0.3, 1)])
    strength = rng.log_uniform(2, 9) if woven else rng.log_uniform(0.3, 4)
    grain = cv2.cvtColor(cv2.convertScaleAbs(128 + rng.clouds(256, 256, 160, 160) * strength), cv2.COLOR_GRAY2BGR)
    return RoomMaterials(draw_table(rng, art, kind, bare), grain, gloss, _surroundings(rng, art))


def _surroundings(rng: Rng, art: Art) -> tuple[Mesh, ...]:
    outline = oblong(2 * WALLS, 2 * WALLS, 1)
    floor = sheet(outline, FLOOR, draw_surface(rng, art, 256, 256), 0, np.full(2, rng.uniform(80, 250)))
    walls = lofted(outline, [(1, 200), (1, FLOOR)], WHITE, 0)
    walls.paint["uv"], walls.paint["printed"] = walls.points @ np.array([[1, 0], [1, 0], [0, -1]]) / 220, 1
    paper = draw_surface(rng, art, 256, 256, rng.choice(["white", "white", "plain", "photo", "stripes", "cloth"]))
    furniture = []
    for _ in range(rng.randint(3, 12)):
        plan = oblong(rng.uniform(30, 110), rng.uniform(30, 50), rng.uniform(1, 14))
        colour = rng.colour(saturation=(0, 0.7))
        piece = slab(plan, rng.uniform(20, 130), paper, colour, rng.uniform(0, 0.5))
        way = yawed(rng.uniform(0, math.tau))
        furniture.append(piece.placed(transform(way, way @ vector(0, rng.uniform(150, 230), FLOOR))))
    return joined([*furniture, replace(walls, print=paper)]), floor


def build_table(finish: RoomMaterials, width: float, depth: float, corner: float) -> Mesh:
    """`corner` is the radius of its corners."""
    outline = oblong(width, depth, corner)
    top = sheet(outline, 0, finish.top, finish.gloss, np.full(2, TABLE_SPAN))
    rim = lofted(outline, [(1, -3.5), (1, 0)], finish.colour, finish.gloss)
    return replace(joined([top, rim]), grain=finish.grain, grain_repeats=7)
