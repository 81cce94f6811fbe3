"""The rules that each round was played by: the settings, what its deal showed, and what was turned on in mid-game."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields, replace
from itertools import groupby

from tablecam.referee.calls import Call, Correction
from tablecam.rules.house import HouseRules
from tablecam.settings import Settings


def rules_played(
    house: HouseRules, calls: Iterable[Call], corrections: Collection[Correction] = ()
) -> list[tuple[float, HouseRules]]:
    """Each round's, with the time of its start. With no round, they are the settings' throughout."""
    starts = [call for call in calls if call.type == "round_start"]
    played = []
    for start, end in zip(starts, [*(call.t for call in starts[1:]), math.inf], strict=False):
        rules = house.turned_on(*(each.option for each in corrections if each.option and each.t < end))
        if (start.game or house.game) == "speed":
            rules = replace(rules, players=len(start.tops) or rules.players)
        elif rules.game == "speed":
            rules = rules.as_spit()
        played.append((start.t, rules))
    return played or [(0.0, house)]


def house_words(house: HouseRules) -> str:
    """The game, and the rules in which this table differs from the usual."""
    return _with_rules(house.game.title(), house)


def played_words(played: Sequence[tuple[float, HouseRules]]) -> str:
    return ", then ".join(words for words, _ in groupby(house_words(house) for _, house in played))


def sought_words(settings: Settings) -> str:
    """The game that the referee looks for."""
    house = settings.house
    either = "game" in settings.find_out and house.players == 2 and not (house.runs or house.jokers)
    return _with_rules("Speed or Spit" if either else house.game.title(), house, settings.insisted)


def _with_rules(game: str, house: HouseRules, insisted: Collection[str] = ()) -> str:
    changed = {
        field.name.replace("_", " "): getattr(house, field.name)
        for field in fields(house)
        if field.name != "game" and (getattr(house, field.name) != field.default or field.name in insisted)
    }
    rules = [name if value is True else f"{name} {value}" for name, value in changed.items()]
    return game + (f" ({', '.join(rules)})" if rules else "")
