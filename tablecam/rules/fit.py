"""Which card may go on which."""

from tablecam.rules.cards import Card
from tablecam.rules.house import HAND, HouseRules


def fits(card: Card, top: Card, house: HouseRules) -> bool:
    if card.is_joker or top.is_joker:
        return True
    gap = (card.rank - top.rank) % 13
    return gap in (1, 12) or (house.doubles and gap == 0)


def run_under(card: Card, top: Card) -> tuple[Card, ...]:
    """The ranks, lowest in the pile first, that lead from `top` to `card` in a run from one hand.

    A hand cannot hold the long way round the ring, so there is one answer. It is empty if there is no such run.
    """
    if card.is_joker or top.is_joker:
        return ()
    for step in (1, -1):
        length = (card.rank - top.rank) * step % 13
        if 1 < length <= HAND:
            return tuple(Card((top.rank - 1 + step * i) % 13 + 1) for i in range(1, length))
    return ()
