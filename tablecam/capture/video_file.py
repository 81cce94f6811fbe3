"""Opens a file as a video, or says what it is instead."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer

from tablecam.capture.ffmpeg import open_input
from tablecam.storage.home import reading
from tablecam.words.errors import BadInputError
from tablecam.words.language import TerminalHint

LARGEST_SIDE, LARGEST_AREA = 8192, 8192 * 4320
"""8K. No camera films a card game in more, and decoding it would take gigabytes."""

TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}
"""FFmpeg is willing to play text files as films of a terminal."""

SAMPLED_PACKETS = 30
"""Tracks are stored side by side, so among this many packets every moving one has several."""


def open_video(path: Path) -> tuple[InputContainer, av.VideoStream]:
    head = _head(path)
    try:
        container = _open(path)
    except av.FFmpegError as error:
        if head[4:8] == b"ftyp":
            raise BadInputError(
                "{path} is cut off or damaged: the index that ends an MP4 or MOV file is missing, and no picture "
                "can be read without it. Copy it from the camera again.",
                path=path,
            ) from error
        raise _no_video(path) from error
    try:
        return container, _picture_stream(path, container)
    except BadInputError:
        container.close()
        raise


def refuse_oversize(path: Path, width: int, height: int) -> None:
    if max(width, height) > LARGEST_SIDE or width * height > LARGEST_AREA:
        raise BadInputError(
            "{path} is {width}×{height}, which is above 8K. Export it at 4K or less; 720p is enough.",
            path=path,
            width=width,
            height=height,
        )


def stated_duration(container: InputContainer, stream: av.VideoStream, origin: float) -> float | None:
    """How long the file says that its pictures last. `origin` is the timestamp of the first."""
    if "matroska" in container.format.name:
        # Matroska states when a track ends, not how long it is.
        if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
            return int(tag[1]) * 3600 + int(tag[2]) * 60 + float(tag[3]) - origin
        return container.duration / av.time_base - origin if container.duration else None
    # FFmpeg shortens the duration of a cut-off AVI to fit the file. The count in its header stays true.
    ticks = stream.frames if container.format.name == "avi" else stream.duration
    return float(ticks * stream.time_base) if ticks and stream.time_base else None


def _open(path: Path) -> InputContainer:
    # With other protocols, a playlist could make FFmpeg fetch from the network.
    return open_input(f"file:{path}", {"protocol_whitelist": "file"})


def _head(path: Path) -> bytes:
    with reading(path):
        if path.is_dir():
            raise BadInputError("{path} is a folder. Name a video file.", path=path)
        if not path.exists():
            raise BadInputError(
                "{path} does not exist. Check the name, and put quotes round one with spaces.", path=path
            )
        with path.open("rb") as file:
            head = file.read(12)
    if not head:
        raise BadInputError("{path} is empty. Copy it from the camera again.", path=path)
    return head


def _picture_stream(path: Path, container: InputContainer) -> av.VideoStream:
    kind = container.format.name
    if kind in TEXT_FORMATS:
        raise _no_video(path)
    films = [each for each in container.streams.video if not each.disposition & av.stream.Disposition.attached_pic]
    if not films:
        if container.streams.audio:
            raise BadInputError("{path} has sound but no picture. Name a video of the table.", path=path)
        raise _no_video(path)
    stream = _first_moving(path, films) if len(films) > 1 else films[0]
    if stream.codec_context is None:
        raise BadInputError("{path} uses a video codec that cannot be decoded. Export it as H.264 in MP4.", path=path)
    if kind.startswith("image2") or (kind.endswith("_pipe") and kind != "jpeg_pipe"):
        raise BadInputError("{path} is a photo, not a video.", path=path).adding(
            TerminalHint("To read the cards in it, try `tablecam read`.")
        )
    refuse_oversize(path, stream.codec_context.width, stream.codec_context.height)
    return stream


def _first_moving(path: Path, tracks: list[av.VideoStream]) -> av.VideoStream:
    """A cover picture is often stored as an ordinary track, and only its single packet gives it away."""
    packets: Counter[int] = Counter()
    with suppress(av.FFmpegError, IndexError), _open(path) as sample:
        for packet in islice(sample.demux(*sample.streams.video), SAMPLED_PACKETS):
            packets[packet.stream_index] += packet.size > 0
    return next((track for track in tracks if packets[track.index] > 1), tracks[0])


def _no_video(path: Path) -> BadInputError:
    return BadInputError(
        "{path} is not a video, or its start is damaged. Name an MP4, MOV, MKV, WebM or AVI file.", path=path
    )
