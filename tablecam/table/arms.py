"""Whose card or hand it is, from where the arm and the card came."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tablecam.picture import Array, Quad
from tablecam.rules.seats import Seat
from tablecam.table.look import Look
from tablecam.table.motion import Motion
from tablecam.vision import quads

TOWARDS = {Seat.TOP: (0, -1), Seat.BOTTOM: (0, 1), Seat.LEFT: (-1, 0), Seat.RIGHT: (1, 0)}
_ANGLES = np.linspace(0, 2 * np.pi, 36, endpoint=False)
_RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_BEFORE, _AFTER, _OPPOSITE = (np.roll(np.arange(len(_RAYS)), turn) for turn in (1, -1, len(_RAYS) // 2))
_REACH = np.linspace(0.6, 2.4, 13)
"""Card heights along each ray: from the card's edge to about the wrist and forearm."""
ARRIVAL = (-0.07, 0.05)
"""Seconds around a landing in which the arm that brought the card is sure to be there."""
BEFORE_A_THROW, THROW = (-0.35, -0.2), (-0.15, 0.0)
UNSEEN = 0.35
"""Seconds out of sight in which a hand can lay a card and leave."""
SURE = 2.0
ARM = 0.25
"""The strength of a ray along which an arm may well lie."""


@dataclass(frozen=True)
class Arrival:
    seat: Seat | None
    sure: bool
    contested: bool = False


@dataclass(frozen=True, eq=False)
class Clues:
    hidden_since: float
    arrived: float
    origin: Array = field(default_factory=lambda: np.zeros(2))
    """Where the card flew in from, in card heights."""
    grip: Array = field(default_factory=lambda: np.zeros(2))
    """Towards the side on which fingers hold it."""
    hovering: Sequence[Seat | None] = ()
    free: bool = False
    """No finger was on it when it was first read."""


class Arms:
    def __init__(self, motion: Motion, seats: dict[Seat, Array]) -> None:
        """`seats` gives the direction in which each player sits."""
        self._motion, self._seats = motion, list(seats)
        self._ways = np.array(list(seats.values()), float)
        # Two players who face each other own half of all directions each. With more, each owns a quarter.
        facing = len(seats) == 2 and self._ways[0] @ self._ways[1] < -0.5
        self._edge = 0.1 if facing else 0.55
        self._owners = self._owned(_RAYS)

    def _owned(self, directions: Array) -> Array:
        """How much each direction belongs to each seat."""
        return np.asarray(np.clip((directions @ self._ways.T - self._edge) / 0.3, 0, 1))

    def _strengths(self, centre: Array, height: float, start: float, end: float) -> Array:
        """For each seat, how far an unbroken arm runs from a point towards it."""
        moments = [moment for moment in self._motion.moments if start <= moment.t <= end]
        points = centre + _RAYS[:, None] * _REACH[:, None] * height
        masks = [moment.foreground for moment in moments or [self._motion.moments[-1]]]
        along = self._motion.sample(np.array(masks), points)
        inside, along = ~np.isnan(along), along > 0
        unbroken = np.cumprod(0.6 + 0.4 * along, axis=2) * along
        rays = (unbroken.sum(2) / np.maximum(inside.sum(2), 4)).mean(0)
        rays = (rays + rays[_BEFORE] / 2 + rays[_AFTER] / 2) / 2
        rays -= 0.4 * np.minimum(rays, rays[_OPPOSITE])  # an arm that goes on past the pile is only crossing it
        return np.asarray((rays[:, None] * self._owners).max(0))

    def card(self, quad: Quad, clues: Clues) -> Arrival:
        """Who laid a card."""
        if clues.free and not clues.hovering and clues.arrived - clues.hidden_since < UNSEEN:
            return self._thrower(quad, clues)
        hovered, held = np.array([seat in clues.hovering for seat in self._seats]), self._pull(clues.grip, 0.04)
        # A flight towards a player who only hovered, and has no finger on this card, is their own card going back.
        traced = 4 * self._pull(clues.origin, 0.25) * ~(hovered & (held < 0.4)) + 3 * held
        # A card that nobody was seen to bring may have landed at any time since the pile was last in view.
        start = clues.arrived if traced.max() > 1 else clues.hidden_since
        strengths = self._strengths(
            quads.centre(quad), quads.height(quad), start + ARRIVAL[0], clues.arrived + ARRIVAL[1]
        )
        # Whoever held another card over the pile meanwhile had lost the race for it.
        rival_there = ((6 * strengths + traced) * ~hovered).max() > 6 * ARM
        beaten = hovered * rival_there * (2 if traced.max() > 2 else 4)
        arrival = self._named(6 * strengths + traced - beaten, sure=not beaten.any() or traced.max() > 2)
        if clues.free:
            arrival = Arrival(arrival.seat, False)  # its hand came and went unseen
        if len(self._seats) > 2 and arrival.seat and traced[self._seats.index(arrival.seat)] < SURE:
            arrival = Arrival(arrival.seat, False)  # arms from the ends lie along the row, over other players' cards
        # Two cards that come at once leave the clues of both.
        torn = bool(np.sort(traced)[-2] > SURE)
        return Arrival(
            arrival.seat, arrival.sure and not torn, bool(torn or np.sort(strengths)[-2] > ARM or beaten.any())
        )

    def _thrower(self, quad: Quad, clues: Clues) -> Arrival:
        """The arm that throws has only just come, and is going back as the card stops."""
        before, during = (
            self._strengths(quads.centre(quad), quads.height(quad), clues.arrived + start, clues.arrived + end)
            for start, end in (BEFORE_A_THROW, THROW)
        )
        # An outline that wobbles as a hand leaves it can look like a flight from a player who is nowhere near.
        flight = 5 * self._pull(clues.origin, 0.25) * np.clip(2 * during / ARM, 0.4, 1)
        arrival = self._named(flight + 9 * during - 6 * before, sure=len(self._seats) == 2 or flight.max() > SURE)
        return Arrival(arrival.seat, arrival.sure, bool(np.sort(during)[-2] > ARM))

    def beside(self, look: Look, quad: Quad, seat: Seat | None) -> bool:
        """Whether that player's hand is still at the edge of a card."""
        centre = quads.centre(quad)
        ring = _RAYS / np.abs(_RAYS).max(1, keepdims=True) @ quads.axes(quad)
        if seat in self._seats:
            ring = ring[ring @ self._ways[self._seats.index(seat)] > -0.1 * quads.height(quad)]
        in_front = np.nan_to_num(self._motion.sample(self._motion.foreground, centre + 1.4 * ring))
        hand = look.hands_at(centre + 1.2 * ring)
        return bool(hand.max() > 0.4 or (in_front.mean() > 0.25 and hand.max() > 0.1))

    def opposite(self, seat: Seat | None) -> Seat | None:
        """The other player, where there are two."""
        others = [other for other in self._seats if other != seat]
        return others[0] if len(others) == 1 else None

    def hand(self, quad: Quad, start: float, end: float) -> Arrival:
        """Whose hand was on a pile between two times."""
        strengths = self._strengths(quads.centre(quad), quads.height(quad), start, end)
        return self._named(8 * strengths)

    def _pull(self, vector: Array, full: float) -> Array:
        length = float(np.hypot(*vector)) + 1e-9
        return np.asarray(self._owned(vector[None] / length)[0] * np.tanh(length / full))

    def _named(self, evidence: Array, sure: bool = True) -> Arrival:
        second, first = np.sort(evidence)[-2:]
        return Arrival(
            self._seats[evidence.argmax()] if first - second > 0.1 else None, bool(sure and first - second > SURE)
        )
