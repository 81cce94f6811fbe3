"""A picture that turns in mid-video is turned back."""

import cv2
import numpy as np
import pytest

from tablecam.capture.frame import Frame
from tablecam.table.rotation import RotationTracker
from tests.tables import table

ROW = [("BACK", 110, 200, 0), ("7H", 270, 210, 0.2), ("KS", 430, 190, -0.1), ("BACK", 590, 200, 0)]
BEFORE, AFTER = table(*ROW), table(*ROW, ("8C", 280, 220, 0.5))


def turned(picture, quarters):
    return Frame.of(0, np.ascontiguousarray(np.rot90(picture, quarters)))


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turn_is_undone_for_as_long_as_it_lasts(quarters):
    turns = RotationTracker(turned(BEFORE, 0))
    for picture, held in [(BEFORE, 0), (BEFORE, quarters), (AFTER, quarters), (AFTER, 0)]:
        undone, upright = turns.undone(turned(picture, held)), turned(picture, 0)
        assert np.array_equal(undone.luma, upright.luma)
        assert max(cv2.absdiff(undone.u, upright.u).mean(), cv2.absdiff(undone.v, upright.v).mean()) < 3


@pytest.mark.parametrize(("quarters", "shown"), [(1, (0.2, 0.9)), (2, (0.9, 0.8)), (3, (0.8, 0.1))])
def test_places_are_given_as_the_turned_picture_shows_them(quarters, shown):
    turns = RotationTracker(turned(BEFORE, 0))
    turns.undone(turned(BEFORE, quarters))
    assert turns.shown(np.array([0.1, 0.2])) == pytest.approx(shown)
    assert turns.first(np.array(shown)) == pytest.approx((0.1, 0.2))


def test_an_arm_across_the_table_is_no_turn():
    turns = RotationTracker(turned(BEFORE, 0))
    frame = turned(cv2.rectangle(BEFORE.copy(), (200, 150), (340, 480), (110, 140, 200), -1), 0)
    assert turns.undone(frame) is frame


def test_a_picture_of_another_shape_shows_something_else():
    assert RotationTracker(turned(BEFORE, 0)).undone(turned(BEFORE[:, :480], 0)) is None


def test_bands_from_a_mains_lamp_on_a_plain_table_are_no_turn():
    """Half a cycle later, they look just like the same bands upside down."""
    plain = table(*[(code, x + 10, 240, 0) for code, x, _, _ in ROW], height=100, surface="plain")
    waves = (np.sin((np.arange(480) - 239.5) / 30 + np.pi * step)[:, None, None] for step in range(6))
    first, *frames = (turned((plain * (0.8 + 0.2 * wave)).astype(np.uint8), 0) for wave in waves)
    turns = RotationTracker(first)
    assert all(turns.undone(frame) is frame for frame in frames)
