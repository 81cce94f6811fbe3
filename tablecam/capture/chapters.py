"""One recording that a camera has split into several files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.capture.video_file import open_video
from tablecam.words.errors import BadInputError

NUMBERED = [
    re.compile(name, re.IGNORECASE)
    for name in (r"(G[HX])\d\d(\d{4})\.MP4", r"(?:GOPR|GP\d\d)(\d{4})\.MP4", r"DJI_(\d{4})_\d{3}\.(MP4|MOV)")
]
"""How GoPro and DJI name their chapters. The groups are what those of one recording share."""
SEAM = 1.0
"""Seconds by which one chapter's end and the next one's start may differ: files state their time in whole seconds."""


class Chapters:
    """Like a `Video`, with times that run on from one file to the next. Each file is checked at once."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        facts = []
        for path in paths:
            with Video(path) as video:
                facts.append((video.size, video.rate, video.duration or 0.0))
        self.size, self.rate, _first = facts[0]
        self.duration = sum(duration for _size, _rate, duration in facts)

    def __iter__(self) -> Iterator[Frame]:
        start = 0.0
        for path in self.paths:
            with Video(path) as video:
                last = 0.0
                for frame in video:
                    last = frame.t
                    yield replace(frame, t=start + frame.t)
                # What is missing from the end of a chapter that was cut off stays a gap.
                start += max(last + 1 / video.rate, video.duration or 0.0)


def chapters_among(paths: Sequence[Path]) -> list[Path]:
    """Files that plainly are one recording, in order. They are among these, or numbered beside one of them."""
    for path in filter(Path.is_file, paths):
        if len(numbered := _numbered_with(path)) > 1:
            return numbered
    run: list[Path] = []
    for (_start, end, earlier), (start, _end, later) in pairwise(sorted(filter(None, map(_span, paths)))):
        if abs(start - end) <= SEAM:
            run = [*(run or [earlier]), later]
        elif run:
            break
    return run


def _numbered_with(path: Path) -> list[Path]:
    for pattern in NUMBERED:
        if own := pattern.fullmatch(path.name):
            with suppress(OSError):
                named = (pattern.fullmatch(each.name) for each in sorted(path.parent.iterdir()))
                return [path.with_name(each[0]) for each in named if each and each.groups() == own.groups()]
    return []


def _span(path: Path) -> tuple[float, float, Path] | None:
    """From when to when it says that it was filmed."""
    with suppress(BadInputError, KeyError, ValueError, OverflowError, OSError), open_video(path)[0] as container:
        start = datetime.fromisoformat(container.metadata["creation_time"]).timestamp()
        return (start, start + container.duration / 1e6, path) if container.duration else None
    return None
