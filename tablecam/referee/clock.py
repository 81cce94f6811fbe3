"""The time at the table, which runs slower than a video's where that is in slow motion."""

import math
from bisect import bisect
from dataclasses import replace
from statistics import median
from typing import NamedTuple, TypeVar

from tablecam.calls.schema import Call, Correction
from tablecam.measurements import Framing, Measurement, PileEvent, Retracted, Top

WithTime = TypeVar("WithTime", bound=Measurement | Correction)

USUAL_SPEED, SLOWED_SPEED, UNSLOWED_SPEED = 80, 30, 45
"""Hand speeds at a pile, in centimetres a second: the usual one, the one under which a video counts as slowed, and the
one over which it counts as normal again."""
MOST_SLOWDOWN = 8
LEEWAY = MOST_SLOWDOWN / 2
"""The factor by which a race or a slap may take longer after a slow card, until the clock has caught up."""
SPEED_SAMPLES = 3
"""The slowdown is estimated from the median of this many plays, since one card may just have been laid gently."""


class _Stretch(NamedTuple):
    video: float
    table: float
    """When the stretch begins, by each clock."""
    slowdown: float


class Clock:
    """Its rate changes only from the present on, so a given time always converts to the same value."""

    def __init__(self) -> None:
        self._stretches = [_Stretch(0, 0, 1)]
        self._speeds: dict[int, float] = {}

    def tick(self, now: float) -> None:
        speed, before = median([*self._speeds.values(), UNSLOWED_SPEED][:SPEED_SAMPLES]), self._stretches[-1]
        # Rounding up shortens the time between cards, which errs towards a lost race and away from a foul.
        slowdown = (
            1
            if speed > UNSLOWED_SPEED
            else min(MOST_SLOWDOWN, math.ceil(USUAL_SPEED / speed))
            if speed < SLOWED_SPEED
            else before.slowdown
        )
        if slowdown != before.slowdown and now > before.video:
            self._stretches.append(_Stretch(now, self.table(now), slowdown))

    def table(self, t: float) -> float:
        stretch = self._stretches[max(0, bisect(self._stretches, t, key=lambda each: each.video) - 1)]
        return stretch.table + (t - stretch.video) / stretch.slowdown

    def video(self, t: float) -> float:
        stretch = self._stretches[max(0, bisect(self._stretches, t, key=lambda each: each.table) - 1)]
        return round(stretch.video + (t - stretch.table) * stretch.slowdown, 6) if stretch.video else t

    def at_the_table(self, entry: WithTime) -> WithTime:
        """Convert an entry's times to the table's. The clock learns its rate from the plays that pass through here."""
        if isinstance(entry, PileEvent) and entry.speed and entry.face and entry.flipped < 0:
            self._speeds = dict([*(self._speeds | {entry.id: entry.speed}).items()][-SPEED_SAMPLES:])
        if len(self._stretches) == 1 or isinstance(entry, Retracted):
            return entry
        if isinstance(entry, PileEvent):
            t, speed = self.table(entry.t), entry.speed and entry.speed * self._stretches[-1].slowdown
            return replace(entry, t=t, unwatched=t - self.table(entry.t - entry.unwatched), speed=speed)
        name = "since" if isinstance(entry, Top) else "began" if isinstance(entry, Framing) else "t"
        return replace(entry, **{name: self.table(getattr(entry, name))})  # type: ignore[arg-type]

    def in_the_video(self, call: Call) -> Call:
        if len(self._stretches) == 1:
            return call
        stalled_at = call.stalled_at and self.video(call.stalled_at)
        missed = tuple(replace(chance, t=self.video(chance.t)) for chance in call.missed)
        return replace(call, t=self.video(call.t), called=self.video(call.called), stalled_at=stalled_at, missed=missed)
