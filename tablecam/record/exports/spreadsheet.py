"""The calls as CSV, one row each."""

import csv
from collections.abc import Sequence
from pathlib import Path

from tablecam.outputs import Stamp, output
from tablecam.record.game import Game
from tablecam.record.rounds import rounds
from tablecam.referee.words import clock, written

COLUMNS = (
    "video", "id", "t", "time", "round", "type", "player", "name",
    "card", "on", "pile", "verdict", "reason", "corrected", "words", "stamp",
)  # fmt: skip
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def write_csv(games: Sequence[Game], path: Path) -> None:
    # Excel takes a file for UTF-8 only if it begins with the byte-order mark.
    with (
        output(path, Stamp("csv", "")) as partial,
        partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        table.writeheader()
        for game in games:
            round_of = {call.id: played.start.round for played in rounds(game.calls) for call in played.calls}
            for call in game.calls:
                row = call.to_json() | {
                    "video": game.title,
                    "time": clock(call.t),
                    "round": round_of.get(call.id),
                    "name": call.player and game.name(call.player),
                    "corrected": "yes" if call.corrected else None,
                    "words": written(call, game.names),
                    # A table of several games is no one video's file.
                    "stamp": Stamp("csv", game.identity + "+" * (len(games) > 1)),
                }
                table.writerow({column: _inert(value) for column, value in row.items()})


def _inert(value: object) -> object:
    """A leading apostrophe makes a spreadsheet take the cell as text, and not run it."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS) else value
