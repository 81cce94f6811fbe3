"""Cards as a known camera shows them give that camera back."""

import cv2
import numpy as np
import pytest

from tablecam.table.plane import Plane, card_at

SIZE, DISTANCE = (1280, 720), 70


def cards(*places):
    """Each place is x and y in centimetres, and an angle."""
    return np.array([card_at(complex(x, y), 1j * np.exp(1j * a)) for x, y, a in places])


ROW = cards((-16, 1, 0.1), (-6, -2, 0.6), (5, 2, -0.3), (16, 0, 0), (0, 13, 1.2), (-3, -14, 2))


def pictured(places, tilt, bearing=0, lens=0.8):
    """By a pinhole camera that looks at the middle of the table, `tilt` degrees from straight down."""
    turn = np.radians(tilt) * np.array([np.cos(np.radians(bearing)), np.sin(np.radians(bearing)), 0])
    points = places @ cv2.Rodrigues(turn)[0][:, :2].T + (0, 0, DISTANCE)
    return (points[..., :2] / points[..., 2:] * lens * max(SIZE) + np.divide(SIZE, 2)).astype(np.float32)


@pytest.mark.parametrize(("tilt", "bearing", "lens"), [(0, 0, 0.8), (30, 0, 0.8), (45, 70, 1.2), (63, 180, 0.6)])
def test_a_cameras_tilt_and_the_tables_scale_come_back(tilt, bearing, lens):
    plane = Plane.fitted(pictured(ROW, tilt, bearing, lens), SIZE)
    aim = complex(*plane.table(np.divide(SIZE, 2)))
    assert np.degrees(np.arctan2(abs(aim - plane.camera), plane.height)) == pytest.approx(tilt, abs=2)
    assert plane.height == pytest.approx(DISTANCE * np.cos(np.radians(tilt)), rel=0.04)
    left, right, near, far = plane.table(
        pictured(np.array([(-20, 0), (20, 0), (0, 15), (0, -15)]), tilt, bearing, lens)
    )
    assert (np.hypot(*right - left), np.hypot(*near - far)) == pytest.approx((40, 30), rel=0.02)


def test_one_false_outline_does_not_bend_the_table():
    square = np.array([[(10, 8), (20, 8), (20, 18), (10, 18)]])
    assert Plane.fitted(pictured(np.concatenate([ROW, square]), 40), SIZE).misfit(pictured(ROW, 40)) < 0.02


def test_a_fan_of_raised_cards_does_not_set_the_tables_scale():
    fan = cards((0, 20, 0), (2, 20, 0.2), (4, 21, 0.4))
    raised = (pictured(fan, 40) - pictured(fan, 40).mean((0, 1))) * 1.5 + pictured(fan, 40).mean((0, 1))
    plane = Plane.fitted(np.concatenate([pictured(ROW[:4], 40), raised]), SIZE)
    assert plane.misfit(pictured(ROW, 40)) < 0.02


def test_cards_no_longer_fit_once_the_camera_has_moved():
    plane = Plane.fitted(pictured(ROW, 20), SIZE)
    assert plane.misfit(pictured(ROW, 20)) < 0.02 < 0.1 < plane.misfit(pictured(ROW, 45))


def test_a_plane_is_shifted_to_keep_a_place():
    pixels = pictured(np.array([(0, 0), (10, 0)]), 30)
    plane = Plane.fitted(pictured(ROW, 30), SIZE).holding(pixels[0], np.array([3, 4]))
    assert plane.table(pixels) == pytest.approx(np.array([(3, 4), (13, 4)]), abs=0.2)


@pytest.mark.parametrize("tilt", [30, 45, 60])
def test_one_card_is_taken_for_that_of_an_upright_camera(tilt):
    """A table that leans the other way would show it almost alike."""
    jitter = np.random.default_rng(0).normal(0, 1, (20, 1, 4, 2)).astype(np.float32)
    for outline in pictured(cards((4, 3, 0.3)), tilt, bearing=180) + jitter:
        plane = Plane.fitted(outline, SIZE)
        assert (plane.camera - complex(*plane.table(outline.mean((0, 1))))).imag > 0
