"""Which videos and records a review reads."""

import os
from pathlib import Path

from tablecam.record.catalog import LAST, find_record
from tablecam.record.log import LOG, games_folder
from tablecam.storage.home import reading
from tablecam.storage.outputs import is_stamped
from tablecam.words.errors import BadInputError

VIDEO_SUFFIXES = {
    ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".3gp", ".mpg", ".mpeg", ".wmv", ".ogv",
    ".flv", ".mjpg", ".mjpeg",
}  # fmt: skip
ANNOTATED = ".annotated.mp4"


def is_record(path: Path) -> bool:
    return os.path.isfile(path / LOG)  # noqa: PTH113  (pathlib raises for a folder that may not be read)


def named_source(path: Path) -> Path:
    """A record may be named by its log, by its name in the list, or as `last`. A file of that name comes first."""
    if path.name == LOG and path.is_file():
        return path.parent
    bare = str(path) == path.name and not os.path.lexists(path)
    return find_record(path.name) if bare and (path.name == LAST or is_record(games_folder() / path)) else path


def sources_in(paths: list[Path]) -> list[Path]:
    """Each video and record that is named, or that lies directly in a folder that is named."""
    sources = []
    for path in map(named_source, paths):
        if is_record(path) or not path.is_dir():
            sources.append(path)
        elif found := _contents(path):
            sources += found
        elif len(paths) == 1:
            raise BadInputError("{folder} is no game record, and holds no video. Name a video file.", folder=path)
        else:
            sources.append(path)
    return list(dict.fromkeys(sources))


def _contents(folder: Path) -> list[Path]:
    with reading(folder):
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name.casefold())
    # Hidden files include the `._` twins that a Mac leaves on a memory card.
    shown = [entry for entry in entries if not entry.name.startswith(".")]
    return [entry for entry in shown if is_record(entry) or _is_footage(entry)]


def _is_footage(path: Path) -> bool:
    """Not what an earlier review wrote beside it."""
    return path.suffix.lower() in VIDEO_SUFFIXES and not (path.name.endswith(ANNOTATED) or is_stamped(path, "clip"))
