"""What the stock piles of Spit tell. A snapshot of them lags, and goes stale while a hand covers the row."""

from itertools import pairwise

from tablecam.changes import Landed, Stocks
from tablecam.referee.board import SURE, Board, Drafts
from tablecam.referee.calls import Call
from tablecam.referee.evidence import Key
from tablecam.rules.cards import Card
from tablecam.rules.round import Play
from tablecam.rules.seats import Seat
from tablecam.rules.spit import STOCK_PILES

CARRY = 0.8
"""Seconds for which a card may be gone from its stock before it lands."""
LAG = 2.5
"""Seconds by which a snapshot may trail a play."""
LEGIBLE = 0.6
"""The confidence in a stock top that is enough for a prompt, though not for a foul."""
SIXTH_PILE_STAYS = 2.0
"""Seconds for which six piles must lie there. A card on its way to another place makes six for a moment."""


def current(board: Board, seat: Seat, t: float) -> Stocks | None:
    """This player's stock at that time, unless they have played since it was last seen."""
    snapshots = board.evidence.snapshots(seat, t)
    if not snapshots:
        return None
    stock, play = snapshots[-1], board.game.last_play(seat)
    if play and (
        play.t > stock.t + CARRY or any(top.card == play.card for top in stock.tops if play.t > stock.t - LAG)
    ):
        return None
    return stock


def stuck(board: Board, t: float) -> bool | None:
    """Whether no stock top fits and none is face down. None if that cannot be seen."""
    position, known = board.game.position, len(board.seats) == 2 and all(board.game.position.tops)
    for seat in board.seats:
        stock = current(board, seat, t)
        if stock is None:
            known = False
            continue
        legible = [top.card for top in stock.tops if top.card and top.confidence >= LEGIBLE]
        if stock.face_down or any(position.fitted_by(card, board.house) for card in legible):
            return False
        known = known and 0 < len(legible) == len(stock.tops)
    return True if known else None


def owner(board: Board, landed: Landed) -> Seat | None:
    """The one player in whose stock this very card has just been lying."""
    card = landed.reading.card
    if card is None or card.suit is None or landed.reading.confidence < LEGIBLE:
        return None
    owners = [
        seat
        for seat in board.evidence.stocks
        if any(top.card == card for stock in board.evidence.snapshots(seat, landed.t)[-2:] for top in stock.tops)
    ]
    return owners[0] if len(owners) == 1 else None


def in_nobodys(board: Board, landed: Landed) -> bool:
    """Whether both stocks were in plain view, and neither showed this rank."""
    card, seen = landed.reading.card, [current(board, seat, landed.t - CARRY) for seat in board.seats]
    return card is not None and all(
        stock and not stock.face_down and all(top.card and top.card.rank != card.rank for top in stock.tops)
        for stock in seen
    )


def vanished(board: Board, start: float, end: float) -> set[int]:
    """The ranks of cards that left a stock between these times and were not seen to land: plays that were missed."""
    gone: set[Card] = set()
    for seat in board.evidence.stocks:
        snapshots = board.evidence.snapshots(seat, end)
        showing = {top.card for stock in snapshots[-1:] for top in stock.tops}
        stacked = {card.rank for card in showing if card and board.house.stacking}
        for before, after in pairwise(snapshots):
            if after.t > start - CARRY:
                gone |= {top.card for top in before.tops if top.card and top.card.rank not in stacked} - showing
    landings = [seen.reading for _, _, seen in board.evidence.events if isinstance(seen, Landed)]
    return {card.rank for card in gone - {card for reading in landings for card, _ in reading.guesses}}


def overlooked(board: Board, ref: int, t: float) -> Drafts:
    """The fouls of a flip made at `t`: one for each player who had a top that fitted."""
    position, fouls = board.game.position, {}
    tops = [pile[-1] for pile in position.piles]
    gap = any(isinstance(seen, Landed) and seen.gap and t <= at <= t + CARRY for at, _, seen in board.evidence.events)
    if gap or not all(board.note(top).sure for top in tops) or vanished(board, min(top.t for top in tops), t):
        return {}
    played = {laid.card for pile in position.piles for laid in pile}
    for seat in board.seats:
        stock, latest = current(board, seat, t - CARRY), board.evidence.snapshots(seat, t)[-1:]
        for top in stock.tops if stock else ():
            on = top.card and top.confidence >= SURE and position.fitted_by(top.card, board.house)
            if on and top.card not in played and any(later.card == top.card for later in latest[0].tops):
                call = Call(0, "foul", t, 0, card=top.card, player=seat, on=on, reason="false_stall")
                fouls[Key("false_stall", ref, seat)] = call
    return fouls


def sixth_piles(board: Board) -> Drafts:
    fouls, end = {}, board.evidence.won_at or board.evidence.gathered
    for seat, snapshots in board.evidence.stocks.items():
        since = None
        for stock, following in zip(snapshots, [*snapshots[1:], None], strict=True):
            # An unread top may be no card at all, and a spit pile on the table looks like a face-down stock pile.
            clear = sum(top.confidence >= SURE for top in stock.tops)
            if clear + min(stock.face_down, 1) <= STOCK_PILES or (end and stock.t > end):
                since = None
                continue
            since = since or stock.t
            due = since + SIXTH_PILE_STAYS
            stayed = following.t >= due if following else not board.before(due) and board.now >= due
            if stayed and _has_played(board, seat, since) and not board.evidence.troubles(since, due):
                fouls[Key("sixth_pile", round(since * 1000), seat)] = Call(
                    0, "foul", since, 0, player=seat, reason="sixth_pile"
                )
    return fouls


def _has_played(board: Board, seat: Seat, t: float) -> bool:
    """Six piles from the very start are more likely the spit pile, or something else on the table."""
    return any(isinstance(move, Play) and move.seat == seat and move.t <= t for move in board.game.moves)
