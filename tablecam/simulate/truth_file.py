"""The `.json` beside a film: the rules to referee it by, and its true calls."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from tablecam.calls.schema import Call
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.script import Script

VERSION = 1
VISIBLE = 0.15
"""Seconds for which an index must be uncovered before a referee can be expected to read it."""


@dataclass
class Glimpse:
    """When a card that landed was first at rest with an index in view, and for how many seconds in all."""

    seen: float | None = None
    in_view: float = 0.0


@dataclass(frozen=True)
class Truth:
    house: HouseRules
    calls: tuple[Call, ...]
    hidden: frozenset[int]
    """The ids of the calls whose cards were never in view."""


def write_truth(video: Path, script: Script, glimpses: Mapping[int, Glimpse]) -> None:
    head = {"version": VERSION, "seed": script.seed, "options": _options(script.house)}
    lines = ",\n".join(json.dumps(_line(call, glimpses.get(call.id))) for call in script.calls)
    text = f'{json.dumps(head)[:-1]}, "calibrate": false, "calls": [\n{lines}\n]}}\n'
    video.with_suffix(".json").write_text(text, encoding="utf-8")


def read_truth(video: Path) -> Truth:
    return truth_of(json.loads(video.with_suffix(".json").read_text(encoding="utf-8")))


def truth_of(truth: dict[str, Any]) -> Truth:
    lines = dict(enumerate(truth["calls"], 1))
    hidden = frozenset(number for number, line in lines.items() if line.get("in_view", VISIBLE) < VISIBLE)
    return Truth(_house(truth["options"]), tuple(_call(number, line) for number, line in lines.items()), hidden)


def _line(call: Call, glimpse: Glimpse | None) -> dict[str, Any]:
    line = {
        "type": call.type,
        "t": round(call.t, 3),
        "until": round(call.called, 3) if call.type == "stall" else None,
        "round": call.round,
        "tops": [top.code for top in call.tops if top] or None,
        "card": call.card.code if call.card and call.type != "foul" else None,
        "pile": call.pile,
        "player": call.player,
        "on": call.on.code if call.on else None,
        "verdict": call.verdict,
        "reason": call.reason if call.type == "foul" or call.reason == "beaten" else None,
        "slap": call.slap,
        "taken_by": call.taken_by,
    }
    line = {key: value for key, value in line.items() if value is not None}
    if glimpse:
        line |= {"seen": glimpse.seen and round(glimpse.seen, 3), "in_view": round(glimpse.in_view, 3)}
    return line


def _call(number: int, line: dict[str, Any]) -> Call:
    named: dict[str, Any] = {
        name: line[name] for name in ("round", "pile", "verdict", "reason", "slap") if name in line
    }
    named |= {name: Card.parse(line[name]) for name in ("card", "on") if name in line}
    named |= {name: Seat(line[name]) for name in ("player", "taken_by") if name in line}
    tops = tuple(map(Card.parse, line.get("tops", ())))
    return Call(number, line["type"], line["t"], line.get("until", line["t"]), tops=tops, **named)


def _options(house: HouseRules) -> list[str]:
    """The flags with which to referee a game under these rules."""
    options = []
    for field in fields(house):
        if (value := getattr(house, field.name)) != field.default:
            options += [f"--{field.name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return options


def _house(options: list[str]) -> HouseRules:
    rules: dict[str, Any] = {}
    for flag, word in zip(options, [*options[1:], "--"], strict=False):
        if flag.startswith("--"):
            rules[flag[2:].replace("-", "_")] = word.startswith("--") or (int(word) if word.isdigit() else word)
    return HouseRules(**rules)
