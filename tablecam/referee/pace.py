"""How long a silence has to last, at this table, before it is a stall."""

from itertools import pairwise

from tablecam.referee.board import Board
from tablecam.rules.round import Play

BRISK = 2.45
"""Seconds. Quick players leave up to 2.2 s between cards, and a prompt after 3 s comes too late to help."""
SLOWEST = 8.0
RECENT = 24
"""Moves that show the pace."""
ENOUGH = 6
"""With fewer plays than this, the last round's pace still holds."""
MARGIN = 1.2
"""A stall is this much longer than the players' long thinks."""


def patience(board: Board) -> float:
    """The single longest think is left out, since it may hide a missed card or a sip of tea."""
    moves = board.game.moves[-RECENT:]
    thinks = sorted(move.t - before.t for before, move in pairwise(moves) if isinstance(move, Play))
    least = BRISK if len(thinks) >= ENOUGH else max(BRISK, board.start.patience)
    return min(SLOWEST, max(least, MARGIN * thinks[-2])) if len(thinks) > 1 else least
