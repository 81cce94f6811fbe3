"""Cards that come to rest anywhere on the table, in any game or none."""

from dataclasses import dataclass

import numpy as np

from tablecam.capture.frame import Frame
from tablecam.picture import Quad
from tablecam.rules.cards import JOKER, Card
from tablecam.rules.seats import Seat
from tablecam.table.arms import TOWARDS, Arms, Clues
from tablecam.table.motion import Motion
from tablecam.table.search import Resting, Search
from tablecam.table.shot import Shot, moved
from tablecam.table.steady import Steadier
from tablecam.vision import quads
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Belief

REST = 0.2
"""Seconds for which a card must lie free of fingers."""
HELD_DOWN = 1.5
UNREAD_AFTER = 1.0
"""Seconds after which a card in plain view is told of though it cannot be read."""
SAME_PLACE = 0.2
PUSHED = 3.0
"""Seconds within which a card that vanished and then shows elsewhere was only pushed."""
SURE = 0.95


@dataclass(frozen=True, eq=False)
class Landing:
    t: float
    card: Card | None
    player: Seat | None
    quad: Quad
    """In the pixels of the frame with which it was told."""


@dataclass(eq=False)
class _Told:
    quad: Quad
    belief: Belief
    track: Resting
    on_top: bool = True


class LandingWatcher:
    def __init__(self, reader: Reader, every_card: bool = False) -> None:
        """`every_card` is for learning a deck: it tells of backs too, and of no card while fingers are on it."""
        self._reader, self._every_card = reader, every_card
        self._size: tuple[int, int] | None = None
        self._told: list[_Told] = []
        self._waiting: dict[Resting, Seat | None] = {}
        """Cards at rest that have not been told of, with whose they seem to be."""
        self._done: set[Resting] = set()

    def watch(self, frame: Frame) -> list[Landing]:
        if frame.size != self._size:
            self._size, self._steadier, self._began = frame.size, Steadier(), frame.t
            self._motion = Motion(self._steadier.shot(frame))
            self._search = Search(self._reader, self._motion)
            self._arms = Arms(self._motion, {seat: np.array(way) for seat, way in TOWARDS.items()})
        shot = self._steadier.shot(frame)
        self._motion.update(shot)
        waiting = any(card not in self._done and card.seen_at - card.since < 2 * HELD_DOWN for card in self._wanted())
        if not self._search.update(shot, insist=waiting):
            return []
        faces = self._wanted()
        self._done &= set(faces)
        self._waiting = {card: player for card, player in self._waiting.items() if shot.t - card.seen_at < HELD_DOWN}
        self._waiting |= {
            card: self._player(card)
            for card in faces
            if card.count > 1 and card not in self._waiting and card not in self._done
        }
        landed = [card for card in self._waiting if self._has_landed(shot, card)]
        # In a fast game the next card may come before the fingers have left this one.
        buried = [
            card for card in self._waiting if card not in landed and any(self._buries(over, card) for over in landed)
        ]
        return [landing for card in buried + landed if (landing := self._tell(shot, card))]

    def _wanted(self) -> list[Resting]:
        return [card for card in self._search.cards if card.sighting.face_up or self._every_card]

    def _player(self, card: Resting) -> Seat | None:
        return (
            self._arms.card(card.outline, Clues(card.since - REST, card.since)).seat
            if card.since - self._began > REST
            else None
        )

    def _has_landed(self, shot: Shot, card: Resting) -> bool:
        seen, rested = card.sighting, shot.t - card.since
        place, margin = moved(seen.quad, shot.place), 0.15 * seen.height
        in_view = (
            card.seen_at == shot.t
            and seen.covered < 0.6
            and place.min() > -margin
            and (shot.frame.size - place).min() > -margin
        )
        unreadable = card.free and rested > UNREAD_AFTER and (seen.face > 0.98 or seen.back > 0.6)
        at_rest = rested > REST if card.free else rested > HELD_DOWN and not self._every_card
        return bool(in_view and at_rest and (unreadable or card.looks.belief.ranks.max() > SURE))

    def _buries(self, over: Resting, card: Resting) -> bool:
        read = card.looks.belief.confidence > SURE and card.looks.belief.same(over.looks.belief) < 0.02
        at_once = card.since + REST < over.since < card.seen_at + 2 * REST
        return read and at_once and quads.overlap(over.outline, card.outline) > 0.4 and not self._every_card

    def _tell(self, shot: Shot, card: Resting) -> Landing | None:
        """None if it is a card that was told of already, and has only been pushed or seen anew."""
        seen, belief, player = card.sighting, card.looks.belief, self._waiting.pop(card)
        self._done.add(card)
        for told in reversed(self._told):
            here = quads.apart(seen.quad, told.quad) < SAME_PLACE
            vanished = told.track.seen_at <= card.since and told.on_top
            pushed = vanished and (card.since - told.track.seen_at < PUSHED or quads.overlap(seen.quad, told.quad) > 0)
            same = told.belief.same(belief)
            exactly = quads.apart(seen.quad, told.quad) < SAME_PLACE / 5  # a card gone out of focus looks like a joker
            if (
                (exactly and belief.card == JOKER)
                or (here and (same > 0.02 or belief.ranks.max() < SURE))
                or (pushed and same > 0.3)
            ):
                told.quad, told.track, told.on_top = seen.quad, card, True
                return None
        for told in self._told:
            told.on_top &= quads.overlap(seen.quad, told.quad) < 0.5
        self._told = [*self._told[-120:], _Told(seen.quad, belief, card)]
        return Landing(card.since, belief.card, player, moved(seen.quad, shot.place))
