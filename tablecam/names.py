"""Players' names as people type them."""

import re
import unicodedata
from collections.abc import Mapping

from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.rules.seats import Seat
from tablecam.writing import COMMAS, unmarked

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
            _("The name {name}… is too long. Use at most {most} letters.", name=repr(name[:MAX_NAME]), most=MAX_NAME)
        )
    return unicodedata.normalize("NFC", name)


def parse_names(value: object) -> tuple[dict[Seat, str], tuple[str, ...]]:
    """Those with seats and those without, from `Ana,Sam`, `bottom=Ana,top=Sam`, a list of such, or a table of seats."""
    entries: list[object]
    if isinstance(value, Mapping):
        entries = [f"{_seat(seat)}={name}" if isinstance(name, str) else name for seat, name in value.items()]
    elif isinstance(value, str):
        entries = [*COMMAS.split(value)]
    else:
        entries = [*value] if isinstance(value, list | tuple) else [value]
    seated: dict[Seat, str] = {}
    unseated: list[str] = []
    for entry in entries:
        if not isinstance(entry, str):
            raise BadInputError(
                _(
                    "names must be text, as in {example}, not {value}.",
                    example='names = ["Ana", "Sam"]',
                    value=repr(entry),
                )
            )
        found = re.fullmatch(r"\s*([A-Za-z]+)\s*=(.*)", unmarked(entry), re.DOTALL)
        if not (name := clean_name(found[2] if found else entry)):
            continue
        if not found:
            unseated.append(name)
        elif seated.setdefault(_seat(found[1]), name) != name:
            raise BadInputError(_("The names put two players at the {seat}. Give each their own seat.", seat=found[1]))
    return seated, tuple(unseated)


def _seat(name: str) -> Seat:
    try:
        return Seat(name.lower())
    except ValueError:
        raise BadInputError(
            _("{name} in the names is no seat. Use top, bottom, left or right.", name=repr(name))
        ) from None
