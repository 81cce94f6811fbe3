"""One card, still at one place, and how surely it lies there."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from tablecam.measurements import LYING, Reading, Shown
from tablecam.picture import Picture, Quad
from tablecam.table.plane import HEIGHT
from tablecam.vision import quads
from tablecam.vision.sighting import UNREAD, Belief, Sighting, pooled

STILL = 0.1
"""Card heights by which two outlines of a card that has not moved can differ."""
LOOKS = 6
"""The best so many readings are pooled."""
WORTH_NAMING = 0.02

# Log odds that a card lies on the table.
GLIMPSED, CERTAIN = -0.7, 8.5
ILLEGIBLE = -6.0
"""For each share that the reading lacks of certainty: what cannot be read is mostly moving, or is no card."""
HELD_STILL, FREE = 5.0, 40.0
"""For each second in which it has not moved: with fingers at it, and with none. The best sign of rest is that it stays
when the hand leaves."""
MOST_WHILE_HELD = 0.8
SAME_SIZE, RAISED = 0.06, 0.05
"""Shares by which a card on the table can seem too large, and by how much more one seems that is held above it."""
COVERED = -2.5
"""For a card that another seems to lie on."""
LONGEST_STEP = 0.08
"""Seconds of stillness that one look can vouch for."""
_LYING = round(math.log(LYING / (1 - LYING))) - 0.5


@dataclass(eq=False)
class Track:
    number: int
    quad: Quad
    since: float
    seen: float
    """When it was last seen to be uppermost."""
    face_up: bool
    new: bool = True
    """False for a card that lay here before, was covered, and shows again."""
    after: float = -math.inf
    """When its place was last seen without it."""
    path: list[tuple[float, complex]] = field(default_factory=list)
    """Where it was sighted on its way."""
    before: list[Picture] = field(default_factory=list)
    """Thumbnails from before it came, kept until it is surely at rest."""
    grip: complex = 0j
    """Towards the side on which fingers held it then."""
    odds: float = GLIMPSED
    covered: float = 0.0
    held: float = 1.0
    bearing: complex = 0j
    speed: float | None = None
    belief: Belief = UNREAD
    mirrored: float = 0.0
    missing_since: float | None = None
    read_at: float = -math.inf
    settled: bool = False
    """Nothing has changed in its part of the picture since it was read."""
    _against: float = 0.0
    _looks: list[tuple[float, Sighting]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.place(self.quad)

    def place(self, quad: Quad) -> None:
        self.quad, self.at, self.centre = quad, middle(quad), quads.centre(quad)

    @property
    def resting(self) -> float:
        return 1 / (1 + math.exp(-self._odds()))

    @property
    def lying(self) -> bool:
        return self._odds() >= _LYING

    def _odds(self) -> float:
        return self.odds + self._against

    def agrees(self, seen: Sighting) -> float:
        """The probability that the print is the same. An unread card agrees with any other one time in fifty."""
        if seen.face_up != self.face_up:
            return 0.0
        return self.belief.same(seen.belief) if self.face_up else 1.0

    def see(self, t: float, seen: Sighting, held: float) -> bool:
        """Take a new look into account. `held` is how surely a hand is at it. Returns whether it has moved."""
        moved = quads.apart(seen.quad, self.quad) > STILL
        quality = (1.05 - seen.fingers) ** 2 * (1.05 - seen.covered) * (0.1 + seen.belief.confidence**4)
        self._looks = sorted([*self._looks, (quality, seen)], key=lambda look: -look[0])[:LOOKS]
        weights, looks = [weight for weight, _ in self._looks], [look for _, look in self._looks]
        self.belief = pooled([look.belief for look in looks], weights) if len(looks) > 1 else seen.belief
        self.mirrored = float(np.average([look.mirrored for look in looks], weights=weights))
        self.covered = min(self.covered, seen.covered) if len(looks) > 1 else seen.covered
        self._against = COVERED * self.covered + ILLEGIBLE * min(0.5, 1 - float(self.belief.ranks.max())) * self.face_up
        if moved:
            self.place(seen.quad)
            self.odds = self.odds if self.lying else GLIMPSED
        else:
            self.place((0.7 * self.quad + 0.3 * quads.aligned(seen.quad[None], self.quad)[0]).astype(np.float32))
            self.stays(t, held)
        if not self.lying and (moved or len(self.path) < 2):
            self.path.append((t, self.at))
        self.held = held
        self.seen, self.read_at, self.missing_since = t, t, None
        return moved

    def stays(self, t: float, held: float) -> None:
        step = min(t - self.seen, LONGEST_STEP)
        self.odds = max(self.odds, min(MOST_WHILE_HELD, self.odds + HELD_STILL * step))
        raised = max(0.0, quads.height(self.quad) / HEIGHT - 1 - SAME_SIZE) / RAISED
        self.odds = min(CERTAIN, self.odds + FREE * step * (1 - held) ** 3 * math.exp(-(raised**2)))
        self.before = self.before if self.odds < CERTAIN else []
        self.seen = t

    def turn_over(self) -> None:
        """The table has been found to be seen in a mirror, or not to be after all."""
        self._looks, self.mirrored, self.bearing = [], -self.mirrored, -self.bearing.conjugate()

    def shown(self) -> Shown:
        """As the referee is told it, rounded so that it is told again only when something has changed."""
        odds = round(self._odds())
        return Shown(
            self.number,
            complex(round(self.at.real, 1), round(self.at.imag, 1)),
            round(self.since, 3),
            _reading(self.belief) if self.face_up else None,
            round(1 / (1 + math.exp(-odds)), 4),
            complex(round(self.bearing.real, 1), round(self.bearing.imag, 1)),
            round(max(0.0, self.since - self.after), 2) if self.after > -math.inf else 0.0,
            self.speed and round(self.speed),
        )


def middle(quad: Quad) -> complex:
    (a, b), (c, d), (e, f), (g, h) = quad.tolist()
    return complex(a + c + e + g, b + d + f + h) / 4


@lru_cache(64)
def _reading(belief: Belief) -> Reading:
    """Probabilities are rounded down, so that none is overstated."""
    if belief.card is None:
        return Reading()
    likeliest = [rank for rank in np.argsort(-belief.ranks)[:3] if belief.ranks[rank] >= WORTH_NAMING]
    return Reading(tuple((belief.guess(int(rank)), int(belief.ranks[rank] * 100) / 100) for rank in likeliest))
