"""One card, still at one place, and how surely it lies there."""

import math
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from statistics import median
from typing import NamedTuple

import numpy as np

from tablecam.measurements import LYING, Reading, Shown
from tablecam.picture import Picture, Quad
from tablecam.table.plane import HEIGHT, WIDTH
from tablecam.vision import quads
from tablecam.vision.sighting import UNREAD, Belief, Sighting, pooled

STILL = 0.1
"""Card heights by which two outlines of a card that has not moved can differ."""
LOOKS = 6
"""The best so many readings are pooled."""
EARLIER = 0.05
"""The weight of a reading from before the card was covered. What shows there now may only look like it."""
SAME_PRINT, MIXED_PRINT, OTHER_PRINT = 0.3, 0.04, 0.004
WORTH_NAMING = 0.02
IN_PLACE = 1.3
"""Centimetres from its final place within which a card has arrived."""
BY_SIGNS, BY_HUNCH = 0.6, 0.95
"""The two bearings err on different cards, but not so independently that they could be added whole."""
BROUGHT = 6.0
"""The bearing from which a card that seems to show again is its twin from another deck. Less is a passing hand's."""
LATER, ON_ITS_WAY = 0.5, 0.7
"""The weight of a hunch against the one before it, and of one from before the card was at its place."""

# Log odds that a card lies on the table.
GLIMPSED, CERTAIN = -1.8, 8.5
ILLEGIBLE = -6.0
"""For each share that the reading lacks of certainty: what cannot be read is mostly moving, or is no card."""
ON_THE_TABLE, ALOFT, SETTLES = 1.5, -3.0, 0.2
"""What a card that is held still comes to within so many seconds, as it looks to be the one or the other."""
FREE = 40.0
"""For each second in which it has not moved with no hand at it: the best sign of rest is that it stays then."""
SAME_SIZE, RAISED = 0.06, 0.05
"""Shares by which a card on the table can seem too large, and by how much more one seems that is held above it."""
SINKS, POISED = 0.025, 0.8
"""The share by which a card that is poised low is still seen to shrink as it is laid. One that was sighted more
seconds than this before it landed was held ready meanwhile."""
COVERED = -2.5
"""For a card that another seems to lie on."""
LONGEST_STEP = 0.08
"""Seconds with no hand at a card that one look can vouch for."""
_LYING = round(math.log(LYING / (1 - LYING))) - 0.5


class Hunch(NamedTuple):
    """What the approach network made of a card, when it was seen at one place."""

    at: complex
    bearing: complex
    turned: float
    down: float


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
    waited: complex = 0j
    """The bearing with which it came, if it was then held for a while before it was laid."""
    grip: complex = 0j
    """Towards the side on which fingers held it then."""
    odds: float = GLIMPSED
    covered: float = 0.0
    held: float = 1.0
    cut: float = 0.0
    size: float = 1.0
    """Against a card on the table, by its smallest outline at this place."""
    signs: complex = 0j
    """The bearing by its path, the movement that led to it, and the hand at it."""
    hunches: list[Hunch] = field(default_factory=list)
    speed: float | None = None
    belief: Belief = UNREAD
    face: float = 0.0
    """How much it looks like the face of a card."""
    mirrored: float = 0.0
    missing_since: float | None = None
    forgotten: float = math.inf
    read_at: float = -math.inf
    settled: bool = False
    """Nothing has changed in its part of the picture since it was read."""
    _against: float = 0.0
    _sizes: list[tuple[float, float]] = field(default_factory=list)
    _taken_for: Belief | None = None
    _looks: list[tuple[float, Sighting]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.first = self.number
        """The number that it had when it came, which a card that shows again keeps."""
        self.place(self.quad)

    def again(self, number: int, t: float) -> "Track":
        """A card that had been covered shows in its old place."""
        again = copy(self)
        again.number, again.since, again.seen, again.odds, again.new = number, t, t, GLIMPSED, False
        again.signs, again.hunches, again.speed, again.before = 0j, [], None, []
        again.path, again.waited, again.grip, again._sizes = [(t, again.at)], 0j, 0j, []
        again._looks = [(EARLIER * quality, look) for quality, look in self._looks[:1]]
        again._taken_for = self.belief if self.face_up else None
        return again

    def place(self, quad: Quad) -> None:
        self.quad, self.at, self.centre = quad, middle(quad), quads.centre(quad)
        if not self.lying:
            self.rest = self.at
            """Where it came to rest."""

    @property
    def resting(self) -> float:
        return 1 / (1 + math.exp(-self._odds()))

    @property
    def lying(self) -> bool:
        return self._odds() >= _LYING

    @property
    def stopped(self) -> bool:
        """It has been still for long enough that any other place is a new track's."""
        return self.odds > 0.3

    @property
    def best(self) -> Sighting | None:
        return self._looks[0][1] if self._looks else None

    @property
    def bearing(self) -> complex:
        return self._pooled().bearing

    def _pooled(self) -> Hunch:
        """All the hunches, and the signs. The first at its place counts most: by a later one, the next hand may have
        come."""
        here = (LATER**number for number in count())
        weights = [next(here) if abs(each.at - self.at) < IN_PLACE else ON_ITS_WAY for each in self.hunches]
        shares = [(weight / sum(weights), each) for weight, each in zip(weights, self.hunches, strict=True)]
        bearing = BY_SIGNS * self.signs + BY_HUNCH * sum((share * each.bearing for share, each in shares), 0j)
        down = next((each.down for each in reversed(self.hunches) if abs(each.at - self.at) < IN_PLACE), 0.0)
        return Hunch(self.at, bearing, sum(share * each.turned for share, each in shares), down)

    def _odds(self) -> float:
        return self.odds + self._against

    def agrees(self, seen: Sighting) -> float:
        """The probability that the print is the same. An unread card agrees with any other one time in fifty."""
        if seen.face_up != self.face_up:
            return 0.0
        return self.belief.same(seen.belief) if self.face_up else 1.0

    def left_for(self, seen: Sighting) -> bool:
        """Whether it has moved. The outline of a card that has stopped trembles as fingers pass over it."""
        slack = STILL * (1.7 if self.stopped else 1)
        return abs(middle(seen.quad) - self.at) > slack * HEIGHT or quads.apart(seen.quad, self.quad) > 2 * slack

    def see(self, t: float, seen: Sighting, held: float, aloft: float) -> bool:
        """Take a new look into account. `held` is how surely a hand is at it. Returns whether it has moved."""
        moved = self.left_for(seen)
        quality = (1.05 - seen.fingers) ** 2 * (1.05 - seen.covered) * (0.1 + seen.belief.confidence**4)
        self._looks = sorted([*self._looks, (quality, seen)], key=lambda look: -look[0])[:LOOKS]
        weights, looks = [weight for weight, _ in self._looks], [look for _, look in self._looks]
        self.belief = pooled([look.belief for look in looks], weights) if len(looks) > 1 else seen.belief
        self.new |= self._taken_for is not None and self.belief.same(self._taken_for) < SAME_PRINT
        self.face = float(np.average([look.face for look in looks], weights=weights))
        self.mirrored = float(np.average([look.mirrored for look in looks], weights=weights))
        self.covered = min(self.covered, seen.covered) if len(looks) > 1 else seen.covered
        against = COVERED * self.covered + ILLEGIBLE * min(0.5, 1 - float(self.belief.ranks.max())) * self.face_up
        self._against = max(against, self._against) if self.lying else against
        size = quads.height(seen.quad) / HEIGHT
        self.size = size if moved or len(looks) == 1 else min(size, self.size)
        self._sizes = [(t, size)] if moved or self.lying else [*self._sizes[-LOOKS * 10 :], (t, size)]
        if moved:
            self.place(seen.quad)
            self.new |= abs(self.at - self.path[0][1]) > WIDTH / 2 if self.path else False
            self.odds = self.odds if self.lying or self.stopped else GLIMPSED + ALOFT * aloft / 2
        else:
            self.place((0.7 * self.quad + 0.3 * quads.aligned(seen.quad[None], self.quad)[0]).astype(np.float32))
            self._stays(t, held, aloft)
        if not self.lying and (moved or len(self.path) < 2 or abs(self.at - self.path[-1][1]) > IN_PLACE / 2):
            self.path.append((t, self.at))
        self.seen, self.read_at, self.missing_since = t, t, None
        return moved

    def sank(self) -> float | None:
        """When a card that has just come to lie was last seen to be poised, if it was for long."""
        lying = median(size for _, size in self._sizes[-3:])
        raised = [t for t, size in self._sizes if size > lying + SINKS]
        if len(raised) < LOOKS or raised[-2] < self.since + POISED or self._pooled().down >= 0:
            return None
        return raised[-2] if len(raised) > 0.6 * sum(t <= raised[-2] for t, _ in self._sizes) else None

    def _stays(self, t: float, held: float, aloft: float) -> None:
        step, still = min(t - self.seen, LONGEST_STEP), min(1.0, (t - self.seen) / SETTLES)
        if self.odds < ON_THE_TABLE:
            self.odds += (ON_THE_TABLE + (ALOFT - ON_THE_TABLE) * aloft - self.odds) * still
        raised = max(0.0, self.size - 1 - SAME_SIZE) / RAISED
        self.odds = min(CERTAIN, self.odds + FREE * step * (1 - held) ** 3 * (1 - aloft) * math.exp(-(raised**2)))
        self.before = self.before if self.odds < CERTAIN else []
        self.seen = t

    def outlasts(self, t: float, seen: Sighting) -> bool:
        """Take in a look at it under another card. If it is just where it was, it was not being held there."""
        stayed = t - self.seen > SETTLES and self.odds < ON_THE_TABLE and not self.left_for(seen)
        self.odds = ON_THE_TABLE if stayed else self.odds
        return stayed

    def turn_over(self) -> None:
        """The table has been found to be seen in a mirror, or not to be after all."""
        self._looks, self.mirrored = [], -self.mirrored

    def shown(self) -> Shown:
        """As the referee is told it, rounded so that it is told again only when something has changed."""
        odds, hunch, speed = round(self._odds()), self._pooled(), self.speed
        if not self.new and abs(hunch.bearing) < BROUGHT:
            hunch, speed = Hunch(self.at, 0j, 0, 0), None
        return Shown(
            self.number,
            complex(round(self.at.real, 1), round(self.at.imag, 1)),
            round(self.since, 3),
            _reading(self.belief) if self.face_up else None,
            round(1 / (1 + math.exp(-odds)), 4),
            complex(round(hunch.bearing.real, 1), round(hunch.bearing.imag, 1)),
            round(max(0.0, self.since - self.after), 2) if self.after > -math.inf else 0.0,
            speed and round(speed),
            round(hunch.turned, 1),
            round(hunch.down, 1),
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
