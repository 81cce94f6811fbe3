"""The labels that the models learn from. Nothing here needs PyTorch."""

import cv2
import numpy as np

from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.train import samples
from tablecam.train.scenes import draw_scenes
from tablecam.vision import quads
from tablecam.vision.crops import GLYPH_RANKS, GLYPHS
from tablecam.vision.reader import Reader

SCENES = list(draw_scenes(9001, 40, Art()))


def test_a_seed_gives_the_same_scenes():
    assert next(draw_scenes(9001, 40, Art())).jpeg == SCENES[0].jpeg


def test_a_card_is_labelled_covered_when_a_later_one_overlaps_it():
    checked = 0
    for scene in SCENES:
        cards = scene.cards[scene.cards["glyph"] >= -1]
        for i, card in enumerate(cards):
            most = max((quads.overlap(card["quad"], later["quad"]) for later in cards[i + 1 :]), default=0)
            if card["hidden"] == 0 and not 0 < most < 0.1:
                assert (card["covered"] > 0.02) == (most > 0)
                checked += 1
    assert checked > 20


def test_labels_name_the_card_that_is_drawn():
    agreed = []
    for scene in SCENES:
        picture = cv2.imdecode(np.frombuffer(scene.jpeg, np.uint8), cv2.IMREAD_COLOR)
        for card in scene.cards[(scene.cards["suit"] >= 0) & (scene.cards["covered"] + scene.cards["hidden"] == 0)]:
            agreed.append(
                (Reader().examine(picture, card["quad"]).code or "?")[0] == GLYPH_RANKS[GLYPHS[card["glyph"]]]
            )
    assert len(agreed) > 8
    assert np.mean(agreed) > 0.75


def test_every_cell_of_a_card_is_taught_corners_that_surround_it():
    answers = np.vstack([answers for scene in SCENES for _, answers in samples.locator_samples(Dice(0), scene)])
    corners = answers[answers[:, 0] > 0, 5:].reshape(-1, 4, 2)
    assert len(corners) > 100
    assert all(cv2.pointPolygonTest(quad, (0, 0), False) >= 0 for quad in corners)
