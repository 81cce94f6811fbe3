"""A labelled still picture. Flat scenes and rendered ones come in this one form."""

import math
from dataclasses import dataclass

import numpy as np

from tablecam.art.decks import ART_HEIGHT, ENGLISH_LETTERS, FINISHES, FOREIGN_LETTERS, DrawnDeck
from tablecam.art.library import Art
from tablecam.art.paint import project
from tablecam.art.rng import Rng
from tablecam.picture import Array, Picture, Quad
from tablecam.simulate.render.labels import owners_at
from tablecam.vision.crops import GLYPHS, SUITS, card_to_picture

UNKNOWN = -1
"""An answer that the picture does not settle, and that no network is judged on."""
TABLE_PART, CARD_PART, PERSON_PART = range(3)
LABEL = np.dtype([
    ("quad", "f4", (4, 2)),
    ("back", "?"),
    ("glyph", "i1"),
    ("suit", "i1"),
    ("covered", "f4"),  # the share of the card under other cards
    ("hidden", "f4"),  # the share under a hand or out of the picture
    ("fingers", "f4"),  # the share under a hand
    ("index", "f4", (4,)),  # the share of each corner's index in view, or NaN where that is not known
    ("smear", "f4"),  # motion blur, in card heights
    ("touched", "i1"),
    ("aloft", "i1"),
])  # fmt: skip
_SPOTS = np.array([(x, y) for x in np.linspace(-0.45, 0.45, 4) for y in np.linspace(0.05, 0.95, 6)])


@dataclass(frozen=True, eq=False)
class LabelledScene:
    picture: Picture
    """It is square."""
    card_height: float
    """Pixels along a card in the middle of the picture."""
    cards: Array
    """One `LABEL` for each card, the lowest first."""
    decoys: list[Quad]
    """The outlines of things that are no cards."""
    parts: Picture
    """For each pixel: `TABLE_PART`, `CARD_PART` or `PERSON_PART`."""
    in_focus: bool
    sleeved: bool


def any_deck(rng: Rng, art: Art) -> DrawnDeck:
    letters = rng.choice(FOREIGN_LETTERS) if rng.chance(0.25) else ENGLISH_LETTERS
    finish = rng.choices(["", *FINISHES], [63, 12, 6, 2, 13, 4])[0]
    return DrawnDeck(rng.getrandbits(32), art, letters, finish=finish)


def print_of(deck: DrawnDeck, code: str) -> tuple[bool, int, int]:
    """The `back`, `glyph` and `suit` of a label."""
    if code == "BACK":
        return True, UNKNOWN, UNKNOWN
    return False, GLYPHS.index(deck.glyph(code)), SUITS.index(code[1]) if len(code) == 2 else UNKNOWN


def owners_on(owner: Picture, quad: Quad, points: Array) -> Array:
    """What shows at points of a card's own square; -1 outside the picture."""
    return owners_at(owner, project(points, card_to_picture(quad)))


def indices_in_view(deck: DrawnDeck, code: str, quad: Quad, owner: Picture, number: int) -> list[float]:
    """The `index` of a label, for the card that is `number` in the picture of owners."""
    if code == "BACK":
        return [0] * 4
    index, aspect = deck.index, ART_HEIGHT / deck.width
    left = _SPOTS * (index.width * aspect, index.height) + (index.x * aspect, index.top)
    right = left * (-1, 1) + (1, 0)
    seen = (owners_on(owner, quad, np.vstack([left, right, 1 - left, 1 - right])) == number).reshape(4, -1).mean(1)
    if index.kind == "printed":
        return [math.nan] * 4 if code == "JOKER" else [seen[0], math.nan, seen[2], math.nan]
    return [seen[0], 0, seen[2], 0] if index.corners == 2 else list(seen)
