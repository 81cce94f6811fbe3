"""A record's referee, brought back so that the game can be corrected or go on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

from tablecam.calls.schema import Call, Correction, changes
from tablecam.measurements import Measurement
from tablecam.record.lines import UNREADABLE, call_of
from tablecam.record.log import Record, read_lines
from tablecam.record.upgrade.start import recalled
from tablecam.referee import serialisation
from tablecam.referee.referee import Referee
from tablecam.words.errors import BadInputError

ReplayEntry: TypeAlias = Measurement | Correction | float
"""The number is the time at which the picture ended."""


@dataclass
class Replay:
    """A referee that has been told all that the first one was, with the corrections that stand."""

    referee: Referee
    folder: Path | None = None
    """The record, which is read again for what this referee cannot do."""
    corrections: list[Correction] = field(default_factory=list)
    _held: list[bool] = field(default_factory=list)
    """Which of them this referee can undo. Not one from before its `recall`, nor one to a call that it lacks."""
    _misdeals: dict[int, Call] = field(default_factory=dict)
    """Those from before the `recall`. The referee was never told of their rounds."""

    @classmethod
    def of(cls, record: Record, then: Sequence[Correction] = ()) -> Self:
        """`then` are further corrections, which the log does not have yet."""
        lines = [line for _number, line in read_lines(record.folder) if line]
        recall = next((number for number, line in enumerate(lines) if "recall" in line), -1)
        recorded = []
        for line in lines:
            with suppress(*UNREADABLE):
                recorded += [call_of(line["call"])] if "call" in line else []
        later = [*(entry for line in lines[recall + 1 :] if (entry := _entry(line)) is not None), *then]
        start = recalled(
            record, lines[: recall + 1], recorded, [each for each in later if isinstance(each, Correction)]
        )
        replay = cls(start.referee, record.folder, start.corrections, [False] * len(start.corrections), start.misdeals)
        for entry in later:
            with suppress(*UNREADABLE):
                replay._tell(entry, start.restored)
        return replay

    @property
    def calls(self) -> list[Call]:
        return [*self.referee.calls, *self._misdeals.values()]

    def needs_the_log(self, correction: Correction) -> bool:
        if correction.action == "undo":
            return self._held[-1:] == [False]
        return correction.id in self._misdeals and correction.action in ("remove", "winner")

    def correct(self, correction: Correction) -> list[Call]:
        """The calls that change. Afterwards `referee` may be another one."""
        if self.folder and self.needs_the_log(correction):
            record, before = Record.open(self.folder), self.calls
            again = Replay.of(record, then=[correction])
            self.referee, self.corrections = again.referee, again.corrections
            self._held, self._misdeals = again._held, again._misdeals
            return changes(before, self.calls, record.end)
        calls = self.referee.correct(correction)
        self._note(correction, True)
        return calls

    def _tell(self, entry: ReplayEntry, starts: dict[int, int]) -> None:
        """`starts` has the start of each round that was brought back, by the id of its misdeal."""
        if isinstance(entry, float):
            self.referee.finish(entry)
        elif not isinstance(entry, Correction):
            self.referee.judge(entry)
        elif entry.action == "undo" and self._held[-1:] != [True]:
            self._note(entry, False)
        else:
            held = False
            with suppress(BadInputError):
                named = entry.action == "winner" and entry.id in starts
                self.referee.correct(replace(entry, id=starts[entry.id or 0]) if named else entry)
                held = not named
            self._note(entry, held)

    def _note(self, correction: Correction, held: bool) -> None:
        if correction.action == "undo":
            del self.corrections[-1:], self._held[-1:]
        else:
            self.corrections.append(correction)
            self._held.append(held)


def _entry(line: dict[str, Any]) -> ReplayEntry | None:
    with suppress(*UNREADABLE):
        if "finish" in line:
            return float(line["finish"])
        if told := line.get("measurement") or line.get("correction"):
            return serialisation.from_json(told)
    return None
