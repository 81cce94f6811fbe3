"""Turns what a perfect watcher tells into what a real one does: late, in two steps, and sometimes wrong."""

import random
from dataclasses import dataclass, replace

from tablecam.changes import Cleared, Landed, Lifted, Opened, Reading, Retracted, Stocks, Tick, Touched
from tablecam.referee.referee import Referee
from tablecam.rules.cards import Card


@dataclass(frozen=True)
class Flaws:
    """Each is the chance of that flaw, for every change that can have it."""

    dropped: float = 0.0
    dropped_cards: float = 0.0
    """A landing is missed, and the next one on that pile says that there may be a gap."""
    misread: float = 0.0
    """The true card is the second guess."""
    no_seat: float = 0.0
    wrong_seat: float = 0.0
    side_unknown: float = 0.0
    side_wrong: float = 0.0
    stray_touches: float = 0.0
    hovers: float = 0.0


NOISY = Flaws(
    dropped_cards=0.01, misread=0.03, no_seat=0.02, wrong_seat=0.02, side_unknown=0.15, side_wrong=0.02,
    stray_touches=0.05, hovers=0.03,
)  # fmt: skip


def watched(changes, seed, flaws=None):
    """Pairs of the time at which a change is told, and the change."""
    dice, flaws, told, gaps = random.Random(seed), flaws or Flaws(), [], set()

    def chance(p):
        return p and dice.random() < p

    seats = next(change.seats for change in changes if isinstance(change, Opened))
    for change in changes:
        if isinstance(change, Tick):
            told.append((change.t, change))
        elif chance(flaws.dropped):
            continue
        elif not isinstance(change, Landed):
            lag = dice.uniform(0.1, 0.9) if isinstance(change, Stocks) else 0.15
            if isinstance(change, Touched | Lifted | Cleared) and chance(flaws.no_seat):
                change = replace(change, seat=None)
            told.append((change.t + lag, change))
        elif chance(flaws.dropped_cards):
            gaps.add(change.pile)
        else:
            change, true = replace(change, gap=change.pile in gaps), change.reading.card
            gaps.discard(change.pile)
            other = Card((true.rank + dice.randrange(12)) % 13 + 1, true.suit or "S")
            if chance(flaws.misread):
                change = replace(change, reading=Reading(((other, 0.6), (true, 0.35))))
            if chance(flaws.no_seat):
                change = replace(change, seat=None, seat_sure=False)
            elif chance(flaws.wrong_seat):
                change = replace(change, seat=dice.choice(seats), seat_sure=False)
            if chance(flaws.side_unknown):
                change = replace(change, from_side=0.5)
            elif chance(flaws.side_wrong):
                change = replace(change, from_side=1 - change.from_side)
            first, held = change.t + dice.uniform(0.08, 0.14), min(1.4, 0.1 + dice.expovariate(4))
            told += [(first, replace(change, released=False)), (first + held, change)]
            if chance(flaws.stray_touches):
                touch = Touched(change.t + dice.uniform(0.2, 1), change.pile, dice.choice([*seats, None]))
                told.append((touch.t + 0.15, touch))
            if chance(flaws.hovers):
                hover = Landed(-1 - change.id, change.t + 0.4, change.pile, Reading.of(other), seats[0], released=False)
                told += [(hover.t + 0.1, hover), (hover.t + 0.3, Retracted(hover.id, hover.t + 0.3))]
    return sorted(told, key=lambda pair: pair[0])


def refereed(house, told):
    """The referee after the whole game, and every line that it gave."""
    referee = Referee(house)
    lines = [line for t, change in told for line in referee.judge(change, t)]
    return referee, lines + referee.finish(told[-1][0])


def at_once(changes):
    return [(change.t, change) for change in changes]
