"""What an event comes to: its fixtures, who is due to play, the table and the champion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, TypeAlias

from tablecam.results.events import Entry, Event, Pair
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, Message, _, listed

How: TypeAlias = Literal["camera", "typed", "walkover", "bye"]


@dataclass(frozen=True)
class Fixture:
    round: int
    names: tuple[str | None, str | None]
    """None is a bye, or the winner of a match that is still to be played."""
    how: How | None = None
    """How it was settled, if it is."""
    winner: str | None = None
    entry: Entry | None = None

    @property
    def pair(self) -> Pair | None:
        one, other = self.names
        return (one, other) if one and other else None

    def points(self, name: str) -> float:
        return float(self.winner == name) if self.winner else 0.5 * bool(self.how)


@dataclass(frozen=True)
class Placing:
    name: str
    played: int
    points: float
    among_level: float
    """The points from matches against those who have as many."""
    opponents_points: float
    """Those of everybody whom they beat, and half those of everybody with whom they drew: Sonneborn-Berger."""


@dataclass(frozen=True)
class Draw:
    """Two people can meet at only one place in either format. So a result belongs to its pair, and one that a
    correction has taken out of the bracket counts again when that correction is undone."""

    event: Event

    @cached_property
    def rounds(self) -> list[list[Fixture]]:
        return list(self._knockout() if self.event.format == "knockout" else self._round_robin())

    @cached_property
    def fixtures(self) -> list[Fixture]:
        return [fixture for fixtures in self.rounds for fixture in fixtures]

    @cached_property
    def due(self) -> list[Pair]:
        """Each is the next match of both its players, so all can be played at once, and none gives way to another."""
        busy: set[str] = set()
        due = []
        for fixture in self.fixtures:
            if fixture.pair and not fixture.how:
                due += [fixture.pair] * busy.isdisjoint(fixture.pair)
                busy.update(fixture.pair)
        return due

    def is_due(self, pair: Pair | None) -> bool:
        return bool(pair and (pair in self.due or pair[::-1] in self.due))

    @property
    def champion(self) -> str | None:
        if self.due:
            return None
        return self.fixtures[-1].winner if self.event.format == "knockout" else self.table[0].name

    @cached_property
    def set_aside(self) -> list[Entry]:
        """The results of pairs that no longer meet."""
        counted = {fixture.entry for fixture in self.fixtures}
        return [entry for entry in self._results.values() if entry not in counted]

    @cached_property
    def table(self) -> list[Placing]:
        """Of a round robin, best first. Those who are level in every figure stay in the roster's order."""
        met: dict[str, list[tuple[str, float]]] = {name: [] for name in self.event.roster}
        for fixture in self.fixtures:
            if fixture.pair and fixture.how:
                for name, other in (fixture.pair, fixture.pair[::-1]):
                    met[name].append((other, fixture.points(name)))
        points = {name: sum(won for _other, won in games) for name, games in met.items()}
        placings = (
            Placing(
                name,
                len(games),
                points[name],
                sum(won for other, won in games if points[other] == points[name]),
                sum(won * points[other] for other, won in games),
            )
            for name, games in met.items()
        )
        return sorted(placings, key=lambda each: (-each.points, -each.among_level, -each.opponents_points))

    def fixture_of(self, one: str, other: str) -> Fixture | None:
        return self._by_pair.get(frozenset((one, other)))

    def with_typed(self, winner: str, loser: str, now: datetime) -> Event:
        """The result of a pair that is due, or another winner of a match that was played."""
        winner, loser = pair = self.event.entrant(winner), self.event.entrant(loser)
        fixture = self.fixture_of(winner, loser)
        if fixture and fixture.entry and fixture.winner == winner:
            raise BadInputError("That result is in already.")
        if not (self.is_due(pair) or (fixture and fixture.entry)):
            error = BadInputError("{one} and {other} are not due to play.", one=winner, other=loser)
            pairs = Lazy(listed, [Lazy(pair_words, due) for due in self.due])
            raise error.adding(Message("Due now: {pairs}.", pairs=pairs)) if self.due else error
        return self.event.with_entry(Entry(pair, winner, now))

    def to_json(self) -> dict[str, Any]:
        event = self.event
        return {
            "name": event.name,
            "format": event.format,
            "names": event.roster,
            "left": event.left,
            "due": self.due,
            "champion": self.champion,
            "matches": [
                {"round": each.round, "names": each.names, "winner": each.winner, "how": each.how}
                for each in self.fixtures
            ],
            "set_aside": [{"names": entry.pair, "winner": entry.winner} for entry in self.set_aside],
            "table": [vars(each) for each in self.table] if event.format == "round-robin" else None,
        }

    @cached_property
    def _by_pair(self) -> dict[frozenset[str], Fixture]:
        return {frozenset(fixture.pair): fixture for fixture in self.fixtures if fixture.pair}

    @cached_property
    def _results(self) -> dict[frozenset[str], Entry]:
        """A drawn knockout match is played again."""
        draws_count = self.event.format == "round-robin"
        return {
            frozenset(each.pair): each for each in self.event.entries if each.winner or (each.drawn and draws_count)
        }

    def _fixture(self, number: int, one: str | None, other: str | None) -> Fixture:
        if not (one and other):
            return Fixture(number, (one, other))
        if entry := self._results.get(frozenset((one, other))):
            return Fixture(number, (one, other), "camera" if entry.link else "typed", entry.winner, entry)
        # If both have left, the one who stayed longer had the walkover by then, and may have played on.
        if gone := next((name for name in self.event.left if name in (one, other)), None):
            return Fixture(number, (one, other), "walkover", other if gone == one else one)
        return Fixture(number, (one, other))

    def _knockout(self) -> Iterator[list[Fixture]]:
        """The first seeds get the byes, and meet as late as they can."""
        roster, seeds = self.event.roster, [0]
        while len(seeds) < len(roster):
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        through, number = [roster[seed] if seed < len(roster) else None for seed in seeds], 1
        while len(through) > 1:
            fixtures = [
                Fixture(1, (one, None), "bye", one) if number == 1 and not other else self._fixture(number, one, other)
                for one, other in zip(through[::2], through[1::2], strict=True)
            ]
            yield fixtures
            through, number = [fixture.winner for fixture in fixtures], number + 1

    def _round_robin(self) -> Iterator[list[Fixture]]:
        """By the circle method: the first stays put, and the others move round by one place each time."""
        circle: list[str | None] = [*self.event.roster, *[None] * (len(self.event.roster) % 2)]
        for number in range(1, len(circle)):
            facing = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
            yield [self._fixture(number, one, other) for one, other in facing if one and other]
            circle.insert(1, circle.pop())


def pair_words(pair: Pair) -> str:
    return _("{one} against {other}", one=pair[0], other=pair[1])


def set_aside_words(entries: Sequence[Entry]) -> str:
    beaten = (
        _("{winner} beat {loser}", winner=entry.winner, loser=entry.pair[entry.pair[0] == entry.winner])
        for entry in entries
    )
    return _(
        "Set aside, since these pairs no longer meet: {results}. They count again if the change is undone.",
        results=listed(beaten),
    )
