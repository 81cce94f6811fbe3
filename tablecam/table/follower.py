"""Follows one pile: asks the pile network, has each new top read, and tells what has changed."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from tablecam.measurements import PileEvent, Retracted, Slap
from tablecam.picture import Array
from tablecam.table.alignment import Read, Run, aligned
from tablecam.table.answers import IN_THE_CLEAR, REVISED, PileAnswers
from tablecam.table.crops import Anchor, History
from tablecam.table.events import FAINT, WEAK, pile_events, revised, slaps, unclaimed
from tablecam.table.look import Optics
from tablecam.table.peaks import SPAN, Peak, peaks
from tablecam.table.reading import NO_FACE, RETRY, TopReader
from tablecam.vision.sighting import Sighting

ADRIFT = 1.5
"""Centimetres by which the middle of a pile may leave the middle of its crop."""
SETTLING = 8
"""Looks after which the answers about an event hardly change."""
KEPT, MOST = 2 * REVISED, 16 * REVISED
"""The looks that are kept to align reads with: at least, and at most."""


class Follower:
    def __init__(self, optics: Optics, history: History, ids: Iterator[int], at: complex, first: Read | None) -> None:
        """`first` is what was last known to lie there."""
        self._history, self._ids = history, ids
        self._answers = PileAnswers(optics.reader.networks, history, Anchor(optics.plane, at))
        self._reader = TopReader(optics, history, self._answers, first)
        self._peaks: list[Peak] = []
        self._runs: list[Run] = []
        self._final = -math.inf
        """Events up to this time are no longer worked out, and stand as they were told."""
        self._speeds: dict[float, float | None] = {}
        self._events: list[PileEvent] = []
        self._slaps: list[Slap] = []
        self._wavering = False
        """The last look would have retracted a card that was laid and read, and the next is awaited."""
        self.events: dict[Run, PileEvent] = {}
        """That began each run."""
        self.latest: tuple[PileEvent, Run] | None = None
        """The newest event whose top has been read."""

    @property
    def at(self) -> complex:
        return self._answers.anchor.at

    @property
    def top(self) -> Sighting | None:
        """The latest that was read. None unless it is face up."""
        run = next((run for run in reversed(self._runs) if run.reads), None)
        return run.best if run else None

    @property
    def opening(self) -> Run | None:
        """The first face since the pile was bare or face down, or else the earliest that is remembered."""
        read = [run for run in self._runs if run.reads]
        faces = [*takewhile(lambda run: not run.cleared, reversed(read))]
        return faces[-1] if faces else None

    @property
    def face_up(self) -> bool:
        """By the pile network alone."""
        return bool(self._answers.looks["face"][-1] > 0.5)

    @property
    def reached_for(self) -> bool:
        return self.top is not None and bool(self._answers.looks["visible"][-1] < IN_THE_CLEAR)

    def last_laid(self, until: float) -> Peak | None:
        """The likeliest peak of a card that was laid in the seconds before that time."""
        laid = (peak for peak in peaks(self._answers.looks, "laid", FAINT) if peak.t < until)
        return max(laid, key=lambda peak: peak.mass, default=None)

    def keep_to(self, at: complex) -> None:
        if abs(at - self.at) > ADRIFT:
            self._answers.move(Anchor(self._reader.optics.plane, at))

    def refocus(self, optics: Optics) -> None:
        """The plane has been fitted again, or the picture has turned out to be mirrored."""
        self._answers.move(Anchor(optics.plane, optics.plane.moved_from(self._reader.optics.plane, self.at)))
        self._reader.refocus(optics)
        self._runs = []

    def doubt(self) -> None:
        """There has been a gap in sight, so the top is read again whatever the network says."""
        self._reader.doubted = self._history.pictures[-1].t

    def update(self, others: list[complex]) -> list[PileEvent | Slap | Retracted]:
        """Take in the newest picture. The `others` are the piles beside this one."""
        stirring, looks = self._answers.update(), self._answers.looks
        # Between cards there is nothing to align, and after one the network soon makes up its mind.
        eventful = self._wavering or not self._runs or (stirring and _eventful(looks[-SETTLING:]))
        if eventful:
            self._peaks = _peaks_in(looks)
        if not (self._reader.update(self._peaks, self._runs, others) or eventful):
            return []
        self._peaks = self._peaks if eventful else _peaks_in(looks)
        news = self._news(looks, reads) if (reads := self._reader.reads) else []
        self._forget()
        return news

    def _news(self, looks: Array, reads: list[Read]) -> list[PileEvent | Slap | Retracted]:
        unseen, recent = unclaimed(looks, self._peaks), float(looks["t"][-REVISED:][0])
        runs = aligned(reads, self._peaks, looks["t"], unseen)
        found = {self._timed(each): run for each, run in pile_events(looks, runs, unseen, self._final)}
        events, changes = revised(self._events, [*found], self._ids, self._final)
        # While the next peak is still rising, the alignment can lose a card for one look.
        lost = any(Retracted(each.id) in changes for each in self._events if each.face and each.laid > 0.5)
        self._wavering = lost and not self._wavering
        if self._wavering:
            return []
        self._runs, self._events = runs, events
        touches = [slap for slap in slaps(looks) if slap.t > recent]
        self._slaps, slapped = revised(self._slaps, touches, self._ids, recent)
        told = zip(self._events, found.items(), strict=True)
        self.events = {run: event for event, (own, run) in told if own.t == round(run.since, 3)}
        self.latest = next(((event, run) for run, event in reversed(self.events.items()) if run.reads), self.latest)
        # Once the next top has come and the network has had its last word, there is no more to learn of an event.
        self._final = max(self._final, min(recent, self._runs[-1].since - 2 * RETRY))
        return [*changes, *slapped]

    def _timed(self, event: PileEvent) -> PileEvent:
        """With the speed at which it came, which is measured once."""
        t = next((t for t in self._speeds if abs(t - event.t) < RETRY), event.t)
        if t not in self._speeds and event.laid > 0.5 and self._history.pictures[-1].t > t + RETRY:
            self._speeds = dict([*self._speeds.items()][-REVISED:]) | {t: self._answers.speed(t)}
        return replace(event, speed=self._speeds.get(t))

    def _forget(self) -> None:
        """Start again from a read that is old enough, so that the work does not grow with the game."""
        looks = self._answers.looks
        if len(looks) < KEPT + REVISED:
            return
        first = max(0, len(looks) - MOST)
        old = [(read, run) for run in self._runs for read in run.reads if run.since <= read.t <= looks["t"][-KEPT]]
        if old[1:]:
            read, run = old[-1]
            self._reader.start_from(Read(read.t, run.best and replace(run.best, belief=run.belief)))
            self._final = max(self._final, read.t)
            first = max(first, int(np.searchsorted(looks["t"], read.t)) - 2 * SPAN)  # a peak is kept whole
        self._answers.looks = looks[first:]


def _eventful(looks: Array) -> bool:
    expected = looks["laid"].sum() + looks["taken"].sum() + looks["slapped"].sum()
    return bool(expected > FAINT or np.ptp(looks["visible"]) > 0.5 or np.ptp(looks["face"]) > NO_FACE)


def _peaks_in(looks: Array) -> list[Peak]:
    return sorted(peaks(looks, "laid", WEAK) + peaks(looks, "taken", WEAK), key=lambda peak: peak.t)
