"""Deck files. Each is a zip of JSON and JPEG pictures, so loading one runs no code. docs/formats.md describes it."""

import json
import re
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tablecam.decks.learn import learn
from tablecam.decks.specimen import SIZE, Specimen
from tablecam.errors import BadInputError
from tablecam.home import home, replacing
from tablecam.picture import Picture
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
        return [card.code for card in DECK if card.code not in self.pictures]


def deck_path(name: str) -> Path:
    name = unicodedata.normalize("NFC", name)
    if not re.fullmatch(r"\w([\w '.-]{0,58}\w)?", name) or ".." in name or _DEVICES.match(name):
        raise BadInputError(
            f"{name!r} cannot be a deck's name. Use up to 60 letters, digits, spaces and dashes, as in kitchen-deck."
        )
    return home() / "decks" / (name + SUFFIX)


def deck_names() -> list[str]:
    return sorted(path.stem for path in (home() / "decks").glob(f"*{SUFFIX}") if not path.name.startswith("."))


def stored_path(name: str) -> Path:
    if not (path := deck_path(name)).is_file():
        known = f"The decks are: {', '.join(deck_names())}." if deck_names() else "`tablecam calibrate` learns one."
        raise BadInputError(f"There is no deck called {name}. {known}")
    return path


def newest(specimens: list[Specimen]) -> list[Specimen]:
    return [specimen for code in CODES for specimen in [each for each in specimens if each.code == code][-MOST_A_CARD:]]


def save_deck(name: str, deck: Deck) -> Path:
    path, lessons = deck_path(name), deck.lessons
    files = [f"pictures/{number:03}-{specimen.code}.jpg" for number, specimen in enumerate(deck.specimens)]
    weights = {
        part: None if table is None else np.round(table.astype(float), 5).tolist()
        for part, table in (("card", lessons.card), ("index", lessons.index))
    }
    summary = {
        "format": "tablecam deck",
        "version": VERSION,
        "pictures": [
            {"card": specimen.code, "file": file} for specimen, file in zip(deck.specimens, files, strict=True)
        ],
        "learned": {"models": shipped().fingerprint, "letters": lessons.letters, **weights},
    }
    with replacing(path) as partial:
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr("deck.json", json.dumps(summary), zipfile.ZIP_DEFLATED)
            for specimen, file in zip(deck.specimens, files, strict=True):
                archive.writestr(
                    file, cv2.imencode(".jpg", specimen.picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
                )
    return path


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > LARGEST_PART:
        raise ValueError(f"{name} is too large")
    return archive.read(name)


def _specimen(archive: zipfile.ZipFile, entry: dict[str, str]) -> Specimen:
    from tablecam.capture.photo import decode_photo  # here, so that a game with no deck does not wait for it

    try:
        picture = decode_photo(_part(archive, entry["file"]), entry["file"])
    except BadInputError as error:
        raise ValueError(f"{entry['file']} is no picture") from error
    if entry["card"] not in CODES or picture.shape[1::-1] != SIZE:
        raise ValueError(f"{entry['file']} is no picture of a card")
    return Specimen(entry["card"], picture)


def _stored_lessons(learned: dict[str, Any]) -> Lessons:
    card, index = (np.array(learned[part], np.float32) for part in ("card", "index"))
    shaped = card.shape == (EMBEDDING, SUIT.stop) and index.shape == (EMBEDDING, len(GLYPHS) + len(SUITS))
    lettered = all(glyph in GLYPH_RANKS and rank in list("AJQK") for glyph, rank in learned["letters"].items())
    if not (shaped and lettered and np.isfinite(card).all() and np.isfinite(index).all()):
        raise ValueError("what it learned makes no sense")
    return Lessons(card, index, learned["letters"])


def read_deck(path: Path) -> Deck:
    """A deck that other models learned is learned again from its pictures."""
    try:
        with zipfile.ZipFile(path) as archive:
            summary = json.loads(_part(archive, "deck.json"))
            if summary["version"] > VERSION:
                raise BadInputError(f"The deck {path} was made by a newer tablecam. Upgrade tablecam to use it.")
            if not 0 < len(summary["pictures"]) <= MOST_A_CARD * len(CODES):
                raise ValueError("it has no pictures, or too many")
            specimens = [_specimen(archive, entry) for entry in summary["pictures"]]
            if summary["learned"]["models"] == shipped().fingerprint:
                return Deck(specimens, _stored_lessons(summary["learned"]))
    except OSError as error:
        raise BadInputError(
            f"Cannot read the deck {path}: {error.strerror or error}. Check the name, or copy it again."
        ) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        ValueError,
        TypeError,
        AttributeError,
        EOFError,
        RuntimeError,
    ) as error:
        raise BadInputError(
            f"The deck {path} is damaged ({error}). Copy it again, or run `tablecam calibrate`."
        ) from error
    return Deck(specimens, learn(specimens))


def load_deck(name: str) -> Deck:
    return read_deck(stored_path(name))


def reader_for(name: str | None) -> Reader:
    return Reader(load_deck(name).lessons if name else None)


def add_specimens(name: str, specimens: list[Specimen]) -> Deck:
    """Add to a deck, which need not exist yet, and learn it again."""
    known = load_deck(name).specimens if deck_path(name).exists() else []
    kept = newest([*known, *specimens])
    save_deck(name, deck := Deck(kept, learn(kept)))
    return deck
