"""Reads a settings file as people save and type it, and checks each setting's name and kind."""

import codecs
import difflib
import locale
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tablecam.rules.seats import Seat, is_seat
from tablecam.words.bidi import COMMAS, unmarked, western_digits
from tablecam.words.errors import BadInputError, cause
from tablecam.words.language import N_, Lazy, listed
from tablecam.words.names import clean_name, folded

VERSION = 2
MAX_BYTES = 64 * 1024
"""Far more than any settings need, so that a video given by mistake is not read."""
VALUE_TYPES: dict[str, type] = {
    **dict.fromkeys(("doubles", "runs", "jokers", "stacking", "require_slap", "one_each_side", "children"), bool),
    **dict.fromkeys(("version", "side_pile", "players", "decks", "best_of", "first_to"), int),
    **dict.fromkeys(("game", "on_foul", "deck", "camera", "lang"), str),
    **dict.fromkeys(("names", "cards"), object),
}
WRONG_KIND = {
    bool: N_("{key} in {source} must be true or false, not {value}."),
    int: N_("{key} in {source} must be a whole number, not {value}."),
    str: N_("{key} in {source} must be text in quotes, not {value}."),
}
NUMBER = re.compile(r"^[ \t]*[\w-]+[ \t]*=[ \t]*\d+", re.MULTILINE)
COMMA_IN_A_LIST = re.compile("(?<=[\"'])[ \t]*\N{ARABIC COMMA}(?=\\s*[\"'\\]])")


def read_text(path: Path) -> str:
    import chardet  # here, since most runs have no settings file

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        if Path(f"{path}.txt").exists():
            raise BadInputError(
                "There is no {path}. Notepad may have saved it as {name}.", path=path, name=f"{path.name}.txt"
            ) from error
        raise BadInputError(
            "Cannot read the settings in {path}: {cause}. Check the path.", path=path, cause=cause(error)
        ) from error
    # A short file cannot tell one code page from another, so only one is offered.
    system = codecs.lookup(locale.getencoding()).name
    encodings = ["utf-8", "utf-8-sig", "utf-16", "cp1252" if system in ("utf-8", "ascii") else system]
    text = data.decode(chardet.detect(data, include_encodings=encodings)["encoding"] or "utf-8", "replace")
    if len(data) > MAX_BYTES or "\0" in text:
        raise BadInputError(
            "{path} is no settings file. Give a text file with lines such as: doubles = true", path=path
        )
    # Pasted text brings no-break spaces and signs of direction, which cannot be seen.
    text = unmarked(re.sub(r"\r\n?", "\n", text)).replace("\N{NO-BREAK SPACE}", " ")
    return COMMA_IN_A_LIST.sub(",", NUMBER.sub(lambda line: western_digits(line[0]), text))


def read_values(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r"line (\d+)", str(error))  # Before Python 3.14 the error has no field for it.
        lines = text.rstrip().split("\n")[: int(found[1]) if found else None]
        raise BadInputError(
            "Cannot read line {n} of the settings in {path}: {line}. Give each setting once, "
            'in lines such as doubles = true, side_pile = 10 or game = "spit", with straight quotes.',
            n=len(lines),
            path=path,
            line=repr(lines[-1].strip()[:80]),
        ) from error
    if isinstance(version := values.get("version"), int) and version > VERSION:
        raise BadInputError(
            "{path} has settings of version {n}, from a newer tablecam. Upgrade tablecam.", path=path, n=version
        )
    return checked(values, str(path))


def key_of(spelled: str) -> str:
    key = spelled.lower().replace("-", "_")
    return "lang" if key == "language" else key


def checked(values: Mapping[str, Any], source: object) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for spelled, value in values.items():
        key = key_of(spelled)
        if key not in VALUE_TYPES:
            raise _unknown(spelled, source)
        if key in settings:
            raise BadInputError("{key} is set twice in {source}. Keep one.", key=key, source=source)
        if key == "camera" and type(value) is int:
            value = str(value)
        if VALUE_TYPES[key] not in (object, type(value)):
            raise BadInputError(WRONG_KIND[VALUE_TYPES[key]], key=spelled, source=source, value=repr(value))
        if isinstance(value, Mapping) and (strays := [inner for inner in value if key_of(inner) in VALUE_TYPES]):
            raise BadInputError(
                "{key} stands under {heading}. Move it above that line.", key=strays[0], heading=f"[{key}]"
            )
        if key in ("game", "on_foul"):
            value = value.strip().lower()
        settings[key] = "spit" if key == "game" and value == "slam" else value
    return settings


def _unknown(spelled: str, source: object) -> BadInputError:
    if close := difflib.get_close_matches(key_of(spelled), VALUE_TYPES, 1):
        return BadInputError(
            "There is no setting {key}, in {source}. Did you mean {close}?",
            key=repr(spelled),
            source=source,
            close=close[0],
        )
    return BadInputError(
        "There is no setting {key}, in {source}. The settings are: {keys}.",
        key=repr(spelled),
        source=source,
        keys=Lazy(listed, sorted(VALUE_TYPES)),
    )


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
                "names must be text, as in {example}, not {value}.", example='names = ["Ana", "Sam"]', value=repr(entry)
            )
        found = re.fullmatch(r"\s*([A-Za-z]+)\s*=(.*)", unmarked(entry), re.DOTALL)
        if not (name := clean_name(found[2] if found else entry)):
            continue
        if not found:
            unseated.append(name)
        elif seated.setdefault(_seat(found[1]), name) != name:
            raise BadInputError("The names put two players at the {seat}. Give each their own seat.", seat=found[1])
    return seated, tuple(unseated)


def parse_cards(value: object) -> dict[str, int]:
    """The cards to shed by name or by seat, from `Ana=14,top=22` or a table of the same."""
    if isinstance(value, Mapping):
        entries = [f"{who}={cards}" for who, cards in value.items()]
    else:
        entries = [entry for entry in COMMAS.split(str(value)) if entry.strip()]
    found: dict[str, int] = {}
    for entry in entries:
        who, _equals, cards = (part.strip() for part in unmarked(entry).rpartition("="))
        if not (who and re.fullmatch("0?[1-9]|[1-9][0-9]", western_digits(cards))):
            raise BadInputError(
                "{entry} does not say who sheds how many cards. Give a name and 1 to 99, as in {example}.",
                entry=repr(entry[:80]),
                example="Ana=14",
            )
        if folded(who) in map(folded, found):
            raise BadInputError("{name} is given cards twice. Give one number.", name=clean_name(who))
        found[who.lower() if is_seat(who.lower()) else clean_name(who)] = int(cards)
    return found


def _seat(name: str) -> Seat:
    try:
        return Seat(name.lower())
    except ValueError:
        raise BadInputError(
            "{name} in the names is no seat. Use top, bottom, left or right.", name=repr(name)
        ) from None
