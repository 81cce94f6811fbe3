"""Words drawn into a picture.

Pillow shapes Arabic and Hindi only if the system has FriBiDi, which its wheels do not bring. So a line is put in order
here, and HarfBuzz shapes and draws each piece of it in a font that has its letters.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np
import uharfbuzz as hb
from bidi import get_display
from PIL import Image

from tablecam.calls.tones import Tone
from tablecam.media.exports.fonts import font_for, has, shipped_font
from tablecam.picture import Picture
from tablecam.words.bidi import unmarked
from tablecam.words.language import current

Rgb = tuple[int, int, int]
COLOURS: dict[Tone, Rgb] = {
    "foul": (255, 120, 110),
    "race": (245, 196, 105),
    "unsure": (245, 196, 105),
    "camera": (245, 196, 105),
    "question": (156, 196, 255),
    "stall": (156, 196, 255),
    "win": (132, 223, 178),
}
INK, SOFT, GROUND = (236, 240, 236), (162, 174, 167), (16, 21, 19)
LINE_SPACING = 1.4
"""From line to line, in letter heights."""
SMALLEST_LETTER = 6
"""Pixels of letter height below which a long line is not shrunk."""
BRACKETS = dict(zip("()[]{}<>«»", ")(][}{><»«", strict=True))
TAG = "\N{VARIATION SELECTOR-1}\N{VARIATION SELECTOR-2}"
"""python-bidi does not mirror brackets. These two marks follow one, and come out reversed if it needs mirroring."""

LEFTWARD_WORD = re.compile("((?:(?![\\d\u066b\u066c])[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]\u200c?\u200d?)+)")
"""Letters of a script that runs from right to left, with their marks and joiners. Its numbers run the other way."""
LINE_MIDDLE = 0.35
"""From the baseline up to the middle of a line, in letter heights."""

TextLine = tuple[str, Rgb]


@dataclass(frozen=True)
class Glyph:
    """Lengths are in letter heights."""

    font: hb.Font
    number: int
    """In its font. 0 is the box that stands for a missing letter."""
    advance: float
    offset: tuple[float, float]


def band(width: int, letter: int, rows: int, lines: Sequence[TextLine]) -> Picture:
    """Room for so many `rows`, with letters so many pixels high. A line that is too long is set smaller."""
    pitch, leftward = round(letter * LINE_SPACING), current().direction == "rtl"
    height = (pitch * rows + letter) // 2 * 2
    image = Image.new("RGB", (width, height), GROUND)
    for row, (words, colour) in enumerate(lines):
        if not (glyphs := shaped(words)):
            continue
        length = _length(glyphs)
        size = max(SMALLEST_LETTER, min(letter, (width - 2 * letter) / (length or 1)))
        start = width - letter - size * length if leftward else letter
        baseline = round(letter // 2 + pitch * row + pitch // 2 + LINE_MIDDLE * size)
        image.paste(colour, mask=_cover(glyphs, size, (start, height - baseline), image.size))
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)


def wrapped(words: str, width: int, letter: int) -> list[str]:
    """As lines that fit a band. A name or a card that is kept apart from its line is not broken."""
    lines: list[str] = []
    for word in re.findall("(?:\u2068[^\u2069]*\u2069|\\S)+", words):
        if lines and letter * _length(shaped(f"{lines[-1]} {word}")) <= width - 2 * letter:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def as_drawn(words: str) -> str:
    """The letters from left to right."""
    tagged = "".join(letter + TAG * (letter in BRACKETS) for letter in words)
    ordered = str(get_display(tagged, base_dir="R" if current().direction == "rtl" else "L"))
    mirrored = re.sub(f"{TAG[::-1]}(.)", lambda found: BRACKETS.get(found[1], found[1]), ordered)
    return unmarked(mirrored.replace(TAG, ""))


def shaped(words: str) -> list[Glyph]:
    """From left to right."""
    glyphs = []
    for piece, direction in _pieces(as_drawn(words)):
        font, buffer = _font_of(piece) or shipped_font(), hb.Buffer()
        buffer.add_str(piece)
        buffer.direction = direction
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        em = font.face.upem
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append(Glyph(font, info.codepoint, place.x_advance / em, (place.x_offset / em, place.y_offset / em)))
    return glyphs


def _pieces(drawn: str) -> Iterator[tuple[str, str]]:
    """Each runs one way and in one font, and is in the order in which it is read. Joined letters stay together."""
    for number, part in enumerate(LEFTWARD_WORD.split(drawn)):
        if number % 2:
            yield "".join(reversed(_with_marks(part))), "rtl"
            continue
        for _shipped, letters in groupby(part, lambda letter: _shows(letter) and has(shipped_font(), letter)):
            run = "".join(letters)
            yield from ((piece, "ltr") for piece in ([run] if _font_of(run) else run))


def _with_marks(word: str) -> list[str]:
    """Each letter with its marks, which python-bidi leaves after it when it turns a word round."""
    letters: list[str] = []
    for sign in word:
        letters += [letters.pop() + sign if letters and unicodedata.category(sign) == "Mn" else sign]
    return letters


def _font_of(piece: str) -> hb.Font | None:
    return font_for("".join(sorted(set(filter(_shows, piece)))))


def _shows(letter: str) -> bool:
    """A joiner does not, so a font need not have it."""
    return unicodedata.category(letter) != "Cf"


def _length(glyphs: list[Glyph]) -> float:
    return sum(glyph.advance for glyph in glyphs)


def _cover(glyphs: list[Glyph], size: float, start: tuple[float, float], area: tuple[int, int]) -> Image.Image:
    """How much of each pixel the letters cover. `start` counts from the bottom left, as HarfBuzz does."""
    drawing, (x, y) = hb.RasterDraw(), start
    drawing.extents = hb.RasterExtents(0, 0, *area, area[0])
    for glyph in glyphs:
        scale = size / glyph.font.face.upem
        drawing.transform = (scale, 0, 0, scale, x + size * glyph.offset[0], y + size * glyph.offset[1])
        drawing.draw_glyph(glyph.font, glyph.number)
        x += size * glyph.advance
    image = drawing.render()
    return Image.frombytes("L", area, image.buffer, "raw", "L", image.extents.stride, -1)
