"""The table watcher: from frames to measurements. It knows no rule of any game, and decides nothing."""

import math
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from tablecam.capture.frame import Frame
from tablecam.measurements import Framing, Measurement, Sight, Tick, Trouble, dot, unit
from tablecam.picture import Quad
from tablecam.rules.seats import Seat
from tablecam.table.camera_check import CLEAR_READING, CameraCheck
from tablecam.table.camera_trouble import TroubleDetector
from tablecam.table.plane import CARD_HEIGHT, CARD_WIDTH, card_at, mapped, middle
from tablecam.table.rotation import RotationTracker
from tablecam.table.search import HELD_SHARE
from tablecam.table.stabiliser import Stabiliser
from tablecam.table.stable_frame import StableFrame
from tablecam.table.top_view import CardFinder
from tablecam.table.tracker import TableTracker
from tablecam.table.view import Advice, Marks, Polygon, TableView
from tablecam.vision.reader import Reader
from tablecam.words.remarks import Remark

LOOK_EVERY = 0.06
"""The fewest seconds between looks. The pile network was trained on about fifteen looks a second."""
LOST_AFTER = 1.0
"""Seconds without a frame after which the camera counts as lost."""
CHECK_EVERY = 0.5


class Watcher:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._marks, self._check = reader, Marks(), CameraCheck()
        self._rotation: RotationTracker | None = None
        self._ids: Iterator[int] | None = None
        self._stable: StableFrame | None = None
        self._trouble: Trouble | None = None
        self._followed: Sequence[complex] = ()
        self._certain = False
        self._framed: tuple[CardFinder, Marks] | None = None
        self._checked = self._prepared = -math.inf
        self._poor = False
        self._most = (0, 0)
        """The most piles, and the most face-up ones, that have lain there at once."""
        self._notes: dict[str, Remark] = {}
        self._view: tuple[object, TableView] = None, TableView()

    @property
    def notes(self) -> list[Remark]:
        """Remarks on what could not be seen well."""
        return list(self._notes.values())

    @property
    def too_small(self) -> bool:
        return self._check.hopeless

    def cause(self) -> Remark:
        """The likeliest reason why no game was seen."""
        piles, faces = self._most
        if advice := self._check.advice(*["dark"] * (self._trouble is Trouble.DARK)):
            return advice[0].words
        if not piles:
            return Remark("no_card_seen")
        if not faces:
            return Remark("no_face_seen")
        return Remark("no_row_seen")

    def mark(self, marks: Marks) -> None:
        self._marks = marks

    def follow(self, piles: Sequence[complex], certain: bool) -> None:
        """Have the pile network watch these places from now on, and catch up on the last few seconds of a new one. They
        are `certain` once they are known to be the centre piles."""
        self._followed, self._certain = piles, certain

    def miss(self, t: float) -> list[Measurement]:
        """No frame has come, and it is now `t`."""
        lost = self._stable is None or t - self._stable.t > LOST_AFTER
        return [*self._sight(t, Trouble.LOST), Tick(t)] if lost else []

    def prepare(self, frame: Frame) -> Frame:
        """Make the small pictures that `watch` will want of this frame. A decoder's thread may do so ahead of time."""
        if frame.t - self._prepared >= LOOK_EVERY:
            self._prepared = frame.t
            _ = frame.thumbnail.texture, self._stable and self.table.history.halvings and frame.half
        return frame

    def watch(self, frame: Frame) -> list[Measurement]:
        t = frame.t
        self._check.count_frame(t)
        if self._stable and t - self._stable.t < LOOK_EVERY:
            return []
        upright = self._rotation and self._rotation.undone(frame)
        self._size = frame.size
        if upright is None:
            self._begin(frame)
        table = self.table
        self._stable = stable = self._stabiliser.stabilised(upright or frame)
        table.motion.update(stable, learn=self._trouble not in (Trouble.DARK, Trouble.COVERED))
        trouble = self._troubles.check(stable, table.motion, bool(table.places.lying))
        if trouble is Trouble.COVERED and table.plane_tracker.shows_cards(stable):
            table.motion.usual, trouble = stable.small, None
        if trouble:
            return [*(self._sight(t, trouble) if self._troubles.lasting(t) else ()), Tick(t)]
        sights: list[Measurement] = []
        if (gap := self._troubles.gap) is not None:
            sights += self._sight(gap, self._trouble if self._blind else Trouble.FROZEN)
            table.resume()
        news = table.see(stable, self._followed, self._certain)
        if t - self._checked >= CHECK_EVERY:
            self._update_check(stable)
        return [*sights, *self._sight(t, Trouble.POOR if self._poor else None), *self._framing(stable), *news, Tick(t)]

    @property
    def _blind(self) -> bool:
        return self._trouble not in (None, Trouble.POOR)

    def view(self, piles: Sequence[complex], sides: Sequence[complex | None], seats: tuple[Seat, ...]) -> TableView:
        """How the piles at these places show in the picture, and what to change about the camera."""
        asked = self._checked, self._trouble, len(piles), sides, seats, self._marks
        if self._stable is None or asked == self._view[0]:
            return self._view[1]
        stable, table = self._stable, self.table
        outlines = tuple(self._outline(stable, self._pile_at(at)) for at in piles)
        there = [at for at in sides if at is not None and table.places.near(at)]
        beside = tuple(self._outline(stable, self._pile_at(at)) for at in there)
        row = outlines + beside if piles else tuple(self._outline(stable, quad) for quad in self._row())
        cut = any(not -0.01 < value < 1.01 for pile in row for point in pile for value in point)
        advice = self._check.advice(*["out_of_view"] * cut, *["no_cards"] * (not table.places.lying))
        if self._trouble is Trouble.DARK:
            advice = (Advice("dark", Remark("dark")),)
        if piles:
            self._notes.update({each.topic: each.words for each in advice if each.topic != "no_cards"})
        view = TableView(
            outlines, beside, self._marks.seats or seats, advice, table.finder.mirrored, bool(table.places.lying)
        )
        self._view = asked, view
        return view

    def pixels(self, quad: Quad) -> Quad:
        """An outline on the table, in the pixels of the latest frame as it came."""
        assert self._stable
        return np.array(self._outline(self._stable, quad), np.float32) * self._size

    def _begin(self, frame: Frame) -> None:
        self._rotation, self._stabiliser, self._troubles = RotationTracker(frame), Stabiliser(), TroubleDetector()
        # A resumed match has a new watcher and an old referee, so ids start from the time, to stay unique.
        self._ids = self._ids or count(round(frame.t * 1000) + 1)
        self.table = TableTracker(self._reader, Stabiliser().stabilised(frame), self._ids)
        self._began, self._framed = round(frame.t, 3), None
        self.follow((), certain=False)

    def _sight(self, t: float, trouble: Trouble | None) -> list[Measurement]:
        if trouble is self._trouble:
            return []
        self._trouble = trouble
        return [Sight(t, trouble)]

    def _framing(self, stable: StableFrame) -> list[Measurement]:
        finder, marks = self.table.finder, self._marks
        if self._framed == (finder, marks):
            return []
        assert self._rotation
        self._framed, plane, mirrored = (finder, marks), finder.plane, finder.mirrored
        axes = plane.axes(self.table.plane_tracker.middle) * (-1 if mirrored else 1, 1)
        right, down = (complex(*np.round(axis / np.abs(axes).max(), 3).tolist()) for axis in axes)
        marked = self._rotation.first(np.array(marks.piles).reshape(-1, 2)) * stable.frame.size
        places = mapped(marked, plane.to_table @ np.linalg.inv(stable.place)).tolist() if marks.piles else []
        piles, (width, height) = tuple(complex(round(x, 1), round(y, 1)) for x, y in places), stable.frame.size
        lean = complex(np.round((plane.camera - complex(*self.table.plane_tracker.middle)) / plane.height, 2))
        return [Framing(self._began, right, down, piles, marks.seats, round(width / height, 3), lean)]

    def _update_check(self, stable: StableFrame) -> None:
        """Bring the camera check up to date."""
        self._checked, table = stable.t, self.table
        tops = table.tops
        faces = {number: card for number, card in tops.items() if card.face_up}
        # Only a card that is in plain view just now can be measured.
        legible = [card for card in faces.values() if card.belief.confidence > CLEAR_READING]
        cards = legible or [*(faces or tops).values()]
        if plain := [card.quad for card in cards if card.fingers < HELD_SHARE and table.shows(card)]:
            quad = plain[int(stable.t / CHECK_EVERY) % len(plain)]
            self._check.measure(stable.frame.luma, mapped(quad, table.finder.to_frame(stable)))
        # Once piles are followed, only their tops count: a fan that is held beside them reads badly in any deck.
        for number, card in faces.items():
            if not table.trackers or any(card is tracker.top for tracker in table.trackers):
                self._check.count_reading(number, card.belief)
        self._poor = bool(faces) and self._check.informed and bool(self._check.limits_passed())
        self._most = max(self._most[0], len(tops)), max(self._most[1], len(faces))
        if table.finder.mirrored:
            self._notes["mirror"] = Remark("mirror")

    def _row(self) -> list[Quad]:
        """The cards in line with two face-up ones. They show a cut-off row, which the referee may not find at all."""
        lying = self.table.places.lying
        faces = [place.at for place in lying if place.card.face_up]
        if len(faces) != 2 or abs(faces[1] - faces[0]) < CARD_WIDTH:
            return []
        across = 1j * unit(faces[1] - faces[0])
        return [place.card.quad for place in lying if abs(dot(place.at - faces[0], across)) < CARD_HEIGHT / 2]

    def _pile_at(self, at: complex) -> Quad:
        near = [card.quad for card in self.table.tops.values() if abs(middle(card.quad) - at) < CARD_WIDTH]
        return min(near, key=lambda quad: abs(middle(quad) - at), default=card_at(at))

    def _outline(self, stable: StableFrame, quad: Quad) -> Polygon:
        assert self._rotation
        fractions = self._rotation.shown(mapped(quad, self.table.finder.to_frame(stable)) / stable.frame.size)
        return tuple((round(x, 4), round(y, 4)) for x, y in fractions.tolist())
