"""Everybody's results, from all their matches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import combinations
from statistics import median
from typing import Any

from tablecam.results.outcomes import MatchResult, Showing
from tablecam.words.names import caseless, folded


class Identities:
    """Which names stand for one person."""

    def __init__(self, merged: Mapping[str, str], matches: Iterable[MatchResult]) -> None:
        """`merged` has each spelling with the name that it counts for."""
        opponents = (pair for names in {tuple(match.names) for match in matches} for pair in combinations(names, 2))
        self._kept_apart = {
            folded(one) for one, other in opponents if folded(one) == folded(other) and caseless(one) != caseless(other)
        }
        self._meant = {self._spelled(spelling): name for spelling, name in merged.items()}

    def name(self, spelling: str) -> str:
        return self._meant.get(self._spelled(spelling), spelling)

    def key(self, spelling: str) -> str:
        """The same for all the spellings of one person."""
        return self._spelled(self.name(spelling))

    def _spelled(self, name: str) -> str:
        """Two who have played each other are two people, though only a hamza parts their names."""
        return caseless(name) if folded(name) in self._kept_apart else folded(name)


@dataclass
class HeadToHead:
    won: int = 0
    lost: int = 0


@dataclass
class Standing:
    name: str
    matches: int = 0
    """Those that were finished. Rounds, plays and fouls count in the others too."""
    won: int = 0
    drawn: int = 0
    rounds_won: int = 0
    plays: int = 0
    fouls: int = 0
    against: dict[str, HeadToHead] = field(default_factory=dict)
    reactions: list[tuple[datetime, float]] = field(default_factory=list)
    """The median of each match, in seconds, oldest first."""
    spellings: list[str] = field(default_factory=list)
    """The other names that were merged into this one."""

    @property
    def reaction(self) -> float | None:
        """The median of the matches' medians."""
        return round(median(seconds for _at, seconds in self.reactions), 3) if self.reactions else None

    def to_json(self) -> dict[str, Any]:
        against = {name: vars(score) for name, score in self.against.items()}
        reactions = [{"at": at.isoformat(timespec="seconds"), "seconds": seconds} for at, seconds in self.reactions]
        return vars(self) | {"against": against, "reaction": self.reaction, "reactions": reactions}


def standings(matches: Sequence[tuple[datetime, MatchResult]], merged: Mapping[str, str]) -> list[Standing]:
    """From matches with their times, oldest first. Most wins come first. A seat that had no name counts for nobody."""
    identities = Identities(merged, (match for _at, match in matches))
    people: dict[str, Standing] = {}

    @cache
    def key_of(spelling: str) -> str:
        people.setdefault(key := identities.key(spelling), Standing(identities.name(spelling)))
        return key

    for at, match in matches:
        sat: dict[str, list[Showing]] = {}
        for showing in match.showings:
            if showing.name:
                sat.setdefault(key_of(showing.name), []).append(showing)
        outcomes = {key: _count(people[key], showings, at) for key, showings in sat.items()}
        for winner in (people[key] for key, outcome in outcomes.items() if outcome == "won"):
            for loser in (people[key] for key, outcome in outcomes.items() if outcome == "lost"):
                winner.against.setdefault(loser.name, HeadToHead()).won += 1
                loser.against.setdefault(winner.name, HeadToHead()).lost += 1
    for spelling in merged:
        if standing := people.get(identities.key(spelling)):
            standing.spellings.append(spelling)
    return sorted(people.values(), key=lambda each: (-each.won, each.matches, folded(each.name)))


def _count(standing: Standing, showings: Sequence[Showing], at: datetime) -> str | None:
    """Adds one match, and gives its outcome. An older record may have one person's name in two seats."""
    outcome = next((each for each in ("won", "drawn", "lost") if each in {one.outcome for one in showings}), None)
    standing.matches += outcome is not None
    standing.won += outcome == "won"
    standing.drawn += outcome == "drawn"
    for showing in showings:
        standing.rounds_won += showing.rounds_won
        standing.plays += showing.plays
        standing.fouls += showing.fouls
        if showing.reaction:
            standing.reactions.append((at, showing.reaction))
    return outcome
