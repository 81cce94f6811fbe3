"""Surfaces made of oblongs, which are easily taken for face-down cards."""

import cv2
import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Picture


def draw_floor(rng: Rng, width: int, height: int) -> Picture:
    """Parquet, or tiles with grout between them. Rows are in line or staggered."""
    wooden = rng.chance(0.55)
    tall = round(rng.log_uniform(30, 200))
    wide = max(4, round(tall * (rng.log_uniform(0.08, 0.8) if wooden else rng.choice([1, 1, 0.5, 0.7]))))
    colour = np.array(rng.colour((0.03, 0.11), (0.25, 0.8), (0.3, 0.95)) if wooden else rng.colour(), np.float32)
    joint = colour * rng.uniform(0.3, 0.9) if wooden else np.array(rng.colour(saturation=(0, 0.2)))
    gap, spread, stagger = rng.randint(1, 2 if wooden else 7), rng.uniform(0.02, 0.2), rng.choice([0, 0, 0.5])
    floor = np.empty((height, width, 3), np.uint8)
    for row, top in enumerate(range(0, height, tall)):
        tone = 1.0
        for left in range(-round(wide * stagger * (row % 2)), width, wide):
            if rng.chance(0.6):  # neighbours of one tone make a block of a card's shape
                tone = rng.gauss(1, spread)
            corners = (left, top), (left + wide, top + tall)
            cv2.rectangle(floor, *corners, (colour * tone * rng.gauss(1, 0.03)).tolist(), -1)
            cv2.rectangle(floor, *corners, joint.tolist(), gap)
    grain = rng.clouds(width, height, width // 2, height // (25 if wooden else 2)) * rng.uniform(0.005, 0.07)
    return cv2.multiply(
        floor, cv2.cvtColor(cv2.convertScaleAbs(1 + grain, None, 128), cv2.COLOR_GRAY2BGR), scale=1 / 128
    )
