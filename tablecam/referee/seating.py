"""Who sits where, as the clusters of the cards' bearings, and so whose a card or a hand is."""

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
"""The length of a bearing that says as much of whose a pile is as the way to that pile does."""
SQUARE = 4
"""Before any card is played, everybody is taken to have brought one from their place at the row, of this strength."""
FITS, STEP = 3, 0.1
"""Rounds of fitting, and the radians to which a chair's way is rounded, so that the seating seldom changes."""
LOW_CAMERA, ASIDE = 1, 0.9
"""The lean from which a player would hide the piles, and the radians from it at which they no longer do."""
RECALLED = 24
"""Cards of earlier rounds that still tell where people sit."""
HABIT = 0.02
"""What each card so far adds to the case for a chair keeping its name, where 1 is for being square on that edge."""
NAMED = 0.7
"""The probability from which a card is put down to a player, and not to "not sure whose"."""
SURELY_THEIRS = 0.95
"""The probability from which a player can be accused of it."""


@dataclass(frozen=True)
class Seating:
    chairs: Mapping[Seat, complex]
    cards: tuple[PileEvent, ...] = field(default=(), compare=False)
    """The latest of those from which it was found."""

    @classmethod
    def found(
        cls, layout: Layout, framing: Framing, played: Sequence[PileEvent], backs: Sequence[Top], before: "Seating"
    ) -> "Seating":
        """Two players start out facing each other across the row, and any others at its ends. One alone sits on either
        side. Chairs are slow to give up the names that they had `before`, since scores and people go by those."""
        middle, players = layout.middle, layout.house.players
        sides, ends = (layout.along * 1j, layout.along * -1j), (layout.along, -layout.along)
        marked = framing.seats if len(framing.seats) == players else ()
        certain, possible = (sides, ends) if players > 1 else ((), sides)

        def odds(others: tuple[complex, ...]) -> float:
            chairs = [middle + CHAIR * way for way in (*certain, *others)]
            told = sum(math.log(sum(_likelihoods(chairs, card.at, card.bearing))) for card in played)
            piles = sum(max((dot(back.at - middle, end) for back in backs), default=0) for end in others)
            return told + OWN_PILE * piles / CHAIR

        if marked:
            square = dict(zip(_names(tuple(map(framing.edgewards, sides + ends))), sides + ends, strict=True))
            start = [square[seat] for seat in marked]
        else:
            start = [*certain, *max(combinations(possible, players - len(certain)), key=odds)]
        # The newest card moves no chair, or one from nowhere would draw a chair to itself and be surely that player's.
        ways = _fitted(middle, start, played[:-1])
        sitting = [_aside(way, framing.lean) for way in _fitted(middle, start, played)] if played else ways
        held = tuple(before.sitting_at(middle + CHAIR * way) for way in ways)
        names = marked or _names(tuple(map(framing.edgewards, sitting)), held, HABIT * len(before.cards))
        chairs = {name: middle + CHAIR * way for name, way in zip(names, ways, strict=True)}
        return cls({seat: chairs[seat] for seat in TOWARDS if seat in chairs}, tuple(played[-RECALLED:]))

    def whose(self, at: complex, bearing: complex) -> dict[Seat, float]:
        return shares(dict(zip(self.chairs, _likelihoods([*self.chairs.values()], at, bearing), strict=True)))

    def sitting_at(self, chair: complex) -> Seat | None:
        return next((seat for seat, at in self.chairs.items() if abs(at - chair) < CHAIR / 2), None)

    def owner(self, middle: complex, pile: complex) -> Seat | None:
        """The player before whom a pile lies, as seen from the middle of the row. Two players have a side of the
        row each. Among more, a pile that lies between two chairs may be either's."""
        whose = self.whose(middle, OWN_SIDE * unit(pile - middle))
        return likeliest(whose, SURELY_THEIRS if len(whose) > 2 else 0)


NOBODY = Seating({})


def _fitted(middle: complex, square: Sequence[complex], played: Sequence[PileEvent]) -> list[complex]:
    """People sit askew, or make way for the camera. This finds the ways to them, by expectation and maximisation."""
    ways = list(square)
    pulls = [abs(card.bearing) * unit(card.at + CHAIR * unit(card.bearing) - middle) for card in played]
    for _ in range(FITS):
        chairs, sums = [middle + CHAIR * way for way in ways], [SQUARE * way for way in square]
        for card, pull in zip(played, pulls, strict=True):
            chances = _likelihoods(chairs, card.at, card.bearing)
            share = pull / sum(chances)
            sums = [total + chance * share for total, chance in zip(sums, chances, strict=True)]
        ways = [unit(total) for total in sums]
    turns = (STEP * round(cmath.phase(way / start) / STEP) for way, start in zip(ways, square, strict=True))
    most = math.pi / 2 if len(square) <= 2 else math.pi / 5  # more than two leave each other little room
    return [start * cmath.rect(1, max(-most, min(most, turn))) for start, turn in zip(square, turns, strict=True)]


def _aside(way: complex, lean: complex) -> complex:
    """Nobody sits in the way of a low camera. The arm of whoever has moved aside still comes from near it."""
    turn = cmath.phase(way / lean) if abs(lean) > LOW_CAMERA else 0
    return unit(lean) * cmath.rect(1, math.copysign(ASIDE, turn)) if ASIDE / 4 < abs(turn) < ASIDE else way


@lru_cache(8)
def _names(ways: tuple[complex, ...], held: tuple[Seat | None, ...] = (), habit: float = 0) -> tuple[Seat, ...]:
    """Each for the edge of the picture that lies its way, and no two the same."""

    def suits(names: tuple[Seat, ...]) -> float:
        kept = sum(name == old for name, old in zip(names, held, strict=False))
        return sum(dot(TOWARDS[name], way) for name, way in zip(names, ways, strict=True)) + habit * kept

    return max(permutations(Seat, len(ways)), key=suits)


def _likelihoods(chairs: Sequence[complex], at: complex, bearing: complex) -> list[float]:
    """Against a chair that lies exactly that way. However strong a bearing is, it may be of another's arm."""
    strength, pull = abs(bearing) * priors.BEARING_TRUST, bearing.conjugate() * priors.BEARING_TRUST
    return [priors.ASTRAY + math.exp((pull * unit(chair - at)).real - strength) for chair in chairs]


def shares(weights: Whose) -> dict[Seat, float]:
    total = sum(weights.values())
    return {seat: weight / total for seat, weight in weights.items()}


def likeliest(whose: Whose, least: float = NAMED) -> Seat | None:
    seat = max(whose, key=whose.__getitem__, default=None)
    return seat if seat and whose[seat] >= least else None
