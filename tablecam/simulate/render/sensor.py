"""What a cheap camera does to a clean picture: focus, exposure, bands from a mains lamp, noise and compression."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Picture

NOISE_MARGIN = 64


@dataclass(frozen=True)
class Flaws:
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
    dice, size = Dice(0), (width + NOISE_MARGIN, height + NOISE_MARGIN)
    grey = dice.clouds(*size, size[0] * 3 // 4, size[1] * 3 // 4)
    channels = [grey + 0.5 * dice.clouds(*size, size[0] // 3, size[1] // 3) for _ in range(3)]
    return np.asarray(np.clip(128.5 + 24 * cv2.merge(channels), 0, 255), np.uint8)


def exposed(dice: Dice, picture: Picture, flaws: Flaws) -> Picture:
    height, width = picture.shape[:2]
    if flaws.blur > 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), flaws.blur)
    across, down = np.linspace(-1, 1, 12), np.linspace(-1, 1, 96)[:, None]
    light = 1 - flaws.vignette * (across**2 + down**2) / 2
    light *= 1 - flaws.bands * (1 + np.sin(math.pi * flaws.band_count * down + flaws.band_phase)) / 2
    gains = np.clip(128.5 * light[..., None] * flaws.gains, 0, 255).astype(np.uint8)
    picture = cv2.multiply(picture, cv2.resize(gains, (width, height)), scale=1 / 128)
    if flaws.noise:
        x, y, strength = dice.randrange(NOISE_MARGIN), dice.randrange(NOISE_MARGIN), flaws.noise / 24
        grain = _grain(height, width)[y : y + height, x : x + width]
        picture = cv2.addWeighted(picture, 1, grain, strength, -128 * strength)
    if flaws.sharpening:
        picture = cv2.addWeighted(picture, 1 + flaws.sharpening, cv2.blur(picture, (3, 3)), -flaws.sharpening, 0)
    return picture


def photographed(dice: Dice, picture: Picture, card_length: float) -> Picture:
    """With every flaw in random measure, and saved as a JPEG. The blur is in proportion to a card."""
    warmth = dice.gauss(0, 0.2 if dice.chance(0.15) else 0.04)
    exposure = dice.choice([dice.uniform(0.92, 1.15)] * 4 + [dice.uniform(0.45, 0.95), dice.uniform(1, 1.35)])
    blue, green, red = exposure * np.exp(np.array([-warmth, dice.gauss(0, 0.03), warmth]) - abs(warmth) / 2)
    flaws = Flaws(
        blur=dice.ratio(0.002, 0.017) * card_length,
        gains=(blue, green, red),
        vignette=dice.uniform(0, 0.3),
        bands=dice.uniform(0.05, 0.3) * dice.chance(0.15),
        band_count=dice.uniform(1, 6),
        band_phase=dice.uniform(0, math.tau),
        noise=dice.ratio(0.5, 7),
        sharpening=dice.uniform(0.3, 1.5) * dice.chance(0.3),
    )
    grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    vivid, contrast = dice.uniform(0.55, 1.3), dice.ratio(0.72, 1.3)
    curve = np.rint(255 * np.linspace(0, 1, 256) ** contrast).astype(np.uint8)
    picture = exposed(dice, cv2.LUT(cv2.addWeighted(picture, vivid, grey, 1 - vivid, 0), curve), flaws)
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 92)])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
