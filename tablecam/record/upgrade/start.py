"""Where a replay starts in a log that has an older part."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tablecam.calls.schema import Call, Correction
from tablecam.record.lines import UNREADABLE, call_of
from tablecam.record.log import Record
from tablecam.record.upgrade.rounds import RecallingReferee
from tablecam.referee.referee import Referee


@dataclass(frozen=True)
class ReplayStart:
    referee: Referee
    corrections: list[Correction]
    """Those of the older part. The referee knows only the calls that they led to, so it cannot undo them."""
    misdeals: dict[int, Call]
    """By id. The referee was never told of their rounds."""
    restored: dict[int, int]
    """The id of the start of each voided round that was brought back, by the id of its misdeal."""


def recalled(
    record: Record, lines: Sequence[dict[str, Any]], recorded: Sequence[Call], later: Sequence[Correction]
) -> ReplayStart:
    """`lines` are the older part, which may be empty, and `recorded` the calls of the whole log.

    The `later` corrections may undo those of the older part, or bring back a round that was voided in it.
    """
    older, told = Record(record.folder, record.started, record.source, record.settings), []
    voided: dict[int, list[Call]] = {}
    for line in lines:
        with suppress(*UNREADABLE):
            older.take(line)
            if "call" in line:
                told.append(call := call_of(line["call"]))
                if call.type == "misdeal":
                    voided.setdefault(call.id, _withdrawn_with(told))
    standing, undone = _standing(later)
    restored = voided.keys() & {each.id or 0 for each in standing if each.action in ("remove", "winner")}
    calls = [
        each
        for call in older.calls_before(undone)
        for each in (voided[call.id] if call.id in restored and call.type == "misdeal" else [call])
    ]
    options = (each.option for each in older.corrections[: max(0, len(older.made) - undone)] if each.option)
    referee = RecallingReferee(record.settings.house.turned_on(*options), record.settings.find_out, recorded)
    if own := [call for call in calls if call.type not in ("match_won", "misdeal")]:
        referee.recall(own, older.end)
    misdeals = {call.id: call for call in calls if call.type == "misdeal"}
    starts = {id: call.id for id in restored for call in voided[id] if call.type == "round_start"}
    return ReplayStart(referee, older.corrections, misdeals, starts)


def _standing(corrections: Sequence[Correction]) -> tuple[list[Correction], int]:
    """Those that are not undone, and how many from before them are."""
    standing: list[Correction] = []
    undone = 0
    for correction in corrections:
        if correction.action == "undo":
            undone += not standing
            del standing[-1:]
        else:
            standing.append(correction)
    return standing, undone


def _withdrawn_with(lines: Sequence[Call]) -> list[Call]:
    """The calls of the round whose `misdeal` is the last of these lines. They were withdrawn just before it."""
    misdeal, gone = lines[-1], set[int]()
    for line in reversed(lines):
        if line.called != misdeal.called or (gone and line.type != "withdrawn"):
            break
        if line.type == "withdrawn":
            gone.add(line.id)
    last = {line.id: line for line in lines if line.id in gone and line.type != "withdrawn"}
    return [call for call in last.values() if call.t >= misdeal.t]
