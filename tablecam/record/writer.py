"""Writes a record's log, which one program at a time may do."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tablecam.calls.schema import Call, Correction
from tablecam.errors import BadInputError
from tablecam.home import make_folder, numbered
from tablecam.language import _
from tablecam.record.fingerprint import fingerprint, store_fingerprint
from tablecam.record.log import LOG, VERSION, games_folder, is_whole, stored_settings
from tablecam.record.roster import Lineup
from tablecam.referee import journal
from tablecam.remarks import Remark
from tablecam.settings import Settings
from tablecam.table.view import Marks, TableView

if TYPE_CHECKING:
    from tablecam.pipeline import Step

LOCK = ".lock"
TAIL = 1 << 16
"""Bytes that are read at a time, from the end, to find the last line."""


class Log:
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
    def create(cls, settings: Settings, source: str, video: Path | None = None) -> Self:
        """Begin a record in a new folder under `games/`. A `video` that is given stays where it is."""
        started = datetime.now().astimezone()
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
        self._append([{"record": head}])

    def steps(self, steps: Iterable["Step"]) -> None:
        lines: list[dict[str, Any]] = []
        for step in steps:
            lines += [{"measurement": journal.to_json(step.measurement)}, *_call_lines(step.calls)]
        self._append(lines)

    def correction(self, correction: Correction, calls: Iterable[Call]) -> list[dict[str, Any]]:
        """Returns the lines, for a `Record` that is open to `take`."""
        lines = [{"correction": journal.to_json(correction)}, *_call_lines(calls)]
        self._append(lines)
        return lines

    def finish(self, t: float, calls: Iterable[Call]) -> None:
        self._append([{"finish": t}, *_call_lines(calls)])

    def settings(self, settings: Settings, since: float = 0.0) -> None:
        """Another deck, or names for the play after `since`. The house rules change only by a correction."""
        self._append([{"settings": stored_settings(settings) | {"since": since}}])

    def players(self, *lineups: Lineup) -> None:
        """Puts right who played in these stretches of the game."""
        self._append([{"players": asdict(lineup)} for lineup in lineups])

    def video(self, path: Path) -> None:
        """The reviewed video has moved."""
        self._append([{"video": str(path.resolve())}])

    def view(self, view: TableView) -> None:
        self._append([{"view": {key: value for key, value in asdict(view).items() if key not in ("advice", "cards")}}])

    def marks(self, marks: Marks) -> None:
        self._append([{"marks": asdict(marks)}])

    def notes(self, notes: list[Remark]) -> None:
        self._append([{"notes": [asdict(note) for note in notes]}])

    def filming(self, wanted: bool) -> None:
        self._append([{"filming": wanted}])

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

    def _append(self, lines: list[dict[str, Any]]) -> None:
        if not lines:
            return
        texts = (json.dumps(line, separators=(",", ":"), default=_plain) for line in (*self._preface, *lines))
        rest = "".join(f"{text}\n" for text in texts).encode()
        length = self._file.seek(0, os.SEEK_END)
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError:
            # Half a line would spoil the next one that is written.
            with suppress(OSError):
                self._file.truncate(length)
            raise
        self._preface = []
        if any("call" in line for line in lines):
            os.fsync(self._file.fileno())


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """The sole right to change a record. The system takes it back if the program dies."""
    from filelock import FileLock, Timeout  # here, since a plain review changes no record

    if not folder.is_dir():
        raise BadInputError(
            _("The record {record} has been deleted or moved. `tablecam games` lists the others.", record=folder)
        )
    lock = FileLock(folder / LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BadInputError(
            _("The game {record} is still being played. End it first, or correct it at its table.", record=folder.name)
        ) from None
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


def _call_lines(calls: Iterable[Call]) -> list[dict[str, Any]]:
    return [{"call": call.to_json() | {"key": call.key}} for call in calls]
