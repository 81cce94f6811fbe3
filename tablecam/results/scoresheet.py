"""All that decides a game's results beside its calls: who sat where, where matches began, and how long one is."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias

from tablecam.results.people import Lineup, People
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.storage.settings import Settings

Why: TypeAlias = Literal["decided", "people", "rules", "asked"]
BEFORE_THE_DEAL = 0.5
"""Seconds before a round's first cards from which its people and its match hold. The referee may yet move that time."""


@dataclass(frozen=True)
class Boundary:
    """The first round that begins after `t` begins a match, whatever becomes of the rounds before it."""

    t: float
    why: Why


@dataclass(frozen=True)
class Length:
    """How long a match is. With nothing chosen, Speed has its usual length, and Spit is played to its end."""

    best_of: int | None = None
    first_to: int | None = None
    open_ended: bool = False
    """The match is as long as the recording."""
    speed_only: bool = False
    """`best_of` does not hold for Spit."""

    @classmethod
    def of(cls, house: HouseRules, recording: bool = False) -> Self:
        return cls(house.best_of, house.first_to, open_ended=recording and not (house.best_of or house.first_to))

    def applied_to(self, house: HouseRules) -> HouseRules:
        if house.game == "spit":
            return replace(house, best_of=None if self.speed_only else self.best_of)
        return replace(house, best_of=self.best_of, first_to=self.first_to)

    def goal(self, game: str) -> tuple[int | None, int | None]:
        """The rounds that win a match of this game, and those after which it ends even if it is level."""
        house = self.applied_to(HouseRules("spit" if game == "spit" else "speed"))
        if self.open_ended or (game == "spit" and not house.best_of):
            return None, None
        return house.rounds_to_win, house.last_round


@dataclass(frozen=True)
class Scoresheet:
    seatings: tuple[Lineup, ...] = ()
    """They are only ever added to. Where two overlap, the later holds."""
    boundaries: tuple[Boundary, ...] = ()
    length: Length = field(default_factory=Length)
    ended: bool = False
    """Whether the recording has been watched to its end, which ends an open-ended match."""
    leftover: tuple[str | None, ...] | None = None
    """The tops of the centre piles, if those of an earlier game still lay on the table when this one began."""
    grouped_until: float = 0.0
    """Before this time a match ends only where it is decided, or at a boundary. Older records were grouped so."""
    edited: bool = False
    """Whether a person has put names or the length right."""
    time_trial: bool = False
    """Whether its rounds are one player's against the clock, and so make no match."""

    @classmethod
    def of(cls, settings: Settings, recording: bool = False) -> Self:
        return cls(
            (Lineup.of(settings),), length=Length.of(settings.house, recording), time_trial=settings.house.time_trial
        )

    def seating_at(self, t: float = math.inf) -> Lineup:
        return next((each for each in reversed(self.seatings) if each.holds_at(t)), Lineup({}))

    def people_at(self, t: float, seats: Iterable[Seat]) -> People:
        return self.seating_at(t).at(seats)

    def seated(self, *seatings: Lineup) -> Self:
        return replace(self, seatings=(*self.seatings, *seatings))

    def parted(self, *boundaries: Boundary) -> Self:
        return replace(self, boundaries=(*self.boundaries, *boundaries))

    def is_parted(self, after: float, until: float = math.inf) -> bool:
        return any(after < boundary.t <= until for boundary in self.boundaries)

    def with_length(self, length: Length) -> Self:
        """Without the boundaries that followed from the old length."""
        kept = tuple(boundary for boundary in self.boundaries if boundary.why != "decided")
        return replace(self, length=length, boundaries=kept)
