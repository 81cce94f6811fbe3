"""Tells whether names are of one person, by the merged spellings and by who has played whom."""

from collections.abc import Iterable
from itertools import combinations

from tablecam.results.scoresheet import Scoresheet
from tablecam.results.standings import Identities
from tablecam.rules.seats import is_seat
from tablecam.storage import players
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError, FieldError
from tablecam.words.language import Message
from tablecam.words.names import caseless, folded


def with_different_players(before: Scoresheet, after: Scoresheet) -> Scoresheet:
    """The later scoresheet, unless a seating that it adds has one person twice."""
    for seating in after.seatings[len(before.seatings) :]:
        require_different([*seating.names.values(), *seating.unseated])
    return after


def require_present(given: Settings, sheet: Scoresheet) -> None:
    """Raises FieldError if a handicap was asked for somebody who does not play."""
    there = {folded(name) for each in sheet.seatings for name in (*each.names.values(), *each.unseated)}
    for who in given.cards if "cards" in given.asked else ():
        if not is_seat(who) and folded(who) not in there:
            raise FieldError(
                "cards",
                Message(
                    "--cards names {name}, who is not among the players. Add --names, or give a seat, as in {example}.",
                    name=who,
                    example="bottom=14",
                ),
                Message("{name} is not among the players.", name=who),
            )


def check_names(settings: Settings) -> None:
    """For the names that were given for a live table. Without them, a handicap may be for somebody who comes later."""
    if "names" in settings.asked:
        require_different([*settings.names.values(), *settings.unseated])
        require_present(settings, Scoresheet.of(settings))


def require_different(names: Iterable[str]) -> None:
    """Raises BadInputError if two of those who are at one table would count as one person."""
    names, merged = list(filter(None, names)), players.merged_if_readable()
    identities = Identities(merged, ())
    if len({*map(identities.key, names)}) == len(names):
        return
    from tablecam.record.digests import counted_matches  # only now, since it may have to read every record

    identities = Identities(merged, (match for _at, match in counted_matches()))
    for one, other in combinations(names, 2):
        if identities.key(one) != identities.key(other):
            continue
        if caseless(identities.name(one)) == caseless(one) and caseless(identities.name(other)) == caseless(other):
            raise BadInputError("Two people are called {name}. Add an initial to one of them.", name=one)
        raise BadInputError(
            "{one} and {other} count as one person. Add an initial to one of them, or separate them under Players.",
            one=one,
            other=other,
        )
