"""Chapters as one video file, so that a record, its pictures and its exports know of only one."""

import errno
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer

from tablecam.capture.chapters import Chapters
from tablecam.capture.video_file import open_video
from tablecam.media.exports.anonymous import FAITHFUL
from tablecam.media.exports.video_writer import COPIED_SOUND, VideoWriter
from tablecam.record.video_recorder import RESERVE
from tablecam.storage.home import writing

REPEATABLE = {"fflags": "+bitexact"}
"""The same chapters give the same bytes, by which their record is found again."""


def write_joined(paths: Sequence[Path], target: Path, done: Callable[[float], None] = lambda share: None) -> None:
    """A camera's own chapters are copied as they are. Files that differ are encoded anew, without their sound."""
    chapters = Chapters(paths)
    with writing(target.parent):
        if shutil.disk_usage(target.parent).free - RESERVE < sum(path.stat().st_size for path in paths):
            raise OSError(errno.ENOSPC, "")
        if len(kinds := set(map(_kind, paths))) == 1 and None not in kinds:
            # PyAV raises ValueError for a codec that MP4 cannot hold, and IndexError for some damage.
            with suppress(av.FFmpegError, ValueError, IndexError):
                _copy(paths, target, lambda t: done(t / (chapters.duration or 1)))
                return
        with VideoWriter(target, chapters.size, chapters.rate, FAITHFUL) as film:
            film.add_all(chapters, done)


def _tracks(container: InputContainer, picture: av.VideoStream) -> list[av.VideoStream | av.AudioStream]:
    sounds = [
        each for each in container.streams.audio if each.codec_context and each.codec_context.name in COPIED_SOUND
    ]
    return [picture, *sounds[:1]]


def _kind(path: Path) -> tuple[object, ...] | None:
    """What files must share for one's packets to follow another's. None if that cannot be told from the file's head."""
    container, picture = open_video(path)
    with container, suppress(av.FFmpegError, StopIteration):
        if "mp4" in container.format.name:
            turn = next(container.decode(picture)).side_data.get("DISPLAYMATRIX")
            codecs = [(each.codec_context.name, each.codec_context.extradata) for each in _tracks(container, picture)]
            return (*codecs, picture.codec_context.width, picture.codec_context.height, turn and bytes(turn))
    return None


def _copy(paths: Sequence[Path], target: Path, reached: Callable[[float], None]) -> None:
    """Raises ValueError for a file that was trimmed with an edit list: its hidden pictures would show."""
    with av.open(f"file:{target}", "w", "mp4", container_options=REPEATABLE) as joined:
        copies: list[av.stream.Stream] = []
        end = Fraction(0)
        written: dict[int, Fraction] = {}
        for path in paths:
            container, picture = open_video(path)
            with container:
                tracks = _tracks(container, picture)
                copies = copies or [joined.add_stream_from_template(track) for track in tracks]
                usual = 1 / (picture.average_rate or Fraction(30))
                shift = end - (picture.start_time or 0) * (picture.time_base or 1)
                for packet in container.demux(*tracks):
                    if packet.pts is None or packet.dts is None or packet.time_base is None:
                        continue
                    track, tick = [each.index for each in tracks].index(packet.stream_index), packet.time_base
                    packet.pts += round(shift / tick)
                    packet.dts += round(shift / tick)
                    overlaps = packet.dts * tick <= written.get(track, -float("inf"))
                    if track == 0:
                        if packet.is_discard or packet.is_corrupt or overlaps:
                            raise ValueError(f"{path} cannot be copied")
                        lasts = packet.duration * tick if packet.duration else usual
                        end = max(end, packet.pts * tick + lasts)
                        reached(float(end))
                    elif overlaps:  # Sound starts a little before its chapter's picture, and ends a little after.
                        continue
                    written[track] = packet.dts * tick
                    packet.stream = copies[track]
                    joined.mux(packet)
