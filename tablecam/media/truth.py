"""A corrected record as a test case: its video, and beside it the calls that a perfect referee would make."""

import json
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from tablecam.calls.schema import Call
from tablecam.media.exports.bare import write_bare
from tablecam.media.unfilmed import refuse_unfilmed
from tablecam.record.log import Record
from tablecam.storage.home import numbered, writing
from tablecam.storage.outputs import Stamp, is_free, output
from tablecam.storage.settings import FROM_THE_DEAL
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message

VERSION = 1


def export(record: Record, folder: Path, done: Callable[[float], None] = lambda share: None) -> tuple[Path, Path]:
    """Returns the video and the truth. Neither holds a name."""
    video = record.video
    if video is None:
        error = BadInputError("{record} has no video, so it makes no test case.", record=record.folder.name)
        if record.reviewed:
            error.adding(Message("{file} is gone, or is now another video.", file=record.reviewed))
        raise error
    refuse_unfilmed(record)
    stamps = Stamp("case", record.started.isoformat()), Stamp("truth", record.started.isoformat())
    stem = record.folder.resolve().name
    pairs = zip(numbered(folder, stem, ".mp4"), numbered(folder, stem, ".json"), strict=True)
    copy, truth = next(pair for pair in pairs if all(map(is_free, pair, stamps)))
    calls = [call for call in record.calls if call.type not in ("camera", "hint", "misdeal", "round_over")]
    case = {
        "version": VERSION,
        "options": _options(record) + (["--deck", record.settings.deck] if record.settings.deck else []),
        "cards_from": record.settings.deck,
        "calibrate": False,
        "calls": [_truth(call, calls[number + 1 :], record.end) for number, call in enumerate(calls)],
        "stamp": str(stamps[1]),
    }
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with output(truth, stamps[1]) as partial_truth, output(copy, stamps[0]) as partial_copy:
        write_bare(video, record.notes, partial_copy, done)
        partial_truth.write_text(json.dumps(case, indent=1) + "\n", encoding="utf-8")
    return copy, truth


def _options(record: Record) -> list[str]:
    """The rules of the last round. A game or a number of players that changed between rounds is left to the deal."""
    houses = [house for _since, house in record.rules_played]
    options = []
    for rule in fields(houses[-1]):
        value = getattr(houses[-1], rule.name)
        varies = rule.name in FROM_THE_DEAL and any(getattr(house, rule.name) != value for house in houses)
        if not varies and (value != rule.default or rule.name in record.settings.insisted):
            options += [f"--{rule.name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return options


def _truth(call: Call, later: list[Call], end: float) -> dict[str, Any]:
    kept = ("type", "t", "round", "tops", "card", "pile", "player", "on", "verdict", "slap", "taken_by")
    line = {key: value for key, value in call.to_json().items() if key in kept}
    if call.type == "foul" or call.reason in ("beaten", "bundle"):
        line["reason"] = call.reason
    if call.type in ("play", "flip"):
        covered = next((other.t for other in later if other.pile == call.pile), end)
        line |= {"seen": line["t"], "in_view": 0.0 if call.reason == "run" else round(max(covered - call.t, 0.0), 3)}
    if call.type == "stall":
        line["until"] = round(later[0].t if later else end, 3)
    return line
