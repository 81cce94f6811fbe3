"""A scripted game: what every hand does and when, and the calls that a faultless referee would make."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tablecam.calls.schema import Call
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat

MoveKind: TypeAlias = Literal[
    "play", "flip", "open", "take_back", "hover", "draw", "turn", "shift", "slap", "straighten", "rest",
    "gather", "shuffle", "deal",
]  # fmt: skip


@dataclass(frozen=True)
class Habits:
    """How the bots play. Each rate is the chance of the thing, whenever there is an occasion for it."""

    pace: float = 1.0
    """1 is a family's game. At 2 they think and move twice as fast."""
    fouls: float = 0.05
    races: float = 0.15
    """A card lands although it was beaten."""
    dead_heats: float = 0.0
    """A beaten card lands within 0.1 s of the one that beat it."""
    left_standing: float = 0.3
    """An illegal card is not taken back."""
    false_stalls: float = 0.0
    hovers: float = 0.06
    poises: float = 0.0
    """A card waits over its pile for seconds, before it is laid or taken away again."""
    long_thinks: float = 0.0
    """Everybody takes seconds to see the next play."""
    no_slap: float = 0.15
    other_slaps: float = 0.2
    """A player who was not the first to finish is the first to slap."""
    last_joker: float = 0.0
    """A player keeps a joker to the end, and plays it as the last card."""
    sixth_piles: float = 0.0
    straightens: float = 0.0
    rests: float = 0.0
    """A hand stays lying over the card that it played."""
    two_handed: bool = False
    idle: float = 0.0
    """Seconds of shuffling before the first deal. With none, the cards are already dealt."""


FAULTLESS = Habits(fouls=0, races=0)


class Spot(NamedTuple):
    """A place for cards. Spit piles are `side` piles, and `away` is just in front of a player, where they shuffle."""

    kind: Literal["centre", "side", "draw", "fan", "stock", "away"]
    place: int = 0
    seat: Seat | None = None


@dataclass(frozen=True, slots=True)
class HandMove:
    """A hand sets out at `start`, takes `cards` from `source` at `grab`, has them on `target` at `t`, and leaves at
    `release`. A move with a negative `t` was made before the camera ran."""

    kind: MoveKind
    seat: Seat
    arm: int
    source: Spot
    target: Spot
    cards: tuple[Card, ...]
    """Lowest first, as they come to lie."""
    face_up: bool
    start: float
    grab: float
    t: float
    release: float
    poised: float = 0.0
    """The seconds between `grab` and `t` for which the cards wait in the air."""


@dataclass(frozen=True)
class Script:
    seed: int
    house: HouseRules
    seats: tuple[Seat, ...]
    moves: tuple[HandMove, ...]
    """In the order in which they land."""
    calls: tuple[Call, ...]
    """The truth, in time order. A stall's `called` is the time of the flip that ends it."""
    duration: float


def centre(pile: int) -> Spot:
    return Spot("centre", pile)


def side(pile: int) -> Spot:
    return Spot("side", pile)


def take(pile: list[Card], cards: Sequence[Card]) -> None:
    """Remove the cards, each from as near the top as it lies: with two decks, its twin may lie lower."""
    for card in reversed(cards):
        del pile[-1 if pile[-1] == card else -1 - pile[::-1].index(card)]
