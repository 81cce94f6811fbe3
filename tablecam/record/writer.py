"""Writes a record's log, which one program at a time may do."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from tablecam.record.fingerprint import fingerprint, store_fingerprint
from tablecam.record.lines import VERSION, LogSink, stored_settings
from tablecam.record.log import LOG, games_folder, is_whole
from tablecam.storage.home import append_whole, make_folder, numbered
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message, TerminalHint

LOCK = ".lock"
TAIL = 1 << 16
"""Bytes that are read at a time, from the end, to find the last line."""


class Log(LogSink):
    """Appends to a record. Calls are on the disk when a method returns; one that cannot write raises OSError."""

    def __init__(self, folder: Path) -> None:
        """Go on with the log in `folder`, after its last whole line. BadInputError if another program writes it."""
        self.folder = folder
        with ExitStack() as held:
            held.enter_context(claimed(folder))
            self._file = held.enter_context((folder / LOG).open("a+b", buffering=0))
            self._file.seek(0)
            current = self._file.read(TAIL).startswith(b'{"record":{"version":%d,' % VERSION)
            self._preface = [] if current else [{"version": VERSION}]
            """What is added to an older log says where it begins."""
            last = self._unfinished_line()
            if is_whole(last):
                self._file.write(b"\n")
            elif last:
                self._file.truncate(self._file.seek(-len(last), os.SEEK_END))
            self._held = held.pop_all()

    @classmethod
    def create(
        cls, settings: Settings, source: str, video: Path | None = None, started: datetime | None = None
    ) -> Self:
        """Begin a record in a new folder under `games/`. A `video` that is given stays where it is."""
        started = started or datetime.now().astimezone()
        folder = _new_folder(started.strftime("%Y-%m-%d-%H%M%S"))
        with ExitStack() as failure:
            failure.callback(shutil.rmtree, folder, ignore_errors=True)
            log = cls(folder)
            failure.callback(log.close)
            log.begin(started, settings, source, video)
            if mark := video and fingerprint(video):
                store_fingerprint(folder, mark)
            failure.pop_all()
        return log

    def begin(self, started: datetime, settings: Settings, source: str, video: Path | None = None) -> None:
        """Write the first line, in place of all that the log held."""
        head = {
            "version": VERSION,
            "started": started.isoformat(timespec="milliseconds"),
            "source": source,
            "video": video and str(video.resolve()),
            "settings": stored_settings(settings),
        }
        self._file.truncate(0)
        self._preface = []
        self.append([{"record": head}])

    def close(self) -> None:
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unfinished_line(self) -> bytes:
        start, text = self._file.seek(0, os.SEEK_END), b""
        while start and b"\n" not in text:
            end, start = start, self._file.seek(max(0, start - TAIL))
            text = self._file.read(end - start) + text
        return text.rpartition(b"\n")[2]

    def append(self, lines: Sequence[dict[str, Any]]) -> None:
        """All or none: half a line would spoil the next one, and a whole one would be written twice."""
        if not lines:
            return
        texts = (json.dumps(line, separators=(",", ":"), default=_plain) for line in (*self._preface, *lines))
        sync = any("call" in line or "scoresheet" in line for line in lines)
        append_whole(self._file, "".join(f"{text}\n" for text in texts).encode(), sync)
        self._preface = []


class StillPlayedError(BadInputError):
    """A table is writing this record."""

    def __init__(self, record: str) -> None:
        super().__init__(
            Message(
                "The game {record} is still being played. End its evening first, or correct it at its table.",
                record=record,
            )
        )
        self.record = record


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """The sole right to change a record. The system takes it back if the program dies."""
    from filelock import FileLock, Timeout  # here, since a plain review changes no record

    if not folder.is_dir():
        raise BadInputError("The record {record} has been deleted or moved.", record=folder).adding(
            TerminalHint("`tablecam games` lists the others.")
        )
    lock = FileLock(folder / LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StillPlayedError(folder.name) from None
    try:
        yield
    finally:
        lock.release()


def _plain(number: Any) -> Any:
    """NumPy's numbers, which find their way into outlines and confidences, as Python's."""
    return number.item()


def _new_folder(name: str) -> Path:
    make_folder(games_folder())
    for folder in numbered(games_folder(), name):
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
