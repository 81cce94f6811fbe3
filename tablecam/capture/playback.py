"""A video file, delivered at its own pace as a camera would."""

import math
import time
from pathlib import Path

from tablecam.capture.frame import Frame
from tablecam.capture.source import Source
from tablecam.capture.video import Video

MOST_LAG = 1.0
"""Seconds that a slow reader may fall behind before frames are dropped. A short hitch then changes no call."""
LAST_MOMENT = 1.0
"""Seconds before its end from which a video counts as played."""


class Playback(Source):
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.video = Video(path)
        self._frames = iter(self.video)
        self._next = next(self._frames, None)
        self._origin: float | None = None

    def read(self, wait: float) -> Frame | None:
        if self._origin is None:
            self._origin = time.perf_counter() - self.now()
        stale = self.now() - MOST_LAG
        while self._next and self._next.t < stale:
            self._next = next(self._frames, None)
        frame = self._next
        if frame is None:
            self.ended = True
            return None
        early = frame.t - self.now()
        if early > 0:
            time.sleep(min(early, wait))
        if early > wait:
            return None
        self._next = next(self._frames, None)
        return frame

    def now(self) -> float:
        if self._origin is None:
            return self._next.t if self._next else 0.0
        return time.perf_counter() - self._origin

    def skip_to(self, t: float) -> bool:
        """Returns whether it did. A video that was played to its end starts again."""
        if t > (self.video.duration or 0.0) - LAST_MOMENT:
            return False
        self._frames = self.video.between(t, math.inf)
        self._next, self._origin = next(self._frames, None), None
        return True

    def hold(self) -> None:
        """Stand still until the next `read`, as no camera can."""
        self._origin = None

    def close(self) -> None:
        self.video.__exit__()
