"""The outlines lately seen at one pile, from which a card's flight can be traced back."""

from collections import deque

import numpy as np

from tablecam.picture import Array, Quad
from tablecam.table.motion import MEMORY
from tablecam.table.stack import STILL
from tablecam.vision import quads

LYING = 0.1
"""Card heights within which an outline is a card that lies there already, though a hand distorts it."""
FLIGHT = 0.2
"""Seconds before its arrival in which a card is followed."""
NEARLY = 0.15
"""Card heights from its place at which a card has as good as landed."""
LOST = 0.11
"""Seconds without an outline after which a flight cannot be followed further."""
SLOW = 3.5
FASTEST_THROW = 8
"""Card heights a second."""


class Trail:
    def __init__(self) -> None:
        self._looks: deque[tuple[float, list[Quad]]] = deque()
        self._still: list[tuple[Quad, float]] = []

    def add(self, t: float, outlines: list[Quad]) -> None:
        self._looks.append((t, outlines))
        while self._looks[0][0] < t - MEMORY:
            self._looks.popleft()

    def rests(self, t: float, outlines: list[Quad]) -> list[float]:
        """Since when each of the newest outlines has stood still."""
        self._still = [
            next((still for still in self._still if quads.apart(quad, still[0]) < STILL), (quad, t))
            for quad in outlines
        ]
        return [since for _, since in self._still]

    def slow(self, quad: Quad) -> bool:
        """Whether an outline has all but stopped, so that it is sharp enough to read."""
        (then, before), (now, _) = list(self._looks)[-2:] if len(self._looks) > 1 else [(0, []), (0, [])]
        return any(quads.apart(quad, outline) < SLOW * (now - then) for outline in before)

    def flight(self, quad: Quad, arrived: float, after: float, lying: list[Quad]) -> tuple[float, Array]:
        """When a card first reached its place, and where it was shortly before, in card heights from there.

        It was there by `arrived` and not yet at `after`. The `lying` cards are not it.
        """
        lying = lying + [outline for t, outlines in self._looks if t <= after - FLIGHT for outline in outlines][-4:]
        flying = [
            (
                t,
                [
                    outline
                    for outline in outlines
                    if all(quads.apart(outline, other) > min(LYING, 2 * quads.apart(outline, quad)) for other in lying)
                ],
            )
            for t, outlines in self._looks
            if after - FLIGHT < t < arrived
        ]
        # Another player's card may have hidden it at once, so that it was seen in place for a frame or two only.
        in_place = (
            t
            for t, outlines in flying
            if t > after and any(quads.apart(outline, quad) < NEARLY for outline in outlines)
        )
        place, then = quad, (arrived := next(in_place, arrived))
        for t, outlines in reversed(flying):
            if max(arrived - FLIGHT, then - LOST) <= t < arrived and outlines:
                nearest = min(outlines, key=lambda outline: quads.apart(outline, place))
                if quads.apart(nearest, place) < NEARLY + FASTEST_THROW * (then - t):
                    place, then = nearest, t
        return arrived, np.asarray((quads.centre(place) - quads.centre(quad)) / quads.height(quad))
