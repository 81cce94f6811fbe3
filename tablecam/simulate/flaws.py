"""Turns what a perfect watcher measures into what a real one does: late, cut, slowed, and sometimes wrong."""

import random
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from tablecam.calls.schema import Call
from tablecam.measurements import TOWARDS, Gone, Measurement, Reading, Shown, Visit
from tablecam.rules.cards import Card
from tablecam.simulate.perfect import STRONG, Timed, measured, place
from tablecam.simulate.script import Script, centre, side

WEAK = 0.7
"""The length of a bearing that is little more than a guess."""
FLIPPING = 0.6
"""Seconds that a flip takes, from reaching for the side pile."""


@dataclass(frozen=True)
class Flaws:
    """Each is the chance of that flaw, for every measurement that can have it."""

    dropped: float = 0.0
    dropped_cards: float = 0.0
    """A card lands unseen, though the hand that brings it is seen."""
    misread: float = 0.0
    """The true card is the second guess."""
    no_seat: float = 0.0
    wrong_seat: float = 0.0
    """The card's bearing points weakly to anybody."""
    surely_wrong_seat: float = 0.0
    side_unknown: float = 0.0
    side_wrong: float = 0.0
    stray_touches: float = 0.0
    hovers: float = 0.0
    confidence: float = 1.0
    """Of every card that is read right."""
    lag: float = 0.0
    """The most seconds by which a track is told late."""


NOISY = Flaws(
    dropped_cards=0.01, misread=0.03, no_seat=0.02, wrong_seat=0.02, side_unknown=0.15, side_wrong=0.02,
    stray_touches=0.05, hovers=0.03, lag=0.14,
)  # fmt: skip


@dataclass(frozen=True)
class Viewing:
    """What a watcher told of a game, with the truth by the same clock."""

    told: list[Timed]
    truth: tuple[Call, ...]
    duration: float

    @classmethod
    def of(cls, script: Script) -> "Viewing":
        return cls(measured(script), script.calls, script.duration)

    def retimed(self, clock: Callable[[float], float]) -> "Viewing":
        told: list[Timed] = []
        for t, each in self.told:
            if isinstance(each, Visit):
                each = replace(each, since=clock(each.since), until=None if each.until is None else clock(each.until))
            elif isinstance(each, Shown):
                each = replace(each, since=clock(each.since))
            elif isinstance(each, Gone):
                each = replace(each, t=clock(each.t))
            told.append((clock(t), each))
        return Viewing(told, tuple(replace(call, t=clock(call.t)) for call in self.truth), clock(self.duration))

    def cut(self, start: float, end: float) -> "Viewing":
        """Nothing is known of how the cards that already lay there came."""
        over = {_ended(each) for t, each in self.told if t <= start} - {None}
        told = [
            (t, replace(each, bearing=0j, speed=None) if isinstance(each, Shown) and each.since < start else each)
            for t, each in self.told
            if t <= end and getattr(each, "track", None) not in over
        ]
        truth = tuple(call for call in self.truth if start <= call.t <= end)
        return Viewing(told, truth, end).retimed(lambda t: max(0.0, t - start))

    def slowed(self, times: float, start: float = 0.0, told_so: bool = True) -> "Viewing":
        """From `start` on. Unless it is `told_so`, no speed could be measured."""
        told = [
            (t, replace(each, speed=each.speed / times if told_so else None))
            if isinstance(each, Shown) and each.speed and (each.since >= start or not told_so)
            else (t, each)
            for t, each in self.told
        ]
        return replace(self, told=told).retimed(lambda t: t + (times - 1) * max(0.0, t - start))

    def hurried(self, dice: random.Random, least: float, most: float) -> "Viewing":
        """The flips come so many seconds after the last card."""
        old, new = [0.0], [0.0]
        for stall, flip in zip(self.truth, self.truth[1:], strict=False):
            if (stall.type, flip.type) == ("stall", "flip"):
                began = new[-1] + stall.t - old[-1]
                old += [stall.t, flip.t - FLIPPING]
                new += [began, began + dice.uniform(least, most) - FLIPPING]

        def clock(t: float) -> float:
            i = max(0, bisect(old, t) - 1)
            rate = (new[i + 1] - new[i]) / (old[i + 1] - old[i]) if i + 1 < len(old) else 1
            return new[i] + rate * (t - old[i])

        return self.retimed(clock)

    def without(self, *places: complex | None) -> "Viewing":
        """These piles are out of view."""
        hidden = {each.track for _, each in self.told if isinstance(each, Shown | Visit) and each.at in places}
        return replace(self, told=[(t, each) for t, each in self.told if getattr(each, "track", None) not in hidden])


def _ended(told: Measurement) -> int | None:
    """The track of which this is the last word."""
    return told.track if isinstance(told, Gone) or (isinstance(told, Visit) and told.until is not None) else None


def watched(script: Script, flaws: Flaws, viewing: Viewing | None = None) -> Viewing:
    viewing, spoiler = viewing or Viewing.of(script), _Spoiler(script, flaws)
    return replace(viewing, told=[told for t, each in viewing.told for told in spoiler.spoil(t, each)])


class _Spoiler:
    def __init__(self, script: Script, flaws: Flaws) -> None:
        self._script, self._flaws, self._tracks = script, flaws, count(-1, -1)
        self._centre = [place(script, centre(pile)) for pile in range(len(script.seats))]
        self._sides = [place(script, side(end)) for end in (0, 1)]
        self._plays = {move.t for move in script.moves if move.kind in ("play", "flip")}

    def spoil(self, t: float, each: Measurement) -> Iterator[Timed]:
        if not isinstance(each, Shown | Visit | Gone):
            yield t, each
            return
        # A track has dice of its own, so that each telling of it has the same flaws.
        flaws, dice = self._flaws, random.Random(self._script.seed * 100_000 + each.track)
        t += dice.uniform(0.5, 1) * flaws.lag
        if dice.random() < flaws.dropped:
            return
        if isinstance(each, Visit) and each.at in self._sides:
            if dice.random() >= flaws.side_wrong:
                yield t, replace(each, touching=0.4) if dice.random() < flaws.side_unknown else each
        elif isinstance(each, Shown) and each.reading and each.reading.card:
            yield from self._card(t, each, each.reading.card, dice)
        else:
            yield t, each

    def _card(self, t: float, shown: Shown, card: Card, dice: random.Random) -> Iterator[Timed]:
        flaws, seats = self._flaws, self._script.seats
        shown = replace(shown, reading=Reading(((card, flaws.confidence),)))
        if shown.at not in self._centre or shown.since not in self._plays:
            yield t, shown
            return
        if dice.random() < flaws.dropped_cards:
            return
        other = Card((card.rank + dice.randrange(12)) % 13 + 1, card.suit or "S")
        if dice.random() < flaws.misread:
            shown = replace(shown, reading=Reading(((other, 0.6), (card, 0.35))))
        if dice.random() < flaws.no_seat:
            shown = replace(shown, bearing=0j)
        elif dice.random() < flaws.wrong_seat:
            shown = replace(shown, bearing=WEAK * TOWARDS[dice.choice(seats)])
        elif dice.random() < flaws.surely_wrong_seat:
            wrong = [way for seat in seats if (way := STRONG * TOWARDS[seat]) != shown.bearing]
            shown = replace(shown, bearing=dice.choice(wrong))
        yield t, shown
        if shown.resting == 1:
            yield from self._strays(shown, other, dice)

    def _strays(self, after: Shown, card: Card, dice: random.Random) -> Iterator[Timed]:
        bearing, t = STRONG * TOWARDS[dice.choice(self._script.seats)], after.since + dice.uniform(0.2, 1)
        if dice.random() < self._flaws.stray_touches:
            yield t + 0.3, Visit(next(self._tracks), after.at, t, t + 0.2, bearing, touching=0.6)
        if dice.random() < self._flaws.hovers:
            hover = Shown(next(self._tracks), after.at, t, Reading.of(card), 0.3, bearing)
            yield from (
                (t + 0.1, hover),
                (t + 0.3, replace(hover, resting=0.05)),
                (t + 0.3, Gone(hover.track, t + 0.3)),
            )
