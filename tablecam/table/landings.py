"""Finds cards that come to rest anywhere on the table, in any game or none. Each is reported once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2

from tablecam.capture.frame import Frame
from tablecam.measurements import TOWARDS, Framing, dot
from tablecam.picture import Quad
from tablecam.rules.cards import JOKER, Card
from tablecam.rules.seats import Seat
from tablecam.table.camera_trouble import DARK_LUMA
from tablecam.table.plane import CARD_HEIGHT, CARD_WIDTH, middle
from tablecam.table.search import IN_PLACE
from tablecam.table.watcher import Watcher
from tablecam.vision import quads
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting

FOLLOWED = 4
"""How many of the newest piles the pile network watches for more cards."""
REST, UNREAD_AFTER = 0.4, 1
"""Seconds for which a card must lie before it is reported: one that reads clearly, and any other."""
PUSHED_WITHIN = 3
"""Seconds within which a card that vanished and then shows elsewhere was only pushed."""
CLEAR_FACE = 0.95
INDEXED = 0.7
"""The evidence against a mirror that only a legible index gives."""
SOME_BEARING = 0.5
ARM = 25
"""Levels of brightness or colour by which an arm differs from the table."""
KEPT_LANDINGS = 120


@dataclass(frozen=True, eq=False)
class Landing:
    t: float
    card: Card | None
    player: Seat | None
    quad: Quad
    """The card's outline, in the pixels of the frame with which it is reported."""


@dataclass(frozen=True, eq=False)
class _Lying:
    id: int
    found: float
    card: Sighting
    t: float
    bearing: complex = 0j
    laid: bool = False
    """It was seen to be laid on a followed pile, and so was not pushed there."""


class LandingWatcher:
    def __init__(self, reader: Reader, every_card: bool = False) -> None:
        """`every_card` is for learning a deck: backs are reported too, and only cards that are in plain view."""
        self._watcher, self._every_card = Watcher(reader), every_card
        self._framing = Framing(0.0)
        self._sent: dict[int, Sighting] = {}
        self._seen: dict[int, float] = {}
        """When each reported card was last known to lie in its place."""

    def watch(self, frame: Frame) -> list[Landing]:
        measured = self._watcher.watch(replace(frame, may_repeat=True))  # a frozen picture still shows its cards
        if not measured:
            return []
        self._framing = next((each for each in measured if isinstance(each, Framing)), self._framing)
        table, landings = self._watcher.table, []
        faces = [place.at for place in reversed(table.places.lying) if place.card.face_up and not self._every_card]
        self._watcher.follow(faces[:FOLLOWED], certain=self._every_card)
        for each in self._lying():
            if each.id not in self._sent and self._has_landed(each, frame.t):
                if not any(self._is_repeat(each, number) for number in self._sent):
                    quad = self._watcher.pixels(each.card.quad)
                    landings.append(Landing(each.t, each.card.belief.card, self._player(each), quad))
                self._sent = dict([*self._sent.items()][-KEPT_LANDINGS:]) | {each.id: each.card}
        there = table.tops.keys() | {place.id for place in table.places.lying}
        self._seen = {number: frame.t if number in there else self._seen.get(number, frame.t) for number in self._sent}
        return landings

    def _lying(self) -> Iterator[_Lying]:
        """The cards that were laid on followed piles, and those that the search found. For the latter, the time and the
        bearing come from the pile network's latest peak there."""
        table = self._watcher.table
        for tracker in table.trackers:
            for interval, event in tracker.events.items():
                if interval.best and event.laid >= event.taken:
                    card = replace(interval.best, belief=interval.belief)
                    yield _Lying(event.id, event.t, card, event.t, event.bearing, event.laid > 0.5)
        for place in (each for each in table.places.lying if each.id not in self._sent):
            came = (
                each.last_laid(place.since + REST) for each in table.trackers if abs(each.at - place.at) < CARD_WIDTH
            )
            peak = next(came, None)
            yield _Lying(place.id, place.since, place.card, *((peak.t, peak.bearing) if peak else (place.since, 0j)))

    def _player(self, lying: _Lying) -> Seat | None:
        """No chair is known here, and arms come in at a slant, so the edge that the arm crossed counts too."""
        pictures = self._watcher.table.history.pictures
        then = min(pictures, key=lambda each: abs(each.t - lying.t)).picture
        before = next(each.picture for each in pictures if each.picture.shape == then.shape)
        arm = cv2.absdiff(then, before).max(2) > ARM
        lit = (then[..., 0] > DARK_LUMA).mean(0) > 0.5  # an upright phone's video often comes between black bars
        arm = arm[:, lit] if lit.any() else arm
        arm = arm[:, ::-1] if self._framing.mirrored else arm
        crossed = {Seat.TOP: arm[0], Seat.BOTTOM: arm[-1], Seat.LEFT: arm[:, 0], Seat.RIGHT: arm[:, -1]}
        way = self._framing.edgewards(lying.bearing)
        seat = max(crossed, key=lambda seat: dot(TOWARDS[seat], way) * (crossed[seat].sum() + len(arm) / 20))
        return seat if abs(lying.bearing) > SOME_BEARING else None

    def _has_landed(self, lying: _Lying, t: float) -> bool:
        card = lying.card
        if not (self._watcher.table.shows(card) if self._every_card else card.face_up):
            return False
        if not self._every_card and quads.height(card.quad) > (1 + IN_PLACE) * CARD_HEIGHT:
            return False  # it is nearer to the camera than the table is, as in a fan
        if card.face_up and card.belief.card in (JOKER, None):
            # Any picture on white could pass for these. So it must show an index, or a hand must have brought it.
            brought = card.belief.card is None and abs(lying.bearing) > SOME_BEARING
            if card.face < CLEAR_FACE or not (self._every_card or card.mirrored < -INDEXED or brought):
                return False
        return t - lying.found > (REST / (1 + self._every_card) if card.belief.legible(CLEAR_FACE) else UNREAD_AFTER)

    def _is_repeat(self, lying: _Lying, number: int) -> bool:
        """Whether this is the card that was reported under this id, and has only been pushed or found again."""
        card, earlier = lying.card, self._sent[number]
        apart, same = abs(middle(card.quad) - middle(earlier.quad)), earlier.belief.same(card.belief)
        if card.face_up != earlier.face_up:
            return False
        # A card that has gone out of focus looks like a joker, or like nothing.
        if apart < CARD_WIDTH / 4 and (not card.belief.legible(CLEAR_FACE) or card.belief.card == JOKER):
            return True
        pushed = not lying.laid and 0 <= lying.found - self._seen.get(number, 0) < PUSHED_WITHIN
        return same > 0.3 and (apart < CARD_HEIGHT or pushed)
