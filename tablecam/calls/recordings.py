"""Which recording stands for a call that is said aloud, in a browser that has no voice. They name no player or card."""

from typing import Literal, TypeAlias

from tablecam.calls.schema import Call

Recording: TypeAlias = Literal[
    "foul", "oops", "race", "stall", "shuffle", "question", "win", "match", "tie", "sorry", "camera"
]


def recording_for(call: Call, gentle: bool = False, retracted: bool = False) -> Recording | None:
    if retracted:
        return "sorry"
    match call.type:
        case "play" if call.reason == "beaten":
            return "race"
        case "play" | "foul":
            return "oops" if gentle else "foul"
        case "stall":
            return "shuffle" if call.reason == "no_side_piles" else "stall"
        case "round_won" | "match_won" if call.player is None:
            return "tie"
        case "round_won":
            return "win"
        case "match_won":
            return "match"
        case "hint" | "round_over":
            return "question"
        case "camera" if call.reason:
            return "camera"
    return None
