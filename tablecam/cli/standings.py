"""`tablecam standings`: everybody's results."""

import json as json_module
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.output import say, show, table
from tablecam.words.errors import BadInputError
from tablecam.words.language import _, isolate, listed, ngettext

if TYPE_CHECKING:
    from tablecam.results.standings import Standing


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
        _print(people)
    if not people and (since or event):
        say(_("No match fits that choice."))
    elif not people:
        say(_("Nobody has played under a name yet. Give --names to `tablecam live`, or to `tablecam review --keep`."))


def _print(people: list["Standing"]) -> None:
    from tablecam.results.standings import reaction_headings
    from tablecam.results.words import handicap_words, time_words

    games = reaction_headings(people, _("Median reaction"))
    head = _("Name"), _("Matches"), _("Won"), _("Fouls"), *games.values(), _("Head to head")
    rows = [
        (
            isolate(each.name),
            f"{each.matches}{'*' * bool(each.handicaps)}",
            *map(str, (each.won, each.fouls)),
            *(_("{seconds} s", seconds=f"{time:.2f}") if (time := each.reaction_in(game)) else "" for game in games),
            listed(
                _("{name} {won}–{lost}", name=name, won=score.won, lost=score.lost)
                for name, score in each.against.items()
            ),
        )
        for each in people
    ]
    for line in table([head, *rows], right=range(1, len(head) - 1)):
        show(line)
    handicaps = {(at, handicap_words(cards)) for each in people for at, cards in each.handicaps}
    for words, matches in Counter(words for _at, words in sorted(handicaps)).items():
        show(f"* {words} {ngettext('({n} match)', '({n} matches)', matches)}")
    for each in people:
        for course in each.trials:
            if best := each.personal_best(course):
                show(
                    _(
                        "{name}, personal best with {course}: {time}",
                        name=each.name,
                        course=course,
                        time=time_words(best),
                    )
                )
