"""The scenes in three dimensions that the locator and the classifiers learn from."""

from itertools import islice

import numpy as np
import pytest

from tablecam.art.library import Art
from tablecam.train.metrics import READ_RIGHT, TOPS_FOUND, PassRates, classifier_checks, locator_checks
from tablecam.train.rendered_scenes import rendered_scenes
from tablecam.vision.networks import shipped


@pytest.fixture(scope="module")
def scenes(renderer):
    return list(islice(rendered_scenes(1, Art()), 42))


def test_a_seed_decides_the_scenes(scenes):
    assert np.array_equal(next(rendered_scenes(1, Art())).picture, scenes[0].picture)
    assert not np.array_equal(scenes[0].picture, scenes[1].picture)


def test_cards_are_shown_in_the_air_under_fingers_and_beside_other_things(scenes):
    cards = np.concatenate([scene.cards for scene in scenes])
    cards = cards[cards["covered"] + cards["hidden"] < 0.8]
    assert ((cards["aloft"] == 1) & (cards["touched"] == 1) & ~cards["back"]).sum() >= 5
    assert ((cards["aloft"] == 0) & (cards["touched"] == 1) & (cards["fingers"] > 0)).sum() >= 5
    assert any(scene.decoys for scene in scenes)


def test_the_shipped_networks_see_what_the_labels_say(scenes):
    trials = locator_checks, classifier_checks
    rates = PassRates(check for scene in scenes for trial in trials for check in trial(shipped(), scene))
    for name in (TOPS_FOUND, READ_RIGHT):
        assert rates.made(name) > 30
        assert rates.share(name) > 0.6, name
    assert 0 < rates.made(f"{READ_RIGHT}, past 57°") < rates.made(READ_RIGHT)
