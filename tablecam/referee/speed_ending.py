"""Who has won a round of Speed.

On a sound count the rules decide. Otherwise the count is weighed with the slap, the draw pile and the end of play,
and the weaker the grounds, the longer the table has to stay quiet: if play goes on, nobody had won.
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
IN_THE_AIR = 0.3
"""Seconds after a slap in which a card that was on its way may still land."""
FLIPPING = 0.7
"""Seconds after a flip in which the hands on the piles are those that flipped."""
MISSED_FLIPS = 2

# What each sign multiplies a player's claim by.
COUNTED_OUT, OVERCOUNTED, UNCOUNTED = 0.9, 0.6, 0.05
ANOTHER_OUT, ANOTHER_MAY_BE_OUT, ANOTHER_OUT_EARLIER = 0.03, 0.15, 0.4
"""That somebody else's count ran out just as play stopped is seldom chance. The loser often slaps too."""
BORNE_OUT = 0.25
"""The share of doubts that turn out to be a card missed or given to the wrong player."""
STRAY = 0.6
"""The chance that a card put down to a player who had none left was the other's."""
SLIPS = 0.05
"""Cards of a player's that go missing in a round without any sign."""
LAST_CARD = {IN_THE_AIR: 1.0, 0.7: 0.3, SLAP: 0.07, math.inf: 0.03}
"""By the seconds for which others played on after this player's last card."""
OWN_SLAP, SOME_SLAP, LATE_SLAP = 15.0, 4.0, 0.4
ANOTHERS_SLAP = 2.5
"""The loser slaps at the sight of the last card, and their hand may hide the winner's."""
DRAW_PILE_LEFT = 0.05

# The claim that it takes to be named.
WITH_NO_SIDE_PILES, LIKELY, VIDEO_ENDED, DEALING_AGAIN = 2.0, 0.25, 0.1, 0.002
LEAD = 2.0
"""How many times stronger than any other the winning claim must be."""
FAINT, FAR_AHEAD = 0.03, 5.0
"""A player who is counted out as play stops is likely to have won even on a faint claim, if it is so far ahead."""


def ending(board: Board) -> tuple[Outcome | None, float]:
    """How the round seems to have ended, if it has, and the time from which that may be announced."""
    touched = board.evidence.touches_from(board.last.t - IN_THE_AIR)
    if not (board.final or touched or max(board.game.position.shed.values(), default=0) >= board.house.to_shed):
        return None, math.inf
    stall = LONGEST_STALL + patience(board) - BRISK
    outcome, due = (None if board.doubt() else _by_the_rules(board, stall)) or _by_weight(board, stall)
    # With the side piles used up, only what is laid out next tells a quiet win from a stall.
    weak = outcome and (outcome.reason or not outcome.slap) and board.evidence.won_at is None
    return (None, math.inf) if weak and not board.evidence.over and reshuffling(board) else (outcome, due)


def reshuffling(board: Board) -> bool:
    """Whether centre piles that have gone are becoming side piles."""
    return bool(board.evidence.clears) and not board.evidence.dealt_again and sides_used_up(board, MISSED_FLIPS)


def _by_the_rules(board: Board, stall: float) -> tuple[Outcome, float] | None:
    plays, quiet = _since_the_last_flip(board), board.last.t
    lasts = {play.seat: play for play in plays if play.seat and board.left(play.seat) == 0}
    out = {seat: play for seat, play in lasts.items() if goes_out(play)}
    if not out:
        return None
    seat, touch = _slap(board, out) or (min(out, key=lambda seat: out[seat].t), None)
    play = out[seat]
    if touch is None:
        sound = not (play.illegal or _draw_pile(board, seat, play.t)) and quiet - play.t < stall
        return Outcome(play.t, seat), quiet + stall * (1 if sound else 2)
    sound = touch.seat is not None and board.note(play).released and not _draw_pile(board, seat, touch.t)
    wait = stall if play.illegal else AFTER_SLAP if sound else AFTER_DOUBTFUL_SLAP
    return Outcome(touch.t, seat, slap=True), max(quiet, touch.t) + wait


def _since_the_last_flip(board: Board) -> list[Play]:
    """Nobody flips once the round is won, so the winning card is one of these."""
    moves = board.game.moves
    flipped = next((move.t for move in reversed(moves) if isinstance(move, Flip | Reshuffle)), -math.inf)
    plays = [laid for pile in board.game.position.piles for laid in pile if isinstance(laid, Play)]
    return sorted((play for play in plays if play.t > flipped), key=lambda play: play.t)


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


def _by_weight(board: Board, stall: float) -> tuple[Outcome | None, float]:
    plays, quiet = _since_the_last_flip(board), board.last.t
    claims = sorted((_claim(board, seat, plays) for seat in board.seats), key=lambda claim: -claim[0])
    if len(claims) < 2 or not claims[0][0] or claims[0][0] < LEAD * claims[1][0]:
        return None, math.inf
    weight, outcome = claims[0]
    if not outcome.reason and weight >= max(FAINT, FAR_AHEAD * claims[1][0]):
        weight = max(weight, LIKELY)
    if board.evidence.clears:
        least = WITH_NO_SIDE_PILES if reshuffling(board) else DEALING_AGAIN
        return outcome if weight >= least and (board.final or weight >= LIKELY) else None, quiet + stall
    if board.final:
        stopped = outcome.slap or board.now - quiet >= (SLAP if outcome.reason else AFTER_SLAP)
        return outcome if weight >= VIDEO_ENDED and stopped else None, quiet
    unseated = any(isinstance(move, Play) and not board.note(move).seated for move in board.game.moves)
    if outcome.slap and weight >= (WITH_NO_SIDE_PILES if sides_used_up(board, 0) else LIKELY):
        return outcome, max(quiet, outcome.t) + (stall if outcome.reason or unseated else AFTER_DOUBTFUL_SLAP)
    return (outcome, quiet + 2 * stall) if weight >= LIKELY and not outcome.reason else (None, math.inf)


def _claim(board: Board, seat: Seat, plays: list[Play]) -> tuple[float, Outcome]:
    """How strong the grounds are that this player has won, and the win."""
    end, left = board.last.t, board.left(seat)
    own = next((play for play in reversed(plays) if play.seat == seat or not board.note(play).seated), None)
    if own and not goes_out(own) and left is not None and left <= 0:
        return 0.0, Outcome(end, seat)
    behind = end - own.t if own else math.inf
    weight = _out_by_count(board, seat, left) * (DRAW_PILE_LEFT if _draw_pile(board, seat, end) else 1)
    weight *= next(share for seconds, share in LAST_CARD.items() if behind <= seconds)
    since = end + (FLIPPING if isinstance(board.last, Flip) else -IN_THE_AIR)
    if own:  # the hand that hid a card as it laid it was felt as a touch
        since = max(since, own.t + IN_THE_AIR * board.note(own).gap)
    touches = [touch for touch in board.evidence.touches_from(since) if touch.t <= end + SLAP]
    slap = next((touch for whose in (seat, None) for touch in touches if touch.seat == whose), None)
    if slap:
        weight *= OWN_SLAP if slap.seat else SOME_SLAP
        # Of two who are out, the first to slap wins.
        if any(t.seat not in (seat, None) and t.t < slap.t and t.seat and board.left(t.seat) == 0 for t in touches):
            weight *= LATE_SLAP
    elif touches and own and behind <= IN_THE_AIR and board.note(own).seated:
        weight *= ANOTHERS_SLAP
    t = slap.t if slap else own.t if own and behind <= SLAP else end
    return weight, Outcome(
        t, seat, slap=slap is not None, reason=None if left is not None and left <= 0 else "inferred"
    )


def _out_by_count(board: Board, seat: Seat, left: int | None) -> float:
    if left is None:
        return UNCOUNTED
    plays = [move for move in board.game.moves if isinstance(move, Play)]
    if left <= 0:
        return OVERCOUNTED if left or any(p.seat == seat and board.note(p).doubt for p in plays) else COUNTED_OUT
    missing = SLIPS + BORNE_OUT * board.doubt() / board.house.players
    strays = min(left, sum(max(0, -(board.left(other) or 0)) for other in board.seats))
    weight = STRAY**strays * (missing / (1 + missing)) ** (left - strays)
    own = board.game.last_play(seat)
    for other in board.seats:
        last = board.game.last_play(other)
        if board.left(other) != 0 or not (last and goes_out(last) and board.note(last).seated):
            continue
        if board.last.t - last.t > SLAP:
            continue
        if own is None or own.t - last.t <= IN_THE_AIR:
            sound = all(board.note(play).seated for play in plays if play.seat == other)
            weight *= ANOTHER_OUT if sound else ANOTHER_MAY_BE_OUT
        else:
            weight *= ANOTHER_OUT_EARLIER
    return weight


def _draw_pile(board: Board, seat: Seat, t: float) -> bool:
    return dict(board.evidence.face_down(t).draws).get(seat) is True
