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
    drawn: bool = False

    @property
    def over(self) -> bool:
        return self.drawn or self.winner is not None

    def won_by(self, seat: Seat | None, house: HouseRules, no_cards: bool = False) -> "Match":
        """Speed goes to the best of so many rounds, and Spit to a player who is left with `no_cards`."""
        if seat is None:
            return self
        rounds = _one_more(self.rounds_won, seat)
        if no_cards if house.game == "spit" else rounds[seat] >= house.rounds_to_win:
            return self._goes_to(seat, rounds)
        if house.game == "speed" and house.last_round and sum(rounds.values()) >= house.last_round:
            leader, *level = (each for each, won in rounds.items() if won == max(rounds.values()))
            return Match(self.round, rounds, self.matches_won, drawn=True) if level else self._goes_to(leader, rounds)
        return Match(self.round, rounds, self.matches_won)

    def _goes_to(self, seat: Seat, rounds: Mapping[Seat, int]) -> "Match":
        return Match(self.round, rounds, _one_more(self.matches_won, seat), seat)

    def next_round(self) -> "Match":
        """Once it is over, the first round of a new match."""
        if self.over:
            return Match(matches_won=self.matches_won)
        return Match(self.round + 1, self.rounds_won, self.matches_won)


def _one_more(won: Mapping[Seat, int], seat: Seat) -> dict[Seat, int]:
    return {**won, seat: won.get(seat, 0) + 1}
