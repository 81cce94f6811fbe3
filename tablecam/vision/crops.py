"""The networks' inputs and outputs. Training and reading share them."""

import math

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad

STRIDE = 16
"""Pixels of the locator's input to one cell of its output."""
CORNER_UNIT = 32
"""Pixels to one unit of the corner offsets in the locator's output."""
PADDING = (114, 114, 114)

RANKS = (*"A23456789TJQK", "JOKER")
SUITS = "CDHS"
KINDS = ("nothing", "back", "face", "sideways")
GLYPH_RANKS = {
    **{glyph: glyph for glyph in "A23456789JQK"},
    "10": "T",
    "JOKER": "JOKER",
    "B": "J",
    "Kn": "J",
    "D": "Q",
    "Д": "Q",
    "R": "K",
    "H": "K",
    "E": "A",
    "1": "A",
    "Т": "A",
    "V": "JQ",  # a jack in France and a queen in the Netherlands
}
GLYPHS = (*GLYPH_RANKS, "none", "mirrored")
CARD_RANKS = (*RANKS, "JQ")
EMBEDDING = 128

CARD_SIZE, CARD_WINDOW = (72, 96), (-0.11, -0.085, 1.11, 1.085)
INDEX_SIZE = (48, 64)
INDEX_WINDOWS = ((-0.07, -0.05, 0.37, 0.38), (0.63, -0.05, 1.07, 0.38))
UNIT = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


def padded(picture: Picture) -> Picture:
    """The picture padded to sides that are multiples of 32, as the locator needs."""
    below, beside = -picture.shape[0] % 32, -picture.shape[1] % 32
    if not (below or beside):
        return picture
    return cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=PADDING)


def card_to_picture(quad: Quad) -> Array:
    """The homography from a card's own square, 0 to 1 across and down, to the picture."""
    return cv2.getPerspectiveTransform(UNIT, np.asarray(quad, np.float32))


def _crop(picture: Picture, quad: Quad, window: tuple[float, float, float, float], size: tuple[int, int]) -> Picture:
    left, top, right, bottom = window
    # A big card is sampled at twice the size and then averaged, or its thin strokes would alias away.
    fine = 2 if math.dist(quad[3].tolist(), quad[0].tolist()) * (bottom - top) > 1.4 * size[1] else 1
    width, height = size[0] * fine, size[1] * fine
    dx, dy = (right - left) / width, (bottom - top) / height
    warp = card_to_picture(quad) @ np.array([[dx, 0, left + dx / 2], [0, dy, top + dy / 2], [0, 0, 1]])
    crop = cv2.warpPerspective(
        picture, warp, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=PADDING
    )
    return cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if fine > 1 else crop


def card_crop(picture: Picture, quad: Quad) -> Picture:
    return _crop(picture, quad, CARD_WINDOW, CARD_SIZE)


def index_crop(picture: Picture, quad: Quad, corner: int) -> Picture:
    """One corner of the card, turned so that an index there stands upright."""
    return _crop(picture, quad[[2, 3, 0, 1]] if corner >= 2 else quad, INDEX_WINDOWS[corner % 2], INDEX_SIZE)


def levelled(crop: Picture) -> Picture:
    """Take the lamp's colour and strength out of a crop, by making its paper white."""
    inner = crop[8:-8:3, 8:-8:3].reshape(-1, 3)
    paper = np.partition(inner, -len(inner) // 8, axis=0)[-len(inner) // 8].astype(np.float32)
    return cv2.transform(crop, np.diag(225 / np.maximum(paper, max(30, 0.4 * paper.max()))))
