"""Shadows on the table, which are sharp near what throws them and soft far from it."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablecam.picture import Picture

TALLEST = 64.0
"""The greatest height that the shadow maps can hold, in centimetres."""
LAYER_HEIGHTS = (0.8, 2.5, 7.0, 22.0)
"""What blocks the light is sorted into layers at these heights, and each layer is blurred by its own amount."""
SKY_SIZE = 0.7
"""Radians. The ambient light casts shadows like a lamp of this radius, straight above."""
SKY_BLOCKED = 0.6
"""The most of the ambient light that one thing can keep off."""

_LEVELS = (1 - np.arange(256) / 255) * TALLEST
_LAYERS = [
    np.uint8(255 * np.interp(_LEVELS, LAYER_HEIGHTS, row) * (_LEVELS < TALLEST)) for row in np.eye(len(LAYER_HEIGHTS))
]


def softened(lowest: Picture, sizes: Sequence[float], texel: float) -> Picture:
    """The light that arrives from each lamp and, last, the sky, from the lowest thing in the way of each."""
    channels = cv2.split(lowest)
    lamps = [_shadow(channel, size / texel) for channel, size in zip(channels, sizes, strict=False)]
    sky = cv2.convertScaleAbs(_shadow(channels[3], SKY_SIZE / texel), None, SKY_BLOCKED)
    shade = cv2.bitwise_not(cv2.merge([*lamps, *[sky] * (4 - len(lamps))]))
    shade[[0, -1]] = shade[:, [0, -1]] = 255
    return shade


def _shadow(lowest: Picture, spread: float) -> Picture:
    total: Picture = np.zeros_like(lowest)
    for height, layer in zip(LAYER_HEIGHTS, _LAYERS, strict=True):
        box = (1 + 2 * max(1, round(0.6 * height * spread)),) * 2
        blurred = cv2.blur(cv2.LUT(lowest, np.asarray(layer)), box)
        total = cv2.add(total, cv2.blur(blurred, box) if box[0] > 3 else blurred)
    return total
