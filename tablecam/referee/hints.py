"""Whether the misfits at this table are those of a house rule that nobody turned on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tablecam.rules.cards import Card
from tablecam.rules.fit import run_under
from tablecam.rules.house import HouseRules

SHARE = {"--doubles": 0.2, "--runs": 0.22, "--jokers": 0.05}
"""Of all plays, at a table that has the rule."""
SHARE_WITHOUT = {"--doubles": 0.003, "--runs": 0.02, "--jokers": 0.001}
"""The same misfits, left standing, at a table that has not."""
TAKEN_BACK = 0.1
"""What it does to the odds when the players themselves treat such a card as a foul."""
UNLIKELY, HINTED_BEFORE = 0.04, 2.0
SUSPECTED, LIKELY = 1.0, 4.0


@dataclass(frozen=True)
class Played:
    t: float
    option: str | None
    """The rule that would make this misfit legal."""
    stood: bool | None
    """Whether play went on over it or it went back. None while it is the top."""


def option_for(card: Card | None, top: Card | None, house: HouseRules) -> str | None:
    if card is None or top is None:
        return None
    if card.rank == top.rank:
        return None if house.doubles else "--doubles"
    if house.game != "speed":
        return None
    if card.is_joker:
        return None if house.jokers else "--jokers"
    return "--runs" if not house.runs and run_under(card, top) else None


def suspected(plays: Sequence[Played], hinted: Collection[str]) -> dict[str, float | None]:
    """The rules under which nobody may be accused, each with the time from which it was likely enough to ask."""
    found: dict[str, float | None] = {}
    for option in {play.option for play in plays if play.option} | set(hinted):
        odds = HINTED_BEFORE if option in hinted else UNLIKELY
        for play in plays:
            if play.option != option:
                odds = max(UNLIKELY / 2, odds * (1 - SHARE[option]))
            elif play.stood is not None:
                odds *= SHARE[option] / SHARE_WITHOUT[option] if play.stood else TAKEN_BACK
            if odds >= LIKELY:
                found.setdefault(option, play.t)
        if odds >= SUSPECTED:
            found.setdefault(option, None)
    return found
