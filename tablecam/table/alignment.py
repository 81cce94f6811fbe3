"""Finds which card lay on top of a pile between the pile network's peaks, by a Viterbi search.

A *read* is the reader's result for one look. It can be of a card that is about to land, of one that is only held over
the pile, or of an old one that sticks out. A peak can be false or missing. So neither is believed alone. Costs are
negative log probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tablecam.measurements import dot
from tablecam.picture import Array
from tablecam.table.peaks import Peak
from tablecam.vision.sighting import UNIFORM, Belief, Sighting, pooled

MISREAD_COST = 3
"""The cost of assuming that a clear read of a whole card was not of the top."""
MOST_WEIGHT = 2.3
"""The cap on the summed weight of successive reads of one card, as a multiple of the best: they share their errors."""
NO_SIGN = 0.003
"""The chance that the top changes between two reads, in plain view and with no sign."""
MOST_CHANCE = 0.95
"""The cap on a peak's mass when it is used as a probability."""
SAME_CARD_COSINE = 0.5
"""The cosine similarity from which two reads are of the same card."""
EARLY = 0.15
"""Seconds before a peak in which its card is often read already, on its way down."""
DESCENT = 0.8
"""The most seconds from a card's first read to its peak."""
OPPOSITE_BEARINGS = 4
"""Two peaks are of different players if the dot product of their bearings is below minus this."""
FREE_SHARE, IN_VIEW = 0.02, 0.6
"""A card counts as released with less than this share of it under fingers, in a read of more than this weight."""
VOTE = 4
"""The log odds that a clear read gives its card, against the reads of other cards between the same peaks."""


@dataclass(frozen=True, eq=False)
class TopRead:
    t: float
    card: Sighting | None
    """None where the pile was bare or face down."""
    weight: float = MOST_WEIGHT
    """How far the read is trusted: 1 for a clear read of a whole card."""

    @classmethod
    def of(cls, t: float, card: Sighting, visible: float) -> "TopRead":
        """A card that seems covered weighs less, since it may be an old one that sticks out."""
        return cls(t, card, visible * card.face * (1 - card.covered / 2) * float(card.belief.ranks.max()) ** 4)

    @property
    def released(self) -> bool:
        return self.card is not None and self.card.fingers < FREE_SHARE and self.weight > IN_VIEW

    @cached_property
    def direction(self) -> Array:
        """The belief as a unit vector, with a component for each card and one for no face."""
        belief = self.card.belief if self.card else UNIFORM
        chances = np.append(np.outer(belief.ranks[:-1], belief.suits), [belief.ranks[-1], 0]) * bool(self.card)
        chances[-1] = not self.card
        return np.asarray(chances / np.linalg.norm(chances))


@dataclass(eq=False)
class TopInterval:
    """The time for which one card lay on top."""

    since: float
    peak: Peak | None
    """The peak that brought the card, if any did."""
    reads: list[TopRead] = field(default_factory=list)
    rivals: list[TopRead] = field(default_factory=list)
    """The reads in this interval of cards that were never the top."""
    doubted: list[Peak] = field(default_factory=list)
    """The peaks in that time that are taken to have changed nothing."""

    @property
    def best(self) -> Sighting | None:
        return max(self.reads, key=lambda read: read.weight).card if self.reads else None

    @property
    def cleared(self) -> bool:
        return bool(self.reads) and self.reads[0].card is None

    @property
    def weight(self) -> float:
        return sum(read.weight for read in self.reads)

    @property
    def belief(self) -> Belief:
        return _pooled_belief(tuple(self.reads), tuple(self.rivals))


@lru_cache(32)
def _pooled_belief(reads: tuple[TopRead, ...], rivals: tuple[TopRead, ...]) -> Belief:
    """Pool the reads of one top. A few faint reads, or reads that disagree, leave a doubt for the referee to settle."""
    seen = [(read.card.belief, read.weight) for read in reads if read.card]
    if not seen:
        return UNIFORM
    own = pooled([belief for belief, _ in seen], [weight**2 for _, weight in seen])
    others = [(read.card.belief, read.weight) for read in rivals if read.card]
    doubt = sum(weight for _, weight in others)
    lead = math.exp(
        VOTE * (_capped_sum([weight for _, weight in seen]) - _capped_sum([weight for _, weight in others]))
    )
    rest = [
        (UNIFORM.ranks, math.exp(-VOTE * doubt) / 4),
        *((belief.ranks, weight / doubt) for belief, weight in others),
    ]
    ranks = lead * own.ranks + sum(each * share for each, share in rest)
    return Belief(ranks / ranks.sum(), own.suits)


def aligned(reads: Sequence[TopRead], peaks: Sequence[Peak], times: Array, unseen: Array) -> list[TopInterval]:
    """The successive tops from the first read on. Reads and peaks are in time order. `unseen` is the mass outside the
    peaks, for the look at each of the `times`."""
    cards = _card_numbers(reads)
    steps = _steps(reads, [peak for peak in peaks if peak.t > reads[0].t], cards)
    faceless = {cards[read] for read in reads if read.card is None}
    intervals, tops = [TopInterval(reads[0].t, None)], [cards[reads[0]]]
    expected = np.diff(np.interp([step.t for step in steps], times, unseen.cumsum()), prepend=0).tolist()
    path = _search(steps, expected, max(cards.values()), tops[0], faceless)
    for step, (top, changed) in zip(steps, path, strict=True):
        if changed:
            intervals.append(TopInterval(step.t, step if isinstance(step, Peak) else None))
            tops.append(top)
        elif isinstance(step, Peak):
            interval = intervals[-1]
            if intervals[1:] and _lands_later(
                interval, step, intervals[-2], [read for read in reads if cards[read] == top]
            ):
                intervals[-2].doubted += [interval.peak] if interval.peak and interval.peak.mass < 0.5 else []
                interval.since, interval.peak = step.t, step
            else:
                interval.doubted.append(step)
    for read in reads:
        now = max(number for number, interval in enumerate(intervals) if interval.since <= read.t)
        if cards[read] == tops[now]:
            intervals[now].reads.append(read)
        elif intervals[now + 1 :] and cards[read] == tops[now + 1] and read.t > intervals[now + 1].since - DESCENT:
            intervals[now + 1].reads.append(read)
        elif cards[read] not in tops:
            intervals[now].rivals.append(read)
    return intervals


def _lands_later(interval: TopInterval, peak: Peak, before: TopInterval, reads: Sequence[TopRead]) -> bool:
    """Whether the card that seemed to begin an interval was only poised, or on its way down, until this later peak."""
    mass = interval.peak.mass if interval.peak else 0
    if (
        peak.kind != "laid"
        or interval.doubted
        or (mass > 0.5 and interval.peak and dot(interval.peak.bearing, peak.bearing) < -OPPOSITE_BEARINGS)
    ):
        return False
    if peak.t < interval.since + DESCENT:
        return peak.mass > mass or before.cleared
    free = any(read.released for read in reads if interval.since + EARLY < read.t < peak.t)
    return peak.mass > max(0.5, mass / 2) and (not free or mass < 0.5)


def _card_numbers(reads: Sequence[TopRead]) -> dict[TopRead, int]:
    """A number for each read, from 1, which is the same for reads of the same card."""
    ordered = sorted(reads, key=lambda read: -read.weight)
    directions = np.array([read.direction for read in ordered])
    numbers: list[int] = []
    for own, heaviest in enumerate((directions @ directions.T > SAME_CARD_COSINE).argmax(1).tolist()):
        numbers.append(numbers[heaviest] if heaviest < own else max(numbers, default=0) + 1)
    return dict(zip(ordered, numbers, strict=True))


class _ReadGroup(NamedTuple):
    """Successive reads of one card."""

    t: float
    card: int
    weights: tuple[float, ...]


def _capped_sum(weights: Sequence[float]) -> float:
    return min(sum(weights), MOST_WEIGHT * min(1, max(weights, default=0)))


def _steps(reads: Sequence[TopRead], peaks: Sequence[Peak], cards: dict[TopRead, int]) -> list[Peak | _ReadGroup]:
    """The peaks, and between them the reads. A read from just before a card is laid counts half on each side, but
    for the first, which stands for all that was known before."""
    groups = [_ReadGroup(reads[0].t, cards[reads[0]], (reads[0].weight,))]
    for read in reads[1:]:
        laid = [peak.t for peak in peaks if read.card and peak.kind == "laid" and 0 < peak.t - read.t < EARLY][:1]
        groups += [_ReadGroup(t, cards[read], (read.weight / (1 + len(laid)),)) for t in (read.t, *laid)]
    steps: list[Peak | _ReadGroup] = []
    every: list[Peak | _ReadGroup] = [*peaks, *groups]
    for step in sorted(every, key=lambda step: step.t):
        if (
            isinstance(step, _ReadGroup)
            and steps
            and isinstance(last := steps[-1], _ReadGroup)
            and last.card == step.card
        ):
            steps[-1] = last._replace(weights=last.weights + step.weights)
        else:
            steps.append(step)
    return steps


def _search(
    steps: Sequence[Peak | _ReadGroup], unseen: Sequence[float], cards: int, first: int, faceless: set[int]
) -> list[tuple[int, bool]]:
    """The top at each step, and whether that is a new one. 0 stands for any card that was never read."""
    states = range(cards + 1)
    paths: list[tuple[float, tuple[tuple[int, bool], ...]]] = [(0 if top == first else math.inf, ()) for top in states]
    for step, expected in zip(steps, unseen, strict=True):
        if isinstance(step, Peak):
            chance = min(MOST_CHANCE, step.mass)
            stay, change, wrong = -math.log(1 - chance), -math.log(chance), [0.0 for _ in states]
        else:
            weight = MISREAD_COST * _capped_sum(step.weights)
            stay, change, wrong = (
                0,
                -math.log(min(0.1, NO_SIGN + expected)),
                [weight * (top != step.card) for top in states],
            )
        # Nothing that is taken from a bare pile leaves a face.
        bare = -math.log(NO_SIGN) * (isinstance(step, Peak) and step.kind == "taken")
        cheapest = sorted(states, key=lambda top: paths[top][0] + bare * (top in faceless))[:2]
        extended = []
        for top in states:
            before = cheapest[top == cheapest[0] != 0]
            kept, changed = paths[top][0] + stay, paths[before][0] + change + bare * (before in faceless)
            cost, path = (kept, paths[top][1]) if kept <= changed else (changed, paths[before][1])
            extended.append((cost + wrong[top], (*path, (top, kept > changed))))
        paths = extended
    return list(min(paths, key=lambda path: path[0])[1])
