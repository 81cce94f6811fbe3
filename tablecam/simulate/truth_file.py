"""The `.json` beside a film: the rules to referee it by, and its true calls. `media.truth` has the format."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tablecam.calls.schema import Call
from tablecam.media.truth import rule_options, truth_line, truth_text
from tablecam.rules.house import HouseRules
from tablecam.simulate.script import Script

LEAST_IN_VIEW = 0.15
"""Seconds for which an index must be uncovered before a referee can be expected to read it."""


@dataclass
class Visibility:
    """When a card that landed was first at rest with an index in view, and for how many seconds in all."""

    seen: float | None = None
    in_view: float = 0.0


@dataclass(frozen=True)
class Truth:
    house: HouseRules
    calls: tuple[Call, ...]
    hidden: frozenset[int]
    """The ids of the calls whose cards were never in view."""


def write_truth(video: Path, script: Script, visibilities: Mapping[int, Visibility]) -> None:
    shown = ((call, visibilities.get(call.id, Visibility())) for call in script.calls)
    lines = [truth_line(call, visibility.seen, visibility.in_view, until=call.called) for call, visibility in shown]
    text = truth_text(rule_options([script.house], script.calls), lines, seed=script.seed)
    video.with_suffix(".json").write_text(text, encoding="utf-8")


def read_truth(video: Path) -> Truth:
    return truth_of(json.loads(video.with_suffix(".json").read_text(encoding="utf-8")))


def truth_of(truth: dict[str, Any]) -> Truth:
    lines = dict(enumerate(truth["calls"], 1))
    hidden = frozenset(number for number, line in lines.items() if line.get("in_view", LEAST_IN_VIEW) < LEAST_IN_VIEW)
    return Truth(_house(truth["options"]), tuple(_call(number, line) for number, line in lines.items()), hidden)


def _call(number: int, line: dict[str, Any]) -> Call:
    return Call.from_json(line | {"id": number, "called": line.get("until", line["t"])})


def _house(options: list[str]) -> HouseRules:
    rules: dict[str, Any] = {}
    for flag, word in zip(options, [*options[1:], "--"], strict=False):
        if flag.startswith("--") and flag != "--cards":  # A handicap goes with a person, and is no house rule.
            rules[flag[2:].replace("-", "_")] = word.startswith("--") or (int(word) if word.isdigit() else word)
    return HouseRules(**rules)
