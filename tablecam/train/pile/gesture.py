"""One gesture of one arm at one pile, and those gestures that bring no card."""

import math
from collections.abc import Callable

from tablecam.train.pile.dtypes import CARD_KEYS, MOST_CARDS
from tablecam.train.pile.keyframes import FACE_DOWN, CardPose, HandGrip, HandKey
from tablecam.train.pile.scene import Action, PileAction, ScriptedArm, ScriptedCard, ScriptedPile, ScriptedTable

SKIMMING = 0.05
"""The height of a card that moves along the table, in centimetres. It is drawn over every lying one."""
KEYS_TO_LEAVE = 2
"""The keyframes that it takes to carry a card away. A card is nudged only while it has more to spare."""


class PileGesture:
    """Each public method scripts the arm from its last key on. `pace` is a factor for every duration."""

    def __init__(self, table: ScriptedTable, arm: ScriptedArm, pile: ScriptedPile, pace: float) -> None:
        self.table, self.arm, self.pile, self._pace = table, arm, pile, pace
        self.rng, self.jitter, self.hand, self.sitter = table.rng, table.jitter, arm.path, arm.sitter
        self.middle = pile.at(self.hand.t)

    def seconds(self, least: float, most: float) -> float:
        return self.rng.log_uniform(least, most) * self._pace

    def any_grip(self) -> HandGrip:
        rng = self.rng
        return HandGrip(
            reach=rng.gauss(self.arm.usual_reach, 1.3) + 4 * rng.chance(0.1),
            curl=rng.uniform(0.05, 0.95),
            spread=rng.uniform(0, 0.7),
            slope=rng.uniform(-0.2, 0.7),
            roll=self.arm.side * rng.gauss(0.45, 0.6),
        )

    def go(self, seconds: float, at: complex, height: float, grip: HandGrip | None = None, arc: float = 0) -> float:
        """Move the hand, by default with the grip that it has. Returns when it arrives."""
        pose = HandKey(at, height, grip or self.hand.pose.grip)
        return self.hand.move(self.hand.t + seconds, pose, arc, self.arm.easing)

    def note(self, t: float, action: Action, cards: int = 1) -> None:
        self.pile.actions.append(PileAction(t, action, self.sitter.number, cards))

    def nudge(self, count: int, t: float, seconds: float, moved: Callable[[CardPose], CardPose]) -> None:
        """Move the `count` uppermost cards of the pile, whichever they turn out to be at `t`."""

        def change() -> None:
            for card in self.pile.cards[::-1][:count]:
                if card.path.t <= t and len(card.path) + 2 + KEYS_TO_LEAVE <= CARD_KEYS:
                    card.path.hold(t)
                    card.path.move(t + seconds, moved(card.path.pose))

        self.pile.changes.append((t, change))

    def shift(self, count: int, t: float, seconds: float, way: complex, turn: float) -> None:
        self.nudge(count, t, seconds, lambda pose: pose._replace(at=pose.at + way, yaw=pose.yaw + turn))

    def _reach(self, at: complex, stay: float, grip: HandGrip | None = None) -> tuple[float, float]:
        """When the hand comes down there, and when it may leave."""
        down = self.go(self.seconds(0.16, 0.42), at, 0, grip or self.any_grip(), self.rng.uniform(0, 5))
        return down, self.hand.hold(down + stay)

    def rest(self, seconds: float) -> None:
        rng, home = self.rng, self.arm.home + self.jitter(2)
        self.go(self.seconds(0.15, 0.45), home, height := rng.uniform(0, 8), self.any_grip(), rng.uniform(0, 3))
        self.go(seconds, home + self.jitter(0.7), height)

    def wave(self) -> None:
        at, height = self.middle + self.jitter(5), self.rng.log_uniform(2, 18)
        self.go(self.seconds(0.2, 0.6), at, height, self.any_grip())
        self.go(self.seconds(0.05, 1.2), at + self.jitter(2), height, self.any_grip())

    def draw(self) -> None:
        sitter, yaw = self.sitter, self.table.yaw
        _, t = self._reach(sitter.draw_pile, self.seconds(0.03, 0.4))
        card = self.table.add_card(t, CardPose(sitter.draw_pile, SKIMMING, yaw, FACE_DOWN), sitter.number)
        t = self.go(self.seconds(0.2, 0.4), sitter.fan, 5)
        card.vanishes = card.path.move(t, CardPose(sitter.fan, 5, yaw, 0.7 * FACE_DOWN), easing=self.arm.easing)

    def touch(self) -> None:
        down, up = self._reach(self.middle + self.jitter(1.5), self.seconds(0.05, 1.2))
        self.shift(self.rng.randint(0, 3), down, min(0.3, up - down), self.jitter(0.6), self.rng.gauss(0, 0.12))

    def square(self) -> None:
        def squared(pose: CardPose) -> CardPose:
            askew = math.remainder(pose.yaw - self.table.yaw, math.pi)
            return pose._replace(at=self.middle + (pose.at - self.middle) / 4, yaw=pose.yaw - 0.8 * askew)

        cupped = HandGrip(self.rng.uniform(0, 6), 0.6, 0.9, 0.5, 0)
        down, up = self._reach(self.middle, self.seconds(0.3, 0.9), cupped)
        self.nudge(MOST_CARDS, down, up - down, squared)

    def push(self) -> None:
        """The whole pile is slid, mostly across the row, where no other is in the way."""
        way = complex(self.rng.gauss(0, 0.5), self.rng.choice([-1, 1]) * self.rng.uniform(1.5, 6))
        _, t = self._reach(self.middle, self.seconds(0.03, 0.2))
        there = self.go(self.seconds(0.2, 0.6), self.middle + way, 0)
        self.shift(MOST_CARDS, t, there - t, way, self.rng.gauss(0, 0.15))
        self.pile.pushes.append((t, way))

    def slap(self) -> None:
        rng = self.rng
        flat = HandGrip(rng.uniform(4, 11), rng.uniform(0, 0.1), rng.uniform(0.2, 1), 0, 0)
        pose, arc = HandKey(self.middle + self.jitter(1.3), 0, flat), rng.uniform(3, 14)
        t = self.hand.move(self.hand.t + self.seconds(0.14, 0.35), pose, arc, easing=(1.8, 1.1))
        self.hand.hold(t + rng.log_uniform(0.2, 2))
        self.note(t, Action.SLAPPED)
        self.shift(3, t, 0.06, self.jitter(0.5), 0.05)

    def take(self, count: int = 1) -> None:
        _, t = self._reach(self.middle + self.jitter(0.7), self.seconds(0.03, 0.4))
        to, height = self.sitter.fan + self.jitter(3), 5 if count == 1 and self.rng.chance(0.7) else SKIMMING
        there = self.go(self.seconds(0.22, 0.6), to, height)
        gone = t + 0.2 * (there - t)  # by then the card has visibly left

        def carry_off(card: ScriptedCard, place: int) -> None:
            pose = card.path.pose
            tilt = pose.tilt or self.sitter.outward * 0.12j * height
            held = CardPose(to + pose.at - self.middle, height + 0.02 * place, pose.yaw, tilt)
            card.path.hold(t)
            card.owner, card.vanishes = self.sitter.number, card.path.move(there, held, easing=self.arm.easing)

        def change() -> None:
            taken = self.pile.cards[-count:]
            if taken and all(card.path.t <= gone for card in taken):  # or else another hand has hold of one
                self.note(gone, Action.TAKEN)
                for place, card in enumerate(taken):
                    carry_off(card, place)
                    self.pile.lose(card)

        self.pile.changes.append((gone, change))

    def gather(self) -> None:
        self.take(MOST_CARDS)
