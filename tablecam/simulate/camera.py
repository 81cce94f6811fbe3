"""What the camera adds to a drawn picture: its own motion, focus, exposure and noise. Most is done to luma alone."""

import math

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture
from tablecam.simulate.look import Hardship, Look

SHUTTER = 1 / 90
"""Seconds for which each frame is exposed in full light. Dimmer light lengthens it, up to the whole frame."""
SWAY, KNOCK = 0.018, 0.045
"""How far the picture moves, as parts of its height."""
KNOCK_LASTS = 0.25
FLICKER = 0.14
"""The depth of the bands that a mains lamp rolls through the picture."""
OUT_OF_FOCUS = 0.06
"""The width of the blur at its worst, in card heights."""
BLACK = 16
NOISE_ROWS = 64


def margin_for(look: Look) -> int:
    """Pixels to draw beyond the picture, so that a moving camera finds table there."""
    shift = SWAY * (Hardship.SWAY in look.hardships) + KNOCK * (Hardship.KNOCK in look.hardships)
    return 2 * math.ceil(shift * look.size[1] * 0.8)


def shutter_for(look: Look) -> float:
    return min(SHUTTER / look.light, 1 / look.rate)


class Camera:
    def __init__(self, seed: int, look: Look, card: float, duration: float) -> None:
        dice = self._dice = Dice(seed + 3)
        self._look, self._card, self._margin, (width, height) = look, card, margin_for(look), look.size
        grain = dice.arrays.standard_normal((height + NOISE_ROWS, width + NOISE_ROWS), dtype=np.float32)
        self._noise = np.clip(128.5 + grain * look.noise / math.sqrt(look.light), 0, 255).astype(np.uint8)
        across, down = np.meshgrid(np.linspace(-1, 1, 32), np.linspace(-1, 1, 18))
        fall = dice.uniform(0.03, 0.1) * ((across - dice.uniform(-0.4, 0.4)) ** 2 + down**2)
        self._lamp = np.rint(cv2.resize(255 * (1 - fall), look.size, interpolation=cv2.INTER_LINEAR)).astype(np.uint8)
        self._knocked, self._knock_way = duration * dice.uniform(0.35, 0.6), dice.uniform(0, math.tau)
        self._blurs = [(duration * dice.uniform(*part), dice.uniform(1.5, 4)) for part in ((0.2, 0.35), (0.55, 0.7))]
        self._band = height // 3
        if Hardship.FLICKER in look.hardships:
            rows = 1 - FLICKER * (1 + np.sin(np.arange(height + self._band) * math.tau / self._band)) / 2
            self._bands = np.repeat((255 * rows).astype(np.uint8)[:, None], width, 1)

    def frame(self, t: float, picture: Picture) -> Frame:
        hardships, (width, height) = self._look.hardships, self._look.size
        planes = cv2.cvtColor(picture, cv2.COLOR_BGRA2YUV_I420)
        rows, columns = picture.shape[:2]
        luma, (u, v) = planes[:rows], planes[rows:].reshape(2, rows // 2, columns // 2)
        if self._margin:
            shake = self._shake(t)
            luma = cv2.warpAffine(luma, shake, (width, height), borderMode=cv2.BORDER_REPLICATE)
            half = shake * (1, 1, 0.5), (width // 2, height // 2)
            u, v = (cv2.warpAffine(plane, *half, borderMode=cv2.BORDER_REPLICATE) for plane in (u, v))
        if Hardship.LOST_FOCUS in hardships and (reach := self._blur(t)):
            luma = cv2.blur(luma, (2 * reach + 1,) * 2)
            u, v = (cv2.blur(plane, (reach | 1,) * 2) for plane in (u, v))
        luma = cv2.multiply(luma, self._lamp, scale=1 / 255)
        if Hardship.FLICKER in hardships:
            luma = cv2.multiply(luma, self._bands[round(t * 2.7 * self._band) % self._band :][:height], scale=1 / 255)
        x, y = self._dice.randrange(NOISE_ROWS), self._dice.randrange(NOISE_ROWS)
        gain = 1 + 0.01 * self._look.noise * math.sin(0.8 * t)  # automatic exposure never quite settles
        luma = cv2.addWeighted(luma, gain, self._noise[y : y + height, x : x + width], 1, BLACK * (1 - gain) - 128)
        return Frame(t, luma, u, v)

    def _blur(self, t: float) -> int:
        worst = max(min(1, 3 * (t - start), 3 * (start + lasts - t)) for start, lasts in self._blurs)
        return round(max(0, worst) * OUT_OF_FOCUS * self._card / 2)

    def _shake(self, t: float) -> Array:
        hardships, (width, height) = self._look.hardships, self._look.size
        x = y = degrees = 0.0
        if Hardship.SWAY in hardships:
            x = SWAY * (0.7 * math.sin(0.9 * t) + 0.3 * math.sin(2.9 * t + 1))
            y = SWAY * (0.7 * math.sin(0.7 * t + 2) + 0.3 * math.sin(3.7 * t))
            degrees = 0.5 * math.sin(0.6 * t)
        if Hardship.KNOCK in hardships and t > self._knocked:
            since = (t - self._knocked) / KNOCK_LASTS
            moved = 1 - math.exp(-3 * since) * math.cos(7 * since)
            x, y = x + moved * KNOCK * math.cos(self._knock_way), y + moved * KNOCK * math.sin(self._knock_way)
            degrees += 1.5 * moved
        shake = cv2.getRotationMatrix2D((width / 2 + self._margin, height / 2 + self._margin), degrees, 1)
        shake[:, 2] += np.array([x, y]) * height - self._margin
        return shake
