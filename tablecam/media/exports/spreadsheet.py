"""The calls and the standings as CSV."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tablecam.calls.words import clock
from tablecam.outputs import Stamp, output
from tablecam.writing import unmarked

if TYPE_CHECKING:
    from tablecam.record.game import Game
    from tablecam.results.standings import Standing

COLUMNS = (
    "video", "id", "t", "time", "round", "type", "player", "name",
    "card", "on", "pile", "verdict", "reason", "corrected", "words", "stamp",
)  # fmt: skip
STANDINGS = ("name", "matches", "won", "drawn", "rounds_won", "plays", "fouls", "reaction")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def write_csv(games: Sequence["Game"], path: Path) -> None:
    # Excel takes a file for UTF-8 only if it begins with the byte-order mark.
    with (
        output(path, Stamp("csv", "")) as partial,
        partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        table.writeheader()
        for game in games:
            round_of = {call.id: played.start.round for played in game.rounds for call in game.calls_of(played)}
            for call in game.calls:
                row = call.to_json() | {
                    "video": game.title,
                    "time": clock(call.t),
                    "round": round_of.get(call.id),
                    "name": call.player and game.results.names_at(call.t).get(call.player, call.player.value),
                    "corrected": "yes" if call.corrected else None,
                    "words": game.written(call),
                    # A table of several games is no one video's file.
                    "stamp": Stamp("csv", game.identity + "+" * (len(games) > 1)),
                }
                table.writerow({column: _inert(value) for column, value in row.items()})


def standings_csv(people: Sequence["Standing"]) -> str:
    """A row for each person, and a column for each opponent with the wins over them."""
    file = io.StringIO(newline="")
    table = csv.writer(file)
    table.writerow([*STANDINGS, *(f"won against {other.name}" for other in people)])
    for each in people:
        wins = (each.against[other.name].won if other.name in each.against else None for other in people)
        table.writerow([*(_inert(getattr(each, column)) for column in STANDINGS), *wins])
    return file.getvalue()


def _inert(value: object) -> object:
    """A leading apostrophe makes a spreadsheet take the cell as text, and not run it."""
    return f"'{value}" if isinstance(value, str) and unmarked(value).lstrip(" ").startswith(FORMULA_STARTS) else value
