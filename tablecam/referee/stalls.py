"""When to prompt for a flip, and when a later card proves that a player was not stuck."""

import math

from tablecam.referee import stocks
from tablecam.referee.board import Board, Drafts
from tablecam.referee.calls import Call
from tablecam.referee.evidence import Key
from tablecam.referee.pace import BRISK, patience
from tablecam.rules.round import Flip, Play, Reshuffle
from tablecam.rules.speed import cards_left, could_have_played, stalls_held_through
from tablecam.rules.spit import STOCK_PILES

GOING_BACK = 2.0
"""Seconds more to wait while the last card does not fit, and may be about to be taken back."""
FOR_THE_FLIP = 0.45
"""A hand that sets out no sooner than this many seconds before a prompt is due may be going for a side pile."""
ARRIVAL = 0.35
"""Seconds to wait for such a hand to bring a card instead."""
WITHDRAWN = 0.15
"""Seconds for which hands must have been away."""
STOCKS_SETTLE = 1.2
"""Seconds for which Spit's stocks must be unchanged, since they are seen late."""
MAY_MOVE = 0.6
"""Seconds more where a stock top could move, and uncover another card."""
LATE_CARDS = 0.6
"""Seconds for which a proof is kept back, since a card that landed just before it may yet put it in doubt."""
REAL_PAUSE = 2.0
"""Seconds of quiet before a flip that show that everybody claimed to be stuck."""


def stall(board: Board, ended: float | None = None) -> Drafts:
    """The call for the stall that follows the last move: a prompt, unless the players have already `ended` it."""
    key = Key("stall", board.last.ref)
    if key in board.evidence.prompts:
        return {key: board.evidence.prompts[key]}
    if ended is not None:
        return {key: Call(0, "stall", _began(board, ended), 0, reason="unprompted")}
    empty = board.house.game == "speed" and sides_used_up(board, 0)
    return {key: Call(0, "stall", _began(board, math.inf), 0, reason="no_side_piles" if empty else None)}


def prompt(board: Board, waiting: bool) -> Drafts:
    """The stall that the table is in now, if it is. A prompt stands until a card comes, whatever hands do.

    No new one is given while the referee is `waiting` to see what a card was, or whether the round is won.
    """
    evidence, last = board.evidence, board.last
    called = board.announced.get(Key("stall", last.ref))
    if called and called.reason != "unprompted":
        return stall(board)
    if waiting or board.final or evidence.clears or evidence.sights[-1].trouble or not board.under_way():
        return {}
    if board.house.game == "speed":
        due = max(last.t, evidence.sights[-1].t) + BRISK
        if board.before(due):
            return {}
        due += patience(board) - BRISK
    elif stocks.stuck(board, math.inf):
        due = max(_began(board, math.inf), evidence.sights[-1].t) + STOCKS_SETTLE + MAY_MOVE * _may_move(board)
    else:
        return {}
    if isinstance(last, Play) and board.note(last).odd:
        due = max(due, last.t + BRISK + (GOING_BACK if board.house.game == "speed" else ARRIVAL))
    reaching = evidence.reaching
    if not reaching.anyone:
        due = max(due, reaching.t + WITHDRAWN)
    elif reaching.t >= due - FOR_THE_FLIP or board.house.game == "spit":
        due += ARRIVAL
    else:
        return {}
    return {} if board.before(due) else stall(board)


def sides_used_up(board: Board, missed: int) -> bool:
    """Whether Speed's side piles have run out, allowing for so many `missed` flips where they are not in view."""
    seen = board.evidence.face_down(board.last.t + BRISK).sides
    counted = sum(board.game.position.sides) if board.evidence.opened.fresh else None
    if counted == 0 or seen == (False, False):
        return bool(missed) or True not in seen
    return bool(missed) and True not in seen and (counted is None or counted <= missed)


def false_stalls(board: Board, play: Play) -> Drafts:
    """The foul that this play, about to be made, proves."""
    game, seat = board.game, play.seat
    if seat is None or play.card is None:
        return {}
    counted = board.evidence.opened.fresh
    for index in stalls_held_through(game, seat, counted):
        position, end = game.positions[index], game.moves[index]
        left = cards_left(position, seat, board.house) if counted else None
        for card in (*play.under, play.card):
            on = could_have_played(card, position, left, board.house)
            key = Key("false_stall", end.ref, seat)
            proved = on and _beyond_doubt(board, index, play) and not _proved_already(board, key, play)
            if proved and not board.before(play.t + LATE_CARDS):
                began = game.moves[index - 1].t if index else board.evidence.opened.t
                return {key: Call(0, "foul", play.t, 0, card=card, player=seat, on=on, reason="false_stall",
                                  stalled_at=began)}  # fmt: skip
    return {}


def _proved_already(board: Board, key: Key, play: Play) -> bool:
    return any(key in board.note(move).proves for move in board.game.moves if move.t < play.t)


def _beyond_doubt(board: Board, index: int, play: Play) -> bool:
    """The tops were clear, the stall was real, and no card has been missed or misplaced since."""
    game = board.game
    began = game.moves[index - 1].t if index else board.evidence.opened.t
    since = game.moves[index:]
    first = not any(isinstance(move, Play) and move.seat == play.seat for move in since)
    by_count = not first or bool(play.card and play.card.is_joker)
    return (
        game.moves[index].t - began >= REAL_PAUSE
        and all(board.note(pile[-1]).sure for pile in game.positions[index].piles)
        and not any(board.note(move).doubt for move in since)
        and not any(board.note(move).odd for move in since if isinstance(move, Flip | Reshuffle))
        and not (by_count and board.doubt())
        and not board.evidence.troubles(began, play.t)
    )


def _began(board: Board, t: float) -> float:
    """A stall in Spit begins only when the last stock top has been turned up."""
    turned = [stock[-1].t for seat in board.evidence.stocks if (stock := board.evidence.snapshots(seat, t))]
    return max([board.last.t, *turned])


def _may_move(board: Board) -> bool:
    for snapshots in board.evidence.stocks.values():
        tops = snapshots[-1].tops
        pairs = len({top.card and top.card.rank for top in tops}) < len(tops)
        if len(tops) < STOCK_PILES or (board.house.stacking and pairs):
            return True
    return False
