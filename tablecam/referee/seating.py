"""Finds who sits where by clustering the cards' bearings, and from that whose a card or a hand is."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, permutations
from typing import TypeAlias

from tablecam.measurements import TOWARDS, Framing, PileEvent, Top, dot, unit
from tablecam.referee import priors
from tablecam.referee.layout import Layout
from tablecam.rules.seats import Seat

Whose: TypeAlias = Mapping[Seat, float]
"""A probability for each seat."""

CHAIR = 45
"""Centimetres from the middle of the row to a player's chest."""
OWN_PILE = 1.5
"""The log odds that the third player sits at the end where a draw pile lies."""
OWN_SIDE = 6
"""The direction from the middle to a pile is weighed as a bearing of this length, to decide whose the pile is."""
PRIOR_BEARING = 4
"""The prior for each chair: it counts as one card laid from squarely across the row, with a bearing of this length."""
ITERATIONS, STEP = 3, 0.1
"""Iterations of the fit, and the radians to which a chair's direction is rounded to keep the seating steady."""
ARM_TURN = 0.7
"""The share of the angle between a player's arm and square across the row at which they sit, on average."""
LOW_CAMERA, ASIDE = 1, 0.9
"""The `Framing.lean` from which a player can block the camera, and the radians by which they must move aside."""
REMEMBERED_CARDS = 24
"""How many cards of earlier rounds still count as evidence of where people sit."""
NAME_BONUS = 0.02
"""The bonus, for each card so far, for a chair keeping its name. A chair squarely at the named edge scores 1."""
NAMED = 0.7
"""The probability from which a card is attributed to a player, and not to "not sure whose"."""
SURELY_THEIRS = 0.95
"""The probability from which a player can be accused of it."""


@dataclass(frozen=True)
class Seating:
    chairs: Mapping[Seat, complex]
    cards: tuple[PileEvent, ...] = field(default=(), compare=False)
    """The latest of the cards from which the seating was found."""

    @classmethod
    def found(
        cls, layout: Layout, framing: Framing, played: Sequence[PileEvent], backs: Sequence[Top], before: "Seating"
    ) -> "Seating":
        """Two players start out facing each other across the row, and any others at its ends. A lone player sits on
        either side. Chairs tend to keep the names that they had `before`, since scores and people are tied to those."""
        middle, players = layout.middle, layout.house.players
        sides, ends = (layout.along * 1j, layout.along * -1j), (layout.along, -layout.along)
        marked = framing.seats if len(framing.seats) == players else ()
        certain, possible = (sides, ends) if players > 1 else ((), sides)

        def odds(others: tuple[complex, ...]) -> float:
            chairs = [middle + CHAIR * way for way in (*certain, *others)]
            by_bearings = sum(math.log(sum(_likelihoods(chairs, card.at, card.bearing))) for card in played)
            piles = sum(max((dot(back.at - middle, end) for back in backs), default=0) for end in others)
            return by_bearings + OWN_PILE * piles / CHAIR

        if marked:
            square = dict(zip(_names(tuple(map(framing.edgewards, sides + ends))), sides + ends, strict=True))
            start = [square[seat] for seat in marked]
        else:
            start = [*certain, *max(combinations(possible, players - len(certain)), key=odds)]
        # Leave out the newest card: a stray bearing would pull a chair to itself, and then seem surely that player's.
        ways = _fitted(middle, start, start, played[:-1])
        reaching = zip(start, _fitted(middle, start, ways, played), strict=True)
        sitting = (
            [_aside(square * (way / square) ** ARM_TURN, framing.lean) for square, way in reaching] if played else ways
        )
        held = tuple(before.sitting_at(middle + CHAIR * way) for way in ways)
        names = marked or _names(tuple(map(framing.edgewards, sitting)), held, NAME_BONUS * len(before.cards))
        chairs = {name: middle + CHAIR * way for name, way in zip(names, ways, strict=True)}
        return cls({seat: chairs[seat] for seat in TOWARDS if seat in chairs}, tuple(played[-REMEMBERED_CARDS:]))

    def whose(self, at: complex, bearing: complex) -> dict[Seat, float]:
        return shares(dict(zip(self.chairs, _likelihoods([*self.chairs.values()], at, bearing), strict=True)))

    def sitting_at(self, chair: complex) -> Seat | None:
        return next((seat for seat, at in self.chairs.items() if abs(at - chair) < CHAIR / 2), None)

    def owner(self, middle: complex, pile: complex) -> Seat | None:
        """The player in front of whom a pile lies, as seen from the middle of the row. Two players have a side of the
        row each. With more, a pile between two chairs has no known owner."""
        whose = self.whose(middle, OWN_SIDE * unit(pile - middle))
        return likeliest(whose, SURELY_THEIRS if len(whose) > 2 else 0)


NOBODY = Seating({})


def _fitted(middle: complex, square: list[complex], ways: list[complex], played: Sequence[PileEvent]) -> list[complex]:
    """The direction to each chair, by expectation-maximisation from these `ways`. People sit askew, or make room for
    the camera."""
    pulls = [abs(card.bearing) * unit(card.at + CHAIR * unit(card.bearing) - middle) for card in played]
    for _ in range(ITERATIONS):
        chairs, sums = [middle + CHAIR * way for way in ways], [PRIOR_BEARING * way for way in square]
        for card, pull in zip(played, pulls, strict=True):
            chances = _likelihoods(chairs, card.at, card.bearing)
            share = pull / sum(chances)
            sums = [total + chance * share for total, chance in zip(sums, chances, strict=True)]
        ways = [unit(total) for total in sums]
    turns = (STEP * round(cmath.phase(way / start) / STEP) for way, start in zip(ways, square, strict=True))
    most = math.pi / 2 if len(square) <= 2 else math.pi / 5  # more than two leave each other little room
    return [start * cmath.rect(1, max(-most, min(most, turn))) for start, turn in zip(square, turns, strict=True)]


def _aside(way: complex, lean: complex) -> complex:
    """Turn a direction away from a low camera. A player who has moved aside for it still reaches in from near it."""
    turn = cmath.phase(way / lean) if abs(lean) > LOW_CAMERA else 0
    return unit(lean) * cmath.rect(1, math.copysign(ASIDE, turn)) if ASIDE / 6 < abs(turn) < ASIDE else way


@lru_cache(8)
def _names(ways: tuple[complex, ...], held: tuple[Seat | None, ...] = (), habit: float = 0) -> tuple[Seat, ...]:
    """Name each chair after the edge of the picture that it lies towards, with no name used twice."""

    def score(names: tuple[Seat, ...]) -> float:
        kept = sum(name == old for name, old in zip(names, held, strict=False))
        return sum(dot(TOWARDS[name], way) for name, way in zip(names, ways, strict=True)) + habit * kept

    return max(permutations(Seat, len(ways)), key=score)


def _likelihoods(chairs: Sequence[complex], at: complex, bearing: complex) -> list[float]:
    """A bearing's likelihood for each chair, relative to a chair that it points straight at. There is a floor, since
    even a long bearing may be of another player's arm."""
    strength, pull = abs(bearing) * priors.BEARING_TRUST, bearing.conjugate() * priors.BEARING_TRUST
    return [priors.ASTRAY + math.exp((pull * unit(chair - at)).real - strength) for chair in chairs]


def shares(weights: Whose) -> dict[Seat, float]:
    total = sum(weights.values())
    return {seat: weight / total for seat, weight in weights.items()}


def likeliest(whose: Whose, least: float = NAMED) -> Seat | None:
    seat = max(whose, key=whose.__getitem__, default=None)
    return seat if seat and whose[seat] >= least else None
