"""Watching the place of a face-down pile: whether it is still there, and whether a hand has been to it."""

import numpy as np

from tablecam.picture import Quad
from tablecam.table.look import Look
from tablecam.table.motion import Motion, Patch
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.reader import Reader

EVERY = 0.06
"""Seconds between looks while the place is changing."""
SETTLED = 0.25
"""Seconds of stillness before the pile is judged to be there or gone."""
RESTLESS = 1.5
"""Seconds after which it is judged all the same, since something beside it may never keep still."""
REACHED = 0.08
"""The share of the pile that a hand hides when it takes a card."""
DWELL = 0.15
"""Seconds for which a hand must be on the pile to take a card. An arm on its way elsewhere is quicker."""
CARRY = 1.5
"""Seconds from leaving a side pile to laying its card, for players who wait for each other."""


class FaceDownPile:
    def __init__(self, reader: Reader, motion: Motion, quad: Quad, side_pile: bool) -> None:
        """Only a side pile is watched for hands."""
        self._reader, self._motion, self._side_pile = reader, motion, side_pile
        self.quad = quad
        self.present = True
        self._patch = Patch(0.12)
        self._looked = -np.inf
        self._visits: dict[float, float] = {}
        """When a hand lately came to the pile, and when it left."""
        self._hand_since: float | None = None
        self._unsettled = False

    def watch(self, shot: Shot) -> None:
        t = shot.t
        if t - self._looked >= EVERY and ((changed := self._patch.changed(self._motion)) or self._unsettled):
            self._unsettled = self.stirred(t - SETTLED) > 0.05 and t - self._looked < RESTLESS
            if not self._unsettled or (changed and self._side_pile and self.present):
                self._patch.remember(self._motion, self._region())
                self._look(shot)
        if self._hand_since is not None:
            self._visits = dict([*self._visits.items()][-5:]) | {self._hand_since: t}

    def _look(self, shot: Shot) -> None:
        self._looked = shot.t
        look = Look.at(self._reader, shot, quads.centre(self.quad), quads.height(self.quad))
        hand = look.hand_on(self.quad, 1)
        self._hand_since = (self._hand_since or shot.t) if hand > REACHED and self.present else None
        if hand < REACHED / 2 and not self._unsettled:
            backs = [
                back.quad
                for back in look.outlines
                if back.back > 0.5 and back.score > 0.3 and quads.overlap(back.quad, self.quad) > 0.4
            ]
            self._motion.accept(self.quad)
            self.present, self.quad = bool(backs), backs[0] if backs else self.quad

    def gave(self, t: float, since: float) -> float:
        """Evidence that a card which landed at `t` came from here. The card before it landed at `since`."""
        visits = [(came, left) for came, left in self._visits.items() if left >= t - CARRY and came > since + DWELL]
        # A hand that is on the side pile only as it lays a card, this one or the last, is just wide.
        if any(min(left, t - DWELL) - came >= DWELL for came, left in visits):
            return 0.9
        taken = self.present and self.stirred(max(t - CARRY / 2, since + 2 * DWELL)) > 0.6
        return 0.5 if any(came < t - 2 * DWELL for came, _ in visits) else 0.3 * taken

    def stirred(self, since: float) -> float:
        """The share of the pile on which anything has moved, be it known for a hand or not."""
        return self._motion.stirred(self._region(), since)

    def _region(self) -> tuple[slice, slice]:
        return self._motion.region(quads.centre(self.quad), 0.4 * quads.height(self.quad))
