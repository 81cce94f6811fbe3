"""Turns a pile's successive tops and the pile network's outputs into the events that the referee gets."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np

from tablecam.measurements import PileEvent, Reading, Retracted, Slap
from tablecam.picture import Array
from tablecam.table.alignment import TopInterval
from tablecam.table.peaks import SPAN, Peak, peaks
from tablecam.table.plane import middle
from tablecam.table.top_view import reading_of

AnyEvent = TypeVar("AnyEvent", PileEvent, Slap)

CARD_MASS, SLAP_MASS = 0.15, 0.08
"""The mass from which a peak may be a card laid or taken, and from which it may be a slap."""
EMPTY_HAND = 0.22
"""The slap mass that is added when a hand covers the whole top and moves no card."""
STICKS_OUT = 0.15
"""The chance that a card was laid though the old top is read after its peak, since that can still show beside it."""
SAME_EVENT = 1
"""Seconds by which an event can move and keep its id."""
LEAST_CHANGE = 0.01
"""A smaller change in a probability is not worth sending again."""


def unclaimed(looks: Array, found: Sequence[Peak]) -> Array:
    """For each look, the mass of cards laid that belongs to no peak."""
    return np.asarray(looks["laid"] + looks["unseen"] - sum(peak.rates for peak in found if peak.kind == "laid"))


def pile_events(
    looks: Array, intervals: Sequence[TopInterval], unseen: Array, final: float
) -> Iterator[tuple[PileEvent, TopInterval]]:
    """The events after the `final` time, each with the interval that it began or fell in. The caller sets the ids."""
    times, read, doubted = looks["t"], intervals[0].since, list[Peak]()
    for interval, until in zip(intervals, [*(interval.since for interval in intervals[1:]), math.inf], strict=True):
        # Backs that are dealt or gathered make peaks too.
        if interval.since > max(final, intervals[0].since) and (
            interval.reads or looks["face"][(times >= interval.since) & (times <= until)][-3:].mean() > 0.5
        ):
            unwatched = (times > read) & (times <= max([interval.since, *(each.t for each in interval.reads[:1])]))
            laid, taken = unseen * unwatched, float(looks["taken"][unwatched].sum())
            peak = interval.peak or _faint_peak(looks, laid + (times == interval.since) * np.finfo(float).eps, final)
            reading = None if interval.cleared else reading_of(interval.belief)
            hidden = float(laid.sum()) + STICKS_OUT * sum(each.mass for each in doubted) if interval.peak else 0
            yield _event(looks, peak, interval, reading, read, hidden, taken), interval
        yield from (
            (event, interval)
            for event in (() if interval.cleared else _doubted(looks, interval, until, read))
            if event.t > final
        )
        read = max([read, *(each.t for each in interval.reads)])
        doubted = [each for each in interval.doubted if each.kind == "laid"]


def _faint_peak(looks: Array, signs: Array, final: float) -> Peak:
    """Date a card that made no peak by the little mass that it left, but never before the `final` time."""
    peak = Peak.of(looks, "laid", signs**2 * signs.sum() / (signs**2).sum())
    return peak if peak.t > final else _faint_peak(looks, signs * (looks["t"] > final), -math.inf)


def _doubted(looks: Array, interval: TopInterval, until: float, read: float) -> Iterator[PileEvent]:
    """Events for the peaks after which no other top was read. An old card that sticks out can pass for the top, and so
    can its twin from a second deck, so the stronger of these peaks are sent anyway."""
    for peak, end in zip(interval.doubted, [*(peak.t for peak in interval.doubted[1:]), until], strict=False):
        # A card that sticks out reads as partly covered, so only a clear read says much.
        unread = math.exp(-sum(each.weight**2 for each in interval.reads if peak.t <= each.t < end))
        if unread < CARD_MASS and peak.mass > 0.5:
            yield _event(looks, peak, interval, reading_of(interval.belief), read)
        elif peak.mass * unread > (CARD_MASS if end < math.inf else 2 * CARD_MASS):
            yield _event(
                looks, replace(peak, mass=peak.mass * unread, rates=peak.rates * unread), interval, Reading(), read
            )


def _event(
    looks: Array,
    peak: Peak,
    interval: TopInterval,
    reading: Reading | None,
    read: float,
    laid: float = 0,
    taken: float = 0,
) -> PileEvent:
    """`read` is when the previous top was last read. `laid` and `taken` are the masses since then outside this peak."""
    is_laid, top = peak.kind == "laid", interval.best
    # Where the hand passed for a slap, the slap's bearing tells whose the card is.
    slapped = min(1, looks["slapped"][np.abs(looks["t"] - peak.t) < SAME_EVENT / 4].sum()) if is_laid else 0
    bearing = peak.bearing + peak.mean(looks["slapper"]) * slapped
    return PileEvent(
        0,
        _rounded(middle(top.quad) if top else peak.mean(looks["centre"])),
        round(peak.t, 3),
        reading,
        round(peak.mass if is_laid else laid, 4),
        round(taken if is_laid else peak.mass, 4),
        _rounded(bearing),
        round(peak.mean(looks["flipped"]).real, 1),
        round(peak.mean(looks["bundle"]).real, 1),
        round(laid * is_laid, 4),
        round(max(0, peak.t - read), 2),
        released=bool(reading and reading.card) and any(each.released and each.t > peak.t for each in interval.reads),
    )


def slaps(looks: Array) -> list[Slap]:
    """The network takes only a flat hand for a slap, but any hand that covers the top and moves no card may be one."""
    covering = np.maximum(0, -np.diff(looks["visible"], prepend=looks["visible"][:1])) * looks["face"]
    busy = np.convolve(looks["laid"] + looks["taken"], np.ones(4 * SPAN + 1))[2 * SPAN : -2 * SPAN]
    touches = looks.copy()
    touches["slapped"] += EMPTY_HAND * covering * np.maximum(0, 1 - 4 * busy)
    return [
        Slap(
            0,
            _rounded(peak.mean(looks["centre"])),
            round(peak.t, 3),
            round(min(1, peak.mass), 2),
            _rounded(peak.bearing),
        )
        for peak in peaks(touches, "slapped", SLAP_MASS)
    ]


def revised(
    sent: Sequence[AnyEvent], found: Sequence[AnyEvent], ids: Iterator[int], final: float
) -> tuple[list[AnyEvent], list[AnyEvent | Retracted]]:
    """Match the events that are `found` now with those that were `sent`. Return them under their ids, and the changes
    to send. Events from before the `final` time are no longer recomputed, and stand as they were sent."""
    sent = [old for old in sent if old.t > final - SAME_EVENT / 8]
    # An event near the final time may no longer be found. It is not retracted, and no later event takes its id.
    settled = [old.t <= final + SAME_EVENT / 4 for old in sent]
    pairs = sorted(
        (_apart(old, new), i, j)
        for (i, old), (j, new) in product(enumerate(sent), enumerate(found))
        if not settled[i] or abs(old.t - new.t) < SAME_EVENT / 4
    )
    earlier: dict[int, int] = {}
    for apart, i, j in pairs:
        if apart < 2 * SAME_EVENT and j not in earlier and i not in earlier.values():
            earlier[j] = i
    changes: list[AnyEvent | Retracted] = [
        Retracted(old.id) for i, old in enumerate(sent) if i not in earlier.values() and not settled[i]
    ]
    standing = []
    for j, new in enumerate(found):
        old = sent[earlier[j]] if j in earlier else None
        standing.append(old if old and _alike(old, new) else replace(new, id=old.id if old else next(ids)))
        changes += standing[-1:] * (standing[-1] is not old)
    return standing, changes


def _apart(old: AnyEvent, new: AnyEvent) -> float:
    """The distance between two events: their seconds apart, plus a penalty if their tops are different cards."""
    return abs(old.t - new.t) + SAME_EVENT * (getattr(old, "face", None) != getattr(new, "face", None))


def _alike(old: PileEvent | Slap, new: PileEvent | Slap) -> bool:
    """Whether the difference is too slight to make the referee weigh the event again."""

    def near(one: complex, other: complex, floor: float) -> bool:
        return abs(one - other) <= floor + min(abs(one), abs(other)) / 4

    if abs(old.t - new.t) > SAME_EVENT / 8 or not near(old.bearing, new.bearing, 1):
        return False
    if isinstance(old, Slap) or isinstance(new, Slap):
        return isinstance(old, Slap) and isinstance(new, Slap) and near(old.chance, new.chance, SLAP_MASS)
    doubts = [1 - each.reading.confidence if each.reading else 0 for each in (old, new)]
    return (
        (old.face, old.speed, old.released) == (new.face, new.speed, new.released)
        and near(doubts[0], doubts[1], LEAST_CHANGE)
        and all(near(getattr(old, name), getattr(new, name), LEAST_CHANGE) for name in ("laid", "taken", "unseen"))
        and near(old.flipped, new.flipped, 1)
        and near(old.bundle, new.bundle, 1)
    )


def _rounded(at: complex) -> complex:
    return complex(round(at.real, 1), round(at.imag, 1))
