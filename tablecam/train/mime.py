"""A few seconds of hands and cards in motion, by no rules and far busier than a game, so that arms often meet.

Places are complex numbers, in centimetres from the middle of the row of piles.
"""

import cmath
import math
from dataclasses import dataclass, field

import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.referee.seating import CHAIR

BACK = -1
FACES = 26
GESTURES = {"play": 10.0, "hover": 2.0, "touch": 1.2, "take_back": 0.8, "flip": 2.0, "draw": 1.5}


@dataclass(eq=False)
class Route:
    """Poses at given times: a place, a height and two more numbers. For a card these are its turn on the table and
    its roll from face up. For a hand they are how far short of the place its fingers end, and how open they are."""

    easing: tuple[float, float]
    times: list[float] = field(default_factory=list)
    poses: list[tuple[complex, float, float, float]] = field(default_factory=list)
    arcs: list[float] = field(default_factory=list)

    def to(self, t: float, at: complex, height: float, third: float, fourth: float, arc: float = 0) -> "Route":
        self.times.append(max([t, *(last + 0.01 for last in self.times[-1:])]))
        self.poses.append((at, height, third, fourth))
        self.arcs.append(arc)
        return self

    def at(self, times: Array) -> tuple[Array, Array, Array, Array]:
        progress = np.interp(times, self.times, np.arange(len(self.times)))
        leg = np.minimum(progress.astype(int), len(self.times) - 2)
        part, poses = progress - leg, np.array(self.poses)
        part = part ** self.easing[0] / (part ** self.easing[0] + (1 - part) ** self.easing[1])
        place, height, third, fourth = (poses[leg] + part[:, None] * (poses[leg + 1] - poses[leg])).T
        return place, height.real + np.array(self.arcs)[leg + 1] * np.sin(np.pi * part), third.real, fourth.real


@dataclass(eq=False)
class Lying:
    face: int
    at: complex
    turn: float
    since: float = -math.inf
    until: float = math.inf
    pile: int | None = None


@dataclass(frozen=True, eq=False)
class Carried:
    face: int
    route: Route
    arm: "Arm"
    flipped: bool = False


@dataclass(frozen=True, eq=False)
class Arm:
    player: int
    side: int
    shoulder: complex
    home: complex
    route: Route
    bend: float
    """Radians by which the hand comes in from the side."""


class Mime:
    def __init__(self, dice: Dice, seconds: float) -> None:
        self._dice, players = dice, dice.choice([2, 2, 2, 2, 2, 3, 4, 4])
        along, pitch = cmath.rect(1, dice.uniform(0, math.tau)), dice.uniform(7.3, 12 if players == 2 else 10)
        self._along, self._scatter, self._pace = along, dice.ratio(0.15, 2.0), dice.ratio(0.65, 1.4)
        self._piles = [along * pitch * (pile - (players - 1) / 2) for pile in range(players)]
        end = abs(self._piles[0]) + dice.uniform(8, 15)
        self._sides = [way * along * complex(end, dice.gauss(0, 1.5)) for way in (-1, 1)]
        self.chairs = [CHAIR * along * way for way in (1j, -1j, 1, -1)[:players]]
        if players == 2 and dice.chance(0.12):  # round the corner, as when a laptop has the chair opposite
            self.chairs[0] *= cmath.rect(1, dice.choice([-1, 1]) * dice.uniform(0.6, 1.5))
        self.lying = [Lying(BACK, at, self._turn(0.15)) for at in self._sides if dice.chance(0.9)]
        self.lying += [self._on(pile) for pile in range(players) for _ in range(dice.randint(1, 6))]
        self.carried: list[Carried] = []
        self.arms: list[Arm] = []
        self._sources: list[tuple[list[complex], complex]] = []
        spit = players == 2 and dice.chance(0.15)
        rows = [end * abs((chair / along).real) / CHAIR for chair in self.chairs]
        busy = [arm for player, row in enumerate(rows) for arm in self._seat(player, row, spit and row < 1, seconds)]
        pause = dice.ratio(0.15, 0.9) * len(busy) / 2
        while (arm := min(busy, key=lambda arm: arm.route.times[-1])).route.times[-1] < seconds:
            # Players often go for the same chance at once.
            together = min(each.route.times[-1] for each in busy if each is not arm) - arm.route.times[-1] - 0.3
            wait = max(0, together) if dice.chance(0.25) else dice.expovariate(1 / pause) * dice.chance(0.75)
            self._gesture(arm, wait)

    def _turn(self, spread: float) -> float:
        return cmath.phase(self._along) + self._dice.gauss(0, spread)

    def _on(self, pile: int) -> Lying:
        dice = self._dice
        miss = complex(dice.gauss(0, self._scatter), dice.gauss(0, self._scatter))
        return Lying(dice.randrange(FACES), self._piles[pile] + miss, self._turn(0.22 * self._scatter), pile=pile)

    def _easing(self) -> tuple[float, float]:
        return self._dice.uniform(1, 2), self._dice.uniform(1.1, 2.2)

    def _seat(self, player: int, row: float, spit: bool, seconds: float) -> list[Arm]:
        """Lay out one player's things, and return the arms with which they play."""
        dice, square = self._dice, self.chairs[player] / CHAIR
        out = square * cmath.rect(1, dice.gauss(0, dice.choice([0.1, 0.1, 0.3])))
        chest, leading = out * (dice.uniform(38, 56) + row / 3), dice.choice([-1, 1])
        draw = square * complex(max(row + 5, dice.uniform(11, 19)), leading * dice.uniform(7, 16))
        fan = out * complex(max(row + 8, dice.uniform(13, 32)), dice.uniform(-10, 10))
        stocks = [square * complex(12.5, 7.8 * pile) for pile in range(-2, 3)] * spit
        self.lying += [Lying(dice.randrange(FACES), at, self._turn(0.08)) for at in stocks]
        self.lying += [Lying(BACK, draw, self._turn(0.3))] * (not spit and dice.chance(0.7))
        self._sources.append((stocks or [fan], draw))
        both = spit or dice.chance(0.15)
        for side in (leading, -leading):
            plays = both or side == leading
            home = out * complex(max(row + 6, dice.uniform(13, 32)), side * dice.uniform(2, 18)) if plays else fan
            route = Route(self._easing()).to(-2, home, 3, 1, 0.5).to(dice.uniform(-1.2, 0), home, 3, 1, 0.5)
            shoulder = chest + out * 1j * side * dice.uniform(12, 27)
            self.arms.append(Arm(player, side, shoulder, home, route, side * dice.gauss(0.2, 0.3)))
        if not both:
            self._hold_a_fan(self.arms[-1], cmath.phase(out * 1j), seconds)
        return self.arms[-2:] if both else self.arms[-2:-1]

    def _hold_a_fan(self, arm: Arm, turn: float, seconds: float) -> None:
        dice = self._dice
        roll, drift = dice.choice([0, 0.5, 0.9, 2.2]), complex(dice.gauss(0, 2), dice.gauss(0, 2))
        arm.route.to(seconds, arm.home + drift, 3, 3, 0)
        for step in range(-2, dice.randint(-1, 3)):
            at, route = arm.home + cmath.rect(1.3 * step, turn), Route(arm.route.easing)
            route.to(-2, at, 4, turn + 0.25 * step, roll).to(seconds + 1, at + drift, 4, turn + 0.25 * step, roll)
            self.carried.append(Carried(dice.randrange(FACES), route, arm))

    def _seconds(self, low: float, high: float) -> float:
        return self._dice.ratio(low, high) * self._pace

    def _move(self, arm: Arm, at: complex, height: float, seconds: float, short: float, spread: float) -> float:
        """Returns when the hand is there."""
        return arm.route.to(arm.route.times[-1] + seconds, at, height, short, spread).times[-1]

    def _stay(self, arm: Arm, seconds: float) -> float:
        at, height, short, spread = arm.route.poses[-1]
        return self._move(arm, at, height, seconds, short, spread)

    def _gesture(self, arm: Arm, pause: float) -> None:
        dice = self._dice
        kind, pile = dice.choices(list(GESTURES), list(GESTURES.values()))[0], dice.randrange(len(self._piles))
        if pause:
            self._move(arm, arm.home, dice.uniform(0, 7), self._seconds(0.18, 0.45), 1, dice.random())
            self._stay(arm, pause)
        sources, draw = self._sources[arm.player]
        if kind in ("draw", "touch"):
            at = draw if kind == "draw" else self._on(pile).at
            self._move(arm, at, 0, self._seconds(0.18, 0.4), dice.uniform(-5, 2), dice.random())
            self._stay(arm, self._seconds(0.05, 0.7))
        elif kind == "take_back":
            self._take_back(arm, pile, sources[0])
        elif kind == "flip":
            end = dice.randrange(2)
            self._bring(arm, kind, -end % len(self._piles), self._sides[end], 0, math.pi)
        elif len(sources) > 1:
            self._bring(arm, kind, pile, dice.choice(sources), 0, 0)
        else:
            source = dice.choice([sources[0], sources[0], arm.home]) + complex(dice.gauss(0, 2), dice.gauss(0, 2))
            self._bring(arm, kind, pile, source, dice.uniform(2, 10), dice.choice([0, 0.5, 1, 1, 2.2]))

    def _take_back(self, arm: Arm, pile: int, to: complex) -> None:
        t = arm.route.times[-1]
        there = [card for card in self.lying if card.pile == pile and card.since < t and card.until == math.inf]
        if there:
            card, short = max(reversed(there), key=lambda card: card.since), self._dice.uniform(-1, 3)
            self._move(arm, card.at, 0, self._seconds(0.18, 0.4), short, 0.3)
            card.until = self._stay(arm, self._seconds(0.03, 0.25))
            gone = self._move(arm, to, 5, self._seconds(0.22, 0.5), short, 0.2)
            route = Route(arm.route.easing).to(card.until, card.at, 0, card.turn, 0).to(gone, to, 5, card.turn, 0.6)
            self.carried.append(Carried(card.face, route, arm))

    def _bring(self, arm: Arm, kind: str, pile: int, source: complex, height: float, roll: float) -> None:
        dice, card = self._dice, self._on(pile)
        short, spread, arc = dice.uniform(-2.5, 4.5), dice.random(), dice.uniform(0, 5) + 2 * (kind == "flip")
        self._move(arm, source, height, self._seconds(0.12, 0.35), short, spread)
        taking = self._seconds(0.05, 0.6) if kind == "flip" else self._seconds(0.02, 0.2)
        t, turn = self._stay(arm, taking), card.turn + dice.gauss(0, 0.15 + 0.45 * bool(height))
        route = Route(arm.route.easing).to(t, source, height, turn, roll)
        self.carried.append(Carried(card.face, route, arm, kind == "flip"))
        flight = self._seconds(0.17, 0.5)
        if kind == "flip" and dice.chance(0.6):  # it is turned on the way, or first
            over, up = source + (card.at - source) * dice.uniform(0.1, 0.8), dice.uniform(2.5, 7)
            route.to(self._move(arm, over, up, 0.7 * flight, short, spread), over, up, turn, dice.uniform(0.2, 1.2))
            flight, arc = self._seconds(0.1, 0.3), 0
        elif kind == "hover" or (kind == "play" and dice.chance(0.15)):
            over, up = card.at + (source - card.at) * dice.ratio(0.03, 0.5), dice.ratio(1, 8)
            for seconds in (flight, self._seconds(0.05, 1.4)):
                route.to(self._move(arm, over, up, seconds, short, spread), over, up, card.turn, 0)
            flight, arc, source, height = (
                self._seconds(0.1, 0.3),
                0,
                *((source, height) if kind == "hover" else (over, up)),
            )
        lands = arm.route.times[-1] + flight
        if kind == "hover":
            route.to(self._move(arm, source, height, 1.5 * flight, short, spread), source, height, turn, roll)
            return
        route.to(lands, card.at, 0, card.turn, 0, arc)
        if kind == "play" and dice.chance(0.25):  # thrown or flicked
            arm.route.to(lands, source + (card.at - source) * dice.uniform(0.35, 0.85), 2, short, 1, arc)
        else:
            arm.route.to(lands, card.at, 0, short + dice.gauss(-0.7, 1.2), dice.random(), arc)
            self._stay(arm, self._seconds(0.02, 0.45) if dice.chance(0.93) else self._seconds(0.5, 1.4))
        card.since = lands
        self.lying.append(card)
