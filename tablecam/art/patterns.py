"""Ornament, shared by card backs, picture cards and tablecloths."""

import cv2
import numpy as np

from tablecam.art.paint import blank, resized
from tablecam.art.rng import Colour, Rng
from tablecam.picture import Picture


def doodle(rng: Rng, paper: Picture, inks: list[Colour], marks: int, size: float, pen: int = 1) -> None:
    """Scatter arcs, lines and filled shapes about `size` pixels across."""
    height, width = paper.shape[:2]
    for _ in range(marks):
        x, y, ink, kind = rng.randrange(width), rng.randrange(height), rng.choice(inks), rng.random()
        if kind < 0.55:
            axes = round(rng.uniform(0.2, 1) * size), round(rng.uniform(0.2, 1) * size)
            fill = -1 if kind < 0.12 else pen
            cv2.ellipse(paper, (x, y), axes, rng.uniform(0, 180), 0, rng.uniform(150, 420), ink, fill, cv2.LINE_AA)
        else:
            points = (rng.arrays.uniform(-size, size, (rng.randint(2, 4), 2)) + np.array([x, y])).astype(np.int32)
            if kind < 0.8:
                cv2.polylines(paper, [points], False, ink, pen, cv2.LINE_AA)
            else:
                cv2.fillPoly(paper, [points], ink, cv2.LINE_AA)


def kaleidoscope(quarter: Picture) -> Picture:
    half = np.hstack([quarter, quarter[:, ::-1]])
    return np.vstack([half, half[::-1]])


def repeated(rng: Rng, width: int, height: int, ground: Colour, inks: list[Colour], step: int) -> Picture:
    """A motif that repeats every two `step` pixels: a lattice, checks or a small ornament."""
    tile, kind = blank(step, step, ground), rng.random()
    if kind < 0.3:
        cv2.line(tile, (0, 0), (step, step), inks[0], max(1, round(step * rng.uniform(0.08, 0.35))), cv2.LINE_AA)
    elif kind < 0.45:
        band = max(1, round(step * rng.uniform(0.1, 0.6)))
        tile[:band] = tile[:band] // 2 + np.array(inks[0], np.uint8) // 2
        tile[:, :band] = tile[:, :band] // 2 + np.array(inks[-1], np.uint8) // 2
    else:
        doodle(rng, tile, inks, rng.randint(2, 4 + step // 4), step / rng.uniform(2, 5), 1 + step // 30)
    tile = kaleidoscope(tile)
    return np.tile(tile, (height // len(tile) + 1, width // len(tile) + 1, 1))[:height, :width].copy()


def figure(rng: Rng, width: int, height: int, paper: Colour) -> Picture:
    """A double-headed court figure, for when no printed art is at hand."""
    inks: list[Colour] = [(40, 35, 200), (40, 190, 235), (130, 60, 30), (25, 25, 25), paper]
    half = blank(120, 100, paper)
    robe = blank(120, 100, rng.choice(inks[:3]))
    doodle(rng, robe, inks, 90, 16, 2)
    outline = np.array(
        [[0, 100], [rng.randint(0, 14), 62], [42, 46], [84, 46], [rng.randint(106, 120), 62], [120, 100]]
    )
    mask = cv2.fillPoly(np.zeros((100, 120), np.uint8), [outline], (1,)).astype(bool)
    half[mask] = robe[mask]
    x = rng.randint(58, 70)
    cv2.ellipse(half, (x, 36), (21, 19), 0, 0, 360, rng.choice(inks[1:4]), -1, cv2.LINE_AA)
    cv2.ellipse(half, (x - 3, 36), (13, 17), 0, 0, 360, paper, -1, cv2.LINE_AA)
    for dx, dy in ((-9, 32), (2, 32), (-4, 44)):
        cv2.line(half, (x + dx - 2, dy), (x + dx + 3, dy), inks[3], 1, cv2.LINE_AA)
    crown = np.array([[-17, 20], [-24, 2], [-9, 10], [0, 1], [9, 10], [24, 2], [17, 20]]) + np.array([x, 0])
    cv2.fillPoly(half, [crown], rng.choice(inks[:2]), cv2.LINE_AA)
    cv2.line(half, (108, 5), (104, 80), inks[2], 3, cv2.LINE_AA)
    return resized(np.vstack([half, half[::-1, ::-1]]), width, height)
