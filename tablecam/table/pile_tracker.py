"""Follows one pile: runs the pile network, has each new top read, and reports what has changed."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

import numpy as np

from tablecam.measurements import PileEvent, Retracted, Slap
from tablecam.picture import Array
from tablecam.table.alignment import TopInterval, TopRead, aligned
from tablecam.table.crops import Anchor, FrameHistory
from tablecam.table.events import CARD_MASS, SLAP_MASS, pile_events, revised, slaps, unclaimed
from tablecam.table.inference import IN_THE_CLEAR, REVISED, PileInference
from tablecam.table.peaks import SPAN, Peak, peaks
from tablecam.table.reading import NO_FACE, REREAD_AFTER, TopReader
from tablecam.table.top_view import CardFinder
from tablecam.vision.sighting import Sighting

ADRIFT = 1.5
"""Centimetres by which the middle of a pile may leave the middle of its crop before the crop is moved."""
SETTLING_LOOKS = 8
"""Looks after which the outputs for an event hardly change."""
OPEN_LOOKS, MOST_LOOKS = 2 * REVISED, 16 * REVISED
"""Looks after which a read is final though no other top has come, and the most that are kept with no read at all."""


class PileTracker:
    def __init__(
        self, finder: CardFinder, history: FrameHistory, ids: Iterator[int], at: complex, first: TopRead | None
    ) -> None:
        """`first` is what was last known to lie there."""
        self._history, self._ids = history, ids
        self._inference = PileInference(finder.reader.networks, history, Anchor(finder.plane, at))
        self._reader = TopReader(finder, history, self._inference, first)
        self._peaks: list[Peak] = []
        self._intervals: list[TopInterval] = []
        self._final = -math.inf
        """Events up to this time are no longer recomputed, and stand as they were sent."""
        self._speeds: dict[float, float | None] = {}
        self._events: list[PileEvent] = []
        self._slaps: list[Slap] = []
        self.events: dict[TopInterval, PileEvent] = {}
        """The event that began each interval."""
        self.latest: tuple[PileEvent, TopInterval] | None = None
        """The newest event whose top has been read."""

    @property
    def at(self) -> complex:
        return self._inference.anchor.at

    @property
    def top(self) -> Sighting | None:
        """The latest top that was read, or None unless it is face up."""
        interval = next((interval for interval in reversed(self._intervals) if interval.reads), None)
        return interval.best if interval else None

    @property
    def opening(self) -> TopInterval | None:
        """The first face since the pile was bare or face down, or else the earliest that is remembered."""
        read = [interval for interval in self._intervals if interval.reads]
        faces = [*takewhile(lambda interval: not interval.cleared, reversed(read))]
        return faces[-1] if faces else None

    @property
    def face_up(self) -> bool:
        """Whether the top is face up, by the pile network alone."""
        return bool(self._inference.looks["face"][-1] > 0.5)

    @property
    def reached_for(self) -> bool:
        return self.top is not None and bool(self._inference.looks["visible"][-1] < IN_THE_CLEAR)

    def last_laid(self, until: float) -> Peak | None:
        """The likeliest peak of a card that was laid in the seconds before that time."""
        laid = (peak for peak in peaks(self._inference.looks, "laid", SLAP_MASS) if peak.t < until)
        return max(laid, key=lambda peak: peak.mass, default=None)

    def keep_to(self, at: complex) -> None:
        if abs(at - self.at) > ADRIFT:
            self._inference.move(Anchor(self._reader.finder.plane, at))

    def refocus(self, finder: CardFinder) -> None:
        """Adopt a new finder, since the plane has been fitted again or the picture has turned out to be mirrored."""
        self._inference.move(Anchor(finder.plane, finder.plane.moved_from(self._reader.finder.plane, self.at)))
        self._reader.refocus(finder)
        self._intervals = []

    def doubt(self) -> None:
        """There has been a gap in sight, so the top is read again whatever the network says."""
        self._reader.doubted = self._history.pictures[-1].t

    def update(self, others: list[complex]) -> list[PileEvent | Slap | Retracted]:
        """Take in the newest picture. The `others` are the piles beside this one."""
        moving, looks = self._inference.update(), self._inference.looks
        # Between cards there is nothing to align, and after one the network's outputs soon settle.
        eventful = not self._intervals or (moving and _eventful(looks[-SETTLING_LOOKS:]))
        if eventful:
            self._peaks = _peaks_in(looks)
        if not (self._reader.update(self._peaks, self._intervals, others) or eventful):
            return []
        self._peaks = self._peaks if eventful else _peaks_in(looks)
        news = self._changes(looks, reads) if (reads := self._reader.reads) else []
        self._forget()
        return news

    def _changes(self, looks: Array, reads: list[TopRead]) -> list[PileEvent | Slap | Retracted]:
        unseen, recent = unclaimed(looks, self._peaks), float(looks["t"][-REVISED:][0])
        intervals = aligned(reads, self._peaks, looks["t"], unseen)
        untimed = pile_events(looks, intervals, unseen, self._final)
        found = {self._with_speed(each): interval for each, interval in untimed}
        events, changes = revised(self._events, [*found], self._ids, self._final)
        self._intervals, self._events = intervals, events
        touches = [slap for slap in slaps(looks) if slap.t > recent]
        self._slaps, slapped = revised(self._slaps, touches, self._ids, recent)
        pairs = zip(self._events, found.items(), strict=True)
        self.events = {interval: event for event, (own, interval) in pairs if own.t == round(interval.since, 3)}
        self.latest = next(
            ((event, interval) for interval, event in reversed(self.events.items()) if interval.reads), self.latest
        )
        # An event is final once the next top has come and the network no longer revises its looks.
        came = min([intervals[-1].since, *(event.t for event, interval in found.items() if interval is intervals[-1])])
        self._final = max(self._final, min(recent, came - 2 * REREAD_AFTER))
        return [*changes, *slapped]

    def _with_speed(self, event: PileEvent) -> PileEvent:
        """The event with the speed at which its card came, which is measured only once."""
        t = next((t for t in self._speeds if abs(t - event.t) < REREAD_AFTER), event.t)
        if t not in self._speeds and event.laid > 0.5 and self._history.pictures[-1].t > t + REREAD_AFTER:
            self._speeds = dict([*self._speeds.items()][-REVISED:]) | {t: self._inference.speed(t)}
        return replace(event, speed=self._speeds.get(t))

    def _forget(self) -> None:
        """Drop all before a read that is old enough, so that the work does not grow with the game."""
        looks = self._inference.looks
        first, until = max(0, len(looks) - MOST_LOOKS), max([self._final, *looks["t"][:-OPEN_LOOKS][-1:]])
        old: list[tuple[TopRead, TopInterval]] = []
        for each, after in pairwise([*self._intervals, TopInterval(math.inf, None)]):
            end = min([until, *(read.t for read in after.reads)])  # the next card may be read on its way down
            old += [(read, each) for read in each.reads if each.since <= read.t < end]
        if old[1:]:
            read, interval = old[-1]
            self._reader.start_from(TopRead(read.t, interval.best and replace(interval.best, belief=interval.belief)))
            self._final = max(self._final, read.t)
            first = max(first, int(np.searchsorted(looks["t"], read.t)) - 2 * SPAN)  # a peak is kept whole
        self._inference.looks = looks[first:]


def _eventful(looks: Array) -> bool:
    expected = looks["laid"].sum() + looks["taken"].sum() + looks["slapped"].sum()
    return bool(expected > SLAP_MASS or np.ptp(looks["visible"]) > 0.5 or np.ptp(looks["face"]) > NO_FACE)


def _peaks_in(looks: Array) -> list[Peak]:
    return sorted(peaks(looks, "laid", CARD_MASS) + peaks(looks, "taken", CARD_MASS), key=lambda peak: peak.t)
