"""A game's record: a folder around one append-only log, in which each line is a JSON object with a single key."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self

from tablecam.changes import Tick
from tablecam.errors import BadInputError
from tablecam.home import home
from tablecam.referee import journal
from tablecam.referee.calls import Call, Correction
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.settings import Settings
from tablecam.table.view import Marks, Outline, TableView

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

if TYPE_CHECKING:
    from tablecam.pipeline import Step

VERSION = 1
LOG = "log.jsonl"
VIDEO = "video.mp4"


def games_folder() -> Path:
    return home() / "games"


@dataclass
class Record:
    """What a log said when it was opened."""

    folder: Path
    started: datetime
    source: str
    """The camera's name, or the video's."""
    settings: Settings
    reviewed: Path | None = None
    """The video, if the record was made from one that lies elsewhere."""
    views: list[tuple[float, TableView]] = field(default_factory=list)
    """Where the piles lay, and about from when."""
    corrections: list[Correction] = field(default_factory=list)
    """Those that were not undone."""
    marks: Marks = field(default_factory=Marks)
    notes: list[str] = field(default_factory=list)
    end: float = 0.0
    """The latest time in the log."""
    _standing: dict[int, Call] = field(default_factory=dict)

    @classmethod
    def open(cls, folder: Path) -> Self:
        lines = _lines(folder)
        try:
            head = next(lines, {})["record"]
            if head["version"] != VERSION:
                raise BadInputError(f"{folder} is a record of version {head['version']}. Update tablecam to open it.")
            reviewed = Path(head["video"]) if head["video"] else None
            started = datetime.fromisoformat(head["started"])
            record = cls(folder, started, head["source"], _settings(head["settings"]), reviewed)
            for line in lines:
                record._take(line)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise _damaged(folder) from error
        return record

    @property
    def calls(self) -> list[Call]:
        """The calls that stand, with their corrections, in time order."""
        return sorted(self._standing.values(), key=lambda call: call.t)

    @property
    def view(self) -> TableView:
        return self.views[-1][1] if self.views else TableView()

    @property
    def video(self) -> Path | None:
        """Its time is the time of the calls."""
        path = self.reviewed or self.folder / VIDEO
        return path if path.is_file() and path.stat().st_size else None

    def referee(self) -> Referee:
        """A referee that has been told all that the first one was, and can go on from there."""
        try:
            recorded = (Call.from_json(line["call"]) for line in _lines(self.folder) if "call" in line)
            referee = Referee(self.settings.house, recorded)
            made: list[bool] = []
            for line in _lines(self.folder):
                if "finish" in line:
                    referee.finish(line["finish"])
                elif told := line.get("change") or line.get("correction"):
                    event = journal.from_json(told)
                    if isinstance(event, Correction):
                        _correct_again(referee, event, made)
                    else:
                        referee.judge(event)
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(self.folder) from error
        return referee

    def _take(self, line: dict[str, Any]) -> None:
        match line:
            case {"call": stored}:
                call = Call.from_json(stored)
                self.end = max(self.end, call.called)
                if call.type == "withdrawn":
                    self._standing.pop(call.id, None)
                else:
                    self._standing[call.id] = call
            case {"change": {"t": t}} | {"finish": t}:
                self.end = max(self.end, t)
            case {"settings": stored}:
                self.settings = _settings(stored)
            case {"view": {"piles": piles, "side_piles": sides, "seats": seats, "mirrored": mirrored}}:
                view = TableView(_outlines(piles), _outlines(sides), tuple(map(Seat, seats)), (), mirrored)
                self.views.append((self.end, view))
            case {"correction": stored} if isinstance(correction := journal.from_json(stored), Correction):
                self.corrections = (
                    self.corrections[:-1] if correction.action == "undo" else [*self.corrections, correction]
                )
            case {"marks": {"piles": piles, "seats": seats}}:
                self.marks = Marks(tuple((x, y) for x, y in piles), tuple(map(Seat, seats)))
            case {"notes": notes}:
                self.notes = list(notes)


def _correct_again(referee: Referee, correction: Correction, made: list[bool]) -> None:
    """A newer referee may never make a call that was corrected. `made` says which standing corrections applied."""
    if correction.action == "undo":
        if made and made.pop():
            referee.correct(correction)
        return
    try:
        referee.correct(correction)
        made.append(True)
    except BadInputError:
        made.append(False)


class Log:
    """Appends to a record. Calls are on the disk when a method returns; one that cannot write raises OSError."""

    def __init__(self, folder: Path) -> None:
        """Go on with the log in `folder`, after its last whole line. BadInputError if another program writes it."""
        self.folder = folder
        self._file = (folder / LOG).open("a+b", buffering=0)
        if not _claim(self._file):
            self._file.close()
            raise BadInputError(f"The game {folder.name} is still being played. Stop that tablecam first.")
        self._file.seek(0)
        self._file.truncate(self._file.read().rfind(b"\n") + 1)

    @classmethod
    def create(cls, settings: Settings, source: str, video: Path | None = None) -> Self:
        """Begin a record in a new folder under `games/`. A `video` that is given stays where it is."""
        started = datetime.now().astimezone()
        log = cls(_new_folder(started.strftime("%Y-%m-%d-%H%M%S")))
        head = {
            "version": VERSION,
            "started": started.isoformat(timespec="milliseconds"),
            "source": source,
            "video": video and str(video.resolve()),
            "settings": _stored(settings),
        }
        try:
            log._append([{"record": head}])
        except OSError:
            log.close()
            raise
        return log

    def steps(self, steps: Iterable["Step"]) -> None:
        lines: list[dict[str, Any]] = []
        for step in steps:
            if step.calls or not isinstance(step.change, Tick):
                lines += [{"change": journal.to_json(step.change)}, *_call_lines(step.calls)]
        self._append(lines)

    def correction(self, correction: Correction, calls: Iterable[Call]) -> None:
        self._append([{"correction": journal.to_json(correction)}, *_call_lines(calls)])

    def finish(self, t: float, calls: Iterable[Call]) -> None:
        self._append([{"finish": t}, *_call_lines(calls)])

    def settings(self, settings: Settings) -> None:
        """New names, or another deck. The house rules of a record do not change."""
        self._append([{"settings": _stored(settings)}])

    def view(self, view: TableView) -> None:
        self._append([{"view": {key: value for key, value in asdict(view).items() if key != "advice"}}])

    def marks(self, marks: Marks) -> None:
        self._append([{"marks": asdict(marks)}])

    def notes(self, notes: list[str]) -> None:
        self._append([{"notes": notes}])

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _append(self, lines: list[dict[str, Any]]) -> None:
        rest = "".join(json.dumps(line, separators=(",", ":"), default=_plain) + "\n" for line in lines).encode()
        if not rest:
            return
        length = self._file.seek(0, os.SEEK_END)
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError:
            # Half a line would spoil the next one that is written.
            with suppress(OSError):
                self._file.truncate(length)
            raise
        if any("call" in line for line in lines):
            os.fsync(self._file.fileno())


def _claim(file: BinaryIO) -> bool:
    """Whether nobody else is writing. The system lifts the lock when the file is closed or its program dies."""
    try:
        if sys.platform == "win32":
            # A locked byte cannot be read there, so it is one that no log reaches.
            file.seek(2**31 - 2)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Some network folders have no locks at all.
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def _plain(number: Any) -> Any:
    """NumPy's numbers, which find their way into outlines and confidences, as Python's."""
    return number.item()


def _new_folder(name: str) -> Path:
    games_folder().mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder = games_folder() / (name if number == 1 else f"{name}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _lines(folder: Path) -> Iterator[dict[str, Any]]:
    try:
        with (folder / LOG).open("rb") as file:
            # A last line with no end was cut off as it was written, so nobody was ever told of it.
            yield from (json.loads(line) for line in file if line.endswith(b"\n"))
    except OSError as error:
        raise BadInputError(
            f"{folder} is no game record: its {LOG} cannot be read ({error.strerror}). `tablecam games` lists them."
        ) from error


def _damaged(folder: Path) -> BadInputError:
    return BadInputError(f"{folder / LOG} is damaged. If the folder has a {VIDEO}, give that to `tablecam review`.")


def _call_lines(calls: Iterable[Call]) -> list[dict[str, Any]]:
    return [{"call": call.to_json()} for call in calls]


def _outlines(stored: list[list[list[float]]]) -> tuple[Outline, ...]:
    return tuple(tuple((x, y) for x, y in outline) for outline in stored)


def _stored(settings: Settings) -> dict[str, Any]:
    """Without the camera, whose address may hold a password."""
    names = dict(settings.names)
    return {"house": asdict(settings.house), "names": names, "unseated": settings.unseated, "deck": settings.deck}


def _settings(stored: dict[str, Any]) -> Settings:
    names = {Seat(seat): name for seat, name in stored["names"].items()}
    return Settings(HouseRules(**stored["house"]), names, stored["deck"], unseated=tuple(stored["unseated"]))
