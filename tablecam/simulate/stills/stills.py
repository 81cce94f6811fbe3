"""Puts a deck, a room, people and a camera together at random, and renders them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from tablecam.art.decks import DrawnDeck
from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.picture import Array, Picture
from tablecam.rules.cards import DECK
from tablecam.simulate.render.renderer import Renderer
from tablecam.simulate.render.truth import CardTruth, PersonTruth, ThingTruth, cards_in, people_in, things_in
from tablecam.simulate.stills.acts import Act, Actor
from tablecam.simulate.stills.piles import Spread
from tablecam.simulate.world.cards import LENGTH, PlacedCard
from tablecam.simulate.world.clutter import THINGS, draw_clutter
from tablecam.simulate.world.figure import draw_figure
from tablecam.simulate.world.furnishing import set_out
from tablecam.simulate.world.layout import Layout
from tablecam.simulate.world.lighting import draw_lighting
from tablecam.simulate.world.player import Player
from tablecam.simulate.world.room import build_table, draw_finish, restyled
from tablecam.simulate.world.scene import INSTANT, TRAINING_SEEDS, Moment, Scene, Setting
from tablecam.simulate.world.space import transform, vector
from tablecam.simulate.world.viewpoint import Viewpoint, focal_for

WIDEST_LENS = 85.0
CODES = (*(card.code for card in DECK), "JOKER", "JOKER")
FACES = 20
"""Only so many cards of each deck are used, since drawing them is the slowest part of a still."""
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Still:
    picture: Picture
    """Before the flaws of a camera."""
    owner: Picture
    """By the numbers in `render.owners`."""
    cards: tuple[CardTruth, ...]
    """All of them, seen or not, from the lowest."""
    people: tuple[PersonTruth, ...]
    things: tuple[ThingTruth, ...]
    deck: DrawnDeck
    card_length: float
    """In pixels, for a card in the middle of the picture that is seen square on."""
    tilt: float
    """Degrees from straight down."""


class _Pool(Generic[T]):
    """Things that are slow to make. Each is used about `uses` times, and then another takes its place."""

    def __init__(self, dice: Dice, make: Callable[[], T], size: int, uses: int) -> None:
        self._dice, self._make, self._size, self._uses = dice, make, size, uses
        self._made: dict[int, T] = {}

    def take(self, count: int = 1) -> list[T]:
        slots = self._dice.sample(range(self._size), count)
        for slot in slots:
            if slot not in self._made or self._dice.chance(1 / self._uses):
                self._made[slot] = self._make()
        return [self._made[slot] for slot in slots]


class Stills:
    """The same seed and art give the same stills, in the same order."""

    def __init__(
        self, renderer: Renderer, art: Art, seed: int, new_deck: Callable[[Dice], DrawnDeck] | None = None
    ) -> None:
        self._renderer, dice = renderer, Dice(seed)
        self._dice = dice
        deck = new_deck or (lambda dice: DrawnDeck(dice.randrange(TRAINING_SEEDS), art))
        self._decks = _Pool(dice, lambda: (deck(dice), dice.sample(CODES, FACES)), 3, 12)
        self._finishes = _Pool(dice, lambda: draw_finish(dice.randrange(TRAINING_SEEDS), art), 8, 4)
        self._figures = _Pool(dice, lambda: draw_figure(dice.randrange(TRAINING_SEEDS), art), 10, 10)
        kinds = THINGS[:4] + THINGS  # more of those that are taken for cards
        self._things = _Pool(dice, lambda: draw_clutter(dice, art, dice.choice(kinds)), 12, 3)

    def draw(
        self, size: tuple[int, int], card: tuple[float, float] = (45, 200), tilt: tuple[float, float] | None = None
    ) -> Still:
        """`card` is a range for a card's length in pixels, and `tilt` one for degrees from straight down."""
        [(deck, codes)] = self._decks.take()
        scene = self._scene(
            Spread(self._dice, deck, codes),
            size,
            card,
            tilt or self._dice.choice([(0, 12), (0, 35), (25, 60), (50, 70)]),
        )
        rendering, view = self._renderer.draw(scene), scene.now.viewpoint
        truth = cards_in(scene, rendering.owner), people_in(scene), things_in(scene)
        scale = view.focal * LENGTH / view.distance
        return Still(rendering.picture, rendering.owner, *truth, deck, scale, math.degrees(view.tilt))

    def _scene(
        self, spread: Spread, size: tuple[int, int], card: tuple[float, float], tilt: tuple[float, float]
    ) -> Scene:
        dice = self._dice
        kind = dice.choices(["speed", "spit", "loose", "no cards"], [66, 10, 12, 12])[0]
        layout = Layout(dice, dice.choices([2, 3, 4], [8, 1, 1])[0] if kind == "speed" else 2, kind == "spit")
        if kind == "loose":
            spread.deal_loose()
        elif kind != "no cards":
            spread.deal_game(layout)
        piles = np.array([pile.place.at(0) for pile in spread.piles]).reshape(-1, 3)
        view = self._viewpoint(size, dice.ratio(*card), math.radians(dice.uniform(*tilt)), piles)
        present = dice.choice([0, 1, 1, 2]) if kind in ("loose", "no cards") else layout.players
        figures = self._figures.take(present)
        players = [Player(dice, figure, layout, i, view, dice.chance(0.25)) for i, figure in enumerate(figures)]
        acts = {player: self._acts(player, spread, layout, kind == "speed") for player in dice.sample(players, present)}
        count = dice.randint(1, 6) if dice.chance(0.8 if kind == "no cards" else 0.4) else 0
        things, [finish] = set_out(dice, self._things.take(count), layout, piles, view), self._finishes.take()
        table = restyled(dice, build_table(finish, layout.width, layout.depth, layout.corner))
        # A camera brightens a dark table until the cards and hands on it are nearly burnt out.
        exposure = dice.ratio(0.7, 1.35) * dice.ratio(1, 1.8 if max(finish.colour) < 80 else 1.1)
        paper = dice.uniform(0.05, 0.75), dice.choice([dice.uniform(0, 0.15), dice.uniform(0.1, 0.7)])
        setting = Setting(finish, table, things, tuple(figures), draw_lighting(dice, exposure), *paper)
        shake = dice.arrays.normal(0, dice.ratio(1, 12), 3) * dice.chance(0.2)
        earlier = replace(view, target=view.target - INSTANT * shake)
        ordered = [(player, acts[player]) for player in players]
        return Scene(setting, _moment(view, spread, ordered, 0), _moment(earlier, spread, ordered, -INSTANT))

    def _viewpoint(self, size: tuple[int, int], card: float, tilt: float, piles: Array) -> Viewpoint:
        """A narrow view stands for a part of a wider picture."""
        dice = self._dice
        focal = max(dice.ratio(36 + 10 * tilt, 95) * card / LENGTH, focal_for(size, WIDEST_LENS))
        target = vector(dice.gauss(0, 4), dice.gauss(0, 4))
        if len(piles) and dice.chance(0.5):
            target = 0.7 * target + piles[dice.choice([0, 1, dice.randrange(len(piles))]) % len(piles)]
        ends = dice.choice([-1, 1]) * math.pi / 2 + dice.gauss(0, 0.2)
        square = dice.randrange(4) * math.pi / 2 + dice.gauss(0, 0.08)
        bearing = dice.choice([ends, ends if tilt > 0.6 else square, dice.uniform(0, math.tau)])
        roll = dice.gauss(0, 0.05) + dice.chance(0.12) * dice.randrange(4) * math.pi / 2
        barrel = dice.uniform(0.02, 0.2) if focal < max(size) and dice.chance(0.5) else 0
        shutter = dice.ratio(1 / 250, 1 / 25), dice.uniform(0, 0.03)
        return Viewpoint(size, target, focal * LENGTH / card, tilt, bearing, roll, focal, barrel, *shutter)

    def _acts(self, player: Player, spread: Spread, layout: Layout, fans: bool) -> tuple[Act, Act]:
        dice, arm = self._dice, int(self._dice.chance(0.25))
        first, second = (Actor(dice, player, side, spread) for side in (arm, 1 - arm))
        piles = spread.piles[: layout.players] * 8 + spread.piles
        if fans and dice.chance(0.75):
            other = second.fan()
        elif piles and dice.chance(0.4):
            other = second.play(dice.choice(piles))
        else:
            other = second.wave() if dice.chance(0.4) else second.rest()
        if piles and dice.chance(0.7):
            main = first.play(dice.choice(piles))
        elif other.held and other.held[0].in_fan and dice.chance(0.5):
            main = first.pick(other)
        else:
            main = first.wave() if dice.chance(0.4 if piles else 0.85) else first.rest()
        return (other, main) if arm else (main, other)


def _moment(view: Viewpoint, spread: Spread, players: list[tuple[Player, tuple[Act, Act]]], t: float) -> Moment:
    def carried(card: PlacedCard, act: Act) -> PlacedCard:
        return replace(card, pose=transform(np.eye(3), t * act.velocity) @ card.pose)

    cards, skeletons = spread.cards.copy(), []
    for player, acts in players:
        right, left = (replace(act.hand, at=act.hand.at + t * act.velocity) for act in acts)
        skeletons.append(player.posed((right, left)))
        for act in acts:
            cards += [carried(card, act) for card in act.held]
            if act.slides is not None:
                cards[act.slides] = carried(cards[act.slides], act)
    return Moment(view, tuple(cards), tuple(skeletons))
