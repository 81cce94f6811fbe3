"""Who brought a card, and when, from the last second of the table around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.vision.networks import Networks, softmax

FRAMES, SIDE = 16, 48
_NEAR, _FAR = 15.6, 8.0
_STEPS = (np.arange(SIDE) + 0.5) * 2 / SIDE - 1
_EVEN = _STEPS + 1j * _STEPS[:, None]
AROUND = (_EVEN * (_NEAR + _FAR * np.abs(_EVEN) ** 2)).astype(np.complex64)
"""The place of each pixel, in centimetres from the card, with the camera towards the imaginary axis. The middle is
seen closely, for the card, and the edges coarsely, for the arms."""
STEEPEST = 3.0
_UNSEEN = (0, 128, 128)
_CHANGE = np.array([[1.0, 2.0, 2.0]], np.float32)
_WHERE = (np.dstack([np.abs(_EVEN) / 1.5, np.abs(_EVEN.real), (_EVEN.imag + 1) / 2]) * 255).astype(np.uint8)
"""Convolutions do not know where they are, and the scale differs from place to place."""


@dataclass(frozen=True, eq=False)
class Approach:
    bearing: complex
    """Towards whoever brought it, in the axes of `AROUND`. Its length is in natural units of log odds."""
    turned: float
    """The log odds that it was turned over from a face-down pile nearby."""
    came: Array
    """The probability that it was down before the first picture, and that it first lay there in each later one."""


def clip(pictures: Sequence[Picture], pixels: Array, outline: Quad, slant: float) -> Picture:
    """What the network is shown: pairs of frames with how each has changed, and last the card that is asked about.

    `pictures` are in Y, U and V, oldest first, and show `AROUND` at these `pixels`. `outline` is in its centimetres.
    `slant` is how far the card is from the foot of the camera, against the camera's height.
    """
    frames = [cv2.remap(each, pixels, None, cv2.INTER_LINEAR, borderValue=_UNSEEN) for each in pictures[-FRAMES - 1 :]]
    column = np.concatenate(frames[:1] * (FRAMES + 1 - len(frames)) + frames)
    change = cv2.transform(cv2.absdiff(column[SIDE:], column[:-SIDE]), _CHANGE)
    pairs = cv2.merge([column[SIDE:], change]).reshape(-1, 2, SIDE, SIDE, 4)
    corners = outline[:, 0] + 1j * outline[:, 1]
    sides = np.roll(corners, -1) - corners
    depth = np.min((((AROUND[..., None] - corners) / sides).imag * np.abs(sides)) * np.sign(_turn(sides)), 2)
    card = (np.clip(depth + 0.5, 0, 1) * 255).astype(np.uint8)
    tilt = np.full_like(card, round(255 * min(1, slant / STEEPEST)))
    question = np.dstack([frames[-1], card, tilt, _WHERE])
    return np.concatenate([np.concatenate([pairs[:, 0], pairs[:, 1]], 3), question[None]])


def approach(networks: Networks, shown: Picture) -> Approach:
    answers = networks.approach(shown)
    return Approach(complex(*answers[:2].tolist()), float(answers[2]), softmax(answers[3 : 4 + FRAMES]))


def _turn(sides: Array) -> float:
    return float((sides[1] / sides[0]).imag)
