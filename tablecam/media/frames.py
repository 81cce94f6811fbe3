"""Choosing the clearest frame of a stretch, and slowing frames down."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import cv2

from tablecam.capture.frame import Frame
from tablecam.media.crop import Strip
from tablecam.media.exports.video_writer import VideoWriter
from tablecam.media.proof import TimeRange
from tablecam.picture import Picture

BEFORE_CALL, AFTER_CALL = 1.2, 0.8
"""Seconds shown before and after a call: the reach, the landing, and the hand leaving."""
SLOWER = 4
"""How many times as long a replay lasts as what it shows."""
REPLAY_RATE = 30
"""The most frames that are shown of each second of the game."""
LONGEST_STEP = AFTER_CALL / SLOWER
"""Seconds of the game for which one frame is shown at most. A longer gap is a cut."""
FRUGAL = {"tune": "zerolatency", "x264-params": "threads=1"}
"""Options with which x264 holds no frames back. A live game makes its photo finish with the camera still running."""
RUN_UP = 0.1
"""Seconds before a stretch from which frames are looked at, to tell whether its first is still."""


class HasTime(Protocol):
    @property
    def t(self) -> float: ...


AnyFrame = TypeVar("AnyFrame", bound=HasTime)


@dataclass(frozen=True)
class Clip:
    frames: Sequence[Frame]
    strip: Strip | None = None
    """What they were cut by. Without one they show the whole table."""


class ClearestFrame(Generic[AnyFrame]):
    """Is offered frames in turn, and keeps that of a stretch in which the cards lie stillest and least covered.

    Of a stretch that has no frame, it keeps the nearest.
    """

    def __init__(self, stretch: TimeRange) -> None:
        self.best: AnyFrame | None = None
        self._start, self._end = stretch
        self._rating = (False, 0.0)
        self._previous: Picture | None = None

    def offer(self, shot: AnyFrame, cards: Callable[[AnyFrame], Picture]) -> None:
        """`cards` gives the part of it that matters."""
        rating = False, -abs(shot.t - self._start)
        if self._start - RUN_UP <= shot.t <= self._end:
            patch = cv2.resize(cards(shot), (24, 24), interpolation=cv2.INTER_AREA)
            motion = 0.0 if self._previous is None else float(cv2.absdiff(patch, self._previous).mean())
            self._previous = patch
            if shot.t >= self._start:
                # Paper is bright in all three channels, as no hand, sleeve or shadow is.
                rating = True, float(patch.min(axis=2).mean()) - 2 * motion
        if self.best is None or rating > self._rating:
            self.best, self._rating = shot, rating


def clearest(shots: Iterable[AnyFrame], stretch: TimeRange, cards: Callable[[AnyFrame], Picture]) -> AnyFrame:
    chooser = ClearestFrame[AnyFrame](stretch)
    for shot in shots:
        chooser.offer(shot, cards)
    assert chooser.best is not None, "there is a frame to choose"
    return chooser.best


def is_due(frame: Frame, shown: Sequence[Frame]) -> bool:
    """Whether it is late enough to follow those that are shown already."""
    return not shown or frame.t - shown[-1].t > 0.75 / REPLAY_RATE


def slow_motion(frames: Iterable[Frame], quality: Mapping[str, str]) -> bytes:
    """H.264 in MP4."""
    file, rest, shown = io.BytesIO(), iter(frames), 0.0
    latest = next(rest)
    with VideoWriter(file, latest.size, REPLAY_RATE / SLOWER, {**quality, **FRUGAL}) as film:
        film.add(latest, shown)
        for frame in rest:
            shown += min(frame.t - latest.t, LONGEST_STEP) * SLOWER
            film.add(latest := frame, shown)
    return file.getvalue()
