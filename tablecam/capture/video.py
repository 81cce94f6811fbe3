"""A video file as upright frames with true times, read as far as it goes."""

import math
import queue
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Self

import av

from tablecam.capture.deinterlace import Deinterlacer
from tablecam.capture.frame import Frame
from tablecam.capture.upright import Upright
from tablecam.capture.video_file import open_video, refuse_oversize, stated_duration
from tablecam.words.errors import BadInputError
from tablecam.words.language import TerminalHint
from tablecam.words.remarks import Remark

DECODED_AHEAD = 4
"""Frames that are decoded ahead of a reader who is in no hurry."""
QUEUED_BATCHES, BATCH_PIXELS, LARGEST_BATCH = 3, 6 * 1280 * 720, 12
"""Play comes in bursts. With most of a second in hand, watching seldom waits for decoding between them."""
GAP = 1.5
"""Seconds without a picture that are worth a warning: a play can hide in them. Dropped frames are far shorter."""
MOST_WARNINGS = 10
"""A file that is damaged all over should not bury the result."""
ONE_THREAD_PIXELS = 1280 * 720
"""Up to this size one thread decodes faster than the table is watched, and more would only add work."""


class Video:
    """Iterating decodes on a second thread, from the start. One iteration at a time, please."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[Remark] = []
        self._reading: Generator[Frame, None, None] | None = None
        self._fields = 1
        self._container, self._stream = open_video(path)
        try:
            self._pictures = self._decode()
            self._ahead = list(islice(self._pictures, 2))
            self._check_start()
        except BaseException:
            self._container.close()
            raise
        first = self._ahead[0][0]
        self.origin = first.time or 0.0
        """The timestamp of the first frame, from which all times count."""
        self._upright = Upright(first, self._stream)
        self.size = self._upright.size
        """Of the first frame. A phone that is turned while it films gives frames of another shape from there on."""
        self.rate = float(self._stream.average_rate or self._stream.guessed_rate or 30) * self._fields
        """Frames a second as the file states it: a hint, since the times of the frames are the truth."""
        self.duration = stated_duration(self._container, self._stream, self.origin)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_reading()
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        return self.between(0.0, math.inf)

    def between(self, start: float, end: float) -> Iterator[Frame]:
        """The frames of one stretch, in seconds from the first frame."""
        self._reading = _read_ahead(self._stretch(start, end), DECODED_AHEAD)
        return self._reading

    def at_full_speed(self, prepare: Callable[[Frame], Frame]) -> Iterator[Frame]:
        """Every frame, for watching as fast as can be. Decoding runs far ahead, and its thread calls `prepare` too."""
        frames = map(prepare, self._stretch(0.0, math.inf))
        batch = min(LARGEST_BATCH, BATCH_PIXELS // math.prod(self.size)) or 1
        self._reading = _read_ahead(frames, QUEUED_BATCHES, batch)
        return self._reading

    def _stretch(self, start: float, end: float) -> Iterator[Frame]:
        self._stop_reading()
        if start > 0 or not self._ahead:
            self._seek(start)
        ahead, self._ahead = self._ahead, []
        return self._frames(chain(ahead, self._pictures), start, end)

    def _check_start(self) -> None:
        if not self._ahead:
            raise BadInputError("No picture in {path} can be decoded. Copy it from the camera again.", path=self.path)
        if len(self._ahead) == 1:
            raise BadInputError("{path} holds one picture, not a video.", path=self.path).adding(
                TerminalHint("For a photo, try `tablecam read`.")
            )
        refuse_oversize(self.path, self._ahead[0][0].width, self._ahead[0][0].height)

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.close()

    def _seek(self, t: float) -> None:
        with suppress(av.FFmpegError):
            self._container.seek(int((self.origin + t) / (self._stream.time_base or 1)), stream=self._stream)
            self._pictures = self._decode()
            self._ahead = list(islice(self._pictures, 1))
            landed = self._ahead[0][0].time if self._ahead else None
            if landed is not None and landed - self.origin <= t:
                return
        # Files without an index may refuse to seek, or overshoot.
        self._container.close()
        self._container, self._stream = open_video(self.path)
        self._pictures, self._ahead = self._decode(), []

    def _decode(self) -> Iterator[tuple[av.VideoFrame, bool]]:
        """Each whole picture, and whether damage came before it. `_broken` tells of damage after the last."""
        deinterlacer, damaged = Deinterlacer(), False
        for picture, after_damage in self._sound_pictures():
            self._fields = 2 if picture.interlaced_frame else 1
            if after_damage:
                yield from ((whole, False) for whole in deinterlacer.flush())
                damaged = True
            for whole in deinterlacer.push(picture):
                yield whole, damaged
                damaged = False
        yield from ((whole, damaged) for whole in deinterlacer.flush())

    def _sound_pictures(self) -> Iterator[tuple[av.VideoFrame, bool]]:
        codec = self._stream.codec_context
        if not codec.is_open and codec.width * codec.height > ONE_THREAD_PIXELS:
            codec.thread_type = "AUTO"
        self._broken = False
        for packet in self._packets():
            try:
                pictures = codec.decode(packet)
            except av.FFmpegError:
                self._broken = True
                continue
            for picture in pictures:
                # Until the next key frame a decoder patches damage with old pixels, which show cards that have gone.
                if picture.is_corrupt:
                    self._broken = True
                elif picture.key_frame or not self._broken:
                    picture.time_base = self._stream.time_base
                    yield picture, self._broken
                    self._broken = False

    def _packets(self) -> Iterator["av.Packet[av.VideoStream] | None"]:
        try:
            for packet in self._container.demux(self._stream):
                if packet.is_corrupt:
                    self._broken = True
                elif packet.size:
                    yield packet
        except (av.FFmpegError, IndexError):  # PyAV raises IndexError when damage looks like a new stream.
            self._broken = True
        yield None

    def _frames(self, pictures: Iterator[tuple[av.VideoFrame, bool]], start: float, end: float) -> Iterator[Frame]:
        origin, last = self.origin, None
        for picture, after_damage in pictures:
            expected = 0.0 if last is None else last + 1 / self.rate
            t = expected if picture.time is None else picture.time - origin
            if last is None:
                if after_damage and start == 0:
                    self._warn(Remark("damaged_start"))
            elif t <= last:
                # Joined recordings start their clock again. Anything less is two frames with one stamp.
                if last - t > GAP:
                    origin -= expected - t
                t = expected if last - t > GAP else last + 0.001
            elif after_damage:
                self._warn(Remark("damaged", {"start": _clock(last), "end": _clock(t)}))
            elif t - last > GAP:
                self._warn(Remark("gap", {"start": _clock(last), "end": _clock(t)}))
            if t > end:
                return
            last = t
            if t >= start:
                yield self._upright.frame(t, picture)
        self._check_end(last or 0.0)

    def _check_end(self, t: float) -> None:
        if self.duration and self.duration - t > GAP:
            self.warnings.append(Remark("cut_short", {"time": _clock(t), "length": _clock(self.duration)}))
        elif self._broken:
            self.warnings.append(Remark("broken_off", {"time": _clock(t)}))

    def _warn(self, warning: Remark) -> None:
        if len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(warning)
        elif len(self.warnings) == MOST_WARNINGS:
            self.warnings.append(Remark("more_damage"))


def _read_ahead(frames: Iterator[Frame], queued: int, batch: int = 1) -> Generator[Frame, None, None]:
    """The same frames, made on a second thread, which a `batch` wakes less often. Closing the generator ends it."""
    ready: queue.Queue[list[Frame] | Exception | None] = queue.Queue(queued)
    stop = threading.Event()

    def fill() -> None:
        ending: Exception | None = None
        try:
            while made := list(islice(frames, batch)):
                ready.put(made)
                if stop.is_set():
                    return
        except Exception as error:
            ending = error
        ready.put(ending)

    thread = threading.Thread(target=fill, name="decoder", daemon=True)
    thread.start()
    try:
        while (item := ready.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield from item
    finally:
        stop.set()
        while not ready.empty():
            ready.get()
        thread.join()


def _clock(t: float) -> str:
    minutes, tenths = divmod(round(t * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
