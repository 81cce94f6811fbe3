"""The kinds of call that people tell apart. Each has its own colour, sign and sound."""

from typing import Literal, TypeAlias

from tablecam.calls.schema import Call

Tone: TypeAlias = Literal["legal", "foul", "race", "unsure", "question", "stall", "win", "camera", "plain"]
TONES: dict[str | None, Tone] = {
    "legal": "legal",
    "illegal": "foul",
    "unsure": "unsure",
    "foul": "foul",
    "hint": "question",
    "round_over": "question",
    "stall": "stall",
    "round_won": "win",
    "match_won": "win",
}


def tone(call: Call) -> Tone:
    if call.type == "camera" and call.reason:
        return "camera"
    if call.verdict == "illegal" and call.reason == "beaten":
        return "race"
    if call.verdict == "legal" and call.player is None:
        return "unsure"
    return TONES.get(call.verdict if call.type == "play" else call.type, "plain")
