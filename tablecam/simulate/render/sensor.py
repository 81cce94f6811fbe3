"""What a cheap camera does to a clean picture: focus, exposure, bands from a mains lamp, noise and sharpening."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Picture

NOISE_MARGIN = 64
"""Pixels to spare in the stored noise. Each frame takes it at another offset, which is quicker than drawing more."""


@dataclass(frozen=True)
class SensorFlaws:
    """Of one picture."""

    blur: float = 0.0
    """The standard deviation of the lens's blur, in pixels."""
    gains: tuple[float, float, float] = (1, 1, 1)
    """Exposure and white balance, for blue, green and red."""
    vignette: float = 0.0
    """How much darker the corners are."""
    bands: float = 0.0
    """How much darker the bands from a mains lamp are."""
    band_count: float = 3.0
    band_phase: float = 0.0
    noise: float = 0.0
    """In grey levels."""
    sharpening: float = 0.0


@cache
def _grain(height: int, width: int) -> Picture:
    """Noise about 128, at 24 levels to a standard deviation. Its colour is fainter and coarser than its brightness."""
    rng, size = Rng(0), (width + NOISE_MARGIN, height + NOISE_MARGIN)
    grey = rng.clouds(*size, size[0] * 3 // 4, size[1] * 3 // 4)
    channels = [grey + 0.5 * rng.clouds(*size, size[0] // 3, size[1] // 3) for _ in range(3)]
    return np.asarray(np.clip(128.5 + 24 * cv2.merge(channels), 0, 255), np.uint8)


def exposed(rng: Rng, picture: Picture, flaws: SensorFlaws) -> Picture:
    height, width = picture.shape[:2]
    if flaws.blur > 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), flaws.blur)
    across, down = np.linspace(-1, 1, 12), np.linspace(-1, 1, 96)[:, None]
    light = 1 - flaws.vignette * (across**2 + down**2) / 2
    light *= 1 - flaws.bands * (1 + np.sin(math.pi * flaws.band_count * down + flaws.band_phase)) / 2
    gains = np.clip(128.5 * light[..., None] * flaws.gains, 0, 255).astype(np.uint8)
    picture = cv2.multiply(picture, cv2.resize(gains, (width, height)), scale=1 / 128)
    if flaws.noise:
        x, y, strength = rng.randrange(NOISE_MARGIN), rng.randrange(NOISE_MARGIN), flaws.noise / 24
        grain = _grain(height, width)[y : y + height, x : x + width]
        picture = cv2.addWeighted(picture, 1, grain, strength, -128 * strength)
    if flaws.sharpening:
        picture = cv2.addWeighted(picture, 1 + flaws.sharpening, cv2.blur(picture, (3, 3)), -flaws.sharpening, 0)
    return picture
