"""The gestures that bring a card to a pile: a play, a flip, a deal, and a card that hovers and goes back."""

from tablecam.train.pile.gesture import SKIMMING, PileGesture
from tablecam.train.pile.keyframes import FACE_DOWN, CardPose, Easing
from tablecam.train.pile.scene import Action, ScriptedCard

MOST_IN_A_BUNDLE = 3
FIRST_LAYER = 20
"""A laid card's layer is this plus its landing time, which puts it above every card that lay there before."""
FURTHEST_ACROSS = 7.0
"""Centimetres by which a card can miss its pile across the row. Along it, the next pile sets the limit."""
FALLING: Easing = (1, 1)
SKIDDING: Easing = (1, 2.2)


def _within(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


class _Delivery:
    """A card or a bundle of them, from being picked up until it lies on the pile or is back where it came from."""

    def __init__(
        self,
        gesture: PileGesture,
        action: Action,
        source: complex,
        height: float,
        tilt: complex,
        lying: ScriptedCard | None = None,
    ) -> None:
        """`lying` is a card to pick up. Otherwise new ones appear in the hand."""
        self._gesture, self._action = gesture, action
        rng, table = gesture.rng, gesture.table
        miss = gesture.jitter(table.scatter * rng.choice([1, 1, 1.6]) + 3 * rng.chance(0.1))
        self._target = gesture.middle + complex(
            _within(miss.real, 0.45 * table.pitch), _within(miss.imag, FURTHEST_ACROSS)
        )
        self._yaw = rng.gauss(table.yaw, table.twist)
        self._flat = FACE_DOWN if action is Action.DEALT else 0j
        self._fanning = gesture.jitter(0.7), rng.gauss(0, 0.15)
        self._flight, self._arc = gesture.seconds(0.13, 0.5), rng.uniform(0, 5)
        self._start = CardPose(source, height, rng.gauss(self._yaw, 0.62 if height > 1 else 0.12), tilt)
        gesture.go(gesture.seconds(0.07, 0.35), source, height, gesture.any_grip())
        fumbling = gesture.seconds(0.05, 0.6) if action is Action.FLIPPED else gesture.seconds(0.01, 0.2)
        t = gesture.hand.hold(gesture.hand.t + fumbling)
        self._cards = [self._pick_up(lying, t)] if lying else self._appear(t)

    def _appear(self, t: float) -> list[ScriptedCard]:
        gesture = self._gesture
        count = (
            gesture.rng.choice([2, 2, MOST_IN_A_BUNDLE])
            if self._action is Action.LAID and gesture.rng.chance(0.04)
            else 1
        )
        return [gesture.table.add_card(t, self._start, gesture.sitter.number) for _ in range(count)]

    def _pick_up(self, card: ScriptedCard, t: float) -> ScriptedCard:
        gesture, gone = self._gesture, t + 0.07
        card.path.hold(t)
        card.owner = gesture.sitter.number
        gesture.note(gone, Action.TAKEN)
        gesture.pile.changes.append((gone, lambda: gesture.pile.lose(card)))
        return card

    def _move_cards(self, t: float, at: complex, height: float, tilt: complex, easing: Easing, arc: float = 0) -> None:
        apart, turn = self._fanning
        for place, card in enumerate(self._cards):
            layer = 0 if height else FIRST_LAYER + t + place / 1000
            pose = CardPose(at + place * apart, height and height + 0.04 * place, self._yaw + place * turn, tilt, layer)
            card.path.move(t, pose, arc, easing)

    def _carry(self, seconds: float, at: complex, height: float, tilt: complex, arc: float = 0) -> float:
        """The hand and the cards move together."""
        t = self._gesture.go(seconds, at, height, arc=arc)
        self._move_cards(t, at, height, tilt, self._gesture.arm.easing, arc)
        return t

    def turn_over(self) -> None:
        """Most of the turning is done on the way, before a short last move."""
        gesture, rng, source = self._gesture, self._gesture.rng, self._start.at
        at = source + (self._target - source) * rng.uniform(0.1, 0.9) + gesture.jitter(1.5)
        self._carry(0.8 * self._flight, at, rng.uniform(1.5, 7), self._start.tilt * rng.uniform(0.1, 0.55))
        self._flight, self._arc = gesture.seconds(0.1, 0.3), 0

    def hover(self) -> None:
        gesture, rng = self._gesture, self._gesture.rng
        at = self._target + (self._start.at - self._target) * rng.log_uniform(0.02, 0.55) + gesture.jitter(0.7)
        height, tilt = rng.log_uniform(0.8, 9), self._flat + gesture.sitter.outward * 1j * rng.uniform(0, 0.5)
        self._carry(self._flight, at, height, tilt, self._arc / 2)
        for _ in range(rng.randint(1, 2)):
            at, height = at + gesture.jitter(0.35), max(0.6, rng.gauss(height, 0.3))
            self._carry(gesture.seconds(0.04, 1.6), at, height, tilt)
        self._flight, self._arc = gesture.seconds(0.08, 0.3), 0

    def withdraw(self) -> None:
        start = self._start
        t = self._carry(self._gesture.seconds(0.18, 0.5), start.at, start.height, start.tilt)
        for card in self._cards:
            card.vanishes = t

    def land(self) -> None:
        gesture, rng = self._gesture, self._gesture.rng
        left = self._target - gesture.hand.pose.at
        way = left / (abs(left) + 0.1)
        down = rng.choices([self._place, self._slide, self._throw], [6, 2, 2.2])[0](way)
        gesture.note(down, self._action, len(self._cards))
        shove = way * rng.uniform(0, 0.8) * min(1, gesture.table.scatter)
        gesture.shift(rng.choice([0, 0, 1, 2]), down - 0.03, 0.08, shove, rng.gauss(0, 0.05))
        gesture.pile.changes.append((down, self._join_pile))

    def _join_pile(self) -> None:
        for card in self._cards:
            card.face_down = self._action is Action.DEALT
        self._gesture.pile.cards += self._cards

    def _place(self, way: complex) -> float:
        """The fingers stay on the card for a while."""
        gesture, rng = self._gesture, self._gesture.rng
        down = self._carry(self._flight, self._target, 0, self._flat, self._arc)
        stay = gesture.seconds(0.02, 0.5) if rng.chance(0.92) else gesture.seconds(0.5, 2)
        grip = gesture.any_grip() if stay > 0.4 or rng.chance(0.3) else None
        gesture.go(stay, self._target + gesture.jitter(0.4), 0, grip)
        return down

    def _slide(self, way: complex) -> float:
        short = self._target - way * self._gesture.rng.uniform(0.7, 5)
        self._carry(0.8 * self._flight, short, SKIMMING, self._flat, self._arc)
        self._flight, self._arc = self._gesture.seconds(0.06, 0.25), 0
        return self._place(way)

    def _throw(self, way: complex) -> float:
        """The card is let go in the air, early or right above the pile. It falls, and skids to rest."""
        gesture, rng, hand = self._gesture, self._gesture.rng, self._gesture.hand.pose
        free, height = hand.at + (self._target - hand.at) * rng.uniform(0.3, 1), rng.uniform(1.5, 6)
        t = self._carry(0.7 * self._flight, free, height, self._flat + gesture.jitter(0.2)) + rng.log_uniform(0.07, 0.2)
        self._move_cards(t, self._target - way * rng.uniform(0, 3), SKIMMING, self._flat, FALLING)
        down = t + rng.log_uniform(0.03, 0.2)
        self._move_cards(down, self._target, 0, self._flat, SKIDDING)
        opened = hand.grip._replace(curl=0.1, spread=0.8, slope=0.1)
        gesture.go(gesture.seconds(0.05, 0.2), free + way * rng.uniform(-3, 3), height + 1, opened)
        return down


def _from_the_hand(gesture: PileGesture) -> _Delivery:
    rng, sitter = gesture.rng, gesture.sitter
    if sitter.stocks:
        return _Delivery(gesture, Action.LAID, rng.choice(sitter.stocks), SKIMMING, 0j)
    source = rng.choice([sitter.fan, sitter.fan, gesture.arm.home]) + gesture.jitter(2)
    # Some plays are turned over on the way, as a flip is.
    tilt = rng.choice([-3, 3]) if rng.chance(0.12) else 1j * rng.choice([0, 0.2, 0.5, 1, 1.5, 2.4])
    return _Delivery(gesture, Action.LAID, source, rng.uniform(1, 11), sitter.outward * tilt + gesture.jitter(0.15))


def _lay(gesture: PileGesture, delivery: _Delivery) -> None:
    if gesture.rng.chance(0.17):
        delivery.hover()
    delivery.land()


def play(gesture: PileGesture) -> None:
    if gesture.pile.face_down and gesture.rng.chance(0.7):
        flip(gesture)
    else:
        _lay(gesture, _from_the_hand(gesture))


def feint(gesture: PileGesture) -> None:
    delivery = _from_the_hand(gesture)
    delivery.hover()
    delivery.withdraw()


def deal(gesture: PileGesture) -> None:
    _lay(gesture, _Delivery(gesture, Action.DEALT, gesture.sitter.fan, gesture.rng.uniform(2, 8), FACE_DOWN))


def flip(gesture: PileGesture) -> None:
    """From a side pile or a draw pile; or the pile's own top, where that has lain face down from the start."""
    rng, pile, sides = gesture.rng, gesture.pile, gesture.table.side_piles
    in_place = pile.face_down and not pile.changes
    if in_place:
        delivery = _Delivery(gesture, Action.FLIPPED, pile.cards[-1].path.pose.at, 0, FACE_DOWN, pile.cards[-1])
    else:
        nearest = min(sides, key=lambda side: abs(side - gesture.middle))
        source = rng.choices([nearest, rng.choice(sides), gesture.sitter.draw_pile], [8, 1, 1.5])[0]
        delivery = _Delivery(gesture, Action.FLIPPED, source, SKIMMING, FACE_DOWN * rng.choice([1, -1, 1, -1, 1j, -1j]))
    if in_place or rng.chance(0.6):
        delivery.turn_over()
        delivery.land()
    else:
        _lay(gesture, delivery)
