import math

import cv2
import numpy as np
import pytest

from tablecam.art.paint import Shadow, lay
from tablecam.train.hands import draw_hand, hand_quad
from tablecam.vision.networks import shipped
from tablecam.vision.people import people
from tests.tables import table

SIZE = (290, 182)


def two_cards(surface):
    cards = table(("7C", 200, 240, 0.1), ("QH", 520, 240, -0.2), surface=surface, height=120)
    return cv2.resize(cards, SIZE, interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize("surface", ["plain", "dark", "wood", "felt"])
def test_a_table_with_cards_has_nobody_at_it(surface):
    found = people(shipped(), two_cards(surface))
    assert found.person.shape == found.hand.shape == found.towards.shape[:2] == (46, 73)
    assert (found.person > 0.5).mean() < 0.01


@pytest.mark.parametrize("degrees", [0, 70, 180, 250])
def test_an_arm_is_found_and_leads_to_where_it_came_from(degrees):
    picture, hand, angle = two_cards("felt"), draw_hand(1, "flat"), math.radians(degrees)
    patch, drawn = (
        lay(picture, hand, hand_quad(hand, 145, 91, angle, 48), Shadow(4.0, 3.0, 5, 0.3)),
        np.zeros(SIZE[::-1]),
    )
    drawn[patch.window] = patch.alpha
    found, arm = people(shipped(), picture), drawn[1::4, 1::4] > 127
    assert (arm & (found.person > 0.5)).sum() > 0.7 * (arm | (found.person > 0.5)).sum()
    way = found.towards[arm].mean(0)
    assert way @ (-math.sin(angle), math.cos(angle)) > 0.8 * np.linalg.norm(way)
