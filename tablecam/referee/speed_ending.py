"""Who has won a round of Speed. A count can be out, so it is weighed with the slap, the draw pile and the end of play.

The weaker the grounds, the longer the table has to stay quiet: if play goes on, nobody had won.
"""

import math

from tablecam.changes import Touched
from tablecam.referee.board import Board, Outcome
from tablecam.referee.pace import BRISK, patience
from tablecam.referee.stalls import sides_used_up
from tablecam.rules.round import Flip, Play, Reshuffle
from tablecam.rules.seats import Seat
from tablecam.rules.speed import SLAP, goes_out

AFTER_SLAP = 0.8
"""Seconds of quiet that confirm a slap by a player who is out on a sound count."""
AFTER_DOUBTFUL_SLAP = 2.5
LONGEST_STALL = 6.0
"""Seconds within which players who are only stuck will have flipped."""
NEARLY_OUT = 2
"""Cards that may have been missed without a sign."""
OWN_SLAP = 2.0
"""Seconds within which a slap follows the player's own last card."""
IN_THE_AIR = 0.3
"""Seconds after a slap in which a card that was on its way may still land."""
MISSED_FLIPS = 2


def ending(board: Board) -> tuple[Outcome | None, float]:
    """How the round seems to have ended, if it has, and the time from which that may be announced."""
    shed = board.game.position.shed
    touched = board.evidence.touches_from(board.last.t - IN_THE_AIR)
    if not (board.final or touched or max(shed.values(), default=0) >= board.house.to_shed):
        return None, math.inf
    doubt = board.doubt()
    lasts = {seat: play for seat in board.seats if (play := _last_card(board, seat))}
    out = {seat: play for seat, play in lasts.items() if (left := board.left(seat)) is not None and left <= 0}
    slap = _slap(board, out) if out else None
    quiet, stall = board.last.t, LONGEST_STALL + patience(board) - BRISK
    if slap:
        seat, touch = slap
        if out[seat].illegal:
            return Outcome(touch.t, seat, slap=True), quiet + stall
        sound = not doubt and touch.seat is not None and not _draw_pile(board, seat, touch.t)
        return Outcome(touch.t, seat, slap=True), max(quiet, touch.t) + (AFTER_SLAP if sound else AFTER_DOUBTFUL_SLAP)
    if nearly := _slap_by_count_unsure(board, lasts, out, doubt):
        return nearly, max(quiet, nearly.t) + stall
    if out:
        seat, play = min(out.items(), key=lambda item: item[1].t)
        sound = not doubt and not play.illegal and not _draw_pile(board, seat, play.t) and quiet - play.t < stall
        if sound or not _reshuffling(board):
            return Outcome(play.t, seat), quiet + stall * (1 if sound else 2)
    return (_by_end_of_play(board, lasts, doubt) if board.final else None), math.inf


def _last_card(board: Board, seat: Seat) -> Play | None:
    """The player's latest card, unless there has been a flip since: nobody flips once the round is won."""
    play = board.game.last_play(seat)
    if play is None or not goes_out(play) or (not board.note(play).released and not _touched_since(board, play)):
        return None
    for move in reversed(board.game.moves):
        if move is play:
            break
        if isinstance(move, Flip | Reshuffle):
            return None
    return play


def _touched_since(board: Board, play: Play) -> bool:
    """The hand that lays a last card often stays down, as the slap."""
    return board.final or bool(board.evidence.touches_from(play.t))


def _slap(board: Board, out: dict[Seat, Play]) -> tuple[Seat, Touched] | None:
    first = min(play.t for play in out.values())
    touches = [touch for touch in board.evidence.touches_from(first) if touch.t <= first + SLAP]
    slaps = [(touch.seat, touch) for touch in touches if touch.seat in out and touch.t >= out[touch.seat].t]
    if not slaps:
        # Had an earlier finisher been going to slap, they would have done so before the later one went out.
        slaps = [
            (max((seat for seat in out if out[seat].t <= touch.t), key=lambda seat: out[seat].t), touch)
            for touch in touches
            if touch.seat is None
        ]
    # A hand that lingers after its card is no slap, if cards went on landing and a real one followed.
    stopped_play = [slap for slap in slaps if slap[1].t + IN_THE_AIR >= board.last.t]
    return next(iter(stopped_play or slaps), None)


def _slap_by_count_unsure(board: Board, lasts: dict[Seat, Play], out: dict[Seat, Play], doubt: int) -> Outcome | None:
    """A player who slaps straight after their own card, and so ends all play, was out if the count allows it at all."""
    for touch in board.evidence.touches_from(board.last.t - IN_THE_AIR):
        seat = touch.seat or (board.last.seat if isinstance(board.last, Play) else None)
        if seat not in lasts or not 0 <= touch.t - lasts[seat].t <= OWN_SLAP or _draw_pile(board, seat, touch.t):
            continue
        left = board.left(seat)
        # Against a player who is out by the count, it takes a known gap in the count to overrule it.
        allowed = min(doubt, NEARLY_OUT) if out else doubt + (0 if sides_used_up(board, 0) else NEARLY_OUT)
        if (left is None and not _reshuffling(board)) or (left is not None and left <= allowed):
            return Outcome(touch.t, seat, slap=True, reason="inferred")
    return None


def _by_end_of_play(board: Board, lasts: dict[Seat, Play], doubt: int) -> Outcome | None:
    """Nobody slapped and nobody is out by the count, but the players have stopped, or are dealing again."""
    last = board.last
    if not isinstance(last, Play) or _reshuffling(board):
        return None
    if board.evidence.clears:
        allowed = doubt + NEARLY_OUT
    elif board.now - last.t >= LONGEST_STALL:
        allowed = min(doubt, NEARLY_OUT)
    else:
        return None
    near = []
    for seat, play in lasts.items():
        left = board.left(seat)
        emptied = dict(board.evidence.face_down(play.t).draws).get(seat) is False
        if left is None and emptied and play is last and board.evidence.clears:
            return Outcome(play.t, seat, reason="inferred")
        if left is not None and left <= allowed and last.t - play.t <= SLAP and not _draw_pile(board, seat, play.t):
            near.append((left, -play.t, seat))
    return Outcome(last.t, min(near)[2], reason="inferred") if near else None


def _reshuffling(board: Board) -> bool:
    return bool(board.evidence.clears) and sides_used_up(board, MISSED_FLIPS)


def _draw_pile(board: Board, seat: Seat, t: float) -> bool:
    return dict(board.evidence.face_down(t).draws).get(seat) is True
