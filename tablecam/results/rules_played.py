"""The rules that each round was played by: the settings, what its deal showed, and what was turned on in mid-game."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields, replace
from functools import reduce
from itertools import groupby

from tablecam.calls.schema import Call, Correction
from tablecam.results.scoresheet import Length
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings
from tablecam.words.language import N_, _, listed

GAMES = {"speed": N_("Speed"), "spit": N_("Spit")}
RULES = {
    "doubles": N_("doubles"),
    "runs": N_("runs"),
    "jokers": N_("jokers"),
    "stacking": N_("stacking"),
    "side_pile": N_("side pile {value}"),
    "players": N_("players {value}"),
    "decks": N_("decks {value}"),
    "best_of": N_("best of {value}"),
    "first_to": N_("first to {value}"),
    "on_foul": N_("on foul forfeit"),
    "require_slap": N_("slap required"),
    "one_each_side": N_("one card from each side"),
    "children": N_("for children"),
}
"""Each house rule, where it is not the usual."""


def rules_played(
    house: HouseRules, calls: Iterable[Call], corrections: Collection[Correction], length: Length
) -> list[tuple[float, HouseRules]]:
    """Each round's, with the time of its start. With no round, they are the settings' throughout."""
    starts = [call for call in calls if call.type == "round_start"]
    played = []
    for start, end in zip(starts, [*(call.t for call in starts[1:]), math.inf], strict=False):
        rules = house.turned_on(*(each.option for each in corrections if each.option and each.t < end))
        if (start.game or house.game) != rules.game:
            rules = rules.as_spit()
        elif rules.game == "speed" and not rules.time_trial:
            rules = replace(rules, players=len(start.tops) or rules.players)
        played.append((start.t, length.applied_to(rules)))
    return played or [(0.0, house)]


def house_words(house: HouseRules) -> str:
    """The game, and the rules in which this table differs from the usual."""
    return _with_rules(_(GAMES[house.game]), house)


def played_words(played: Sequence[tuple[float, HouseRules]]) -> str:
    changes = (words for words, _same in groupby(house_words(house) for _since, house in played))
    return reduce(lambda earlier, later: _("{earlier}, then {later}", earlier=earlier, later=later), changes)


def sought_words(settings: Settings) -> str:
    """The game that the referee looks for."""
    house = settings.house
    either = "game" in settings.find_out and house.players == 2 and not (house.runs or house.jokers)
    return _with_rules(_("Speed or Spit") if either else _(GAMES[house.game]), house, settings.insisted)


def _with_rules(game: str, house: HouseRules, insisted: Collection[str] = ()) -> str:
    if house.time_trial:
        game, house, insisted = _("Time trial"), replace(house, players=2, best_of=None, first_to=None), ()
    rules = [
        _(RULES[field.name], value=getattr(house, field.name))
        for field in fields(house)
        if field.name != "game" and (getattr(house, field.name) != field.default or field.name in insisted)
    ]
    return f"{game} ({listed(rules)})" if rules else game
