"""How Speed's cards are shared out, where some players have their own number to shed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Self

from tablecam.rules.house import HouseRules, halves
from tablecam.rules.seats import Seat
from tablecam.words.errors import FieldError
from tablecam.words.language import Message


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
        return _spare(self.house, self.handicaps.values())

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


def check_handicaps(house: HouseRules, cards: Collection[int]) -> None:
    """Raises FieldError unless these numbers can be dealt, even if the players with the most cards meet."""
    if cards and house.game == "spit":
        raise FieldError(
            "cards",
            Message("--cards is a rule of Speed. Spit deals the whole deck: leave the option out."),
            Message("That is a rule of Speed, and your table is set to Spit."),
        )
    largest = sorted(cards, reverse=True)[: house.players]
    if cards and (short := -_spare(house, largest)) > 0:
        raise FieldError(
            "cards",
            Message(
                "That deal needs {needed} cards, and there are {cards}. Give somebody fewer, or use two decks.",
                needed=house.cards + short,
                cards=house.cards,
            ),
        )


def _spare(house: HouseRules, own: Collection[int]) -> int:
    return house.cards - house.piles - sum(own) - (house.players - len(own)) * house.to_shed
