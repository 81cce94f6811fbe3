"""Who sits where, weighed from the bearings of all the cards so far, and so whose a card or a hand is."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations, permutations, repeat
from operator import itemgetter
from typing import TypeAlias

from tablecam.measurements import TOWARDS, Framing, Shown, dot, unit
from tablecam.referee.layout import Layout
from tablecam.rules.seats import Seat

Whose: TypeAlias = Mapping[Seat, float]
"""A probability for each seat."""

CHAIR = 45.0
"""Centimetres from the middle of the row to a player's chest."""
ASTRAY = 0.015
"""The chance that even the strongest bearing points to the wrong player."""
ASKEW = 2.5
"""The log of how much likelier that is for one that points square past the nearest chair: they may sit elsewhere."""
UNRULY = 0.3
"""Flips, and arms that come in through a corner, point anywhere: no one card says much about where people sit."""
FACING = 9.0
"""The log odds that two of the players face each other across the row, before any card is played."""
OWN_PILE = 1.5
"""The log odds that the third player sits at the end where a draw pile lies."""
SQUARE = 3.0
"""Before any is played, everybody is taken to have brought so many cards straight from their chair."""
FITS, LEAN = 3, 0.15
"""Rounds of fitting, and the radians to which a lean is rounded, so that the seating seldom changes."""
RECALLED = 24
"""Cards of earlier rounds that still tell where people sit."""
HABIT = 0.03
"""What each card so far adds to the case for a chair keeping its name, where 1 is for being square on that edge."""
STAYING = 0.12
"""What each adds to the log odds of the chairs that were found before, so that a near thing does not go to and fro."""
LOW_CAMERA = 0.9
"""The foreshortening at 26° from straight down."""
SOMEBODY, ASIDE = (0.04, 0.02), (0.75, 0.5)
"""The share of the picture's rim that a player must take up, and the radians from their chair, to be taken to have
moved; and to be taken to be still there."""
NAMED = 0.7
"""The probability from which a card is put down to a player, and not to "not sure whose"."""


@dataclass(frozen=True)
class Seating:
    chairs: Mapping[Seat, complex]
    leans: tuple[complex, ...] = ()
    """For each chair, the turn from the way to it to the way from which its player's cards mostly come."""

    moved: bool = False
    """Whether somebody has left the camera their side of the table."""
    cards: tuple[Shown, ...] = field(default=(), compare=False)
    """The latest of those from which it was found."""

    @classmethod
    def found(
        cls, layout: Layout, framing: Framing, played: Sequence[Shown], backs: Sequence[Shown], before: "Seating"
    ) -> "Seating":
        """The likeliest chairs, of one on each side of the row and one at each end. They are slow to give up the
        names that they had `before`, since scores and people go by those."""
        ways = tuple(layout.along * turn for turn in (1j, -1j, 1, -1))
        held = tuple(before.sitting_at(layout.middle + CHAIR * way) for way in ways)
        names = _names(tuple(map(framing.edgewards, ways)), held, HABIT * len(before.cards))
        around = {name: layout.middle + CHAIR * way for name, way in zip(names, ways, strict=True)}
        if len(framing.seats) == layout.house.players:
            return cls({seat: around[seat] for seat in TOWARDS if seat in framing.seats})._fitted(played)
        if layout.house.players == 2 and (aside := _aside(framing, ways[:2], before.moved)):
            return cls._round_a_corner(layout, framing, *aside)._fitted(played)
        chairs = tuple(around.items())
        likelihoods = [_likelihoods(chairs, card.at, card.bearing) for card in played]

        def odds(seats: tuple[Seat, ...]) -> float:
            total = FACING * (names[0] in seats and names[1] in seats)
            total += STAYING * len(before.cards) * (set(seats) == set(before.chairs))
            for seat in set(seats) & set(names[2:]):
                reach = max(
                    (dot(card.at - layout.middle, unit(around[seat] - layout.middle)) for card in backs), default=0
                )
                total += OWN_PILE * reach / CHAIR
            return total + sum(math.log(UNRULY + sum(chances)) for chances in map(itemgetter(*seats), likelihoods))

        seats = max(combinations(TOWARDS, layout.house.players), key=odds)
        return cls({seat: around[seat] for seat in seats})._fitted(played)

    @classmethod
    def _round_a_corner(cls, layout: Layout, framing: Framing, near: complex, seen: complex) -> "Seating":
        """The one who would sit `near` the camera is `seen` elsewhere. Their arms are raised, which overstates that."""
        chairs = {
            Seat.RIGHT if seen.real > 0 else Seat.LEFT: unit(near + framing.on_table(seen)),
            Seat.TOP: -near,
        }
        return cls({seat: layout.middle + CHAIR * chairs[seat] for seat in TOWARDS if seat in chairs}, moved=True)

    def _fitted(self, played: Sequence[Shown]) -> "Seating":
        """People sit askew and reach in from one side. This finds how, by expectation and maximisation."""
        seating = self
        plain = [card for card in played if abs(card.bearing) > 1]
        for _ in range(FITS):
            turns = dict.fromkeys(self.chairs, complex(SQUARE))
            for card in plain:
                for seat, chance in seating.whose(card.at, card.bearing).items():
                    turns[seat] += chance * unit(card.bearing / (self.chairs[seat] - card.at))
            leans = (cmath.rect(1, LEAN * round(cmath.phase(turn) / LEAN)) for turn in turns.values())
            seating = replace(self, leans=tuple(leans), cards=tuple(plain[-RECALLED:]))
        return seating

    def whose(self, at: complex, bearing: complex) -> dict[Seat, float]:
        return shares(_likelihoods(tuple(self.chairs.items()), at, bearing, self.leans))

    def sitting_at(self, chair: complex) -> Seat | None:
        return next((seat for seat, at in self.chairs.items() if abs(at - chair) < CHAIR / 2), None)

    def nearest(self, at: complex) -> Seat:
        return min(self.chairs, key=lambda seat: abs(self.chairs[seat] - at))


NOBODY = Seating({})


def _aside(framing: Framing, sides: Sequence[complex], moved: bool) -> tuple[complex, complex] | None:
    """A low camera looks from the bottom of the picture, and whoever would sit there must make way. If somebody has:
    the way to that side of the row, and where in the picture they are instead."""
    near = max(sides, key=lambda way: framing.edgewards(way).imag)
    facing, along = framing.edgewards(near), framing.edgewards(near * 1j)
    ways = [cmath.rect(share, math.tau * sector / len(framing.rim)) for sector, share in enumerate(framing.rim)]
    seen = sum(way for way in ways if (way / along).imag * (facing / along).imag > 0) / (len(ways) or 1)
    plain = (
        (moved or framing.foreshortening < LOW_CAMERA)
        and facing.imag > abs(facing.real)
        and abs(seen) > SOMEBODY[moved]
    )
    away = abs(cmath.phase(seen / facing)) > ASIDE[moved] and abs(seen.real) > seen.imag
    return (near, seen) if plain and away else None


@lru_cache(8)
def _names(ways: tuple[complex, ...], held: tuple[Seat | None, ...], habit: float) -> tuple[Seat, ...]:
    """The two who face each other are named first: a slant can put all four chairs near corners."""

    def suits(names: tuple[Seat, ...]) -> float:
        chairs = zip(names, ways, held, (9, 9, 1, 1), strict=True)
        return sum((dot(TOWARDS[name], way) + habit * (name == old)) * count for name, way, old, count in chairs)

    return max(permutations(Seat), key=suits)


@lru_cache(2048)
def _likelihoods(
    chairs: tuple[tuple[Seat, complex], ...], at: complex, bearing: complex, leans: tuple[complex, ...] = ()
) -> Whose:
    """A bearing's error falls off exponentially with its chord. Most are far smaller than its strength would give by
    the cosine, which matters where neighbours sit at a right angle."""
    leaning = zip(chairs, leans or repeat(1), strict=False)
    errors = {seat: abs(unit(bearing) - unit(chair - at) * lean) for (seat, chair), lean in leaning}
    least = min(errors.values())
    astray = ASTRAY * math.exp(ASKEW * least**2 / 2)
    return {seat: astray + math.exp(abs(bearing) * (least - error)) for seat, error in errors.items()}


def shares(weights: Whose) -> dict[Seat, float]:
    total = sum(weights.values())
    return {seat: weight / total for seat, weight in weights.items()}


def likeliest(whose: Whose, least: float = NAMED) -> Seat | None:
    seat = max(whose, key=whose.__getitem__, default=None)
    return seat if seat and whose[seat] >= least else None
