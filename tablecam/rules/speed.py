"""The rules that only Speed has: going out, and what a play gives away about a hidden hand."""

from collections.abc import Iterator

from tablecam.rules.cards import Card
from tablecam.rules.deal import Deal
from tablecam.rules.house import HAND, HouseRules
from tablecam.rules.round import Flip, Play, Position, Reshuffle, RoundHistory
from tablecam.rules.seats import Seat

SLAP = 3.0
"""Seconds after the first player goes out in which a slap decides the round."""
TOGETHER = 2.4
"""Seconds within which flips on different piles end the same stall."""


def cards_left(position: Position, seat: Seat, deal: Deal) -> int:
    return deal.to_shed(seat) - position.shed.get(seat, 0)


def goes_out(last_card: Play) -> bool:
    """A joker is illegal as a last card, and wins nothing."""
    return not (last_card.card and last_card.card.is_joker)


def stalls(game: RoundHistory) -> list[int]:
    """The index of each move that ended a stall."""
    return [index for index, move in enumerate(game.moves) if not isinstance(move, Play) and ends_stall(game, index)]


def ends_stall(game: RoundHistory, index: int) -> bool:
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


def held_through(game: RoundHistory, end: int, counted: bool) -> Iterator[tuple[Play, bool]]:
    """The later plays whose cards were in a hand during the stall that move `end` ended, and whether each was its
    player's first since. The first card was in the hand, and so was any later one if the draw pile was empty, which is
    known only if the players' cards are `counted`."""
    played: set[Seat | None] = set()
    for move in game.moves[end:]:
        if isinstance(move, Play):
            first = not played & {move.seat, None}
            played.add(move.seat)
            if move.seat and (first or (counted and cards_left(game.positions[end], move.seat, game.deal) <= HAND)):
                yield move, first


def could_have_played(card: Card, stall: Position, left: int | None, house: HouseRules) -> Card | None:
    """The top that a card held in this stall would have gone on. A player left with only a joker is stuck."""
    if card.is_joker and (left is None or left <= 1):
        return None
    return stall.fitted_by(card, house)
