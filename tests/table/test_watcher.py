"""The watcher and the referee together, on simulated games and on faults put into them."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.pipeline import Pipeline
from tablecam.rules.seats import Seat
from tablecam.simulate.trial import referee_video
from tablecam.table.motion import Motion
from tablecam.table.shot import STILL_CAMERA, Shot
from tablecam.table.view import Marks
from tests.films import RECIPES, SMALL, video
from tests.tables import table

HOUSE, SCRIPT = RECIPES["opening"].house, RECIPES["opening"].film().script


@cache
def opening():
    with Video(video("opening")) as film:
        return list(film)


def refereed(frames, pipeline=None):
    pipeline = pipeline or Pipeline(HOUSE)
    return pipeline, [call for frame in frames for step in pipeline.see(frame) for call in step.calls]


def plays(calls, start=0, end=8.7):
    return [(call.card, call.pile, call.player) for call in calls if call.type == "play" and start < call.t < end]


@pytest.mark.parametrize("name", ["two-handed", "thrown", "skin-table", "dead-heats"])
def test_a_hard_table_gets_its_winner_and_no_false_accusation(name):
    tally = referee_video(video(name)).tally
    assert (tally.false_accusations, tally.false_winners, tally.rounds_right) == (0, 0, 1), tally.misses
    assert tally.plays_right >= 0.85 * tally.plays, tally.misses


@pytest.mark.parametrize(
    ("trouble", "spoil"),
    [
        ("frozen", lambda _: opening()[44].picture),
        ("dark", lambda picture: picture // 16),
        ("covered", lambda picture: np.full_like(picture, 120)),
    ],
)
def test_a_bad_picture_is_no_stall_and_the_game_goes_on_after_it(trouble, spoil):
    spoilt = [Frame.of(3 + i / 15, spoil(opening()[44].picture)) for i in range(75)]
    later = [replace(frame, t=frame.t + 5) for frame in opening()[45:]]
    pipeline, lines = refereed([*opening()[:45], *spoilt, *later])
    assert [call.reason for call in lines if call.type == "camera"] == [trouble, None]
    assert not [call for call in lines if call.type == "stall" and call.called < 8.5]
    assert plays(pipeline.referee.calls, 8.5, 13.7) == plays(SCRIPT.calls, 3.5) != []


def test_a_camera_that_is_uncovered_somewhere_else_goes_on_watching():
    motion = Motion(Shot(opening()[30], STILL_CAMERA))
    motion.restart(Shot(opening()[60], STILL_CAMERA))
    assert motion.arrival(np.array([(250, 150), (320, 150), (320, 250), (250, 250)], np.float32), 0, []) is None


def test_a_hand_that_has_rested_and_gone_is_seen_when_it_comes_back():
    bare = opening()[0].picture
    hand = cv2.rectangle(bare.copy(), (260, 250), (340, 416), (70, 100, 190), -1)
    pictures = [bare] + [hand] * 45 + [bare] * 45 + [hand]
    shots = [Shot(Frame.of(i / 15, picture), STILL_CAMERA) for i, picture in enumerate(pictures)]
    motion = Motion(shots[0])
    for shot in shots:
        motion.update(shot)
    assert motion.hidden(np.array([(280, 300), (320, 300), (320, 360), (280, 360)], np.float32)) > 0.9


def test_a_card_under_a_resting_hand_is_dated_from_when_the_hand_came():
    tally = referee_video(video("resting")).tally
    assert (tally.plays_right, tally.invented, tally.rounds_right) == (tally.plays, 0, 1), tally.misses


def test_piles_are_outlined_before_they_are_turned_and_seats_can_be_put_right():
    pipeline, _ = refereed(opening()[:12])
    view = pipeline.table.view
    assert (len(view.piles), len(view.side_piles), set(view.seats), view.advice) == (2, 2, set(SCRIPT.seats), ())
    pipeline.table.mark(Marks(tuple(tuple(np.mean(pile, axis=0)) for pile in view.piles), (Seat.BOTTOM, Seat.TOP)))
    refereed(opening()[12:], pipeline)
    assert pipeline.table.view.seats == (Seat.BOTTOM, Seat.TOP)
    assert plays(pipeline.referee.calls) == plays(SCRIPT.calls)


def row(height=150, shift=0):
    places = [(code, 360 + shift + (i - 1.5) * height, 240, 0) for i, code in enumerate(["BACK", "7H", "9S", "BACK"])]
    return table(*places, height=height)


@pytest.mark.parametrize(
    ("topic", "picture", "rate"),
    [
        ("no_cards", table(), 15),
        ("small", row(52), 15),
        ("dark", row() // 6, 15),
        ("blur", cv2.GaussianBlur(row(), (0, 0), 4), 15),
        ("glare", cv2.addWeighted(row(), 0.2, row(), 0, 200), 15),
        ("flat", cv2.resize(row(), None, fx=1.3, fy=0.6), 15),
        ("out_of_view", row(shift=-105), 15),
        ("slow", row(), 5),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_camera_check_names_what_to_change(topic, picture, rate):
    noise = np.random.default_rng(0).integers(0, 3, (2, *picture.shape), np.uint8)
    pipeline, _ = refereed(Frame.of(i / rate, cv2.add(picture, noise[i % 2])) for i in range(3 * rate))
    assert topic in [advice.topic for advice in pipeline.table.view.advice]


def test_two_cards_left_lying_about_do_not_hide_the_game():
    left = table(("2C", 250, 330, 0), ("KD", 350, 330, 0), height=102, size=SMALL.size)[::-1, ::-1]
    noise = np.random.default_rng(0).integers(0, 3, (2, *left.shape), np.uint8)
    bare = opening()[0].picture
    stray = bare.copy()
    stray[25:145, 200:400] = left[25:145, 200:400]
    before = [cv2.add(left if i < 45 else stray, noise[i % 2]) for i in range(120)]
    pipeline, _ = refereed(Frame.of(i / 15, picture) for i, picture in enumerate(before))
    assert len(pipeline.table.view.side_piles) == 2
    refereed((replace(frame, t=frame.t + 8) for frame in opening()), pipeline)
    assert plays(pipeline.referee.calls, 8, 16.7) == plays(SCRIPT.calls)


def test_a_deck_that_reads_badly_is_noticed():
    assert "deck" in referee_video(video("foreign-deck")).warnings
