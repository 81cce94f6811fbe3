"""Which card a reading is. The rules may break a tie between guesses, but never overrule a clear one."""

from tablecam.changes import Reading
from tablecam.referee.board import SURE, Board
from tablecam.rules.cards import Card
from tablecam.rules.fit import fits, run_under
from tablecam.rules.house import HouseRules

PLAUSIBLE = 0.05
"""A guess less likely than this is not considered, however well it would fit."""
MISFIT = 0.03
"""How likely a card is to be one that does not fit, against one that does. Most plays are legal."""
RUN = 0.2
"""The same for a card that fits only at the end of a run."""
TWIN = 0.2
"""The same for a card that is in the piles already. Often it is only the suit that was misread."""


def guesses(reading: Reading, house: HouseRules) -> list[tuple[Card, float]]:
    possible = [guess for guess in reading.guesses if house.jokers or not guess[0].is_joker]
    return [guess for guess in possible if guess[1] >= PLAUSIBLE]


def likeliest(board: Board, reading: Reading, on: Card | None, covered_by: Card | None) -> Card | None:
    """The best guess, given the card that it went `on` and the card that was played on it, where those are known."""
    house, choices = board.house, guesses(reading, board.house)
    if len(choices) < 2 or reading.confidence >= SURE:
        return choices[0][0] if choices else None

    def weight(guess: tuple[Card, float]) -> float:
        card, chance = guess
        twin = TWIN if copies(board, card) >= house.deck_count else 1
        return chance * twin * _ease(card, on, house) * _ease(covered_by, card, house)

    return max(choices, key=weight)[0]


def copies(board: Board, card: Card) -> int:
    """How often this very card lies in the centre piles."""
    if card.suit is None:
        return 0
    return sum(laid.card == card for pile in board.game.position.piles for laid in pile)


def _ease(card: Card | None, top: Card | None, house: HouseRules) -> float:
    if card is None or top is None or fits(card, top, house):
        return 1
    return RUN if house.runs and run_under(card, top) else MISFIT
