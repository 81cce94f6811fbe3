"""Seeded chance, for numbers, colours and noise."""

import colorsys
import math
import random
from typing import TypeAlias

import cv2
import numpy as np

from tablecam.picture import Picture

Colour: TypeAlias = tuple[float, float, float]


class Rng(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(seed)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        """A value between the two, with every doubling as likely as any other."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def colour(
        self,
        hue: tuple[float, float] = (0, 1),
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (0.1, 1),
    ) -> Colour:
        red, green, blue = colorsys.hsv_to_rgb(self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value))
        return 255 * blue, 255 * green, 255 * red

    def clouds(self, width: int, height: int, across: int, down: int) -> Picture:
        """Smooth noise of about unit strength, with so many bumps across and down."""
        coarse = self.arrays.standard_normal((max(2, down), max(2, across)), dtype=np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
