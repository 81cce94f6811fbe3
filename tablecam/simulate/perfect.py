"""What a watcher that never errs would measure of a scripted game."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, groupby
from typing import TypeAlias

from tablecam.measurements import TOWARDS, Framing, Gone, Measurement, Reading, Shown, Tick, Visit
from tablecam.rules.cards import Card
from tablecam.simulate.script import Move, Script, Spot

Timed: TypeAlias = tuple[float, Measurement]
"""With the time at which it is told."""

PITCH = 10.0
"""Centimetres between piles."""
STRONG = 4.0
"""The length of a bearing that leaves no doubt."""
BRISK = 100.0
"""Centimetres a second at which a card comes."""
HAND_OVER = 0.1
"""Seconds for which a hand is over a pile before it gets there, and after it lets go."""
IN_FINGERS, HOVERING = 0.6, 0.2
"""`resting` for a card that is down but held, and for one that is poised over a pile."""


def measurements_of(script: Script, tick: float = 0.25) -> list[Measurement]:
    """In time order, with a `Tick` after each moment's measurements and at least every `tick` seconds."""
    return ticked(measured(script), script.duration, tick)


def ticked(told: list[Timed], duration: float, tick: float = 0.25, start: float = 0.0) -> list[Measurement]:
    ticks: list[Timed] = [(start + i * tick, Tick(0)) for i in range(int((duration - start) / tick) + 1)]
    result: list[Measurement] = []
    for t, moment in groupby(sorted(told + ticks, key=lambda timed: timed[0]), key=lambda timed: timed[0]):
        result += [*(each for _, each in moment if not isinstance(each, Tick)), Tick(t)]
    return result


def measured(script: Script) -> list[Timed]:
    """Of a run it sees the last card only, as a camera would."""
    watcher = _Watcher(script)
    moves = [move for move in script.moves if move.t >= 0]
    moments = [(move.grab, watcher.take, move) for move in moves] + [(move.t, watcher.lay, move) for move in moves]
    moments += [(move.release - 2 * HAND_OVER, watcher.withdraw, move) for move in moves if move.kind == "hover"]
    told: list[Timed] = [(0.0, Framing(0.0)), *watcher.set_out()]
    for _, see, move in sorted(moments, key=lambda moment: moment[0]):
        told += see(move)
    return told


class _Watcher:
    def __init__(self, script: Script) -> None:
        self._script, self._tracks = script, count(1)
        self._cards: defaultdict[Spot, list[Card | None]] = defaultdict(list)
        """None for each card that lies face down."""
        self._tops: dict[Spot, int] = {}

    def set_out(self) -> Iterator[Timed]:
        for move in self._script.moves:
            if move.t < 0 and move.cards:
                del self._cards[move.source][-len(move.cards) :]
                self._cards[move.target] += [card if move.face_up else None for card in move.cards]
        for spot in list(self._cards):
            yield from self._show(spot, 0.0, 0j)

    def take(self, move: Move) -> Iterator[Timed]:
        if move.cards and move.kind != "hover":
            del self._cards[move.source][-len(move.cards) :]
            if move.source != move.target:
                yield from self._visit(move, move.source, move.grab - 2 * HAND_OVER, move.grab + HAND_OVER, False)
                yield from self._show(move.source, move.grab + HAND_OVER, 0j)

    def lay(self, move: Move) -> Iterator[Timed]:
        spot, bearing = move.target, STRONG * TOWARDS[move.seat]
        laid = bool(move.cards) and move.kind != "hover"
        yield from self._visit(move, spot, move.t - HAND_OVER, move.release + HAND_OVER, not laid)
        if laid:
            self._cards[spot] += [card if move.face_up else None for card in move.cards]
            for t, each in self._show(spot, move.t, bearing):
                if isinstance(each, Shown):
                    yield t, replace(each, resting=IN_FINGERS)
                yield move.release + HAND_OVER if isinstance(each, Shown) else t, each
        elif move.cards and (at := place(self._script, spot)) is not None:
            yield (
                move.t,
                Shown(next(self._tracks), at, move.t, Reading.of(move.cards[-1]), HOVERING, bearing, speed=BRISK),
            )

    def withdraw(self, move: Move) -> Iterator[Timed]:
        """A card that only hovered goes back, and the top shows again."""
        yield from self._show(move.target, move.release - 2 * HAND_OVER, 0j)

    def _visit(self, move: Move, spot: Spot, since: float, until: float, idle: bool) -> Iterator[Timed]:
        if (at := place(self._script, spot)) is not None:
            visit = Visit(next(self._tracks), at, since, None, STRONG * TOWARDS[move.seat])
            yield from ((since, visit), (until, replace(visit, until=until, idle=idle)))

    def _show(self, spot: Spot, t: float, bearing: complex) -> Iterator[Timed]:
        at, cards = place(self._script, spot), self._cards[spot]
        if at is None or (cards and cards[-1] is None and self._tops.get(spot, 0) < 0):
            return  # one back looks like another
        if spot in self._tops:
            yield t, Gone(abs(self._tops.pop(spot)), t, bare=not cards)
        if cards:
            track = next(self._tracks)
            self._tops[spot] = track if cards[-1] else -track
            reading = Reading.of(cards[-1]) if cards[-1] else None
            yield t, Shown(track, at, t, reading, bearing=bearing, speed=BRISK if bearing else None)


def place(script: Script, spot: Spot) -> complex | None:
    """None for cards in a hand."""
    along, end = (1 + 0j if TOWARDS[script.seats[0]].imag else 1j), (len(script.seats) + 1) / 2
    towards = TOWARDS[spot.seat] if spot.seat else 0j
    match spot.kind:
        case "centre":
            return PITCH * along * (spot.place + 1 - end)
        case "side":
            return PITCH * along * end * (1 if spot.place else -1)
        case "stock":
            return PITCH * (1.3 * towards + 0.8 * along * (spot.place - 2))
        case "draw":
            return PITCH * towards * (end + 1.5 - 0.8j if towards in (along, -along) else 1.5 - 1.5j)
    return None
