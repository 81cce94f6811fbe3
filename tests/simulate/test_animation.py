"""How people and cards move. Nothing here is rendered."""

from collections import Counter

import numpy as np
import pytest

from tablecam.art.library import Art
from tablecam.rules.cards import DECK
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.filming.animation import Animation
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.script import Habits, centre
from tablecam.simulate.world.geometry import vector
from tablecam.simulate.world.scene import MOTION_STEP

ONE_ROUND = HouseRules(best_of=1)
QUICKEST_WRIST = 600
"""Centimetres a second."""


def staged(seed=3, house=ONE_ROUND, hardships=(), **look):
    habits, look = hardened(Habits(pace=1.5), Look(**look), hardships)
    return Staging(script_game(seed, house, habits, rounds=2), look, Art())


def edge_towards(view, place):
    """The edge of the picture that one meets, walking from the piles to this place."""
    middle, there = view.project(np.array([vector(0, 0), 0.3 * place]))
    x, y = (there - middle) / view.size
    return (Seat.LEFT, Seat.RIGHT)[int(x > 0)] if abs(x) > abs(y) else (Seat.TOP, Seat.BOTTOM)[int(y > 0)]


@pytest.mark.parametrize(
    ("house", "hardships"),
    [
        (HouseRules(), [Hardship.IDLE, Hardship.POISED, Hardship.STRAIGHTENED]),
        (HouseRules(players=4, side_pile=1, runs=True, jokers=True), [Hardship.THROWN, Hardship.DEAD_HEATS]),
        (HouseRules(side_pile=0), [Hardship.TWO_HANDED, Hardship.CHILDREN]),
        (HouseRules("spit", stacking=True), [Hardship.TWO_HANDED, Hardship.CROSSING, Hardship.RESTING]),
    ],
)
def test_hands_stay_above_the_table_on_arms_of_one_length_and_never_jump(house, hardships):
    staging = staged(1, house, hardships)
    animation, lengths = Animation(staging), []
    seams = [
        t + MOTION_STEP / 2 for move in staging.script.moves[::6] for t in (move.grab, move.t, move.release) if t > 0
    ]
    for t in seams[:90]:
        scene = animation.at(t).scene
        now, before = (np.array([skeleton.arms for skeleton in m.skeletons]) for m in (scene.now, scene.before))
        assert np.linalg.norm(now - before, axis=-1)[..., 2].max() < QUICKEST_WRIST * MOTION_STEP
        assert now[..., 2:, 2].min() > 0
        lengths.append(np.linalg.norm(np.diff(now[:, :, :3], axis=2), axis=-1))
    assert np.ptp(lengths, axis=0).max() < 1.5


def test_the_piles_show_what_the_script_has_played():
    staging = staged(hardships=[Hardship.THROWN])
    animation = Animation(staging)
    for call in (call for call in staging.script.calls if call.type in ("play", "flip")):
        showing = animation.at(call.t + 0.01)
        top = max(number for placement, number in showing.numbers.items() if placement.spot == centre(call.pile))
        card = showing.scene.now.cards[top]
        assert (card.code, card.lying, card.pose[2, 2]) == (call.card.code, True, pytest.approx(1))
        assert np.linalg.norm(card.pose[:3, 3] - staging.layout.centre(call.pile).at(0)) < 4
        assert Counter(card.code for card in showing.scene.now.cards) == Counter(card.code for card in DECK)


def test_a_poised_card_waits_in_a_hand_above_its_pile_for_seconds():
    staging = staged(hardships=[Hardship.POISED])
    animation, waits = Animation(staging), [move for move in staging.script.moves if move.poised > 1.5]
    assert waits
    for move in waits:
        for t in (move.t - 1.4, move.t - 0.3):
            now = animation.at(t).scene.now
            [card] = [card for card in now.cards if card.code == move.cards[-1].code]
            fingertips = now.skeletons[staging.script.seats.index(move.seat)].arms[:, 3]
            assert card.touched and 0.5 < card.gap < 11
            assert np.linalg.norm(card.pose[:2, 3] - staging.place(move.target)[:2]) < 12
            assert np.linalg.norm(fingertips - card.pose[:3, 3], axis=1).min() < 10


@pytest.mark.parametrize("leading", [0, 1])
def test_a_player_plays_with_their_leading_hand(leading):
    staging = staged(4, hardships=[Hardship.LEFT_HANDED])
    number, animation = staging.leading_arms.index(leading), Animation(staging)
    plays = [move for move in staging.script.moves if move.kind == "play" and move.seat == staging.script.seats[number]]
    arms = [animation.at(move.t).scene.now.skeletons[number].arms for move in plays]
    nearer = [
        np.linalg.norm(a[:, 3] - staging.place(m.target).at(0), axis=1).argmin()
        for a, m in zip(arms, plays, strict=True)
    ]
    assert set(nearer) == {leading}


@pytest.mark.parametrize(("tilt", "bearing"), [(0, 0), (20, 180), (63, 90), (70, 270), (35, 115), (10, 330)])
def test_players_and_piles_are_named_for_where_the_camera_sees_them(tilt, bearing):
    staging = staged(tilt=tilt, bearing=bearing)
    view, script = staging.viewpoint, staging.script
    assert script.seats == tuple(edge_towards(view, p.posture.chair[:3, 3] * (1, 1, 0)) for p in staging.players)
    assert {call.player for call in script.calls} == {None, *script.seats}
    first, second = view.project(np.array([staging.layout.centre(pile).at(0) for pile in (0, 1)]))
    assert max(second - first, key=abs) > 0
    assert abs(view.pinhole(staging.layout.piles()[:4])).max() < 1


def test_a_card_has_the_length_that_was_asked_for():
    for pixels in (50, 240):
        view = staged(card=pixels).viewpoint
        ends = view.project(view.target + np.array([vector(0, -4.45), vector(0, 4.45)]))
        assert np.linalg.norm(ends[0] - ends[1]) == pytest.approx(pixels, rel=0.02)


def test_children_are_smaller_and_slower():
    games = [[staged(seed, hardships=hardships) for seed in range(4)] for hardships in ([], [Hardship.CHILDREN])]
    palms = [np.mean([player.figure.body.palm for game in group for player in game.players]) for group in games]
    paces = [np.mean([len(game.script.calls) / game.script.duration for game in group]) for group in games]
    assert palms[1] < 0.9 * palms[0]
    assert paces[1] < 0.7 * paces[0]
