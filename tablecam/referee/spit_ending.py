"""Who has won a round of Spit, who takes which pile, and what each player carries into the next round."""

import math
from dataclasses import replace

from tablecam.referee import stocks
from tablecam.referee.board import Board, Drafts, Outcome
from tablecam.referee.calls import Call
from tablecam.referee.evidence import Key, when
from tablecam.referee.speed_ending import AFTER_DOUBTFUL_SLAP, LONGEST_STALL
from tablecam.rules.round import Flip, Play
from tablecam.rules.seats import Seat
from tablecam.rules.speed import SLAP, ends_stall
from tablecam.rules.spit import FULL_STOCK, HALF_DECK, Holding, fewer_stock_cards, share, smaller_pile

AFTER_SLAP = 0.4
"""Seconds to wait in case the other player's slap, seen later, came first."""
NEARLY_OUT = 2
"""Cards that may have been missed without a sign."""


def dealt(board: Board) -> dict[Seat, int] | None:
    """Each player's cards as the round began. The number of centre piles checks what was carried over."""
    seats, carried = board.seats, board.start.cards
    one_pile = len(board.evidence.opened.tops) == 1
    if len(seats) != 2 or not board.evidence.opened.fresh:
        return None
    if carried is None or carried.keys() != set(seats):
        return None if one_pile else dict.fromkeys(seats, HALF_DECK)
    short = min(seats, key=carried.__getitem__)
    cards = min(carried[short], FULL_STOCK) if one_pile else max(carried[short], FULL_STOCK + 1)
    return {seat: cards if seat == short else 2 * HALF_DECK - cards for seat in seats}


def holdings(board: Board) -> dict[Seat, Holding] | None:
    cards, game = dealt(board), board.game
    if cards is None:
        return None
    stalls = sum(ends_stall(game, i) for i, move in enumerate(game.moves) if isinstance(move, Flip))
    return {seat: Holding.dealt(n).after(game.position.shed.get(seat, 0), stalls) for seat, n in cards.items()}


def short_handed(board: Board, seat: Seat | None) -> bool:
    """Whether there is one centre pile, and this player would have no card left but for their stock."""
    held, position = holdings(board), board.game.position
    if len(position.piles) > 1 or seat is None:
        return False
    return not held[seat].spit if held and seat in held else position.shed.get(seat, 0) < FULL_STOCK - NEARLY_OUT


def counted(board: Board) -> bool:
    return board.start.exact and board.start.cards in (None, dealt(board)) and not board.doubt()


def ending(board: Board) -> tuple[Outcome | None, float]:
    """How the round seems to have ended, if it has, and the time from which that may be announced."""
    held = holdings(board)
    finishers = [found for seat in board.seats if (found := _stock_gone(board, seat, held))]
    if finishers:
        play, plain = min(finishers, key=lambda found: (not found[1], found[0].t))
        outcome = _cleared_stock(board, play)
        quiet = max(board.last.t, outcome.t)
        if not plain:
            return outcome, quiet + (AFTER_DOUBTFUL_SLAP if outcome.slap else LONGEST_STALL)
        return outcome, outcome.t + AFTER_SLAP if outcome.slap else quiet + SLAP
    if held and _out_of_spit_cards(board, held):
        winner = fewer_stock_cards(held)
        return Outcome(board.last.t, winner, reason="fewer_cards" if winner else "tie"), board.last.t + LONGEST_STALL
    last = board.last
    near = isinstance(last, Play) and held and last.seat in held and held[last.seat].stock <= NEARLY_OUT + board.doubt()
    if near and isinstance(last, Play) and board.evidence.gathered is not None:
        return replace(_cleared_stock(board, last), reason="inferred"), math.inf
    return None, math.inf


def carried(board: Board, outcome: Outcome | None) -> tuple[dict[Seat, int] | None, bool]:
    """Each player's cards for the next round, and whether those numbers are exact."""
    held, position, seats = holdings(board), board.game.position, board.seats
    winner = outcome.player if outcome else None
    if held is None:
        # Without counts, all that is known is who is likely to be ahead.
        return ({seat: HALF_DECK + (-1 if seat == winner else 1) for seat in seats} if winner else None), False
    takers = {pile: clear.seat for pile, clear in board.evidence.clears.items() if clear.seat in held}
    if len(position.piles) == 1 and winner in held:
        return share(held, position, next(seat for seat in seats if seat != winner), 0), counted(board)
    if outcome and outcome.taken_by in held and outcome.pile is not None and len(set(takers.values())) < 2:
        return share(held, position, outcome.taken_by, outcome.pile), counted(board)
    for pile, taker in takers.items():
        if taker and len(set(takers.values())) == len(takers):
            return share(held, position, taker, pile), counted(board)
    by_rule = outcome is not None and outcome.reason == "fewer_cards"
    return share(held, position, winner or seats[0], smaller_pile(position)), by_rule and counted(board)


def wrong_pile(board: Board, flip: Flip) -> Drafts:
    """The foul of a player who flips alone, if this flip, about to be made, changes piles."""
    held, start, game = holdings(board), dealt(board), board.game
    if not (held and start and counted(board)) or board.evidence.face_down(flip.t - SLAP).sides.count(False) != 1:
        return {}
    firsts = [move for i, move in enumerate(game.moves) if isinstance(move, Flip) and ends_stall(game, i)]
    alone = firsts[max(0, Holding.dealt(min(start.values())).spit - 1) :]
    spitters = [seat for seat in held if held[seat].spit]
    # The first flip alone is not enough to go by: one miscounted spit card would make it the last of the pairs.
    if len(alone) < 2 or len(spitters) != 1 or flip.pile in {earlier.pile for earlier in alone}:
        return {}
    call = Call(0, "foul", flip.t, 0, pile=flip.pile, player=spitters[0], reason="wrong_pile")
    return {Key("wrong_pile", flip.ref): call}


def _stock_gone(board: Board, seat: Seat, held: dict[Seat, Holding] | None) -> tuple[Play, bool] | None:
    """The player's last card, and whether the count and the look of the stock agree on that."""
    left = held[seat].stock if held else None
    snapshots = board.evidence.stocks.get(seat, [])
    # Once the piles are being picked up, every stock goes.
    until = min([board.evidence.won_at or math.inf, *map(when, board.evidence.clears.values())])
    stock = next((stock for stock in reversed(snapshots) if stock.t <= until), None)
    bare = stock is not None and not stock.tops and not stock.face_down
    if not (bare or left == 0) or (play := board.game.last_play(seat)) is None:
        return None
    if any(isinstance(move, Flip) and move.t > play.t for move in board.game.moves):
        return None
    if stock and not bare:
        return None if stocks.current(board, seat, until) else (play, False)
    if stock and abs(stock.t - play.t) > SLAP and left != 0:
        return None
    plain = bare and (left == 0 or (left is None and bool(board.evidence.touches_from(play.t))))
    dealt_in_full = board.start.exact or len(board.game.position.piles) > 1
    if left and left > NEARLY_OUT + board.doubt() and dealt_in_full and not board.evidence.clears:
        return None
    return play, plain and not play.illegal


def _cleared_stock(board: Board, play: Play) -> Outcome:
    evidence, seat = board.evidence, play.seat
    if len(board.game.position.piles) == 1:
        return Outcome(play.t, seat, no_cards=short_handed(board, seat))
    for touch in evidence.touches_from(play.t):
        clear = evidence.clears.get(touch.pile)
        if clear is None or touch.t < clear.t:
            return Outcome(
                touch.t, seat, slap=True, pile=touch.pile, taken_by=touch.seat or (clear.seat if clear else None)
            )
    first = min(evidence.clears.values(), key=when, default=None)
    return Outcome(play.t, seat, pile=first.pile, taken_by=first.seat) if first else Outcome(play.t, seat)


def _out_of_spit_cards(board: Board, held: dict[Seat, Holding]) -> bool:
    t = min(map(when, board.evidence.clears.values()), default=math.inf)
    sides, most = board.evidence.face_down(t).sides, max(holding.spit for holding in held.values())
    if t < math.inf:
        gone = most <= NEARLY_OUT or sides == (False, False)
    else:
        gone = not most and True not in sides and counted(board)
    return gone and bool(stocks.stuck(board, t))
