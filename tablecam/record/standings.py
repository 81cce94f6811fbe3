"""Everybody's results, from all the records."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.record import spellings
from tablecam.record.digests import Digest, MatchDigest, digests
from tablecam.record.spellings import folded


@dataclass
class HeadToHead:
    won: int = 0
    lost: int = 0


@dataclass
class Standing:
    name: str
    matches: int = 0
    """Those that were finished. Rounds, plays and fouls count in the others too."""
    won: int = 0
    drawn: int = 0
    rounds_won: int = 0
    plays: int = 0
    fouls: int = 0
    against: dict[str, HeadToHead] = field(default_factory=dict)
    reactions: list[tuple[datetime, float]] = field(default_factory=list)
    """The median of each match, in seconds, oldest first."""
    spellings: list[str] = field(default_factory=list)
    """The other names that were merged into this one."""

    @property
    def reaction(self) -> float | None:
        """The median of the matches' medians."""
        return round(median(seconds for _at, seconds in self.reactions), 3) if self.reactions else None

    def to_json(self) -> dict[str, Any]:
        against = {name: vars(score) for name, score in self.against.items()}
        reactions = [{"at": at.isoformat(timespec="seconds"), "seconds": seconds} for at, seconds in self.reactions]
        return vars(self) | {"against": against, "reaction": self.reaction, "reactions": reactions}


def standings() -> list[Standing]:
    """Most wins first. A seat that had no name counts for nobody."""
    merged = spellings.merged()
    meant = {folded(spelling): name for spelling, name in merged.items()}
    people: dict[str, Standing] = {}

    @cache
    def person(spelled: str) -> Standing:
        name = meant.get(folded(spelled), spelled)
        return people.setdefault(folded(name), Standing(name))

    for at, match in _matches():
        named = [(person(each.name), each) for each in match.showings if each.name]
        for standing, showing in named:
            standing.matches += showing.outcome is not None
            standing.won += showing.outcome == "won"
            standing.drawn += showing.outcome == "drawn"
            standing.rounds_won += showing.rounds_won
            standing.plays += showing.plays
            standing.fouls += showing.fouls
            if showing.reaction:
                standing.reactions.append((at, showing.reaction))
            for other, theirs in named if showing.outcome == "won" else ():
                if theirs.outcome == "lost" and other is not standing:
                    standing.against.setdefault(other.name, HeadToHead()).won += 1
                    other.against.setdefault(standing.name, HeadToHead()).lost += 1
    for spelling, name in merged.items():
        if folded(name) in people:
            people[folded(name)].spellings.append(spelling)
    return sorted(people.values(), key=lambda each: (-each.won, each.matches, folded(each.name)))


def known_names() -> list[str]:
    return sorted((standing.name for standing in standings()), key=folded)


def merge(spelling: str, name: str) -> None:
    """From now on the results of `spelling` count for `name`."""
    people = {folded(standing.name): standing for standing in standings()}
    for each in (spelling, name):
        if folded(each) not in people:
            raise BadInputError(_("Nobody called {name} is in the standings.", name=each))
    one, other = people[folded(spelling)], people[folded(name)]
    if one is other:
        raise BadInputError(_("Those names are one person already."))
    ones, others = ({*map(folded, (each.name, *each.spellings))} for each in (one, other))
    for _at, match in _matches():
        seated = {folded(each.name) for each in match.showings if each.name}
        if seated & ones and seated & others:
            raise BadInputError(
                _(
                    "{one} and {other} have played each other, so they are two people. "
                    "If a name is wrong in that match, put it right there.",
                    one=one.name,
                    other=other.name,
                )
            )
    spellings.join(one.name, other.name)


def _matches() -> Iterator[tuple[datetime, MatchDigest]]:
    for digest in _counted([digest for digest in digests() if digest.matches]):
        for match in digest.matches:
            assert digest.started
            yield digest.started + timedelta(seconds=match.t), match


def _counted(played: list[Digest]) -> list[Digest]:
    """A game counts once: by its live record, or else by that record of its video which a review would use."""
    live = {digest.name for digest in played if not digest.fingerprint}
    chosen = {
        each.fingerprint or each.name: each for each in sorted(played, key=lambda each: (each.edited, each.log[1]))
    }
    return [
        digest
        for digest in played
        if chosen[digest.fingerprint or digest.name] is digest
        and not (digest.reviewed and Path(digest.reviewed).parent.name in live)
    ]
