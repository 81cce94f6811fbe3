"""Legal, illegal or unsure. Nobody is accused while an innocent explanation is left."""

from dataclasses import dataclass

from tablecam.changes import Landed, Lifted, Touched, Trouble
from tablecam.referee import stocks
from tablecam.referee.board import SURE, Board
from tablecam.referee.calls import Verdict
from tablecam.referee.flips import NO_FLIP
from tablecam.referee.readings import copies, guesses
from tablecam.rules.cards import Card, look_alike
from tablecam.rules.fit import fits, run_under
from tablecam.rules.round import RACE, SECOND_THOUGHTS, Laid, Play, TakeBack
from tablecam.rules.seats import Seat

APART = 0.3
"""Seconds by which a touch must be clear of two cards to be a motion of its own."""
WIDE = 0.15
"""Seconds within which a touch and the same player's card on another pile are one motion."""
GLIMPSE = 0.25
"""Seconds. A card that is covered sooner was read from a frame or two, with the next one's hand in the way."""
CLEAR_RUN = 0.85
"""A misread card nearly always looks like the end of some run, so hidden cards are counted only on this confidence."""


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Verdict
    reason: str | None = None
    under: tuple[Card, ...] = ()
    beaten_by: Seat | None = None
    guessed: bool = False
    """The cards `under` it may not be there."""


LEGAL = Ruling("legal")


def rule_on(board: Board, landed: Landed, card: Card | None, odds: float, after: Landed | Lifted | None) -> Ruling:
    """The ruling on a play, given the `odds` that it was a flip after all, and what next happened to its pile."""
    house, top = board.house, board.game.position.piles[landed.pile][-1]
    left = board.left(landed.seat) if landed.seat and house.game == "speed" else None
    if card and card.is_joker and left == 1:
        if board.doubt():
            return Ruling("unsure", "maybe_last")
        return _accuse(board, landed, card, odds, after, Ruling("illegal", "last_joker"))
    if card and card.is_joker:
        return LEGAL
    if card is None or top.card is None:
        return LEGAL if top.card and top.card.is_joker else Ruling("unsure", "unread")
    if fits(card, top.card, house):
        return LEGAL
    under = run_under(card, top.card)
    if left is not None and len(under) >= left and not board.doubt():
        under = ()
    first = board.game.beaten_by(card, landed.pile, _rival_of(board, landed, top), landed.t)
    if house.runs and under and (landed.bundle or not isinstance(after, Lifted)):
        clear = min(landed.reading.confidence, _confidence(board, top)) >= CLEAR_RUN
        # It may also be a lost race, which shows only if the card goes back.
        return (
            Ruling("legal", under=under, guessed=bool(first) and not landed.bundle)
            if clear
            else Ruling("unsure", "unread")
        )
    if landed.bundle and under:
        return _accuse(board, landed, card, odds, after, Ruling("illegal", "bundle", under))
    if first:
        winner = first.seat if isinstance(first, Play) else None
        return _accuse(board, landed, card, odds, after, Ruling("illegal", "beaten", beaten_by=winner))
    return _accuse(board, landed, card, odds, after, Ruling("illegal"))


def _confidence(board: Board, laid: Laid) -> float:
    note = board.note(laid)
    return 1.0 if note.sure else note.reading.confidence


def _rival_of(board: Board, landed: Landed, top: Laid) -> Seat | None:
    """The seat whose own cards cannot have beaten this one. Where the top's owner is in doubt, that is nobody."""
    return None if board.note(top).doubt else landed.seat


def _accuse(
    board: Board, landed: Landed, card: Card, odds: float, after: Landed | Lifted | None, charge: Ruling
) -> Ruling:
    excuse = _excuse(board, landed, card, odds, after)
    return Ruling("unsure", excuse) if excuse else charge


def _excuse(board: Board, landed: Landed, card: Card, odds: float, after: Landed | Lifted | None) -> str | None:
    evidence, top = board.evidence, board.game.position.piles[landed.pile][-1]
    if not landed.released:
        return "held"
    if landed.reading.confidence < SURE or not board.note(top).sure or _misread(board, card, top):
        return "unread"
    if top.card and look_alike(card, top.card) and landed.t - top.t >= RACE and not isinstance(after, Lifted):
        return "unread"  # it may be the top itself, read anew
    if isinstance(after, Landed) and after.t - landed.t < GLIMPSE:
        return "unread"
    if odds >= NO_FLIP and not (isinstance(after, Lifted) and odds < 1):
        return "maybe_flip"
    if landed.gap or evidence.blind(top.t, landed.t) or _missed(board, landed, card, top):
        return "unseen"
    if Trouble.POOR in evidence.troubles(top.t, landed.t):
        return "poor_picture"
    stranger = landed.seat not in board.seats and len(board.seats) == board.house.players
    if landed.seat is None or not landed.seat_sure or stranger:
        return "whose"
    if not board.under_way() or _round_over(board, landed):
        return "round_over"
    return None


def _misread(board: Board, card: Card, top: Laid) -> bool:
    """A deck has each card once, so one that shows twice was misread once."""
    decks = board.house.deck_count
    return copies(board, card) >= decks or (top.card is not None and copies(board, top.card) > decks)


def _missed(board: Board, landed: Landed, card: Card, top: Laid) -> bool:
    """Whether there are signs that the pile's top was not what it seemed, and that the card fitted the true one."""
    house, evidence, pile = board.house, board.evidence, board.game.position.piles[landed.pile]
    suspects: list[Card | None] = []
    if isinstance(top, Play) and len(pile) > 1 and _may_not_be_there(board, top, landed):
        suspects.append(pile[-2].card)
    latest = next((move for move in reversed(board.game.moves) if move.pile == landed.pile), None)
    if isinstance(latest, TakeBack) and board.note(latest).odd:
        return True  # nobody knows what went back, or what it uncovered
    for hover in evidence.hovers:
        if hover.pile == landed.pile and top.t < hover.t < landed.t and top.card:
            stayed = [guess for guess, _ in guesses(hover.reading, house) if fits(guess, top.card, house)]
            suspects += [guess for guess in stayed if guess != card]
    bridges = [c for c in map(Card, range(1, 14)) if top.card and fits(c, top.card, house)]
    since = [seen for t, _, seen in evidence.events if isinstance(seen, Landed) and top.t <= t < landed.t]
    for stray in since:
        if stray.or_pile is not None and landed.pile in (stray.pile, stray.or_pile):
            suspects += [stray.reading.card, pile[-2].card if len(pile) > 1 and stray.t == top.t else None]
    touches = [touch for touch in evidence.touches_from(top.t) if touch.pile == landed.pile]
    if any(top.t + APART < touch.t < landed.t - APART and not _in_passing(touch, since) for touch in touches):
        suspects += bridges  # the hand may have brought a card after all
    if house.game == "spit":
        gone = stocks.vanished(board, top.t, landed.t)
        suspects += [bridge for bridge in bridges if bridge.rank in gone]
    return any(suspect and fits(card, suspect, house) for suspect in suspects)


def _may_not_be_there(board: Board, top: Play, landed: Landed) -> bool:
    """A misfit may have been a misread glimpse, or have gone back.

    So may a card that two hands were at, and the loser of a dead heat uncovers the winner as if that had just landed.
    """
    note, lain = board.note(top), landed.t - top.t
    if note.odd:
        return lain < GLIMPSE or lain >= RACE
    return not note.seated and RACE <= lain < SECOND_THOUGHTS


def _in_passing(touch: Touched, landings: list[Landed]) -> bool:
    """Whether a hand lay on this pile only because it was laying a card on the next."""
    return any(other.seat == touch.seat and other.seat_sure and abs(other.t - touch.t) < WIDE for other in landings)


def _round_over(board: Board, landed: Landed) -> bool:
    """Once somebody has gone out and slapped, people throw in their cards."""
    for seat in board.seats if board.house.game == "speed" else ():
        left, last = board.left(seat), board.game.last_play(seat)
        if last and left is not None and left <= 0:
            slapped = any(touch.t < landed.t for touch in board.evidence.touches_from(last.t))
            if slapped or seat == landed.seat:
                return True
    return False
