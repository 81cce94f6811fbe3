"""The four suit signs, and where they stand on a number card."""

import cv2
import numpy as np

from tablecam.art.paint import trimmed
from tablecam.art.rng import Rng
from tablecam.picture import Array, Picture

_FOUR = [(x, y) for x in (-1.0, 1.0) for y in (-1.0, 1.0)]
_SIX = [*_FOUR, (-1.0, 0.0), (1.0, 0.0)]
_EIGHT = [*_FOUR, *((x, y / 3) for x, y in _FOUR)]
_LAYOUTS: dict[int, list[list[tuple[float, float]]]] = {
    2: [[(0, -1), (0, 1)]],
    3: [[(0, -1), (0, 0), (0, 1)]],
    4: [_FOUR],
    5: [[*_FOUR, (0, 0)]],
    6: [_SIX],
    7: [[*_SIX, (0, -0.5)]] * 7 + [[*_SIX, (0, 0)]],
    8: [[*_SIX, (0, -0.5), (0, 0.5)]] * 4 + [_EIGHT],
    9: [[*_EIGHT, (0, 0)]] * 7 + [[*_EIGHT, (0, -2 / 3)]],
    10: [[*_EIGHT, (0, -2 / 3), (0, 2 / 3)]],
}


def layouts(rng: Rng) -> dict[int, list[tuple[float, float]]]:
    """For each number, its pips' places from -1 to 1 across and down."""
    return {number: rng.choice(choices) for number, choices in _LAYOUTS.items()}


def _bezier(*points: tuple[float, float]) -> Array:
    t, (a, b, c, d) = np.linspace(0, 1, 16)[:, None], np.array(points)
    return np.asarray((1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d)


def _filled(*halves: Array) -> Picture:
    """Shapes given by their right halves, in a square from -1 to 1."""
    page = np.zeros((112, 112), np.uint8)
    for half in halves:
        outline = np.vstack([half, half[::-1] * (-1, 1)])
        cv2.fillPoly(page, [((outline * 48 + 56) * 16).astype(np.int32)], (255,), cv2.LINE_AA, 4)
    return page


def draw_pips(rng: Rng) -> dict[str, Picture]:
    u = rng.uniform
    shoulder, waist, cleft = u(-0.55, -0.3), u(0.1, 0.55), u(-0.6, -0.35)
    heart = np.vstack([
        _bezier((0, cleft), (0.15, -1.15), (1, -1.15), (1, shoulder)),
        _bezier((1, shoulder), (1, u(0, 0.2)), (waist, u(0.35, 0.55)), (0, 1)),
    ])  # fmt: skip
    foot, hollow = u(0.18, 0.45), u(0, 0.13)
    stem = _bezier((0.04, 0), (0.04, 0.6), (foot / 2, 0.9), (foot, 1))
    side = _bezier((0, -1), (1 / 3 - hollow, -2 / 3 + hollow), (2 / 3 - hollow, -1 / 3 + hollow), (1, 0))
    club, leaf = _filled(stem, np.array([[0.15, -0.4], [0.1, 0], [0.5, 0.1], [0.5, 0.3], [0, 0.25]])), u(0.39, 0.5)
    low = u(0.12, 0.28)
    for x, y in ((0, leaf - 1), (leaf - 1, low), (1 - leaf, low)):
        cv2.circle(club, (round(56 + 48 * x), round(56 + 48 * y)), round(48 * leaf), (255,), -1, cv2.LINE_AA)
    body = u(0.78, 0.88)
    spade = _filled(heart * (1, -body) - (0, 1 - body), stem)
    diamond = _filled(np.vstack([side, side[::-1] * (1, -1)]))
    return {suit: trimmed(mask) for suit, mask in zip("CDHS", (club, diamond, _filled(heart), spade), strict=True)}
