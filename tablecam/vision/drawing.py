"""Pictures for people: what the reader saw, and the cards of a deck."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from tablecam.picture import Picture, Quad
from tablecam.rules.cards import DECK
from tablecam.storage.home import replacing
from tablecam.vision import quads
from tablecam.words.errors import BadInputError

READ, UNREAD, BACK = (70, 160, 20), (0, 130, 230), (190, 110, 40)
_CARD_SLOT = (104, 140)


def _label(picture: Picture, words: str, x: float, y: float, size: float, colour: tuple[int, int, int]) -> None:
    (width, height), _ = cv2.getTextSize(words, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    left, base, pad = round(x - width / 2), round(y + height / 2), max(2, height // 4)
    cv2.rectangle(picture, (left - pad, base - height - pad), (left + width + pad, base + pad), colour, -1)
    cv2.putText(
        picture,
        words,
        (left, base),
        cv2.FONT_HERSHEY_SIMPLEX,
        size,
        (255, 255, 255),
        max(1, round(size * 1.5)),
        cv2.LINE_AA,
    )


def _plain(code: str) -> str:
    return "10" + code[1] if code[0] == "T" else code


def outlined(picture: Picture, found: list[tuple[Quad, str | None]]) -> Picture:
    """A copy with each card outlined and named by its code, `BACK`, or None if unread."""
    drawn = picture.copy()
    for quad, code in found:
        colour, height = {"BACK": BACK, None: UNREAD}.get(code, READ), quads.height(quad)
        cv2.polylines(drawn, [np.round(quad).astype(np.int32)], True, colour, max(2, round(height / 70)), cv2.LINE_AA)
        x, y = quads.centre(quad)
        _label(drawn, _plain(code or "unread"), x, y, max(0.45, height / 260), colour)
    return drawn


def deck_sheet(pictures: Mapping[str, Picture]) -> Picture:
    """A row for each suit, with a gap for each missing card, and the joker and the back at the end."""
    width, height = _CARD_SLOT
    sheet = np.full((4 * (height + 28), 14 * (width + 6), 3), 245, np.uint8)
    places = {card.code: (i // 13, i % 13) for i, card in enumerate(DECK)} | {"JOKER": (0, 13), "BACK": (1, 13)}
    for code, (row, column) in places.items():
        x, y = column * (width + 6) + 3, row * (height + 28) + 3
        known = code in pictures
        sheet[y : y + height, x : x + width] = (
            cv2.resize(pictures[code], _CARD_SLOT, interpolation=cv2.INTER_AREA) if known else 225
        )
        _label(sheet, _plain(code), x + width / 2, y + height + 11, 0.42, READ if known else (150, 150, 150))
    return sheet


def save_picture(picture: Picture, path: Path) -> None:
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise BadInputError("Cannot save a picture as {path}. End the name in .jpg, .png or .webp.", path=path)
    with replacing(path) as partial:
        partial.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
