"""The table as it is followed from frame to frame: its plane, its cards, and the hands at them."""

from collections.abc import Iterator

from tablecam.table.arrival import BRINGING, Arrivals
from tablecam.table.attention import Attention
from tablecam.table.gauge import Gauge
from tablecam.table.hands import Hands
from tablecam.table.look import Look
from tablecam.table.motion import Motion
from tablecam.table.plane import WIDTH
from tablecam.table.shot import Shot
from tablecam.table.track import Track
from tablecam.table.tracker import Tracker
from tablecam.table.visits import Visits
from tablecam.vision import quads
from tablecam.vision.reader import Reader

NEAR_A_PILE = 7.5
"""Centimetres within which a card that is not yet at rest is followed closely."""
MIRRORED = 0.7


class Scene:
    def __init__(self, reader: Reader, first: Shot, numbers: Iterator[int]) -> None:
        self._reader, self.motion = reader, Motion(first)
        self.gauge = Gauge(reader, self.motion)
        self.plane, self.mirrored = self.gauge.plane, False
        self.hands, self._attention = Hands(reader.networks), Attention(self.motion)
        self._arrivals = Arrivals(reader.networks, self.motion, self.hands, self.plane)
        self.tracker, self.visits = (
            Tracker(numbers, self.hands, self._arrivals),
            Visits(numbers, self.hands, self._arrivals),
        )
        self._traced: dict[Track, tuple[float, bool]] = {}

    def see(self, shot: Shot) -> bool:
        """Returns whether anything may have changed."""
        t, tracker, attention = shot.t, self.tracker, self._attention
        disturbed = attention.disturbed(tracker.tracks, t)
        for track in tracker.tracks:
            track.seen = t if track.settled else track.seen
        self.gauge.search(shot, len(tracker.lying))
        if self._follow_the_plane():
            attention.start_again()
        if not self.gauge.known:
            return False
        piles = self._piles()
        close = [track for track in disturbed if self._at_a_pile(track, piles)]
        sweep = attention.sweep(t, tracker.tracks, self.plane, len(close) < len(disturbed))
        if not (disturbed or sweep or self.visits.under_way or not all(done for _, done in self._traced.values())):
            return False
        stirring = close or self.visits.under_way or any(track.lying for track in disturbed)
        people = self.hands.begin(shot, self.plane) if stirring or not self.hands.seen else None
        looks = [Look(self._reader, shot, self.plane, each, self.mirrored) for each in attention.windows(close)]
        wide = sweep and Look(self._reader, shot, self.plane, sweep, self.mirrored)
        if people:
            people.result()
        self.visits.see(t, tracker.lying, looks)
        for look in looks:
            tracker.see(look, t)
        if wide:
            tracker.see(wide, t)
            self.gauge.refit(shot, tracker.tracks)
            self._follow_the_plane()
            self._mind_the_mirror()
        looked = [
            track for track in tracker.tracks if track in close or track.read_at == t or (sweep and track in disturbed)
        ]
        attention.looked(looked, tracker.tracks, self.plane, t)
        tracker.bury()
        self._trace(t, piles)
        return True

    def _piles(self) -> list[Track]:
        """Those that are watched closely: the face-up ones, and those that are being turned up or waiting to be."""
        tracker = self.tracker
        faces = [track for track in (*tracker.tracks, *tracker.hidden[-6:]) if track.face_up and track.odds > 0]
        lying = tracker.lying
        piles = [
            track for track in lying if track.face_up or any(abs(track.at - face.at) < WIDTH / 2 for face in faces)
        ]
        return piles if sum(track.face_up for track in piles) > 1 else lying

    def _at_a_pile(self, track: Track, piles: list[Track]) -> bool:
        if track.lying:
            return track in piles
        return track.face_up and (track.held < 0.5 or any(abs(track.at - pile.at) < NEAR_A_PILE for pile in piles))

    def _trace(self, t: float, piles: list[Track]) -> None:
        """Look back at how each new card came: at once, and again when its hand has had time to show."""
        traced = {}
        for track in self.tracker.tracks:
            since, done = self._traced.get(track, (None, False))
            late = t >= track.since + BRINGING[1]
            due = since != track.since or (late and not done)
            if track.face_up and due and (track.lying or self._at_a_pile(track, piles)):
                self._arrivals.trace(
                    track, [each for each in self.tracker.tracks if each.face_up and each is not track]
                )
                traced[track] = track.since, late
            elif since is not None:
                traced[track] = since, done or late
            if track in traced and track.read_at == t:
                self._arrivals.ask(track)
        self._traced = traced

    def _follow_the_plane(self) -> bool:
        """Move every card to where it is on the plane as last fitted. Returns whether that is a new one."""
        before, gauge = self.plane, self.gauge
        if gauge.plane is before:
            return False
        for track in (*self.tracker.tracks, *self.tracker.hidden):
            track.place(quads.clockwise(gauge.plane.table(before.pixels(track.quad))[None])[0])
            track.rest = track.at
        self.plane = self._arrivals.plane = gauge.plane
        return True

    def _mind_the_mirror(self) -> None:
        """No place changes for it, but the names of left and right do, so the cards must all but agree on it."""
        votes = [track.mirrored for track in self.tracker.lying if track.settled and track.face_up]
        if sum(votes) > MIRRORED and sum(vote for vote in votes if vote < 0) > -0.2 * sum(votes):
            self.mirrored = not self.mirrored
            for track in (*self.tracker.tracks, *self.tracker.hidden):
                track.turn_over()
