"""An event as it is stored: who takes part, in which format, and the results that have come in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, Self, TypeAlias

from tablecam.results.matches import Match
from tablecam.results.results import Results
from tablecam.results.scoresheet import BEFORE_THE_DEAL
from tablecam.words.errors import BadInputError
from tablecam.words.language import N_
from tablecam.words.names import caseless, clean_name, folded

Format: TypeAlias = Literal["knockout", "round-robin"]
Pair: TypeAlias = tuple[str, str]
FORMATS: dict[Format, str] = {"knockout": N_("Knockout"), "round-robin": N_("Round robin")}
MOST_ENTRANTS = 64
"""As many as a sheet of one page can show."""


@dataclass(frozen=True)
class MatchLink:
    """Where a match is in a record. Its rounds may be corrected or voided, so it is known by their times."""

    record: str
    first_deal: float
    last_deal: float

    def match_in(self, results: Results) -> Match | None:
        since, until = self.first_deal - BEFORE_THE_DEAL, self.last_deal + BEFORE_THE_DEAL
        held = (match for match in reversed(results.matches) if any(since <= r.began <= until for r in match.rounds))
        return next(held, None)


@dataclass(frozen=True)
class Entry:
    """One result that has come in."""

    pair: Pair
    winner: str | None
    at: datetime
    link: MatchLink | None = None
    """None for a typed result. For the camera's, the record has the last word for as long as it exists."""
    drawn: bool = False
    """With neither this nor a winner, a correction has left the match undecided."""


@dataclass(frozen=True)
class Event:
    name: str
    format: Format
    roster: tuple[str, ...]
    """In the order of seeding."""
    began: datetime
    entries: tuple[Entry, ...] = ()
    """Oldest first. Of two for one pair, the later holds."""
    left: tuple[str, ...] = ()
    """Those who have left early, in that order."""

    @classmethod
    def typed(cls, name: str, format: str, names: Sequence[str], now: datetime) -> Self:
        roster = tuple(filter(None, map(clean_name, names)))
        if not (name := clean_name(name)):
            raise BadInputError("Give the event a name.")
        if not 2 <= len(roster) <= MOST_ENTRANTS:
            raise BadInputError("An event takes 2 to {most} people, not {n}.", most=MOST_ENTRANTS, n=len(roster))
        for known in FORMATS:
            if known == format.strip().lower():
                return cls(name, known, roster, now)
        raise BadInputError("{format} is no format. Use knockout or round-robin.", format=repr(format))

    def entrant(self, name: str) -> str:
        """As the roster spells it."""
        if found := self._on_the_roster(clean_name(name)):
            return found
        raise BadInputError("Nobody called {name} takes part in {event}.", name=clean_name(name), event=self.name)

    def pair_of(self, names: Sequence[str | None]) -> Pair | None:
        """None unless they are two people of the roster."""
        match [self._on_the_roster(name or "") for name in names]:
            case [str(one), str(other)] if one != other:
                return one, other
        return None

    def entry_for(self, match: Match, record: str, at: datetime) -> Entry | None:
        """None unless the match is between two people of the roster."""
        if not (pair := self.pair_of([player.name for player in match.players.values()])):
            return None
        winner = pair[list(match.players).index(match.winner)] if match.winner else None
        return Entry(pair, winner, at, MatchLink(record, match.began, match.rounds[-1].began), match.drawn)

    def following(self, records: Mapping[str, Results]) -> Self:
        """With the camera's results as these records now have them."""

        def followed(entry: Entry) -> Entry:
            if not entry.link or entry.link.record not in records:
                return entry
            match = entry.link.match_in(records[entry.link.record])
            now = self.entry_for(match, entry.link.record, entry.at) if match else None
            return now if now and {*now.pair} == {*entry.pair} else replace(entry, winner=None, drawn=False)

        return replace(self, entries=tuple(map(followed, self.entries)))

    def with_entry(self, entry: Entry) -> Self:
        return replace(self, entries=(*self.entries, entry))

    def without_result(self, one: str, other: str) -> Self:
        pair = {self.entrant(one), self.entrant(other)}
        kept = tuple(entry for entry in self.entries if {*entry.pair} != pair)
        if kept == self.entries:
            raise BadInputError("There is no result between {one} and {other}.", one=one, other=other)
        return replace(self, entries=kept)

    def with_presence(self, name: str, present: bool) -> Self:
        name = self.entrant(name)
        if present:
            return replace(self, left=tuple(each for each in self.left if each != name))
        return replace(self, left=tuple(dict.fromkeys([*self.left, name])))

    def _on_the_roster(self, name: str) -> str | None:
        alike = (each for spelled in (caseless, folded) for each in self.roster if spelled(each) == spelled(name))
        return next(alike, None)
