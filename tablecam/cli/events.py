"""`tablecam events`: knockouts and round robins."""

import json as json_module
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.output import say, show, table, warn
from tablecam.cli.prompts import answer_to, is_yes
from tablecam.words.bidi import COMMAS
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message, _, listed

if TYPE_CHECKING:
    from tablecam.results.draws import Draw
    from tablecam.results.events import Event

events = typer.Typer(help="Run a knockout or a round robin.")

EventName = Annotated[str, typer.Argument(metavar="NAME", help="The event's name.")]
Person = Annotated[str, typer.Argument(metavar="PERSON")]
EventsJson = Annotated[bool, typer.Option("--json", help="Print a JSON line for each event.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


@events.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, json: EventsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_events(json)


@events.command("list")
def list_events(json: EventsJson = False) -> None:
    """List the events, oldest first."""
    from tablecam.record.events import all_events, open_event
    from tablecam.results.events import FORMATS

    draws = [open_event(draw.event.name) for draw in all_events(warn)]
    rows = (
        (str(draw.event.began.date()), draw.event.name, _(FORMATS[draw.event.format]), _standing(draw) * (not draw.due))
        for draw in draws
    )
    for line in (json_module.dumps(draw.to_json()) for draw in draws) if json else table(rows):
        show(line)
    if not draws:
        say(_("There are no events yet. `tablecam events new` starts one."))


@events.command()
def new(
    name: EventName,
    names: Annotated[
        str, typer.Option("--names", metavar="NAMES", help="Ana,Sam,Kim, with the first seed first.")
    ] = "",
    format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="knockout (the default), or round-robin.")
    ] = "knockout",
) -> None:
    """Start an event."""
    from tablecam.record.events import new_event

    show(_standing(new_event(name, format, COMMAS.split(names))))


@events.command()
def result(
    name: EventName,
    winner: Annotated[str, typer.Argument(metavar="WINNER")],
    loser: Annotated[str, typer.Argument(metavar="LOSER")],
    yes: Yes = False,
) -> None:
    """Type the result of a pair that is due, or change who won a match."""
    _change(name, lambda draw: draw.with_typed(winner, loser, datetime.now().astimezone()), yes)


@events.command()
def clear(
    name: EventName, one: Person, other: Annotated[str, typer.Argument(metavar="OPPONENT")], yes: Yes = False
) -> None:
    """Take a result back, so that the match is played again."""
    _change(name, lambda draw: draw.event.without_result(one, other), yes)


@events.command()
def leave(
    name: EventName,
    person: Person,
    back: Annotated[bool, typer.Option("--back", help="They are here after all.")] = False,
    yes: Yes = False,
) -> None:
    """Somebody leaves early. Their results stand, and their other opponents get walkovers."""
    _change(name, lambda draw: draw.event.with_presence(person, back), yes)


@events.command("show")
def show_event(
    name: EventName,
    json: EventsJson = False,
    sheet: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a sheet of one page.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write its matches for a spreadsheet.")] = None,
) -> None:
    """Show the results, and who plays next."""
    from tablecam.media.exports.spreadsheet import write_event_csv
    from tablecam.media.sheet.page import write_sheet
    from tablecam.record.events import open_event
    from tablecam.storage.outputs import check_output

    draw = open_event(name)
    if sheet:
        check_output(sheet, "sheet")
    if csv:
        check_output(csv, "csv")
    for path, write in ((sheet, write_sheet), (csv, write_event_csv)):
        if path:
            write(draw, path)
            say(_("Wrote {file}", file=path))
    for line in [json_module.dumps(draw.to_json())] if json else [*_board(draw), _standing(draw)]:
        show(line)
    _tell_of_set_aside(draw)


@events.command()
def delete(name: EventName) -> None:
    """Delete an event with its typed results. The records of its games stay."""
    from tablecam.record.events import delete_event

    delete_event(name)


def _change(name: str, change: Callable[["Draw"], "Event"], yes: bool) -> None:
    from tablecam.record.events import UnconfirmedError, change_event

    try:
        draw = change_event(name, change, sure=yes)
    except UnconfirmedError as error:
        if not sys.stdin.isatty():
            raise BadInputError(
                error.message.adding(Message("Nothing was changed. Give --yes to go ahead."))
            ) from error
        if not is_yes(answer_to(f"{error} {_('Go ahead? Type yes or no.')}")):
            raise typer.Exit(1) from error
        draw = change_event(name, change)
    show(_standing(draw))
    _tell_of_set_aside(draw)


def _tell_of_set_aside(draw: "Draw") -> None:
    from tablecam.results.draws import set_aside_words

    if draw.set_aside:
        warn(set_aside_words(draw.set_aside))


def _standing(draw: "Draw") -> str:
    from tablecam.results.draws import pair_words

    if draw.champion:
        return _("Champion: {name}", name=draw.champion)
    return _("Due now: {pairs}.", pairs=listed(map(pair_words, draw.due)))


def _board(draw: "Draw") -> list[str]:
    from tablecam.media.sheet.page import HOW, round_name

    matches = table(
        (
            round_name(draw, each.round),
            *(name or "" for name in each.names),
            _("{name} won", name=each.winner) if each.winner else _("The match is a draw"),
            _(HOW[each.how]),
        )
        for each in draw.fixtures
        if each.how
    )
    if draw.event.format == "knockout":
        return matches
    head = _("Name"), _("Matches"), _("Points"), _("Tie-break {n}", n=1), _("Tie-break {n}", n=2)
    rows = (
        (each.name, *(f"{n:g}" for n in (each.played, each.points, each.among_level, each.opponents_points)))
        for each in draw.table
    )
    return [*matches, *table([head, *rows], right=range(1, 5))]
