"""A game's record: a folder around one append-only log, in which each line is a JSON object with a single key."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from tablecam.calls.schema import Call, Correction, apply_call, in_order
from tablecam.measurements import Tick
from tablecam.record.fingerprint import fingerprint, stored_fingerprint
from tablecam.record.lines import UNREADABLE, VERSION, call_of, settings_of, sheet_of
from tablecam.record.upgrade.lines import upgraded
from tablecam.referee import serialisation
from tablecam.results.results import Results
from tablecam.results.rules_played import rules_played
from tablecam.results.scoresheet import Scoresheet
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.storage.home import home
from tablecam.storage.settings import Settings
from tablecam.table.view import Marks, Polygon, TableView
from tablecam.words.errors import BadInputError, cause
from tablecam.words.language import TerminalHint, _, listed, ngettext
from tablecam.words.remarks import Remark

LOG = "log.jsonl"
VIDEO = "video.mp4"
LISTED_LINES = 5
"""Damaged lines that a warning names by their numbers."""
MOST_GAMES = 64
"""More than any evening has."""
LONGEST_HEAD = 1 << 16
"""Bytes. A first line takes under a thousand."""


def games_folder() -> Path:
    return home() / "games"


def video_of(folder: Path, reviewed: Path | None, mark: str | None) -> Path | None:
    """A file that has merely taken the reviewed video's place is not it."""
    if reviewed and mark and fingerprint(reviewed) == mark:
        return reviewed
    own = folder / VIDEO
    return own if own.is_file() and own.stat().st_size else None


@dataclass(frozen=True)
class StandingCorrection:
    """A correction that stands."""

    correction: Correction
    call: Call | None
    """The call that it was made on, as that then stood."""
    replaced: dict[int, Call | None] = field(default_factory=dict)
    """By id, what stood before it in the place of each call that it changed."""


@dataclass
class Record:
    """What a log said when it was opened. No referee is needed to read one."""

    folder: Path
    started: datetime
    source: str
    """The camera's name, or the video's."""
    settings: Settings
    reviewed: Path | None = None
    """The video, if the record was made from one that lies elsewhere."""
    sheet: Scoresheet = field(default_factory=Scoresheet)
    """Who played when. The names in `settings` decide nothing."""
    views: list[tuple[float, TableView]] = field(default_factory=list)
    """Where the piles lay, and about from when."""
    made: list[StandingCorrection] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    notes: list[Remark] = field(default_factory=list)
    end: float = 0.0
    """The latest time in the log."""
    filming: bool = True
    """Whether the players want a video kept."""
    edited: bool = False
    """Whether a person has put anything right: a call, a pile or a name."""
    fingerprint: str | None = None
    """Of the reviewed video."""
    passed_over: list[int] = field(default_factory=list)
    """The numbers of the lines that could not be read."""
    _standing: dict[int, Call] = field(default_factory=dict)
    _headless: bool = True
    _results: Results | None = None
    _correcting: bool = False
    """Whether the calls that come next are those that a correction changed."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Reads all that can be read. The first line may be lost like any other."""
        lines = list(read_lines(folder))
        changed = datetime.fromtimestamp((folder / LOG).stat().st_mtime).astimezone()
        record = cls(folder, changed, folder.name, Settings(), fingerprint=stored_fingerprint(folder))
        record.filming = (folder / VIDEO).exists()
        for number, line in lines:
            try:
                if line is None:
                    raise ValueError("no object")
                record.take(line)
            except UNREADABLE:
                record.passed_over.append(number)
        if record._headless and not record._standing:
            raise BadInputError("{log} is damaged.", log=folder / LOG).adding(
                TerminalHint("If the folder has a {video}, give that to `tablecam review`.", video=VIDEO)
            )
        return record

    @property
    def live(self) -> bool:
        """Whether it was made at the table, and not from a video."""
        return not (self.reviewed or self.fingerprint)

    @property
    def begun(self) -> bool:
        return any(call.type != "camera" for call in self.calls)

    @property
    def faults(self) -> list[str]:
        """What is wrong with the record itself, in words."""
        faults = []
        if lines := self.passed_over:
            numbers = listed([*lines[:LISTED_LINES], *["…"] * (len(lines) > LISTED_LINES)])
            faults.append(
                ngettext(
                    "The record's {log} is damaged. Passed over: line {lines}.",
                    "The record's {log} is damaged. Passed over: lines {lines}.",
                    len(lines),
                    log=LOG,
                    lines=numbers,
                )
            )
        if self._headless:
            faults.append(_("The record's first line is lost, so its date, rules and names may be wrong."))
        if self.reviewed and self.reviewed.is_file() and not self.video:
            faults.append(
                _("{file} is no longer the video that was reviewed, so it is not used.", file=self.reviewed.name)
            )
        return faults

    @property
    def standing(self) -> list[Call]:
        """The referee's calls that stand, with their corrections, in time order."""
        return in_order(self._standing.values())

    @property
    def results(self) -> Results:
        if self._results is None or self._results.sheet is not self.sheet:
            self._results = Results.of(self._standing.values(), self.sheet)
        return self._results

    @property
    def calls(self) -> list[Call]:
        """As people and programs get them."""
        return list(self.results.calls)

    @property
    def rules_played(self) -> list[tuple[float, HouseRules]]:
        return rules_played(self.settings.house, self.calls, self.corrections, self.sheet.length)

    @property
    def corrections(self) -> list[Correction]:
        """Those that were not undone."""
        return [made.correction for made in self.made]

    def calls_before(self, corrections: int) -> list[Call]:
        """The calls as they would stand without so many of the latest corrections."""
        standing: dict[int, Call | None] = dict(self._standing)
        for made in self.made[::-1][:corrections]:
            standing |= made.replaced
        return in_order(filter(None, standing.values()))

    @property
    def view(self) -> TableView:
        return self.views[-1][1] if self.views else TableView()

    @property
    def video(self) -> Path | None:
        """Its time is the time of the calls."""
        return video_of(self.folder, self.reviewed, self.fingerprint)

    def take(self, line: dict[str, Any]) -> None:
        """Raises one of `UNREADABLE`, having changed nothing, if the line makes no sense."""
        standing = len(self.made)
        match line:
            case {"record": head} if self._headless:
                if head["version"] not in range(1, VERSION + 1):
                    raise BadInputError(
                        "{record} is a record of version {version}. Update tablecam to open it.",
                        record=self.folder,
                        version=head["version"],
                    )
                self.started, self.source, self.settings, self.reviewed = (
                    datetime.fromisoformat(head["started"]),
                    str(head["source"]),
                    settings_of(head["settings"]),
                    Path(head["video"]) if head["video"] else None,
                )
                self.sheet, self._headless = Scoresheet.of(self.settings), False
            case {"call": stored}:
                call = call_of(stored)
                self.end, self._results = max(self.end, call.called), None
                if self._correcting:
                    self.made[-1].replaced.setdefault(call.id, self._standing.get(call.id))
                apply_call(self._standing, call)
            case {"measurement": stored} if isinstance(measurement := serialisation.from_json(stored), Tick):
                self.end = max(self.end, measurement.t)
            case {"finish": t} | {"reached": t}:
                self.end = max(self.end, t)
            case {"settings": stored}:
                self.settings, self.edited = settings_of(stored), True
            case {"scoresheet": stored}:
                self.sheet = sheet_of(stored)
                self.edited = self.edited or self.sheet.edited
            case {"video": str(path)}:
                self.reviewed = Path(path)
            case {"view": stored}:
                piles, sides = _outlines(stored["piles"]), _outlines(stored["side_piles"])
                view = TableView(piles, sides, tuple(map(Seat, stored["seats"])), (), stored["mirrored"])
                self.views.append((self.end, view))
            case {"correction": stored} if isinstance(correction := serialisation.from_json(stored), Correction):
                if correction.action == "undo":
                    del self.made[-1:]
                else:
                    self.made.append(StandingCorrection(correction, self._standing.get(correction.id or 0)))
                self.edited = True
            case {"marks": stored}:
                self.marks = Marks(tuple((x, y) for x, y in stored["piles"]), tuple(map(Seat, stored["seats"])))
                self.edited = self.edited or self.marks != Marks()
            case {"notes": notes}:
                self.notes = [Remark(str(note["code"]), dict(note["values"])) for note in notes]
            case {"filming": wanted}:
                self.filming = bool(wanted)
        if "call" not in line:
            self._correcting = len(self.made) > standing


def stored_results(name: str) -> Results | None:
    """Of the record of this name, unless that is gone or cannot be read. Its log is read again only if it changes."""
    with suppress(OSError, BadInputError):
        log = (games_folder() / name / LOG).stat()
        return _results(games_folder() / name, log.st_mtime_ns, log.st_size)
    return None


@lru_cache(MOST_GAMES)
def _results(folder: Path, *_version: int) -> Results:
    return Record.open(folder).results


def began(folder: Path) -> float:
    """The instant at which a game began, in seconds. If its first line is lost, that of its last change."""
    with suppress(OSError, *UNREADABLE), (folder / LOG).open("rb") as file:
        return datetime.fromisoformat(json.loads(file.readline(LONGEST_HEAD))["record"]["started"]).timestamp()
    with suppress(OSError):
        return (folder / LOG).stat().st_mtime
    return 0.0


def read_lines(folder: Path) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each with its number, and as this version would have written it. One that cannot be read is None."""
    return upgraded(enumerate(map(_parsed, _lines(folder)), 1))


def _lines(folder: Path) -> Iterator[bytes]:
    try:
        with (folder / LOG).open("rb") as file:
            # A last line that was cut off as it was written is no damage: nobody was ever told of it.
            yield from (line for line in file if line.endswith(b"\n") or is_whole(line))
    except OSError as error:
        raise BadInputError(
            "{folder} is no game record: its {log} cannot be read ({cause}).",
            folder=folder,
            log=LOG,
            cause=cause(error),
        ).adding(TerminalHint("`tablecam games` lists them.")) from error


def _parsed(line: bytes) -> dict[str, Any] | None:
    with suppress(*UNREADABLE):
        return parsed if isinstance(parsed := json.loads(line), dict) else None
    return None


def is_whole(line: bytes) -> bool:
    return bool(_parsed(line))


def _outlines(stored: list[list[list[float]]]) -> tuple[Polygon, ...]:
    return tuple(tuple((x, y) for x, y in outline) for outline in stored)
