"""The time at the table, which runs slower than a video's where that is in slow motion."""

import math
from bisect import bisect
from dataclasses import replace
from statistics import median
from typing import NamedTuple, TypeVar

from tablecam.calls.schema import Call, Correction
from tablecam.measurements import Framing, Measurement, PileEvent, Retracted, Top

WithTime = TypeVar("WithTime", bound=Measurement | Correction)

USUAL, SLOWED, UNSLOWED = 80, 30, 45
"""Centimetres a second at which hands come to a pile: mostly; under which a video is taken to be slowed; and over
which it is no longer."""
MOST_SLOWDOWN = 8
LEEWAY = MOST_SLOWDOWN / 2
"""How much longer a race or a slap may take after a slow card, while the clock has not yet caught up."""
PACED_BY = 3
"""Plays. One alone may have been laid gently."""


class _Stretch(NamedTuple):
    video: float
    table: float
    """When it begins, by each clock."""
    slow: float


class Clock:
    """Its rate changes only from the present on, so a time that has been converted always converts alike."""

    def __init__(self) -> None:
        self._stretches = [_Stretch(0, 0, 1)]
        self._speeds: dict[int, float] = {}

    def tick(self, now: float) -> None:
        speed, before = median([*self._speeds.values(), UNSLOWED][:PACED_BY]), self._stretches[-1]
        # Rounding up shortens the time between cards, which errs towards a lost race and away from a foul.
        slow = (
            1 if speed > UNSLOWED else min(MOST_SLOWDOWN, math.ceil(USUAL / speed)) if speed < SLOWED else before.slow
        )
        if slow != before.slow and now > before.video:
            self._stretches.append(_Stretch(now, self.table(now), slow))

    def table(self, t: float) -> float:
        stretch = self._stretches[max(0, bisect(self._stretches, t, key=lambda each: each.video) - 1)]
        return stretch.table + (t - stretch.video) / stretch.slow

    def video(self, t: float) -> float:
        stretch = self._stretches[max(0, bisect(self._stretches, t, key=lambda each: each.table) - 1)]
        return round(stretch.video + (t - stretch.table) * stretch.slow, 6) if stretch.video else t

    def at_the_table(self, told: WithTime) -> WithTime:
        """The same with the table's times. The clock learns its rate from the plays that pass through here."""
        if isinstance(told, PileEvent) and told.speed and told.face and told.flipped < 0:
            self._speeds = dict([*(self._speeds | {told.id: told.speed}).items()][-PACED_BY:])
        if len(self._stretches) == 1 or isinstance(told, Retracted):
            return told
        if isinstance(told, PileEvent):
            t, speed = self.table(told.t), told.speed and told.speed * self._stretches[-1].slow
            return replace(told, t=t, unwatched=t - self.table(told.t - told.unwatched), speed=speed)
        name = "since" if isinstance(told, Top) else "began" if isinstance(told, Framing) else "t"
        return replace(told, **{name: self.table(getattr(told, name))})  # type: ignore[arg-type]

    def in_the_video(self, call: Call) -> Call:
        if len(self._stretches) == 1:
            return call
        stalled_at = call.stalled_at and self.video(call.stalled_at)
        missed = tuple(replace(chance, t=self.video(chance.t)) for chance in call.missed)
        return replace(call, t=self.video(call.t), called=self.video(call.called), stalled_at=stalled_at, missed=missed)
