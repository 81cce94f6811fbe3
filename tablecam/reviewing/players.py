"""The standings of this data folder, and the merging of two spellings."""

from datetime import date, datetime

from tablecam.record.digests import counted_matches
from tablecam.record.events import open_event
from tablecam.record.log import stored_results
from tablecam.results.outcomes import MatchResult
from tablecam.results.standings import Identities, Standing, standings
from tablecam.storage import players
from tablecam.words.bidi import unmarked, western_digits
from tablecam.words.errors import BadInputError
from tablecam.words.names import folded


def all_standings(since: str | None = None, event: str | None = None) -> list[Standing]:
    """`since` is a day as somebody typed it. A match belongs to the day that it was where it was played."""
    first = _day(since) if since else date.min
    matches = _matches_of(event) if event else counted_matches()
    return standings([(at, match) for at, match in matches if at.date() >= first], players.merged())


def _day(text: str) -> date:
    try:
        return date.fromisoformat(western_digits(unmarked(text)).strip())
    except ValueError:
        raise BadInputError(
            "{text} is no date. Write it as {example}.", text=repr(text), example="2027-01-31"
        ) from None


def _matches_of(event: str) -> list[tuple[datetime, MatchResult]]:
    """Those that count in it and were played, oldest first. Only the camera's have figures."""
    found = []
    for entry in filter(None, (fixture.entry for fixture in open_event(event).fixtures)):
        results = stored_results(entry.link.record) if entry.link else None
        match = entry.link.match_in(results) if entry.link and results else None
        found.append((entry.at, MatchResult.of(match) if match else MatchResult.bare(entry.pair, entry.winner)))
    return sorted(found, key=lambda each: each[0])


def known_names() -> list[str]:
    return sorted((standing.name for standing in all_standings()), key=folded)


def merge(spelling: str, name: str) -> None:
    """From now on the results of `spelling` count for `name`."""
    matches, merged = counted_matches(), players.merged()
    key = Identities(merged, (match for _at, match in matches)).key
    people = {key(standing.name): standing for standing in standings(matches, merged)}
    for each in (spelling, name):
        if key(each) not in people:
            raise BadInputError("Nobody called {name} is in the standings.", name=each)
    one, other = people[key(spelling)], people[key(name)]
    if one is other:
        raise BadInputError("Those names are one person already.")
    if any({key(spelling), key(name)} <= {*map(key, match.names)} for _at, match in matches):
        raise BadInputError(
            "{one} and {other} have played each other, so they are two people. "
            "If a name is wrong in that match, put it right there.",
            one=one.name,
            other=other.name,
        )
    players.join(one.name, other.name)
