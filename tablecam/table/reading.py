"""Reads each new top of a followed pile until it is settled, in the looks that the pile network gives as clearest."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tablecam.measurements import unit
from tablecam.picture import Array
from tablecam.table.alignment import TopInterval, TopRead
from tablecam.table.crops import FrameHistory
from tablecam.table.inference import PileInference
from tablecam.table.peaks import SPAN, Peak
from tablecam.table.plane import card_at, middle, point
from tablecam.table.stable_frame import StableFrame
from tablecam.table.top_view import BURIED, CardFinder, TopView
from tablecam.vision.sighting import Sighting

SHOWS, CLEARER = 0.2, 0.15
"""The share of a top that must be in view for a read, and how much more of it justifies another read at once."""
SETTLED_WEIGHT, SETTLED_CONFIDENCE = 1.1, 0.98
"""The weight of reads, and the confidence, that settle what a top is."""
REREAD_AFTER = 0.2
"""Seconds before a second read. Each further read waits this much longer than the one before."""
NO_FACE, CLEARED = 0.1, 4
"""The pile is bare or face down if the probability of a face is under `NO_FACE` for `CLEARED` looks."""
LOCATOR_REACH, LOCATOR_DETAIL = 12, 8
"""Centimetres on each side of a top in which the locator looks for it, and its pixels to a centimetre."""
HALF_TRUST = 4.5
"""Centimetres from where the network puts the top at which a card is half as likely to be it."""
BETWEEN = 1.5
"""A card that is nearer to another pile by this many centimetres is left to that pile."""


class _View(NamedTuple):
    share: float
    """The share of the top that the look shows."""
    t: float
    look: int


class TopReader:
    def __init__(
        self, finder: CardFinder, history: FrameHistory, inference: PileInference, first: TopRead | None
    ) -> None:
        """`first` is what was last known to lie there. Nothing from before it is read."""
        self.finder, self._history, self._inference = finder, history, inference
        self._reads = [first] if first else []
        self._start = first.t if first else -math.inf
        self._tried: dict[float, float] = {}
        """The times of the looks that were read, each with the share of the top that showed."""
        self.doubted = -math.inf
        """When the top may last have changed with no peak: under a hand, as the pile moved, or in a gap in sight."""

    @property
    def reads(self) -> list[TopRead]:
        """The reads in time order, with one at each end of a stretch in which the pile was bare or face down."""
        looks = self._inference.looks
        faceless = (looks["face"] < NO_FACE) & (looks["t"] > self._start)
        stretches = np.flatnonzero(np.diff(faceless, prepend=False, append=False)).reshape(-1, 2).tolist()
        ends = [each for first, end in stretches if end - first >= CLEARED for each in (first + 1, end - 2)]
        return sorted([*self._reads, *(TopRead(t, None) for t in looks["t"][ends].tolist())], key=lambda read: read.t)

    def start_from(self, known: TopRead) -> None:
        """Forget all that came before."""
        self._start, self._reads = known.t, [known, *(read for read in self._reads if read.t > known.t)]
        self._tried = {t: share for t, share in self._tried.items() if t >= known.t}

    def refocus(self, finder: CardFinder) -> None:
        before, self.finder = self.finder.plane, finder
        self._reads = [replace(read, card=read.card and finder.moved(read.card, before)) for read in self._reads]

    def update(self, peaks: Sequence[Peak], intervals: Sequence[TopInterval], others: Sequence[complex]) -> bool:
        """Read each of the latest tops that is not settled. Returns whether there are new reads."""
        frames, looks, still = self._history.frames, self._inference.looks, self._inference.still
        shifted = still < 2 and abs(looks["centre"][-1] - looks["centre"][-SPAN:][0]) > 1
        if looks["visible"][-1] < 0.5 or still == 2 or shifted:
            self.doubted = float(looks["t"][-1])
        kept = looks[looks["t"] >= max(self._start, min(next(iter(frames)), looks["t"][-1]))]
        # A still pile has no new looks, but the newest frame shows what the last one did.
        times = [*kept["t"][:-1].tolist(), next(reversed(frames)) if still > 1 else float(looks["t"][-1])]
        views = [*map(_View, (kept["visible"] * kept["face"]).tolist(), times, range(len(kept)))]
        top, count = next((interval.best for interval in reversed(intervals) if interval.reads), None), len(self._reads)
        for since, until in pairwise([self._start, *(peak.t for peak in peaks if peak.t > self._start), math.inf]):
            if until > times[0] and (view := self._due(since, until, views, intervals)):
                self._tried[view.t], look = view.share, kept[view.look]
                self._reads += [
                    TopRead.of(float(look["t"]), card, view.share * trust)
                    for card, trust in self._read(frames[view.t], look, top)
                    if card.face > max(SHOWS, card.back) and self._is_own(middle(card.quad), others)
                ]
        return len(self._reads) > count

    def _is_own(self, at: complex, others: Sequence[complex]) -> bool:
        return all(abs(at - other) > abs(at - self._inference.anchor.at) - BETWEEN for other in others)

    def _due(self, since: float, until: float, views: list[_View], intervals: Sequence[TopInterval]) -> _View | None:
        """The best view of the top between two peaks, or None if no view is worth a new read."""
        tried = {t: share for t, share in self._tried.items() if since <= t < until}
        last, views = max(tried, default=-math.inf), [view for view in views if since <= view.t < until]
        if tried and self._settled(since, until, intervals):
            return max((view for view in views if last < self.doubted <= view.t and view.share > 0.5), default=None)
        clearer = max(tried.values()) + CLEARER if tried else SHOWS
        # A read that contradicts the top is checked at once, twice. A lens that hunts may only just have found it.
        rivals = [read in intervals[-1].rivals for read in self._reads[-3:] if intervals and since <= read.t < until]
        contradicted = rivals[-1:] == [True] and False in rivals
        again = last + (0 if contradicted else REREAD_AFTER * sum(last - 2 < t < last for t in tried))
        due = (view for view in views if view.share > (SHOWS if view.t > again else clearer) and view.t not in tried)
        return max(due, default=None)

    def _settled(self, since: float, until: float, intervals: Sequence[TopInterval]) -> bool:
        """Whether the latest reads between two peaks leave no doubt of the top."""
        last = max((read for read in self._reads if since <= read.t < until), key=lambda read: read.t, default=None)
        interval = next((interval for interval in intervals if last in interval.reads), None)
        weight = (
            sum(read.weight for read in interval.reads if since - REREAD_AFTER <= read.t < until) if interval else 0
        )
        return bool(
            interval
            and weight > SETTLED_WEIGHT
            and (interval.belief.confidence > SETTLED_CONFIDENCE or weight > 2 * SETTLED_WEIGHT)
        )

    def _read(self, stable: StableFrame, look: Array, before: Sighting | None) -> list[tuple[Sighting, float]]:
        """Read the card where the pile network puts the top and, unless that is plainly the top, the one that the
        locator picks. Each comes with a trust that falls with distance, since a fan can be held just beside a pile."""
        centre, along, finder = complex(look["centre"]), unit(complex(look["turn"]) ** 0.5) or 1j, self.finder
        card = finder.read(stable, card_at(centre, along), [before] if before else [])
        sure = card.face * card.belief.confidence > SETTLED_CONFIDENCE
        if sure and card.covered < BURIED:
            return [(card, 1)]
        found = TopView(finder, stable, point(centre) - LOCATOR_REACH, point(centre) + LOCATOR_REACH, LOCATOR_DETAIL)
        trusted = {each: 1 / (1 + (abs(middle(each.quad) - centre) / HALF_TRUST) ** 4) for each in found.outlines}
        outline = max(trusted, key=lambda each: each.score * (1.2 - each.covered) * trusted[each], default=None)
        if outline is None:
            return [(card, 1)]
        other = finder.read(stable, outline.quad)
        other = replace(other, covered=(other.covered + outline.covered) / 2)
        # The card beneath shows beside one that has landed wide, and then it seems covered.
        beneath = card.covered > BURIED > 2 * outline.covered and before and before.belief.card == card.belief.card
        both = [(card, 0.5 if beneath else 1), (other, trusted[outline])]
        if sure and other.belief.card != card.belief.card:
            return both
        return [max(both, key=lambda pair: TopRead.of(0, *pair).weight)]
