"""When a card came to its place, from where, and how fast: looking back over the last second of the picture."""

import math
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from tablecam.measurements import dot, unit
from tablecam.picture import Quad
from tablecam.table.hands import Hands
from tablecam.table.motion import Motion
from tablecam.table.plane import Plane
from tablecam.table.track import IN_PLACE, POISED, Hunch, Track
from tablecam.vision import quads
from tablecam.vision.approach import AROUND, approach, clip
from tablecam.vision.networks import Networks

ASKED_HERE, ASKED, ASKED_FOR = 2, 7, 1.0
"""The most times that the network is asked of a card that is at rest, and of any, and the seconds after it came."""
SUREST = 6.0
"""The longest that its bearing is taken to be."""
HIDDEN = 0.2
"""Seconds from a hand first hiding a pile to its card being down."""
FLIGHT = 0.28
"""Seconds for which movement is followed back from a card."""
FOLLOWED = 5.0
"""Centimetres around it within which movement is taken for the card's, or for its hand's."""
BRINGING = (-0.3, 0.08)
"""Seconds around a landing in which the hand that brought the card is near it."""
FADES = 0.08
"""Seconds before the landing at which a hand counts for a third as much."""
SOME_HAND = 3.0
BY_HAND, BY_FLIGHT, BY_PATH, BY_GRIP = 0.7, 2.4, 2.2, 0.7
"""The strength of a bearing from each sign, where it is clear."""
BY_WAITING = 0.7
CLEAR_FLIGHT, CLEAR_PATH = 10.0, 3.0
"""Centimetres."""
HINT = 1.0
ESCORT = 0.07
"""The share of the ring around a card that a hand takes up."""
_RING = np.array(
    [(x, y) for x in np.linspace(-2.2, 2.2, 13) for y in np.linspace(-1.85, 1.85, 15) if abs(x) > 1.7 or abs(y) > 1.5]
)
"""From two to four centimetres outside a card, in halves of its width and height."""
_STEPS = np.arange(-30, 31, 1.5, dtype=np.float32)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), -1)


class Arrivals:
    def __init__(self, networks: Networks, motion: Motion, hands: Hands, plane: Plane) -> None:
        self._networks, self._motion, self._hands, self.plane = networks, motion, hands, plane

    def date(self, track: Track) -> None:
        """By the first sighting at its place, or by the picture where that tells of an earlier time."""
        left = max((t for t, at in track.path if abs(at - track.at) > FOLLOWED), default=-math.inf)
        there = [t for t, at in track.path if t > left and abs(at - track.at) < IN_PLACE] or [track.seen]
        away = max((t for t, at in track.path if t < there[0]), default=track.after)
        track.since = min(there[0], self._motion.arrival(self.plane.pixels(track.quad), away) or math.inf)
        if track.lying and (sank := track.sank()):
            track.since = track.after = sank

    def begin(self, track: Track) -> None:
        track.before = self._motion.earlier()

    def escorted(self, track: Track, others: list[Track]) -> bool:
        """Whether something that was not there before is still at the card's edge. A hint of a hand will do."""
        places = (track.centre + _RING @ quads.axes(track.quad)).astype(np.float32)
        for other in others:
            places = places[~quads.within(places, other.quad, 1.25)]
        spots = self._motion.spots(self.plane.pixels(places)) if len(places) else None
        t = self._motion.moments[-1].t
        hinted = any(amount > HINT for _, amount, _ in self._hands.nearest(track.quad, t - HIDDEN / 2, t))
        if spots is None or not (track.before and hinted):
            return False
        foreign = self._motion.foreign(self._motion.picture[spots], np.array([each[spots] for each in track.before]))
        return bool(foreign.all(0).sum() >= ESCORT * len(_RING))

    def ask(self, track: Track) -> None:
        """Show the approach network how a card came that has just been seen, unless it has had its say."""
        here = sum(abs(each.at - track.at) < IN_PLACE for each in track.hunches)
        enough = len(track.hunches) >= ASKED or (here >= ASKED_HERE and track.lying)
        if enough or (track.hunches and track.seen > track.since + ASKED_FOR):
            return
        to_camera = (self.plane.camera - track.at) / self.plane.height
        axes = (unit(to_camera) or 1j) / 1j
        places = (AROUND * np.complex64(axes) + np.complex64(track.at))[..., None].view(np.float32)
        outline = (track.quad @ np.array([1, 1j]) - track.at) / axes
        pictures = [each.picture for each in self._motion.moments]
        pixels = self.plane.pixels(places) / self._motion.step - 0.5
        said = approach(self._networks, clip(pictures, pixels, outline, abs(to_camera)))
        track.hunches.append(Hunch(track.at, SUREST * _capped(said.bearing * axes / SUREST), said.turned, said.down))

    def trace(self, track: Track, others: list[Track]) -> None:
        """Measure who brought a card, and how fast, leaving out the movement of any other that came just then."""
        if track.path[0][0] < track.since - POISED:
            track.waited = track.waited or track.bearing
            late = [point for point in track.path if point[0] >= track.since - POISED]
            track.path = [(track.since - POISED / 2, track.path[-len(late) - 1][1]), *late]
        began, first = track.path[0]
        flown = abs(first - track.at) >= IN_PLACE
        t = began if flown else track.since
        near = self._hands.nearest(track.quad, track.since + BRINGING[0], track.since + BRINGING[1])
        weights = [amount * math.exp(min(0.0, when - track.since + FADES / 2) / FADES) for when, amount, _ in near]
        by_hand = sum(weight * way for weight, (_, _, way) in zip(weights, near, strict=True))
        by_hand /= sum(weights) + SOME_HAND
        rivals = [each for each in others if abs(each.since - track.since) < FLIGHT and abs(each.at - first) > FOLLOWED]
        theirs = [each.at + step * FOLLOWED * _capped(each.bearing) for each in rivals if each.new for step in range(4)]
        flight = self.flight(first, t, theirs)
        by_flight = _capped((flight[-1][1] - first) / CLEAR_FLIGHT)
        if abs(first - track.at) > FOLLOWED and dot(by_flight, first - track.at) < 0:
            by_flight = _capped((first - track.at) / CLEAR_FLIGHT)  # what was followed is another player's hand
        if not flown and HIDDEN < track.since - track.after < POISED:
            # It may have been laid at any time since a hand first hid its place.
            by_flight = (
                by_flight / 3
                + _capped((self.flight(first, track.after + HIDDEN)[-1][1] - first) / CLEAR_FLIGHT) * 2 / 3
            )
        signs = (
            BY_HAND * by_hand,
            BY_FLIGHT * by_flight,
            BY_PATH * _capped((first - track.at) / CLEAR_PATH) * flown,
            BY_GRIP * _capped(track.grip),
        )
        track.signs = sum(self.plane.level(track.at, sign) for sign in signs) + BY_WAITING * track.waited
        speeds = [
            abs(there - here) / (late - early) for (late, here), (early, there) in zip(flight, flight[2:], strict=False)
        ]
        track.speed = max(speeds, default=None)

    def intrusion(self, quad: Quad) -> float:
        """The share of an outline that shows something else than it usually does."""
        spots, motion = self._motion.spots(self.plane.pixels(quads.spots(quad, 0.9))), self._motion
        return float(
            motion.foreign(motion.picture[spots], np.array([motion.usual[spots], motion.moments[0].picture[spots]]))
            .all(0)
            .mean()
        )

    def origin(self, at: complex, t: float) -> complex:
        """From where the movement came that has just reached this place. It is no longer than 1."""
        return self.plane.level(at, _capped((self.flight(at, t)[-1][1] - at) / CLEAR_FLIGHT))

    def flight(self, at: complex, t: float, shunned: Sequence[complex] = ()) -> list[tuple[float, complex]]:
        """Where the card was before that time, latest first: a mean shift over what changed from picture to picture."""
        moments = [each for each in self._motion.moments if t - FLIGHT <= each.t <= t][::-1]
        pixels = self.plane.pixels(_GRID + np.array([at.real, at.imag], np.float32)) / self._motion.step - 0.5
        pictures = [cv2.remap(each.picture, pixels, None, cv2.INTER_LINEAR) for each in moments]
        places = _GRID[..., 0] + 1j * _GRID[..., 1] + at
        own = np.abs(places - at)
        mine = np.all(
            [(np.abs(places - other) > FOLLOWED * 1.5) | (np.abs(places - other) > own) for other in shunned], 0
        )
        path, x, y = [(t, at)], 0.0, 0.0
        for moment, (later, earlier) in zip(moments[1:], pairwise(pictures), strict=True):
            change = self._motion.change(later, earlier) * mine
            for _ in range(2):
                across, down = (np.exp(-(((_STEPS - middle) / FOLLOWED) ** 2) / 2) for middle in (x, y))
                columns, rows = down @ change * across, change @ across * down
                total = float(columns.sum()) + 1
                x, y = x + float(columns @ (_STEPS - x)) / total, y + float(rows @ (_STEPS - y)) / total
            path.append((moment.t, at + complex(x, y)))
        return path


def _capped(way: complex) -> complex:
    return unit(way) if abs(way) > 1 else way
