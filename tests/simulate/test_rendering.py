from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablecam.art.decks import DrawnDeck
from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.simulate.filming.animation import Animation
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Look
from tablecam.simulate.render import owners
from tablecam.simulate.render.labels import cards_in, owners_at
from tablecam.simulate.render.sensor import SensorFlaws, exposed
from tablecam.simulate.world.cards import PlacedCard, flat_pose
from tablecam.simulate.world.geometry import vector
from tablecam.simulate.world.lighting import Lamp, Lighting
from tablecam.simulate.world.room import build_table, draw_finish
from tablecam.simulate.world.scene import Scene3D, Scenery, SceneState
from tablecam.simulate.world.viewpoint import Viewpoint

SIZE = (320, 240)
ABOVE = Viewpoint(SIZE, vector(0, 0), 45, 0, 0, 0, 320)
DECK = DrawnDeck(5, index="standard")


@pytest.fixture(scope="module")
def setting():
    finish = replace(draw_finish(1, Art(), "white", bare=True), gloss=0)
    lighting = Lighting((Lamp(vector(100, 0, 100), np.ones(3), 0.05),), np.full(3, 0.2))
    return Scenery(finish, build_table(finish, 120, 80, 1), (), (), lighting, 0, 0.3)


def card(code="QH", x=0.0, z=0.03, face_up=True, gap=0.0):
    return PlacedCard(DECK, code, flat_pose(x, 0, z, 0, face_up, (0, 0)), gap=gap)


def scene(setting, cards, view=ABOVE, before=None):
    return Scene3D(setting, SceneState(view, tuple(cards), ()), SceneState(view, tuple(before or cards), ()))


@pytest.mark.parametrize(
    "view",
    [
        ABOVE,
        replace(ABOVE, tilt=1.1, bearing=2, roll=0.3),
        replace(ABOVE, target=vector(13, 7), barrel=0.2, readout=0.03),
    ],
    ids=["above", "slanted", "wide lens"],
)
@pytest.mark.parametrize("face_up", [True, False])
def test_the_corners_are_where_the_card_is_drawn(renderer, setting, view, face_up):
    moving = scene(setting, [card(face_up=face_up)], view, [card(x=-1, face_up=face_up)])
    owner = renderer.draw(moving).owner
    [truth] = cards_in(moving, owner)
    outline = cv2.fillPoly(np.zeros_like(owner), [np.rint(16 * truth.corners).astype(np.int32)], 1, shift=4) > 0
    assert (outline & (owner == owners.FIRST_CARD)).sum() > 0.88 * (outline | (owner == owners.FIRST_CARD)).sum()
    assert (truth.code, truth.visible) == ("QH" if face_up else "BACK", pytest.approx(1, abs=0.05))
    assert cv2.contourArea(truth.corners, oriented=True) > 0


def test_a_card_shows_its_own_print_the_right_way_round(renderer, setting):
    lying = scene(setting, [card("7H")], replace(ABOVE, focal=900, roll=0.4))
    rendering = renderer.draw(lying)
    [truth], sprite = cards_in(lying, rendering.owner), DECK["7H"]
    height, width = sprite.shape[:2]
    upright = cv2.getPerspectiveTransform(truth.corners, np.float32([(0, 0), (width, 0), (width, height), (0, height)]))
    seen = cv2.warpPerspective(rendering.picture, upright, (width, height))[10:-10, 10:-10, 1].ravel()
    prints = (sprite, sprite[:, ::-1], sprite[::-1, ::-1])
    right, mirrored, inverted = (np.corrcoef(seen, p[10:-10, 10:-10, 1].ravel())[0, 1] for p in prints)
    assert right > max(0.9, mirrored, inverted)


def test_a_card_is_covered_by_those_that_lie_or_hover_on_it(renderer, setting):
    pile = scene(setting, [card("2C"), card("3C", x=3.2, z=0.06), card("4C", x=-3.4, z=2, gap=2)])
    lowest, middle, held = cards_in(pile, renderer.draw(pile).owner)
    assert lowest.covered == pytest.approx(1, abs=0.13)
    lying = scene(setting, pile.now.cards[:2])
    assert cards_in(lying, renderer.draw(lying).owner)[0].covered == pytest.approx(0.5, abs=0.13)
    assert lowest.visible == pytest.approx(1 - lowest.covered, abs=0.13)
    assert (middle.covered, middle.visible, held.covered, held.lying, held.height) == (0, 1, 0, False, 2)


def test_a_hovering_card_throws_its_shadow_away_from_the_lamp(renderer, setting):
    bare, lying, hovering = (
        renderer.draw(scene(setting, cards)).picture for cards in ([], [card()], [card(z=6, gap=6)])
    )
    away, towards = (tuple(np.rint(ABOVE.project(vector(x, 0))[::-1]).astype(int)) for x in (-7, 7))
    assert hovering[away].mean() < 0.65 * bare[away].mean()
    assert hovering[towards].mean() > 0.9 * bare[towards].mean()
    assert lying[away].mean() == bare[away].mean()


def test_only_what_moves_is_smeared(renderer, setting):
    cards, view = [card("TS", x=-12), card("TS", x=8)], replace(ABOVE, exposure=0.02)
    still, moving = (
        renderer.draw(scene(setting, cards, view, before)).picture for before in (cards, [cards[0], card("TS", x=7)])
    )
    assert np.array_equal(still[:, :130], moving[:, :130])
    edges = [np.abs(np.diff(picture[:, 170:].astype(int), axis=1)).max() for picture in (still, moving)]
    assert edges[1] < 0.6 * edges[0]


def test_a_wrist_lies_on_its_own_arm(renderer):
    shown = []
    for seed in range(3):
        look = Look(SIZE, card=25, tilt=25 * seed, bearing=70 * seed)
        animation = Animation(Staging(script_game(seed, rounds=1), look, Art()))
        for scene in (animation.at(t).scene for t in range(2, 14, 2)):
            owner = renderer.draw(scene).owner
            for number, skeleton in enumerate(scene.now.skeletons):
                found = owners_at(owner, scene.now.viewpoint.project(skeleton.arms[:, 2]))
                arms = owners.FIRST_PERSON + owners.LIMBS * number + np.array([1, 2])
                shown += (found == arms)[found >= 0].tolist()
    assert len(shown) > 30
    assert np.mean(shown) > 0.7  # the others are behind a fan or another arm


def test_a_mains_lamp_darkens_bands_of_rows():
    picture = exposed(Rng(0), np.full((240, 320, 3), 200, np.uint8), SensorFlaws(bands=0.2, band_count=3))
    rows = picture.mean(axis=(1, 2))
    assert (rows.min(), rows.max()) == (pytest.approx(160, abs=3), pytest.approx(200, abs=3))
    assert np.abs(np.fft.rfft(rows))[1:].argmax() + 1 == 3
    assert np.ptp(picture, axis=1).max() <= 2
