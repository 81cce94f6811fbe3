"""The table watcher: from frames to measurements. It knows no rule of any game, and decides nothing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from tablecam.capture.frame import Frame
from tablecam.measurements import Framing, Measurement, Shown, Sight, Tick, Trouble, Visit, dot, unit
from tablecam.picture import Quad
from tablecam.remarks import Remark
from tablecam.rules.seats import Seat
from tablecam.table.attention import LOOK_EVERY
from tablecam.table.check import CameraCheck
from tablecam.table.plane import HEIGHT, WIDTH, Plane, card_at, mapped
from tablecam.table.scene import Scene
from tablecam.table.shot import Shot
from tablecam.table.steady import Steadier
from tablecam.table.track import Track
from tablecam.table.trouble import TroubleWatch
from tablecam.table.turns import Turns
from tablecam.table.view import Advice, Marks, Outline, TableView
from tablecam.vision.reader import Reader

LOST_AFTER = 1.0
"""Seconds without a frame after which the camera counts as lost."""
CHECK_EVERY = 0.5
MOVED = 0.7
"""Centimetres by which a card must move to be told of again for that alone."""


class Watcher:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._marks, self._check = reader, Marks(), CameraCheck()
        self._turns: Turns | None = None
        self._numbers: Iterator[int] | None = None
        self._shot: Shot | None = None
        self._trouble: Trouble | None = None
        self._told: dict[int, Shown | Visit] = {}
        self._framed: tuple[Plane, Marks, tuple[float, ...], bool] | None = None
        self._checked = -math.inf
        self._poor = False
        self._most = (0, 0)
        """The most piles, and the most face-up ones, that have lain there at once."""
        self._notes: dict[str, Remark] = {}
        self._view: tuple[object, TableView] = None, TableView()

    @property
    def notes(self) -> list[Remark]:
        """What could not be seen well."""
        return list(self._notes.values())

    @property
    def too_small(self) -> bool:
        return self._check.hopeless

    def cause(self) -> Remark:
        """Why no game may have been seen, going by what was."""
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

    def miss(self, t: float) -> list[Measurement]:
        """No frame has come, and it is now `t`."""
        lost = self._shot is None or t - self._shot.t > LOST_AFTER
        return [*self._tell(t, Trouble.LOST), Tick(t)] if lost else []

    def watch(self, frame: Frame) -> list[Measurement]:
        t = frame.t
        self._check.count_frame(t)
        if self._shot and t - self._shot.t < LOOK_EVERY:
            return []
        upright = self._turns and self._turns.undone(frame)
        self._size = frame.size
        if upright is None:
            self._begin(frame)
        scene = self.scene
        self._shot = shot = self._steadier.shot(upright or frame)
        scene.motion.update(shot, learn=self._trouble not in (Trouble.DARK, Trouble.COVERED))
        trouble = self._troubles.check(shot, scene.motion, bool(scene.tracker.lying))
        if trouble is Trouble.COVERED and scene.gauge.shows_cards(shot):
            scene.motion.usual, trouble = shot.small, None
        told: list[Measurement] = []
        if trouble is None:
            changed = scene.see(shot)
            if t - self._checked >= CHECK_EVERY:
                self._look_over(shot)
            told += self._tell(t, Trouble.POOR if self._poor else None)
            told += self._framing(shot) + (self._news() if changed else [])
        elif self._troubles.lasting(t):
            told += self._tell(t, trouble)
        return [*told, Tick(t)]

    def view(self, piles: Sequence[complex], sides: Sequence[complex | None], seats: tuple[Seat, ...]) -> TableView:
        """How the piles at these places show in the picture, and what to change about the camera."""
        asked = self._checked, self._trouble, len(piles), sides, seats, self._marks
        if self._shot is None or asked == self._view[0]:
            return self._view[1]
        shot, scene = self._shot, self.scene
        outlines = tuple(self._outline(shot, self._pile_at(at)) for at in piles)
        there = [at for at in sides if at is not None and self._top_at(at)]
        beside = tuple(self._outline(shot, self._pile_at(at)) for at in there)
        row = outlines + beside if piles else tuple(self._outline(shot, track.quad) for track in self._row())
        cut = any(not -0.01 < value < 1.01 for pile in row for point in pile for value in point)
        advice = self._check.advice(*["out_of_view"] * cut, *["no_cards"] * (not scene.tracker.tracks))
        if self._trouble is Trouble.DARK:
            advice = (Advice("dark", Remark("dark")),)
        if piles:
            self._notes.update({each.topic: each.words for each in advice if each.topic != "no_cards"})
        view = TableView(
            outlines, beside, self._marks.seats or seats, advice, scene.mirrored, bool(scene.tracker.lying)
        )
        self._view = asked, view
        return view

    def pixels(self, quad: Quad) -> Quad:
        """An outline on the table, in the pixels of the latest frame as it came."""
        assert self._shot
        return np.array(self._outline(self._shot, quad), np.float32) * self._size

    def _begin(self, frame: Frame) -> None:
        self._turns, self._steadier, self._troubles = Turns(frame), Steadier(), TroubleWatch()
        # A resumed match has a new watcher and an old referee, so tracks are numbered by the clock.
        self._numbers = self._numbers or count(round(frame.t * 1000) + 1)
        self.scene = Scene(self._reader, Steadier().shot(frame), self._numbers)
        self._began, self._told, self._framed = round(frame.t, 3), {}, None

    def _tell(self, t: float, trouble: Trouble | None) -> list[Measurement]:
        if trouble is self._trouble:
            return []
        self._trouble = trouble
        return [Sight(t, trouble)]

    def _framing(self, shot: Shot) -> list[Measurement]:
        plane, marks, rim, mirrored = self.scene.plane, self._marks, self.scene.hands.rim, self.scene.mirrored
        if self._framed == (plane, marks, rim, mirrored):
            return []
        assert self._turns
        self._framed = plane, marks, rim, mirrored
        axes = plane.axes(self.scene.gauge.middle) * (-1 if mirrored else 1, 1)
        right, down = (complex(*np.round(axis / np.abs(axes).max(), 3).tolist()) for axis in axes)
        marked = self._turns.first(np.array(marks.piles).reshape(-1, 2)) * shot.frame.size
        places = mapped(marked, plane.to_table @ np.linalg.inv(shot.place)).tolist() if marks.piles else []
        piles, (width, height) = tuple(complex(round(x, 1), round(y, 1)) for x, y in places), shot.frame.size
        if mirrored:
            rim = tuple(rim[len(rim) // 2 - sector] for sector in range(len(rim)))
        return [Framing(self._began, right, down, piles, marks.seats, round(width / height, 3), rim)]

    def _news(self) -> list[Measurement]:
        """Each track that is new or has changed."""
        tracker, told = self.scene.tracker, self._told
        ended = [(track, gone) for track, gone in tracker.ended if track not in tracker.tracks]
        tracks = [*(track for track, _ in ended), *tracker.tracks]
        cards = [track.shown() for track in tracks if track.lying or track.number in told or track.belief.card]
        visits = self.scene.visits.told(tracker.tracks)
        news: list[Measurement] = []
        tracker.ended, self._told = [], {}
        letters = {track.number: track.belief.letter for track in tracks}
        tracked: list[Shown | Visit] = [*cards, *visits]
        for each in tracked:
            before = told.get(each.track)
            same = before and abs(before.at - each.at) < MOVED and before == replace(each, at=before.at)
            self._told[each.track] = before if before and same else each
            if not same:
                news.append(each)
                if isinstance(each, Shown):
                    self._check.count_reading(each, letters[each.track])
        return news + [gone for track, gone in ended if track.lying]

    def _look_over(self, shot: Shot) -> None:
        """Bring the camera check up to date."""
        self._checked, scene = shot.t, self.scene
        lying = scene.tracker.lying
        faces = [track for track in lying if track.face_up]
        # Cards that are too small to read never settle, and must be measured all the same.
        steady = [track for track in faces or lying if track.settled or not self._check.informed]
        if plain := [track for track in steady if scene.hands.over(track.quad) < 0.02]:
            card = plain[int(shot.t / CHECK_EVERY) % len(plain)]
            self._check.measure(shot.frame.luma, mapped(card.quad, shot.place @ scene.plane.to_picture))
        self._poor = bool(faces) and bool(self._check.limits_passed())
        self._most = max(self._most[0], len(lying)), max(self._most[1], len(faces))
        if scene.mirrored:
            self._notes["mirror"] = Remark("mirror")

    def _row(self) -> list[Track]:
        """The cards in line with two face-up ones. A row that the picture cuts may be taken for no game at all."""
        faces = [track.at for track in self.scene.tracker.lying if track.face_up]
        if len(faces) != 2 or abs(faces[1] - faces[0]) < WIDTH:
            return []
        across = 1j * unit(faces[1] - faces[0])
        still = [track for track in self.scene.tracker.tracks if track.stopped]
        return [track for track in still if abs(dot(track.at - faces[0], across)) < HEIGHT / 2]

    def _top_at(self, at: complex) -> Track | None:
        near = [track for track in self.scene.tracker.lying if abs(track.at - at) < WIDTH]
        return min(near, key=lambda track: abs(track.at - at), default=None)

    def _pile_at(self, at: complex) -> Quad:
        return top.quad if (top := self._top_at(at)) else card_at(np.array([at.real, at.imag]), np.eye(2))

    def _outline(self, shot: Shot, quad: Quad) -> Outline:
        assert self._turns
        fractions = self._turns.shown(mapped(quad, shot.place @ self.scene.plane.to_picture) / shot.frame.size)
        return tuple((round(x, 4), round(y, 4)) for x, y in fractions.tolist())
