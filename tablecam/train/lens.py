"""What light and a cheap camera do to a picture."""

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.art.paint import smeared
from tablecam.picture import Array, Picture


def tilted(width: int, height: int, tilt: float, towards: float, distance: float) -> Array:
    """The view from a camera tilted by `tilt` radians from straight down, `distance` pixels from the table."""
    cos, sin = np.cos(towards), np.sin(towards)
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / distance, 1]])
    centre = np.array([[1, 0, width / 2], [0, 1, height / 2], [0, 0, 1]])
    return np.asarray(centre @ turn @ lean @ turn.T @ np.linalg.inv(centre))


def _glare(dice: Dice, picture: Picture, card_height: float) -> Picture:
    """The lamp, mirrored. A warm one turns black ink brown."""
    height, width = picture.shape[:2]
    radii = dice.uniform(0.1, 0.8) * card_height, dice.uniform(0.1, 0.5) * card_height
    x, y = dice.uniform(0.2, 0.8) * width, dice.uniform(0.2, 0.8) * height
    angle, strength, warmth = dice.uniform(0, 180), dice.uniform(0.2, 0.85), dice.choice([0, dice.uniform(-0.1, 0.5)])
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


def photographed(dice: Dice, picture: Picture, card_height: float) -> Picture:
    """Uneven and tinted light, shadows, glare, blur, noise and JPEG, in random measure."""
    height, width = picture.shape[:2]
    light = 1 + dice.clouds(width // 4, height // 4, 3, 3) * dice.uniform(0, 0.14)
    if dice.chance(0.3):
        shade = (dice.clouds(width // 4, height // 4, 3, 3) > dice.uniform(0, 0.8)).astype(np.float32)
        light *= 1 - cv2.GaussianBlur(shade, (0, 0), dice.ratio(0.4, 5)) * dice.uniform(0.15, 0.55)
    exposure = dice.choice(
        [dice.uniform(0.8, 1.08), dice.uniform(0.8, 1.08), dice.uniform(0.35, 0.9), dice.uniform(0.9, 1.45)]
    )
    cast = dice.gauss(0, 0.3 if dice.chance(0.2) else 0.08)
    gains = np.exp([-cast, dice.gauss(0, 0.04), cast])
    lamp = cv2.merge([cv2.convertScaleAbs(light, None, 128 * exposure * gain / gains.max()) for gain in gains])
    picture = cv2.multiply(picture, cv2.resize(lamp, (width, height)), scale=1 / 128)
    if dice.chance(0.06):  # so much light that the paper burns out and the ink pales
        picture = cv2.convertScaleAbs(picture, None, dice.uniform(1.1, 1.6), dice.uniform(20, 100))
    if dice.chance(0.33):
        picture = _glare(dice, picture, card_height)
    if dice.chance(0.3):  # a card seen from further off has fewer pixels
        shrink = min(1, dice.uniform(56, 130) / card_height)
        picture = cv2.resize(
            cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), (width, height)
        )
    elif dice.chance(0.6):
        picture = cv2.GaussianBlur(picture, (0, 0), dice.ratio(0.002, 0.016) * card_height)
    if dice.chance(0.1):
        picture = smeared(picture, dice.gauss(0, 0.025) * card_height, dice.gauss(0, 0.025) * card_height)
    if dice.chance(0.25):
        edge = dice.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + edge, cv2.GaussianBlur(picture, (0, 0), dice.uniform(1, 2.5)), -edge, 0)
    if dice.chance(0.6):
        grain = dice.randint(1, 2)
        noise = dice.arrays.standard_normal((height // grain, width // grain), dtype=np.float32) * dice.ratio(1, 7)
        picture = cv2.add(
            picture, cv2.cvtColor(cv2.resize(noise, (width, height)), cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U
        )
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(40, 92)])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
