"""Finds the table's plane from the cards on it, and fits it again as more of them lie there or the camera moves."""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.table.motion import MotionDetector
from tablecam.table.plane import Plane, mapped, point
from tablecam.table.stable_frame import StableFrame
from tablecam.vision import quads
from tablecam.vision.detection import CLEAR, outlines_at_any_size, sighted, uncovered
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

SEARCH_EVERY = 0.38
"""Seconds between searches of the whole picture, while the plane is not known."""
SEARCH_SIDES = (160, 320, 640)
"""Sizes at which the whole picture is searched, while the size of the cards is not known."""
STRETCHES = (1, 2)
"""The picture is also searched stretched to twice its height, which restores the cards' shape under a low camera."""
LIKELY_SCORE, SURE_SCORE = 0.5, 0.75
"""Thresholds on the locator's score. Letters on a mat reach the first, so the second is needed for a card in a
stretched picture, and for one that contradicts the cards that have lain there."""
SCORE_MARGIN = 0.25
"""An outline that scores this much less than the best one is of something else, or of a card in a fan."""
ENOUGH_CARDS = 4
"""With this many cards lying there, the whole picture is no longer searched."""
REFIT_ABOVE, MOVED = 0.07, 0.11
"""The share by which cards are out of shape when the plane is fitted again, and when the camera must have moved."""
KEPT_OUTLINES, GROWTH = 16, 1.4
"""The most cards that the plane is fitted to, and the factor by which their number must grow for a new fit."""
REPLACE_BELOW, COST_NOISE = 0.8, 0.002
"""A new plane replaces the old one if it costs less than this share of it, by more than this margin for noise."""
FEWEST_CARDS = 3
"""Fewer cards than this fit some plane wherever they are held."""
SAME_OUTLINE = 0.05
"""Card heights between the corners of two outlines of a card that has not moved. It counts once in a fit."""
LEAST_CHANGED = 0.005
"""The share of the picture that must have changed for it to be searched again."""


class PlaneTracker:
    def __init__(self, reader: Reader, motion: MotionDetector) -> None:
        self._reader, self._motion = reader, motion
        self.plane = Plane(np.eye(3))
        self.known = False
        self.middle: Array = np.zeros(2)
        """The middle of the cards to which the plane was fitted."""
        self.fixed: Sequence[complex] = ()
        """The places that a new fit should move least."""
        self._searched, self._searched_at, self._fitted_to = motion.picture * 0, -math.inf, 0
        self._stretch = 1
        self._rested: dict[object, Array] = {}
        """The outlines of the latest cards at rest, in pixels: by their ids, or else by their places."""
        self._clear: set[object] = set()
        """Those of them that were read clearly, and so are surely cards."""

    @property
    def _confirmed(self) -> bool:
        return len(self._clear & self._rested.keys()) > 1

    def shows_cards(self, stable: StableFrame) -> bool:
        """Whether a picture that has changed all over still shows cards: then the camera was moved, not covered."""
        if stable.t - self._searched_at < 2 * SEARCH_EVERY:
            return False
        self._searched_at = stable.t
        return (
            sum(each.score > 0.7 for each in outlines_at_any_size(self._reader, stable.frame.picture, SEARCH_SIDES)) > 1
        )

    def search(self, stable: StableFrame, lying: int) -> None:
        """While few cards are known to be `lying` there, look for cards of any size, and take the plane from them."""
        motion = self._motion
        if lying >= ENOUGH_CARDS or stable.t - self._searched_at < SEARCH_EVERY * (1 + 2 * self.known):
            return
        if motion.differs(motion.picture, self._searched).mean() < LEAST_CHANGED:
            return
        self._searched, self._searched_at, picture = motion.picture, stable.t, stable.frame.picture
        stretches = STRETCHES if len(self._rested) < ENOUGH_CARDS else (self._stretch,)
        found = {
            stretch: _cards_in(
                self._reader, picture, stretch, SURE_SCORE if stretch > 1 or self._confirmed else LIKELY_SCORE
            )
            for stretch in stretches
        }
        self._stretch = max(found, key=lambda stretch: sum(score for score, _ in found[stretch]))
        if cards := [quad for _, quad in found[self._stretch]]:
            pixels = mapped(np.array(cards), np.linalg.inv(stable.place))
            if not self.known or (self.plane.misfit(pixels) > REFIT_ABOVE and len(cards) >= lying):
                self._fit(pixels, stable)
            plain = (quad for quad, (score, _) in zip(pixels, found[self._stretch], strict=True) if score > SURE_SCORE)
            self._remember({tuple(np.round(quad.mean(0) / quads.height(quad)).tolist()): quad for quad in plain})

    def refit(self, stable: StableFrame, lying: Mapping[int, Sighting]) -> None:
        """Take in the cards that lie there now, by their ids. Their outlines are in centimetres."""
        if lying:
            pixels = self.plane.pixels(np.array([card.quad for card in lying.values()]))
            more = self._fitted_to < min(KEPT_OUTLINES, len(self._rested)) / GROWTH
            if more or (len(lying) >= ENOUGH_CARDS and self.plane.misfit(pixels) > REFIT_ABOVE):
                self._fit(pixels, stable)
            self._remember(dict(zip(lying, pixels, strict=True)))
            self._clear |= {number for number, card in lying.items() if card.belief.confidence > CLEAR}

    def _remember(self, outlines: dict[object, Array]) -> None:
        self._rested = dict([*self._rested.items()][-KEPT_OUTLINES:]) | outlines
        self._clear &= self._rested.keys()

    def _fit(self, pixels: Array, stable: StableFrame) -> None:
        """Fit the plane to these outlines and, unless the camera has moved, to those of the earlier cards too.

        The cards' middle keeps its place, so that the measurements that have been sent still hold."""
        before = self.plane
        moved = not self.known or (
            before.misfit(pixels) > MOVED and len(pixels) >= min(FEWEST_CARDS, len(self._rested))
        )
        others = (old for old in self._rested.values() if all(quads.apart(old, new) > SAME_OUTLINE for new in pixels))
        pixels = pixels if moved else np.array([*others, *pixels])
        plane, self._fitted_to = Plane.fitted(pixels, stable.frame.size), len(self._rested)
        if self._rested and plane.cost(pixels) + COST_NOISE > REPLACE_BELOW * before.cost(pixels):
            return  # the outlines are at fault, and not the plane
        middle = np.median(pixels.mean(1), 0)
        held = before.pixels(point(sum(self.fixed) / len(self.fixed))) if self.fixed and not moved else middle
        self.plane = plane.holding(held, before.table(held) if self.known else np.zeros(2))
        self.middle = self.plane.table(middle)
        self.known, self._rested = True, {} if moved else self._rested
        self._fitted_to = len(self._rested)


def _cards_in(reader: Reader, picture: Picture, stretch: int, least: float) -> list[tuple[float, Quad]]:
    """The uncovered cards, each with the locator's score. Those under fingers count only if there are no others."""
    tall = cv2.resize(picture, None, fx=1, fy=stretch)
    sides = tuple(side * max(tall.shape[:2]) // max(picture.shape[:2]) for side in SEARCH_SIDES)
    outlines = [each for each in outlines_at_any_size(reader, tall, sides) if each.score > least]
    scores = {seen: each.score for each in outlines[:12] if (seen := sighted(reader, tall, each))}
    cards = uncovered([*scores])
    cards = [seen for seen in cards if seen.fingers < 0.1] or cards
    cards = [seen for seen in cards if scores[seen] > max(map(scores.__getitem__, cards)) - SCORE_MARGIN]
    return [(scores[seen], (seen.quad + 0.5) / np.array([1, stretch], np.float32) - 0.5) for seen in cards]
