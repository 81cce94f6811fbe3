"""How the latest match stands among the people who play it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tablecam.calls.schema import Call
from tablecam.calls.words import Names
from tablecam.live.people import People, moves
from tablecam.measurements import Reseat
from tablecam.record.roster import Lineups
from tablecam.record.rounds import Round, matches, rounds
from tablecam.rules.seats import Seat


@dataclass(frozen=True)
class LatestMatch:
    rounds: Sequence[Round]
    lineups: Lineups

    @classmethod
    def of(cls, calls: Sequence[Call], lineups: Lineups) -> Self:
        return cls([[], *matches(rounds(calls))][-1], lineups)

    @property
    def won(self) -> Call | None:
        """The call that ended it."""
        return self.rounds[-1].match_won if self.rounds else None

    @property
    def half_played(self) -> bool:
        """Whether somebody has won a round of it, and nobody yet the whole."""
        return not self.won and any(each.win for each in self.rounds)

    @property
    def names(self) -> Names:
        """As they sat in its last round."""
        return self.lineups.at(self.rounds[-1].start.t) if self.rounds else {}

    def rounds_won(self, names: Names, seats: Sequence[Seat]) -> Counter[Seat]:
        """By the seat that each winner has among these `names`."""
        won: Counter[Seat] = Counter()
        for each in self.rounds:
            if each.win and each.win.player:
                now = moves(self.lineups.at(each.start.t), names, sorted(each.seats), seats)
                won[now.get(each.win.player, each.win.player)] += 1
        return won

    def former_seats(self, names: Names, seats: Sequence[Seat]) -> dict[Seat, Seat]:
        """Where the player of each seat sat in its last round. Newcomers are left out."""
        old = sorted(self.rounds[-1].seats) if self.rounds else seats
        moved = moves(self.names, names, old, seats).items()
        return {new: was for was, new in moved if self.names.get(was) in (None, names.get(new))}

    def reseat(self) -> Reseat | None:
        """How the players moved between its last two rounds."""
        if len(self.rounds) < 2:
            return None
        before, last = self.rounds[-2:]
        moved = moves(self.lineups.at(before.start.t), self.names, sorted(before.seats), sorted(last.seats))
        moved = {old: new for old, new in moved.items() if old != new}
        return Reseat(last.start.t, tuple(moved), tuple(moved.values()))

    def next_people(self, people: People) -> People | None:
        """The winner stays, and whoever did worst leaves first. None if nobody waits, or has sat down already."""
        won, names = self.won, self.names
        if not (won and won.player and people.waiting):
            return None
        last = self.rounds[-1]
        if {names.get(seat) for seat in last.seats} != set(people.seated.values()):
            return None
        rounds_won = self.rounds_won(names, sorted(last.seats))
        losers = sorted(sorted(last.seats - {won.player}), key=lambda s: (rounds_won[s], -last.counts(s)[-1][1]))
        return people.after([names[seat] for seat in losers])
