"""Scenes from the simulator in three dimensions, with its truth as labels."""

from collections.abc import Iterator

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.picture import Array, Picture
from tablecam.simulate.render.owners import LIMBS, PERSON, THING
from tablecam.simulate.render.renderer import Renderer
from tablecam.simulate.render.sensor import photographed
from tablecam.simulate.stills import Still, Stills
from tablecam.train.scene import BODY, CARD, HAND, LABEL, TABLE, UNKNOWN, Scene, any_deck, indices_in_view, print_of
from tablecam.vision import quads

SIZE = 576
CARD_HEIGHTS = (44, 200)
ALOFT = 0.7
"""Centimetres above its resting place from which a card counts as in the air. Less than that hardly shows."""
_OWNERS = np.arange(256)
_PARTS = np.select([_OWNERS >= PERSON, _OWNERS >= THING, _OWNERS > 0], [BODY, TABLE, CARD], TABLE).astype(np.uint8)
_PERSONS = (np.maximum(_OWNERS - PERSON, 0) // LIMBS).astype(np.uint8)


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


def _distances(points: Array, start: Array, end: Array) -> Array:
    """From each point to a line segment."""
    along = ((points - start) @ (end - start) / (np.square(end - start).sum() + 1e-6)).clip(0, 1)
    return np.asarray(np.hypot(*(points - start - along[:, None] * (end - start)).T))


def _parts(still: Still) -> Picture:
    """An arm's pixel is a hand's if it lies nearer to the hand's bones than to the arm's."""
    coarse, hands = still.owner[1::3, 1::3], np.zeros((SIZE // 3, SIZE // 3), np.uint8)
    for number, person in enumerate(still.people):
        joints = zip(person.shoulders, person.elbows, person.wrists, person.fingertips, strict=True)
        for limb, (shoulder, elbow, wrist, tips) in enumerate(joints, PERSON + LIMBS * number + 1):
            y, x = np.nonzero(coarse == limb)
            points = 3 * np.column_stack([x, y]) + 1
            arm = np.minimum(
                _distances(points, shoulder, elbow), _distances(points, elbow, wrist + 0.1 * (elbow - wrist))
            )
            hands[y, x] = _distances(points, wrist + 0.2 * (tips - wrist), tips) < arm
    parts = cv2.LUT(still.owner, _PARTS)
    near = cv2.resize(cv2.dilate(hands, np.ones((3, 3), np.uint8)), (SIZE, SIZE), interpolation=cv2.INTER_NEAREST)
    return np.asarray(parts + (parts == BODY) * near * np.uint8(HAND - BODY))


def rendered_scenes(seed: int, art: Art, renderer: Renderer) -> Iterator[Scene]:
    dice = Dice(seed)
    stills = Stills(renderer, art, seed, lambda dice: any_deck(dice, art))
    while True:
        still = stills.draw((SIZE, SIZE), card=CARD_HEIGHTS)
        yield Scene(
            photographed(dice, still.picture, still.card_length),
            still.card_length,
            np.array(list(_labels(still)), LABEL),
            [quads.portrait(thing.corners) for thing in still.things if np.abs(thing.corners).max() < 2 * SIZE],
            _parts(still),
            cv2.LUT(still.owner, _PERSONS),
            np.reshape([person.chest for person in still.people], (-1, 2)),
        )
