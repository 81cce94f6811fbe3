"""House rules, names, deck and camera: from a TOML file, with flags that win over it."""

import difflib
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from tablecam.errors import BadInputError
from tablecam.home import changing, home, replacing
from tablecam.rules.house import SPEED_ONLY, HouseRules
from tablecam.rules.seats import Seat

VERSION = 2
MAX_BYTES = 64 * 1024
"""Far more than any settings need, so that a video given by mistake is not read."""
MAX_NAME = 40
"""Letters in a name that still fits a scoreboard."""
SEATING = (Seat.BOTTOM, Seat.LEFT, Seat.TOP, Seat.RIGHT)
"""Names without seats go clockwise from the bottom of the picture."""
HOUSE_KEYS = tuple(f.name for f in fields(HouseRules))
FROM_THE_DEAL = frozenset({"game", "players"})
"""The rules that the deal shows, unless an option or a setting says."""
KINDS: dict[str, type] = {
    **dict.fromkeys(("doubles", "runs", "jokers", "stacking"), bool),
    **dict.fromkeys(("version", "side_pile", "players", "decks", "best_of"), int),
    **dict.fromkeys(("game", "on_foul", "deck", "camera"), str),
    "names": object,
}
OPTIONS = "the options"
EXAMPLES = {bool: "true or false", int: "a whole number", str: "text in quotes"}


@dataclass(frozen=True)
class Settings:
    house: HouseRules = field(default_factory=HouseRules)
    names: Mapping[Seat, str] = field(default_factory=dict)
    deck: str | None = None
    camera: str | None = None
    unseated: tuple[str, ...] = ()
    """Names that were given without seats."""
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For each setting that was loaded and is no default: `OPTIONS`, or the path of its file."""
    asked: frozenset[str] = field(default=frozenset(), compare=False)
    """Those that were given for this run, as options or with --config, and are not merely saved ones."""
    insisted: frozenset[str] = frozenset()
    """Those of `FROM_THE_DEAL` that were said to be the default. Any other value is meant in earnest anyway."""

    def __post_init__(self) -> None:
        # Settings that mean the same must be equal. Spit is always for two.
        speed = self.house.game == "speed"
        object.__setattr__(self, "insisted", frozenset(self.insisted & _at_default(self.house) if speed else ()))

    @property
    def find_out(self) -> frozenset[str]:
        """The rules that are left to the deal."""
        return _at_default(self.house) - self.insisted

    def names_for(self, seats: Iterable[Seat]) -> dict[Seat, str]:
        """Everybody's name, once it is known which seats are taken."""
        taken = set(seats)
        free = [seat for seat in SEATING if seat in taken and seat not in self.names]
        return dict(zip(free, self.unseated, strict=False)) | dict(self.names)


def settings_path() -> Path:
    return home() / "settings.toml"


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Reads `config`, or else the file in the data folder if there is one. A flag of None was not given."""
    path = config or settings_path()
    stored = _meant(_read(path)) if config or path.exists() else {}
    given = _checked({key: value for key, value in flags.items() if value is not None}, OPTIONS)
    if given.get("game", stored.get("game", "speed")) != stored.get("game", "speed"):
        # The rules kept for one game must not stand in the way of an evening of the other.
        stored = {key: value for key, value in stored.items() if key not in (*SPEED_ONLY, "stacking")}
    values = stored | given
    house = _house(values)
    try:
        house.check()
        names, unseated = _names(values.get("names", ()))
        most = house.players if "players" in values or house.game == "spit" else len(SEATING)
        if "names" in given and len(unseated) + len(names) > most:
            raise BadInputError(f"--names has more names than the {most} players that this game can have.")
    except BadInputError as error:
        if stored.keys() - given.keys() - {"version"}:
            raise BadInputError(f"{error} Settings were read from {path}.") from error
        raise
    origins = dict.fromkeys(stored, str(path)) | dict.fromkeys(given, OPTIONS)
    asked = frozenset(values if config else given)
    deck, camera = values.get("deck") or None, values.get("camera") or None
    return Settings(house, names, deck, camera, unseated, origins, asked, FROM_THE_DEAL.intersection(values))


def save_settings(settings: Settings, before: Settings) -> None:
    """Keeps what has changed since `before`, for the next game. The rest of the file stays as it now is."""
    from tablecam.toml_file import with_values

    path, old, new = settings_path(), _values(before), _values(settings)
    changes = {key: value for key, value in new.items() if value != old[key]}
    if not changes:
        return
    with changing(path):
        stored = _read(path) if path.exists() else {}
        try:
            _house(stored | changes).check()
        except BadInputError:
            # The new rule makes sense only with the others that were in force.
            changes |= {key: new[key] for key in HOUSE_KEYS}
        if stored.get("version") == 1 and FROM_THE_DEAL.intersection(changes):
            changes = dict.fromkeys(stored.keys() - _meant(stored).keys()) | changes | {"version": VERSION}
        text = with_values(_text(path) if path.exists() else f"version = {VERSION}\n", changes, _key)
        with replacing(path) as partial:
            partial.write_text(text, encoding="utf-8", errors="replace")


def _values(settings: Settings) -> dict[str, Any]:
    names: object = {seat.value: name for seat, name in settings.names.items()}
    if settings.unseated:
        names = [*(f"{seat}={name}" for seat, name in settings.names.items()), *settings.unseated]
    house = asdict(settings.house) | dict.fromkeys(settings.find_out)
    return {**house, "deck": settings.deck, "camera": settings.camera, "names": names}


def _house(values: Mapping[str, Any]) -> HouseRules:
    return HouseRules(**{key: values[key] for key in HOUSE_KEYS if values.get(key) is not None})


def _at_default(house: HouseRules) -> frozenset[str]:
    return frozenset(key for key in FROM_THE_DEAL if getattr(house, key) == getattr(HouseRules, key))


def _meant(stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 saved `game` and `players` whether or not anybody chose them, so there the defaults say nothing."""
    unmeant = _at_default(_house(stored)) if stored.get("version") == 1 else ()
    return {key: value for key, value in stored.items() if key not in unmeant}


def _text(path: Path) -> str:
    from bs4 import UnicodeDammit

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        hint = f"Notepad may have saved it as {path.name}.txt." if Path(f"{path}.txt").exists() else "Check the path."
        raise BadInputError(f"Cannot read the settings in {path}: {error.strerror}. {hint}") from error
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if len(data) > MAX_BYTES or "\0" in text:
        raise BadInputError(f"{path} is no settings file. Give a text file with lines such as: doubles = true")
    # Text pasted from a web page brings no-break spaces, which look like any other.
    return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")


def _read(path: Path) -> dict[str, Any]:
    text = _text(path)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r"line (\d+)", str(error))
        line = text.rstrip().split("\n")[: int(found[1]) if found else None][-1].strip()
        raise BadInputError(
            f"Cannot read the settings in {path}: {error}: {line[:80]!r}. "
            'Write lines such as doubles = true, side_pile = 10 or game = "spit", with straight quotes.'
        ) from error
    if isinstance(version := values.get("version"), int) and version > VERSION:
        raise BadInputError(f"{path} has settings of version {version}, from a newer tablecam. Upgrade tablecam.")
    return _checked(values, str(path))


def _key(spelled: str) -> str:
    return spelled.lower().replace("-", "_")


def _checked(values: Mapping[str, Any], source: str) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for spelled, value in values.items():
        key = _key(spelled)
        if key not in KINDS:
            close = difflib.get_close_matches(key, KINDS, 1)
            hint = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(sorted(KINDS))}."
            raise BadInputError(f"There is no setting {spelled!r}, in {source}. {hint}")
        if key in checked:
            raise BadInputError(f"{key} is set twice in {source}. Keep one.")
        if key == "camera" and type(value) is int:
            value = str(value)
        if key != "names" and type(value) is not KINDS[key]:
            raise BadInputError(f"{spelled} in {source} must be {EXAMPLES[KINDS[key]]}, not {value!r}.")
        if key in ("game", "on_foul"):
            value = value.strip().lower()
        checked[key] = "spit" if key == "game" and value == "slam" else value
    return checked


def _names(value: object) -> tuple[dict[Seat, str], tuple[str, ...]]:
    """From `Ana,Sam`, `bottom=Ana,top=Sam`, a list of such names, or a table of seats."""
    entries: list[object]
    if isinstance(value, Mapping):
        entries = [f"{seat}={name}" if isinstance(name, str) else name for seat, name in value.items()]
        for key in value:
            if key in KINDS:
                raise BadInputError(f"{key} stands under [names]. Move it above that line.")
            _seat(key)
    elif isinstance(value, str):
        entries = [*value.split(",")]
    else:
        entries = [*value] if isinstance(value, list | tuple) else [value]
    seated: dict[Seat, str] = {}
    unseated: list[str] = []
    for entry in entries:
        if not isinstance(entry, str):
            raise BadInputError(f'names must be text, as in names = ["Ana", "Sam"], not {entry!r}.')
        found = re.fullmatch(r"\s*([A-Za-z]+)\s*=(.*)", entry, re.DOTALL)
        if not (name := _name(found[2] if found else entry)):
            continue
        if not found:
            unseated.append(name)
        elif seated.setdefault(_seat(found[1]), name) != name:
            raise BadInputError(f"--names puts two players at the {found[1]}. Give each their own seat.")
    return seated, tuple(unseated)


def _seat(name: str) -> Seat:
    try:
        return Seat(name.lower())
    except ValueError:
        raise BadInputError(f"{name!r} in the names is no seat. Use top, bottom, left or right.") from None


def _name(text: str) -> str:
    """Control characters would break a line of output, or drive the terminal."""
    name = " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text).split())
    if len(name) > MAX_NAME:
        raise BadInputError(f"The name {name[:MAX_NAME]!r}… is too long. Use at most {MAX_NAME} letters.")
    return unicodedata.normalize("NFC", name)
