"""What is at the table as a film begins: piles, players with their habits, and the other cards around them."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from tablecam.art.rng import Rng
from tablecam.train.pile.dtypes import CARD_KEYS
from tablecam.train.pile.keyframes import (
    FACE_DOWN,
    LONG_AGO,
    NEVER,
    CardPose,
    Easing,
    HandGrip,
    HandKey,
    Keyframes,
)

SECONDS = 6.6
"""How long the scripted play lasts. A film shows a part of it."""
POKER_WIDTH = 6.3


class Action(Enum):
    LAID = auto()
    FLIPPED = auto()
    DEALT = auto()
    """Laid face down."""
    TAKEN = auto()
    SLAPPED = auto()


@dataclass(frozen=True)
class PileAction:
    t: float
    action: Action
    player: int
    cards: int = 1


@dataclass(eq=False)
class ScriptedCard:
    number: int
    path: Keyframes[CardPose]
    appears: float
    owner: int
    face_down: bool
    """As it lies on a pile, or last lay."""
    vanishes: float = NEVER


@dataclass(eq=False)
class ScriptedPile:
    start: complex
    creep: complex
    """Centimetres a second by which the players' aim wanders, as each follows the card before."""
    cards: list[ScriptedCard]
    pushes: list[tuple[float, complex]] = field(default_factory=list)
    """When a hand moved the whole pile, and how far."""
    actions: list[PileAction] = field(default_factory=list)
    changes: list[tuple[float, Callable[[], None]]] = field(default_factory=list)
    """What hands will do to `cards`, and when. Arms are scripted one gesture at a time, and so out of order."""
    tops: list[tuple[float, ScriptedCard | None, bool]] = field(default_factory=list)
    """From when each card was the top, and whether it lay face down."""

    @property
    def top(self) -> ScriptedCard | None:
        return self.cards[-1] if self.cards else None

    @property
    def face_down(self) -> bool:
        return self.top is not None and self.top.face_down

    def at(self, t: float) -> complex:
        return self.start + self.creep * max(t, 0) + sum(way for when, way in self.pushes if when <= t)

    def lose(self, card: ScriptedCard) -> None:
        self.cards = [other for other in self.cards if other is not card]

    def settle(self) -> None:
        """Make the changes in the order of time, and note each top."""
        self.tops.append((-NEVER, self.top, self.face_down))
        for t, change in sorted(self.changes, key=lambda each: each[0]):
            change()
            self.tops.append((t, self.top, self.face_down))


@dataclass(frozen=True)
class ScriptedPlayer:
    number: int
    outward: complex
    """The way from the middle of the table to the chair."""
    chest: complex
    fan: complex
    draw_pile: complex
    stocks: list[complex]
    """Those of Spit."""


@dataclass(eq=False)
class ScriptedArm:
    sitter: ScriptedPlayer
    side: int
    home: complex
    path: Keyframes[HandKey]
    easing: Easing
    usual_reach: float


def _chairs(rng: Rng, players: int) -> list[complex]:
    """The way to each. The row of piles lies along the real axis."""
    ways: list[complex] = [1j, -1j, *rng.sample([1, -1], 2)][:players]
    if players == 2 and rng.chance(0.15):  # round a corner
        return [ways[0] * cmath.rect(1, rng.choice([-1, 1]) * rng.uniform(0.4, 1.6)), ways[1]]
    if players == 3 and rng.chance(0.25):
        return [1j * cmath.rect(1, third * math.tau / 3) for third in range(3)]
    turn = cmath.rect(1, rng.uniform(0, math.pi) * rng.chance(0.1))
    return [way * turn for way in ways]


class ScriptedTable:
    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.scatter = rng.log_uniform(0.06, 2)
        """Centimetres by which cards miss their pile's middle."""
        self.twist = rng.log_uniform(0.1, 0.5) * self.scatter
        self.yaw = rng.choice([0, 0, 0, 0, math.pi / 2, rng.uniform(0, math.pi)])
        """How the cards mostly lie."""
        self.cards: list[ScriptedCard] = []
        self.arms: list[ScriptedArm] = []
        """Two for each player."""
        self.playing: list[ScriptedArm] = []
        """Those that hold no fan."""
        players = rng.choices([2, 3, 4], [5, 2, 3])[0]
        self.pitch = rng.uniform(7, 13 if players == 2 else 10.5) + 2.8 * abs(math.sin(self.yaw))
        self.piles = [self._pile(self.pitch * (place - (players - 1) / 2)) for place in range(players)]
        row_end = abs(self.piles[0].start) + rng.uniform(7.5, 17)
        self.side_piles = [way * row_end + self.jitter(1.3) for way in (-1, 1)]
        for at in self.side_piles:
            self._stack(at, rng.choice([0, 1, 2, 2]), FACE_DOWN, 0.25, 0.04)
        spit = players == 2 and rng.chance(0.15)
        self.sitters = [
            self._seat(number, way, row_end * abs(way.real), spit) for number, way in enumerate(_chairs(rng, players))
        ]

    def jitter(self, spread: float) -> complex:
        return complex(self.rng.gauss(0, spread), self.rng.gauss(0, spread))

    def add_card(self, t: float, pose: CardPose, owner: int = 0) -> ScriptedCard:
        self.cards.append(ScriptedCard(len(self.cards), Keyframes(t, pose), t, owner, pose.tilt == FACE_DOWN))
        return self.cards[-1]

    def _stack(self, at: complex, count: int, tilt: complex, scatter: float, twist: float) -> list[ScriptedCard]:
        poses = (
            CardPose(at + self.jitter(scatter), 0, self.rng.gauss(self.yaw, twist), tilt, layer)
            for layer in range(1, count + 1)
        )
        return [self.add_card(LONG_AGO, pose) for pose in poses]

    def _pile(self, place: float) -> ScriptedPile:
        rng, at = self.rng, place + self.jitter(0.5)
        count, tilt = rng.choices([0, 1, 2, 4], [1, 3, 3, 6])[0], FACE_DOWN * rng.chance(0.09)
        # Along the row there is room only up to the next pile.
        room = complex(rng.uniform(-1, 1) * (self.pitch - POKER_WIDTH) / 3, rng.uniform(-5, 5))
        cards = self._stack(at, count, tilt, min(self.scatter, 1.4), self.twist)
        return ScriptedPile(at, room / SECONDS * rng.chance(0.3), cards)

    def _seat(self, number: int, way: complex, row_end: float, spit: bool) -> ScriptedPlayer:
        """`row_end` is how far the row of piles reaches towards this player."""
        rng = self.rng

        def in_front(nearest: float, furthest: float, aside: float) -> complex:
            return outward * complex(max(row_end + 5, rng.uniform(nearest, furthest)), aside)

        outward, stock_row = way * cmath.rect(1, rng.gauss(0, rng.choice([0.08, 0.08, 0.25]))), rng.uniform(10, 15)
        sitter = ScriptedPlayer(
            number,
            outward,
            chest=outward * (rng.uniform(36, 58) + row_end / 3),
            fan=in_front(11, 32, rng.uniform(-14, 14)),
            draw_pile=in_front(10, 20, rng.choice([-1, 1]) * rng.uniform(4, 17)),
            stocks=[way * complex(stock_row, 7.6 * place) for place in range(-2, 3) if spit],
        )
        for at in sitter.stocks:
            yaw, tilt = rng.gauss(cmath.phase(way / 1j), 0.06), FACE_DOWN * rng.chance(0.1)
            self.add_card(LONG_AGO, CardPose(at + self.jitter(0.4), 0, yaw, tilt, 1))
        self._stack(sitter.draw_pile, rng.chance(0.7), FACE_DOWN, 0.3, 0.04)
        side, two_handed = rng.choice([-1, 1]), spit or rng.chance(0.2)
        first, second = (in_front(11, 32, each * rng.uniform(0, 18)) for each in (side, -side))
        arms = [self._arm(sitter, side, first), self._arm(sitter, -side, second if two_handed else sitter.fan)]
        self.arms += arms
        self.playing += arms if two_handed else arms[:1]
        if not spit and rng.chance(0.9):
            if two_handed:
                self._fan(sitter, 0, 0j, rng.uniform(1, 5))
            else:
                self._hold_fan(arms[1])
        return sitter

    def _arm(self, sitter: ScriptedPlayer, side: int, home: complex) -> ScriptedArm:
        rng, path = self.rng, Keyframes(LONG_AGO, HandKey(home, 3, HandGrip(0, 0.5, 0.5, 0.2, 0)))
        path.hold(rng.uniform(-1.6, 0))
        easing = rng.uniform(1.1, 2), rng.uniform(1.2, 2.3)
        return ScriptedArm(sitter, side, home, path, easing, usual_reach=rng.uniform(-3.5, 4))

    def _fan(self, sitter: ScriptedPlayer, height: float, tilt: complex, gap: float) -> list[ScriptedCard]:
        turn, cards = self.rng.uniform(0.05, 0.3), []
        for place in range(self.rng.randint(1, 5)):
            at = sitter.fan + sitter.outward * 1j * gap * (place - 2)
            yaw = cmath.phase(sitter.outward / 1j) - turn * (place - 2)
            pose = CardPose(at, height and height + 0.05 * place, yaw, tilt, place + 1)
            cards.append(self.add_card(LONG_AGO, pose, sitter.number))
        return cards

    def _hold_fan(self, arm: ScriptedArm) -> None:
        """The fan sways, and now and then comes near the piles."""
        rng, sitter, height = self.rng, arm.sitter, self.rng.uniform(1, 9)
        tilt = sitter.outward * 1j * rng.choice([0.1, 0.3, 0.7, 1.1, 1.5, 2.2])
        held = [(card.path, card.path.pose) for card in self._fan(sitter, height, tilt, rng.uniform(0.5, 1.6))]
        grip = HandGrip(-2, 0.8, 0.1, 0.1, 1.2 * arm.side)
        while arm.path.t < SECONDS and len(held[0][0]) < CARD_KEYS:
            sway = self.jitter(1.5) - sitter.fan * rng.uniform(0, 0.8) * rng.chance(0.1)
            hand = HandKey(sitter.fan + sway, height + rng.choice([-1, 1]), grip)
            t = arm.path.move(arm.path.t + rng.log_uniform(0.4, 2.5), hand)
            for path, pose in held:
                path.move(t, pose._replace(at=pose.at + sway))
