"""The labels that the models learn from. Nothing here needs PyTorch."""

from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.train import samples
from tablecam.train.flat import flat_scenes
from tablecam.train.scene import BODY, CARD, HAND
from tablecam.train.trial import approach_checks
from tablecam.vision import quads
from tablecam.vision.crops import GLYPH_RANKS, GLYPHS, PEOPLE_STRIDE
from tablecam.vision.reader import Reader


@pytest.fixture(scope="module")
def scenes():
    return list(islice(flat_scenes(9001, Art()), 100))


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


def test_labels_name_the_card_that_is_drawn(scenes):
    agreed = [
        (Reader().examine(scene.picture, card["quad"]).code or "?")[0] == GLYPH_RANKS[GLYPHS[card["glyph"]]]
        for scene in scenes
        for card in scene.cards[(scene.cards["suit"] >= 0) & (scene.cards["covered"] + scene.cards["hidden"] == 0)]
    ]
    assert len(agreed) > 8
    assert np.mean(agreed) > 0.75


def test_a_window_keeps_each_outline_on_its_card(scenes):
    centres = []
    for scene in scenes:
        marked = replace(scene, picture=cv2.merge([scene.parts * 80] * 3))
        [(window, _, rows)] = samples.locator_samples(Dice(0), marked)
        for row in rows[(rows[:, 8] == 1) & (rows[:, 11] == 0)]:
            if (abs((spots := quads.spots(row[:8].reshape(4, 2), 0.8)) - 112) < 110).all():
                centres += [window[round(y), round(x), 0] == CARD * 80 for x, y in spots]
    assert len(centres) > 1000
    assert np.mean(centres) > 0.99


def test_the_way_to_the_chest_leads_from_a_hand_up_its_arm(scenes):
    cosines = []
    for scene in scenes:
        [(_, parts, towards)] = samples.people_samples(Dice(0), scene)
        cells = parts[2::PEOPLE_STRIDE, 2::PEOPLE_STRIDE]
        if len(scene.chests) == 1 and min((cells == HAND).sum(), (cells == BODY).sum()) > 60:
            arm = (np.argwhere(cells == BODY).mean(0) - np.argwhere(cells == HAND).mean(0))[::-1]
            cosines.append(towards[cells == HAND].mean(0) / 127 @ arm / np.linalg.norm(arm))
    assert len(cosines) > 1
    assert min(cosines) > 0.9


def test_a_sketch_is_labelled_with_the_player_whom_the_shipped_network_sees():
    dice = Dice(9001)
    checks = [check for _ in range(24) for check in approach_checks(Reader().networks, dice)]
    right = [passed for name, passed in checks if name.endswith("of two")]
    assert len(right) > 50
    assert np.mean(right) > 0.8
