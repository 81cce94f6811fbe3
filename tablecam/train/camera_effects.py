"""Random light, focus and compression for a still scene. Exposure, bands and noise are the simulator's sensor's."""

import math

import cv2
import numpy as np

from tablecam.art.paint import smeared
from tablecam.art.rng import Rng
from tablecam.picture import Array, Picture
from tablecam.simulate.render.sensor import SensorFlaws, exposed

LOST_FOCUS = 0.15
"""The share of scenes that are out of focus."""
BLUR_CIRCLES = (0.015, 0.055)
"""The radius into which a point spreads then, in card heights. At the largest, few indices can be made out."""


def tilted(width: int, height: int, tilt: float, towards: float, distance: float) -> Array:
    """The view from a camera tilted by `tilt` radians from straight down, `distance` pixels from the table."""
    cos, sin = np.cos(towards), np.sin(towards)
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / distance, 1]])
    centre = np.array([[1, 0, width / 2], [0, 1, height / 2], [0, 0, 1]])
    return np.asarray(centre @ turn @ lean @ turn.T @ np.linalg.inv(centre))


def _glare(rng: Rng, picture: Picture, card_height: float) -> Picture:
    """The lamp, mirrored. A warm one turns black ink brown."""
    height, width = picture.shape[:2]
    radii = rng.uniform(0.1, 0.8) * card_height, rng.uniform(0.1, 0.5) * card_height
    x, y = rng.uniform(0.2, 0.8) * width, rng.uniform(0.2, 0.8) * height
    angle, strength, warmth = rng.uniform(0, 180), rng.uniform(0.2, 0.85), rng.choice([0, rng.uniform(-0.1, 0.5)])
    spot = np.zeros((height // 8, width // 8), np.uint8)
    cv2.ellipse(
        spot,
        (round(x / 8), round(y / 8)),
        (round(radii[0] / 8), round(radii[1] / 8)),
        angle,
        0,
        360,
        (255 * strength,),
        -1,
    )
    soft = cv2.GaussianBlur(spot, (0, 0), 1 + min(radii) / 16)
    shine = cv2.resize(
        cv2.merge([cv2.convertScaleAbs(soft, None, 1 - warmth * k) for k in (1, 0.55, 0)]), (width, height)
    )
    return cv2.add(picture, cv2.multiply(cv2.bitwise_not(picture), shine, scale=1 / 255))


def unevenly_lit(rng: Rng, picture: Picture, card_height: float) -> Picture:
    """Patchy light, shadows and glare, for a flat scene. A rendered one has lamps of its own."""
    height, width = picture.shape[:2]
    light = 1 + rng.clouds(width // 4, height // 4, 3, 3) * rng.uniform(0, 0.14)
    if rng.chance(0.3):
        shade = (rng.clouds(width // 4, height // 4, 3, 3) > rng.uniform(0, 0.8)).astype(np.float32)
        light *= 1 - cv2.GaussianBlur(shade, (0, 0), rng.log_uniform(0.4, 5)) * rng.uniform(0.15, 0.55)
    lamp = cv2.cvtColor(cv2.convertScaleAbs(light, None, 128 * rng.uniform(0.85, 1)), cv2.COLOR_GRAY2BGR)
    picture = cv2.multiply(picture, cv2.resize(lamp, (width, height)), scale=1 / 128)
    return _glare(rng, picture, card_height) if rng.chance(0.33) else picture


def _toned(rng: Rng, picture: Picture) -> Picture:
    """With another saturation and contrast."""
    if rng.chance(0.06):  # so much light that the paper burns out and the ink pales
        picture = cv2.convertScaleAbs(picture, None, rng.uniform(1.1, 1.6), rng.uniform(20, 100))
    grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    vivid, contrast = rng.uniform(0.65, 1.25), rng.log_uniform(0.8, 1.25)
    curve = np.rint(255 * np.linspace(0, 1, 256) ** contrast).astype(np.uint8)
    return cv2.LUT(cv2.addWeighted(picture, vivid, grey, 1 - vivid, 0), curve)


def _defocused(picture: Picture, radius: float) -> Picture:
    """A lens that is out of focus spreads each point over a disc, which doubles thin strokes as no Gaussian does."""
    steps = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
    disc = (radius + 0.5 - np.hypot(steps, steps[:, None])).clip(0, 1)
    return cv2.filter2D(picture, -1, disc / disc.sum())


def _any_flaws(rng: Rng, blur: float) -> SensorFlaws:
    warmth = rng.gauss(0, 0.3 if rng.chance(0.2) else 0.06)
    exposure = rng.choice([rng.uniform(0.9, 1.15)] * 3 + [rng.uniform(0.4, 0.95), rng.uniform(1, 1.45)])
    gains = np.exp([-warmth, rng.gauss(0, 0.04), warmth])
    blue, green, red = exposure * gains / gains.max()
    return SensorFlaws(
        blur=blur,
        gains=(blue, green, red),
        vignette=rng.uniform(0, 0.3),
        bands=rng.uniform(0.05, 0.3) * rng.chance(0.15),
        band_count=rng.uniform(1, 6),
        band_phase=rng.uniform(0, math.tau),
        noise=rng.log_uniform(0.5, 7) * rng.chance(0.75),
        sharpening=rng.uniform(0.3, 1.5) * rng.chance(0.3),
    )


def photographed(rng: Rng, picture: Picture, card_height: float, in_focus: bool) -> Picture:
    """With any flaws of a camera, and saved as a JPEG. Blur is in proportion to a card."""
    picture, size, blur = _toned(rng, picture), picture.shape[1::-1], 0.0
    if not in_focus:
        picture = _defocused(picture, rng.uniform(*BLUR_CIRCLES) * card_height)
    elif rng.chance(0.3):  # a card seen from further off has fewer pixels
        shrink = min(1, rng.uniform(56, 130) / card_height)
        picture = cv2.resize(cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), size)
    elif rng.chance(0.7):
        blur = rng.log_uniform(0.002, 0.016) * card_height
    if rng.chance(0.1):
        picture = smeared(picture, rng.gauss(0, 0.025) * card_height, rng.gauss(0, 0.025) * card_height)
    picture = exposed(rng, picture, _any_flaws(rng, blur))
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 92)])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
