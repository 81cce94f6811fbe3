"""Training samples cut from scenes: a picture and the answers that a network should give for it."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.art.paint import project, rectangle
from tablecam.picture import Array, Picture, Quad
from tablecam.train.scenes import DECOY, SIZE, Scene
from tablecam.vision import crops
from tablecam.vision.crops import CARD_RANKS, GLYPH_RANKS, GLYPHS, KINDS, STRIDE, UNIT

Sample: TypeAlias = tuple[Picture, Array]
UNKNOWN = -1
LOCATOR_SIDE = 160
MOSTLY_SHOWN, MOSTLY_COVERED = 0.3, 0.5
"""Shares under other cards. A card between the two is neither asked for nor held against a network."""
READABLE, UNREADABLE = 0.62, 0.85
"""The same, for the share under hands or out of the picture."""
COVERED = 0.004
SYMMETRIC = {GLYPHS.index(glyph) for glyph in ("A", "8", "H", "V", "Т", "Д", "1", "JOKER")}
_CELLS = LOCATOR_SIDE // STRIDE
_CENTRES = np.array([(x, y) for y in range(_CELLS) for x in range(_CELLS)], np.float32) * STRIDE + (STRIDE - 1) / 2


def _decoded(scene: Scene) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(scene.jpeg, np.uint8), cv2.IMREAD_COLOR))


def _recoloured(dice: Dice, picture: Picture) -> Picture:
    vivid, contrast = dice.uniform(0.6, 1.25), dice.uniform(0.8, 1.2)
    mix = (np.eye(3) * vivid + (1 - vivid) / 3) * contrast * np.exp(dice.arrays.normal(0, 0.05, (3, 1)))
    return cv2.transform(picture, np.hstack([mix, np.full((3, 1), dice.uniform(-18, 22))]))


def _is_covered(share: float) -> int:
    return 1 if share >= COVERED else UNKNOWN if share else 0


def locator_samples(dice: Dice, scene: Scene) -> Iterator[Sample]:
    """For each cell: how central it is on a card, back, covered, hand, card height, and the corners."""
    half = cv2.resize(_decoded(scene), (SIZE // 2, SIZE // 2), interpolation=cv2.INTER_AREA)
    angle = dice.randrange(4) * 90 + dice.gauss(0, 4)
    move = np.vstack([cv2.getRotationMatrix2D((SIZE / 4, SIZE / 4), angle, dice.ratio(0.88, 1.2)), (0, 0, 1)])
    move[:2, 2] += dice.arrays.uniform(-10, 10, 2)
    mirrored = dice.chance(0.3)
    if mirrored:
        move = np.array([[-1, 0, LOCATOR_SIDE - 1], [0, 1, 0], [0, 0, 1]]) @ move
    picture = cv2.warpAffine(half, move[:2], (LOCATOR_SIDE, LOCATOR_SIDE), borderValue=crops.PADDING)
    move = move @ np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
    answers = np.zeros((len(_CENTRES), 13), np.float32)
    x, y = (project(_CENTRES, np.linalg.inv(move)) / 8).astype(int).clip(0, SIZE // 8 - 1).T
    hands = scene.hands[y, x] / 255
    for card in scene.cards:
        quad = project(card["quad"], move)[:: -1 if mirrored else 1]
        off_centre = np.abs(
            project(_CENTRES, cv2.getPerspectiveTransform(np.ascontiguousarray(quad), UNIT)) * 2 - 1
        ).max(1)
        on = off_centre < 1
        if card["covered"] > MOSTLY_COVERED or card["hidden"] + card["covered"] > UNREADABLE:
            answers[on] = 0
        elif card["covered"] > MOSTLY_SHOWN or card["hidden"] + card["covered"] > READABLE:
            answers[on, 0] = UNKNOWN
        else:
            answers[on, 0] = np.minimum(1, (1 - off_centre[on]) * 2.2)
            answers[on, 1:5] = card["back"], _is_covered(card["covered"]), 0, np.linalg.norm(quad[2] - quad[0]) * 0.82
            answers[on, 5:] = (quad - _CENTRES[on, None]).reshape(-1, 8)
    answers[:, 3] = hands
    yield _recoloured(dice, picture), answers


def _jittered(dice: Dice, quad: Quad, spread: float) -> Quad:
    """The quad as a locator might find it, `spread` card heights off."""
    size = spread * np.linalg.norm(quad[2] - quad[0]) * 0.82
    frame = dice.arrays.normal(0, size, 2) + (UNIT * 2 - 1) @ dice.arrays.normal(0, size * 0.6, (2, 2))
    return np.asarray(quad + frame + dice.arrays.normal(0, size * 0.5, (4, 2)), np.float32)


def card_samples(dice: Dice, scene: Scene) -> Iterator[Sample]:
    """Kind, rank, suit, covered, fingers, whether the corners are known, and the corners."""
    picture, nothing = _decoded(scene), np.array([0, *[UNKNOWN] * 4, *[0] * 9], np.float32)
    for card in scene.cards:
        quad = np.roll(card["quad"], dice.choice([0, 2]), 0)
        unseen = card["covered"] + card["hidden"]
        if card["covered"] > 0.7 or unseen > 0.92:
            # The quad of a buried card must not be taken for the top one, unless the two all but coincide.
            if dice.chance(0.5 if card["glyph"] == DECOY else 0.04) and all(
                np.abs(np.sort(quad, 0) - np.sort(top["quad"], 0)).mean() > 22
                for top in scene.cards
                if top["covered"] < 0.5
            ):
                yield crops.levelled(_recoloured(dice, crops.card_crop(picture, quad))), nothing
        elif card["covered"] < 0.4 and unseen < 0.7 and dice.chance(0.5 if card["back"] else 1):
            guess = _jittered(dice, quad, dice.ratio(0.006, 0.045))
            rank = UNKNOWN if card["back"] else CARD_RANKS.index(GLYPH_RANKS[GLYPHS[card["glyph"]]])
            kind, suit = KINDS.index("back" if card["back"] else "face"), card["suit"]
            if dice.chance(0.07):
                guess, quad, rank, suit = np.roll(guess, 1, 0), np.roll(quad, 1, 0), UNKNOWN, UNKNOWN
                kind = kind if card["back"] else KINDS.index("sideways")
            corners = project(quad, np.linalg.inv(crops.card_to_picture(guess))) - UNIT
            answers = np.array(
                [kind, rank, suit, _is_covered(card["covered"]), card["fingers"], 1, *corners.ravel()], np.float32
            )
            yield crops.levelled(_recoloured(dice, crops.card_crop(picture, guess))), answers
    if dice.chance(0.2 if len(scene.cards) else 0.6):
        height, (x, y) = dice.ratio(25, 230), dice.arrays.uniform(50, SIZE - 50, 2)
        quad = rectangle(x, y, height * dice.uniform(0.6, 0.9), height, dice.uniform(0, math.tau))
        if all(np.hypot(*(card["quad"].mean(0) - (x, y))) > 0.4 * height for card in scene.cards):
            yield crops.levelled(_recoloured(dice, crops.card_crop(picture, quad))), nothing


def index_samples(dice: Dice, scene: Scene) -> Iterator[Sample]:
    """Glyph and suit."""
    picture = _decoded(scene)
    for card in scene.cards:
        if card["covered"] > 0.75 or card["smeared"]:
            continue
        for corner, seen in enumerate(card["index"]):
            blank = seen <= 0.2 and card["covered"] < 0.02 and dice.chance(0.05 if card["back"] else 0.25)
            if not (blank or (seen >= 0.75 and dice.chance(1 if card["covered"] < 0.3 else 0.4))):
                continue
            crop = crops.index_crop(picture, _jittered(dice, card["quad"], dice.ratio(0.004, 0.022)), corner)
            # A corner with no index often shows a pip, and on giant-index cards that is the only sign of the suit.
            glyph, suit = GLYPHS.index("none") if blank else card["glyph"], card["suit"]
            if not blank and glyph not in SYMMETRIC and dice.chance(0.06):
                crop, glyph = cv2.flip(crop, 1), GLYPHS.index("mirrored")
            yield crops.levelled(_recoloured(dice, crop)), np.array([glyph, suit], np.float32)
