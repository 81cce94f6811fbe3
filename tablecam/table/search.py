"""Searching the whole picture for cards at rest, at first with no idea how large they are."""

from dataclasses import dataclass, field
from itertools import cycle

import numpy as np

from tablecam.picture import Quad
from tablecam.table.look import Look
from tablecam.table.motion import Motion, Patch
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting, pooled
from tablecam.vision.survey import outlines_at_any_size, sighted

EVERY = 0.12
"""Seconds between searches while something changes."""
IDLE = 1.0
MEASURE_EVERY = 0.4
"""Seconds between searches at every size, while no card is known."""
AT_REST = 0.05
"""Card heights that an outline may stray between searches and still be at rest."""
GONE = 0.35
"""Seconds for which a card's place must be in view and empty before it is forgotten."""
FREE = 0.06
"""The share under fingers below which nobody holds a card."""


class Looks:
    """Every reading of one card. Those with fewer fingers in the way count for more."""

    KEPT = 6

    def __init__(self, first: Sighting) -> None:
        self._looks: list[tuple[float, Sighting]] = []
        self.add(first)

    def add(self, seen: Sighting) -> None:
        weight = float(seen.belief.ranks.max()) ** 2 * seen.face / (0.03 + seen.fingers) ** 1.5 / (1 + 3 * seen.covered)
        self._looks = sorted([*self._looks, (weight + 1e-6, seen)], key=lambda look: -look[0])[: self.KEPT]
        weights = [weight for weight, _ in self._looks]
        self.belief = pooled([look.belief for _, look in self._looks], weights)
        self.mirrored = float(np.average([look.mirrored for _, look in self._looks], weights=weights))


@dataclass(eq=False)
class Resting:
    """A card or a face-down pile that has stayed in one place."""

    outline: Quad
    since: float
    seen_at: float
    sighting: Sighting
    looks: Looks
    count: int = 1
    missing_since: float | None = None
    patch: Patch = field(default_factory=lambda: Patch(0.03))

    @property
    def free(self) -> bool:
        return self.sighting.fingers < FREE


class Search:
    def __init__(self, reader: Reader, motion: Motion) -> None:
        self._reader, self._motion = reader, motion
        self._patch = Patch(0.002)
        self._searched = self._measured = -np.inf
        self._sizes = cycle([(160, 352, 768), (160, 352, 768), (224, 512, 1280)])
        self._unsettled = True
        self.card_height: float | None = None
        self.cards: list[Resting] = []

    def update(self, shot: Shot, every: float = EVERY, insist: bool = False) -> bool:
        """Search if it is worth it, and say whether it was. `insist` searches a still table too."""
        waited = shot.t - self._searched
        if waited < every or not (insist or self._unsettled or waited > IDLE or self._patch.changed(self._motion)):
            return False
        self._searched = shot.t
        self._patch.remember(self._motion, np.s_[:, :])
        if not self.cards and shot.t - self._measured >= MEASURE_EVERY:
            self._measured = shot.t
            self.card_height = self._measure(shot) or self.card_height
        if self.card_height is None:
            self._unsettled = False
            return False
        self._track(shot.t, Look(self._reader, shot, np.zeros(2), np.array(shot.frame.size), self.card_height))
        if heights := [card.sighting.height for card in self.cards if card.count > 1]:
            self.card_height = float(np.median(heights))
        self._unsettled = any(card.count < 3 or card.missing_since is not None for card in self.cards)
        return True

    def _measure(self, shot: Shot) -> float | None:
        picture = shot.frame.picture
        outlines = [
            outline for outline in outlines_at_any_size(self._reader, picture, next(self._sizes)) if outline.score > 0.5
        ]
        heights = [seen.height for outline in outlines[:5] if (seen := sighted(self._reader, picture, outline))]
        return float(np.median(heights)) if heights else None

    def _track(self, t: float, look: Look) -> None:
        for outline in look.outlines:
            if outline.score < 0.3:
                continue
            known = next((card for card in self.cards if quads.apart(outline.quad, card.outline) < AT_REST), None)
            if known and known.count > 1 and not known.patch.changed(self._motion):
                known.seen_at, known.count, known.missing_since = t, known.count + 1, None
            elif seen := look.read(outline):
                if known and (known.sighting.face_up != seen.face_up or _contradicts(known, seen)):
                    self.cards.remove(known)
                    known = None
                if known:
                    known.sighting, known.seen_at, known.count, known.missing_since = seen, t, known.count + 1, None
                    known.looks.add(seen)
                else:
                    self.cards.append(known := Resting(outline.quad, t, t, seen, Looks(seen)))
                known.patch.remember(self._motion, self._motion.region(seen.centre, 0.5 * seen.height))
        for card in self.cards:
            if card.seen_at < t:
                hidden = card.count > 1 and look.hand_on(card.outline) > 0.25
                card.missing_since = None if hidden else card.missing_since or t
        self.cards = [
            card
            for card in self.cards
            if card.missing_since is None or (card.count > 1 and t - card.missing_since < GONE)
        ]


def _contradicts(known: Resting, seen: Sighting) -> bool:
    return seen.face_up and known.free and seen.fingers < FREE and known.looks.belief.same(seen.belief) < 0.002
