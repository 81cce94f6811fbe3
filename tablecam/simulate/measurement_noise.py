"""Turns what a perfect watcher measures into what a real one does: late, cut, slowed, and sometimes wrong."""

import random
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from tablecam.calls.schema import Call
from tablecam.measurements import TOWARDS, Gone, Measurement, PileEvent, Reach, Reading, Retracted, Slap, Top
from tablecam.rules.cards import Card
from tablecam.simulate.perfect import STRONG, Timed, measured
from tablecam.simulate.script import Script

WEAK_BEARING = 0.4
"""The length of a bearing that is little more than a guess."""
UNSEEN_MASS = 0.1
"""The `PileEvent.unseen` of the event that follows a dropped card."""
CANNOT_TELL = -0.9
"""The log odds of a flip that the pile network gives to flips and to plays equally often, in the stored games."""
FLIPPING = 0.6
"""Seconds that a flip takes, from reaching for the side pile."""


@dataclass(frozen=True)
class Noise:
    """Unless it says otherwise, each field is the chance of that flaw for every measurement that can have it."""

    dropped: float = 0.0
    dropped_cards: float = 0.0
    """A card lands with no event, though the pile network finds that it may have."""
    misread: float = 0.0
    """The true card is the second guess."""
    no_seat: float = 0.0
    wrong_seat: float = 0.0
    """The card's bearing points weakly to anybody."""
    surely_wrong_seat: float = 0.0
    misleading: float = STRONG
    """The card's bearing points to another player, and with this length."""
    flip_unknown: float = 0.0
    flip_wrong: float = 0.0
    """The pile network cannot tell a flip from a play; or takes the one for the other."""
    stray_touches: float = 0.0
    hovers: float = 0.0
    """A hand passes for a slap; a card that is only held over a pile is read."""
    confidence: float = 1.0
    """The confidence of every reading that is right."""
    lag: float = 0.0
    """The most seconds by which a measurement is sent late."""


NOISY = Noise(
    dropped_cards=0.01, misread=0.03, no_seat=0.02, wrong_seat=0.02, flip_unknown=0.15, flip_wrong=0.02,
    stray_touches=0.05, hovers=0.03, lag=0.14,
)  # fmt: skip


@dataclass(frozen=True)
class MeasuredScript:
    """What a watcher measured of a game, with the truth by the same clock."""

    timed: list[Timed]
    truth: tuple[Call, ...]
    duration: float

    @classmethod
    def of(cls, script: Script) -> "MeasuredScript":
        return cls(measured(script), script.calls, script.duration)

    def retimed(self, clock: Callable[[float], float]) -> "MeasuredScript":
        timed: list[Timed] = []
        for t, each in self.timed:
            if isinstance(each, Top):
                each = replace(each, since=clock(each.since))
            elif isinstance(each, PileEvent | Slap | Gone | Reach):
                each = replace(each, t=clock(each.t))
            timed.append((clock(t), each))
        return MeasuredScript(timed, tuple(replace(call, t=clock(call.t)) for call in self.truth), clock(self.duration))

    def cut(self, start: float, end: float) -> "MeasuredScript":
        """Keep only this stretch, as a video that begins in mid-round: nothing shows how the earlier cards came."""
        over = {each.id for t, each in self.timed if t <= start and isinstance(each, Gone | Slap | PileEvent)}
        gone = {each.id for t, each in self.timed if t <= start and isinstance(each, Gone)}
        faces = {each.at: each.reading for t, each in self.timed if t <= start and isinstance(each, PileEvent)}
        timed: list[Timed] = []
        for t, each in self.timed:
            if t <= start and isinstance(each, Top) and each.id not in gone:
                timed.append((t, replace(each, reading=each.reading and faces.get(each.at, each.reading))))
            elif t <= end and (getattr(each, "id", None) not in over or (t > start and isinstance(each, Gone))):
                timed.append((t, each))
        truth = tuple(call for call in self.truth if start <= call.t <= end)
        return MeasuredScript(timed, truth, end).retimed(lambda t: max(0.0, t - start))

    def slowed(self, times: float, start: float = 0.0) -> "MeasuredScript":
        """Slow the game down by a factor, from `start` on."""
        timed = [
            (t, replace(each, speed=each.speed / times))
            if isinstance(each, PileEvent) and each.speed and each.t >= start
            else (t, each)
            for t, each in self.timed
        ]
        return replace(self, timed=timed).retimed(lambda t: t + (times - 1) * max(0.0, t - start))

    def hurried(self, rng: random.Random, least: float, most: float) -> "MeasuredScript":
        """Shorten each stall, so that its flips come between `least` and `most` seconds after the last card."""
        old, new = [0.0], [0.0]
        for stall, flip in zip(self.truth, self.truth[1:], strict=False):
            if (stall.type, flip.type) == ("stall", "flip"):
                began = new[-1] + stall.t - old[-1]
                old += [stall.t, flip.t - FLIPPING]
                new += [began, began + rng.uniform(least, most) - FLIPPING]

        def clock(t: float) -> float:
            i = max(0, bisect(old, t) - 1)
            rate = (new[i + 1] - new[i]) / (old[i + 1] - old[i]) if i + 1 < len(old) else 1
            return new[i] + rate * (t - old[i])

        return self.retimed(clock)

    def without(self, *places: complex | None) -> "MeasuredScript":
        """Leave out the piles at these places, as if they were out of view."""
        hidden = {each.id for _, each in self.timed if isinstance(each, Top) and each.at in places}
        return replace(self, timed=[(t, each) for t, each in self.timed if getattr(each, "id", None) not in hidden])


def watched(script: Script, noise: Noise, viewing: MeasuredScript | None = None) -> MeasuredScript:
    viewing, source = viewing or MeasuredScript.of(script), _NoiseSource(script, noise)
    return replace(viewing, timed=[noisy for t, each in viewing.timed for noisy in source.add_noise(t, each)])


class _NoiseSource:
    def __init__(self, script: Script, noise: Noise) -> None:
        self._script, self._noise, self._ids = script, noise, count(-1, -1)
        self._plays = {move.t for move in script.moves if move.kind in ("play", "flip")}
        self._missed: set[complex] = set()
        """The piles whose latest card was dropped."""

    def add_noise(self, t: float, each: Measurement) -> Iterator[Timed]:
        if not isinstance(each, Top | PileEvent | Slap | Gone):
            yield t, each
            return
        # Each id seeds its own generator, so that every version of a measurement has the same flaws.
        noise, rng = self._noise, random.Random(self._script.seed * 100_000 + each.id)
        t += rng.uniform(0.5, 1) * noise.lag
        if rng.random() < noise.dropped:
            return
        if isinstance(each, Top | PileEvent) and each.face:
            each = replace(each, reading=Reading(((each.face, noise.confidence),)))
        if isinstance(each, PileEvent) and each.face and each.t in self._plays:
            yield from self._card(t, each, each.face, rng)
        else:
            yield t, each

    def _card(self, t: float, event: PileEvent, card: Card, rng: random.Random) -> Iterator[Timed]:
        noise, seats = self._noise, self._script.seats
        event = replace(event, unseen=UNSEEN_MASS * (event.at in self._missed), unwatched=FLIPPING)
        self._missed.discard(event.at)
        if rng.random() < noise.dropped_cards:
            self._missed.add(event.at)
            return
        other = Card((card.rank + rng.randrange(12)) % 13 + 1, card.suit or "S")
        if rng.random() < noise.misread:
            event = replace(event, reading=Reading(((other, 0.6), (card, 0.35))))
        if rng.random() < noise.no_seat:
            event = replace(event, bearing=0j)
        elif rng.random() < noise.wrong_seat:
            event = replace(event, bearing=WEAK_BEARING * TOWARDS[rng.choice(seats)])
        elif rng.random() < noise.surely_wrong_seat:
            wrong = [noise.misleading * TOWARDS[seat] for seat in seats if STRONG * TOWARDS[seat] != event.bearing]
            event = replace(event, bearing=rng.choice(wrong))
        if rng.random() < noise.flip_unknown:
            event = replace(event, flipped=CANNOT_TELL)
        elif rng.random() < noise.flip_wrong:
            event = replace(event, flipped=-event.flipped / 4)
        yield t, event
        yield from self._strays(event, other, rng)

    def _strays(self, after: PileEvent, card: Card, rng: random.Random) -> Iterator[Timed]:
        bearing, t = STRONG * TOWARDS[rng.choice(self._script.seats)], after.t + rng.uniform(0.2, 1)
        if rng.random() < self._noise.stray_touches:
            yield t + 0.3, Slap(next(self._ids), after.at, t, 0.2, bearing)
        if rng.random() < self._noise.hovers:
            hover = PileEvent(next(self._ids), after.at, t, Reading.of(card), laid=0.02, bearing=bearing / STRONG)
            yield from ((t + 0.1, hover), (t + 0.3, Retracted(hover.id)))
