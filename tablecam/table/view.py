"""What the watcher has found on the table, for people to check and to correct. Places are fractions of the picture."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from tablecam.rules.seats import Seat
from tablecam.words.remarks import Remark

Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = tuple[Point, ...]


@dataclass(frozen=True)
class Advice:
    topic: Literal["no_cards", "small", "dark", "glare", "blur", "slow", "flat", "out_of_view", "deck"]
    words: Remark
    """What to change."""


@dataclass(frozen=True)
class TableView:
    piles: tuple[Polygon, ...] = ()
    """The top card of each centre pile, face up or not, in the order of the calls."""
    side_piles: tuple[Polygon, ...] = ()
    seats: tuple[Seat, ...] = ()
    advice: tuple[Advice, ...] = ()
    mirrored: bool = False
    cards: bool = False
    """Whether any card lies in view, in a game or in none. Nothing is filmed before that."""


@dataclass(frozen=True)
class Marks:
    """The piles and seats that a person has marked. Whatever is left empty is found from the picture."""

    piles: tuple[Point, ...] = ()
    seats: tuple[Seat, ...] = ()
