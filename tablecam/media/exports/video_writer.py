"""Writes frames as H.264 in MP4, the one kind of video that every browser and phone plays."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, Self

import av
import numpy as np

from tablecam.capture.chapters import Chapters
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.capture.video_file import open_video

TIME_BASE = Fraction(1, 90_000)
COPIED_SOUND = ("aac", "mp3", "mp3float", "opus")
"""What MP4 can hold as it is. Other sound is left out."""


class VideoWriter:
    def __init__(
        self,
        target: Path | BinaryIO,
        size: tuple[int, int],
        rate: float,
        quality: Mapping[str, str],
        sound_of: Video | None = None,
    ) -> None:
        """`quality` holds options of x264. `rate` only guides it: every frame keeps its own time."""
        if isinstance(target, Path):
            self._file = av.open(f"file:{target}", "w", "mp4", container_options={"movflags": "faststart"})
        else:
            self._file = av.open(target, "w", "mp4")
        # A browser's WebM claims a thousand frames a second.
        usual = Fraction(min(rate, 60)).limit_denominator(1001)
        self._stream = self._file.add_stream("libx264", usual, {"preset": "veryfast", **quality})
        self._size = self._stream.codec_context.width, self._stream.codec_context.height = size
        self._stream.time_base = self._stream.codec_context.time_base = TIME_BASE
        self._stream.codec_context.thread_type = "FRAME"
        self._stream.codec_context.colorspace = 6  # BT.601, as a Frame is
        self._last = -1
        self._sound = _Sound(sound_of, self._file) if sound_of else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._sound:
            self._sound.close()
        if error is None:
            self._file.mux(self._stream.encode(None))
            self._file.close()
        else:
            with suppress(av.FFmpegError):
                self._file.close()

    def add(self, frame: Frame, t: float) -> None:
        frame = frame.fitted(self._size)
        planes = np.concatenate([frame.luma.ravel(), frame.u.ravel(), frame.v.ravel()])
        picture = av.VideoFrame.from_ndarray(planes.reshape(-1, frame.size[0]), "yuv420p")
        picture.pts = self._last = max(self._last + 1, round(t / TIME_BASE))
        picture.time_base = TIME_BASE
        self._file.mux(self._stream.encode(picture))
        if self._sound:
            self._sound.copy_until(t)

    def add_all(self, video: Video | Chapters, done: Callable[[float], None]) -> None:
        """`done` is told the share of the video that has been written."""
        for frame in video:
            self.add(frame, frame.t)
            done(frame.t / video.duration if video.duration else 0.0)


class _Sound:
    """A video's sound track, copied into a film on the frames' clock."""

    def __init__(self, video: Video, film: av.container.OutputContainer) -> None:
        self._source, _ = open_video(video.path)
        self._film = film
        self._times: Iterator[float] = iter(())
        self._reached = -1.0
        track = next(iter(self._source.streams.audio), None)
        if track and track.codec_context and track.codec_context.name in COPIED_SOUND:
            self._times = self._copy(track, film.add_stream_from_template(track), video.origin)

    def copy_until(self, t: float) -> None:
        while self._reached < t:
            self._reached = next(self._times, float("inf"))

    def close(self) -> None:
        self._source.close()

    def _copy(self, track: av.AudioStream, copy: av.AudioStream, origin: float) -> Iterator[float]:
        last = -1
        # Sound that breaks off is no reason to lose the picture.
        with suppress(av.FFmpegError, IndexError):
            for packet in self._source.demux(track):
                if packet.pts is None or packet.time_base is None:
                    continue
                stamp = packet.pts - round(origin / packet.time_base)
                if stamp > last:
                    t = float(stamp * packet.time_base)
                    packet.pts = packet.dts = last = stamp
                    packet.stream = copy
                    self._film.mux(packet)
                    yield t
