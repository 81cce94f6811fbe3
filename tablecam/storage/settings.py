"""House rules, names, deck and camera: from a TOML file, with flags that win over it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from tablecam.rules.deal import check_handicaps
from tablecam.rules.house import SPEED_ONLY, SPIT_ONLY, USUAL_ROUNDS, HouseRules
from tablecam.rules.seats import Seat, is_seat
from tablecam.storage import players
from tablecam.storage.home import changing, home, replacing
from tablecam.storage.settings_file import VERSION, checked, key_of, parse_cards, parse_names, read_text, read_values
from tablecam.words.errors import BadInputError, FieldError, about_field
from tablecam.words.language import N_, Message, TerminalHint

SEATING = (Seat.BOTTOM, Seat.LEFT, Seat.TOP, Seat.RIGHT)
"""Names without seats go clockwise from the bottom of the picture."""
HOUSE_KEYS = tuple(f.name for f in fields(HouseRules))
FROM_THE_DEAL = frozenset({"game", "players"})
"""The rules that the deal shows, unless an option or a setting says."""
FROM_THE_OPTIONS = N_("the options")
NO_DECK = "none"
"""As a deck's name, it asks for the ordinary deck in place of a saved one."""


@dataclass(frozen=True)
class Settings:
    house: HouseRules = field(default_factory=HouseRules)
    names: Mapping[Seat, str] = field(default_factory=dict)
    deck: str | None = None
    camera: str | None = None
    unseated: tuple[str, ...] = ()
    """Names that were given without seats."""
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For each setting that was loaded and is no default: `FROM_THE_OPTIONS`, or the path of its file."""
    asked: frozenset[str] = field(default=frozenset(), compare=False)
    """Those that were given for this run, as options or with --config, and are not merely saved ones."""
    insisted: frozenset[str] = frozenset()
    """Those of `FROM_THE_DEAL` that were set to their default on purpose, so that the deal must not overrule them."""
    surplus_waits: bool = field(default=True, compare=False)
    """Whether names for which there is no seat wait for one. Saved names are of people who may not be here."""
    cards: Mapping[str, int] = field(default_factory=dict, compare=False)
    """Handicaps: the cards to shed, by name or by seat."""
    remembered: Mapping[str, int] = field(default_factory=dict, compare=False)
    """The same from earlier games, by name. They hold for whoever is not in `cards`."""

    def __post_init__(self) -> None:
        # Settings that mean the same must be equal. Spit is always for two.
        speed = self.house.game == "speed"
        object.__setattr__(self, "insisted", frozenset(self.insisted & _at_default(self.house) if speed else ()))

    @property
    def find_out(self) -> frozenset[str]:
        """The rules that are left to the deal."""
        return _at_default(self.house) - self.insisted


def settings_path() -> Path:
    return home() / "settings.toml"


def load_settings(config: Path | None = None, *, in_turns: bool = False, **flags: Any) -> Settings:
    """Reads `config`, or else the file in the data folder if there is one. A flag of None was not given.

    People who play `in_turns` may be more than the seats.
    """
    path = config or settings_path()
    given = checked({key: value for key, value in flags.items() if value is not None}, Message(FROM_THE_OPTIONS))
    if "best_of" in given and "first_to" in given:
        raise BadInputError("--best-of and --first-to both say how long a match is. Give one of them.")
    stored = _not_overruled(_stored(config), given)
    values = stored | given
    house = _house(values)
    try:
        house.check()
        with about_field("names"):
            names, unseated = parse_names(values.get("names", ()))
        with about_field("cards"):
            cards = parse_cards(values.get("cards", ""))
        check_handicaps(house, cards.values())
        most = house.players if "players" in values or house.game == "spit" else len(SEATING)
        if "names" in given and len(names) + (0 if in_turns else len(unseated)) > most:
            raise FieldError(
                "names",
                Message("--names has more names than the {n} players that this game can have.", n=most),
                Message("That is more names than the {n} players that this game can have.", n=most),
            )
    except BadInputError as error:
        if not stored.keys() - given.keys() - {"version", "lang"}:
            raise
        if isinstance(error, FieldError) and error.field in given:
            raise error.adding(TerminalHint("Settings were read from {path}.", path=path)) from None
        raise BadInputError("{problem} Settings were read from {path}.", problem=error, path=path) from error
    origins = dict.fromkeys(stored, str(path)) | dict.fromkeys(given, FROM_THE_OPTIONS)
    asked = frozenset(values if config else given)
    deck, camera = chosen_deck(values.get("deck")), values.get("camera") or None
    insisted, surplus_waits = FROM_THE_DEAL.intersection(values), "names" in asked or "names" not in stored
    remembered = players.handicaps()
    return Settings(house, names, deck, camera, unseated, origins, asked, insisted, surplus_waits, cards, remembered)


def remember_cards(cards: Mapping[str, int], house: HouseRules) -> None:
    """Keeps each handicap with its person. The usual number of cards takes it away.

    A number for a time trial only says how long that is, and must not follow its player into a match.
    """
    named = {who: None if n == house.to_shed else n for who, n in cards.items() if not is_seat(who)}
    if named and not house.time_trial:
        players.remember_handicaps(named)


def chosen_deck(name: str | None) -> str | None:
    return name if name and name.strip().lower() != NO_DECK else None


def saved_language(config: Path | None = None) -> str | None:
    return _stored(config).get("lang") or None


def saved_rules() -> dict[str, Any]:
    """The house rules that the file keeps, those of both games."""
    return {key: value for key, value in _stored().items() if key in HOUSE_KEYS}


def save_settings(settings: Settings, before: Settings) -> None:
    """Keeps what has changed since `before`, for the next game. The rest of the file stays as it now is: options
    that were given for this run are not saved, and the rules of the other game wait there for its next turn."""
    old, new = _values(before), _values(settings)
    if old == new:
        return
    with changing(settings_path()):
        stored = _stored()
        if settings.house.game != before.house.game:
            # This game's own rules were not in force, so a change to one shows only against the file.
            kept = _values(Settings(_house(stored | {"game": "speed"})))
            own = _rules_only_of(settings.house.game)
            old |= {key: new[key] if before.origins.get(key) == FROM_THE_OPTIONS else kept[key] for key in own}
        resting = _rules_of_the_other(settings.house.game)
        changes = {key: value for key, value in new.items() if value != old[key] and key not in resting}
        if settings.house.time_trial:  # Saved, it would give both players' cards in the next video to one of them.
            changes = {key: value for key, value in changes.items() if key not in (*FROM_THE_DEAL, "names")}
        try:
            _house(_not_overruled(stored | changes | {"game": settings.house.game}, {})).check()
        except BadInputError as error:
            raise BadInputError("These rules hold only with the options that were given for this run.") from error
        _write(changes)


def follow_deck(old: str, new: str | None) -> None:
    """A deck was renamed, or with None removed. The saved settings must not go on asking for it."""
    with changing(settings_path()):
        if str(_stored().get("deck", "")).casefold() == old.casefold():
            _write({"deck": new})


def _write(changes: dict[str, Any]) -> None:
    from tablecam.storage.toml_file import with_values

    path = settings_path()
    stored = read_values(path) if path.exists() else {}
    if stored.get("version") == 1 and {*FROM_THE_DEAL, "best_of"}.intersection(changes):
        changes = dict.fromkeys(stored.keys() - _meant(stored).keys()) | changes | {"version": VERSION}
    text = with_values(read_text(path) if path.exists() else f"version = {VERSION}\n", changes, key_of)
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


def _stored(config: Path | None = None) -> dict[str, Any]:
    return _meant(read_values(config or settings_path())) if config or settings_path().exists() else {}


def _rules_only_of(game: str) -> tuple[str, ...]:
    return SPIT_ONLY if game == "spit" else SPEED_ONLY


def _rules_of_the_other(game: str) -> tuple[str, ...]:
    return (*SPEED_ONLY, "cards") if game == "spit" else SPIT_ONLY


def _not_overruled(stored: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The rules kept for one game must not stand in the way of the other, nor a saved rule in the way of an option."""
    overruled = {*_rules_of_the_other(given.get("game", stored.get("game", "speed")))}
    if "best_of" in given:
        overruled.add("first_to")
    if given.get("children"):
        overruled.add("on_foul")
    return {key: value for key, value in stored.items() if key not in overruled}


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
    """Version 1 saved `game`, `players` and `best_of` even if nobody chose them, so its defaults say nothing."""
    usual = {"best_of"} if stored.get("best_of") == USUAL_ROUNDS else set()
    unmeant = _at_default(_house(stored)) | usual if stored.get("version") == 1 else ()
    return {key: value for key, value in stored.items() if key not in unmeant}
