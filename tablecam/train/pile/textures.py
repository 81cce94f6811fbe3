"""Small pictures of cards and tables for the ray tracer, drawn once from the project's art and then kept."""

import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from tablecam.art.library import Art, load_art
from tablecam.art.paint import lay, rectangle, resized
from tablecam.art.rng import Rng
from tablecam.picture import Picture
from tablecam.rules.cards import DECK
from tablecam.train.scene import any_deck
from tablecam.train.tables import Tables, draw_decoy

FACES = 15
"""The number of faces that are drawn of each deck. Its back comes before them."""
PRINT_SIZE, TABLE_SIDE = (48, 64), 192
DECKS, TABLES_A_DECK = 220, 3
HELD_OUT = 0.1
"""The share of the textures that only the held-out films have."""


@dataclass(frozen=True, eq=False)
class Textures:
    prints: Picture
    """By deck, card, row and column."""
    tables: Picture

    def split(self) -> tuple["Textures", "Textures"]:
        """Those to learn from, and those that are held out."""
        decks, tables = (math.ceil(HELD_OUT * len(part)) for part in (self.prints, self.tables))
        return Textures(self.prints[decks:], self.tables[tables:]), Textures(self.prints[:decks], self.tables[:tables])


def _prints(rng: Rng, art: Art) -> list[Picture]:
    """The ray tracer rounds the corners and draws the edges itself."""
    deck, codes = any_deck(rng, art), ["BACK", *(card.code for card in rng.sample(DECK, FACES))]
    return [resized(deck[code][3:-3, 3:-3, :3], *PRINT_SIZE) for code in codes]


def _table(rng: Rng, art: Art, tables: Tables) -> Picture:
    side = TABLE_SIDE * 3 // 2
    table = tables.draw(side)
    for _ in range(rng.choice([0, 0, 0, 1, 3])):
        (x, y), size = rng.arrays.uniform(0, side, 2), rng.log_uniform(15, 70)
        place = rectangle(x, y, size, size * rng.log_uniform(0.5, 2), rng.uniform(0, math.tau))
        lay(table, draw_decoy(rng, art), place)
    return resized(table, TABLE_SIDE, TABLE_SIDE)


def draw_textures(art: Art, decks: int = DECKS) -> Textures:
    rng = Rng(0)
    tables = Tables(rng, art)
    prints = np.array([_prints(rng, art) for _ in range(decks)])
    return Textures(prints, np.array([_table(rng, art, tables) for _ in range(decks * TABLES_A_DECK)]))


def _save_sheet(rows: Picture, path: Path) -> None:
    cv2.imwrite(str(path), np.vstack([np.hstack(row) for row in rows]), [cv2.IMWRITE_JPEG_QUALITY, 92])


def _read_sheet(path: Path, width: int, height: int) -> Picture:
    sheet = np.asarray(cv2.imread(str(path)))
    return np.ascontiguousarray(sheet.reshape(len(sheet) // height, height, -1, width, 3).swapaxes(1, 2))


def load_textures(cache: Path) -> Textures:
    """Those in `cache`, which are drawn first if they are not there. Once they are, they need no art."""
    folder = cache / "textures"
    if not folder.is_dir():
        drawn = draw_textures(load_art(cache))
        with tempfile.TemporaryDirectory(dir=cache) as partial:
            (written := Path(partial) / folder.name).mkdir()
            _save_sheet(drawn.prints, written / "prints.jpg")
            _save_sheet(drawn.tables.reshape(-1, TABLES_A_DECK, *drawn.tables.shape[1:]), written / "tables.jpg")
            written.rename(folder)
    tables = _read_sheet(folder / "tables.jpg", TABLE_SIDE, TABLE_SIDE)
    return Textures(_read_sheet(folder / "prints.jpg", *PRINT_SIZE), np.concatenate(tables))
