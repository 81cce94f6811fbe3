"""A video as a browser can play it, with the same times as the calls."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import av

from tablecam.capture.video import Video
from tablecam.capture.video_file import open_video
from tablecam.media.exports.video_writer import VideoWriter
from tablecam.record.catalog import PLAYABLE
from tablecam.storage.home import replacing


def ready(path: Path, folder: Path, damaged: bool) -> Path | None:
    """The video itself if it will do, or else the copy in the record's `folder` if that has been made.

    A browser stops for good at the first damage, so a `damaged` video is always copied.
    """
    if (folder / PLAYABLE).is_file():
        return folder / PLAYABLE
    with Video(path) as video:
        return path if not damaged and plays_everywhere(video) else None


def playable(path: Path, folder: Path, damaged: bool, done: Callable[[float], None] = lambda share: None) -> Path:
    """Makes the copy, if one is needed."""
    if found := ready(path, folder, damaged):
        return found
    copy = folder / PLAYABLE
    with Video(path) as video:
        # A key frame every second keeps stepping backwards quick.
        quality = {"preset": "superfast", "crf": "25", "g": "30"}
        with replacing(copy) as partial, VideoWriter(partial, video.size, video.rate, quality, sound_of=video) as film:
            film.add_all(video, done)
    return copy


def frame_times(path: Path) -> list[float]:
    """Of a playable video, without decoding it. A browser cannot tell where the next frame is."""
    container, stream = open_video(path)
    times = []
    with container, suppress(av.FFmpegError, IndexError):
        for packet in container.demux(stream):
            if packet.pts is not None and packet.pts >= 0 and packet.time_base:
                times.append(round(float(packet.pts * packet.time_base), 4))
    return sorted(times)


def plays_everywhere(video: Video) -> bool:
    """8-bit H.264 in MP4 or MOV that starts at zero: browsers differ on what a later start means."""
    container, stream = open_video(video.path)
    with container:
        codec = stream.codec_context
        usual = "mp4" in container.format.name and codec.name == "h264" and codec.pix_fmt in ("yuv420p", "yuvj420p")
    return usual and abs(video.origin) < 0.001
