"""The table on which bots play: it books their hands' time, keeps the cards, and writes down the truth."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tablecam.calls.schema import Call, CallType
from tablecam.rules.cards import Card
from tablecam.rules.deal import Deal
from tablecam.rules.seats import Seat
from tablecam.simulate.script import Habits, HandMove, MoveKind, Spot, take

REACH = 0.2
"""Seconds for an empty hand to get to the cards that it will take, at a pace of 1."""
CARRY = 0.32
"""Seconds from taking a card to having it down."""
CLEAR_VIEW = 0.3
"""Seconds after the fingers leave a card before another covers it, unless there is a race."""
POISE = (1.0, 4.0)
BEFORE_FILMING = -1.0


class Stage:
    def __init__(self, rng: random.Random, deal: Deal, habits: Habits, seats: tuple[Seat, ...]) -> None:
        self.rng, self.deal, self.house, self.habits, self.seats = rng, deal, deal.house, habits, seats
        self.moves: list[HandMove] = []
        self.calls: list[Call] = []
        self.cards: defaultdict[Spot, list[Card]] = defaultdict(list)
        self.free: defaultdict[Spot, float] = defaultdict(float)
        """When each place can next be used."""
        self.last = 0.0
        """When the latest card came down, anywhere."""
        self.filming = habits.idle > 0
        # One player is a little quicker, or a game of Spit could swing to and fro for hours.
        self.wits = {seat: habits.pace * rng.uniform(0.75, 1.3) for seat in seats}
        self.reach, self.carry = REACH / math.sqrt(habits.pace), CARRY / math.sqrt(habits.pace)
        self._arms = {seat: [0.0, 0.0][: 1 + habits.two_handed] for seat in seats}

    def chance(self, rate: float) -> bool:
        return rate > 0 and self.rng.random() < rate

    def poise(self) -> float:
        """For how long the next card would wait in the air."""
        return self.rng.uniform(*POISE) if self.chance(self.habits.poises) else 0.0

    def soonest(self, seat: Seat, source: Spot) -> float:
        """When this player could have a card from `source` down."""
        return max(min(self._arms[seat]) + self.reach, self.free[source]) + self.carry

    def quiet(self) -> float:
        """When every hand has finished what it is doing."""
        return max(max(arms) for arms in self._arms.values())

    def move(
        self,
        kind: MoveKind,
        seat: Seat,
        source: Spot,
        target: Spot,
        cards: Sequence[Card],
        t: float = 0.0,
        hold: float = 0.05,
        poise: float = 0.0,
    ) -> HandMove:
        """Have the cards down at `t`, or as soon after as the player can, and keep the fingers there for `hold`.

        A hand with time to spare comes up to `poise` seconds early, and waits over the target.
        """
        if kind != "hover":
            take(self.cards[source], cards)
            self.cards[target] += cards
        face_up = kind not in ("draw", "gather", "shuffle", "deal")
        if not self.filming:
            move = HandMove(kind, seat, 0, source, target, tuple(cards), face_up, *[BEFORE_FILMING] * 4)
        else:
            arms, t = (
                self._arms[seat],
                max(t, self.soonest(seat, source), self.free[target] * (target.kind != "centre")),
            )
            poised = min(poise, t - self.soonest(seat, source))
            arm, grab = arms.index(min(arms)), t - self.carry - poised
            times = grab - self.reach, grab, t, t + hold
            move = HandMove(kind, seat, arm, source, target, tuple(cards), face_up, *times, poised)
            arms[arm] = move.release
            self.free[source] = max(self.free[source], t if source.kind != "fan" else grab + 0.1)
            self.free[target] = max(self.free[target], move.release + CLEAR_VIEW * (target.kind == "centre"))
            if cards and kind not in ("draw", "hover"):
                self.last = max(self.last, t)
        self.moves.append(move)
        return move

    def shift(self, kind: MoveKind, seat: Seat, source: Spot, target: Spot, count: int, t: float = 0.0) -> None:
        """Move the top `count` cards, if there are any."""
        if cards := self.cards[source][-count:] if count else []:
            self.move(kind, seat, source, target, cards, t)

    def gather(self, seat: Seat, source: Spot, t: float) -> None:
        self.shift("gather", seat, source, Spot("away", 0, seat), len(self.cards[source]), t)

    def shuffle(self, seat: Seat, seconds: float) -> None:
        away = Spot("away", 0, seat)
        self.rng.shuffle(self.cards[away])
        self.move("shuffle", seat, away, away, (), self.free[away], seconds)

    def hover(self, seat: Seat, source: Spot, over: Spot, card: Card, t: float) -> None:
        """Hold a card over a pile, think better of it, and have it back where it was by the move's release."""
        move = self.move(
            "hover", seat, source, over, [card], t, self.rng.uniform(0.1, 0.45) + self.poise() + self.carry
        )
        self.free[source] = move.release

    def touch(self, kind: MoveKind, seat: Seat, spot: Spot, t: float, hold: float) -> HandMove:
        """Bring down an empty hand."""
        return self.move(kind, seat, Spot("away", 0, seat), spot, (), t, hold)

    def call(self, kind: CallType, t: float, called: float | None = None, **fields: Any) -> None:
        self.calls.append(Call(len(self.calls), kind, t, called or t, **fields))
