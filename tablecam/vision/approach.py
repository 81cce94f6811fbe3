"""Who brought a card, whether it was flipped and whether it is down, from the last second of the table around it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.picture import Array, Picture
from tablecam.vision.networks import Networks

FRAMES, SIDE = 16, 48
_NEAR, _FAR = 15.6, 8.0
_STEPS = (np.arange(SIDE) + 0.5) * 2 / SIDE - 1
_EVEN = _STEPS + 1j * _STEPS[:, None]
AROUND = (_EVEN * (_NEAR + _FAR * np.abs(_EVEN) ** 2)).astype(np.complex64)
"""The place of each pixel, in centimetres from the card, with the camera towards the imaginary axis. The middle is
seen closely, for the card, and the edges coarsely, for the arms."""
STEEPEST = 3.0
TURNED_IN_TRAINING, DOWN_IN_TRAINING = -2.0, 1.4
"""The log odds of each among the sketches."""
_UNSEEN = (0, 128, 128)
_CHANGE = np.array([[1.0, 2.0, 2.0]], np.float32)
_WHERE = (np.dstack([np.abs(_EVEN) / 1.5, np.abs(_EVEN.real), (_EVEN.imag + 1) / 2]) * 255).astype(np.uint8)
"""Convolutions do not know where they are, and the scale differs from place to place."""


class Approach(NamedTuple):
    bearing: complex
    """Towards whoever brought it, in the axes of `AROUND`. Its length is in natural units of log odds."""
    turned: float
    """The log likelihood ratio for its having been turned over from a face-down pile nearby."""
    down: float
    """The same for its lying on the table by now."""


def clip(pictures: Sequence[Picture], pixels: Array, corners: Array, slant: float) -> Picture:
    """What the network is shown: pairs of frames with how each has changed, and last the card that is asked about.

    `pictures` are in Y, U and V, oldest first, and show `AROUND` at these `pixels`. The card's `corners` are places
    like those. `slant` is how far it is from the foot of the camera, against the camera's height.
    """
    grid = cv2.convertMaps(pixels, np.empty(0), cv2.CV_16SC2)
    frames = [cv2.remap(each, *grid, cv2.INTER_LINEAR, borderValue=_UNSEEN) for each in pictures[-FRAMES - 1 :]]
    frames = frames[:1] * (FRAMES + 1 - len(frames)) + frames
    before, first, second = (np.concatenate(frames[start : start + FRAMES : 2]) for start in range(3))
    changes = [cv2.transform(cv2.absdiff(*pair), _CHANGE) for pair in ((before, first), (first, second))]
    pairs = cv2.merge([first, changes[0], second, changes[1]]).reshape(-1, SIDE, SIDE, 8)
    sides = np.roll(corners, -1) - corners
    inward = (sides / np.abs(sides) * np.sign((sides[1] / sides[0]).imag)).conj().astype(np.complex64)
    depth = ((AROUND - corners.astype(np.complex64)[:, None, None]) * inward[:, None, None]).imag.min(0)
    card = (np.clip(depth + 0.5, 0, 1) * 255).astype(np.uint8)
    tilt = np.full_like(card, round(255 * min(1, slant / STEEPEST)))
    return np.concatenate([pairs, cv2.merge([frames[-1], card, tilt, _WHERE])[None]])


def approach(networks: Networks, shown: Picture) -> Approach:
    x, y, turned, down = networks.approach(shown)[:4].tolist()
    return Approach(complex(x, y), turned - TURNED_IN_TRAINING, down - DOWN_IN_TRAINING)
