"""The letters and figures of a card's index.

Card makers draw shapes that no text font has: a flat-topped 3, a boxy Q, a hooked J, a 10 with a bare stroke.
So a deck's lettering comes from a font, from the strokes below, or from both.
"""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tablecam.art.paint import resized, trimmed
from tablecam.art.rng import Rng
from tablecam.picture import Array, Picture

GLYPH_HEIGHT = 64
"""Pixels."""
# Points on a grid of 10 by 10. "*" rounds a corner, ";" lifts the pen, and what follows "|" is serifs.
OVAL = "0,5 0,0* 10,0* 10,10* 0,10* 0,5"
STROKES = {
    "A": [
        "0,10 5,0 10,10;1.7,7 8.3,7|-1.5,10 2.5,10;7.5,10 11.5,10",
        "0,10 4,0 6,0 10,10;1.5,7 8.5,7|-1,10 2,10;8,10 11,10",
    ],
    "2": [
        "0,2.7 0,0* 10,0* 10,4* 0,7.5* 0,10 10,10|10,10 10,8.3",
        "0,2.7 0,0* 10,0* 10,4* 0,10 10,10|10,10 10,8.3",
        "0,2.5 0,0* 10,0* 10,4.6* 0,6* 0,10 10,10 10,8.4",
    ],
    "3": [
        "0,0 10,0 4,4 10,4* 10,10* 0,10* 0,7.8|0,0 0,1.7",
        "0,1.6 0,0 9.5,0 3.5,4.2 10,3.8* 10,10* 0,10* 0,8",
        "0,2.2 0,0* 9.5,0* 9.5,4.7* 4,4.7;4,4.7 10,4.7* 10,10* 0,10* 0,7.6",
    ],
    "4": ["7.5,10 7.5,0 0,7 10.5,7|5,10 10,10", "7.5,10 7.5,0 6.5,0 0,6.6 0,7.2 10,7.2|5,10 10,10"],
    "5": ["9.5,0 1,0 0.5,4.8 3,3.6* 10,3.6* 10,10* 0,10* 0,7.8", "9.5,0 0,0 0,4 10,4* 10,10* 0,10* 0,8|9.5,0 9.5,1"],
    "6": [
        "9.5,1.8 9.5,0* 0,0* 0,10* 10,10* 10,4* 0,4* 0,7",
        "7.5,0 0,0.5* 0,10* 10,10* 10,4* 0,4* 0,7",
        "7,0 0,4.5* 0,10* 10,10* 10,4* 0.5,4* 0.5,7",
    ],
    "7": ["0,0 10,0 3.5,10|0,0 0,2", "0,1.8 0,0 10,0 4,5.5* 4,10", "0,0 10,0 4.5,5* 3.5,10|1.5,10 6,10"],
    "8": [
        "5,4.6 0.6,4.6* 0.6,0* 9.4,0* 9.4,4.6* 5,4.6;5,4.6 0,4.6* 0,10* 10,10* 10,4.6* 5,4.6",
        "5,4.7 0.5,3.6* 0.5,0* 9.5,0* 9.5,3.6* 0,5.8* 0,10* 10,10* 10,5.8* 5,4.7",
    ],
    "0": [OVAL],
    "I": ["5,0 5,10", "5,0 5,10", "-2,2 5,0 5,10|-2,10 12,10"],
    "1": ["1,2.5 6,0 6,10|1,10 11,10", "2,1 6,0 6,10;1,10 11,10"],
    "J": ["8,0 8,10* 0,10* 0,7|4.5,0 11,0", "7.5,0 7.5,10* 0,10* 0,6.5;4,0 11,0", "8,0 8,10* 1,10|4,0 11,0"],
    "Q": [
        f"{OVAL};5,7 11,11",
        f"{OVAL};-1,7.4 5,6.8* 8,10.5* 12,10",
        f"{OVAL};5,10 6,12* 11,11.5",
        f"{OVAL};3,7.5 7,7.5* 8,10.6* 11,10.6",
    ],
    "K": [
        "0,0 0,10;9,0 0,6.2;3.4,4 9.5,10|-2,0 2.5,0;-2,10 2.5,10;6.5,0 11,0;7,10 11.5,10",
        "0,0 0,10;9,0 1,5 9.5,10|-2,0 2.5,0;-2,10 2.5,10;6.5,0 11,0;7,10 11.5,10",
    ],
    "B": ["0,0 0,10;0,0 9,0* 9,4.7* 0,4.7;0,4.7 10,4.7* 10,10* 0,10|-2,0 0,0;-2,10 0,10"],
    "D": ["0,0 0,10;0,0 10,0* 10,10* 0,10|-2,0 0,0;-2,10 0,10"],
    "R": ["0,0 0,10;0,0 9.5,0* 9.5,5.2* 0,5.2;4.5,5.2 10,10|-2,0 0,0;-2,10 2.5,10;9,10 11.5,10"],
    "H": ["0,0 0,10;10,0 10,10;0,5 10,5|-2,0 2,0;8,0 12,0;-2,10 2,10;8,10 12,10"],
    "V": ["0,0 5,10 10,0|-1.5,0 2.5,0;7.5,0 11.5,0"],
    "E": ["10,0 0,0 0,10 10,10;0,5 7.5,5|-2,0 0,0;-2,10 0,10;10,0 10,2;10,10 10,8"],
    "O": [OVAL],
    "n": ["0,4 0,10;0,7 0,4* 7,4* 7,10"],
    "Д": ["-1,12 -1,10 11,10 11,12;1,10 3,7* 3,0 9,0 9,10"],
    "Т": ["0,0 10,0;5,0 5,10|0,0 0,2;10,0 10,2;2.5,10 7.5,10"],
}
STROKES["9"] = STROKES["6"]


def _curve(stroke: str, roundness: float) -> Array:
    words = stroke.split()
    points = np.array([[float(value) for value in word.rstrip("*").split(",")] for word in words])
    steps, line = np.linspace(0, 1, 8)[:, None], []
    for i, word in enumerate(words):
        if word.endswith("*"):
            before, after = (
                points[i] + (points[j] - points[i]) * (0.5 if "*" in words[j] else 1) for j in (i - 1, i + 1)
            )
            reach = [
                min(1, roundness / max(1e-6, float(np.hypot(*((end - points[i]) * (0.55, 1))))))
                for end in (before, after)
            ]
            start, end = points[i] + (before - points[i]) * reach[0], points[i] + (after - points[i]) * reach[1]
            line += list((1 - steps) ** 2 * start + 2 * steps * (1 - steps) * points[i] + steps**2 * end)
        else:
            line.append(points[i])
    return np.array(line)


@lru_cache(maxsize=4096)
def _printed(font: Path, letter: str) -> Picture:
    page = Image.new("L", (4 * GLYPH_HEIGHT, 3 * GLYPH_HEIGHT))
    ImageDraw.Draw(page).text((GLYPH_HEIGHT, 10), letter, 255, ImageFont.truetype(font, round(GLYPH_HEIGHT * 1.4)))
    return trimmed(np.asarray(page))


class Lettering:
    """One deck's index letters, as masks `GLYPH_HEIGHT` pixels tall."""

    def __init__(self, rng: Rng, fonts: list[Path]) -> None:
        self._font = rng.choice(fonts) if fonts and rng.chance(0.55) else None
        self._drawn = {letter for letter in "3QJI" if rng.chance(0.3)} | set("ДТ")
        self._shape = {letter: rng.choice(shapes) for letter, shapes in STROKES.items()}
        self._shape["9"] = self._shape["6"]
        self._pen = rng.uniform(5, 13)
        self._contrast = rng.uniform(0.4, 1) if rng.chance(0.35) else 1
        self._roundness = rng.uniform(1.3, 5)
        self._serifs = rng.chance(0.65)
        self._bolder = rng.choice([0, 0, 0, 2, 3, 4])
        self._gap = rng.randint(3, 9)
        self._zero = rng.uniform(0.6, 1)
        self._made: dict[str, Picture] = {}

    def __getitem__(self, glyph: str) -> Picture:
        if glyph not in self._made:
            parts = [self._letter(letter) for letter in {"10": "I0"}.get(glyph, glyph)]
            if len(parts) > 1:
                last = resized(parts[1], parts[1].shape[1] * self._zero, GLYPH_HEIGHT * (0.65 if glyph == "Kn" else 1))
                parts = [parts[0], np.pad(last, ((GLYPH_HEIGHT - len(last), 0), (self._gap, 0)))]
            self._made[glyph] = np.hstack(parts)
        return self._made[glyph]

    def _letter(self, letter: str) -> Picture:
        if self._font and letter not in self._drawn:
            mask = _printed(self._font, "1" if letter == "I" else letter)
            if self._bolder:
                mask = trimmed(cv2.dilate(np.pad(mask, 4), np.ones((self._bolder, self._bolder), np.uint8)))
        else:
            mask = self._stroked(letter)
        return resized(mask, mask.shape[1] * GLYPH_HEIGHT / mask.shape[0], GLYPH_HEIGHT)

    def _stroked(self, letter: str) -> Picture:
        body, _, serifs = self._shape[letter].partition("|")
        page = np.zeros((110, 90), np.uint8)
        thin = self._pen * self._contrast
        for strokes, pen in ((body, thin), (serifs if self._serifs else "", thin * 0.75)):
            for stroke in filter(None, strokes.split(";")):
                line = _curve(stroke, self._roundness) * (1.3 if letter == "I" else 3.5, 6.4) + (22, 14)
                cv2.polylines(page, [(line * 16).astype(np.int32)], False, (255,), max(2, round(pen)), cv2.LINE_AA, 4)
        mask = trimmed(cv2.dilate(page, np.ones((1, 1 + round(self._pen - thin)), np.uint8)))
        return cv2.flip(mask, -1) if letter == "9" else mask
