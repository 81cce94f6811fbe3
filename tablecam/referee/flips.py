"""Whether a card was flipped or played. To a camera the two look much alike, so the signs are weighed as odds."""

from tablecam.changes import Landed
from tablecam.referee import stocks
from tablecam.referee.board import Board
from tablecam.referee.pace import BRISK, patience
from tablecam.referee.readings import guesses
from tablecam.rules.fit import fits, run_under
from tablecam.rules.round import Flip, Play
from tablecam.rules.speed import TOGETHER

NO_FLIP = 0.04
"""Only below these odds may a card that does not fit be called illegal."""
PLAIN_FLIP = 8.0
"""Only above these odds is a flip held against a player who was not stuck."""

# Odds that the next card is a flip, before it is seen.
AFTER_PAUSE = 2.0
WHILE_IDLE = 0.02
"""Others are playing, but this player has not for some time."""
WHILE_PLAYING = 0.002
COMPUTED_STALL = 10.0
FLOWING = 1.5
"""Seconds between cards up to which there has been no pause at all."""

# How much likelier a sign is for a flip than for a play.
FROM_SIDE, FROM_PLAYER = 60.0, 1 / 25
FITS, ENDS_RUN, MISFITS = 0.16, 2.0, 12.0
SIDE_EMPTIED, NO_SIDE_PILE, MIDDLE_PILE = 5.0, 0.1, 0.3
IN_STOCK, NOT_IN_STOCK, A_TOP_FITS = 0.005, 5.0, 0.2

AT_ONCE, SOON = 0.6, 1.3
"""Seconds within which most, and nearly all, second flips follow the first."""
PAIRED = {AT_ONCE: 5.0, SOON: 0.8}
"""How much likelier a card on another pile is within that time, after a flip than after a play."""
SECOND_FLIP = {AT_ONCE: 20.0, SOON: 3.0, TOGETHER: 0.7}
"""Odds that a card is a flip, that long after one on another pile."""
BOTH_STUCK = 300.0
"""The same where play had stopped: nobody finds a card for the old top in the very moment of the other flip."""
ALONE = 0.08
"""The share of stalls that end with one flip only, while both side piles last."""


def flip_odds(board: Board, index: int, landed: Landed) -> float:
    signs = _signs(board, landed)
    flips = [move for move in board.game.moves[-4:] if isinstance(move, Flip) and landed.t - move.t <= TOGETHER]
    if any(flip.pile == landed.pile for flip in flips):
        return signs * WHILE_PLAYING
    if flips:
        apart = landed.t - flips[-1].t
        if apart <= AT_ONCE and _after_silence(board, flips[0]):
            return signs * BOTH_STUCK
        return signs * next(odds for span, odds in SECOND_FLIP.items() if apart <= span)
    prior = _prior(board, landed)
    alone = 0.5 if prior <= WHILE_IDLE or _one_side_pile(board, landed.t) else ALONE
    return signs * prior * (alone + (1 - alone) * _partner(board, index, landed, signs * prior))


def _after_silence(board: Board, flip: Flip) -> bool:
    if board.house.game == "spit" and _one_side_pile(board, flip.t):
        return False
    return not any(0 < flip.t - move.t < BRISK for move in board.game.moves[-6:])


def _partner(board: Board, index: int, landed: Landed, odds: float) -> float:
    """How well the other piles bear out that this is the first of a pair of flips."""
    for t, _, other in board.evidence.events[index + 1 :]:
        if t - landed.t > SOON:
            break
        if isinstance(other, Landed) and other.pile != landed.pile:
            return _signs(board, other) * PAIRED[AT_ONCE if t - landed.t <= AT_ONCE else SOON]
    if odds < NO_FLIP or board.before(landed.t + AT_ONCE):
        return 1.0
    return 0.2 if board.before(landed.t + SOON) else 0.0


def _prior(board: Board, landed: Landed) -> float:
    stuck = stocks.stuck(board, landed.t) if board.house.game == "spit" else None
    if stuck:
        return COMPUTED_STALL
    moves = board.game.moves
    busy = any(isinstance(m, Play) and m.seat == landed.seat and landed.t - m.t < BRISK for m in moves[-8:])
    odds = WHILE_PLAYING if busy and landed.seat_sure and landed.seat else WHILE_IDLE
    pause = landed.t - board.last.t
    if pause > FLOWING:
        share = min(1.0, (pause - FLOWING) / (patience(board) - FLOWING))
        odds *= (AFTER_PAUSE / odds) ** share
    return odds * (A_TOP_FITS if stuck is False else 1)


def _signs(board: Board, landed: Landed) -> float:
    house, piles = board.house, board.game.position.piles
    lean = 2 * landed.from_side - 1
    odds: float = FROM_SIDE**lean if lean > 0 else FROM_PLAYER**-lean
    top, choices = piles[landed.pile][-1].card, guesses(landed.reading, house)
    if top and choices:
        # Each guess counts by its chance, and what is left over says nothing either way.
        as_play = max(0.0, 1 - sum(chance for _, chance in choices))
        for card, chance in choices:
            run = house.runs and run_under(card, top)
            as_play += chance / (FITS if fits(card, top, house) else ENDS_RUN if run else MISFITS)
        odds /= as_play
    if house.game == "spit":
        if stocks.owner(board, landed):
            return odds * IN_STOCK
        return odds * (NOT_IN_STOCK if stocks.in_nobodys(board, landed) else 1)
    if 0 < landed.pile < len(piles) - 1:
        return odds * MIDDLE_PILE
    before, after = (board.evidence.face_down(landed.t + span).sides for span in (-TOGETHER, AT_ONCE))
    side = landed.pile > 0
    if before[side] and after[side] is False:
        return odds * SIDE_EMPTIED
    return odds * (NO_SIDE_PILE if before == after == (False, False) else 1)


def _one_side_pile(board: Board, t: float) -> bool:
    if False in board.evidence.face_down(t - TOGETHER).sides or len(board.game.position.piles) == 1:
        return True
    return board.house.game == "speed" and 0 in board.game.position.sides
