"""Time trials: one player's rounds against the clock."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

from tablecam.calls.words import fouls_that_stood
from tablecam.results.matches import Match
from tablecam.results.rules_played import RULES
from tablecam.rules.house import HouseRules
from tablecam.words.language import _, listed, ngettext

RulesPlayed: TypeAlias = Sequence[tuple[float, HouseRules]]
EASING = ("doubles", "runs", "jokers")
"""The house rules that let more cards fit."""


@dataclass(frozen=True)
class TrialKind:
    """What two trials must have in common for their times to be compared."""

    cards: int
    rules: tuple[str, ...] = ()

    @classmethod
    def of(cls, cards: int, house: HouseRules) -> Self:
        return cls(cards, tuple(rule for rule in EASING if getattr(house, rule)))

    def __str__(self) -> str:
        return listed([ngettext("{n} card", "{n} cards", self.cards), *(_(RULES[rule]) for rule in self.rules)])


@dataclass(frozen=True)
class TimeTrial:
    t: float
    """Its start, in the record's time."""
    kind: TrialKind
    seconds: float
    clean: bool
    """No foul was left standing. Only such a trial can be a personal best."""


def time_trials(match: Match, rules: RulesPlayed) -> tuple[TimeTrial, ...]:
    """Those of its rounds that were timed from start to end."""
    houses = dict(rules)
    return tuple(
        TimeTrial(
            played.began,
            TrialKind.of(max(played.dealt.values()), houses[played.began]),
            played.win.seconds,
            not fouls_that_stood(played.calls),
        )
        for played in match.rounds
        if played.win and played.win.seconds is not None
    )


def best_time(trials: Iterable[TimeTrial], kind: TrialKind) -> float | None:
    return min((each.seconds for each in trials if each.clean and each.kind == kind), default=None)
