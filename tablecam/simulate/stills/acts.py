"""What one hand is doing in a still. Most are the instants at which a referee could go wrong."""

from dataclasses import dataclass, field, replace

import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.simulate.stills.piles import Pile, Spread
from tablecam.simulate.world.cards import FACE_DOWN, PlacedCard, fan_pose
from tablecam.simulate.world.grips import PINCHES, PRESSES, RECIPES, GripName
from tablecam.simulate.world.layout import Place
from tablecam.simulate.world.player import Player
from tablecam.simulate.world.posing import Hand
from tablecam.simulate.world.space import UP, about, pitched, rolled, transform, unit, vector, yawed

_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)], float)
LEAST_GAP = 0.3
OVERHEAD = 7.0
"""The height at which one hand passes over another."""


@dataclass(frozen=True, eq=False)
class Act:
    hand: Hand
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    """Of the hand and its cards, in centimetres a second."""
    held: tuple[PlacedCard, ...] = ()
    slides: int | None = None
    """The number of a lying card that moves with the hand."""


class Actor:
    """One hand of one player."""

    def __init__(self, dice: Dice, player: Player, arm: int, spread: Spread) -> None:
        self._dice, self._player, self._arm, self._spread = dice, player, arm, spread

    def play(self, pile: Pile) -> Act:
        """Anything that a hand does at a pile. If another hand is there, this one stays above it."""
        above, pile.taken = pile.taken, True
        if above:
            return self._dice.choice([self.poise, self.poise, self.leave])(pile, OVERHEAD)
        if not pile.face_up:
            return self._dice.choice([self.press, self.press, self.lift, self.lift, self.turn, self.leave])(pile)
        acts = {self.poise: 28, self.lift: 8, self.slide: 8, self.press: 24, self.leave: 15, self.throw: 4}
        acts |= {self.turn: 4, self.cover: 9}
        return self._dice.choices(list(acts), list(acts.values()))[0](pile)

    def _ahead(self, pile: Pile) -> Array:
        return yawed(self._player.heading(self._arm, pile.place.at(0)))

    def _velocity(self, pile: Pile, speed: float) -> Array:
        return np.asarray(speed * unit(self._ahead(pile)[:, 1] + self._dice.arrays.normal(0, 0.35, 3)))

    def _airborne(self, pile: Pile, gap: float, short: float, tip: Array) -> PlacedCard:
        """A card this far above the pile and this far short of it, tipped in the frame of the arm."""
        dice, ahead = self._dice, self._ahead(pile)
        x, y, _ = pile.place.at(0) - short * ahead[:, 1]
        place = self._spread.scattered(Place(x, y, pile.place.yaw), dice.uniform(0.3, 0.9) + 0.15 * gap)
        card = self._spread.card(place, pile.height + gap, pile.face_up and dice.chance(0.96))
        card = replace(card, pose=about(ahead @ tip @ ahead.T, card.pose[:3, 3]) @ card.pose)
        return _raised(card, max(0, pile.height + 0.05 - card.points(_CORNERS)[:, 2].min()), pile)

    def _holding(self, card: PlacedCard, pile: Pile, velocity: Array) -> Act:
        hand, lift = self._player.pinch(self._arm, card.pose)
        return Act(hand, velocity, (replace(_raised(card, lift, pile), touched=True),))

    def poise(self, pile: Pile, above: float = 0) -> Act:
        dice = self._dice
        tip = pitched(dice.gauss(-0.1, 0.2)) @ rolled(dice.gauss(0, 0.16))
        card = self._airborne(pile, above + dice.ratio(1, 10), dice.choice([0, 1, dice.uniform(0, 12)]), tip)
        return self._holding(card, pile, self._velocity(pile, dice.choice([0, 0, dice.ratio(10, 160)])))

    def lift(self, pile: Pile) -> Act:
        """The card's far edge is on the pile, and its near edge is still, or already, in the fingers."""
        tip = pitched(-self._dice.uniform(0.12, 0.6)) @ rolled(self._dice.gauss(0, 0.1))
        card = self._airborne(pile, LEAST_GAP, self._dice.uniform(0, 2), tip)
        return self._holding(card, pile, self._velocity(pile, self._dice.uniform(0, 30)))

    def turn(self, pile: Pile) -> Act:
        tip = pitched(self._dice.gauss(0, 0.3)) @ rolled(self._dice.uniform(-2.6, 2.6))
        card = self._airborne(pile, self._dice.uniform(2, 8), self._dice.uniform(-2, 5), tip)
        return self._holding(card, pile, self._velocity(pile, self._dice.ratio(5, 80)))

    def throw(self, pile: Pile) -> Act:
        dice = self._dice
        card = self._airborne(pile, dice.ratio(0.5, 5), dice.uniform(0, 6), pitched(dice.gauss(0, 0.12)))
        at = card.pose[:3, 3] + self._ahead(pile) @ vector(0, -dice.uniform(6, 12), dice.uniform(1, 4))
        return Act(Hand(at, self._player.grip("open")), self._velocity(pile, dice.uniform(30, 140)), (card,))

    def press(self, pile: Pile) -> Act:
        return Act(self._on_top(pile, self._dice.choice([*PRESSES, *PRESSES[1:], "by_the_edges"])))

    def cover(self, pile: Pile) -> Act:
        """A slap, a hand at rest, or one that squares the pile."""
        return Act(self._on_top(pile, self._dice.choice(["flat", "spread", "cupped", "relaxed"])))

    def slide(self, pile: Pile) -> Act:
        x, y, _ = pile.place.at(0) - self._dice.uniform(1, 7) * self._ahead(pile)[:, 1]
        self._spread.lay(pile, self._spread.scattered(Place(x, y, pile.place.yaw), 0.8))
        return Act(self.press(pile).hand, self._velocity(pile, self._dice.ratio(5, 70)) * (1, 1, 0), slides=pile.top)

    def _on_top(self, pile: Pile, name: GripName) -> Hand:
        card = self._spread.touch(pile)
        at = card.pose[:3, 3] + self._player.purchase(self._arm, card.pose, name)
        return Hand(at, self._player.grip(name), floor=float(at[2]))

    def leave(self, pile: Pile, above: float = 0) -> Act:
        """An empty hand that has just let go, or is passing."""
        dice = self._dice
        back = vector(dice.gauss(0, 2.5), -dice.uniform(-4, 10), above + dice.ratio(1.2, 9))
        grip = self._player.grip(dice.choice(["open", "open", "relaxed", "point", *PRESSES, *PINCHES]))
        at = pile.place.at(pile.height) + self._ahead(pile) @ back
        return Act(Hand(at, grip, floor=pile.height + 1 + above), self._velocity(pile, -dice.ratio(3, 170)))

    def wave(self) -> Act:
        """An empty hand of any shape, anywhere over the table."""
        dice = self._dice
        at = self._player.near(self._arm, dice.uniform(-16, 22), dice.uniform(-8, 24), dice.ratio(1.5, 18))
        normal = unit(UP + dice.arrays.normal(0, 0.3, 3) * (1, 1, 0))
        hand = Hand(at, self._player.grip(dice.choice(list(RECIPES))), normal, 1.5)
        return Act(hand, dice.arrays.normal(0, dice.choice([2, 50]), 3))

    def rest(self) -> Act:
        return Act(self._player.resting(self._arm))

    def fan(self) -> Act:
        dice = self._dice
        (fan, hand), count = self._player.fan(self._arm, dice.chance(0.65)), dice.choice([1, 2, 3, 4, 5, 5, 5, 7])
        spread, face_down = dice.uniform(0.08, 0.33), dice.chance(0.12)
        cards = []
        for number in range(count):
            pose = fan_pose(fan, number, count, spread) @ transform(FACE_DOWN if face_down else np.eye(3), np.zeros(3))
            card = self._spread.card(Place(0, 0), 0, True)
            cards.append(replace(card, pose=pose, bow=(0, 0), gap=float(pose[2, 3]), touched=True, in_fan=True))
        return Act(hand, dice.arrays.normal(0, 3, 3), tuple(cards))

    def pick(self, fan: Act) -> Act:
        """At the fan in the other hand."""
        card = self._dice.choice(fan.held)
        at = card.points(np.array([[(-0.8 if self._arm else 0.8), self._dice.uniform(-0.5, 0.9)]]))[0]
        return Act(Hand(at, self._player.grip(self._dice.choice(PINCHES[:3])), unit(fan.hand.normal + UP)))


def _raised(card: PlacedCard, lift: float, pile: Pile) -> PlacedCard:
    pose = transform(np.eye(3), lift * UP) @ card.pose
    return replace(card, pose=pose, gap=max(LEAST_GAP, float(pose[2, 3]) - pile.height))
