"""Openly licensed art that makes drawn scenes richer. datasets/README.md credits it.

Training needs it. The simulator draws everything by itself where it is absent.
"""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from tablecam.art.paint import resized, trimmed
from tablecam.picture import Picture

SYSTEM_DATA = Path("/usr/share")
CACHE_VERSION = 2
"""Raise it when other art is gathered, so that older caches are passed over."""
SHEET_WIDTH = 2600
"""Pixels across the thirteen cards of a sheet."""
WALLPAPERS = ("mate/nature/*.jpg", "mate/desktop/*.jpg", "mate/abstract/Elephants.jpg", "*_by_*.jpg")
UNLIKE_THINGS = {"symbols", "people"}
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
class DeckSheet:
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
    sheets: list[DeckSheet] = field(default_factory=list)
    fonts: list[Path] = field(default_factory=list)
    things: list[Picture] = field(default_factory=list)
    photos: list[Picture] = field(default_factory=list)


def load_art(cache: Path) -> Art:
    """The art in `cache`, which is filled from the packages in datasets/packages.txt if it is not there yet.

    A filled cache is small, and needs no package: it can be copied to a machine of any system.
    """
    folder = cache / f"art-{CACHE_VERSION}"
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as partial:
            _gather(gathered := Path(partial) / "art")
            gathered.rename(folder)
    return Art(
        [DeckSheet(name, letters, _read(folder / "sheets" / f"{name}.webp")) for name, letters in SHEETS.items()],
        sorted((folder / "fonts").iterdir()),
        [thing for path in sorted((folder / "things").iterdir()) if (thing := _read(path)).shape[2:] == (4,)],
        [_read(path) for path in sorted((folder / "photos").iterdir())],
    )


def _read(path: Path) -> Picture:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))


def _write(path: Path, picture: Picture, side: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    size = np.array(picture.shape[1::-1]) * side / max(picture.shape[:2])
    cv2.imwrite(str(path), resized(picture, *size), [cv2.IMWRITE_WEBP_QUALITY, 90])


def _gather(folder: Path) -> None:
    stamps = [
        path for path in (SYSTEM_DATA / "tuxpaint" / "stamps").rglob("*.png") if not UNLIKE_THINGS & set(path.parts)
    ]
    wallpapers = [path for pattern in WALLPAPERS for path in (SYSTEM_DATA / "backgrounds").glob(pattern)]
    fonts = [
        path
        for name in FONT_FOLDERS
        for path in sorted((SYSTEM_DATA / "fonts").glob(f"*/{name}/**/*.?tf"))
        if not any(word in path.name.lower() for word in UNLIKE_AN_INDEX)
    ]
    if not (stamps and wallpapers and fonts and (SYSTEM_DATA / "aisleriot").exists()):
        raise FileNotFoundError("The training art is missing. Install the packages in datasets/packages.txt.")
    for name in SHEETS:
        source = SYSTEM_DATA / "aisleriot" / "cards" / f"{name}.svgz"
        drawn = subprocess.check_output(["rsvg-convert", "-w", str(SHEET_WIDTH), "-b", "white", source])
        sheet = np.asarray(cv2.imdecode(np.frombuffer(drawn, np.uint8), cv2.IMREAD_COLOR))
        _write(folder / "sheets" / f"{name}.webp", sheet, SHEET_WIDTH)
    for number, path in enumerate(sorted(stamps)):
        if (thing := _read(path)).dtype == np.uint8:
            _write(folder / "things" / f"{number:04}.webp", thing, 200)
    for number, path in enumerate(sorted(wallpapers)):
        _write(folder / "photos" / f"{number:04}.webp", np.asarray(cv2.imread(str(path))), 1200)
    (folder / "fonts").mkdir()
    for path in fonts:
        shutil.copy(path, folder / "fonts")
