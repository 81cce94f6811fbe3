"""Whole seeded games, played by bots. Plain Python, and independent of the referee that they test."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tablecam.rules.cards import DECK
from tablecam.rules.deal import Deal
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.bots.speed import DeadlockError, SpeedRound
from tablecam.simulate.bots.spit import SpitRound, away
from tablecam.simulate.bots.stage import Stage
from tablecam.simulate.script import Habits, Script

SEAT_ORDER = (Seat.BOTTOM, Seat.TOP, Seat.RIGHT, Seat.LEFT)
SIDEWAYS_ORDER = (Seat.LEFT, Seat.RIGHT, Seat.BOTTOM, Seat.TOP)
"""With the centre piles in a column."""
RUN_ON = 1.5
"""Seconds for which the camera runs on after the last hand has finished."""


def script_game(
    seed: int,
    house: HouseRules | None = None,
    habits: Habits | None = None,
    *,
    sideways: bool = False,
    rounds: int | None = None,
    handicaps: Mapping[Seat, int] | None = None,
) -> Script:
    """A match of Speed or a game of Spit, to its end or for at most so many `rounds`."""
    house, rng = house or HouseRules(), random.Random(seed)
    house.check()
    rounds = rounds or (1 if house.time_trial else None)
    seats = (SIDEWAYS_ORDER if sideways else SEAT_ORDER)[: house.players]
    while True:
        stage = Stage(rng, Deal(house, handicaps or {}), habits or Habits(), seats)
        try:
            winner = (_spit if house.game == "spit" else _speed)(stage, rounds)
        except DeadlockError:
            continue
        break
    if winner:
        stage.call("match_won", stage.calls[-1].t, player=winner)
    calls = [replace(call, id=i) for i, call in enumerate(sorted(stage.calls, key=lambda call: call.t), 1)]
    moves = sorted(stage.moves, key=lambda move: move.t)
    return Script(seed, house, seats, tuple(moves), tuple(calls), stage.quiet() + RUN_ON)


def assorted_game(seed: int, rounds: int | None = 1, **habits: Any) -> Script:
    """The seed also picks the game, the house rules and the pace. Every eighth is Spit."""
    rng = random.Random(seed)

    def sometimes() -> bool:
        return rng.random() < 0.35

    on_foul: Any = rng.choice(["call"] * 4 + ["forfeit"])
    if seed % 8 == 7:
        house = HouseRules("spit", doubles=sometimes(), stacking=sometimes())
    else:
        house = HouseRules(
            doubles=sometimes(), runs=sometimes(), jokers=sometimes(), side_pile=rng.choice([2, 5, 5, 10]),
            players=rng.choice([2, 2, 3, 4]), decks=rng.choice([None, None, None, 2]), best_of=rng.choice([1, 3]),
            on_foul=on_foul,
        )  # fmt: skip
    own = Habits(pace=rng.choice([0.7, 1, 1.5, 2]), dead_heats=0.1, two_handed=sometimes(), **habits)
    return script_game(seed, house, own, rounds=rounds)


def _numbers(rounds: int | None) -> Iterator[int]:
    return itertools.islice(itertools.count(1), rounds)


def _speed(stage: Stage, rounds: int | None) -> Seat | None:
    won: Counter[Seat] = Counter()
    for number in _numbers(rounds):
        winner = SpeedRound(stage, number).run()
        won[winner] += 1
        if won[winner] == stage.house.rounds_to_win and not stage.house.time_trial:
            return winner
    return None


def _spit(stage: Stage, rounds: int | None) -> Seat | None:
    pack = stage.rng.sample(DECK, len(DECK))
    for i, seat in enumerate(stage.seats):
        stage.cards[away(seat)] = pack[i::2]
    for number in _numbers(rounds):
        if winner := SpitRound(stage, number).run():
            return winner
    return None
