"""Rounds make a match, and matches an evening."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat


@dataclass(frozen=True)
class Match:
    round: int = 1
    rounds_won: Mapping[Seat, int] = field(default_factory=dict)
    matches_won: Mapping[Seat, int] = field(default_factory=dict)
    winner: Seat | None = None

    def won_by(self, seat: Seat | None, house: HouseRules, no_cards: bool = False) -> "Match":
        """Speed goes to the best of so many rounds, and Spit to a player who is left with `no_cards`."""
        if seat is None:
            return self
        rounds = _one_more(self.rounds_won, seat)
        if no_cards if house.game == "spit" else rounds[seat] >= house.rounds_to_win:
            return Match(self.round, rounds, _one_more(self.matches_won, seat), seat)
        return Match(self.round, rounds, self.matches_won)

    def next_round(self) -> "Match":
        """After a winner, the first round of a new match."""
        if self.winner:
            return Match(matches_won=self.matches_won)
        return Match(self.round + 1, self.rounds_won, self.matches_won)


def _one_more(won: Mapping[Seat, int], seat: Seat) -> dict[Seat, int]:
    return {**won, seat: won.get(seat, 0) + 1}
