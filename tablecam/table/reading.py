"""Reads each new top of a followed pile once or twice, in the looks that the pile network gives as clearest."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tablecam.measurements import unit
from tablecam.picture import Array
from tablecam.table.alignment import Read, Run
from tablecam.table.answers import PileAnswers
from tablecam.table.crops import History
from tablecam.table.look import BURIED, Look, Optics
from tablecam.table.peaks import SPAN, Peak
from tablecam.table.plane import card_at, middle, point
from tablecam.table.shot import Shot
from tablecam.vision.sighting import Sighting

SHOWS, CLEARER = 0.2, 0.15
"""The share of a top that must be in view for a read, and how much more makes another worth while at once."""
PLAIN, SURE = 1.1, 0.98
"""The weight of reads, and the confidence, that settle what a top is."""
RETRY = 0.2
"""Seconds before a second read. Each further one waits as much longer."""
NO_FACE, CLEARED = 0.1, 4
"""The probability of a face under which the pile is bare or face down, once that has held for so many looks."""
WINDOW, CLOSE = 12, 8
"""Centimetres on each side of a top in which the locator looks for it, and its pixels to a centimetre."""
NEAR = 4.5
"""Centimetres from where the network puts the top at which a card is half as likely to be it."""
BETWEEN = 1.5
"""Centimetres by which a card must be nearer to the next pile, to be left to that."""


class _View(NamedTuple):
    share: float
    """Of the top, that a look shows."""
    t: float
    look: int


class TopReader:
    def __init__(self, optics: Optics, history: History, answers: PileAnswers, first: Read | None) -> None:
        """`first` is what was last known to lie there. Nothing from before it is read."""
        self.optics, self._history, self._answers = optics, history, answers
        self._reads = [first] if first else []
        self._start = first.t if first else -math.inf
        self._tried: dict[float, float] = {}
        """The times of the looks that were read, each with the share of the top that showed."""
        self.doubted = -math.inf
        """When the top may last have changed with no peak: under a hand, as the pile stirred, or in a gap in sight."""

    @property
    def reads(self) -> list[Read]:
        """In time order, with one at each end of a stretch in which the pile was bare or face down."""
        looks = self._answers.looks
        faceless = (looks["face"] < NO_FACE) & (looks["t"] > self._start)
        stretches = np.flatnonzero(np.diff(faceless, prepend=False, append=False)).reshape(-1, 2).tolist()
        ends = [each for first, end in stretches if end - first >= CLEARED for each in (first + 1, end - 2)]
        return sorted([*self._reads, *(Read(t, None) for t in looks["t"][ends].tolist())], key=lambda read: read.t)

    def start_from(self, known: Read) -> None:
        """Forget all that came before."""
        self._start, self._reads = known.t, [known, *(read for read in self._reads if read.t > known.t)]
        self._tried = {t: share for t, share in self._tried.items() if t >= known.t}

    def refocus(self, optics: Optics) -> None:
        before, self.optics = self.optics.plane, optics
        self._reads = [replace(read, card=read.card and optics.moved(read.card, before)) for read in self._reads]

    def update(self, peaks: Sequence[Peak], runs: Sequence[Run], others: Sequence[complex]) -> bool:
        """Read each of the latest tops that is not settled. Returns whether there are new reads."""
        shots, looks, still = self._history.shots, self._answers.looks, self._answers.still
        shifted = still < 2 and abs(looks["centre"][-1] - looks["centre"][-SPAN:][0]) > 1
        if looks["visible"][-1] < 0.5 or still == 2 or shifted:
            self.doubted = float(looks["t"][-1])
        kept = looks[looks["t"] >= max(self._start, min(next(iter(shots)), looks["t"][-1]))]
        # A still pile has no new looks, but the newest frame shows what the last one did.
        times = [*kept["t"][:-1].tolist(), next(reversed(shots)) if still > 1 else float(looks["t"][-1])]
        views = [*map(_View, (kept["visible"] * kept["face"]).tolist(), times, range(len(kept)))]
        top, count = next((run.best for run in reversed(runs) if run.reads), None), len(self._reads)
        for since, until in pairwise([self._start, *(peak.t for peak in peaks if peak.t > self._start), math.inf]):
            if until > times[0] and (view := self._due(since, until, views, runs)):
                self._tried[view.t], look = view.share, kept[view.look]
                self._reads += [
                    Read.of(float(look["t"]), card, view.share * trust)
                    for card, trust in self._read(shots[view.t], look, top)
                    if card.face > max(SHOWS, card.back) and self._is_own(middle(card.quad), others)
                ]
        return len(self._reads) > count

    def _is_own(self, at: complex, others: Sequence[complex]) -> bool:
        return all(abs(at - other) > abs(at - self._answers.anchor.at) - BETWEEN for other in others)

    def _due(self, since: float, until: float, views: list[_View], runs: Sequence[Run]) -> _View | None:
        """The best of these views of the top between two peaks, if it may tell something new."""
        tried = {t: share for t, share in self._tried.items() if since <= t < until}
        last, views = max(tried, default=-math.inf), [view for view in views if since <= view.t < until]
        if tried and self._settled(since, until, runs):
            return max((view for view in views if last < self.doubted <= view.t and view.share > 0.5), default=None)
        clearer = max(tried.values()) + CLEARER if tried else SHOWS
        again = last + RETRY * sum(last - 2 < t < last for t in tried)
        due = (view for view in views if view.share > (SHOWS if view.t > again else clearer) and view.t not in tried)
        return max(due, default=None)

    def _settled(self, since: float, until: float, runs: Sequence[Run]) -> bool:
        """Whether the latest reads between two peaks leave no doubt of the top."""
        last = max((read for read in self._reads if since <= read.t < until), key=lambda read: read.t, default=None)
        run = next((run for run in runs if last in run.reads), None)
        weight = sum(read.weight for read in run.reads if since - RETRY <= read.t < until) if run else 0
        return bool(run and weight > PLAIN and (run.belief.confidence > SURE or weight > 2 * PLAIN))

    def _read(self, shot: Shot, look: Array, before: Sighting | None) -> list[tuple[Sighting, float]]:
        """The card where the pile network puts the top, and unless that is plainly it, the one that the locator takes
        for the top. Each comes with how far its place lets it be trusted: a fan can be held just beside a pile."""
        centre, along, optics = complex(look["centre"]), unit(complex(look["turn"]) ** 0.5) or 1j, self.optics
        card = optics.read(shot, card_at(centre, along), [before] if before else [])
        sure = card.face * card.belief.confidence > SURE
        if sure and card.covered < BURIED:
            return [(card, 1)]
        found = Look(optics, shot, point(centre) - WINDOW, point(centre) + WINDOW, CLOSE)
        trusted = {each: 1 / (1 + (abs(middle(each.quad) - centre) / NEAR) ** 4) for each in found.outlines}
        outline = max(trusted, key=lambda each: each.score * (1.2 - each.covered) * trusted[each], default=None)
        if outline is None:
            return [(card, 1)]
        other = optics.read(shot, outline.quad)
        other = replace(other, covered=(other.covered + outline.covered) / 2)
        # The card beneath shows beside one that has landed wide, and then it seems covered.
        beneath = card.covered > BURIED > 2 * outline.covered and before and before.belief.card == card.belief.card
        both = [(card, 0.5 if beneath else 1), (other, trusted[outline])]
        if sure and other.belief.card != card.belief.card:
            return both
        return [max(both, key=lambda pair: Read.of(0, *pair).weight)]
