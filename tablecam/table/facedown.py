"""Watching the place of a face-down pile: whether it is still there, and whether a hand has been to it."""

import numpy as np

from tablecam.picture import Quad
from tablecam.table.look import Look, spots
from tablecam.table.motion import Motion, Patch
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.reader import Reader

SETTLED = 0.25
"""Seconds of stillness before the place is looked at again."""
REACHED = 0.25
"""The share of the pile that a hand hides when it takes a card."""
DWELL = 0.2
"""Seconds for which a hand must stop on the pile to take a card. An arm on its way elsewhere does not stop."""
CARRY = 1.5
"""Seconds from leaving a side pile to laying its card, for players who wait for each other."""


class FaceDownPile:
    def __init__(self, reader: Reader, motion: Motion, quad: Quad) -> None:
        self._reader, self._motion = reader, motion
        self.quad = quad
        self.present = True
        self._patch = Patch(0.15)
        self._before = self._passed = self._stopped = -np.inf
        self._dwell = 0.0

    def watch(self, shot: Shot) -> None:
        centre, height = quads.centre(self.quad), quads.height(self.quad)
        region = self._motion.region(centre, 0.35 * height)
        if not self._patch.changed(self._motion) or self._motion.stirred(region, shot.t - SETTLED) > 0.05:
            return
        self._patch.remember(self._motion, region)
        look = Look.at(self._reader, shot, centre, height)
        backs = [
            outline
            for outline in look.outlines
            if outline.back > 0.5 and outline.score > 0.3 and quads.overlap(outline.quad, self.quad) > 0.4
        ]
        if look.hand_on(self.quad) < 0.1:
            self.present = bool(backs)
            self._motion.accept(self.quad)
            if backs:
                self.quad = backs[0].quad
                self._motion.accept(self.quad)

    def feel(self, t: float) -> None:
        """Note a hand on the pile. A side pile needs this in every frame."""
        motion, before, self._before = self._motion, self._before, t
        region = motion.region(quads.centre(self.quad), 0.35 * quads.height(self.quad))
        if not self.present or motion.foreground[region].mean() < 0.05:
            self._dwell = 0
        elif np.nan_to_num(motion.sample(motion.foreground, spots(self.quad, 0.85))).mean() > REACHED:
            self._passed = t
            self._dwell += min(t - before, DWELL) * (motion.stirred(region, before) < 0.3)
            if self._dwell >= DWELL:
                self._stopped = t

    def gave(self, t: float, since: float) -> float:
        """Evidence that a card which landed at `t` came from here. The card before it landed at `since`."""
        start = max(t - CARRY, since)
        return 0.9 if self._stopped > start else 0.5 if self._passed > start else 0.0
