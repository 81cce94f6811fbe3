"""`tablecam standings`: everybody's results."""

import json as json_module
from typing import Annotated

import typer

from tablecam.cli.output import say, show, table
from tablecam.words.errors import BadInputError
from tablecam.words.language import _, isolate, listed


def standings(
    json: Annotated[bool, typer.Option("--json", help="Print a JSON line for each person.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print a table for a spreadsheet.")] = False,
    merge: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="SPELLING NAME", help="From now on, count the first name for the second."),
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only from this day on, as in 2027-01-31.")] = None,
    event: Annotated[str | None, typer.Option(metavar="NAME", help="Only this event, with its typed results.")] = None,
) -> None:
    """Show who has won what, from the records of all past games."""
    from tablecam.media.exports.spreadsheet import standings_csv
    from tablecam.reviewing import players

    if json and csv:
        raise BadInputError("Give --json or --csv, not both.")
    if merge:
        players.merge(*merge)
    people = players.all_standings(since, event)
    if csv:
        for line in standings_csv(people).splitlines():
            show(line)
    elif json:
        for each in people:
            show(json_module.dumps(each.to_json()))
    elif people:
        head = _("Name"), _("Matches"), _("Won"), _("Fouls"), _("Median reaction"), _("Head to head")
        rows = [
            (
                isolate(each.name),
                *map(str, (each.matches, each.won, each.fouls)),
                _("{seconds} s", seconds=f"{each.reaction:.2f}") if each.reaction else "",
                listed(
                    _("{name} {won}–{lost}", name=name, won=score.won, lost=score.lost)
                    for name, score in each.against.items()
                ),
            )
            for each in people
        ]
        for line in table([head, *rows], right=range(1, 5)):
            show(line)
    if not people and (since or event):
        say(_("No match fits that choice."))
    elif not people:
        say(_("Nobody has played under a name yet. Give --names to `tablecam live`, or to `tablecam review --keep`."))
