"""The calls as WebVTT subtitles."""

import html
from collections.abc import Sequence
from pathlib import Path

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.record.game import RecordedGame
from tablecam.storage.outputs import Stamp, output
from tablecam.words.language import current

ROUTINE_SECONDS, IMPORTANT_SECONDS = 2.0, 4.0
"""Seconds on screen for a routine call, which also gives way to the next, and for one that people must not miss."""
SHORTEST_CUE = 0.5
"""Seconds. Two cards can land together, and neither line should be lost."""


def write_subtitles(game: RecordedGame, path: Path) -> None:
    # A cue runs the way of its first letter, which may be a name's.
    mark = "\N{RIGHT-TO-LEFT MARK}" * (current().direction == "rtl")
    cues = [
        f"{_stamp(call.t)} --> {_stamp(end)}\n{mark}{html.escape(game.written(call), quote=False)}\n"
        for call, end in shown_until(game.calls)
    ]
    with output(path, Stamp("subtitles", game.identity)) as partial:
        partial.write_text("\n".join(["WEBVTT\n", *cues]), encoding="utf-8", errors="replace", newline="\n")


def shown_until(calls: Sequence[Call]) -> list[tuple[Call, float]]:
    """Each call with the time at which it leaves the screen."""
    shown = []
    for call, following in zip(calls, [*calls[1:], None], strict=False):
        seconds = IMPORTANT_SECONDS
        if tone(call) in ("legal", "plain"):
            seconds = max(SHORTEST_CUE, min(ROUTINE_SECONDS, following.t - call.t)) if following else ROUTINE_SECONDS
        shown.append((call, call.t + seconds))
    return shown


def _stamp(t: float) -> str:
    minutes, milliseconds = divmod(round(max(t, 0) * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
