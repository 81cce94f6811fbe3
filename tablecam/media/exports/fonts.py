"""The font for some letters: the one that ships with tablecam, or else one of the system's that has them."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import platformdirs
import uharfbuzz as hb

FONT = Path(__file__).with_name("DejaVuSans.ttf")
"""It has the suit signs, and Latin, Greek, Cyrillic, Hebrew and Arabic letters."""
FONT_ENDINGS = (".ttf", ".otf", ".ttc")
STYLED = ("bold", "italic", "oblique", "light", "thin", "black", "mono", "lastresort")
"""Words in the names of files that are tried last. macOS's Last Resort has every letter, but only as a box."""


@cache
def shipped_font() -> hb.Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(FONT)))


def has(font: hb.Font, letters: str) -> bool:
    return all(font.get_nominal_glyph(ord(letter)) for letter in letters)


@cache
def font_for(letters: str) -> hb.Font | None:
    """None if no one font has them all."""
    if has(shipped_font(), letters):
        return shipped_font()
    return next((font for font in _system_fonts() if has(font, letters) and _has_outline(font, letters[0])), None)


def _has_outline(font: hb.Font, letter: str) -> bool:
    """Some fonts hold only bitmaps, or outlines in a form of their maker's own."""
    drawing = hb.RasterDraw()
    drawing.transform = (16 / font.face.upem, 0, 0, 16 / font.face.upem, 0, 0)
    drawing.draw_glyph(font, font.get_nominal_glyph(ord(letter)))
    image = drawing.render()
    return bool(image and any(image.buffer))


def _system_fonts() -> Iterator[hb.Font]:
    files = [path for folder in _folders() for path in folder.rglob("*") if path.suffix.lower() in FONT_ENDINGS]
    for path in sorted(
        files,
        key=lambda path: ([word in path.name.lower() for word in STYLED][::-1], "sans" not in path.name.lower(), path),
    ):
        try:
            blob = hb.Blob.from_file_path(path)
        except hb.HarfBuzzError:
            continue
        yield hb.Font(hb.Face(blob))


def _folders() -> list[Path]:
    if sys.platform == "win32":
        return [
            Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
            platformdirs.user_data_path() / "Microsoft/Windows/Fonts",
        ]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), Path.home() / "Library/Fonts"]
    return [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), platformdirs.user_data_path() / "fonts"]
