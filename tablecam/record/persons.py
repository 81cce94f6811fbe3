"""Tells whether names are of one person, by the merged spellings and by who has played whom."""

from collections.abc import Iterable
from itertools import combinations

from tablecam.results.scoresheet import Scoresheet
from tablecam.results.standings import Identities
from tablecam.storage import players
from tablecam.words.errors import BadInputError
from tablecam.words.names import caseless


def with_different_players(before: Scoresheet, after: Scoresheet) -> Scoresheet:
    """The later scoresheet, unless a seating that it adds has one person twice."""
    for seating in after.seatings[len(before.seatings) :]:
        require_different([*seating.names.values(), *seating.unseated])
    return after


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
