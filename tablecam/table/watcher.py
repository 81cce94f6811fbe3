"""The table watcher: finds the piles, follows them through a round, and finds them again after a deal or a knock."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from tablecam.capture.frame import Frame
from tablecam.changes import Change, Landed, Opened, Reading, Sight, Tick, Trouble
from tablecam.picture import Array, Quad
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.table.check import WORDS, CameraCheck
from tablecam.table.deal import Deal
from tablecam.table.layout import Layout, arranged, speed_layout, spit_layout
from tablecam.table.look import reading
from tablecam.table.middle import Middle
from tablecam.table.motion import Motion
from tablecam.table.pile import Pile
from tablecam.table.search import Resting, Search
from tablecam.table.shot import Shot, moved
from tablecam.table.steady import Steadier
from tablecam.table.trouble import TroubleWatch
from tablecam.table.view import Advice, Marks, Outline, TableView
from tablecam.vision.reader import Reader

LOST_AFTER = 1.0
"""Seconds without a frame after which the camera counts as lost."""
SKIPPED = 0.35
"""Seconds between frames in which a card could land and be covered."""
ALREADY_THERE = 0.6
"""Piles that are face up within so many seconds of the first frame were in play before it."""
UNFLANKED = 0.5
"""Seconds for which face-up cards must rest to count as centre piles, where no side piles vouch for them."""
ALONE = 3.0
"""The same for a single card between two spit piles. There should be two, and a hand may be hiding the other."""
ABANDONED = 4.0
"""Seconds without a card after which the rest of the table is searched too."""
CHECK_EVERY = 0.5
SURE = 0.9


class Watcher:
    def __init__(self, house: HouseRules, reader: Reader) -> None:
        self._house, self._reader = house, reader
        self._marks = Marks()
        self._check = CameraCheck()
        self._size: tuple[int, int] | None = None
        self._numbers: Iterator[int] | None = None
        self._trouble: Trouble | None = None
        self._seats: tuple[Seat, ...] = ()
        self._middle: Middle | None = None
        self._deal: Deal | None = None
        self._along: Array | None = None
        self._t = self._checked = self._began = -np.inf
        self._active = -np.inf
        self._at_first: list[Array] = []
        """Where face-up cards lay as the picture began."""
        self._poor = False
        self._notes: dict[str, None] = {}
        self.view = TableView()

    @property
    def notes(self) -> list[str]:
        """What could not be seen well."""
        return list(self._notes)

    @property
    def too_small(self) -> bool:
        return self._check.hopeless

    def mark(self, marks: Marks) -> None:
        self._marks, self._middle, self._deal, self._along, self._began = marks, None, None, None, self._t

    def miss(self, t: float) -> list[Change]:
        """No frame has come, and it is now `t`."""
        return [*self._tell(t, Trouble.LOST), Tick(t)] if t - self._t > LOST_AFTER else []

    def watch(self, frame: Frame) -> list[Change]:
        t = frame.t
        if resized := frame.size != self._size:
            self._size, self._steadier, self._troubles, self._middle = frame.size, Steadier(), TroubleWatch(), None
        shot = self._steadier.shot(frame)
        if resized:
            self._begin(shot)
        blind = self._trouble in (Trouble.DARK, Trouble.COVERED)
        self._motion.update(shot, learn=not blind)
        self._check.count_frame(t)
        trouble = self._troubles.check(shot, self._motion, self._middle is not None)
        if trouble is Trouble.COVERED and blind and self._search.update(shot, CHECK_EVERY) and self._resting(t):
            self._motion.restart(shot)  # nothing covers the camera: it shows the table from somewhere else
            trouble = None
        changes: list[Change] = []
        if self._middle and (trouble or t - self._t > SKIPPED):
            self._middle.lose_sight(t)
        if trouble is None:
            changes += self._tell(t, Trouble.POOR if self._poor else None)
            changes += self._play(shot, self._middle) if self._middle else self._find(shot)
            if t - self._checked >= CHECK_EVERY or any(isinstance(change, Opened) for change in changes):
                self._look_over(shot)
                changes += self._tell(t, Trouble.POOR if self._poor else None)
        elif self._troubles.lasting(t):
            if trouble is Trouble.DARK:
                self.view = replace(self.view, advice=(Advice("dark", WORDS["dark"]),))
            changes += self._tell(t, trouble)
        self._t = t
        return [*changes, Tick(t)]

    def _begin(self, shot: Shot) -> None:
        self._motion = Motion(shot)
        self._search = Search(self._reader, self._motion)
        self._began, self._deal, self._along = shot.t, None, None
        # A resumed match has a new watcher and an old referee, so ids follow the clock.
        self._numbers = self._numbers or count(round(shot.t * 1000))

    def _tell(self, t: float, trouble: Trouble | None) -> list[Change]:
        if trouble is self._trouble:
            return []
        self._trouble = trouble
        return [Sight(t, trouble)]

    def _resting(self, t: float) -> list[Resting]:
        return [
            card
            for card in self._search.cards
            if card.count > 1 and card.missing_since is None and t - card.seen_at < 2
        ]

    def _layout(self, shot: Shot, face_up: bool = True) -> Layout | None:
        cards, size = self._resting(shot.t), np.array(shot.frame.size)
        if self._marks.piles:
            tops = [card for card in cards if card.sighting.face_up == face_up]
            points = (np.array(self._marks.piles) * size - shot.place[:, 2]) @ np.linalg.inv(shot.place[:, :2]).T
            marked = [
                card for card in tops if np.hypot(*(points - card.sighting.centre).T).min() < 0.6 * card.sighting.height
            ]
            if len(marked) != len(points):
                return None
            return arranged(marked, cards, None if len(marked) > 1 else np.array([1.0, 0]))
        if self._house.game == "spit":
            return spit_layout(cards, self._along) if face_up else None
        return speed_layout(cards, self._house.players, size, face_up)

    def _find(self, shot: Shot) -> list[Change]:
        if self._deal and (turned := self._deal.watch(shot)):
            return (
                self._open(self._deal.middle, turned.t, turned.tops, True, all(self._deal.middle.sides)) + turned.since
            )
        if (self._deal and self._deal.turning(shot.t)) or not self._search.update(shot):
            return []
        if shot.t - self._began <= ALREADY_THERE:
            self._at_first += [card.sighting.centre for card in self._search.cards if card.sighting.face_up]
        if (dealt := self._layout(shot, face_up=False)) and not (self._deal and self._deal.lies_as(dealt)):
            self._deal = Deal(self._watch_middle(dealt, shot.t))
        if (layout := self._layout(shot)) is None:
            return []
        t = max(pile.since for pile in layout.piles)
        vouched = all(layout.sides) if self._house.game == "speed" else len(layout.piles) == 2
        read = all(pile.looks.belief.confidence > SURE or pile.free for pile in layout.piles)
        if (dealt and not vouched) or shot.t - t < (0 if vouched and read else UNFLANKED * (1 + (not read))):
            return []
        if len(layout.piles) == 1 and all(layout.sides) and shot.t - t < ALONE:
            return []
        fresh = min(pile.since for pile in layout.piles) - self._began > ALREADY_THERE
        fresh &= all(np.hypot(*(layout.middle - place)) > layout.card_height for place in self._at_first)
        tops = tuple(reading(pile.looks.belief) for pile in layout.piles)
        return self._open(self._watch_middle(layout, shot.t), t, tops, fresh)

    def _watch_middle(self, layout: Layout, t: float) -> Middle:
        assert self._numbers
        seats = self._marks.seats or layout.seats(self._house.players)
        return Middle(self._reader, self._motion, self._house, layout, seats, self._numbers, t)

    def _open(
        self, middle: Middle, t: float, tops: tuple[Reading, ...], fresh: bool, dealt: bool = False
    ) -> list[Change]:
        self._middle, self._seats, self._along, self._active = middle, middle.seats, middle.layout.along, t
        self._deal, self._search.cards, self._at_first = None, [], []
        if middle.layout.mirrored:
            self._notes["The picture is a mirror image. Left and right are given as they were on the table."] = None
        return [Opened(t, tops, middle.seats, fresh, dealt)]

    def _play(self, shot: Shot, middle: Middle) -> list[Change]:
        changes = middle.watch(shot)
        for change in changes:
            if isinstance(change, Landed):
                self._active = shot.t
                self._check.count_reading(change)
        if any(pile.missing_since is not None for pile in middle.piles):
            self._search.update(shot)
            changes += [
                change for pile in middle.piles if pile.is_gone(shot.t) for change in self._look_for(pile, shot)
            ]
        elif (
            not (middle.played and all(middle.sides))
            and shot.t - self._active > ABANDONED
            and self._search.update(shot, CHECK_EVERY)
            and self._dealt_elsewhere(shot)
        ):
            changes += [change for pile in middle.piles for change in pile.clear()]
        if not any(pile.cards for pile in middle.piles):
            self._middle = None
            self._search.cards = [card for card in self._search.cards if shot.t - card.seen_at < CHECK_EVERY]
        return changes

    def _look_for(self, pile: Pile, shot: Shot) -> list[Change]:
        """A pile that has left its place was either pushed or gathered."""
        for card in self._resting(shot.t):
            if card.sighting.face_up and card.free and card.looks.belief.same(pile.cards[-1].looks.belief) > 0.5:
                pile.move_to(card.sighting.quad)
                return []
        return pile.clear()

    def _dealt_elsewhere(self, shot: Shot) -> bool:
        """Cards that were left lying face up must not hold the watcher's eye while a game is dealt beside them."""
        dealt = self._layout(shot, face_up=False)
        return dealt is not None and all(pile.free for pile in dealt.piles)

    def _look_over(self, shot: Shot) -> None:
        """Bring the camera check and the view up to date."""
        self._checked = shot.t
        size, seats, mirrored = np.array(shot.frame.size), self._marks.seats or self._seats, self.view.mirrored
        if self._middle:
            piles = [pile.outline for pile in self._middle.piles]
            sides = [side.quad for side in self._middle.sides if side and side.present]
            plain = [pile.outline for pile in self._middle.piles if pile.in_plain_view]
            mirrored = self._middle.layout.mirrored
        else:
            cards = self._resting(shot.t)
            layout = self._layout(shot, face_up=False)
            piles = [pile.sighting.quad for pile in layout.piles] if layout else []
            sides = [side.sighting.quad for side in layout.sides if side] if layout else []
            seats = self._marks.seats or (layout.seats(self._house.players) if layout else seats)
            free = sorted((card.sighting for card in cards if card.free), key=lambda seen: -seen.face)
            plain = [seen.quad for seen in free[:2]]
        if plain:
            self._check.measure(shot, plain[int(shot.t / CHECK_EVERY) % len(plain)])

        def outline(quad: Quad) -> Outline:
            return tuple((round(float(x), 4), round(float(y), 4)) for x, y in moved(quad, shot.place) / size)

        view = TableView(tuple(map(outline, piles)), tuple(map(outline, sides)), seats, (), mirrored)
        cut = any(
            not -0.01 < value < 1.01 for pile in view.piles + view.side_piles for point in pile for value in point
        )
        topics = ["out_of_view"] * cut + ["no_cards"] * (not self._middle and not self._search.cards)
        self.view = replace(view, advice=self._check.advice(*topics), cards="no_cards" not in topics)
        self._poor = self._middle is not None and bool(self._check.limits_passed())
        if self._middle:
            self._notes.update(dict.fromkeys(advice.words for advice in self.view.advice))
