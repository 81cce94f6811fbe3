"""Words drawn into a picture, alike on every system.

Pillow shapes Arabic only if the system has FriBiDi, which its wheels do not bring. So the letters are joined and put
in order here, and Pillow only draws them from left to right.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from arabic_reshaper import reshape
from bidi import get_display
from PIL import Image, ImageDraw, ImageFont

from tablecam.calls.tones import Tone
from tablecam.language import current
from tablecam.picture import Picture
from tablecam.writing import unmarked

FONT = Path(__file__).with_name("DejaVuSans.ttf")
"""It has the suit signs, and Latin, Greek, Cyrillic, Hebrew and Arabic letters."""
Colour = tuple[int, int, int]
COLOURS: dict[Tone, Colour] = {
    "foul": (255, 120, 110),
    "race": (245, 196, 105),
    "unsure": (245, 196, 105),
    "camera": (245, 196, 105),
    "question": (156, 196, 255),
    "stall": (156, 196, 255),
    "win": (132, 223, 178),
}
INK, SOFT, GROUND = (236, 240, 236), (162, 174, 167), (16, 21, 19)
PITCH = 1.4
"""From line to line, in letter heights."""
SMALLEST = 6
BRACKETS = dict(zip("()[]{}<>«»", ")(][}{><»«", strict=True))
TAG = "\N{VARIATION SELECTOR-1}\N{VARIATION SELECTOR-2}"
"""python-bidi does not mirror brackets. These two marks follow one, and come out reversed if it needs mirroring."""

Line = tuple[str, Colour]


def band(width: int, letter: int, rows: int, lines: Sequence[Line]) -> Picture:
    """Room for so many `rows`, with letters so many pixels high. A line that is too long is set smaller."""
    pitch, leftward = round(letter * PITCH), current().direction == "rtl"
    image = Image.new("RGB", (width, (pitch * rows + letter) // 2 * 2), GROUND)
    pen = ImageDraw.Draw(image)
    for row, (words, colour) in enumerate(lines):
        glyphs = as_drawn(words)
        overflow = _font(letter).getlength(glyphs) / (width - 2 * letter)
        font = _font(max(SMALLEST, int(letter / overflow)) if overflow > 1 else letter)
        place = width - letter if leftward else letter, letter // 2 + pitch * row + pitch // 2
        pen.text(place, glyphs, colour, font, anchor="rm" if leftward else "lm")
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)


def wrapped(words: str, width: int, letter: int) -> list[str]:
    """As lines that fit a band. A name or a card that is kept apart from its line is not broken."""
    lines: list[str] = []
    for word in re.findall("(?:\u2068[^\u2069]*\u2069|\\S)+", words):
        if lines and _font(letter).getlength(as_drawn(f"{lines[-1]} {word}")) <= width - 2 * letter:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def as_drawn(words: str) -> str:
    """The letters in their joined forms, from left to right."""
    tagged = "".join(letter + TAG * (letter in BRACKETS) for letter in reshape(words))
    ordered = str(get_display(tagged, base_dir="R" if current().direction == "rtl" else "L"))
    mirrored = re.sub(f"{TAG[::-1]}(.)", lambda found: BRACKETS.get(found[1], found[1]), ordered)
    return unmarked(mirrored.replace(TAG, ""))


@lru_cache(maxsize=16)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)
