"""Openly licensed art that makes drawn scenes richer. datasets/README.md credits it.

Training needs it. The simulator draws everything by itself where it is absent.
"""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from tablecam.art.paint import resized, trimmed
from tablecam.picture import Picture

SHARE = Path("/usr/share")
# Each sheet with the letters on its ace, jack, queen and king.
SHEETS = {
    **dict.fromkeys(["anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "bonded", "dondorf"], "AJQK"),
    **dict.fromkeys(["gnomangelo", "neoclassical", "orell", "ornamental", "paris", "plastic", "tigullio"], "AJQK"),
    **dict.fromkeys(["berlin", "lattmann", "rheinland"], "ABDK"),
    "ancient_french": "1VDR",
    "slavic_costumes": "ТBДK",
}
FONT_FOLDERS = [
    "b612",
    "bebas-neue",
    "courier-prime",
    "dosis",
    "gemunu-libre",
    "league-spartan",
    "ocr-b",
    "play",
    "roboto",
    "urw-base35",
    "yanone-kaffeesatz",
    "crosextra",
    "dejavu",
    "fonts-oldstandard",
    "freefont",
    "liberation2",
    "open-sans",
    "opendin",
    "paratype",
    "quicksand",
    "routed-gothic",
]
UNLIKE_AN_INDEX = ("ital", "obli", "light", "thin", "math", "symbol", "d050", "z003", "hair", "ocrb", "-it.")


@dataclass(frozen=True)
class Sheet:
    """A whole printed deck: thirteen columns, a row for each suit, and a last row with two jokers and a back."""

    name: str
    letters: str
    picture: Picture

    def cell(self, row: int, column: int) -> Picture:
        height, width = self.picture.shape[0] / 5, self.picture.shape[1] / 13
        top, left = round(row * height), round(column * width)
        return self.picture[top + 4 : top + int(height) - 4, left + 4 : left + int(width) - 4]

    def pips(self) -> dict[str, Picture]:
        """The middle pip of each three."""
        masks = {}
        for row, suit in enumerate("CDHS"):
            three = self.cell(row, 2)
            height, width = three.shape[:2]
            ink = 255 - three[int(0.36 * height) : int(0.64 * height), int(0.28 * width) : int(0.72 * width), 1]
            masks[suit] = trimmed(np.clip((ink.astype(np.float32) - 45) * 3, 0, 255).astype(np.uint8))
        return masks


@dataclass(frozen=True)
class Art:
    sheets: list[Sheet] = field(default_factory=list)
    fonts: list[Path] = field(default_factory=list)
    things: list[Picture] = field(default_factory=list)
    photos: list[Picture] = field(default_factory=list)


def _sheet(name: str, cache: Path) -> Sheet:
    drawn = cache / f"{name}.png"
    if not drawn.exists():
        source = SHARE / "aisleriot" / "cards" / f"{name}.svgz"
        subprocess.run(["rsvg-convert", "-w", "2600", "-b", "white", "-o", drawn, source], check=True)
    return Sheet(name, SHEETS[name], np.asarray(cv2.imread(str(drawn))))


def _shrunk(paths: list[Path], side: int, mode: int) -> list[Picture]:
    pictures = [picture for path in sorted(paths) if (picture := cv2.imread(str(path), mode)) is not None]
    return [resized(p, *(np.array(p.shape[1::-1]) * side / max(p.shape[:2]))) for p in pictures if p.dtype == np.uint8]


def load_art(cache: Path) -> Art:
    """Read the Debian packages that datasets/packages.txt lists."""
    stamps = [path for path in (SHARE / "tuxpaint" / "stamps").rglob("*.png") if "symbols" not in path.parts]
    wallpapers = [path for path in (SHARE / "backgrounds" / "mate").rglob("*.jpg") if "x" not in path.stem]
    fonts = [
        path
        for folder in FONT_FOLDERS
        for path in sorted((SHARE / "fonts").glob(f"*/{folder}/**/*.?tf"))
        if not any(word in path.name.lower() for word in UNLIKE_AN_INDEX)
    ]
    if not (stamps and wallpapers and fonts and (SHARE / "aisleriot").exists()):
        raise FileNotFoundError("The training art is missing. Install the packages in datasets/packages.txt.")
    cache.mkdir(parents=True, exist_ok=True)
    things = [thing for thing in _shrunk(stamps, 200, cv2.IMREAD_UNCHANGED) if thing.shape[2:] == (4,)]
    return Art([_sheet(name, cache) for name in SHEETS], fonts, things, _shrunk(wallpapers, 1200, cv2.IMREAD_COLOR))
