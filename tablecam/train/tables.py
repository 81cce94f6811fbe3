"""Flat tables for training: any surface, with edges, mats and lettering."""

import cv2
import numpy as np

from tablecam.art.covers import draw_cover, draw_page, draw_phone
from tablecam.art.floors import draw_floor
from tablecam.art.library import Art
from tablecam.art.paint import lay, rectangle
from tablecam.art.rng import Rng
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.art.tables import draw_tile
from tablecam.picture import Picture

POOL = 12
"""The number of surfaces that are kept for reuse."""
SURFACE_SIDE = 320


def draw_decoy(rng: Rng, art: Art) -> Picture:
    """A sprite of something that is no card. Half are oblongs of about a card's shape."""
    if rng.chance(0.55):
        return draw_thing(rng, art)
    oblongs = (
        lambda: draw_phone(rng, art),
        lambda: draw_cover(rng, art),
        lambda: draw_page(rng),
        lambda: draw_tile(rng, art, rng.randint(90, 160), 160),
    )
    return cv2.cvtColor(rng.choices(oblongs, [3, 4, 1, 2])[0](), cv2.COLOR_BGR2BGRA)


class Tables:
    """A surface is slow to draw, so each serves several tables, turned and scaled afresh."""

    def __init__(self, rng: Rng, art: Art) -> None:
        self._rng, self._art = rng, art
        self._surfaces: list[Picture] = []

    def _surface(self) -> Picture:
        rng = self._rng
        if not self._surfaces or rng.chance(0.3):
            kind = "photo" if rng.chance(0.06) else ""
            new = (
                draw_floor(rng, SURFACE_SIDE, SURFACE_SIDE)
                if rng.chance(0.1)
                else draw_surface(rng, self._art, SURFACE_SIDE, SURFACE_SIDE, kind)
            )
            self._surfaces = [*self._surfaces[1 - POOL :], new]
        return rng.choice(self._surfaces)

    def draw(self, side: int) -> Picture:
        rng = self._rng
        angle = rng.uniform(0, 360) if rng.chance(0.7) else 90 * rng.randrange(4)
        turn = cv2.getRotationMatrix2D((SURFACE_SIDE / 2, SURFACE_SIDE / 2), angle, rng.log_uniform(0.7, 2))
        table = cv2.warpAffine(self._surface(), turn, (side, side), borderMode=cv2.BORDER_REFLECT)
        for _ in range(rng.choices([0, 1, 2], [75, 20, 5])[0]):  # the edge of a mat or of the table
            x, y = rng.arrays.uniform(-0.3, 1.3, 2) * side
            place = rectangle(x, y, side * rng.uniform(0.7, 1.6), side * rng.uniform(0.7, 1.6), rng.uniform(0, 3))
            lay(table, cv2.cvtColor(self._surface(), cv2.COLOR_BGR2BGRA), place)
        for _ in range(rng.randint(1, 4) if rng.chance(0.12) else 0):
            (x, y), length = rng.arrays.uniform(0, side, 2), side * rng.log_uniform(0.15, 0.9)
            lay(table, draw_thing(rng, self._art, "words"), rectangle(x, y, length, length / 4.5, rng.uniform(0, 7)))
        return np.asarray(table)
