"""Which decks are stored, and where. Unlike `store`, it is quick to import."""

import re
import unicodedata
from pathlib import Path

from tablecam.errors import BadInputError
from tablecam.home import home

SUFFIX = ".deck"
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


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


def has_deck(name: str) -> bool:
    return deck_path(name).is_file()


def lost_deck(name: str) -> str:
    """What to say when a deck that was only remembered is no longer there."""
    return f"The deck {name} has been deleted, so the ordinary deck is used."
