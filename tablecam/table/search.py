"""Finds the piles and their tops. The locator searches only where the picture has changed and is still again."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tablecam.measurements import Gone, Top
from tablecam.picture import Picture, Quad
from tablecam.rules.cards import JOKER
from tablecam.table.crops import Anchor, FrameHistory
from tablecam.table.inference import seems_bare
from tablecam.table.motion import MotionDetector
from tablecam.table.plane import CARD_HEIGHT, CARD_WIDTH, card_at, middle
from tablecam.table.plane_tracker import SURE_SCORE
from tablecam.table.stable_frame import StableFrame
from tablecam.table.top_view import BURIED, CardFinder, TopView, reading_of
from tablecam.vision import quads
from tablecam.vision.locator import Outline
from tablecam.vision.sighting import Sighting

SEARCH_DETAIL = 6.4
"""Pixels to a centimetre in the picture that the locator is shown."""
SEARCH_RADIUS = 33
"""Centimetres from the middle of the cards within which more are looked for."""
PILE_OVERLAP = 0.25
"""The share of a card that another must cover to be on the same pile."""
IN_PLACE = 0.12
"""Card heights by which two outlines of a card that has not moved can differ."""
STILL_SHARE = 0.06
"""The share of a card's pixels that may change while it still counts as unchanged and at rest."""
HELD_SHARE = 0.08
"""The share of a card under a hand from which it may be held in the air."""
BARE = 0.8
NEW_TOP_CONFIDENCE, OTHER_CARD = 0.8, 0.05
"""The confidence that a reading needs to show a new top, and the most probability of its being the old card."""
_SPECK = np.ones((2, 2), np.uint8)
_HALO = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class LyingCard:
    id: int
    since: float
    card: Sighting
    """Its outline is in centimetres."""
    plain: bool = True
    """Whether it is surely a card. Letters on a mat can pass for backs."""

    @cached_property
    def at(self) -> complex:
        return middle(self.card.quad)

    def top(self) -> Top:
        at, card = self.at, self.card
        reading = reading_of(card.belief) if card.face_up else None
        return Top(self.id, complex(round(at.real, 1), round(at.imag, 1)), round(self.since, 3), reading)


class TableSearch:
    def __init__(self, finder: CardFinder, motion: MotionDetector, history: FrameHistory, ids: Iterator[int]) -> None:
        self._finder, self._motion, self._history, self._ids = finder, motion, history, ids
        self.lying: list[LyingCard] = []
        self.searched = -math.inf
        self.glimpsed: deque[tuple[float, complex]] = deque(maxlen=3)
        """When and where the latest faces were seen that had a lying card's size, but were moving or under fingers."""
        self._known: Picture | None = None
        """Each pixel of the thumbnail, as it was when it was last searched."""

    def near(self, at: complex) -> LyingCard | None:
        near = [place for place in self.lying if abs(place.at - at) < CARD_WIDTH]
        return min(near, key=lambda place: abs(place.at - at), default=None)

    def unchanged(self, card: Sighting) -> bool:
        """Whether the picture is as it was when the table was last searched at this card."""
        known, motion = self._known, self._motion
        return known is not None and _share(motion.differs(motion.picture, known), self._mask(card.quad)) < STILL_SHARE

    def put(self, place: LyingCard) -> list[Top | Gone]:
        """Add a card, in place of those that it covers."""
        if any(each.id == place.id and each.card is place.card for each in self.lying):
            return []
        under = [each for each in self.lying if each.id == place.id or _on_one_pile(each.card.quad, place.card.quad)]
        self.lying = [*(each for each in self.lying if each not in under), place]
        return [*(Gone(each.id, round(place.since, 3)) for each in under if each.id != place.id), place.top()]

    def clear(self, at: complex, t: float) -> list[Gone]:
        """Remove the faces that lay at this pile before that time."""
        faces = [each for each in self.lying if each.card.face_up and each.since < t and abs(each.at - at) < CARD_WIDTH]
        self.lying = [each for each in self.lying if each not in faces]
        if faces and self._known is not None:
            self._known[self._mask(card_at(at))] = 0
        return [Gone(each.id, round(t, 3), bare=True) for each in faces]

    def refocus(self, finder: CardFinder) -> list[Top]:
        """Move every card to where it is on a new fit of the plane, and search all the table again."""
        before, self._finder, self._known = self._finder.plane, finder, None
        self.lying = [replace(place, card=finder.moved(place.card, before)) for place in self.lying]
        return [place.top() for place in self.lying]

    def search(self, stable: StableFrame, up: Sequence[complex], followed: Sequence[complex]) -> list[Top | Gone]:
        """Only backs are looked for at the piles that are `followed`, and nothing at those that are face `up`."""
        motion, self.searched = self._motion, stable.t
        moving = motion.moving()
        changed = np.ones_like(moving) if self._known is None else motion.differs(motion.picture, self._known)
        still = ~cv2.dilate(moving.view(np.uint8), _HALO).view(bool)
        for at in up:
            still &= ~self._mask(card_at(at), CARD_HEIGHT / CARD_WIDTH)
        if (view := self._view_of(stable, changed & (still | (not up)))) is None:
            return []
        news: list[Top | Gone] = []
        for outline in sorted(view.outlines, key=lambda each: each.covered):
            mask = self._mask(outline.quad)
            if _buried(outline, view.outlines) or _at_pile(
                middle(outline.quad), up if outline.back > BURIED else followed
            ):
                continue
            at, moved = middle(outline.quad), _share(moving, mask) > STILL_SHARE
            still &= ~mask if moved else True
            if moved or view.hidden(outline.quad) > HELD_SHARE:
                lies = (
                    abs(quads.height(outline.quad) / CARD_HEIGHT - 1) < IN_PLACE
                    and outline.score > BURIED > outline.back
                )
                self.glimpsed += [(stable.t, at)] * lies
            elif _share(changed, mask) > STILL_SHARE / 2 or not self.near(at):
                news += self._found(stable, outline)
        for place in self.lying[:]:
            mask = self._mask(place.card.quad)
            left = not _at_pile(place.at, up) and _share(changed & still, mask) > STILL_SHARE
            if left and self._gone(place, view):
                self.lying.remove(place)
                news.append(Gone(place.id, round(stable.t, 3), bare=True))
        self._known = np.where(still[..., None], motion.picture, 0 if self._known is None else self._known)
        return news

    def _mask(self, quad: Quad, grow: float = 1) -> Picture:
        centre = quads.centre(quad)
        return self._motion.mask(self._finder.plane.pixels(centre + grow * (quad - centre)))

    def _view_of(self, stable: StableFrame, due: Picture) -> TopView | None:
        plane = self._finder.plane
        rows, columns = np.nonzero(cv2.erode(due.view(np.uint8), _SPECK))
        pixels = (np.column_stack([columns, rows])[:: len(rows) // 300 + 1] + 0.5) * self._motion.step
        pixels = pixels[plane.before_horizon(pixels)]
        if not len(pixels):
            return None
        places = plane.table(pixels)
        cards = np.mean([place.card.centre for place in self.lying], 0) if self.lying else 0
        near = places[np.abs(places - cards).max(1) < SEARCH_RADIUS]
        return (
            TopView(self._finder, stable, near.min(0) - CARD_HEIGHT, near.max(0) + CARD_HEIGHT, SEARCH_DETAIL)
            if len(near)
            else None
        )

    def _found(self, stable: StableFrame, outline: Outline) -> list[Top | Gone]:
        under = [place for place in self.lying if _on_one_pile(place.card.quad, outline.quad)]
        if any(place.since == stable.t for place in under):
            return []
        unmoved = [place for place in under if quads.apart(place.card.quad, outline.quad) < IN_PLACE]
        if outline.back > BARE and any(not place.card.face_up for place in unmoved):
            return []
        card = self._finder.confirm(stable, outline)
        if card is None or (under and card.covered > BURIED) or card.fingers > HELD_SHARE:
            return []
        same = next((place for place in under if _same(place.card, card, place in unmoved)), None)
        if same in unmoved and same and same.card.belief.confidence >= card.belief.confidence:
            return []
        plain = outline.score > SURE_SCORE or card.belief.confidence > NEW_TOP_CONFIDENCE
        return self.put(replace(same, card=card) if same else LyingCard(next(self._ids), stable.t, card, plain))

    def _gone(self, place: LyingCard, view: TopView) -> bool:
        quad = place.card.quad
        outlined = any(_on_one_pile(each.quad, quad) for each in view.outlines)
        if outlined or not view.shows(quad) or view.hidden(quad) > PILE_OVERLAP:
            return False
        finder = self._finder
        return seems_bare(finder.reader.networks, self._history.pictures[-1], Anchor(finder.plane, place.at)) > BURIED


def _buried(outline: Outline, outlines: Sequence[Outline]) -> bool:
    """Whether another card on the same pile covers it. A fan that is held over a corner of a top does not count."""
    over = (each for each in outlines if each.covered < outline.covered and _on_one_pile(each.quad, outline.quad))
    return outline.covered > BURIED and any(over)


def _at_pile(at: complex, piles: Sequence[complex]) -> bool:
    return any(abs(at - pile) < CARD_WIDTH for pile in piles)


def _on_one_pile(one: Quad, other: Quad) -> bool:
    return quads.overlap(one, other) > PILE_OVERLAP


def _share(pixels: Picture, mask: Picture) -> float:
    return int(np.count_nonzero(pixels & mask)) / max(1, int(np.count_nonzero(mask)))


def _same(old: Sighting, new: Sighting, unmoved: bool) -> bool:
    """Whether two sightings are of one card. All backs look alike, and an unmoved face must read clearly to be new."""
    if not (old.face_up and new.face_up):
        return old.face_up == new.face_up
    legible = all(each.legible(NEW_TOP_CONFIDENCE) and each.card != JOKER for each in (old.belief, new.belief))
    alike = old.belief.same(new.belief)
    return alike > OTHER_CARD or not legible if unmoved else alike > BURIED
