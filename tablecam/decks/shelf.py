"""Which decks are stored, and where. Unlike `store`, it is quick to import."""

import re
import unicodedata
from pathlib import Path

from tablecam.errors import BadInputError
from tablecam.home import home
from tablecam.language import _, listed
from tablecam.settings import chosen_deck
from tablecam.writing import unmarked

SUFFIX = ".deck"
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def deck_path(name: str) -> Path:
    name = unicodedata.normalize("NFC", unmarked(name))
    # Hindi and Thai write their vowels as marks, which are no letters to a regular expression.
    shape = "".join("a" if unicodedata.category(sign)[0] == "M" or sign in _JOINERS else sign for sign in name)
    if (
        not re.fullmatch(r"\w([\w '’.-]{0,38}\w)?", shape)
        or not re.match(r"\w", name)
        or ".." in name
        or _DEVICES.match(name)
    ):
        raise BadInputError(
            _(
                "{name} cannot be a deck's name. Use up to 40 letters, digits, spaces and dashes, as in kitchen-deck.",
                name=repr(name),
            )
        )
    return home() / "decks" / (name + SUFFIX)


def new_deck_path(name: str) -> Path:
    if chosen_deck(name) is None and name:
        raise BadInputError(_("{name} stands for the ordinary deck. Choose another name.", name=name))
    return deck_path(name)


def deck_names() -> list[str]:
    return sorted(path.stem for path in (home() / "decks").glob(f"*{SUFFIX}") if not path.name.startswith("."))


def stored_path(name: str) -> Path:
    if not (path := deck_path(name)).is_file():
        if known := deck_names():
            raise BadInputError(
                _("There is no deck called {name}. The decks are: {decks}.", name=name, decks=listed(known))
            )
        raise BadInputError(_("There is no deck called {name}. `tablecam calibrate` learns one.", name=name))
    return path


def sheet_path(name: str) -> Path:
    return deck_path(name).with_suffix(".jpg")


def has_deck(name: str) -> bool:
    return deck_path(name).is_file()


def lost_deck(name: str) -> str:
    """What to say when a deck that was only remembered is no longer there."""
    return _("The deck {name} has been deleted, so the ordinary deck is used.", name=name)
