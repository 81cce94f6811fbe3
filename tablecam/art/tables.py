"""Whole table tops: a surface, with the tiles, lettering, mats and marks that real ones have."""

import string

import cv2
import numpy as np

from tablecam.art.library import Art
from tablecam.art.paint import blank, lay, rectangle, resized, stamp
from tablecam.art.patterns import doodle
from tablecam.art.rng import Colour, Rng
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.picture import Picture

TABLE_SPAN = 110.0
"""Centimetres of table in each direction of the picture."""
TABLE_PIXELS = 1100
PIXELS_A_CM = TABLE_PIXELS / TABLE_SPAN
TABLES = {
    "wood": 18, "felt": 7, "plain": 13, "white": 7, "dark": 12, "skin": 6, "marble": 4, "stripes": 3, "cloth": 8,
    "tiles": 7, "lettered": 10, "photo": 5,
}  # fmt: skip
"""Each kind, with its weight when one is chosen at random."""


def draw_table(rng: Rng, art: Art, kind: str, bare: bool = False) -> Picture:
    """A `bare` table has no mat and no marks."""
    if kind == "tiles":
        top = _tiled(rng, art)
    else:
        ground = rng.choice(["felt", "plain", "plain", "dark"]) if kind == "lettered" else kind
        side = TABLE_PIXELS if kind == "wood" else rng.choice([TABLE_PIXELS // 2, TABLE_PIXELS])
        top = resized(draw_surface(rng, art, side, side, ground), TABLE_PIXELS, TABLE_PIXELS)
        top = cv2.transpose(top) if rng.chance(0.5) else top
    if kind == "lettered":
        _letter(rng, top)
    if not bare and rng.chance(0.2):
        _lay_mat(rng, art, top)
    if not bare and rng.chance(0.25):
        _mark(rng, art, top)
    return top


def words(rng: Rng, height: float, letters: int) -> Picture:
    """The mask of a line of nonsense."""
    text = "".join(rng.choices(rng.choice([string.ascii_uppercase, string.ascii_letters + "0123456789 "]), k=letters))
    font, pen = rng.choice([0, 2, 3, 4, 7]), rng.randint(2, 9)
    mask = np.zeros((80, cv2.getTextSize(text, font, 2, pen)[0][0] + 12), np.uint8)
    cv2.putText(mask, text, (6, 58), font, 2, (255,), pen, cv2.LINE_AA)
    return resized(mask, mask.shape[1] * height / 60 * rng.uniform(0.7, 1.3), mask.shape[0] * height / 60)


def _letter(rng: Rng, top: Picture) -> None:
    """Words, lines and boxes, as on a casino's cloth or a gaming mat."""
    inks: list[Colour] = [rng.colour(saturation=(0, 0.6), value=(0.7, 1)) for _ in range(2)] + [rng.colour()]
    turns = rng.randrange(4)
    for _ in range(rng.randint(8, 30)):
        mask = np.rot90(
            words(rng, rng.log_uniform(1.2, 9) * PIXELS_A_CM, rng.randint(1, 9)), turns + 2 * rng.chance(0.2)
        )
        stamp(
            top, mask.copy(), rng.choice(inks), rng.gauss(0.5, 0.22) * TABLE_PIXELS, rng.gauss(0.5, 0.22) * TABLE_PIXELS
        )
    for _ in range(rng.randint(0, 8)):
        x, y, ink, pen = rng.randrange(TABLE_PIXELS), rng.randrange(TABLE_PIXELS), rng.choice(inks), rng.randint(2, 7)
        width, height = (round(rng.log_uniform(6, 60) * PIXELS_A_CM) for _ in "wh")
        if rng.chance(0.5):
            cv2.rectangle(top, (x - width // 2, y - height // 2), (x + width // 2, y + height // 2), ink, pen)
        else:
            cv2.ellipse(top, (x, y), (width, height), 0, 0, 360, ink, pen, cv2.LINE_AA)


def _tiled(rng: Rng, art: Art) -> Picture:
    """Square or oblong tiles in grout, often of about a card's size."""
    width = round(rng.log_uniform(4, 22) * PIXELS_A_CM)
    height, grout = round(width * rng.choice([1, 1, 1.4, 0.7, 0.5, 2])), rng.randint(2, 8)
    tiles = [draw_tile(rng, art, width - grout, height - grout) for _ in range(rng.randint(1, 4))]
    top = blank(TABLE_PIXELS + 2 * width, TABLE_PIXELS + height, rng.colour(saturation=(0, 0.2), value=(0.15, 1)))
    stagger = rng.choice([0, 0, width // 2])
    for row, y in enumerate(range(0, TABLE_PIXELS, height)):
        for x in range(stagger * (row % 2), TABLE_PIXELS + width, width):
            tile = cv2.convertScaleAbs(rng.choice(tiles), None, rng.uniform(0.92, 1.05))
            top[y : y + height - grout, x : x + width - grout] = tile
    return top[:TABLE_PIXELS, width : width + TABLE_PIXELS].copy()


def draw_tile(rng: Rng, art: Art, width: int, height: int) -> Picture:
    tile = resized(draw_surface(rng, art, 96, 96, rng.choice(["plain", "plain", "white", "marble"])), width, height)
    if rng.chance(0.35):
        doodle(rng, tile, [rng.colour(), rng.colour()], rng.randint(2, 8), width / 4, 3)
        tile = np.minimum(tile, tile[:, ::-1]) if rng.chance(0.6) else tile
    return tile


def _lay_mat(rng: Rng, art: Art, top: Picture) -> None:
    mat = draw_surface(rng, art, 400, 400, rng.choice(["dark", "felt", "plain", "cloth", "photo", "stripes"]))
    if rng.chance(0.4):
        stamp(mat, words(rng, rng.uniform(12, 40), 6), rng.colour(), rng.uniform(80, 320), rng.uniform(20, 380))
    x, y = (rng.gauss(0.5, 0.08) * TABLE_PIXELS for _ in "xy")
    place = rectangle(x, y, rng.uniform(30, 80) * PIXELS_A_CM, rng.uniform(24, 50) * PIXELS_A_CM, rng.gauss(0, 0.2))
    lay(top, cv2.cvtColor(mat, cv2.COLOR_BGR2BGRA), place)


def _mark(rng: Rng, art: Art, top: Picture) -> None:
    """Scratches, rings from cups, crumbs and stickers."""
    marked = top.copy()
    doodle(rng, marked, [(230, 230, 230), (20, 25, 30)], rng.randint(5, 60), rng.log_uniform(3, 60), rng.randint(1, 3))
    cv2.addWeighted(marked, strength := rng.uniform(0.1, 0.5), top, 1 - strength, 0, top)
    for _ in range(rng.randint(0, 5)):
        thing, size = draw_thing(rng, art, rng.choice(["photo", "words"])), rng.log_uniform(3, 14) * PIXELS_A_CM
        place = rng.uniform(0, TABLE_PIXELS), rng.uniform(0, TABLE_PIXELS), size * thing.shape[1] / len(thing), size
        lay(top, thing, rectangle(*place, rng.uniform(0, 7)))
