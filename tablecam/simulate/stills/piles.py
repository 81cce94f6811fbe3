"""The cards that lie on the table in a still."""

import math
from dataclasses import dataclass, replace

from tablecam.art.decks import DrawnDeck
from tablecam.art.dice import Dice
from tablecam.simulate.world.cards import THICKNESS, PlacedCard, flat_pose
from tablecam.simulate.world.layout import Layout, Place


@dataclass(eq=False)
class Pile:
    place: Place
    face_up: bool
    top: int
    """The number of its top card."""
    height: float
    taken: bool = False
    """A hand is at it."""


class Spread:
    """Piles, and the cards in them from the lowest."""

    def __init__(self, dice: Dice, deck: DrawnDeck, codes: list[str]) -> None:
        self._dice, self._deck, self._codes = dice, deck, codes
        self._bow = dice.choice([0.02, 0.06, 0.06, 0.25])
        self.sprawl = dice.choice([dice.ratio(0.03, 0.3), dice.ratio(0.2, 1.9), dice.ratio(0.4, 1.9)])
        """How far from its pile's middle a card lands, as a standard deviation."""
        self.cards: list[PlacedCard] = []
        self.piles: list[Pile] = []

    def card(self, place: Place, z: float, face_up: bool) -> PlacedCard:
        dice = self._dice
        curl = dice.gauss(0, self._bow)
        bow = (curl, 0.0) if dice.chance(0.5) else (0.0, 1.4 * curl)
        pose = flat_pose(place.x, place.y, z, place.yaw + math.pi * dice.randrange(2), face_up, bow)
        return PlacedCard(self._deck, dice.choice(self._codes), pose, bow)

    def scattered(self, place: Place, sprawl: float) -> Place:
        gauss = self._dice.gauss
        return place.stepped(gauss(0, sprawl), gauss(0, sprawl), gauss(0, sprawl * self._dice.choice([0.1, 0.25])))

    def pile(self, place: Place, count: int, face_up: bool, sprawl: float) -> None:
        """A tall pile is drawn with fewer, thicker cards."""
        step = THICKNESS * (self._dice.uniform(1, 2.4) if count > 5 else 1)
        for level in range(1, count + 1):
            self.cards.append(self.card(self.scattered(place, sprawl), level * step, face_up))
        self.piles.append(Pile(place, face_up, len(self.cards) - 1, count * step))

    def lay(self, pile: Pile, place: Place) -> None:
        pile.top, pile.height = len(self.cards), pile.height + THICKNESS
        self.cards.append(self.card(place, pile.height, pile.face_up))

    def touch(self, pile: Pile) -> PlacedCard:
        self.cards[pile.top] = replace(self.cards[pile.top], touched=True)
        return self.cards[pile.top]

    def deal_game(self, layout: Layout) -> None:
        """The centre piles come first."""
        dice, begun = self._dice, self._dice.chance(0.95)
        for number in range(layout.players):
            count = dice.choice([1, 2, 3, dice.randint(4, 12), dice.randint(4, 12)]) if begun else 1
            self.pile(layout.centre(number), count, begun, self.sprawl * dice.uniform(0.6, 1.2))
        places = [layout.side(0), layout.side(1)]
        places += [] if layout.spit else [layout.draw(player, dice.chance(0.2)) for player in range(layout.players)]
        for place in places:
            if dice.chance(0.88):
                self.pile(self.scattered(place, 0.4), dice.randint(1, 7), False, dice.ratio(0.03, 0.45))
        for player in range(2 * layout.spit):
            for number in range(5):
                if dice.chance(0.85):
                    self._stock(self.scattered(layout.stock(player, number), 0.25), dice.randint(0, min(number, 3)))

    def _stock(self, place: Place, hidden: int) -> None:
        self.pile(place, 1 + hidden, False, self._dice.ratio(0.05, 0.35))
        if self._dice.chance(0.9):
            self.cards[-1] = self.card(self.scattered(place, 0.2), self.piles[-1].height, True)
            self.piles[-1].face_up = True

    def deal_loose(self) -> None:
        """As in other games, or for a photo: single cards, heaps, rows and columns."""
        dice = self._dice
        place = Place(dice.gauss(0, 4), dice.gauss(0, 3), dice.choice([0, dice.uniform(0, math.tau)]))
        for _ in range(dice.randint(1, 7)):
            kind = dice.choices(["single", "heap", "backs", "row", "column", "fan"], [9, 3, 3, 2, 1, 1])[0]
            if kind in ("single", "heap", "backs"):
                count = 1 if kind == "single" else dice.randint(1, 6)
                self.pile(place, count, kind != "backs", dice.ratio(0.05, 0.4 if kind == "backs" else 2))
            else:
                steps = {"row": (dice.uniform(1.4, 5), 0, 0), "column": (0, -dice.uniform(1.5, 4), 0)}
                self.pile(place, 1, True, 0.05)
                for _ in range(dice.randint(1, 4)):
                    place = self.piles[-1].place = place.stepped(*steps.get(kind, (1.5, -0.2, -0.25)))
                    self.lay(self.piles[-1], self.scattered(place, 0.08))
            way, apart = dice.choice([0, math.pi, dice.uniform(0, math.tau)]), dice.uniform(6.8, 14)
            place = place.stepped(apart * math.cos(way), apart * math.sin(way), dice.gauss(0, dice.choice([0.04, 0.7])))
            place = place._replace(x=max(-26, min(26, place.x)), y=max(-18, min(18, place.y)))
