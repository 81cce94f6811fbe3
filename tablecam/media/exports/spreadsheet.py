"""The calls, the standings and an event's matches as CSV."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tablecam.calls.words import clock, name_of
from tablecam.storage.outputs import Stamp, output
from tablecam.words.bidi import unmarked
from tablecam.words.language import _, pgettext

if TYPE_CHECKING:
    from tablecam.record.game import RecordedGame
    from tablecam.results.draws import Draw
    from tablecam.results.standings import Standing

COLUMNS = (
    "video", "id", "t", "time", "round", "type", "player", "name",
    "card", "on", "pile", "verdict", "reason", "corrected", "words", "stamp",
)  # fmt: skip
STANDINGS = ("name", "matches", "won", "drawn", "rounds_won", "plays", "fouls", "reaction")
BY_KIND = ("speed_reaction", "spit_reaction", "handicap_matches")
EVENT_COLUMNS = ("round", "first", "second", "winner", "how", "champion", "stamp")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def write_csv(games: Sequence["RecordedGame"], path: Path) -> None:
    # Excel takes a file for UTF-8 only if it begins with the byte-order mark.
    with (
        output(path, Stamp("csv", "")) as partial,
        partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        table.writerow(_headings())
        for game in games:
            round_of = {call.id: played.start.round for played in game.rounds for call in game.calls_of(played)}
            for call in game.calls:
                row = call.to_json() | {
                    "video": game.title,
                    "time": clock(call.t),
                    "round": round_of.get(call.id),
                    "name": call.player and name_of(call.player, game.results.names_at(call.t)),
                    "corrected": _("yes") if call.corrected else None,
                    "words": game.written(call),
                    # A table of several games is no one video's file.
                    "stamp": Stamp("csv", game.identity + "+" * (len(games) > 1)),
                }
                table.writerow({column: _inert(value) for column, value in row.items()})


def standings_csv(people: Sequence["Standing"]) -> str:
    """A row for each person, and a column for each opponent with the wins over them."""
    file = io.StringIO(newline="")
    table = csv.writer(file)
    table.writerow(
        [
            *map(_headings().get, STANDINGS),
            *(unmarked(_("won against {name}", name=other.name)) for other in people),
            *map(_headings().get, BY_KIND),
        ]
    )
    for each in people:
        wins = (each.against[other.name].won if other.name in each.against else None for other in people)
        by_kind = each.reaction_in("speed"), each.reaction_in("spit"), len(each.handicaps)
        table.writerow([*(_inert(getattr(each, column)) for column in STANDINGS), *wins, *by_kind])
    return file.getvalue()


def _headings() -> dict[str, str]:
    """In English, each is its column's own name."""
    return {
        "video": pgettext("heading of a column", "video"),
        "id": pgettext("heading of a column", "id"),
        "t": pgettext("heading of a column", "t"),
        "time": pgettext("heading of a column", "time"),
        "round": pgettext("heading of a column", "round"),
        "type": pgettext("heading of a column", "type"),
        "player": pgettext("heading of a column", "player"),
        "name": pgettext("heading of a column", "name"),
        "card": pgettext("heading of a column", "card"),
        "on": pgettext("heading of a column", "on"),
        "pile": pgettext("heading of a column", "pile"),
        "verdict": pgettext("heading of a column", "verdict"),
        "reason": pgettext("heading of a column", "reason"),
        "corrected": pgettext("heading of a column", "corrected"),
        "words": pgettext("heading of a column", "words"),
        "stamp": pgettext("heading of a column", "stamp"),
        "matches": pgettext("heading of a column", "matches"),
        "won": pgettext("heading of a column", "won"),
        "drawn": pgettext("heading of a column", "drawn"),
        "rounds_won": pgettext("heading of a column", "rounds_won"),
        "plays": pgettext("heading of a column", "plays"),
        "fouls": pgettext("heading of a column", "fouls"),
        "reaction": pgettext("heading of a column", "reaction"),
        "speed_reaction": pgettext("heading of a column", "speed_reaction"),
        "spit_reaction": pgettext("heading of a column", "spit_reaction"),
        "handicap_matches": pgettext("heading of a column", "handicap_matches"),
        "first": pgettext("heading of a column", "first"),
        "second": pgettext("heading of a column", "second"),
        "winner": pgettext("heading of a column", "winner"),
        "how": pgettext("heading of a column", "how"),
        "champion": pgettext("heading of a column", "champion"),
    }


def event_csv(draw: "Draw") -> str:
    """A row for each match, and then for each result that is set aside."""
    file = io.StringIO(newline="")
    table = csv.writer(file)
    table.writerow(map(_headings().get, EVENT_COLUMNS))
    rows = [
        *((each.round, *each.names, each.winner, each.how) for each in draw.fixtures),
        *((None, *entry.pair, entry.winner, "set_aside") for entry in draw.set_aside),
    ]
    table.writerows([*map(_inert, (*row, draw.champion)), Stamp("csv", draw.event.name)] for row in rows)
    return file.getvalue()


def write_event_csv(draw: "Draw", path: Path) -> None:
    with output(path, Stamp("csv", draw.event.name)) as partial:
        partial.write_bytes(event_csv(draw).encode("utf-8-sig"))


def _inert(value: object) -> object:
    """A leading apostrophe makes a spreadsheet take the cell as text, and not run it."""
    return f"'{value}" if isinstance(value, str) and unmarked(value).lstrip(" ").startswith(FORMULA_STARTS) else value
