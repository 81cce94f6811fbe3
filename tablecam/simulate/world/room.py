"""A table, with the floor, walls and furniture that a slanted camera sees beyond it."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tablecam.art.dice import Colour, Dice
from tablecam.art.library import Art
from tablecam.art.surfaces import draw_surface
from tablecam.art.tables import SPAN, TABLES, draw_table
from tablecam.picture import Picture
from tablecam.simulate.world.mesh import WHITE, Mesh, joined, lofted, oblong, sheet, slab
from tablecam.simulate.world.space import transform, vector, yawed

FLOOR = -72.0
WALLS = 260.0
"""From the middle of the table."""


@dataclass(frozen=True, eq=False)
class Finish:
    """What a table and its room are made of, whatever their size."""

    top: Picture
    grain: Picture
    gloss: float
    surroundings: tuple[Mesh, ...]

    @property
    def colour(self) -> Colour:
        blue, green, red, _ = cv2.mean(self.top[::16, ::16])
        return blue, green, red


def draw_finish(seed: int, art: Art, kind: str = "", bare: bool = False) -> Finish:
    """`kind` is one of `tables.TABLES`."""
    dice = Dice(seed)
    kind = kind or dice.choices(list(TABLES), list(TABLES.values()))[0]
    woven = kind in ("felt", "cloth", "stripes", "lettered")
    gloss = 0 if woven else dice.choice([dice.uniform(0, 0.4), dice.uniform(0.3, 1)])
    strength = dice.ratio(2, 9) if woven else dice.ratio(0.3, 4)
    grain = cv2.cvtColor(cv2.convertScaleAbs(128 + dice.clouds(256, 256, 160, 160) * strength), cv2.COLOR_GRAY2BGR)
    return Finish(draw_table(dice, art, kind, bare), grain, gloss, _surroundings(dice, art))


def _surroundings(dice: Dice, art: Art) -> tuple[Mesh, ...]:
    outline = oblong(2 * WALLS, 2 * WALLS, 1)
    floor = sheet(outline, FLOOR, draw_surface(dice, art, 256, 256), 0, np.full(2, dice.uniform(80, 250)))
    walls = lofted(outline, [(1, 200), (1, FLOOR)], WHITE, 0)
    walls.paint["uv"], walls.paint["printed"] = walls.points @ np.array([[1, 0], [1, 0], [0, -1]]) / 220, 1
    paper = draw_surface(dice, art, 256, 256, dice.choice(["white", "white", "plain", "photo", "stripes", "cloth"]))
    furniture = []
    for _ in range(dice.randint(3, 12)):
        plan = oblong(dice.uniform(30, 110), dice.uniform(30, 50), dice.uniform(1, 14))
        colour = dice.colour(saturation=(0, 0.7))
        piece = slab(plan, dice.uniform(20, 130), paper, colour, dice.uniform(0, 0.5))
        way = yawed(dice.uniform(0, math.tau))
        furniture.append(piece.placed(transform(way, way @ vector(0, dice.uniform(150, 230), FLOOR))))
    return joined([*furniture, replace(walls, print=paper)]), floor


def build_table(finish: Finish, width: float, depth: float, corner: float) -> Mesh:
    """`corner` is the radius of its corners."""
    outline = oblong(width, depth, corner)
    top = sheet(outline, 0, finish.top, finish.gloss, np.full(2, SPAN))
    rim = lofted(outline, [(1, -3.5), (1, 0)], finish.colour, finish.gloss)
    return replace(joined([top, rim]), grain=finish.grain, grain_repeats=7)
