"""Calls and piles as plain data, with their words."""

from typing import Any

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.calls.words import Names, clock, written
from tablecam.table.view import Polygon, TableView


def call_json(call: Call, names: Names, gentle: bool = False) -> dict[str, Any]:
    return call.to_json() | {"words": written(call, names, gentle), "clock": clock(call.t), "tone": tone(call)}


def view_json(view: TableView) -> dict[str, Any]:
    return {
        "piles": [_rounded(outline) for outline in view.piles],
        "side_piles": [_rounded(outline) for outline in view.side_piles],
        "advice": [{"topic": advice.topic, "words": str(advice.words)} for advice in view.advice],
    }


def _rounded(outline: Polygon) -> list[list[float]]:
    return [[round(float(x), 3), round(float(y), 3)] for x, y in outline]
