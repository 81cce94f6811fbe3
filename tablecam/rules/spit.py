"""The rules that only Spit has: the deal from unequal hands, and how the cards are shared after a round."""

from collections.abc import Mapping
from dataclasses import dataclass

from tablecam.rules.round import Position
from tablecam.rules.seats import Seat

STOCK_PILES = 5
FULL_STOCK = 15
HALF_DECK = 26


@dataclass(frozen=True)
class Holding:
    stock: int
    spit: int

    @classmethod
    def dealt(cls, cards: int) -> "Holding":
        """A short-handed player deals stock piles as far as they go, and has no spit pile."""
        return cls(min(cards, FULL_STOCK), max(0, cards - FULL_STOCK))

    def after(self, shed: int, stalls: int) -> "Holding":
        """A player spits one card to start the round and one in each stall, while they last."""
        return Holding(max(0, self.stock - shed), max(0, self.spit - 1 - stalls))


def fewer_stock_cards(holdings: Mapping[Seat, Holding]) -> Seat | None:
    """Who wins a round that has run out of spit cards. None is a tie."""
    ahead, behind = sorted(holdings, key=lambda seat: holdings[seat].stock)
    return ahead if holdings[ahead].stock < holdings[behind].stock else None


def smaller_pile(position: Position) -> int:
    return min(range(len(position.piles)), key=position.size)


def share(holdings: Mapping[Seat, Holding], position: Position, taker: Seat, pile: int) -> dict[Seat, int]:
    """Each player's cards for the next round, when `taker` takes this pile and the opponent any other."""
    cards = {seat: holding.stock + holding.spit for seat, holding in holdings.items()}
    other = next(seat for seat in holdings if seat != taker)
    for each in range(len(position.piles)):
        cards[taker if each == pile else other] += position.size(each)
    return cards
