"""Scenes in three dimensions: moments from the simulator's games, with its truth as labels."""

from collections.abc import Iterator

import cv2
import numpy as np

from tablecam.art.decks import DrawnDeck
from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.picture import Picture
from tablecam.rules.house import HouseRules
from tablecam.simulate.filming.animation import Animation
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.render import owners
from tablecam.simulate.render.labels import cards_in, things_in
from tablecam.simulate.render.renderer import shared_renderer
from tablecam.simulate.script import Habits
from tablecam.simulate.world.scene import TRAINING_SEEDS, Scene3D
from tablecam.train.camera_effects import LOST_FOCUS, photographed
from tablecam.train.scene import (
    CARD_PART,
    LABEL,
    PERSON_PART,
    TABLE_PART,
    UNKNOWN,
    LabelledScene,
    any_deck,
    indices_in_view,
    print_of,
)
from tablecam.vision import quads

RENDERED_SIDE = 576
CARD_HEIGHTS = (44, 200)
"""The least and the most pixels along a card in the middle of the picture."""
TILTS = ((0, 12), (0, 35), (25, 60), (50, 70))
"""Degrees from straight down. Each range is as likely as the others."""
SCENES_A_GAME, HARDSHIPS_A_GAME = 6, 8
"""A game takes several times as long to set up as a scene takes to draw, so it gives more than one."""
HOUSES = {HouseRules(jokers=True): 7, HouseRules(players=3): 1, HouseRules(players=4): 1, HouseRules("spit"): 1}
"""The rules of the games, each with its weight."""
ALOFT = 0.7
"""Centimetres above its resting place from which a card counts as in the air. Less than that hardly shows."""
_OWNERS = np.arange(256)
_PARTS = np.select(
    [_OWNERS >= owners.FIRST_PERSON, _OWNERS >= owners.FIRST_THING, _OWNERS > 0],
    [PERSON_PART, TABLE_PART, CARD_PART],
    TABLE_PART,
)


def _labels(scene: Scene3D, owner: Picture, deck: DrawnDeck, card_height: float) -> Iterator[tuple[object, ...]]:
    for number, card in enumerate(cards_in(scene, owner), owners.FIRST_CARD):
        quad = card.corners
        if card.visible > 0.02 and np.abs(quad).max() < 3 * RENDERED_SIDE:
            yield (
                quad,
                *print_of(deck, card.code),
                card.covered,
                max(card.fingers, 1 - card.visible - card.covered),
                card.fingers,
                indices_in_view(deck, card.code, quad, owner, number),
                card.blur / card_height,
                card.touched,
                0 if card.lying else 1 if card.in_fan or card.gap > ALOFT else UNKNOWN,
            )


def _game_scenes(rng: Rng, art: Art) -> Iterator[LabelledScene]:
    """Moments of one new game, each while a hand is making a move. Its seed is above those of all films."""
    height, tilt, light = rng.log_uniform(*CARD_HEIGHTS), rng.uniform(*rng.choice(TILTS)), rng.log_uniform(0.5, 2)
    look = Look((RENDERED_SIDE, RENDERED_SIDE), card=height, tilt=tilt, light=light, bearing=rng.uniform(0, 360))
    habits, look = hardened(Habits(), look, rng.sample(list(Hardship), HARDSHIPS_A_GAME))
    [house] = rng.choices(list(HOUSES), list(HOUSES.values()))
    staging = Staging(script_game(TRAINING_SEEDS + rng.getrandbits(32), house, habits, rounds=1), look, art)
    deck = staging.deck = any_deck(rng, art)
    animation = Animation(staging)
    for move in rng.sample([move for move in staging.script.moves if move.t > 0], SCENES_A_GAME):
        scene, in_focus = animation.at(rng.uniform(move.grab, move.release)).scene, not rng.chance(LOST_FOCUS)
        rendering = shared_renderer(1).draw(scene)
        yield LabelledScene(
            photographed(rng, rendering.picture, height, in_focus),
            height,
            np.array(list(_labels(scene, rendering.owner, deck, height)), LABEL),
            [quads.portrait(corners) for corners in things_in(scene) if np.abs(corners).max() < 2 * RENDERED_SIDE],
            cv2.LUT(rendering.owner, _PARTS.astype(np.uint8)),
            in_focus,
            deck.finish == "sleeved",
        )


def rendered_scenes(seed: int, art: Art) -> Iterator[LabelledScene]:
    """OpenGL is started only when the first is asked for."""
    rng = Rng(seed)
    while True:
        yield from _game_scenes(rng, art)
