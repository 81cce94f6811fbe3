"""A game's record: a folder around one append-only log, in which each line is a JSON object with a single key."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self, get_args

from tablecam.calls.schema import Call, CallType, Correction
from tablecam.errors import BadInputError, cause
from tablecam.home import home
from tablecam.language import _, listed, ngettext
from tablecam.measurements import Tick
from tablecam.record.fingerprint import fingerprint, stored_fingerprint
from tablecam.record.roster import Lineup, Roster
from tablecam.record.upgrade import remark_of
from tablecam.referee import journal
from tablecam.remarks import Remark
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.settings import FROM_THE_DEAL, Settings
from tablecam.table.view import Marks, Outline, TableView

VERSION = 2
LOG = "log.jsonl"
VIDEO = "video.mp4"
UNREADABLE = (KeyError, TypeError, ValueError, AttributeError, RecursionError)
"""What reading a damaged line raises."""
LISTED_LINES = 5


def games_folder() -> Path:
    return home() / "games"


def video_of(folder: Path, reviewed: Path | None, mark: str | None) -> Path | None:
    """A file that has merely taken the reviewed video's place is not it."""
    if reviewed and mark and fingerprint(reviewed) == mark:
        return reviewed
    own = folder / VIDEO
    return own if own.is_file() and own.stat().st_size else None


@dataclass(frozen=True)
class Made:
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
    roster: Roster = field(default_factory=Roster)
    """Who played when. `settings` has only the latest names."""
    views: list[tuple[float, TableView]] = field(default_factory=list)
    """Where the piles lay, and about from when."""
    made: list[Made] = field(default_factory=list)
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
    _finished: bool = False
    """Whether the picture had ended, at this line of the log."""
    _correcting: bool = False
    """Whether the calls that come next are those that a correction changed."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Reads all that can be read. The first line may be lost like any other."""
        lines = list(_lines(folder))
        changed = datetime.fromtimestamp((folder / LOG).stat().st_mtime).astimezone()
        record = cls(folder, changed, folder.name, Settings(), fingerprint=stored_fingerprint(folder))
        record.filming = (folder / VIDEO).exists()
        for number, line in enumerate(lines, 1):
            try:
                record.take(_parsed(line))
            except UNREADABLE:
                record.passed_over.append(number)
        if record._headless and not record._standing:
            raise BadInputError(
                _(
                    "{log} is damaged. If the folder has a {video}, give that to `tablecam review`.",
                    log=folder / LOG,
                    video=VIDEO,
                )
            )
        return record

    @property
    def live(self) -> bool:
        """Whether it was made at the table, and not from a video."""
        return not (self.reviewed or self.fingerprint)

    @property
    def begun(self) -> bool:
        return any(call.type != "camera" for call in self._standing.values())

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
    def calls(self) -> list[Call]:
        """The calls that stand, with their corrections, in time order."""
        return sorted(self._standing.values(), key=lambda call: call.t)

    @property
    def corrections(self) -> list[Correction]:
        """Those that were not undone."""
        return [made.correction for made in self.made]

    def calls_before(self, corrections: int) -> list[Call]:
        """The calls as they would stand without so many of the latest corrections."""
        standing: dict[int, Call | None] = dict(self._standing)
        for made in self.made[::-1][:corrections]:
            standing |= made.replaced
        return sorted(filter(None, standing.values()), key=lambda call: call.t)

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
                        _(
                            "{record} is a record of version {version}. Update tablecam to open it.",
                            record=self.folder,
                            version=head["version"],
                        )
                    )
                self.started, self.source, self.settings, self.reviewed = (
                    datetime.fromisoformat(head["started"]),
                    str(head["source"]),
                    _settings(head["settings"]),
                    Path(head["video"]) if head["video"] else None,
                )
                self.roster, self._headless = Roster.of(self.settings), False
            case {"call": stored}:
                call = call_of(stored)
                self.end = max(self.end, call.called)
                if self._correcting:
                    self.made[-1].replaced.setdefault(call.id, self._standing.get(call.id))
                if call.type == "withdrawn":
                    self._standing.pop(call.id, None)
                else:
                    self._standing[call.id] = call
            case {"measurement": stored} if isinstance(measurement := journal.from_json(stored), Tick):
                self.end, self._finished = max(self.end, measurement.t), False
            case {"finish": t} | {"change": {"t": t}}:
                self.end, self._finished = max(self.end, t), "finish" in line
            case {"settings": stored}:
                self._change(_settings(stored), stored.get("since"))
            case {"players": stored}:
                self._put_right(Lineup.from_json(stored))
            case {"video": str(path)}:
                self.reviewed = Path(path)
            case {"view": stored}:
                piles, sides = _outlines(stored["piles"]), _outlines(stored["side_piles"])
                view = TableView(piles, sides, tuple(map(Seat, stored["seats"])), (), stored["mirrored"])
                self.views.append((self.end, view))
            case {"correction": stored} if isinstance(correction := journal.from_json(stored), Correction):
                if correction.action == "undo":
                    del self.made[-1:]
                else:
                    self.made.append(Made(correction, self._standing.get(correction.id or 0)))
                self.edited = True
            case {"marks": stored}:
                self.marks = Marks(tuple((x, y) for x, y in stored["piles"]), tuple(map(Seat, stored["seats"])))
                self.edited = self.edited or self.marks != Marks()
            case {"notes": notes}:
                self.notes = [remark_of(note) if isinstance(note, str) else Remark(**note) for note in notes]
            case {"filming": wanted}:
                self.filming = bool(wanted)
        if "call" not in line:
            self._correcting = len(self.made) > standing

    def _change(self, settings: Settings, since: float | None) -> None:
        """Older logs do not say from when names hold. The first names, and those given in a review, were for all."""
        if since is None:
            since = self.end if self.roster.named and not self._finished else 0.0
        if Lineup.of(settings) != Lineup.of(self.settings):
            self.roster = self.roster.seated(settings, float(since))
        self.settings, self.edited = settings, True

    def _put_right(self, lineup: Lineup) -> None:
        self.roster, self.edited = self.roster.with_lineup(lineup), True
        if lineup.until is None:
            self.settings = replace(self.settings, names=lineup.names, unseated=lineup.unseated)


def readable_lines(folder: Path) -> Iterator[dict[str, Any]]:
    for text in _lines(folder):
        with suppress(*UNREADABLE):
            yield _parsed(text)


def _lines(folder: Path) -> Iterator[bytes]:
    try:
        with (folder / LOG).open("rb") as file:
            # A last line that was cut off as it was written is no damage: nobody was ever told of it.
            yield from (line for line in file if line.endswith(b"\n") or is_whole(line))
    except OSError as error:
        raise BadInputError(
            _(
                "{folder} is no game record: its {log} cannot be read ({cause}). `tablecam games` lists them.",
                folder=folder,
                log=LOG,
                cause=cause(error),
            )
        ) from error


def _parsed(line: bytes) -> dict[str, Any]:
    if not isinstance(parsed := json.loads(line), dict):
        raise ValueError("no object")
    return parsed


def is_whole(line: bytes) -> bool:
    with suppress(*UNREADABLE):
        return bool(_parsed(line))
    return False


def call_of(stored: dict[str, Any]) -> Call:
    match stored:
        case {"id": int(), "t": int() | float(), "called": int() | float(), "type": kind} if kind in get_args(CallType):
            return Call.from_json(stored)
    raise ValueError("no call")


def _outlines(stored: list[list[list[float]]]) -> tuple[Outline, ...]:
    return tuple(tuple((x, y) for x, y in outline) for outline in stored)


def stored_settings(settings: Settings) -> dict[str, Any]:
    """Without the camera, whose address may hold a password."""
    return {
        "house": asdict(settings.house),
        "find_out": sorted(settings.find_out),
        "names": dict(settings.names),
        "unseated": settings.unseated,
        "surplus_waits": settings.surplus_waits,
        "deck": settings.deck,
    }


def _settings(stored: dict[str, Any]) -> Settings:
    """Version 1 has no `find_out`, and there the default game and number of players were nobody's choice."""
    house, names = HouseRules(**stored["house"]), {Seat(seat): name for seat, name in stored["names"].items()}
    insisted = FROM_THE_DEAL.difference(stored.get("find_out", FROM_THE_DEAL))
    unseated, waits = tuple(stored["unseated"]), bool(stored.get("surplus_waits", True))
    return Settings(house, names, stored["deck"], unseated=unseated, insisted=insisted, surplus_waits=waits)
