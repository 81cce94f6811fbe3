"""Everybody's results, from all their matches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import combinations, product
from statistics import median
from typing import Any

from tablecam.results.outcomes import MatchResult, PlayerOutcome
from tablecam.results.rules_played import GAMES
from tablecam.results.trials import TimeTrial, TrialKind, best_time
from tablecam.words.language import _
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
    reactions: list[tuple[datetime, float, str]] = field(default_factory=list)
    """The median of each match in seconds, with its game, oldest first."""
    spellings: list[str] = field(default_factory=list)
    """The other names that were merged into this one."""
    handicaps: list[tuple[datetime, dict[str, int]]] = field(default_factory=list)
    """Each of the `matches` that had a handicap, with everybody's cards to shed."""
    trials: dict[TrialKind, list[tuple[datetime, TimeTrial]]] = field(default_factory=dict)
    """Oldest first. They count in no other figure."""

    @property
    def reactions_by_game(self) -> dict[str, list[tuple[datetime, float]]]:
        timed = {game: [(at, seconds) for at, seconds, own in self.reactions if own == game] for game in GAMES}
        return {game: times for game, times in timed.items() if times}

    def reaction_in(self, game: str) -> float | None:
        """The median of the matches' medians."""
        times = self.reactions_by_game.get(game)
        return round(median(seconds for _at, seconds in times), 3) if times else None

    @property
    def reaction(self) -> float | None:
        """In Speed, or in Spit for somebody who has played only that."""
        return self.reaction_in("speed") or self.reaction_in("spit")

    def personal_best(self, kind: TrialKind) -> float | None:
        return best_time((trial for _at, trial in self.trials.get(kind, ())), kind)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "against": {name: vars(score) for name, score in self.against.items()},
            "reaction": self.reaction,
            "reaction_by_game": {game: self.reaction_in(game) for game in self.reactions_by_game},
            "reactions": [{"at": _stamp(at), "seconds": seconds, "game": game} for at, seconds, game in self.reactions],
            "handicaps": [{"at": _stamp(at), "cards": cards} for at, cards in self.handicaps],
            "trials": [
                vars(kind)
                | {
                    "best": self.personal_best(kind),
                    "times": [{"at": _stamp(at), "seconds": each.seconds, "clean": each.clean} for at, each in trials],
                }
                for kind, trials in self.trials.items()
            ],
        }


def reaction_headings(people: Iterable[Standing], heading: str) -> dict[str, str]:
    """By game, the columns that a table of these people needs. The game is named only if it is not just Speed."""
    played = {game for each in people for _at, _seconds, game in each.reactions}
    if "spit" not in played:
        return {"speed": heading}
    return {game: f"{heading} ({_(words)})" for game, words in GAMES.items() if game in played}


def _stamp(at: datetime) -> str:
    return at.isoformat(timespec="seconds")


def standings(matches: Sequence[tuple[datetime, MatchResult]], merged: Mapping[str, str]) -> list[Standing]:
    """From matches with their times, oldest first. Most wins come first. A seat that had no name counts for nobody."""
    identities = Identities(merged, (match for _at, match in matches))
    people: dict[str, Standing] = {}

    @cache
    def key_of(spelling: str) -> str:
        people.setdefault(key := identities.key(spelling), Standing(identities.name(spelling)))
        return key

    for at, match in matches:
        if match.trials is not None:
            for name, trial in product(match.names, match.trials):
                timed = at + timedelta(seconds=trial.t - match.t), trial
                people[key_of(name)].trials.setdefault(trial.kind, []).append(timed)
            continue
        sat: dict[str, list[PlayerOutcome]] = {}
        for showing in match.showings:
            if showing.name:
                sat.setdefault(key_of(showing.name), []).append(showing)
        outcomes = {key: _count(people[key], showings, match, at) for key, showings in sat.items()}
        for winner in (people[key] for key, outcome in outcomes.items() if outcome == "won"):
            for loser in (people[key] for key, outcome in outcomes.items() if outcome == "lost"):
                winner.against.setdefault(loser.name, HeadToHead()).won += 1
                loser.against.setdefault(winner.name, HeadToHead()).lost += 1
    for spelling in merged:
        if standing := people.get(identities.key(spelling)):
            standing.spellings.append(spelling)
    return sorted(people.values(), key=lambda each: (-each.won, each.matches, folded(each.name)))


def _count(standing: Standing, showings: Sequence[PlayerOutcome], match: MatchResult, at: datetime) -> str | None:
    """Adds one match, and gives its outcome. An older record may have one person's name in two seats."""
    outcome = next((each for each in ("won", "drawn", "lost") if each in {one.outcome for one in showings}), None)
    standing.matches += outcome is not None
    standing.won += outcome == "won"
    standing.drawn += outcome == "drawn"
    if outcome and match.handicap:
        standing.handicaps.append((at, match.handicap))
    for showing in showings:
        standing.rounds_won += showing.rounds_won
        standing.plays += showing.plays
        standing.fouls += showing.fouls
        if showing.reaction:
            standing.reactions.append((at, showing.reaction, match.game))
    return outcome
