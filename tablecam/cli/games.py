"""`tablecam games`: the records of past games."""

import json as json_module
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tablecam.cli.output import progress, say, show, table, warn
from tablecam.cli.prompts import answer_to, is_yes, typed_answer
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, _, listed, ngettext

games = typer.Typer(help="List, delete, export and import the records of past games.")

RecordsJson = Annotated[bool, typer.Option("--json", help="Print a JSON line for each record.")]
RECORD_HELP = "A record's name in the list, its folder, or last."


@games.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, json: RecordsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_records(json)


@games.command("list")
def list_records(json: RecordsJson = False) -> None:
    """List the records, oldest first, with their sizes."""
    from tablecam.record.catalog import size_of, size_words
    from tablecam.record.digests import digests
    from tablecam.record.listing import summary
    from tablecam.record.log import games_folder

    rows: list[dict[str, Any]] = [
        {"name": each.name, "folder": str(each.folder), "bytes": size_of(each.folder)}
        | ({"started": each.started.isoformat(), "video": bool(each.video)} if each.started else {})
        | {"summary": summary(each)}
        for each in digests()
    ]
    cells = ((row["name"], size_words(row["bytes"]), row["summary"]) for row in rows)
    for line in map(json_module.dumps, rows) if json else table(cells, right=[1]):
        show(line)
    if rows:
        size = size_words(sum(row["bytes"] for row in rows))
        say(_("{size} in {folder}. `tablecam games delete NAME` deletes one.", size=size, folder=games_folder()))
    else:
        say(_("There are no records yet. `tablecam live` keeps one of every game."))


@games.command()
def delete(
    names: Annotated[list[str] | None, typer.Argument(metavar="RECORD...", help=RECORD_HELP)] = None,
    every: Annotated[bool, typer.Option("--all", help="Delete every record. A terminal is asked first.")] = False,
    videos: Annotated[bool, typer.Option("--videos", help="Delete only their videos, and keep the results.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Delete records, with their videos and pictures. A reviewed video that lies elsewhere is left alone."""
    from tablecam.record import catalog
    from tablecam.record.digests import forget_deleted
    from tablecam.reviewing.disk_space import delete_video

    if bool(names) == every:
        raise BadInputError("Name the records to delete, or give --all. `tablecam games` lists them.")
    folders = list(dict.fromkeys(map(catalog.find_record, names))) if names else catalog.record_folders()[::-1]
    if every and folders:
        say(_("This deletes the video of every record for good.") if videos else _all_of_them(folders))
        if sys.stdin.isatty() and not yes and not is_yes(answer_to(_("Delete them all? Type yes or no."))):
            say(_("Nothing was deleted."))
            raise typer.Exit(1)
    for folder in folders:
        before = catalog.size_of(folder)
        (delete_video if videos else catalog.delete)(folder)
        size = catalog.size_words(max(0, before - catalog.size_of(folder)))
        if videos:
            show(_("Deleted the video of {record} ({size}).", record=folder.name, size=size))
        else:
            show(_("Deleted {record} ({size}).", record=folder.name, size=size))
    forget_deleted()


@games.command()
def export(
    name: Annotated[str, typer.Argument(metavar="RECORD", help=RECORD_HELP)],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write the test case.")],
) -> None:
    """Turn a corrected record into a test case: the picture of its video, and its calls as the truth."""
    from tablecam.calls.tones import tone
    from tablecam.media import truth
    from tablecam.record.catalog import find_record
    from tablecam.record.log import Record

    record = Record.open(find_record(name))
    for fault in record.faults if record.video else ():
        warn(fault)
    with progress(_("Copying the picture"), 1) as done:
        paths = truth.export(record, folder, done)
    for path in paths:
        show(str(path))
    if unsure := sum(tone(call) == "unsure" for call in record.calls):
        say(_("Plays that are still unsure: {count}. Settle them first with:", count=unsure))
        say(f'tablecam review "{record.folder}" --open')


@games.command("import")
def import_records(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A copy of the other data folder, or one record.")],
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=NEW", help="Somebody there gets another name here. Give it once for each."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Take people of one name for one person.")] = False,
) -> None:
    """Bring in the records of another computer, once each."""
    from tablecam.reviewing.importing import Import
    from tablecam.words.names import clean_name, folded

    found, renamed = Import.of(folder), dict(each.partition("=")[::2] for each in rename or ())
    for warning in found.warnings:
        warn(warning)
    answered = {folded(clean_name(name)) for name in renamed}
    unasked = [name for name in found.namesakes if folded(name) not in answered and not yes]
    if unasked and not sys.stdin.isatty():
        raise BadInputError(
            "Both computers know people called {names}, so nothing was imported. "
            "Give --yes if they are the same people, and --rename for each who is not.",
            names=Lazy(listed, unasked),
        )
    for name in unasked:
        if not is_yes(answer_to(_("Is {name} there the same person as here? Type yes or no.", name=name))):
            renamed[name] = typed_answer(_("What shall that {name} be called here?", name=name))
    found.bring_in(renamed)
    show(found.summary)


def _all_of_them(folders: list[Path]) -> str:
    from tablecam.record.catalog import size_of, size_words

    return ngettext(
        "This deletes {n} record for good, videos and corrections too: {size}.",
        "This deletes {n} records for good, videos and corrections too: {size}.",
        len(folders),
        size=size_words(sum(map(size_of, folders))),
    )
