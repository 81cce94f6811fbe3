"""`tablecam games`: the records of past games."""

import json as json_module
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tablecam.cli.output import progress, say, show, table
from tablecam.errors import BadInputError

if TYPE_CHECKING:
    from tablecam.record.log import Record

games = typer.Typer(help="List, delete and export the records of past games.")

Json = Annotated[bool, typer.Option("--json", help="Print a JSON line for each record.")]
RECORD_HELP = "A record's name in the list, its folder, or last."


@games.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_records(json)


@games.command("list")
def list_records(json: Json = False) -> None:
    """List the records, oldest first, with their sizes."""
    from tablecam.record.catalog import record_folders
    from tablecam.record.log import games_folder

    rows = [_row(folder) for folder in record_folders()]
    cells = ((row["name"], _size(row["bytes"]), row["summary"]) for row in rows)
    for line in map(json_module.dumps, rows) if json else table(cells, right=[1]):
        show(line)
    if rows:
        say(
            f"{_size(sum(row['bytes'] for row in rows))} in {games_folder()}. `tablecam games delete NAME` deletes one."
        )
    else:
        say("There are no records yet. `tablecam live` keeps one of every game.")


@games.command()
def delete(
    names: Annotated[list[str] | None, typer.Argument(metavar="RECORD...", help=RECORD_HELP)] = None,
    every: Annotated[bool, typer.Option("--all", help="Delete every record. A terminal is asked first.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Delete records, with their videos and pictures. A reviewed video that lies elsewhere is left alone."""
    from tablecam.record import catalog

    if bool(names) == every:
        raise BadInputError("Name the records to delete, or give --all. `tablecam games` lists them.")
    folders = list(dict.fromkeys(map(catalog.find_record, names))) if names else catalog.record_folders()[::-1]
    if every and folders:
        records = f"{len(folders)} record{'s' * (len(folders) > 1)}"
        say(
            f"This deletes {records} for good, videos and corrections too: {_size(sum(map(catalog.size_of, folders)))}."
        )
        if sys.stdin.isatty() and not yes and not typer.confirm("Delete them all?", err=True):
            say("Nothing was deleted.")
            raise typer.Exit(1)
    for folder in folders:
        size = catalog.size_of(folder)
        catalog.delete(folder)
        show(f"Deleted {folder.name} ({_size(size)}).")


@games.command()
def export(
    name: Annotated[str, typer.Argument(metavar="RECORD", help=RECORD_HELP)],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write the test case.")],
) -> None:
    """Turn a corrected record into a test case: the picture of its video, and its calls as the truth."""
    from tablecam.record import truth
    from tablecam.record.catalog import find_record
    from tablecam.record.log import Record
    from tablecam.record.tones import tone

    record = Record.open(find_record(name))
    for fault in record.faults if record.video else ():
        say(f"Warning: {fault}")
    with progress("Copying the picture", 1) as done:
        paths = truth.export(record, folder, done)
    for path in paths:
        show(str(path))
    if unsure := sum(tone(call) == "unsure" for call in record.calls):
        say(f'Still unsure: {unsure} of its plays. Settle them first with: tablecam review "{record.folder}" --open')


def _row(folder: Path) -> dict[str, Any]:
    from tablecam.record.catalog import size_of
    from tablecam.record.log import Record

    row = {"name": folder.name, "folder": str(folder), "bytes": size_of(folder)}
    try:
        record = Record.open(folder)
    except BadInputError as error:
        return row | {"summary": str(error)}
    return row | {"started": record.started.isoformat(), "video": bool(record.video), "summary": _summary(record)}


def _summary(record: "Record") -> str:
    from tablecam.record.rules_played import rules_played
    from tablecam.referee.words import clock, name_of

    calls = record.calls
    seats = list(dict.fromkeys(seat for call in calls for seat in call.cards_left))
    names, won = record.settings.names_for(seats), Counter(call.player for call in calls if call.type == "round_won")
    rounds = (
        "rounds won: " + ", ".join(f"{name_of(seat, names)} {won[seat]}" for seat in seats) if seats else "no round"
    )
    length = clock(record.end).partition(".")[0]
    lacks = ["no video"] * (not record.video) + ["damaged in part"] * bool(record.passed_over)
    played = dict.fromkeys(house.game.title() for _, house in rules_played(record.settings.house, calls))
    return ", ".join([" and ".join(played), length, rounds, *lacks])


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
