"""A record's referee, brought back so that the game can be corrected or go on."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, Self, TypeAlias

from tablecam.calls.schema import Call, Correction
from tablecam.errors import BadInputError
from tablecam.measurements import Measurement
from tablecam.record.log import UNREADABLE, VERSION, Record, call_of, readable_lines
from tablecam.record.matched import MatchReferee as Referee
from tablecam.referee import journal

Told: TypeAlias = Measurement | Correction | float
"""The number is the time at which the picture ended."""


@dataclass
class Replay:
    """A referee that has been told all that the first one was, with the corrections that stand."""

    referee: Referee
    folder: Path | None = None
    """The record, which is read again to undo what this referee cannot."""
    corrections: list[Correction] = field(default_factory=list)
    _held: list[bool] = field(default_factory=list)
    """Which of them this referee can undo. Not one of version 1, nor one to a call that it no longer makes."""

    @classmethod
    def of(cls, record: Record, undone: int = 0) -> Self:
        """Without the latest corrections, if some are to be `undone`."""
        lines = list(readable_lines(record.folder))
        older, recorded = Record(record.folder, record.started, record.source, record.settings), []
        version_1 = list(takewhile(_is_of_version_1, lines))
        for number, line in enumerate(lines):
            with suppress(*UNREADABLE):
                if number < len(version_1):
                    older.take(line)
                if "call" in line:
                    recorded.append(call_of(line["call"]))
        referee = Referee(record.settings.house, record.settings.find_out, recorded)
        later = [entry for line in lines[len(version_1) :] if (entry := _entry(line)) is not None]
        later += [Correction("undo", record.end)] * undone
        # What the watcher of version 1 saw means nothing to this referee, so that part is taken by its calls.
        if calls := older.calls_before(_undone_beyond(later)):
            referee.recall(calls, older.end)
        replay = cls(referee, record.folder, older.corrections, [False] * len(older.made))
        for entry in later:
            with suppress(*UNREADABLE):
                replay._tell(entry)
        return replay

    def correct(self, correction: Correction) -> list[Call]:
        """The calls that change. Afterwards `referee` may be another one."""
        if correction.action == "undo" and self.folder and self._held[-1:] == [False]:
            return self._without_the_latest(Record.open(self.folder))
        calls = self.referee.correct(correction)
        self._note(correction, True)
        return calls

    def _tell(self, entry: Told) -> None:
        if isinstance(entry, float):
            self.referee.finish(entry)
        elif not isinstance(entry, Correction):
            self.referee.judge(entry)
        elif entry.action == "undo" and self._held[-1:] != [True]:
            self._note(entry, False)
        else:
            try:
                self.correct(entry)
            except BadInputError:
                self._note(entry, False)

    def _note(self, correction: Correction, held: bool) -> None:
        if correction.action == "undo":
            del self.corrections[-1:], self._held[-1:]
        else:
            self.corrections.append(correction)
            self._held.append(held)

    def _without_the_latest(self, record: Record) -> list[Call]:
        before, again = {call.id: call for call in self.referee.calls}, Replay.of(record, undone=1)
        self.referee, self.corrections, self._held = again.referee, again.corrections, again._held
        after = {call.id: call for call in self.referee.calls}
        gone = [Call(id, "withdrawn", call.t, 0, key=call.key) for id, call in before.items() if id not in after]
        changed = [call for id, call in after.items() if before.get(id) != call]
        return [replace(call, called=record.end) for call in (*gone, *changed)]


def _is_of_version_1(line: dict[str, Any]) -> bool:
    """The line that says otherwise may be lost, so the lines after it tell too."""
    match line:
        case {"record": {"version": version}} | {"version": version}:
            return bool(version != VERSION)
        case {"measurement": _} | {"call": {"key": _}}:
            return False
    return True


def _entry(line: dict[str, Any]) -> Told | None:
    with suppress(*UNREADABLE):
        if "finish" in line:
            return float(line["finish"])
        if told := line.get("measurement") or line.get("correction"):
            return journal.from_json(told)
    return None


def _undone_beyond(entries: list[Told]) -> int:
    """How many corrections from before these entries they undo."""
    standing = lowest = 0
    for entry in entries:
        if isinstance(entry, Correction):
            standing += -1 if entry.action == "undo" else 1
            lowest = min(lowest, standing)
    return -lowest
