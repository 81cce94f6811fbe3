"""Drawn pictures of what a deck's own pictures leave out.

Shown only a three, the cheapest way to be right is to call everything a three. Stand-ins for the other ranks, and for a
bare table, make that expensive.
"""

import numpy as np

from tablecam.art.decks import DrawnDeck
from tablecam.art.library import Art
from tablecam.art.paint import blend, resized
from tablecam.art.rng import Rng
from tablecam.art.surfaces import draw_surface
from tablecam.decks.specimen import OUTLINE, SIZE, Specimen
from tablecam.vision.crops import RANKS

TABLE = "TABLE"
DRAWN_KINDS = (*RANKS, "BACK", TABLE)


def stand_ins(kind: str) -> list[Specimen]:
    """For one of `DRAWN_KINDS`, each in another maker's design."""
    codes = [kind + suit for suit in "HS"] if len(kind) == 1 else [kind] * (6 if kind == TABLE else 2)
    return [_drawn(code, 10 * DRAWN_KINDS.index(kind) + number) for number, code in enumerate(codes)]


def _drawn(code: str, seed: int) -> Specimen:
    picture = np.ascontiguousarray(draw_surface(Rng(seed), Art(), *SIZE))
    if code != TABLE:
        (left, top), (right, bottom) = OUTLINE[::2].astype(int)
        card = resized(DrawnDeck(seed, index="standard")[code], right - left, bottom - top)
        blend(picture[top:bottom, left:right], np.ascontiguousarray(card[..., :3]), card[..., 3])
    return Specimen(code, picture)
