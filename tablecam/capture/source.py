"""What every live source of frames has in common."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from typing import Self

from tablecam.capture.frame import Frame


class Source(ABC):
    """Frames as they come. Their times are on the source's own clock, which starts anywhere."""

    name: str
    """For people, so it holds no password."""
    ended = False
    """Only a file ends. Anything else that stops may come back."""

    @abstractmethod
    def read(self, wait: float) -> Frame | None:
        """The next frame, or None if there is none within `wait` seconds. Call it on the main thread."""

    @abstractmethod
    def now(self) -> float: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Feed(Source):
    """A source that another thread fills. It drops old frames, so a slow reader never falls behind."""

    def __init__(self, kept: float = 0.0) -> None:
        """A frame waits to be read until one comes that is more than `kept` seconds newer."""
        self._kept = kept
        self._arrival = threading.Condition()
        self._waiting: deque[Frame] = deque()
        self._latest_time = -math.inf
        self._closed = threading.Event()

    def put(self, frame: Frame) -> None:
        with self._arrival:
            if frame.t > self._latest_time:
                self._latest_time = frame.t
                self._waiting.append(frame)
                while frame.t - self._waiting[0].t > self._kept:
                    self._waiting.popleft()
                self._arrival.notify_all()

    def read(self, wait: float) -> Frame | None:
        with self._arrival:
            return self._waiting.popleft() if self._arrival.wait_for(lambda: self._waiting, wait) else None

    def now(self) -> float:
        # Before Python 3.13 the monotonic clock of Windows ticks only every 16 ms.
        return time.perf_counter()

    def close(self) -> None:
        self._closed.set()
