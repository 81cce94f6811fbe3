"""Picking the cards to learn from out of a photo."""

from dataclasses import replace

import numpy as np

from tablecam.decks.contour import card_contour
from tablecam.decks.found_cards import SURE
from tablecam.picture import Picture
from tablecam.rules.cards import Card
from tablecam.vision import quads
from tablecam.vision.detection import outlines_at_any_size, survey
from tablecam.vision.locator import shrunk
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, all_of

NAMED_SIDE = 1000
"""Pixels along a photo of one card that are worth opening."""
GLANCE_SIDE = 420
"""Pixels along such a photo at a first glance, which is enough for a close-up and several times as quick."""
CLOSE_UP = 110
"""Pixels of card height in that glance."""
FINGERS = 0.25
"""The share of a card under fingers past which its picture is of no use."""
SLACK = 0.06
"""Card heights by which a corner may lie outside the picture."""
BACKGROUND = 0.7
"""A card of less than this share of the largest one's height only happens to be in the photo."""


class OddPhotoError(BadInputError):
    """The photo is of no use, but others may be."""


def cards_in(reader: Reader, picture: Picture, source: str) -> list[Sighting]:
    """Every card that lies whole and uncovered."""
    cards = [seen for seen in survey(reader, picture) if _whole(seen, picture) and seen.fingers < FINGERS]
    if not cards:
        raise _no_card(source)
    return cards


def the_card_in(reader: Reader, picture: Picture, code: str, source: str) -> Sighting:
    """The one card in a photo that is named `code`."""
    cards = _foreground(reader, picture, code)
    clear = {seen.code for seen in cards if seen.code and seen.belief.confidence > SURE and seen.covered < 0.2}
    if len(clear) > 1:
        names = Lazy(all_of, sorted(map(Card.parse, clear), key=str))
        raise OddPhotoError(
            "{source} is named as one card but shows {names}. Photograph one card, or rename it.",
            source=source,
            names=names,
        )
    best = max(cards, key=lambda seen: (seen.code == code, seen.belief.confidence), default=None)
    if best and (best.code == code or best.belief.confidence > SURE):
        return best
    if seen := _by_shape(reader, picture) or best or _unlikely(reader, picture):
        return seen
    raise _no_card(source)


def _foreground(reader: Reader, picture: Picture, code: str) -> list[Sighting]:
    scale = min(1.0, GLANCE_SIDE / max(picture.shape[:2]))
    cards = survey(reader, shrunk(picture, scale))
    if any(seen.code == code and seen.height > CLOSE_UP for seen in cards):
        cards = [replace(seen, quad=(seen.quad + 0.5) / scale - 0.5) for seen in cards]
    elif scale < 1:
        cards = survey(reader, picture)
    cards = [seen for seen in cards if seen.face_up != (code == "BACK")]
    cards = [seen for seen in cards if _whole(seen, picture)] or cards
    return [seen for seen in cards if seen.height > BACKGROUND * max(other.height for other in cards)]


def _by_shape(reader: Reader, picture: Picture) -> Sighting | None:
    """The networks' outline of a card that they cannot read may be wrong too."""
    contour = card_contour(picture)
    return None if contour is None else replace(reader.examine(picture, contour), quad=contour)


def _unlikely(reader: Reader, picture: Picture) -> Sighting | None:
    """A card that the reader does not believe in by itself, as strange decks are; or a scan with no table around it."""
    if (outlines := outlines_at_any_size(reader, picture)) and outlines[0].score > 0.5:
        return reader.examine(picture, outlines[0].quad)
    height, width = picture.shape[:2]
    edge = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    scan = reader.examine(picture, quads.portrait(edge))
    return scan if scan.face > 0.5 and scan.belief.card else None


def _whole(seen: Sighting, picture: Picture) -> bool:
    slack = SLACK * seen.height
    return bool(((seen.quad > -slack) & (seen.quad < np.array(picture.shape[1::-1]) + slack)).all())


def _no_card(source: str) -> OddPhotoError:
    return OddPhotoError(
        "No card was found in {source}. Photograph whole cards, apart from each other, in good light.", source=source
    )
