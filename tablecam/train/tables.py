"""Flat tables for training: any surface, with edges, mats and lettering."""

import cv2
import numpy as np

from tablecam.art.covers import draw_cover, draw_page, draw_phone
from tablecam.art.dice import Dice
from tablecam.art.floors import draw_floor
from tablecam.art.library import Art
from tablecam.art.paint import lay, rectangle
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.art.tables import draw_tile
from tablecam.picture import Picture

POOL = 12
SIDE = 320


def draw_decoy(dice: Dice, art: Art) -> Picture:
    """A sprite of something that is no card. Half are oblongs of about a card's shape."""
    if dice.chance(0.55):
        return draw_thing(dice, art)
    oblongs = (
        lambda: draw_phone(dice, art),
        lambda: draw_cover(dice, art),
        lambda: draw_page(dice),
        lambda: draw_tile(dice, art, dice.randint(90, 160), 160),
    )
    return cv2.cvtColor(dice.choices(oblongs, [3, 4, 1, 2])[0](), cv2.COLOR_BGR2BGRA)


class Tables:
    """A surface is slow to draw, so each serves several tables, turned and scaled afresh."""

    def __init__(self, dice: Dice, art: Art) -> None:
        self._dice, self._art = dice, art
        self._surfaces: list[Picture] = []

    def _surface(self) -> Picture:
        dice = self._dice
        if not self._surfaces or dice.chance(0.3):
            kind = "photo" if dice.chance(0.06) else ""
            new = draw_floor(dice, SIDE, SIDE) if dice.chance(0.1) else draw_surface(dice, self._art, SIDE, SIDE, kind)
            self._surfaces = [*self._surfaces[1 - POOL :], new]
        return dice.choice(self._surfaces)

    def draw(self, side: int) -> Picture:
        dice = self._dice
        angle = dice.uniform(0, 360) if dice.chance(0.7) else 90 * dice.randrange(4)
        turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), angle, dice.ratio(0.7, 2))
        table = cv2.warpAffine(self._surface(), turn, (side, side), borderMode=cv2.BORDER_REFLECT)
        for _ in range(dice.choices([0, 1, 2], [75, 20, 5])[0]):  # the edge of a mat or of the table
            x, y = dice.arrays.uniform(-0.3, 1.3, 2) * side
            place = rectangle(x, y, side * dice.uniform(0.7, 1.6), side * dice.uniform(0.7, 1.6), dice.uniform(0, 3))
            lay(table, cv2.cvtColor(self._surface(), cv2.COLOR_BGR2BGRA), place)
        for _ in range(dice.randint(1, 4) if dice.chance(0.12) else 0):
            (x, y), length = dice.arrays.uniform(0, side, 2), side * dice.ratio(0.15, 0.9)
            lay(table, draw_thing(dice, self._art, "words"), rectangle(x, y, length, length / 4.5, dice.uniform(0, 7)))
        return np.asarray(table)
