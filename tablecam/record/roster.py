"""Who played when. The referee knows only seats, and people come, go and change places."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from tablecam.calls.schema import Call
from tablecam.calls.words import Names, name_of
from tablecam.language import _
from tablecam.record.rounds import Round, matches, rounds
from tablecam.rules.seats import Seat
from tablecam.settings import Settings


@dataclass(frozen=True)
class Lineup:
    """The names at the table in a stretch of the game's time."""

    names: Mapping[Seat, str]
    unseated: tuple[str, ...] = ()
    since: float = 0.0
    until: float | None = None

    @classmethod
    def of(cls, settings: Settings, since: float = 0.0) -> Self:
        return cls(dict(settings.names), settings.unseated, since)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        names = {Seat(seat): str(name) for seat, name in stored["names"].items()}
        until = None if stored["until"] is None else float(stored["until"])
        return cls(names, tuple(map(str, stored["unseated"])), float(stored["since"]), until)

    def holds_at(self, t: float) -> bool:
        return self.since <= max(t, 0.0) and (self.until is None or t < self.until)


@dataclass(frozen=True)
class Player:
    """One person, wherever they sit. The seat tells apart those who have no name, or share one."""

    name: str | None
    seat: Seat | None = None

    def __str__(self) -> str:
        return self.name or name_of(self.seat, {})

    @property
    def subject(self) -> str:
        """As a headline begins."""
        return self.name or _("The {seat} player", seat=str(self))


@dataclass(frozen=True)
class Lineups:
    """The names in each round of a game."""

    rounds: tuple[tuple[float, Names], ...]
    """With the time of its start. A game with no round has one entry all the same."""

    @property
    def changed(self) -> bool:
        return any(names != self.rounds[0][1] for _start, names in self.rounds)

    def at(self, t: float) -> Names:
        return next((names for start, names in reversed(self.rounds) if start <= t), self.rounds[0][1])

    def player(self, seat: Seat, t: float) -> Player:
        names = self.at(t)
        name = names.get(seat)
        return Player(name) if name and [*names.values()].count(name) == 1 else Player(name, seat)

    def moves(self, before: Round, after: Round) -> dict[Seat, Seat]:
        """From each player's seat in one round to that in another. Empty unless the same people played both."""
        old, new = (
            sorted((self.at(each.start.t).get(seat, ""), seat) for seat in each.seats) for each in (before, after)
        )
        same = [name for name, _seat in old] == [name for name, _seat in new]
        return {was[1]: now[1] for was, now in zip(old, new, strict=True)} if same else {}

    def put_right(self, played: Iterable[Round], names: Callable[[Round], Names]) -> list[Lineup]:
        """What gives these rounds other names. Those of the last round hold on, should the game be resumed."""
        ends = dict(pairwise(start for start, _names in self.rounds))
        return [Lineup(dict(names(each)), (), each.start.t, ends.get(each.start.t)) for each in played]


@dataclass(frozen=True)
class Roster:
    """Every lineup that was given. Where two overlap, the later holds."""

    given: tuple[Lineup, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls((Lineup.of(settings),))

    @property
    def named(self) -> bool:
        return any(lineup.names or lineup.unseated for lineup in self.given)

    def seated(self, settings: Settings, since: float) -> "Roster":
        """With other names for what follows."""
        return self.with_lineup(Lineup.of(settings, since))

    def with_lineup(self, lineup: Lineup) -> "Roster":
        return Roster((*self.given, lineup))

    def lineups(self, calls: Iterable[Call]) -> Lineups:
        """A round belongs to whoever sat there when its last card was laid, so names may be typed during it.

        A seat that had no name takes the one that it was given later in the same match.
        """
        found: list[tuple[float, Names]] = []
        for match in matches(rounds(calls)):
            later: Names = {}
            for played in reversed(match):
                own = self._names(played.last_card, played.seats)
                later = {**{seat: name for seat, name in later.items() if name not in own.values()}, **own}
                found.append((played.start.t, later))
        return Lineups(tuple(sorted(found, key=lambda each: each[0])) or ((0.0, self._names(float("inf"), ())),))

    def _names(self, t: float, seats: Iterable[Seat]) -> Names:
        lineup = next((each for each in reversed(self.given) if each.holds_at(t)), Lineup({}))
        return Settings(names=lineup.names, unseated=lineup.unseated).names_for(seats)
