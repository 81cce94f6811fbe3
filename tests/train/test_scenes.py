"""The labels that the models learn from. Nothing here needs PyTorch."""

from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.train import samples
from tablecam.train.camera_effects import photographed
from tablecam.train.flat_scenes import flat_scenes
from tablecam.train.metrics import READ_RIGHT, PassRates, classifier_checks
from tablecam.train.scene import CARD_PART
from tablecam.vision import quads
from tablecam.vision.networks import shipped
from tests.tables import table


@pytest.fixture(scope="module")
def scenes():
    return list(islice(flat_scenes(9001, Art()), 200))


def test_a_seed_gives_the_same_scenes(scenes):
    assert np.array_equal(next(flat_scenes(9001, Art())).picture, scenes[0].picture)


def test_a_card_is_labelled_covered_when_a_later_one_overlaps_it(scenes):
    checked = 0
    for scene in scenes:
        for i, card in enumerate(scene.cards):
            most = max((quads.overlap(card["quad"], later["quad"]) for later in scene.cards[i + 1 :]), default=0)
            if card["hidden"] == 0 and not 0 < most < 0.1:
                assert (card["covered"] > 0.02) == (most > 0)
                checked += 1
    assert checked > 20


def test_a_window_keeps_each_outline_on_its_card(scenes):
    centres = []
    for scene in scenes:
        marked = replace(scene, picture=cv2.merge([scene.parts * 80] * 3))
        [(window, _, rows)] = samples.locator_samples(Rng(0), marked)
        for row in rows[(rows[:, 8] == 1) & (rows[:, 11] == 0)]:
            if (abs((spots := quads.spots(row[:8].reshape(4, 2), 0.8)) - 112) < 110).all():
                centres += [window[round(y), round(x), 0] == CARD_PART * 80 for x, y in spots]
    assert len(centres) > 1000
    assert np.mean(centres) > 0.99


def test_labels_name_the_card_that_is_drawn_and_some_are_slanted_blurred_or_sleeved(scenes):
    rates = PassRates(check for scene in scenes for check in classifier_checks(shipped(), scene))
    for hardship in ("past 57°", "out of focus", "in sleeves"):
        assert rates.made(f"{READ_RIGHT}, {hardship}") > 0.05 * rates.made(READ_RIGHT)
    assert rates.share(f"{READ_RIGHT}, with none of these hardships") > 0.75


def test_a_scene_out_of_focus_has_lost_its_fine_print():
    picture = table(("QH", 200, 240, 0.1))
    sharp, soft = (
        np.mean(
            [
                cv2.Laplacian(cv2.blur(photographed(Rng(seed), picture, 170, in_focus), (3, 3)), cv2.CV_32F)[
                    180:300, 160:240
                ].std()
                for seed in range(8)
            ]
        )
        for in_focus in (True, False)
    )
    assert soft < sharp / 2
