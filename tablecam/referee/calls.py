"""The referee's calls, the corrections that people make to them, and the score that follows."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from tablecam.changes import Trouble
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

Verdict: TypeAlias = Literal["legal", "illegal", "unsure"]
CallType: TypeAlias = Literal[
    "round_start", "play", "take_back", "stall", "flip", "reshuffle", "foul", "round_won", "match_won", "camera", "withdrawn"
]  # fmt: skip


@dataclass(frozen=True)
class Call:
    """A later call with the same id replaces this one, and one of type `withdrawn` removes it."""

    id: int
    type: CallType
    t: float
    called: float
    round: int | None = None
    card: Card | None = None
    pile: int | None = None
    player: Seat | None = None
    on: Card | None = None
    verdict: Verdict | None = None
    reason: str | None = None
    """`beaten`, `false_stall` and so on; for a `camera` call the `Trouble`, or None when the picture is back."""
    tops: tuple[Card | None, ...] = ()
    slap: bool | None = None
    taken_by: Seat | None = None
    corrected: bool = False

    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> "Call":
        raise NotImplementedError


@dataclass(frozen=True)
class Correction:
    """`amend` sets the given fields of call `id`, and `remove` takes it out. `add` puts in a missed play at time `t`,
    `winner` gives the round at `t` to `player`, and `undo` cancels the latest correction that stands."""

    action: Literal["amend", "remove", "add", "winner", "undo"]
    t: float
    id: int | None = None
    card: Card | None = None
    pile: int | None = None
    player: Seat | None = None
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Score:
    """How the game stands. None is a count that is not known."""

    round: int = 0
    playing: bool = False
    stalled: bool = False
    tops: tuple[Card | None, ...] = ()
    cards_left: dict[Seat, int | None] = field(default_factory=dict)
    side_piles: tuple[int | None, ...] = ()
    rounds_won: dict[Seat, int] = field(default_factory=dict)
    """In the match being played, or just ended."""
    matches_won: dict[Seat, int] = field(default_factory=dict)
    round_winner: Seat | None = None
    match_winner: Seat | None = None
    trouble: Trouble | None = None
