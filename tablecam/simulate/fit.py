"""Counts the referee's priors, and the pile network's calibration, on stored measurements of simulated games.

Real play differs from every simulator, so each figure is kept between a floor and a ceiling, however the count falls.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from statistics import fmean
from typing import TypeAlias

import numpy as np

from tablecam.calls.schema import Call
from tablecam.measurements import PileEvent, dot, unit
from tablecam.referee.centre import CentrePiles
from tablecam.referee.round_state import EARLY_SLAP
from tablecam.rules.round import RACE
from tablecam.rules.speed import SLAP
from tablecam.simulate.measured import Measured
from tablecam.simulate.scoring import CARD_SLACK

LabelledOutput: TypeAlias = tuple[float, bool]
"""The network's output, and whether the thing really happened."""
Points: TypeAlias = list[tuple[float, float]]

CURVES = {
    "released": ((0.15, 0.5), 0.1, 400),
    "laid": ((0.04, 0.15, 0.4, 0.7), 0.1, 1000),
    "laid_unread": ((0.25, 0.45, 0.7), 0.01, 20),
    "taken": ((0.02, 0.15, 0.5, 0.8), 0.005, 50),
    "unseen": ((0.003, 0.01, 0.04, 0.15), 0.0003, 1),
    "unseen_in_a_crowd": ((0.003, 0.01, 0.04, 0.15), 0.0003, 1),
    "flipped": ((-4, -2.5, -1, 0.5, 2), 0.03, 100),
    "slapped": ((0.25, 0.5), 3, 20),
}
"""For each curve: the edges of its bins, its floor and its ceiling."""
RATIOS = ("flipped", "slapped")
"""These curves are likelihood ratios, and the others are odds."""
TRUST_CHOICES = [step / 10 for step in range(5, 18)]
"""The values of `bearing_trust` to try. Simulated arms would fit a higher one, but real arms come in at more angles."""
ASTRAY_CHOICES = (0.002, 0.004, 0.008, 0.016)
SHARPNESS_CHOICES = [step / 10 for step in range(10, 26)]
LEAST_NO_SLAP = 0.2
"""People forget to slap more often than the bots do."""
LEAST_MISFIT = 0.005
"""People are most apt to misplay a card that nearly fits, which is also where the referee is least sure."""


@dataclass
class Counts:
    samples: defaultdict[str, list[LabelledOutput]] = field(default_factory=lambda: defaultdict(list))
    bearings: list[list[float]] = field(default_factory=list)
    """For each play, how far its bearing falls short of pointing at each chair, the true player's first."""
    readings: list[list[float]] = field(default_factory=list)
    """For each reading that names the true rank, the probabilities of its ranks, the true one's first."""
    plays: list[tuple[Call, bool]] = field(default_factory=list)
    """Each play, and whether another player's card had just come to its pile."""

    def add(self, game: Measured) -> None:
        truth = game.truth.calls
        cards = [call for call in truth if call.type in ("play", "flip", "take_back")]
        began = min(call.t for call in truth if call.type == "round_start") + CARD_SLACK / 2
        # Without speeds the referee detects no slow motion, so its times match the truth's.
        timed = [(t, replace(each, speed=None) if isinstance(each, PileEvent) else each) for t, each in game.timed]
        for centre in replace(game, timed=timed).refereed()[0].centres:
            events = [(each.event, each.pile) for each in centre.placed if began < each.event.t < cards[-1].t + SLAP]
            self._events(centre, [(event, pile) for event, pile in events if event.id in centre.tabletop.events], cards)
            self._slaps(centre, truth)
        for before, play in pairwise(sorted(cards, key=lambda call: (call.pile or 0, call.t))):
            house = game.truth.house
            if play.type == "play" and not (house.runs or house.jokers or house.doubles):
                raced = before.type == "play" and before.player != play.player and 0 < play.t - before.t < RACE
                self.plays.append((play, raced))

    def _events(self, centre: CentrePiles, events: list[tuple[PileEvent, int]], cards: list[Call]) -> None:
        true, last, unpaired = _paired(events, cards), dict[int, float](), Counter[int]()
        alike = sum(not _other_card(event, true[event.id]) for event, _ in events if event.id in true)
        if 2 * alike < len(events):
            return  # the wrong piles were followed, which says nothing of the network
        for event, pile in events:
            if event.reading is None:
                continue
            call = true.get(event.id)
            laid = call is not None and call.type != "take_back"
            if not laid:
                self.samples["taken"].append((event.taken, call is not None))
            # An old top that is read again is no sample: the referee weighs that case separately.
            again = any(each.card == event.face and each.pile == pile and each.t < event.t for each in cards)
            if laid or not (call or (event.face and again)):
                self.samples[
                    "released" if event.released else "laid" if event.reading.guesses else "laid_unread"
                ].append((event.laid, laid))
            if call and laid:
                since = [each for each in cards if each.pile == pile and last.get(pile, call.t) < each.t < call.t]
                # A card that went back again leaves no trace, and one that an event stands for was not unseen.
                came = sum(-1 if each.type == "take_back" else _other_rank(each, call) for each in since)
                if not centre.tabletop.troubles(event.t - event.unwatched, event.t):  # which excuse a card anyway
                    name = "unseen_in_a_crowd" if len(centre.seating.chairs) > 2 else "unseen"
                    self.samples[name].append((event.unseen, came > unpaired[pile]))
                self.samples["flipped"].append((event.flipped, call.type == "flip"))
                ranks = {card.rank: chance for card, chance in event.reading.guesses}
                if call.card and call.card.rank in ranks:
                    self.readings.append([ranks.pop(call.card.rank), *ranks.values()])
            if call and call.type == "play" and call.player in (chairs := centre.seating.chairs):
                ways = (unit(chairs[seat] - event.at) for seat in sorted(chairs, key=lambda seat: seat != call.player))
                self.bearings.append([dot(event.bearing, way) - abs(event.bearing) for way in ways])
            last[pile] = call.t if call else last.get(pile, event.t)
            unpaired[pile] = 0 if call else unpaired[pile] + 1

    def _slaps(self, centre: CentrePiles, truth: Sequence[Call]) -> None:
        """The likeliest slap after each card that is followed by a pause, and whether that card ended the round."""
        for end in (call for call in truth if call.type in ("stall", "round_won") and centre.observations):
            t = max((call.t for call in truth if call.type == "play" and call.t <= end.t), default=-math.inf)
            if centre.observations[0].t < t < centre.observations[-1].t + CARD_SLACK:
                chances = (slap.chance for slap in centre.tabletop.slaps.values() if t - EARLY_SLAP < slap.t < t + SLAP)
                self.samples["slapped"].append((max(chances, default=0), end.type == "round_won"))

    def fitted(self) -> dict[str, Points | float]:
        """The fitted values, in the form of `referee/counted.json`."""
        slaps = self.samples["slapped"]
        base = {name: _odds(self.samples[name]) if name in RATIOS else 1 for name in CURVES}
        samples = self.samples | {"slapped": [each for each in slaps if each[0]]}
        trust, astray = max(product(TRUST_CHOICES, ASTRAY_CHOICES), key=lambda pair: self._bearings_fit(*pair))
        calm = [play.verdict != "legal" for play, raced in self.plays if not raced]
        beaten = [play.reason == "beaten" for play, raced in self.plays if raced]
        return {name: _curve(samples[name], base[name], *how) for name, how in CURVES.items()} | {
            "no_slap": _rounded(max(LEAST_NO_SLAP, _odds([each for each in slaps if not each[0]]) / base["slapped"])),
            "bearing_trust": trust,
            "astray": astray,
            "sharpness": max(SHARPNESS_CHOICES, key=self._readings_fit),
            "fitting": _rounded((1 - _share(calm)) / 2),
            "beaten": _rounded(_share(beaten) / 2),
            "misfit": _rounded(max(LEAST_MISFIT, _share(calm) / 11)),
        }

    def _readings_fit(self, power: float) -> float:
        return sum(math.log(ranks[0] ** power / sum(each**power for each in ranks)) for ranks in self.readings)

    def _bearings_fit(self, trust: float, astray: float) -> float:
        likelihoods = ([astray + math.exp(trust * each) for each in play] for play in self.bearings)
        return sum(math.log(play[0] / sum(play)) for play in likelihoods)


def fit(games: Iterable[Measured]) -> dict[str, Points | float]:
    counts = Counts()
    for game in games:
        counts.add(game)
    return counts.fitted()


def _paired(events: list[tuple[PileEvent, int]], cards: list[Call]) -> dict[int, Call]:
    """The true call of each event that has one, by its id. An event that reads as the true card comes first."""

    def cost(event: PileEvent, call: Call) -> float:
        if call.type == "take_back":
            return abs(event.t - call.t) + (event.taken < event.laid)
        return abs(event.t - call.t) + _other_card(event, call) * 2 / 3

    near = [(event, call) for (event, pile), call in product(events, cards) if pile == call.pile]
    true: dict[int, Call] = {}
    for event, call in sorted(near, key=lambda pair: cost(*pair)):
        if cost(event, call) < 3 * CARD_SLACK / 2 and event.id not in true and call not in true.values():
            true[event.id] = call
    return true


def _other_card(event: PileEvent, call: Call) -> bool:
    return not (event.face and call.card and event.face.rank == call.card.rank)


def _other_rank(hidden: Call, next_card: Call) -> bool:
    """Whether a hidden card matters. One of the same rank as the card before or after it changes no verdict."""
    return hidden.card is not None and all(
        not card or card.rank != hidden.card.rank for card in (hidden.on, next_card.card)
    )


def _curve(samples: list[LabelledOutput], base: float, edges: Sequence[float], floor: float, ceiling: float) -> Points:
    """The odds in each bin, at the bin's mean. A bin with no higher odds than the one before, or with no true
    sample, is pooled with it."""
    bins: list[list[LabelledOutput]] = []
    for low, high in pairwise((-math.inf, *edges, math.inf)):
        if own := [sample for sample in samples if low <= sample[0] < high]:
            bins.append(own)
        while bins[1:] and (_odds(bins[-1]) <= _odds(bins[-2]) or not any(real for _, real in bins[-1])):
            bins[-2:] = [bins[-2] + bins[-1]]
    # A bin with no true sample is placed at its 90th percentile, so that its low odds cover nearly all of it.
    means = (
        fmean(output for output, _ in each)
        if any(real for _, real in each)
        else float(np.quantile([output for output, _ in each], 0.9))
        for each in bins
    )
    odds = (min(ceiling, max(floor, _odds(each) / base)) for each in bins)
    return [(_rounded(mean), _rounded(each)) for mean, each in zip(means, odds, strict=True)]


def _odds(samples: Sequence[LabelledOutput]) -> float:
    """The odds that a sample is true. Half a case is added on each side, so that a small count gives odds near 1."""
    true = sum(real for _, real in samples)
    return (true + 0.5) / (len(samples) - true + 0.5)


def _share(cases: Sequence[bool]) -> float:
    return sum(cases) / len(cases)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
