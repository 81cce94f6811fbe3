"""Scenes from the simulator in three dimensions, with its truth as labels."""

from collections.abc import Iterator

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.simulate.render import owners
from tablecam.simulate.render.renderer import Renderer
from tablecam.simulate.stills import Still, Stills
from tablecam.train.lens import LOST_FOCUS, photographed
from tablecam.train.scene import CARD, LABEL, PERSON, TABLE, UNKNOWN, LabelledScene, any_deck, indices_in_view, print_of
from tablecam.vision import quads

SIZE = 576
CARD_HEIGHTS = (44, 200)
ALOFT = 0.7
"""Centimetres above its resting place from which a card counts as in the air. Less than that hardly shows."""
_OWNERS = np.arange(256)
_PARTS = np.select([_OWNERS >= owners.PERSON, _OWNERS >= owners.THING, _OWNERS > 0], [PERSON, TABLE, CARD], TABLE)


def _labels(still: Still) -> Iterator[tuple[object, ...]]:
    for number, card in enumerate(still.cards, 1):
        quad = card.corners
        if card.visible > 0.02 and np.abs(quad).max() < 3 * SIZE:
            yield (
                quad,
                *print_of(still.deck, card.code),
                card.covered,
                max(card.fingers, 1 - card.visible - card.covered),
                card.fingers,
                indices_in_view(still.deck, card.code, quad, still.owner, number),
                card.blur / still.card_length,
                card.touched,
                0 if card.lying else 1 if card.in_fan or card.gap > ALOFT else UNKNOWN,
            )


def rendered_scenes(seed: int, art: Art, renderer: Renderer) -> Iterator[LabelledScene]:
    dice = Dice(seed)
    stills = Stills(renderer, art, seed, lambda dice: any_deck(dice, art))
    while True:
        still, in_focus = stills.draw((SIZE, SIZE), card=CARD_HEIGHTS), not dice.chance(LOST_FOCUS)
        yield LabelledScene(
            photographed(dice, still.picture, still.card_length, in_focus),
            still.card_length,
            np.array(list(_labels(still)), LABEL),
            [quads.portrait(thing.corners) for thing in still.things if np.abs(thing.corners).max() < 2 * SIZE],
            cv2.LUT(still.owner, _PARTS.astype(np.uint8)),
            in_focus,
            still.deck.finish == "sleeved",
        )
