"""Players' names as people type them."""

import re
import unicodedata

from tablecam.words.bidi import unmarked
from tablecam.words.errors import BadInputError

MAX_NAME = 40
"""Letters in a name that still fits a scoreboard."""
OPTIONAL_IN_ARABIC = re.compile("[\u0640\u064b-\u0655\u0670]")
"""The tatweel, the vowel marks, and the hamza and madda that sit on a letter, once Unicode has parted them from it."""


def caseless(name: str) -> str:
    """Capitals never tell two people apart."""
    return unicodedata.normalize("NFKC", unmarked(name)).casefold()


def folded(name: str) -> str:
    """Also without the signs that writers of Arabic put in or leave out as they please."""
    parted = unicodedata.normalize("NFD", caseless(name)).replace(
        "\N{ARABIC LETTER ALEF WASLA}", "\N{ARABIC LETTER ALEF}"
    )
    return unicodedata.normalize("NFC", OPTIONAL_IN_ARABIC.sub("", parted))


def clean_name(text: str) -> str:
    """Control characters would break a line of output or drive the terminal, and an override would turn the line."""
    name = " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in unmarked(text)).split())
    if len(name) > MAX_NAME:
        raise BadInputError(
            "The name {name}… is too long. Use at most {most} letters.", name=repr(name[:MAX_NAME]), most=MAX_NAME
        )
    return unicodedata.normalize("NFC", name)
