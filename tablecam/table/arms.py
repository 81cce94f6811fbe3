"""Whose card or hand it is, from where the arm and the card came."""

from dataclasses import dataclass

import numpy as np

from tablecam.picture import Array, Quad
from tablecam.rules.seats import Seat
from tablecam.table.motion import Motion
from tablecam.vision import quads

TOWARDS = {Seat.TOP: (0, -1), Seat.BOTTOM: (0, 1), Seat.LEFT: (-1, 0), Seat.RIGHT: (1, 0)}
NOWHERE = np.zeros(2)
_ANGLES = np.linspace(0, 2 * np.pi, 36, endpoint=False)
_RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_REACH = np.linspace(0.6, 2.4, 13)
"""Card heights along each ray: from the card's edge to about the wrist and forearm."""
ARRIVAL = (-0.07, 0.05)
"""Seconds around a landing in which the arm that brought the card is sure to be there."""
SURE = 2.0
ARM = 0.45
"""The strength of a ray along which an arm certainly lies."""


@dataclass(frozen=True)
class Arrival:
    seat: Seat | None
    sure: bool
    contested: bool = False
    """Another player's arm was at the pile too."""


class Arms:
    def __init__(self, motion: Motion, seats: dict[Seat, Array]) -> None:
        """`seats` gives the direction in which each player sits."""
        self._motion, self._seats = motion, list(seats)
        self._ways = np.array(list(seats.values()), float)
        # Two players who face each other own half of all directions each. With more, each owns a quarter.
        facing = len(seats) == 2 and self._ways[0] @ self._ways[1] < -0.5
        self._edge = 0.1 if facing else 0.55

    def _owned(self, directions: Array) -> Array:
        """How much each direction belongs to each seat."""
        return np.asarray(np.clip((directions @ self._ways.T - self._edge) / 0.3, 0, 1))

    def _strengths(self, centre: Array, height: float, start: float, end: float) -> Array:
        """For each seat, how far an unbroken arm runs from a point towards it."""
        moments = [moment for moment in self._motion.moments if start <= moment.t <= end]
        points = centre + _RAYS[:, None] * _REACH[:, None] * height
        masks = [moment.foreground for moment in moments or [self._motion.moments[-1]]]
        along = np.array([self._motion.sample(mask, points) for mask in masks])
        inside = ~np.isnan(along)
        along = np.nan_to_num(along)
        unbroken = np.cumprod(0.6 + 0.4 * along, axis=2) * along
        rays = (unbroken.sum(2) / np.maximum(inside.sum(2), 4)).mean(0)
        rays = (rays + np.roll(rays, 1) / 2 + np.roll(rays, -1) / 2) / 2
        return np.asarray((rays[:, None] * self._owned(_RAYS)).max(0))

    def card(self, quad: Quad, t: float, origin: Array = NOWHERE, grip: Array = NOWHERE) -> Arrival:
        """Who laid the card that arrived at time `t`, from `origin`, with fingers on the side towards `grip`."""
        strengths = self._strengths(quads.centre(quad), quads.height(quad), t + ARRIVAL[0], t + ARRIVAL[1])
        return self._named(6 * strengths + 4 * self._pull(origin, 0.25) + 2 * self._pull(grip, 0.03), strengths)

    def hand(self, quad: Quad, start: float, end: float) -> Arrival:
        """Whose hand was on a pile between two times."""
        strengths = self._strengths(quads.centre(quad), quads.height(quad), start, end)
        return self._named(8 * strengths, strengths)

    def _pull(self, vector: Array, full: float) -> Array:
        length = float(np.hypot(*vector)) + 1e-9
        return np.asarray(self._owned(vector[None] / length)[0] * np.tanh(length / full))

    def _named(self, evidence: Array, strengths: Array) -> Arrival:
        lead = _lead(evidence)
        return Arrival(
            self._seats[evidence.argmax()] if lead > 0.3 else None, lead > SURE, bool(np.sort(strengths)[-2] > ARM)
        )


def _lead(evidence: Array) -> float:
    second, first = np.sort(evidence)[-2:]
    return float(first - second)
