"""The rules that only Speed has: going out, and what a play gives away about a hidden hand."""

from collections.abc import Iterator

from tablecam.rules.cards import Card
from tablecam.rules.house import HAND, HouseRules
from tablecam.rules.round import Flip, Play, Position, Reshuffle, Round
from tablecam.rules.seats import Seat

SLAP = 3.0
"""Seconds after the first player goes out in which a slap decides the round."""
TOGETHER = 2.4
"""Seconds within which flips on different piles end the same stall."""


def cards_left(position: Position, seat: Seat, house: HouseRules) -> int:
    return house.to_shed - position.shed.get(seat, 0)


def goes_out(last_card: Play) -> bool:
    """A joker is illegal as a last card, and wins nothing."""
    return not (last_card.card and last_card.card.is_joker)


def ends_stall(game: Round, index: int) -> bool:
    """Whether this move is the reshuffle or the first of the flips that end a stall."""
    move = game.moves[index]
    if not isinstance(move, Flip):
        return isinstance(move, Reshuffle)
    if not game.positions[index].piles[move.pile]:
        return False
    for before in range(index - 1, -1, -1):
        earlier = game.moves[before]
        if move.t - earlier.t > TOGETHER:
            break
        if isinstance(earlier, Flip):
            return earlier.pile == move.pile
    return True


def stalls_held_through(game: Round, seat: Seat, counted: bool) -> Iterator[int]:
    """The stalls, latest first, during which the card that this player lays next was in their hand.

    Each is given as the index of the move that ended it. The first card after a flip was in the hand, and so was
    any later one if the draw pile was empty, which is known only if the player's cards are `counted`.
    """
    first = True
    for index in range(len(game.moves) - 1, -1, -1):
        move = game.moves[index]
        no_draw_pile = counted and cards_left(game.positions[index], seat, game.house) <= HAND
        if isinstance(move, Play) and move.seat in (seat, None):
            first = False
        if not (first or no_draw_pile):
            return
        if ends_stall(game, index):
            yield index


def could_have_played(card: Card, stall: Position, left: int | None, house: HouseRules) -> Card | None:
    """The top that a card held in this stall would have gone on. A player left with only a joker is stuck."""
    if card.is_joker and (left is None or left <= 1):
        return None
    return stall.fitted_by(card, house)
