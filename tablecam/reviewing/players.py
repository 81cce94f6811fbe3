"""The standings of this data folder, and the merging of two spellings."""

from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.names import folded
from tablecam.record import spellings
from tablecam.record.digests import counted_matches
from tablecam.results.standings import Identities, Standing, standings


def all_standings() -> list[Standing]:
    return standings(counted_matches(), spellings.merged())


def known_names() -> list[str]:
    return sorted((standing.name for standing in all_standings()), key=folded)


def merge(spelling: str, name: str) -> None:
    """From now on the results of `spelling` count for `name`."""
    matches, merged = counted_matches(), spellings.merged()
    key = Identities(merged, (match for _at, match in matches)).key
    people = {key(standing.name): standing for standing in standings(matches, merged)}
    for each in (spelling, name):
        if key(each) not in people:
            raise BadInputError(_("Nobody called {name} is in the standings.", name=each))
    one, other = people[key(spelling)], people[key(name)]
    if one is other:
        raise BadInputError(_("Those names are one person already."))
    if any({key(spelling), key(name)} <= {*map(key, match.names)} for _at, match in matches):
        raise BadInputError(
            _(
                "{one} and {other} have played each other, so they are two people. "
                "If a name is wrong in that match, put it right there.",
                one=one.name,
                other=other.name,
            )
        )
    spellings.join(one.name, other.name)
