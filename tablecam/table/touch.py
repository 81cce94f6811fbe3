"""Noticing a hand that comes down on a pile and stops there."""

from collections import deque

from tablecam.picture import Quad
from tablecam.rules.seats import Seat
from tablecam.table.arms import Arms
from tablecam.table.motion import Motion
from tablecam.vision import quads

HAND_DOWN = 0.33
"""The share of the top card by which a hand covers it more than before."""
HAND_NEAR = 0.1
SHADOW = 0.15
"""The share of a card that a hand's shadow adds to the hand."""
STOP = 0.09
"""Seconds for which a hand must stop. An arm that passes over does not."""
RESTING = 0.6
STIRRING = 0.35
"""The share of the pile that moves from one look to the next under a hand that has not stopped."""


class Touch:
    def __init__(self, motion: Motion, arms: Arms, t: float) -> None:
        self._motion, self._arms = motion, arms
        self._least = 0.0
        self._since: float | None = None
        self.seat: Seat | None = None
        self.last = t
        """Whose hand last stopped on the pile, and when it was last there."""
        self.rests: deque[tuple[float, Seat | None]] = deque(maxlen=4)
        """When hands lately came down to stay for a while, and whose they were."""

    def card_landed(self) -> None:
        """The hand that laid a card must leave before it can slap."""
        self._least, self._since = 1.0, None

    @property
    def undecided(self) -> bool:
        return self._since is not None and self.last - self._since < STOP

    def feel(self, hand: float, outline: Quad, before: float, t: float) -> float | None:
        """`hand` is the share of the outline that is under one. Gives the time of a new touch."""
        self._least = min(self._least, hand)
        region = self._motion.region(quads.centre(outline), 0.5 * quads.height(outline))
        if hand < HAND_NEAR or self._motion.stirred(region, before) > STIRRING:
            self._since = None
            return None
        if self._since is None:
            self._since, self.seat = before, self._arms.hand(outline, before, t).seat
        self.last = t
        if t - self._since > RESTING and (self._since, self.seat) not in self.rests:
            self.rests.append((self._since, self.seat))
        if hand - self._least < HAND_DOWN or t - self._since < STOP:
            return None
        # As it came down, another player's hand may still have been leaving.
        self._least, self.seat = hand, self._arms.hand(outline, t, t).seat or self.seat
        return self._since
