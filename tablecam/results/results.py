"""What a game's calls and its scoresheet come to. The live page, reviews, reports and standings all ask this."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from tablecam.calls.schema import Call, in_order
from tablecam.calls.words import Names
from tablecam.measurements import Reseat
from tablecam.results.matches import Match, matches
from tablecam.results.people import Lineup, Player
from tablecam.results.rounds import PlayedRound, rounds
from tablecam.results.scoresheet import BEFORE_THE_DEAL, Boundary, Length, Scoresheet
from tablecam.rules.seats import Seat
from tablecam.words.errors import BadInputError
from tablecam.words.names import clean_name

ROUNDING = 0.001
"""Seconds to which a record keeps its times."""


@dataclass(frozen=True)
class Results:
    calls: Sequence[Call]
    """As people and programs get them: in time order, with rounds numbered within their match, and with `match_won`."""
    matches: Sequence[Match]
    sheet: Scoresheet

    @classmethod
    def of(cls, calls: Iterable[Call], sheet: Scoresheet) -> Self:
        """A `match_won` among the `calls` decides nothing. It only keeps its id, for as long as it is true."""
        calls = _without_leftover(in_order(calls), sheet)
        given = {(call.t, call.player): call for call in calls if call.type == "match_won"}
        found = [
            replace(match, call=given.get((match.call.t, match.winner), match.call)) if match.call else match
            for match in matches(rounds(calls), sheet)
        ]
        numbered = {call.id: call for match in found for played in match.rounds for call in played.calls if call.round}
        own = [numbered.get(call.id, call) for call in calls if call.type != "match_won"]
        return cls(in_order([*own, *(match.call for match in found if match.call)]), found, sheet)

    @cached_property
    def rounds(self) -> list[PlayedRound]:
        return [played for match in self.matches for played in match.rounds]

    @property
    def misdeals(self) -> list[Call]:
        """All that is left of the rounds that count for nothing."""
        return [call for call in self.calls if call.type == "misdeal"]

    @property
    def begun(self) -> bool:
        return bool(self.matches or self.misdeals)

    @property
    def latest(self) -> Match | None:
        """The match at the table, or the one just ended. None once the next has been called for."""
        parted = not self.matches or self.sheet.is_parted(self.rounds[-1].began)
        return None if parted else self.matches[-1]

    @property
    def matches_won(self) -> Counter[Player]:
        return Counter(match.players[match.winner] for match in self.matches if match.winner)

    @property
    def rounds_won(self) -> Counter[Player]:
        return Counter(each.players[each.win.player] for each in self.rounds if each.win and each.win.player)

    @property
    def people_changed(self) -> bool:
        """Whether anybody came, left or changed seats."""
        return any(played.names != self.rounds[0].names for played in self.rounds)

    def round_at(self, t: float) -> PlayedRound | None:
        """The first, for a time before any."""
        return next((each for each in reversed(self.rounds) if each.began <= t), next(iter(self.rounds), None))

    def match_at(self, t: float) -> Match | None:
        return next((each for each in reversed(self.matches) if each.began <= t), next(iter(self.matches), None))

    def names_at(self, t: float) -> Names:
        return played.names if (played := self.round_at(t)) else {}

    def reseats(self) -> dict[int, Reseat]:
        """What the referee needs to know of the people, by the id of each round's start: who has a handicap in Speed,
        and whose cards are carried over in Spit. A round of Speed that is won keeps the deal that it was won by."""
        found = {}
        for played in self.rounds:
            if played.game == "speed" and not played.win:
                handicaps = self.sheet.seating_at(played.last_card).handicaps(played.seats)
                found[played.start.id] = Reseat(played.began + ROUNDING, (), (), handicaps=tuple(handicaps.items()))
        for before, played in pairwise(self.rounds):
            if played.game == "spit":
                seat_of = {player: seat for seat, player in played.players.items()}
                moves = {old: new for old, each in before.players.items() if (new := seat_of.get(each, old)) != old}
                afresh = played.number == 1
                moves = {} if afresh else moves
                found[played.start.id] = Reseat(played.began + ROUNDING, tuple(moves), tuple(moves.values()), afresh)
        return found

    def pinned(self, decided_too: bool = True) -> Scoresheet:
        """With a boundary where each match begins, so that no later correction can join two of them."""
        return self.sheet.parted(
            *(
                Boundary(match.began - BEFORE_THE_DEAL, match.why)
                for match in self.matches
                if match.why and (decided_too or match.why != "decided")
            )
        )

    def at_the_end(self) -> Scoresheet:
        """The recording has ended. If that is in mid-round, matches of the usual length may be over all the same."""
        sheet = replace(self.sheet, ended=True)
        if sheet.length.open_ended and self.rounds and self.rounds[-1].in_play:
            usual = Results.of(self.calls, replace(sheet, length=Length()))
            if usual.matches_won:
                return usual.pinned()
        return Results.of(self.calls, sheet).pinned()

    def with_length(self, length: Length) -> Scoresheet:
        sheet = replace(self.pinned(decided_too=False).with_length(length), ended=True, edited=True)
        return Results.of(self.calls, sheet).pinned()

    def renamed(self, t: float, names: Mapping[Seat, str]) -> Scoresheet:
        """Those who ended the match at `t` in these seats had other names. An empty one makes a player nobody."""
        if not (match := self.match_at(t + ROUNDING)) or not names.keys() <= match.players.keys():
            raise BadInputError("Nobody sat there in this match. Reload the page.")
        meant = {match.players[seat]: clean_name(name) for seat, name in names.items()}
        sheet = self.reseated(
            match.rounds,
            lambda played: {seat: meant.get(each, each.name or "") for seat, each in played.players.items()},
        )
        # A name that has left the last match altogether leaves the table too, wherever its player has gone since.
        now, kept = sheet.seating_at(), {*meant.values()}
        present = {*now.names.values(), *now.unseated}
        gone = {each.name: name for each, name in meant.items() if each.name in present - kept and name not in present}
        if match is not self.matches[-1] or not all(gone.values()) or not gone:
            return sheet
        seated = {seat: gone.get(name, name) for seat, name in now.names.items()}
        line = tuple(gone.get(name, name) for name in now.unseated)
        since, cards = (
            max(now.since, match.rounds[-1].last_card + ROUNDING),
            {gone.get(who, who): n for who, n in now.cards.items()},
        )
        return sheet.seated(Lineup(seated, line, since, cards=cards))

    def respelled(self, names: Mapping[str, str], rounds: Iterable[PlayedRound] | None = None) -> Scoresheet:
        """In these rounds, or else in the whole game, each of these names should have been the other."""
        named = [each for each in (self.rounds if rounds is None else rounds) if names.keys() & each.names.values()]
        sheet = self.reseated(named, lambda played: {seat: names.get(old, old) for seat, old in played.names.items()})
        if rounds is None and (voided := self._respelled_misdeals(self.misdeals, names)):
            return replace(sheet.seated(*voided), edited=True)
        return sheet

    def reseated(self, rounds: Iterable[PlayedRound], names: Callable[[PlayedRound], Names]) -> Scoresheet:
        """These rounds had other names in their seats. If those of the last are still at the table, they stay."""
        sheet, following = self.sheet, {one.began: other.began for one, other in pairwise(self.rounds)}
        seatings = []
        for played in rounds:
            changed = {old: names(played).get(seat, old) for seat, old in played.names.items()}
            seatings += self._respelled_misdeals(self._misdeals_beside(played), changed)
            later = (each.since for each in sheet.seatings if each.since > played.last_card and each.until is None)
            until = min([*later, following.get(played.began, math.inf) - BEFORE_THE_DEAL])
            new = {seat: name for seat, name in names(played).items() if name}
            line: tuple[str, ...] = ()
            if until == math.inf:
                # Somebody who turns out to have played is not waiting, and the one taken for them is.
                mistaken = {name: played.names.get(seat, "") for seat, name in new.items()}
                waiting = sheet.people_at(until, played.seats).waiting
                line = tuple(filter(None, (mistaken.get(name, name) for name in waiting)))
            cards = sheet.seating_at(played.last_card).cards_after(played.names, new)
            seatings.append(
                Lineup(new, line, played.began - BEFORE_THE_DEAL, None if until == math.inf else until, cards)
            )
        return replace(self.pinned(decided_too=False).seated(*seatings), edited=True) if seatings else sheet

    def _misdeals_beside(self, played: PlayedRound) -> list[Call]:
        """Those between it and the rounds before and after it that no boundary parts from it."""
        spans = ((call, min(call.t, played.began), max(call.t, played.began)) for call in self.misdeals)
        return [
            call
            for call, start, end in spans
            if not self.sheet.is_parted(start, end) and not any(start < each.began < end for each in self.rounds)
        ]

    def _respelled_misdeals(self, misdeals: Iterable[Call], names: Mapping[str, str]) -> list[Lineup]:
        """A voided round may be brought back, so it needs the right names too. When its last card fell is not known,
        so each seating between its deal and its voiding is respelled."""
        seatings, deals = [], [call.t for call in self.calls if call.type in ("round_start", "misdeal")]
        changes = {t for each in self.sheet.seatings for t in (each.since, each.until) if t is not None}
        for call in misdeals:
            start = call.t - BEFORE_THE_DEAL
            end = min([call.called + ROUNDING, *(t - BEFORE_THE_DEAL for t in deals if t > call.t)])
            for since, until in pairwise([start, *sorted(t for t in changes if start < t < end), end]):
                old = replace(self.sheet.seating_at(since), since=since, until=until)
                seatings += [new] if (new := old.respelled(names)) != old else []
        return seatings


def _without_leftover(calls: list[Call], sheet: Scoresheet) -> list[Call]:
    """The cards that an earlier game left on the table are no round, unless somebody plays on them."""
    if sheet.leftover is None or not (first := next(iter(rounds(calls)), None)):
        return calls
    same = tuple(top and top.code for top in first.start.tops) == sheet.leftover
    played_on = any(call.type in ("play", "flip", "round_won") for call in first.calls)
    if played_on or not (same or first.start.reason == "mid_round"):
        return calls
    hidden = {call.id for call in first.calls if call.type != "camera"}
    return [call for call in calls if call.id not in hidden]
