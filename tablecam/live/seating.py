"""Who sits where, as the page changes it."""

from collections.abc import Mapping
from dataclasses import asdict, replace

from tablecam.errors import BadInputError
from tablecam.live.game import Game
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.settings import SEATING, Settings, load_settings
from tablecam.table.view import Marks


def seated(settings: Settings, names: Mapping[Seat, str]) -> Settings:
    """A full table is kept as an order and not by seats, so that it still fits when the camera stands elsewhere."""
    checked = load_settings(None, **asdict(HouseRules(players=4, decks=2)), names=names).names
    # In a settings file an equals sign would part a seat from a name.
    if len(checked) == len(names) and not any("=" in name for name in checked.values()):
        return replace(settings, names={}, unseated=tuple(checked[seat] for seat in SEATING if seat in checked))
    return replace(settings, names=checked, unseated=())


def moved(game: Game, seats: list[Seat]) -> tuple[Settings, Marks]:
    """Each player, in the order of `game.seats`, takes their name to a new seat."""
    if len(set(seats)) != len(seats) or len(seats) != len(game.seats):
        raise BadInputError("Every player needs a seat of their own.")
    names = {new: game.names.get(old, "") for old, new in zip(game.seats, seats, strict=True)}
    marks = game.marks if set(seats) == set(game.seats) else replace(game.marks, seats=tuple(seats))
    return seated(game.settings, names), marks
