"""Truth files: the calls that a perfect referee would make of the video beside them.

A corrected record is exported as one, and the simulator writes one for each film.
"""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from tablecam.calls.schema import Call
from tablecam.media.exports.anonymous import write_bare
from tablecam.media.video_gaps import refuse_unfilmed
from tablecam.record.log import Record
from tablecam.rules.house import HouseRules
from tablecam.storage.home import numbered, writing
from tablecam.storage.outputs import Stamp, is_free, output
from tablecam.storage.settings import FROM_THE_DEAL
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message

TRUTH_VERSION = 1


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
    lines = [_recorded_line(call, calls[number + 1 :], record.end) for number, call in enumerate(calls)]
    deck = record.settings.deck
    options = rule_options([house for _since, house in record.rules_played], record.calls, record.settings.insisted)
    text = truth_text(options + (["--deck", deck] if deck else []), lines, cards_from=deck, stamp=str(stamps[1]))
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with output(truth, stamps[1]) as partial_truth, output(copy, stamps[0]) as partial_copy:
        write_bare(video, record.notes, partial_copy, done)
        partial_truth.write_text(text, encoding="utf-8")
    return copy, truth


def _recorded_line(call: Call, later: list[Call], end: float) -> dict[str, Any]:
    """A record does not know when a card was hidden, so it counts as in view until the next change of its pile."""
    covered = next((other.t for other in later if other.pile == call.pile), end)
    in_view = 0.0 if call.reason == "run" else max(covered - call.t, 0.0)
    return truth_line(call, seen=call.t, in_view=in_view, until=later[0].t if later else end)


def truth_text(options: list[str], lines: list[dict[str, Any]], **more: object) -> str:
    """The whole file. The fields in `more` come last, which is where a stamp is looked for."""
    truth = {"version": TRUTH_VERSION, "options": options, "calibrate": False, "calls": lines, **more}
    return json.dumps(truth, indent=1) + "\n"


def truth_line(call: Call, seen: float | None, in_view: float, until: float) -> dict[str, Any]:
    """`seen` and `in_view` are written for a card that lands, and `until` for a stall. All are in seconds."""
    kept = ("type", "t", "round", "tops", "card", "pile", "player", "on", "verdict", "slap", "taken_by")
    line = {key: value for key, value in call.to_json().items() if key in kept}
    if call.type == "foul" or call.reason in ("beaten", "bundle"):
        line["reason"] = call.reason
    if call.type in ("play", "flip"):
        line |= {"seen": seen and round(seen, 3), "in_view": round(in_view, 3)}
    if call.type == "stall":
        line["until"] = round(until, 3)
    return line


def rule_options(houses: Sequence[HouseRules], calls: Sequence[Call], insisted: Collection[str] = ()) -> list[str]:
    """The flags for the last round. A game or a number of players that changed is left to the deal."""
    options = []
    for rule in fields(houses[-1]):
        value = getattr(houses[-1], rule.name)
        varies = rule.name in FROM_THE_DEAL and any(getattr(house, rule.name) != value for house in houses)
        if not varies and (value != rule.default or rule.name in insisted):
            options += [f"--{rule.name.replace('_', '-')}", *([] if value is True else [str(value)])]
    dealt = next((call.cards_left for call in reversed(calls) if call.type == "round_start"), {})
    own = [f"{seat}={n}" for seat, n in dealt.items() if n not in (None, houses[-1].to_shed)]
    return options + (["--cards", ",".join(own)] if own and houses[-1].game == "speed" else [])
