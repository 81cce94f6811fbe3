"""Deck files. Each is a zip of JSON and JPEG pictures, so loading one runs no code. docs/decks.md describes it."""

import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tablecam.decks.learn import Trial, learn
from tablecam.decks.specimen import SIZE, Specimen
from tablecam.errors import BadInputError
from tablecam.home import home, replacing
from tablecam.picture import Array, Picture
from tablecam.rules.cards import DECK
from tablecam.vision.crops import EMBEDDING, GLYPH_RANKS, GLYPHS, SUITS
from tablecam.vision.networks import shipped
from tablecam.vision.reader import SUIT, Lessons, Reader

VERSION = 1
SUFFIX = ".deck"
CODES = (*(card.code for card in DECK), "JOKER", "BACK")
MOST_A_CARD = 5
"""Pictures kept of each card. The newest stay, so that corrections count."""
LARGEST_PART = 2_000_000
"""Bytes in one member of the zip. A real one has a twentieth of that."""
QUALITY = 92
LARGEST_WEIGHT = 1000.0
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    OverflowError,
    RuntimeError,
)
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Deck:
    specimens: list[Specimen]
    lessons: Lessons

    @property
    def pictures(self) -> dict[str, Picture]:
        """The first picture of each card."""
        return {specimen.code: specimen.picture for specimen in reversed(self.specimens)}

    @property
    def missing(self) -> list[str]:
        return missing_from({specimen.code for specimen in self.specimens})


def missing_from(codes: Container[str]) -> list[str]:
    return [card.code for card in DECK if card.code not in codes]


def deck_path(name: str) -> Path:
    name = unicodedata.normalize("NFC", name)
    if not re.fullmatch(r"\w([\w '.-]{0,38}\w)?", name) or ".." in name or _DEVICES.match(name):
        raise BadInputError(
            f"{name!r} cannot be a deck's name. Use up to 40 letters, digits, spaces and dashes, as in kitchen-deck."
        )
    return home() / "decks" / (name + SUFFIX)


def deck_names() -> list[str]:
    return sorted(path.stem for path in (home() / "decks").glob(f"*{SUFFIX}") if not path.name.startswith("."))


def stored_path(name: str) -> Path:
    if not (path := deck_path(name)).is_file():
        known = f"The decks are: {', '.join(deck_names())}." if deck_names() else "`tablecam calibrate` learns one."
        raise BadInputError(f"There is no deck called {name}. {known}")
    return path


def sheet_path(name: str) -> Path:
    return deck_path(name).with_suffix(".jpg")


def stored_specimens(name: str) -> list[Specimen]:
    return _read(stored_path(name))[0]


def load_deck(name: str) -> Deck:
    """A deck that other models learned is learned again from its pictures, and stored so that this happens once."""
    specimens, lessons = _read(stored_path(name))
    deck = Deck(specimens, lessons or learn(specimens)[0])
    if lessons is None:
        with suppress(BadInputError):  # A full disk must not stop a game.
            save_deck(name, deck)
    return deck


def reader_for(name: str | None) -> Reader:
    return Reader(load_deck(name).lessons if name else None)


def learn_and_store(name: str, specimens: list[Specimen]) -> tuple[Deck, Trial]:
    kept = [specimen for code in CODES for specimen in [s for s in specimens if s.code == code][-MOST_A_CARD:]]
    lessons, trial = learn(kept)
    save_deck(name, deck := Deck(kept, lessons))
    return deck, trial


def add_specimens(name: str, specimens: list[Specimen]) -> Deck:
    """Add to a deck, which need not exist yet, and learn it again."""
    known = stored_specimens(name) if deck_path(name).exists() else []
    return learn_and_store(name, known + specimens)[0]


def import_deck(file: Path, name: str) -> Deck:
    if deck_path(name).exists():
        raise BadInputError(f"There is already a deck called {name}. Delete it first, or give another --name.")
    specimens, lessons = _read(file)
    save_deck(name, deck := Deck(specimens, lessons or learn(specimens)[0]))
    return deck


def delete_deck(name: str) -> None:
    try:
        stored_path(name).unlink()
        sheet_path(name).unlink(missing_ok=True)
    except OSError as error:
        raise BadInputError(f"Cannot delete {error.filename}: {error.strerror}. Check the folder.") from error


def save_deck(name: str, deck: Deck) -> None:
    path, lessons = deck_path(name), deck.lessons
    files = {f"pictures/{number:03}-{specimen.code}.jpg": specimen for number, specimen in enumerate(deck.specimens)}
    weights = {
        part: None if table is None else np.round(table.astype(float), 5).tolist()
        for part, table in (("card", lessons.card), ("index", lessons.index))
    }
    summary = {
        "format": "tablecam deck",
        "version": VERSION,
        "pictures": [{"card": specimen.code, "file": file} for file, specimen in files.items()],
        "learned": {"models": shipped().fingerprint, "letters": lessons.letters, **weights},
    }
    with replacing(path) as partial:
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr("deck.json", json.dumps(summary), zipfile.ZIP_DEFLATED)
            for file, specimen in files.items():
                _, jpeg = cv2.imencode(".jpg", specimen.picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
                archive.writestr(file, jpeg.tobytes())


def _read(path: Path) -> tuple[list[Specimen], Lessons | None]:
    """The pictures, and what was learned from them if these models learned it."""
    try:
        with zipfile.ZipFile(path) as archive:
            summary = json.loads(_part(archive, "deck.json"))
            if summary["version"] > VERSION:
                raise BadInputError(f"The deck {path} was made by a newer tablecam. Upgrade tablecam to use it.")
            if not 0 < len(summary["pictures"]) <= MOST_A_CARD * len(CODES):
                raise ValueError("it has no pictures, or too many")
            specimens, learned = [_specimen(archive, entry) for entry in summary["pictures"]], summary["learned"]
            return specimens, _lessons(learned) if learned["models"] == shipped().fingerprint else None
    except OSError as error:
        cause = error.strerror or error
        raise BadInputError(f"Cannot read the deck {path}: {cause}. Check the name, or copy it again.") from error
    except _DAMAGE as error:
        cause = "part of it is missing" if isinstance(error, KeyError) else str(error)
        raise BadInputError(f"The deck {path} is damaged ({cause}). Copy it again, or calibrate again.") from error


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > LARGEST_PART or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is too large, or oddly packed")
    with archive.open(member) as part:
        return part.read(LARGEST_PART + 1)


def _specimen(archive: zipfile.ZipFile, entry: dict[str, str]) -> Specimen:
    from tablecam.capture.photo import decode_photo  # here, so that a game with no deck does not wait for it

    try:
        picture = decode_photo(_part(archive, entry["file"]), entry["file"])
    except BadInputError as error:
        raise ValueError(f"{entry['file']} is no picture") from error
    if entry["card"] not in CODES or picture.shape[1::-1] != SIZE:
        raise ValueError(f"{entry['file']} is no picture of a card")
    return Specimen(entry["card"], picture)


def _lessons(learned: dict[str, Any]) -> Lessons:
    letters = learned["letters"]
    if not all(glyph in GLYPH_RANKS and rank in list("AJQK") for glyph, rank in letters.items()):
        raise ValueError("its letters make no sense")
    return Lessons(_weights(learned["card"], SUIT.stop), _weights(learned["index"], len(GLYPHS) + len(SUITS)), letters)


def _weights(rows: list[list[float]] | None, classes: int) -> Array | None:
    if rows is None:
        return None
    table = np.array(rows, float)
    if table.shape != (EMBEDDING, classes) or not (np.abs(table) < LARGEST_WEIGHT).all():
        raise ValueError("its weights make no sense")
    return table.astype(np.float32)
