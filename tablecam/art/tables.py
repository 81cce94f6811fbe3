"""Whole table tops: a surface, with the tiles, lettering, mats and marks that real ones have."""

import string

import cv2
import numpy as np

from tablecam.art.dice import Colour, Dice
from tablecam.art.library import Art
from tablecam.art.paint import blank, lay, rectangle, resized, stamp
from tablecam.art.patterns import doodle
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.picture import Picture

SPAN = 110.0
"""Centimetres of table in each direction of the picture."""
SIDE = 1100
PIXELS = SIDE / SPAN
TABLES = {
    "wood": 18, "felt": 7, "plain": 13, "white": 7, "dark": 12, "skin": 6, "marble": 4, "stripes": 3, "cloth": 8,
    "tiles": 7, "lettered": 10, "photo": 5,
}  # fmt: skip
"""Each kind, with its weight when one is chosen at random."""


def draw_table(dice: Dice, art: Art, kind: str, bare: bool = False) -> Picture:
    """A `bare` table has no mat and no marks."""
    if kind == "tiles":
        top = _tiled(dice, art)
    else:
        ground = dice.choice(["felt", "plain", "plain", "dark"]) if kind == "lettered" else kind
        side = SIDE if kind == "wood" else dice.choice([SIDE // 2, SIDE])
        top = resized(draw_surface(dice, art, side, side, ground), SIDE, SIDE)
        top = cv2.transpose(top) if dice.chance(0.5) else top
    if kind == "lettered":
        _letter(dice, top)
    if not bare and dice.chance(0.2):
        _lay_mat(dice, art, top)
    if not bare and dice.chance(0.25):
        _mark(dice, art, top)
    return top


def words(dice: Dice, height: float, letters: int) -> Picture:
    """The mask of a line of nonsense."""
    text = "".join(dice.choices(dice.choice([string.ascii_uppercase, string.ascii_letters + "0123456789 "]), k=letters))
    font, pen = dice.choice([0, 2, 3, 4, 7]), dice.randint(2, 9)
    mask = np.zeros((80, cv2.getTextSize(text, font, 2, pen)[0][0] + 12), np.uint8)
    cv2.putText(mask, text, (6, 58), font, 2, (255,), pen, cv2.LINE_AA)
    return resized(mask, mask.shape[1] * height / 60 * dice.uniform(0.7, 1.3), mask.shape[0] * height / 60)


def _letter(dice: Dice, top: Picture) -> None:
    """Words, lines and boxes, as on a casino's cloth or a gaming mat."""
    inks: list[Colour] = [dice.colour(saturation=(0, 0.6), value=(0.7, 1)) for _ in range(2)] + [dice.colour()]
    turns = dice.randrange(4)
    for _ in range(dice.randint(8, 30)):
        mask = np.rot90(words(dice, dice.ratio(1.2, 9) * PIXELS, dice.randint(1, 9)), turns + 2 * dice.chance(0.2))
        stamp(top, mask.copy(), dice.choice(inks), dice.gauss(0.5, 0.22) * SIDE, dice.gauss(0.5, 0.22) * SIDE)
    for _ in range(dice.randint(0, 8)):
        x, y, ink, pen = dice.randrange(SIDE), dice.randrange(SIDE), dice.choice(inks), dice.randint(2, 7)
        width, height = (round(dice.ratio(6, 60) * PIXELS) for _ in "wh")
        if dice.chance(0.5):
            cv2.rectangle(top, (x - width // 2, y - height // 2), (x + width // 2, y + height // 2), ink, pen)
        else:
            cv2.ellipse(top, (x, y), (width, height), 0, 0, 360, ink, pen, cv2.LINE_AA)


def _tiled(dice: Dice, art: Art) -> Picture:
    """Square or oblong tiles in grout, often of about a card's size."""
    width = round(dice.ratio(4, 22) * PIXELS)
    height, grout = round(width * dice.choice([1, 1, 1.4, 0.7, 0.5, 2])), dice.randint(2, 8)
    tiles = [draw_tile(dice, art, width - grout, height - grout) for _ in range(dice.randint(1, 4))]
    top = blank(SIDE + 2 * width, SIDE + height, dice.colour(saturation=(0, 0.2), value=(0.15, 1)))
    stagger = dice.choice([0, 0, width // 2])
    for row, y in enumerate(range(0, SIDE, height)):
        for x in range(stagger * (row % 2), SIDE + width, width):
            tile = cv2.convertScaleAbs(dice.choice(tiles), None, dice.uniform(0.92, 1.05))
            top[y : y + height - grout, x : x + width - grout] = tile
    return top[:SIDE, width : width + SIDE].copy()


def draw_tile(dice: Dice, art: Art, width: int, height: int) -> Picture:
    tile = resized(draw_surface(dice, art, 96, 96, dice.choice(["plain", "plain", "white", "marble"])), width, height)
    if dice.chance(0.35):
        doodle(dice, tile, [dice.colour(), dice.colour()], dice.randint(2, 8), width / 4, 3)
        tile = np.minimum(tile, tile[:, ::-1]) if dice.chance(0.6) else tile
    return tile


def _lay_mat(dice: Dice, art: Art, top: Picture) -> None:
    mat = draw_surface(dice, art, 400, 400, dice.choice(["dark", "felt", "plain", "cloth", "photo", "stripes"]))
    if dice.chance(0.4):
        stamp(mat, words(dice, dice.uniform(12, 40), 6), dice.colour(), dice.uniform(80, 320), dice.uniform(20, 380))
    x, y = (dice.gauss(0.5, 0.08) * SIDE for _ in "xy")
    place = rectangle(x, y, dice.uniform(30, 80) * PIXELS, dice.uniform(24, 50) * PIXELS, dice.gauss(0, 0.2))
    lay(top, cv2.cvtColor(mat, cv2.COLOR_BGR2BGRA), place)


def _mark(dice: Dice, art: Art, top: Picture) -> None:
    """Scratches, rings from cups, crumbs and stickers."""
    marked = top.copy()
    doodle(dice, marked, [(230, 230, 230), (20, 25, 30)], dice.randint(5, 60), dice.ratio(3, 60), dice.randint(1, 3))
    cv2.addWeighted(marked, strength := dice.uniform(0.1, 0.5), top, 1 - strength, 0, top)
    for _ in range(dice.randint(0, 5)):
        thing, size = draw_thing(dice, art, dice.choice(["photo", "words"])), dice.ratio(3, 14) * PIXELS
        place = dice.uniform(0, SIDE), dice.uniform(0, SIDE), size * thing.shape[1] / len(thing), size
        lay(top, thing, rectangle(*place, dice.uniform(0, 7)))
