"""The table as it is followed from frame to frame: its plane, its cards, and the hands at them."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.table.arrival import BRINGING, Arrivals
from tablecam.table.attention import SWEEP_EVERY, Attention
from tablecam.table.hands import Hands
from tablecam.table.look import Look
from tablecam.table.motion import Motion
from tablecam.table.plane import WIDTH, Plane, mapped
from tablecam.table.shot import Shot
from tablecam.table.track import Track
from tablecam.table.tracker import Tracker
from tablecam.table.visits import Visits
from tablecam.vision import quads
from tablecam.vision.reader import Reader
from tablecam.vision.survey import outlines_at_any_size, sighted, uncovered

SEARCH_SIDES = (160, 320, 640)
"""Sizes at which the whole picture is searched, while the size of the cards is not known."""
STRETCHES = (1, 2)
"""It is also searched drawn out to twice its height, which gives cards back their shape under a low camera."""
ENOUGH = 4
"""With so many cards lying there, the plane is known."""
MISFIT, MOVED = 0.07, 0.11
"""The share by which cards are out of shape when the plane is fitted again, and when the camera must have moved."""
REMEMBERED, MORE = 16, 1.4
"""Cards that the plane is fitted to, and how many times as many there must be for it to be fitted again."""
BETTER, SLIGHT = 0.8, 0.002
"""The most that a new plane may cost against the old one that it replaces, and a cost that is only noise."""
SOME = 3
"""Fewer cards than this fit some plane wherever they are held."""
MIRRORED = 0.7
NEAR_A_PILE = 7.5
"""Centimetres within which a card that is not yet at rest is followed closely."""


class Scene:
    def __init__(self, reader: Reader, first: Shot, numbers: Iterator[int]) -> None:
        self._reader, self.motion = reader, Motion(first)
        self.plane = Plane(np.eye(3))
        self.known = self.mirrored = False
        self.hands, self._attention = Hands(reader.networks), Attention(self.motion)
        self._arrivals = Arrivals(reader.networks, self.motion, self.hands, self.plane)
        self.tracker, self.visits = (
            Tracker(numbers, self.hands, self._arrivals),
            Visits(numbers, self.hands, self._arrivals),
        )
        self._traced: dict[Track, tuple[float, bool]] = {}
        self._searched, self._searched_at, self._fitted_to = first.small * 0, -math.inf, 0
        self._stretch = STRETCHES[0]
        self._lain: dict[Track, Array] = {}
        """The outlines of the latest cards at rest, in pixels."""

    @property
    def middle(self) -> Array:
        """Of where cards have lain."""
        return self.plane.table(np.mean([*self._lain.values()], (0, 1))) if self._lain else np.zeros(2)

    def see(self, shot: Shot) -> bool:
        """Returns whether anything may have changed."""
        t, tracker, attention = shot.t, self.tracker, self._attention
        disturbed = attention.disturbed(tracker.tracks, t)
        for track in tracker.tracks:
            track.seen = t if track.settled else track.seen
        if len(tracker.lying) < ENOUGH:
            self._search(shot)
        if not self.known:
            return False
        piles = self._piles()
        close = [track for track in disturbed if self._at_a_pile(track, piles)]
        sweep = attention.sweep(t, tracker.tracks, self.plane, len(close) < len(disturbed))
        if not (disturbed or sweep or self.visits.under_way or not all(done for _, done in self._traced.values())):
            return False
        stirring = close or self.visits.under_way or any(track.lying for track in disturbed)
        people = self.hands.begin(shot, self.plane) if stirring or not self.hands.seen else None
        looks = [
            Look(self._reader, shot, self.plane, each.low, each.high, each.detail) for each in attention.windows(close)
        ]
        wide = sweep and Look(self._reader, shot, self.plane, sweep.low, sweep.high, sweep.detail)
        if people:
            people.result()
        self.visits.see(t, tracker.lying, looks)
        for look in looks:
            tracker.see(look, t)
        if wide:
            tracker.see(wide, t)
            self._refit(shot)
        looked = [
            track for track in tracker.tracks if track in close or track.read_at == t or (sweep and track in disturbed)
        ]
        attention.looked(looked, tracker.tracks, self.plane, t)
        tracker.bury()
        self._trace(t, piles)
        return True

    def shows_cards(self, shot: Shot) -> bool:
        """Whether a picture that has changed all over is of the table after all, from somewhere else."""
        if shot.t - self._searched_at < 2 * SWEEP_EVERY:
            return False
        self._searched_at = shot.t
        return (
            sum(each.score > 0.7 for each in outlines_at_any_size(self._reader, shot.frame.picture, SEARCH_SIDES)) > 1
        )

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
            if track.face_up and track.new and due and (track.lying or self._at_a_pile(track, piles)):
                self._arrivals.trace(
                    track, [each for each in self.tracker.tracks if each.face_up and each is not track]
                )
                traced[track] = track.since, late
            elif since is not None:
                traced[track] = since, done or late
            if track in traced and track.read_at == t:
                self._arrivals.ask(track)
        self._traced = traced

    def _search(self, shot: Shot) -> None:
        """Look for cards of any size, and take the plane from them."""
        changed = self.motion.differs(self.motion.picture, self._searched).mean()
        if shot.t - self._searched_at < SWEEP_EVERY * (1 + 2 * self.known) or changed < 0.005:
            return
        self._searched, self._searched_at, picture = self.motion.picture, shot.t, shot.frame.picture
        stretches = STRETCHES if len(self._lain) < ENOUGH else (self._stretch,)
        found = {stretch: _cards_in(self._reader, picture, stretch) for stretch in stretches}
        self._stretch = max(found, key=lambda stretch: sum(score for score, _ in found[stretch]))
        if cards := [quad for _, quad in found[self._stretch]]:
            pixels = mapped(np.array(cards), np.linalg.inv(shot.place))
            odd = self.plane.misfit(pixels) > MISFIT and len(cards) >= len(self.tracker.lying)
            if (odd or not self.known) and self._fit(pixels, shot):
                self._attention.start_again()

    def _refit(self, shot: Shot) -> None:
        # On a wrong plane a card can seem too large to be lying, though no hand is at it.
        lying = [
            each for each in self.tracker.tracks if each.settled and (each.lying or (each.stopped and not each.held))
        ]
        votes = [track.mirrored for track in lying if track.face_up]
        # It swaps the players left and right, so the cards must all but agree on it.
        turn_over = sum(votes) > MIRRORED and sum(vote for vote in votes if vote < 0) > -0.2 * sum(votes)
        if lying:
            pixels = self.plane.pixels(np.array([track.quad for track in lying]))
            more = self._fitted_to < min(REMEMBERED, len(self._lain)) / MORE
            if turn_over or more or (len(lying) >= ENOUGH and self.plane.misfit(pixels) > MISFIT):
                self.mirrored ^= turn_over
                self._fit(pixels, shot, turn_over)
            self._lain = dict([*self._lain.items()][-REMEMBERED:]) | dict(zip(lying, pixels, strict=True))

    def _fit(self, pixels: Array, shot: Shot, turn_over: bool = False) -> bool:
        """To these outlines, and unless they show that the camera has moved, to the cards that have lain there too.

        The cards' middle stays where it was, so that what has been told of them still holds.
        """
        before = self.plane
        moved = not self.known or (before.misfit(pixels) > MOVED and len(pixels) >= min(SOME, len(self._lain)))
        pixels = pixels if moved else np.array([*self._lain.values(), *pixels])
        plane, self._fitted_to = Plane.fitted(pixels, shot.frame.size), len(self._lain)
        if self.known and not turn_over and plane.cost(pixels) + SLIGHT > BETTER * before.cost(pixels):
            return False  # the outlines are at fault, and not the plane
        middle = np.median(pixels.mean(1), 0)
        place = before.table(middle) if self.known else np.zeros(2)
        self.plane = self._arrivals.plane = plane.holding(middle, place, self.mirrored)
        self.known, self._lain = True, {} if moved else self._lain
        self._fitted_to = len(self._lain)
        for track in (*self.tracker.tracks, *self.tracker.hidden):
            track.place(quads.clockwise(self.plane.table(before.pixels(track.quad))[None])[0])
            track.rest = track.at
            if turn_over:
                track.turn_over()
        return True


def _cards_in(reader: Reader, picture: Picture, stretch: int) -> list[tuple[float, Quad]]:
    """The uncovered ones, each with the locator's score. Those under fingers count only if there are no others."""
    tall = cv2.resize(picture, None, fx=1, fy=stretch)
    sides = tuple(side * max(tall.shape[:2]) // max(picture.shape[:2]) for side in SEARCH_SIDES)
    outlines = [each for each in outlines_at_any_size(reader, tall, sides) if each.score > 0.5]
    scores = {seen: each.score for each in outlines[:12] if (seen := sighted(reader, tall, each))}
    cards = uncovered([*scores])
    cards = [seen for seen in cards if seen.fingers < 0.1] or cards
    return [(scores[seen], (seen.quad + 0.5) / np.array([1, stretch], np.float32) - 0.5) for seen in cards]
