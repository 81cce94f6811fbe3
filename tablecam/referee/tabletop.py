"""The measurements of one set of centre piles and the cards around them, each in its latest version."""

import math
from dataclasses import dataclass, field

from tablecam.measurements import Framing, Gone, PileEvent, Reach, Retracted, Sight, Slap, Top, Trouble

SAME_PILE = 5
"""Centimetres within which a card lies on a pile. Two piles cannot be nearer than a card is wide."""


@dataclass
class Tabletop:
    framing: Framing
    sights: list[Sight]
    tops: dict[int, Top] = field(default_factory=dict)
    gone: dict[int, Gone] = field(default_factory=dict)
    events: dict[int, PileEvent] = field(default_factory=dict)
    slaps: dict[int, Slap] = field(default_factory=dict)
    reached: tuple[float, float] = (0, 0)
    """When hands last came over the centre piles, and when they left, which is infinity while they are there."""
    changed_from: float = math.inf
    """The earliest time that any new measurement refers to, since this field was last reset."""
    rearranged: bool = False
    """Whether one of those measurements was of a new card, or of one that has gone."""

    def note(self, measurement: Top | Gone | PileEvent | Slap | Retracted | Reach | Framing | Sight) -> None:
        t = math.inf
        match measurement:
            case Top(id=number):
                t, self.rearranged = measurement.since, True
                self.tops[number] = measurement
                self.gone.pop(number, None)
            case Gone(id=number):
                self.gone[number], self.rearranged = measurement, True
            case PileEvent(id=number):
                before = self.events.get(number)
                self.rearranged |= before is None or before.face != measurement.face
                self.events[number], t = measurement, min(measurement.t, (before or measurement).t)
            case Slap(id=number):
                self.slaps[number] = measurement
            case Retracted(id=number):
                retracted = self.events.pop(number, None) or self.slaps.pop(number, None)
                t = retracted.t if retracted else t
                self.rearranged |= self.tops.pop(number, None) is not None
            case Reach(t=when, over=over):
                self.reached = (when, math.inf) if over else (self.reached[0], when)
            case Sight(t=t):
                self.sights.append(measurement)
            case Framing(began=t):
                self.framing, self.rearranged = measurement, True
        self.changed_from = min(self.changed_from, t)

    def history(self) -> list[Top]:
        """Every card that has lain uppermost anywhere, in the order in which they came."""
        events = (each for each in self.events.values() if each.id not in self.tops)
        laid = (Top(each.id, each.at, each.t, each.reading) for each in events if each.face)
        return sorted((*self.tops.values(), *laid), key=lambda top: top.since)

    def lying(self, t: float = math.inf) -> list[Top]:
        """The top of every pile at that time. For a followed pile, it is the last `Top` that was sent."""
        return [top for top in self.tops.values() if self.lies(top, t)]

    def lies(self, top: Top, t: float = math.inf) -> bool:
        gone = self.gone.get(top.id)
        return (gone is None or gone.t > t) and top.since <= t

    def name(self, number: int) -> str:
        """A name for a measurement's id that is unique in the record, since ids start afresh in each framing."""
        return f"{number}@{self.framing.began:.3f}"

    def troubles(self, start: float, end: float) -> set[Trouble]:
        ends = [*(sight.t for sight in self.sights[1:]), math.inf]
        return {
            sight.trouble
            for sight, until in zip(self.sights, ends, strict=True)
            if sight.trouble and sight.t <= end and until > start
        }

    def blind(self, start: float, end: float) -> bool:
        return bool(self.troubles(start, end) - {Trouble.POOR})

    def since(self, t: float) -> "Tabletop":
        """A copy with only what still lies there, and what has happened from that time on."""
        cleared = [event for event in self.events.values() if event.reading is None]

        def taken(top: Top) -> bool:
            return bool(top.reading) and any(
                each.t > top.since and abs(each.at - top.at) < SAME_PILE for each in cleared
            )

        tops = {top.id: top for top in self.tops.values() if (self.lies(top) and not taken(top)) or top.since >= t}
        gone = {number: gone for number, gone in self.gone.items() if number in tops}
        events = {number: event for number, event in self.events.items() if event.t >= t or number in tops}
        return Tabletop(self.framing, self.sights[-1:], tops, gone, events, {}, self.reached, t, rearranged=True)
