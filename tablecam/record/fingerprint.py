"""Knowing a video again by its content, wherever it lies and whatever it is called."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

SOURCE, FILMED = "source.json", "filmed.json"
"""The files that tell of the video which a record was made from, and of a live record's own once it is deleted."""
VERSION = 1
SAMPLE = 1 << 18
"""Bytes read from each end of a video. Reading all of it would take as long as copying it."""


def fingerprint(video: Path) -> str | None:
    """None if it cannot be read."""
    with suppress(OSError):
        size = video.stat().st_size
        with video.open("rb") as file:
            head = file.read(SAMPLE)
            file.seek(max(0, size - SAMPLE))
            return f"{size}:{hashlib.sha256(head + file.read(SAMPLE)).hexdigest()}"
    return None


def store_fingerprint(folder: Path, mark: str, file: str = SOURCE) -> None:
    size, ends = mark.split(":")
    (folder / file).write_text(json.dumps({"version": VERSION, "bytes": int(size), "ends": ends}), encoding="utf-8")


def stored_fingerprint(folder: Path, file: str = SOURCE) -> str | None:
    """That of the video which a record was made from. A live record has none."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads((folder / file).read_bytes())
        return f"{stored['bytes']}:{stored['ends']}"
    return None
