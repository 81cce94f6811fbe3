"""A record's video: H.264 in fragments, each of which plays without the ones after it."""

import errno
import io
import math
import os
import queue
import shutil
import struct
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, cycle
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from tablecam.capture.frame import Frame
from tablecam.storage.home import append_whole

RECORDED_PIXELS = 1280 * 720
"""A larger picture is shrunk, so that encoding leaves the processor to the referee."""
LEAST_STEP = 1 / 45
"""Seconds between frames, so that a camera at 60 frames a second is recorded at 30."""
QUEUED_FRAMES = 15
"""If the encoder or the disk falls further behind, frames are left out: the calls must not wait."""
RESERVE = 100_000_000
"""Bytes of the disk that the video leaves free, for the log and for everything else on the computer."""
RETRY_WRITING_AFTER = 2.0
"""Seconds of the game between two attempts to go on, once the disk has refused the video."""
LARGEST_FRAGMENT = 1_200_000
"""Bytes: the encoder's whole buffer, and half a second more at its highest rate."""
RECORDED_TIME_BASE = Fraction(1, 1000)
MUXING = {
    # With `frag_discont` each fragment states its own time, so those of a resumed game can follow in the same file.
    "movflags": "empty_moov+default_base_moof+frag_discont+skip_trailer",
    "frag_duration": "500000",
    "flush_packets": "1",
    "use_editlist": "0",
    "avoid_negative_ts": "disabled",
}
ENCODING = {"preset": "ultrafast", "tune": "zerolatency", "crf": "27", "g": "60", "maxrate": "3M", "bufsize": "6M"}


@dataclass(frozen=True)
class RecordedVideo:
    """What an earlier sitting left in the file."""

    size: tuple[int, int]
    end: float


class AlteredError(Exception):
    """The file is not as tablecam left it, so it must be neither cut nor added to."""


def repair(path: Path) -> RecordedVideo | None:
    """Cut off a fragment that was being written when the program died. None if nothing has been filmed."""
    if not (path.exists() and path.stat().st_size):
        return None
    with path.open("rb") as file:
        boxes = list(_boxes(file))
    whole = max((end for kind, _, end in boxes if kind == b"mdat"), default=0)
    kinds = zip((kind for kind, _, _ in boxes), chain((b"ftyp", b"moov"), cycle((b"moof", b"mdat"))), strict=False)
    if not whole or any(kind != ours for kind, ours in kinds) or path.stat().st_size - whole > LARGEST_FRAGMENT:
        raise AlteredError
    try:
        with path.open("rb") as file:
            size, coding = _coding(file)
        blank = Frame.of(0.0, np.zeros((size[1], size[0], 3), np.uint8))
        if _coding(io.BytesIO(b"".join(_fragments(blank, (), _fitted(size), False)))) != (size, coding):
            raise AlteredError
        os.truncate(path, whole)
        with av.open(f"file:{path}") as container:
            return RecordedVideo(size, (container.duration or 0) / av.time_base)
    except (av.FFmpegError, IndexError, ZeroDivisionError) as error:
        raise AlteredError from error


def _coding(file: BinaryIO) -> tuple[tuple[int, int], object]:
    """A video's size, and all else that further fragments must have in common with it."""
    with av.open(file, "r") as container:
        stream = container.streams.video[0]
        codec = stream.codec_context
        return (codec.width, codec.height), (len(container.streams), stream.time_base, codec.extradata)


class VideoRecorder:
    """Encodes on a thread of its own. While that fails, `failure` says why, and the video gets a gap."""

    def __init__(self, path: Path, earlier: RecordedVideo | None = None) -> None:
        self.failure: Exception | None = None
        self._path = path
        self._size = earlier.size if earlier else None
        """That of the video in the file, once there is one."""
        self._latest = -math.inf
        self._frames: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="footage", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        if frame.t - self._latest >= LEAST_STEP and self._frames.qsize() < QUEUED_FRAMES:
            self._latest = frame.t
            self._frames.put(frame)

    def close(self) -> None:
        self._frames.put(None)
        self._thread.join()

    def _run(self) -> None:
        frames, retry_at = iter(self._frames.get, None), -math.inf
        for first in frames:
            if first.t < retry_at:
                continue
            try:
                self._require_room()
                size = self._size or _fitted(first.size)
                for fragment in _fragments(first, frames, size, follows=self._size is not None):
                    self._append(fragment)
                    self._size, self.failure = size, None
            except (OSError, av.FFmpegError) as error:
                self.failure, retry_at = error, first.t + RETRY_WRITING_AFTER

    def _append(self, fragment: bytes) -> None:
        """All of it or nothing, since no fragment could follow half of one."""
        self._require_room()
        with self._path.open("ab", buffering=0) as file:
            append_whole(file, fragment)

    def _require_room(self) -> None:
        if shutil.disk_usage(self._path.parent).free < RESERVE:
            raise OSError(errno.ENOSPC, "")


def _fragments(first: Frame, rest: Iterable[Frame], size: tuple[int, int], follows: bool) -> Iterator[bytes]:
    """If they are to `follow` others in a file, they come without its head."""
    muxed = _Muxed(headless=follows)
    with av.open(muxed, "w", format="mp4", options=MUXING) as container:
        stream = container.add_stream("libx264", rate=30, options=ENCODING)
        stream.codec_context.width, stream.codec_context.height = size
        stream.time_base = stream.codec_context.time_base = RECORDED_TIME_BASE
        stream.codec_context.thread_count = 1
        if not follows and first.t >= LEAST_STEP:
            # Readers count from the first frame, and the video's time must be that of the calls.
            container.mux(stream.encode(_picture(first, size, 0.0)))
        for frame in chain([first], rest):
            container.mux(stream.encode(_picture(frame, size, frame.t)))
            yield from muxed.take()
        container.mux(stream.encode())
    yield from muxed.take()


class _Muxed:
    """Collects FFmpeg's output, so that a failing disk fails in our code and not in the middle of its."""

    def __init__(self, headless: bool) -> None:
        self._bytes = bytearray()
        self._unwanted = (b"ftyp", b"moov") if headless else ()

    def write(self, data: bytes) -> int:
        self._bytes += data
        return len(data)

    def take(self) -> Iterator[bytes]:
        data = bytes(self._bytes)
        boxes = list(_boxes(io.BytesIO(data)))
        if any(kind == b"mdat" for kind, _, _ in boxes):
            del self._bytes[: boxes[-1][2]]
            yield b"".join(data[start:end] for kind, start, end in boxes if kind not in self._unwanted)


def _boxes(file: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    """The kind, start and end of each whole box at the top of an MP4 file."""
    length, start = file.seek(0, io.SEEK_END), 0
    while start + 8 <= length:
        file.seek(start)
        size, kind = struct.unpack(">I4s", file.read(8))
        if size < 8 or start + size > length:
            return
        yield kind, start, start + size
        start += size


def _fitted(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(RECORDED_PIXELS / (size[0] * size[1])))
    return round(size[0] * scale) // 2 * 2, round(size[1] * scale) // 2 * 2


def _picture(frame: Frame, size: tuple[int, int], t: float) -> av.VideoFrame:
    picture = av.VideoFrame.from_numpy_buffer(frame.fitted(size).packed(), format="yuv420p")
    picture.pts, picture.time_base = round(t / RECORDED_TIME_BASE), RECORDED_TIME_BASE
    return picture
