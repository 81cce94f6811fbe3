"""The table as it is followed from frame to frame: its plane, where piles lie, and the piles that are followed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablecam.measurements import Gone, Measurement, Reach, Top
from tablecam.table.alignment import Read
from tablecam.table.crops import History
from tablecam.table.follower import Follower
from tablecam.table.gauge import Gauge
from tablecam.table.look import Optics
from tablecam.table.motion import Motion
from tablecam.table.places import FINGERS, Place, Places
from tablecam.table.plane import WIDTH
from tablecam.table.shot import Shot
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

OFTEN, SELDOM = 0.25, 1.2
"""Seconds between searches of the table: mostly, and while all that lies face up is being followed."""
STOCK = 3
"""Other faces than those, from which they are part of the game."""
FOLLOWED_FOR = 2
"""Seconds."""
MIRRORED = 0.7


class Scene:
    def __init__(self, reader: Reader, first: Shot, ids: Iterator[int]) -> None:
        self._ids, self.history, self.motion = ids, History(), Motion(first)
        self.gauge = Gauge(reader, self.motion)
        self.optics = Optics(reader, self.gauge.plane)
        self.places = Places(self.optics, self.motion, self.history, ids)
        self.followers: list[Follower] = []
        self._reaching = False

    @property
    def tops(self) -> dict[int, Sighting]:
        """The uppermost cards as they were last seen, by their ids."""
        followed = {each.latest[0].id: (each.at, each.top) for each in self.followers if each.latest and each.top}
        beside = (each for each in self.places.lying if all(abs(each.at - at) > WIDTH for at, _ in followed.values()))
        return {each.id: each.card for each in beside} | {number: top for number, (_, top) in followed.items()}

    def shows(self, card: Sighting) -> bool:
        """Whether one of the `tops` is in plain view just now."""
        follower = next((each for each in self.followers if each.top is card), None)
        return not follower.reached_for if follower else self.places.unchanged(card)

    def resume(self) -> None:
        """The picture is back after a gap in sight."""
        for follower in self.followers:
            follower.doubt()

    def see(self, shot: Shot, piles: Sequence[complex], certain: bool) -> list[Measurement]:
        """Follow the `piles` at these places, and search the rest of the table when that is due. Until it is `certain`
        that play is there, a face under fingers is followed too: the pile network can tell whether it was laid."""
        self.history.add(shot)
        self.gauge.fixed = piles
        self.gauge.search(shot, sum(place.plain for place in self.places.lying))
        if not self.gauge.known:
            return []
        if news := self._refocus():
            return news  # the places of the piles are of the old plane
        glimpsed = [] if certain else [at for t, at in self.places.glimpsed if t > shot.t - FOLLOWED_FOR]
        self._follow([*piles, *glimpsed])
        for follower in self.followers:
            news += follower.update([other.at for other in self.followers if other is not follower])
            news += self._first_face(follower)
        if self._reaching != any(follower.reached_for for follower in self.followers):
            self._reaching = not self._reaching
            news.append(Reach(round(shot.t, 3), self._reaching))
        up = [each.at for each in self.followers if each.face_up and each.top]
        faces = sum(place.card.face_up for place in self.places.lying)
        if (
            self.motion.t
            == shot.t
            >= self.places.searched + (SELDOM if certain and 0 < len(up) == len(piles) > faces - STOCK else OFTEN)
        ):
            news += self.places.search(shot, up, piles)
            doubtful = {place.id for place in self.places.lying if not place.plain}
            free = {number: card for number, card in self.tops.items() if card.fingers < FINGERS}
            self.gauge.refit(shot, {number: card for number, card in free.items() if number not in doubtful})
        return news

    def _first_face(self, follower: Follower) -> list[Top | Gone]:
        """The search leaves a followed pile's faces alone, so its follower says when it has one."""
        if follower.latest and follower.latest[1].cleared:
            return [*self.places.clear(follower.at, follower.latest[0].t)]
        if (run := follower.opening) is None or run.best is None:
            return []
        if event := follower.events.get(run):
            return self.places.put(Place(event.id, event.t, run.best))
        known = (place := self.places.near(follower.at)) and place.card.face_up
        return [] if known else self.places.put(Place(next(self._ids), run.since, run.best))

    def _follow(self, piles: Sequence[complex]) -> None:
        spare, self.followers = self.followers, []
        for at in piles:
            if any(abs(each.at - at) < WIDTH for each in self.followers):
                continue
            follower = min(spare, key=lambda each: abs(each.at - at), default=None)
            if follower and abs(follower.at - at) < WIDTH / 2:
                spare.remove(follower)
                follower.keep_to(at)
            else:
                place = self.places.near(at)
                first = Read(place.since, place.card if place.card.face_up else None) if place else None
                follower = Follower(self.optics, self.history, self._ids, at, first)
            self.followers.append(follower)

    def _refocus(self) -> list[Measurement]:
        """No place changes for a mirror, but the names of left and right do, so the cards must all but agree on it."""
        votes = [place.card.mirrored for place in self.places.lying]
        mirror = sum(votes) > MIRRORED and 5 * sum(vote for vote in votes if vote < 0) > -sum(votes)
        if self.gauge.plane is self.optics.plane and not mirror:
            return []
        self.optics = replace(self.optics, plane=self.gauge.plane, mirrored=self.optics.mirrored != mirror)
        self.history.scale_for(self.gauge.plane, self.gauge.middle)
        for follower in self.followers:
            follower.refocus(self.optics)
        return [*self.places.refocus(self.optics)]
