"""A beam search over hypotheses of what has happened on the centre piles. It is a soft-output Viterbi search: where two
hypotheses reach the same state the weaker is dropped, but its rulings and its odds are kept as a `Doubt`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tablecam.referee import priors
from tablecam.referee.observations import Interruption, Observation
from tablecam.referee.transitions import PileState, Ruling, after, transitions
from tablecam.rules.house import HouseRules

BEAM_WIDTH = 32
PRUNE_BELOW = 1e-5
"""Hypotheses this much less likely than the best are dropped. It is far below any doubt that stops an accusation."""
LEAST_DOUBT = 0.004
"""Doubts under these odds change no call, and are not kept."""


class Doubt(NamedTuple):
    odds: float
    """The odds of the best hypothesis that disagrees with a ruling, against the best of all."""
    instead: Ruling | None = None


@dataclass(eq=False)
class Hypothesis:
    state: PileState
    odds: float = 1.0
    ruling: Ruling | None = None
    """Its ruling on the latest event, or None for an `Interruption`."""
    before: "Hypothesis | None" = None
    rivals: list["Hypothesis"] = field(default_factory=list)

    @cached_property
    def doubts(self) -> list[tuple[int, Doubt]]:
        return [doubt for rival in self.rivals for doubt in _disputes(self, rival, rival.odds / self.odds)]


class Beam:
    def __init__(self, house: HouseRules, piles: int) -> None:
        self.house, self.piles = house, piles
        self._events: list[Observation | Interruption] = []
        self._steps = [[Hypothesis(PileState((None,) * piles, 0.0))]]
        """The hypotheses before any event, and after each."""
        self._partners_due = [math.inf]

    def follow(self, events: Sequence[Observation | Interruption]) -> None:
        """Weigh these events, going back only as far as the first that differs from last time."""
        same = shared_start(self._events, events) if len(self._steps) > len(self._events) else 0
        del self._steps[same + 1 :]
        self._events = list(events)
        for event in events[same:]:
            self._steps.append(self._step(self._steps[-1], event))
        self._partners_due = [
            math.inf if each.state.owed is None else each.state.flipped + priors.PARTNER_WITHIN
            for each in self._steps[-1]
        ]

    def shrink(self) -> None:
        """Free the intermediate steps to save memory. The next `follow` starts from the beginning."""
        del self._steps[1:-1]

    def overdue(self, now: float) -> tuple[bool, ...]:
        """Which hypotheses have waited too long for a second flip. Nothing else in them depends on the time."""
        return tuple(now > due for due in self._partners_due)

    def best(self, now: float) -> list[tuple[Ruling | None, Doubt]]:
        """The likeliest hypothesis's ruling on each event, with the strongest doubt of it."""
        weighed = [
            (each.odds * (priors.NO_PARTNER if late else 1), each)
            for each, late in zip(self._steps[-1], self.overdue(now), strict=True)
        ]
        most, best = max(weighed, key=lambda pair: pair[0])
        path = _path(best)
        doubts = [Doubt(0.0)] * len(path)
        found = [
            (0, doubt)
            for odds, each in weighed
            if odds > LEAST_DOUBT * most
            for doubt in _disputes(best, each, odds / most)
        ]
        found += [(age, doubt) for age, each in enumerate(path) if each.rivals for doubt in each.doubts]
        for age, (older, doubt) in found:
            if doubt.odds > doubts[age + older].odds:
                doubts[age + older] = doubt
        return [(each.ruling, doubt) for each, doubt in zip(path, doubts, strict=True)][::-1]

    def _step(self, hypotheses: list[Hypothesis], event: Observation | Interruption) -> list[Hypothesis]:
        if isinstance(event, Interruption):
            return [Hypothesis(_interrupted(each.state, event), each.odds, None, each) for each in hypotheses]
        options = [
            (each.odds * odds, each, ruling)
            for each in hypotheses
            for odds, ruling in transitions(each.state, event, self.house)
        ]
        options.sort(key=lambda option: -option[0])
        most, merged = options[0][0], dict[object, Hypothesis]()
        for odds, each, ruling in options:
            if odds < PRUNE_BELOW * most or len(merged) == BEAM_WIDTH:
                break
            hypothesis = Hypothesis(after(each.state, event, ruling), odds / most, ruling, each)
            leader = merged.setdefault(hypothesis.state.key(), hypothesis)
            if leader is not hypothesis and hypothesis.odds > LEAST_DOUBT * leader.odds:
                leader.rivals.append(hypothesis)
        return list(merged.values())


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many of their first items are equal."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((same for same, (own, its) in pairs if own is not its and own != its), min(len(one), len(other)))


def _interrupted(state: PileState, event: Interruption) -> PileState:
    piles = len(state.stacks)
    return (
        PileState((None,) * piles, event.t)
        if event.reshuffled
        else PileState(state.stacks, event.t, lost=frozenset(range(piles)))
    )


def _path(hypothesis: Hypothesis) -> list[Hypothesis]:
    """The hypothesis and its ancestors, newest first."""
    path = []
    while hypothesis.before:
        path.append(hypothesis)
        hypothesis = hypothesis.before
    return path


def _claim(ruling: Ruling | None) -> object:
    """What a ruling says happened. Two hypotheses agree on a card even if they tie it to different events."""
    if ruling is None or ruling.kind == "nothing":
        return None
    return ruling.kind, ruling.pile, ruling.card and ruling.card.rank, ruling.misfit, ruling.unseen


def _disputes(hypothesis: Hypothesis | None, rival: Hypothesis | None, odds: float) -> Iterator[tuple[int, Doubt]]:
    """A doubt for each ruling that the rival does not share, with how many events ago the ruling was made."""
    pairs = []
    while hypothesis and rival and hypothesis is not rival:
        pairs.append((hypothesis.ruling, rival.ruling))
        hypothesis, rival = hypothesis.before, rival.before
    claims = {_claim(other) for own, other in pairs if _claim(own) != _claim(other)}
    for age, (own, other) in enumerate(pairs):
        same_misfit = own and other and own.misfit and own.fit == other.fit
        if _claim(own) not in {None, _claim(other), *claims} and not same_misfit:
            yield age, Doubt(odds, other)
