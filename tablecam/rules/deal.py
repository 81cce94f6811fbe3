"""How Speed's cards are shared out, where some players have their own number to shed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from tablecam.rules.house import HouseRules, halves
from tablecam.rules.seats import Seat


@dataclass(frozen=True)
class Deal:
    house: HouseRules
    handicaps: Mapping[Seat, int] = field(default_factory=dict, hash=False)
    """The cards to shed of each player who has their own number."""

    def to_shed(self, seat: Seat | None) -> int:
        """Hand and draw pile together."""
        return self.handicaps.get(seat, self.house.to_shed) if seat else self.house.to_shed

    @property
    def spare(self) -> int:
        """The cards that are neither a player's nor at the centre. Below zero, the deck is too small."""
        house = self.house
        usual = (house.players - len(self.handicaps)) * house.to_shed
        return house.cards - house.piles - usual - sum(self.handicaps.values())

    @property
    def side_piles(self) -> tuple[int, int]:
        return halves(max(0, self.spare))

    def with_option(self, option: str) -> Self:
        """With a switch, `--side-pile N` or `--cards SEAT=N`."""
        return type(self)(self.house.turned_on(option), {**self.handicaps, **handicap_in(option)})


def handicap_in(option: str) -> dict[Seat, int]:
    """Empty for any option but `--cards SEAT=N`."""
    flag, _space, value = option.partition(" ")
    seat, _equals, cards = value.partition("=")
    return {Seat(seat): int(cards)} if flag == "--cards" else {}
