"""What a watcher that never errs would measure of a scripted game."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, groupby
from typing import Any, TypeAlias

from tablecam.measurements import TOWARDS, Framing, Gone, Measurement, PileEvent, Reach, Reading, Slap, Tick, Top
from tablecam.rules.cards import Card
from tablecam.simulate.script import HandMove, Script, Spot

Timed: TypeAlias = tuple[float, Measurement]
"""A measurement, with the time at which it is sent."""

PITCH = 10.0
"""Centimetres between piles."""
STRONG = 5.0
"""The length of a bearing that leaves no doubt."""
HAND_SPEED = 100.0
"""Centimetres a second at which a card comes."""
HAND_OVER = 0.1
"""Seconds for which a hand is over a pile before it gets there, and after it lets go."""
PLAINLY = 4.0
"""The log odds that this watcher gives for a flip against a play, and for several cards against one."""


def measurements_of(script: Script, tick: float = 0.25) -> list[Measurement]:
    """The measurements in time order, with a `Tick` after each moment's and at least every `tick` seconds."""
    return ticked(measured(script), script.duration, tick)


def ticked(timed: list[Timed], duration: float, tick: float = 0.25, start: float = 0.0) -> list[Measurement]:
    ticks: list[Timed] = [(start + i * tick, Tick(0)) for i in range(int((duration - start) / tick) + 1)]
    result: list[Measurement] = []
    for t, moment in groupby(sorted(timed + ticks, key=lambda pair: pair[0]), key=lambda pair: pair[0]):
        result += [*(each for _, each in moment if not isinstance(each, Tick)), Tick(t)]
    return result


def measured(script: Script) -> list[Timed]:
    """The measurements of a script, with no ticks. Only the last card of a run is seen, as by a camera."""
    watcher = _IdealWatcher(script)
    moves = [move for move in script.moves if move.t >= 0]
    moments = [(move.grab, watcher.take, move) for move in moves] + [(move.t, watcher.lay, move) for move in moves]
    timed: list[Timed] = [(0.0, Framing(0.0)), *watcher.set_out(), *_reaches(moves)]
    for _, see, move in sorted(moments, key=lambda moment: moment[0]):
        timed += see(move)
    return timed


def _reaches(moves: list[HandMove]) -> Iterator[Timed]:
    at_the_centre = [move for move in moves if move.target.kind == "centre"]
    steps = [(move.t - move.poised - HAND_OVER, 1) for move in at_the_centre]
    hands = 0
    for t, step in sorted(steps + [(move.release + HAND_OVER, -1) for move in at_the_centre]):
        hands += step
        if hands == max(0, step):
            yield t, Reach(t, bool(hands))


class MeasurementSource:
    """Gives the measurements that the real watcher does for a change of a pile's top."""

    def __init__(self, first_id: int = 1) -> None:
        self.ids = count(first_id)
        self.tops: dict[complex, Top] = {}

    def top(self, at: complex, t: float, reading: Reading | None, number: int = 0) -> list[Measurement]:
        """A new top at a pile that is not followed, or the first face of one that is."""
        covered = [Gone(self.tops[at].id, t)] if at in self.tops else []
        self.tops[at] = Top(number or next(self.ids), at, t, reading)
        return [*covered, self.tops[at]]

    def bare(self, at: complex, t: float) -> list[Measurement]:
        return [Gone(self.tops.pop(at).id, t, bare=True)] if at in self.tops else []

    def event(self, at: complex, t: float, reading: Reading | None, off: complex = 0, **seen: Any) -> list[Measurement]:
        """A change at a followed pile, or `off` its middle by so much. With no `reading`, no face is left there."""
        released = bool(reading and reading.card) and seen.get("laid", 1) > 0.5
        event = PileEvent(next(self.ids), at + off, t, reading, **{"released": released} | seen)
        if self.face_up(at):
            return [event, *([] if reading else self.bare(at, t))]
        return [event, *self.top(at, t, reading, event.id)] if reading else []

    def face_up(self, at: complex) -> bool:
        return at in self.tops and self.tops[at].reading is not None


class _IdealWatcher:
    def __init__(self, script: Script) -> None:
        self._script, self._source = script, MeasurementSource()
        self._cards: defaultdict[Spot, list[Card | None]] = defaultdict(list)
        """The cards at each spot, with None for each that lies face down."""

    def set_out(self) -> Iterator[Timed]:
        for move in self._script.moves:
            if move.t < 0 and move.cards:
                del self._cards[move.source][-len(move.cards) :]
                self._cards[move.target] += [card if move.face_up else None for card in move.cards]
        for spot in list(self._cards):
            yield from self._show(spot, 0.0)

    def take(self, move: HandMove) -> Iterator[Timed]:
        if move.cards and move.kind != "hover":
            del self._cards[move.source][-len(move.cards) :]
            if move.source != move.target:
                bearing = STRONG * TOWARDS[move.seat]
                yield from self._show(move.source, move.grab + HAND_OVER, laid=0, taken=1, bearing=bearing)

    def lay(self, move: HandMove) -> Iterator[Timed]:
        spot, bearing = move.target, STRONG * TOWARDS[move.seat]
        if move.cards and move.kind != "hover":
            self._cards[spot] += [card if move.face_up else None for card in move.cards]
            flipped, bundle = (PLAINLY if true else -PLAINLY for true in (move.kind != "play", len(move.cards) > 1))
            yield from self._show(spot, move.t, bearing=bearing, flipped=flipped, bundle=bundle, speed=HAND_SPEED)
        elif move.kind == "slap" and (at := place(self._script, spot)) is not None:
            yield move.t, Slap(next(self._source.ids), at, move.t, 1, bearing)

    def _show(self, spot: Spot, t: float, **seen: Any) -> Iterator[Timed]:
        at, cards, source = place(self._script, spot), self._cards[spot], self._source
        if at is None:
            return
        reading = Reading.of(cards[-1]) if cards and cards[-1] else None
        measurements = source.event(at, t, reading, **seen) if spot.kind == "centre" else []
        if not cards:
            measurements += source.bare(at, t)
        elif spot.kind != "centre" if reading else at not in source.tops or source.face_up(at):
            measurements += source.top(at, t, reading)  # one back looks like another
        yield from ((t, each) for each in measurements)


def place(script: Script, spot: Spot) -> complex | None:
    """Where a spot lies on the table, or None for cards in a hand."""
    along, end = (1 + 0j if TOWARDS[script.seats[0]].imag else 1j), (script.house.piles + 1) / 2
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
