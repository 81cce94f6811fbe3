"""A few seconds of play by no rules, far busier than a game, so that the network cannot learn a game's rhythm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from tablecam.art.rng import Rng
from tablecam.train.pile.card_gestures import MOST_IN_A_BUNDLE, deal, feint, flip, play
from tablecam.train.pile.dtypes import HAND_KEYS, MOST_CARDS
from tablecam.train.pile.gesture import PileGesture
from tablecam.train.pile.scene import SECONDS, ScriptedArm, ScriptedPile, ScriptedTable

GestureKind: TypeAlias = Callable[[PileGesture], None]
HOW_OFTEN: dict[GestureKind, float] = {
    play: 10,
    feint: 2.2,
    flip: 1.8,
    deal: 0.15,
    PileGesture.draw: 1.5,
    PileGesture.touch: 1,
    PileGesture.take: 0.9,
    PileGesture.wave: 0.8,
    PileGesture.slap: 0.6,
    PileGesture.square: 0.5,
    PileGesture.push: 0.3,
    PileGesture.gather: 0.12,
}
KEYS_A_GESTURE = 12
"""No gesture needs more keys of its hand, with the rest before it."""
RUN_PACE = 0.55
"""The second card of a run comes this much quicker, and so covers the first at once."""


@dataclass(frozen=True)
class _Begun:
    kind: GestureKind
    pile: ScriptedPile
    t: float


class _Director:
    def __init__(self, table: ScriptedTable, flips: float) -> None:
        self._table, self._rng, rng = table, table.rng, table.rng
        self._pace, self._runs = rng.log_uniform(0.55, 1.5), rng.uniform(0, 0.4)
        self._pause = rng.log_uniform(0.08, 1.3) * len(table.playing) / 2
        self._odds = {kind: odds * rng.log_uniform(0.4, 2.5) for kind, odds in HOW_OFTEN.items()}
        self._odds[flip] *= flips
        self._latest: dict[ScriptedArm, _Begun] = {}

    def _choose(self, arm: ScriptedArm) -> tuple[GestureKind, ScriptedPile, float, float]:
        """What the arm does next and where, after how long a rest, and at what pace."""
        rng, any_pile = self._rng, self._rng.choice(self._table.piles)
        own = self._latest.get(arm)
        if own and own.kind is play and rng.chance(self._runs):
            return play, own.pile, 0, self._pace * RUN_PACE
        rivals = [begun for begun in self._latest.values() if begun.t > arm.path.t]
        if rivals and rng.chance(0.4):  # both go for the same chance
            rival = rng.choice(rivals)
            kind: GestureKind = (
                rival.kind if rival.kind in (flip, PileGesture.slap) else rng.choice([play, play, feint])
            )
            pile = rival.pile if kind is not flip and rng.chance(0.7) else any_pile
            return kind, pile, rival.t - arm.path.t + rng.gauss(-0.3, 0.15), self._pace
        [kind] = rng.choices(list(self._odds), list(self._odds.values()))
        return kind, any_pile, rng.expovariate(1 / self._pause) * rng.chance(0.7), self._pace

    def direct(self, arm: ScriptedArm) -> None:
        kind, pile, pause, pace = self._choose(arm)
        if pause > 0.02:
            PileGesture(self._table, arm, pile, pace).rest(pause)
        if len(self._table.cards) + MOST_IN_A_BUNDLE > MOST_CARDS:
            kind = PileGesture.touch
        self._latest[arm] = _Begun(kind, pile, arm.path.t)
        kind(PileGesture(self._table, arm, pile, pace))


def choreograph(rng: Rng, flips: float = 1) -> ScriptedTable:
    """`flips` is a factor for how often cards are flipped."""
    table = ScriptedTable(rng)
    director = _Director(table, flips)
    while free := [
        arm for arm in table.playing if arm.path.t < SECONDS and len(arm.path) + KEYS_A_GESTURE <= HAND_KEYS
    ]:
        director.direct(min(free, key=lambda arm: arm.path.t))
    for pile in table.piles:
        pile.settle()
    return table
