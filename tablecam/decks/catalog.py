"""Which decks are stored, and where. Unlike `store`, it is quick to import."""

import json
import re
import unicodedata
import zipfile
import zlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tablecam.storage.home import home
from tablecam.storage.settings import Settings, chosen_deck
from tablecam.words.bidi import unmarked
from tablecam.words.errors import BadInputError, FieldError
from tablecam.words.language import Lazy, Message, TerminalHint, listed

SUFFIX = ".deck"
SUMMARY = "deck.json"
LARGEST_PART = 2_000_000
"""Bytes in one member of a deck's zip. A real one has a twentieth of that."""
READ_ERRORS = (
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
"""What reading a file that is no deck may raise."""
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class DeckNameError(FieldError):
    """Another name would do."""

    def __init__(self, id: str, /, **values: object) -> None:
        super().__init__("deck", Message(id, **values))


def deck_path(name: str) -> Path:
    name = unicodedata.normalize("NFC", unmarked(name))
    # Hindi and Thai write their vowels as marks, which are no letters to a regular expression.
    shape = "".join("a" if unicodedata.category(sign)[0] == "M" or sign in _JOINERS else sign for sign in name)
    if (
        not re.fullmatch(r"\w([\w '’.-]{0,38}\w)?", shape)
        or not re.match(r"\w", name)
        or ".." in name
        or _WINDOWS_DEVICES.match(name)
    ):
        raise DeckNameError(
            "{name} cannot be a deck's name. Use up to 40 letters, digits, spaces and dashes, as in kitchen-deck.",
            name=repr(name),
        )
    return home() / "decks" / (name + SUFFIX)


def new_deck_path(name: str) -> Path:
    if chosen_deck(name) is None and name:
        raise DeckNameError("{name} stands for the ordinary deck. Choose another name.", name=name)
    return deck_path(name)


def deck_names() -> list[str]:
    return sorted(path.stem for path in (home() / "decks").glob(f"*{SUFFIX}") if not path.name.startswith("."))


def stored_path(name: str) -> Path:
    if not (path := deck_path(name)).is_file():
        if known := deck_names():
            raise BadInputError(
                "There is no deck called {name}. The decks are: {decks}.", name=name, decks=Lazy(listed, known)
            )
        raise BadInputError("There is no deck called {name}.", name=name).adding(
            TerminalHint("`tablecam calibrate` learns one.")
        )
    return path


def sheet_path(name: str) -> Path:
    return deck_path(name).with_suffix(".jpg")


def has_deck(name: str) -> bool:
    return deck_path(name).is_file()


def file_version(path: Path) -> tuple[int, int, int]:
    """It changes whenever a deck is written."""
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def deck_id(name: str) -> str:
    """What stays with a deck when it is renamed. One that was stored with no id is known by its name."""
    try:
        version = file_version(path := deck_path(name))
    except (OSError, BadInputError):
        return name
    return _stored_id(path, version) or path.stem


def name_now(identity: str, last_name: str) -> str | None:
    """What a deck is called now, or None if it has been deleted. Of two copies, the one with its last name is meant."""
    names = sorted(deck_names(), key=lambda name: name != last_name)
    return next((name for name in names if deck_id(name) == identity), None)


@lru_cache(256)
def _stored_id(path: Path, _version: object) -> str | None:
    try:
        with zipfile.ZipFile(path) as archive:
            return id_in(json.loads(read_part(archive, SUMMARY)))
    except (OSError, *READ_ERRORS):
        return None


def id_in(summary: dict[str, object]) -> str | None:
    identity = summary.get("id")
    return identity if isinstance(identity, str) and identity.isprintable() and 0 < len(identity) <= 64 else None


def read_part(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > LARGEST_PART or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is too large, or oddly packed")
    with archive.open(member) as part:
        return part.read(LARGEST_PART + 1)


def lost_deck(name: str) -> Message:
    """What to say when a deck that was only remembered is no longer there."""
    return Message("The deck {name} has been deleted, so the ordinary deck is used.", name=name)


def without_lost_deck(settings: Settings) -> tuple[Settings, list[Message]]:
    """A deck that is only remembered must not stand in the way of a game once it is deleted. People are told."""
    if settings.deck and "deck" not in settings.asked and not has_deck(settings.deck):
        return replace(settings, deck=None), [lost_deck(settings.deck)]
    return settings, []
