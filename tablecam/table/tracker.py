"""The table as it is followed from frame to frame: its plane, where piles lie, and the piles that are followed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablecam.measurements import Gone, Measurement, Reach, Top
from tablecam.table.alignment import TopRead
from tablecam.table.crops import FrameHistory
from tablecam.table.motion import MotionDetector
from tablecam.table.pile_tracker import PileTracker
from tablecam.table.plane import CARD_WIDTH
from tablecam.table.plane_tracker import PlaneTracker
from tablecam.table.search import HELD_SHARE, LyingCard, TableSearch
from tablecam.table.stable_frame import StableFrame
from tablecam.table.top_view import CardFinder
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

OFTEN, SELDOM = 0.25, 1.2
"""Seconds between searches of the table: usually, and while nearly all that lies face up is being followed."""
STOCK_FACES = 3
"""This many faces beside the followed piles are part of the game, as Spit's stocks are, and are searched often."""
FOLLOWED_FOR = 2
"""Seconds for which a glimpsed face is followed."""
MIRRORED = 0.7
"""The sum of the cards' votes from which the picture counts as mirrored."""


class TableTracker:
    def __init__(self, reader: Reader, first: StableFrame, ids: Iterator[int]) -> None:
        self._ids, self.history, self.motion = ids, FrameHistory(), MotionDetector(first)
        self.plane_tracker = PlaneTracker(reader, self.motion)
        self.finder = CardFinder(reader, self.plane_tracker.plane)
        self.places = TableSearch(self.finder, self.motion, self.history, ids)
        self.trackers: list[PileTracker] = []
        self._reaching = False

    @property
    def tops(self) -> dict[int, Sighting]:
        """The uppermost cards as they were last seen, by their ids."""
        followed = {each.latest[0].id: (each.at, each.top) for each in self.trackers if each.latest and each.top}
        beside = (
            each for each in self.places.lying if all(abs(each.at - at) > CARD_WIDTH for at, _ in followed.values())
        )
        return {each.id: each.card for each in beside} | {number: top for number, (_, top) in followed.items()}

    def shows(self, card: Sighting) -> bool:
        """Whether one of the `tops` is in plain view just now."""
        tracker = next((each for each in self.trackers if each.top is card), None)
        return not tracker.reached_for if tracker else self.places.unchanged(card)

    def resume(self) -> None:
        """Have the tops read again, now that the picture is back after a gap in sight."""
        for tracker in self.trackers:
            tracker.doubt()

    def see(self, stable: StableFrame, piles: Sequence[complex], certain: bool) -> list[Measurement]:
        """Follow the `piles` at these places, and search the rest of the table when that is due. Until it is `certain`
        that play is there, a face under fingers is followed too: the pile network can tell whether it was laid."""
        self.history.add(stable)
        self.plane_tracker.fixed = piles
        self.plane_tracker.search(stable, sum(place.plain for place in self.places.lying))
        if not self.plane_tracker.known:
            return []
        if news := self._refocus():
            return news  # the places of the piles are of the old plane
        glimpsed = [] if certain else [at for t, at in self.places.glimpsed if t > stable.t - FOLLOWED_FOR]
        self._follow([*piles, *glimpsed])
        for tracker in self.trackers:
            news += tracker.update([other.at for other in self.trackers if other is not tracker])
            news += self._first_face(tracker)
        if self._reaching != any(tracker.reached_for for tracker in self.trackers):
            self._reaching = not self._reaching
            news.append(Reach(round(stable.t, 3), self._reaching))
        up = [each.at for each in self.trackers if each.face_up and each.top]
        faces = sum(place.card.face_up for place in self.places.lying)
        if (
            self.motion.t
            == stable.t
            >= self.places.searched + (SELDOM if certain and 0 < len(up) == len(piles) > faces - STOCK_FACES else OFTEN)
        ):
            news += self.places.search(stable, up, piles)
            doubtful = {place.id for place in self.places.lying if not place.plain}
            free = {number: card for number, card in self.tops.items() if card.fingers < HELD_SHARE}
            self.plane_tracker.refit(stable, {number: card for number, card in free.items() if number not in doubtful})
        return news

    def _first_face(self, tracker: PileTracker) -> list[Top | Gone]:
        """The search ignores a followed pile's faces, so its `Top` and `Gone` come from the pile's tracker."""
        if tracker.latest and tracker.latest[1].cleared:
            return [*self.places.clear(tracker.at, tracker.latest[0].t)]
        if (interval := tracker.opening) is None or interval.best is None:
            return []
        if event := tracker.events.get(interval):
            return self.places.put(LyingCard(event.id, event.t, interval.best))
        known = (place := self.places.near(tracker.at)) and place.card.face_up
        return [] if known else self.places.put(LyingCard(next(self._ids), interval.since, interval.best))

    def _follow(self, piles: Sequence[complex]) -> None:
        spare, self.trackers = self.trackers, []
        for at in piles:
            if any(abs(each.at - at) < CARD_WIDTH for each in self.trackers):
                continue
            tracker = min(spare, key=lambda each: abs(each.at - at), default=None)
            if tracker and abs(tracker.at - at) < CARD_WIDTH / 2:
                spare.remove(tracker)
                tracker.keep_to(at)
            else:
                place = self.places.near(at)
                first = TopRead(place.since, place.card if place.card.face_up else None) if place else None
                tracker = PileTracker(self.finder, self.history, self._ids, at, first)
            self.trackers.append(tracker)

    def _refocus(self) -> list[Measurement]:
        """Adopt a new plane, or a mirroring. A mirroring swaps left and right, so the cards must nearly all agree."""
        votes = [place.card.mirrored for place in self.places.lying]
        mirror = sum(votes) > MIRRORED and 5 * sum(vote for vote in votes if vote < 0) > -sum(votes)
        if self.plane_tracker.plane is self.finder.plane and not mirror:
            return []
        self.finder = replace(self.finder, plane=self.plane_tracker.plane, mirrored=self.finder.mirrored != mirror)
        self.history.scale_for(self.plane_tracker.plane, self.plane_tracker.middle)
        for tracker in self.trackers:
            tracker.refocus(self.finder)
        return [*self.places.refocus(self.finder)]
