"""Cards printed light on dark are read from their negative."""

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.vision import crops, quads

DARK = 0.45
"""The most that the margin of such a card has of its print's brightness."""
PRINT = 97
"""The percentile of a card's brightness that is taken for its print."""


def negative_of(picture: Picture, quad: Quad) -> tuple[Picture, Array] | None:
    """The card and its surroundings with light and dark exchanged but hues kept, and where that window begins.

    None if the card's margin is not dark.
    """
    grey = cv2.cvtColor(crops.card_crop(picture, quad), cv2.COLOR_BGR2GRAY)[10:-10:2, 9:-9:2]
    light = float(np.percentile(grey, PRINT))
    if np.median(np.hstack([grey[0], grey[-1], grey[:, 0], grey[:, -1]])) >= DARK * light:
        return None
    margin = 0.3 * quads.height(quad)
    (left, top), (right, bottom) = np.maximum([quad.min(0) - margin, quad.max(0) + margin], 0).astype(int)
    window = picture[top:bottom, left:right]
    if not window.size:
        return None
    hue, lightness, saturation = cv2.split(
        cv2.cvtColor(cv2.convertScaleAbs(window, None, 230 / light), cv2.COLOR_BGR2HLS)
    )
    return cv2.cvtColor(cv2.merge([hue, 255 - lightness, saturation]), cv2.COLOR_HLS2BGR), np.array(
        [left, top], np.float32
    )
