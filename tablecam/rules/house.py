"""The game and the house rules in force."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class HouseRules:
    game: Literal["speed", "spit"] = "speed"
    doubles: bool = False
    runs: bool = False
    jokers: bool = False
    stacking: bool = False
    side_pile: int = 5
    players: int = 2
    decks: int | None = None
    """None means one deck, or two for four players."""
    best_of: int = 3
    on_foul: Literal["call", "forfeit"] = "call"
