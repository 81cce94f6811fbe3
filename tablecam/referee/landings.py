"""One ruling for each thing that happens to a pile: it makes the moves on the board, and drafts their calls."""

from dataclasses import replace

from tablecam.changes import Landed, Lifted, Reading
from tablecam.referee import spit_ending, stalls, stocks
from tablecam.referee.board import SURE, Board, Drafts, Note
from tablecam.referee.calls import Call, Correction
from tablecam.referee.evidence import HINDSIGHT, Key, Restart
from tablecam.referee.flips import NO_FLIP, PLAIN_FLIP, flip_odds
from tablecam.referee.readings import likeliest
from tablecam.referee.verdicts import Ruling, rule_on
from tablecam.rules.cards import Card
from tablecam.rules.fit import fits
from tablecam.rules.round import Flip, Found, Play, Reshuffle, TakeBack
from tablecam.rules.speed import ends_stall

HOLD = 1.6
"""Seconds for which a doubtful card gets no call. By then the fingers have left it, and any second flip has come."""
PASSING_DOUBTS = ("held", "maybe_flip")
BREAK = 3
"""Cards that may have been played, for each pile that changed while the camera was away."""


def landing(board: Board, index: int, ref: int, landed: Landed) -> Drafts:
    fix = board.evidence.fixes.amended.get(Key("card", ref))
    if not (fix and fix.pile is not None):
        landed = _on_the_pile_meant(board, index, landed)
    pile, by_hand = board.game.position.piles[landed.pile], fix is not None or ref in board.evidence.fixes.added
    card = landed.reading.card
    clear = landed.reading.confidence >= SURE and not by_hand
    if card and card.suit and clear and board.house.deck_count == 1 and board.note(pile[-1]).sure:
        # A deck has each card once: the top was only nudged, or it has gone back and uncovered the one beneath.
        if card == pile[-1].card and not (board.house.doubles and landed.seat_sure and landed.seat):
            return {}
        if len(pile) > 1 and card == pile[-2].card and isinstance(pile[-1], Play) and board.note(pile[-1]).odd:
            return lifting(board, ref, Lifted(landed.t, landed.pile, None))
    if board.house.game == "spit" and not (fix and fix.player) and (owner := stocks.owner(board, landed)):
        landed = replace(landed, seat=owner, seat_sure=landed.seat in (owner, None) or not landed.seat_sure)
    after = board.evidence.later(index, landed.pile)
    covered_by = after.reading.card if isinstance(after, Landed) and after.from_side < 0.5 else None
    if ref in board.evidence.fixes.added or (fix and fix.action != "flip" and (fix.verdict or fix.player)):
        odds = 0.0
    else:
        odds = PLAIN_FLIP if fix and fix.action == "flip" else flip_odds(board, index, landed)
    if odds >= 1:
        return _flip(board, ref, landed, likeliest(board, landed.reading, None, covered_by), odds, by_hand)
    card = likeliest(board, landed.reading, pile[-1].card, covered_by)
    ruling = rule_on(board, landed, card, odds, after)
    if fix and fix.verdict:
        ruling = _overruled(ruling, fix)
    drafts = _play(board, ref, landed, card, ruling, odds, by_hand)
    hold = ruling.verdict == "unsure" and (ruling.reason in PASSING_DOUBTS or not landed.released) and not by_hand
    return {} if hold and Key("card", ref) not in board.announced and board.before(landed.t + HOLD) else drafts


def _on_the_pile_meant(board: Board, index: int, landed: Landed) -> Landed:
    """A card between two piles was played on the one that it fits, unless it came from a side pile or goes back."""
    card, tops, other = landed.reading.card, board.game.position.tops, landed.or_pile
    if other is None or card is None or flip_odds(board, index, landed) >= PLAIN_FLIP:
        return landed
    here, there = (top is not None and fits(card, top, board.house) for top in (tops[landed.pile], tops[other]))
    stays = not isinstance(board.evidence.later(index, landed.pile), Lifted)
    return replace(landed, pile=other, or_pile=landed.pile) if there and not here and stays else landed


def lifting(board: Board, ref: int, lifted: Lifted) -> Drafts:
    pile = board.game.position.piles[lifted.pile]
    if len(pile) < 2:
        return {}
    top = pile[-1]
    # People take back cards that do not fit. If this one did, what went back may be a card that was never seen.
    note = board.note(top)
    odd = note.gap or not (isinstance(top, Play) and note.odd)
    doubt = 1 if odd else -note.doubt
    board.push(TakeBack(lifted.t, lifted.pile, top.card, ref), Note(Reading(), True, doubt, odd))
    owner = top.seat if isinstance(top, Play) else None
    call = Call(0, "take_back", lifted.t, 0, card=top.card, pile=lifted.pile, player=owner or lifted.seat)
    return {Key("card", ref): call}


def restarting(board: Board, ref: int, restart: Restart) -> Drafts:
    drafts: Drafts = {}
    if restart.gathered is not None:
        drafts = reshuffle(board, restart.gathered)
        board.push(Reshuffle(restart.gathered, -1, ref=ref), Note(Reading(), True))
    for pile, reading in enumerate(restart.tops):
        fix = board.evidence.fixes.amended.get(Key("top", ref, pile))
        reading = Reading.of(fix.card) if fix and fix.card else reading
        card, sure, top = reading.card, reading.confidence >= SURE, board.game.position.tops[pile]
        if restart.gathered is not None:
            board.push(Flip(restart.t, pile, card, ref), Note(reading, sure))
            drafts[Key("top", ref, pile)] = Call(0, "flip", restart.t, 0, card=card, pile=pile, corrected=bool(fix))
        elif not (card and top and card.rank == top.rank):
            board.push(Found(restart.t, pile, card, ref), Note(reading, sure, doubt=BREAK, odd=True))
    return drafts


def reshuffle(board: Board, t: float) -> Drafts:
    return stalls.stall(board, t) | {Key("reshuffle", board.last.ref): Call(0, "reshuffle", t, 0)}


def _flip(board: Board, ref: int, landed: Landed, card: Card | None, odds: float, by_hand: bool) -> Drafts:
    flip, plain = Flip(landed.t, landed.pile, card, ref), odds >= PLAIN_FLIP and not landed.gap
    board.game.push(flip)
    first = ends_stall(board.game, len(board.game.moves) - 1)
    board.game.pop()
    drafts = stalls.stall(board, landed.t) if first else {}
    drafts[Key("card", ref)] = Call(0, "flip", landed.t, 0, card=card, pile=landed.pile, corrected=by_hand)
    if first and plain and landed.released and board.house.game == "spit" and _may_charge(board, landed):
        drafts |= stocks.overlooked(board, ref, landed.t) | spit_ending.wrong_pile(board, flip)
    note = Note(landed.reading, _sure(landed, card), doubt=not plain, odd=not plain, gap=landed.gap)
    board.push(flip, note)
    return drafts


def _may_charge(board: Board, landed: Landed) -> bool:
    """The stocks are seen late, so they must have caught up before the flip, which must itself be past doubt."""
    quiet = landed.t - board.last.t >= stalls.STOCKS_SETTLE and not board.evidence.troubles(board.last.t, landed.t)
    return quiet and board.under_way() and not board.before(landed.t + HINDSIGHT)


def _play(
    board: Board, ref: int, landed: Landed, card: Card | None, ruling: Ruling, odds: float, by_hand: bool
) -> Drafts:
    t, pile, seat, fixes = landed.t, landed.pile, landed.seat, board.evidence.fixes
    top, drafts = board.game.position.piles[pile][-1], {}
    on, under = top.card, []
    for part, hidden in enumerate(ruling.under, 1):
        key = Key("run", ref, part)
        if key not in fixes.removed:
            under.append(hidden)
            if ruling.verdict == "legal":
                drafts[key] = Call(
                    0, "play", t, 0, card=hidden, pile=pile, player=seat, on=on, verdict="legal", reason="run"
                )
                on = hidden
    drafts[Key("card", ref)] = Call(
        0, "play", t, 0, card=card, pile=pile, player=seat, on=on, verdict=ruling.verdict, reason=ruling.reason,
        beaten_by=ruling.beaten_by, corrected=by_hand,
    )  # fmt: skip
    illegal, legal = ruling.verdict == "illegal", ruling.verdict == "legal"
    play = Play(t, pile, card, ref, seat, tuple(under), illegal, illegal and ruling.reason == "beaten")
    # A run that ends or starts on a joker, or one of a single rank, hides cards that cannot be worked out.
    uncounted = not under and (landed.bundle or (board.house.runs and bool(top.card and top.card.is_joker)))
    seated = seat is not None and landed.seat_sure
    doubts = (not seated, landed.gap, ruling.verdict == "unsure", uncounted, ruling.guessed)
    doubt, sure = sum(doubts) + (odds >= NO_FLIP and landed.from_side > 0), _sure(landed, card)
    proofs: Drafts = {}
    if board.house.game == "speed" and sure and landed.released and not doubt and odds < NO_FLIP:
        proofs = stalls.false_stalls(board, play)
    board.push(play, Note(landed.reading, sure, doubt, not legal, landed.released, seated, landed.gap, tuple(proofs)))
    return drafts | proofs


def _sure(landed: Landed, card: Card | None) -> bool:
    return card is not None and card == landed.reading.card and landed.reading.confidence >= SURE


def _overruled(ruling: Ruling, fix: Correction) -> Ruling:
    return ruling if fix.verdict in (None, ruling.verdict) else Ruling(fix.verdict or ruling.verdict)
