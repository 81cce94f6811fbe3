"""Still pictures of drawn cards, for tests of the reader."""

import cv2
import numpy as np

from tablecam.art.decks import DrawnDeck
from tablecam.art.library import Art
from tablecam.art.paint import Shadow, lay, rectangle
from tablecam.art.rng import Rng
from tablecam.art.surfaces import draw_surface

SHADOW = Shadow(1, 1.5, 2, 0.3)


def table(*cards, deck=None, height=170, size=(720, 480), surface="felt"):
    """Each card is its code, x, y and angle, the lowest first."""
    deck = deck or DrawnDeck(5, index="standard")
    picture = draw_surface(Rng(1), Art(), *size, surface)
    for code, x, y, angle in cards:
        lay(picture, deck[code], rectangle(x, y, height * deck.width / 280, height, angle), SHADOW)
    return cv2.GaussianBlur(picture, (0, 0), 0.6)


def spread(codes, **how):
    places = [(code, 130 + 215 * (i % 5), 130 + 230 * (i // 5), 0.7 * i) for i, code in enumerate(codes)]
    return table(*places, size=(1120, 30 + 230 * int(np.ceil(len(codes) / 5))), **how)
