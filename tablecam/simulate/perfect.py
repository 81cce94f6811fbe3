"""What a watcher that never errs would tell the referee of a scripted game."""

from collections import defaultdict
from collections.abc import Iterator

from tablecam.changes import Change, Cleared, FaceDown, Landed, Lifted, Opened, Reaching, Reading, Stocks, Tick, Touched
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.simulate.script import Move, Script, Spot, side

WITHDRAWING = 0.2
"""Seconds for a hand to be clear of the centre piles."""
SETTLING = 0.001
"""What a move leaves behind is told just after the move itself."""


def changes_of(script: Script, tick: float = 0.25) -> list[Change]:
    """In time order, with a `Tick` every `tick` seconds. Of a run it sees the last card only, as a camera would."""
    ticks = [Tick(i * tick) for i in range(int(script.duration / tick) + 1)]
    changes = [*_lying(script), *_centre(script), *_reaching(script), *ticks]
    return sorted(changes, key=lambda change: change.t)


def _centre(script: Script) -> Iterator[Change]:
    openings = {call.t: call for call in script.calls if call.type == "round_start"}
    piles: set[int] = set()
    restarting: dict[int, Reading] = {}
    standing: set[int] = set()
    for number, move in enumerate(script.moves):
        pile = move.target.place
        if move.kind == "open" and move.t in openings:
            tops = tuple(Reading.of(card) for card in openings[move.t].tops if card)
            piles, standing = set(range(len(tops))), set(range(len(tops)))
            yield Opened(move.t, tops, script.seats)
        elif move.kind == "flip" and pile not in standing:
            restarting[pile] = Reading.of(move.cards[-1])
            if restarting.keys() == piles:
                yield Opened(move.t, tuple(restarting.pop(pile) for pile in sorted(piles)), script.seats)
                standing = set(piles)
        elif move.kind in ("play", "flip"):
            reading, flipped = Reading.of(move.cards[-1]), float(move.kind == "flip")
            yield Landed(number, move.t, pile, reading, move.seat, from_side=flipped, bundle=len(move.cards) > 1)
        elif move.kind == "take_back":
            yield Lifted(move.grab, move.source.place, move.seat)
        elif move.kind in ("slap", "straighten"):
            yield Touched(move.t, pile, move.seat)
        elif move.kind == "gather" and move.source.kind == "centre":
            standing.discard(move.source.place)
            yield Cleared(move.grab, move.source.place, move.seat)


def _reaching(script: Script) -> Iterator[Change]:
    spans = sorted(
        (move.start if move.source.kind == "centre" else move.grab, move.release + WITHDRAWING)
        for move in script.moves
        if move.t >= 0 and "centre" in (move.source.kind, move.target.kind)
    )
    until = None
    for start, end in spans:
        if until is not None and start <= until:
            until = max(until, end)
            continue
        if until is not None:
            yield Reaching(until, False)
        yield Reaching(start, True)
        until = end
    if until is not None:
        yield Reaching(until, False)


def _lying(script: Script) -> Iterator[Change]:
    """The face-down piles, and the stocks of Spit. Each is told again as a round opens."""
    lying: defaultdict[Spot, list[Card | None]] = defaultdict(list)
    told: dict[Seat | None, object] = {}
    moves = [move for move in script.moves if move.cards and move.kind != "hover"]
    for move, following in zip(moves, [*moves[1:], None], strict=True):
        del lying[move.source][-len(move.cards) :]
        lying[move.target] += [card if move.face_up else None for card in move.cards]
        if following and following.t < 0:
            continue
        if move.kind == "open":
            told.clear()
        t = max(0.0, move.t) + SETTLING
        draws = [(seat, bool(lying[Spot("draw", 0, seat)])) for seat in script.seats if script.house.game == "speed"]
        there = (bool(lying[side(0)]), bool(lying[side(1)])), tuple(draws)
        if told.get(None) != there:
            told[None] = there
            yield FaceDown(t, *there)
        for seat in _stock_owners(script, move):
            tops = [cards[-1] for place in range(6) if (cards := lying[Spot("stock", place, seat)])]
            if told.get(seat) != tops:
                told[seat] = tops
                yield Stocks(t, seat, tuple(Reading.of(card) for card in tops if card), tops.count(None))


def _stock_owners(script: Script, move: Move) -> tuple[Seat, ...]:
    if script.house.game != "spit":
        return ()
    return script.seats if move.kind == "open" or move.t < 0 else (move.seat,)
