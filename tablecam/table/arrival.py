"""When a card came to its place, from where, and how fast: looking back over the last second of the picture."""

import math
from itertools import pairwise

import cv2
import numpy as np

from tablecam.measurements import unit
from tablecam.picture import Array, Picture, Quad
from tablecam.table.hands import Hands
from tablecam.table.motion import Motion
from tablecam.table.plane import Plane
from tablecam.table.track import Track
from tablecam.vision import quads

FLIGHT = 0.3
"""Seconds for which a card is followed back from where it landed."""
AROUND = 22.0
"""Centimetres around it within which that is done."""
BRINGING = (-0.3, 0.08)
"""Seconds around a landing in which the hand that brought the card is near it."""
BY_HAND, BY_FLIGHT = 3.0, 2.0
"""The strength of a bearing from one clear hand, and from one clear flight."""
CLEAR_FLIGHT = 6.0
"""Centimetres."""
SOME_HAND = 3.0


class Arrivals:
    def __init__(self, motion: Motion, hands: Hands, plane: Plane) -> None:
        self._motion, self._hands, self.plane = motion, hands, plane
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self.clues: dict[int, object] = {}

    def date(self, track: Track, t: float, after: float | None) -> None:
        """The card is at this place now, and was not yet at the time `after`."""
        since = self._motion.arrival(self.plane.pixels(track.quad), -math.inf if after is None else after)
        track.since = t if since is None else since

    def trace(self, track: Track) -> None:
        """Measure who brought a card, and how fast."""
        near = self._hands.nearest(track.quad, track.since + BRINGING[0], track.since + BRINGING[1])
        weights = [amount * math.exp(min(0.0, t - track.since + 0.03) / 0.08) for t, amount, _ in near]
        by_hand = sum(weight * way for weight, (_, _, way) in zip(weights, near, strict=True)) / (sum(weights) + SOME_HAND)
        origin, track.speed = self._flight(track.quad, track.since)
        track.bearing = BY_HAND * by_hand + BY_FLIGHT * unit(origin) * min(1.0, abs(origin) / CLEAR_FLIGHT)
        self.clues[track.number] = by_hand, origin

    def _flight(self, quad: Quad, since: float) -> tuple[complex, float | None]:
        """Where the card was a moment before it landed, from its place, and its greatest speed on the way."""
        moments = [each for each in self._motion.moments if since - FLIGHT <= each.t <= since][::-1]
        centre, step = quads.centre(quad), self._motion.step / 2
        box = self.plane.pixels(centre + AROUND * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])) / step
        height, width = self._motion.moments[-1].grey.shape
        (left, top), (right, bottom) = np.clip([box.min(0), box.max(0)], 0, (width, height)).astype(int)
        if min(right - left, bottom - top) < 32:
            return 0j, None
        shrink = max(1.0, math.sqrt((right - left) * (bottom - top)) / 80)
        size = max(16, round((right - left) / shrink)), max(16, round((bottom - top) / shrink))
        scale = np.array([right - left, bottom - top]) / size
        greys = [cv2.resize(each.grey[top:bottom, left:right], size, interpolation=cv2.INTER_AREA) for each in moments]
        points = (self.plane.pixels(quads.spots(quad, 1.1)) / step - (left, top)) / scale
        path = [self.plane.table((points.mean(0) * scale + (left, top)) * step)]
        for later, earlier in pairwise(greys):
            points = points + self._shift(later, earlier, points)
            path.append(self.plane.table((points.mean(0) * scale + (left, top)) * step))
        speeds = [math.dist(*places) / (one.t - other.t) for places, (one, other) in zip(pairwise(path), pairwise(moments), strict=True)]
        origin = complex(*(path[-1] - path[0]).tolist())
        return origin, max(speeds) if abs(origin) > 1 else None

    def _shift(self, later: Picture, earlier: Picture, points: Array) -> Array:
        """How what moved at these points moved, going back in time."""
        x, y = np.clip(np.round(points), 0, np.array(later.shape[::-1]) - 1).astype(int).T
        changed = cv2.absdiff(later, earlier)[y, x].astype(np.float32).clip(5, 40) - 5
        if changed.sum() < 2 * len(points):
            return np.zeros(2)
        return np.asarray(changed @ self._flow.calc(later, earlier, None)[y, x] / changed.sum())
