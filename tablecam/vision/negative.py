"""Cards printed light on dark are read from their negative."""

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.vision import crops, quads

DARK = 0.45
"""A card counts as dark if its margin has less than this share of its print's brightness."""
PRINT = 15
"""Of the thousand or so points sampled on a card, this many of the brightest are taken for its print."""


def negative_of(picture: Picture, quad: Quad) -> tuple[Picture, Array] | None:
    """The card and its surroundings with light and dark exchanged but hues kept, and where that window begins.

    None if the card's margin is not dark.
    """
    card = crops.card_crop(picture, quad)[10:-10:2, 9:-9:2]
    rim = np.sort(np.vstack([card[0], card[-1], card[:, 0], card[:, -1]]), 0)
    paper = rim[len(rim) // 2].astype(float)
    light = float(np.sort(cv2.cvtColor(card, cv2.COLOR_BGR2GRAY), None)[-PRINT])
    if paper.mean() >= DARK * light:
        return None
    margin = 0.3 * quads.height(quad)
    (left, top), (right, bottom) = np.maximum([quad.min(0) - margin, quad.max(0) + margin], 0).astype(int)
    window = picture[top:bottom, left:right]
    if not window.size:
        return None
    gain = 230 / (light - paper.mean())
    on_black = cv2.transform(window, gain * np.column_stack([np.eye(3), -paper]))
    hue, lightness, saturation = cv2.split(cv2.cvtColor(on_black, cv2.COLOR_BGR2HLS))
    negative = cv2.cvtColor(cv2.merge([hue, 255 - lightness, saturation]), cv2.COLOR_HLS2BGR)
    return negative, np.array([left, top], np.float32)
