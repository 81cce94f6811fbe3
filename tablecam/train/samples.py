"""Training samples cut from scenes: a picture, and what is true of it. Nothing here needs PyTorch."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np

from tablecam.art.paint import project, rectangle, resized
from tablecam.art.rng import Rng
from tablecam.capture.thumbnail import halved
from tablecam.picture import Array, Picture, Quad
from tablecam.train.scene import PERSON_PART, UNKNOWN, LabelledScene
from tablecam.vision import crops, quads
from tablecam.vision.crops import CARD_RANKS, GLYPH_RANKS, GLYPHS, KINDS, UNIT

TrainingSample: TypeAlias = tuple[Array, ...]
"""A picture, and then its truth."""
LOCATOR_SIDE = 224
LOCATOR_HEIGHTS = (36, 118)
"""The least and the most pixels along a card in a window that is not straightened."""
STRAIGHTENED, STRAIGHTENED_HEIGHTS = 0.75, (42, 76)
"""The share of wide scenes that the locator is shown as a game shows them, and the pixels along a card then."""
LOCATOR_ROWS = 32
LEAST_COVERED = 0.004
"""The least share under another card that counts."""
LEGIBLE_HEIGHT = 30
"""Pixels of card height under which nothing is asked of a classifier."""
INDEX_SHOWN = 0.75
"""The share of an index that must be in view for a classifier to be asked to read it."""
ILLEGIBLE_SMEAR = 0.12
"""Card heights of motion blur past which no index is legible."""
SYMMETRIC = {GLYPHS.index(glyph) for glyph in ("A", "8", "H", "V", "Т", "Д", "1", "JOKER")}
_HALVING = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
_NO_CARD_TARGET = np.array([0, *[UNKNOWN] * 4, *[0] * 9], np.float32)


def _recoloured(rng: Rng, picture: Picture) -> Picture:
    vivid, contrast = rng.uniform(0.6, 1.25), rng.uniform(0.8, 1.2)
    mix = (np.eye(3) * vivid + (1 - vivid) / 3) * contrast * np.exp(rng.arrays.normal(0, 0.05, (3, 1)))
    return cv2.transform(picture, np.hstack([mix, np.full((3, 1), rng.uniform(-18, 22))]))


def _shrunk(rng: Rng, picture: Picture, side: int) -> Picture:
    """Smoothly, or with the aliasing of the quicker way that is taken in play."""
    if len(picture) > 1.62 * side:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    elif len(picture) > side and rng.chance(0.3):
        return resized(picture, side, side)
    return cv2.resize(picture, (side, side))


def _part(rng: Rng, scene: LabelledScene, people: Picture) -> tuple[Picture, Picture, Array]:
    """A window of the picture and of its `people`, and the cards' corners in it."""
    whole, tops = len(scene.picture), scene.cards["quad"][scene.cards["covered"] < 0.3]
    side = round(LOCATOR_SIDE * max(0.75, scene.card_height / rng.log_uniform(*LOCATOR_HEIGHTS))) // 2 * 2
    side = min(side, whole)
    aim = rng.choice(list(tops)).mean(0) if len(tops) and rng.chance(0.85) else rng.arrays.uniform(0, whole, 2)
    left, top = (aim + side * rng.arrays.uniform(-0.8, -0.2, 2)).clip(0, whole - side).astype(int)
    window = np.s_[top : top + side, left : left + side]
    corners = (scene.cards["quad"] - (left, top) + 0.5) * LOCATOR_SIDE / side - 0.5
    return _shrunk(rng, scene.picture[window], LOCATOR_SIDE), people[window], corners


def _from_above(rng: Rng, scene: LabelledScene, people: Picture) -> tuple[Picture, Picture, Array] | None:
    """The same as the watcher straightens it: cards are square, but at a slant hands and blur are drawn out."""
    cards = scene.cards
    lying = cards["quad"][(cards["aloft"] == 0) & (cards["covered"] < 0.3) & (cards["hidden"] < 0.7)]
    height = rng.log_uniform(*STRAIGHTENED_HEIGHTS)
    if not len(lying) or len(scene.picture) * height / scene.card_height < LOCATOR_SIDE:
        return None
    quad = rng.choice(list(lying))
    x, y = rng.arrays.uniform(0.25, 0.75, 2) * LOCATOR_SIDE
    square = rectangle(x, y, height * quads.ASPECT * rng.log_uniform(0.92, 1.08), height, rng.uniform(0, math.tau))
    outward = cv2.getPerspectiveTransform(square, quad)
    inward = np.linalg.inv(outward)
    depths = UNIT * LOCATOR_SIDE @ outward[2, :2] + outward[2, 2]
    if depths.min() < 0.3 * depths.max() or (cards["quad"] @ inward[2, :2] + inward[2, 2]).min() <= 0:
        return None  # it reaches to the horizon
    picture, to_picture = scene.picture, outward
    while quads.height(project(square, to_picture)) > 1.7 * height:
        picture, to_picture = halved(picture), _HALVING @ to_picture
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (LOCATOR_SIDE, LOCATOR_SIDE)
    return (
        cv2.warpPerspective(picture, to_picture, size, flags=flags, borderValue=crops.PADDING),
        cv2.warpPerspective(people, outward, size, flags=flags),
        project(cards["quad"].reshape(-1, 2), inward).reshape(-1, 4, 2),
    )


def locator_samples(rng: Rng, scene: LabelledScene) -> Iterator[TrainingSample]:
    """A window; its share of person at a quarter of the size; and a row for each card, the lowest first.

    A row has the four corners and then: there at all, back, covered, hidden, touched and aloft.
    """
    people = (scene.parts == PERSON_PART).astype(np.uint8) * 255
    straightened = _from_above(rng, scene, people) if rng.chance(STRAIGHTENED) else None
    picture, people, corners = straightened or _part(rng, scene, people)
    inside = (corners.max(1) > 0).all(1) & (corners.min(1) < LOCATOR_SIDE).all(1) & (scene.cards["covered"] < 0.97)
    # The batch itself finds what a window cuts off, but not where the picture ends inside one.
    hidden = "hidden" if straightened else "fingers"
    facts = [scene.cards[fact] for fact in ("back", "covered", hidden, "touched", "aloft")]
    rows = np.column_stack([corners.reshape(-1, 8), np.ones(len(corners)), *facts])[inside][-LOCATOR_ROWS:]
    rows = np.pad(rows, ((0, LOCATOR_ROWS - len(rows)), (0, 0))).astype(np.float32)
    yield picture, _shrunk(rng, people, LOCATOR_SIDE // 4), rows


def jittered(rng: Rng, quad: Quad, spread: float) -> Quad:
    """The quad as a locator might find it, `spread` card heights off. It errs less where the card is foreshortened."""
    errors = rng.arrays.normal(0, 1, 2) + (UNIT * 2 - 1) @ rng.arrays.normal(0, 0.6, (2, 2))
    errors += rng.arrays.normal(0, 0.5, (4, 2))
    return np.asarray(quad + 2 * spread * (errors / (quads.ASPECT, 1)) @ quads.axes(quad), np.float32)


def legible(quad: Quad) -> bool:
    return bool(cv2.isContourConvex(quad)) and quads.height(quad) > LEGIBLE_HEIGHT


def _card_crop(rng: Rng, scene: LabelledScene, quad: Quad) -> Picture:
    return crops.levelled(_recoloured(rng, crops.card_crop(scene.picture, quad)))


def _no_cards(rng: Rng, scene: LabelledScene) -> Iterator[Quad]:
    """Outlines that the card network must refuse: things, buried cards, and any patch of the picture."""
    whole, cards = len(scene.picture), scene.cards
    candidates = [quad for quad in scene.decoys if rng.chance(0.5)]
    candidates += [quad for quad in cards["quad"][cards["covered"] > 0.8] if rng.chance(0.05)]
    for quad in filter(legible, candidates):
        if all(quads.apart(quad, top) > 0.25 for top in cards["quad"][cards["covered"] < 0.7]):
            yield quad
    if rng.chance(0.4 if len(cards) else 1):
        height, (x, y) = rng.log_uniform(25, 230), rng.arrays.uniform(50, whole - 50, 2)
        if all(np.hypot(*(quad.mean(0) - (x, y))) > 0.4 * height for quad in cards["quad"]):
            yield rectangle(x, y, height * rng.uniform(0.6, 0.9), height, rng.uniform(0, math.tau))


def card_samples(rng: Rng, scene: LabelledScene) -> Iterator[TrainingSample]:
    """A crop, with: kind, rank, suit, covered, fingers, whether the corners are known, and the corners."""
    for card in scene.cards:
        unseen, indexed = card["covered"] + card["hidden"], (card["index"] >= INDEX_SHOWN).any()
        plain = card["covered"] < 0.4 and unseen < 0.7
        by_its_index = indexed and card["covered"] < 0.7 and unseen < 0.88 and rng.chance(0.4)
        if not ((plain or by_its_index) and legible(card["quad"])) or (card["back"] and rng.chance(0.72)):
            continue
        quad = np.roll(card["quad"], rng.choice([0, 2]), 0)
        guess = jittered(rng, quad, rng.log_uniform(0.006, 0.045))
        rank = UNKNOWN if card["back"] else CARD_RANKS.index(GLYPH_RANKS[GLYPHS[card["glyph"]]])
        kind, suit = KINDS.index("back" if card["back"] else "face"), card["suit"]
        if rng.chance(0.08):
            guess, quad, rank, suit = np.roll(guess, 1, 0), np.roll(quad, 1, 0), UNKNOWN, UNKNOWN
            kind = kind if card["back"] else KINDS.index("sideways")
        corners = project(quad, np.linalg.inv(crops.card_to_picture(guess))) - UNIT
        covered = 1 if card["covered"] >= LEAST_COVERED else UNKNOWN if card["covered"] else 0
        answers = [kind, rank, suit, covered, card["fingers"], 1, *corners.ravel()]
        yield _card_crop(rng, scene, guess), np.array(answers, np.float32)
    for quad in _no_cards(rng, scene):
        yield _card_crop(rng, scene, quad), _NO_CARD_TARGET


def index_samples(rng: Rng, scene: LabelledScene) -> Iterator[TrainingSample]:
    """A crop, with its glyph and suit."""
    for card in scene.cards[(scene.cards["covered"] <= 0.75) & (scene.cards["smear"] < ILLEGIBLE_SMEAR)]:
        if not legible(card["quad"]):
            continue
        for corner, seen in enumerate(card["index"]):
            blank = seen <= 0.2 and card["covered"] < 0.02 and rng.chance(0.05 if card["back"] else 0.25)
            if not (blank or (seen >= INDEX_SHOWN and rng.chance(1 if card["covered"] < 0.3 else 0.4))):
                continue
            crop = crops.index_crop(scene.picture, jittered(rng, card["quad"], rng.log_uniform(0.004, 0.022)), corner)
            # A corner with no index often shows a pip, and on giant-index cards that is the only sign of the suit.
            glyph, suit = GLYPHS.index("none") if blank else card["glyph"], card["suit"]
            if not blank and glyph not in SYMMETRIC and rng.chance(0.06):
                crop, glyph = cv2.flip(crop, 1), GLYPHS.index("mirrored")
            yield crops.levelled(_recoloured(rng, crop)), np.array([glyph, suit], np.float32)
