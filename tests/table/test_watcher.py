"""The watcher and the referee together, on simulated games and on faults put into them."""

from collections import Counter
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.measurements import Framing, PileEvent, Reach, Top
from tablecam.pipeline import Pipeline
from tablecam.referee.referee import Referee
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.simulate.scoring import score
from tablecam.simulate.trial import referee_video
from tablecam.simulate.truth_file import read_truth
from tablecam.table.view import Marks
from tablecam.table.watcher import Watcher
from tablecam.vision.reader import Reader
from tests.films import RECIPES, SMALL, video
from tests.tables import table

HOUSE, SCRIPT = RECIPES["opening"].house, RECIPES["opening"].film().script


@cache
def opening():
    with Video(video("opening")) as film:
        return list(film)


def refereed(frames, pipeline=None):
    pipeline = pipeline or Pipeline(Referee(HOUSE))
    return pipeline, [call for frame in frames for step in pipeline.see(frame) for call in step.calls]


def measured(frames):
    pipeline = Pipeline(Referee(HOUSE))
    return [step.measurement for frame in frames for step in pipeline.see(frame)]


def filmed(pictures, rate=15):
    """With a sensor's noise, so that a picture which is repeated is not a frozen one."""
    noise = np.random.default_rng(0).integers(0, 3, (2, *pictures[0].shape), np.uint8)
    return [Frame.of(i / rate, cv2.add(picture, noise[i % 2])) for i, picture in enumerate(pictures)]


def plays(calls, start=0, end=8.7):
    return [(call.card, call.pile, call.player) for call in calls if call.type == "play" and start < call.t < end]


@pytest.mark.parametrize("name", ["two-handed", "thrown", "skin-table", "dead-heats"])
def test_a_hard_table_gets_its_winner_and_no_false_accusation(name):
    tally = referee_video(video(name)).tally
    assert (tally.false_accusations, tally.false_winners, tally.rounds_right) == (0, 0, 1), tally.misses
    assert tally.plays_right >= 0.9 * tally.plays, tally.misses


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
    covered = [Frame.of(3 + i / 15, np.full_like(opening()[0].picture, 120)) for i in range(30)]
    move = cv2.getRotationMatrix2D((300, 208), 8, 0.9) + np.array([(0, 0, 25), (0, 0, -30)])
    moved = [
        Frame.of(frame.t + 2, cv2.warpAffine(frame.picture, move, SMALL.size, borderMode=cv2.BORDER_REPLICATE))
        for frame in opening()[45:]
    ]
    pipeline, lines = refereed([*opening()[:45], *covered, *moved])
    assert [call.reason for call in lines if call.type == "camera"] == ["covered", None]
    assert plays(pipeline.referee.calls, 5.5, 10.7) == plays(SCRIPT.calls, 3.5) != []


def test_a_hand_that_has_rested_and_gone_is_seen_when_it_comes_back():
    bare, reaching = opening()[33].picture, opening()[40].picture[:150, :260]
    arm = cv2.copyMakeBorder(reaching, 140, 126, 100, 240, cv2.BORDER_REPLICATE)
    hand = np.where((arm[..., 2] > arm[..., 0])[..., None] & (np.arange(416) < 290)[:, None, None], arm, bare)
    frames = filmed([bare] * 30 + [hand] * 45 + [bare] * 45 + [hand] * 8)
    reaches = [(round(each.t), each.over) for each in measured(frames) if isinstance(each, Reach)]
    assert reaches == [(2, True), (5, False), (8, True)]


def test_a_card_under_a_resting_hand_is_dated_from_when_the_hand_came():
    trial, truth = referee_video(video("resting")), read_truth(video("resting")).calls
    tally = trial.tally
    times, true = ([call.t for call in calls if call.type == "play"] for calls in (trial.calls, truth))
    assert times == pytest.approx(true, abs=0.5), tally.misses
    assert (tally.invented, tally.false_accusations, tally.rounds_right) == (0, 0, 1), tally.misses
    assert tally.plays_right == tally.plays, tally.misses


def test_piles_are_outlined_before_they_are_turned_and_seats_can_be_put_right():
    pipeline, _ = refereed(opening()[:12])
    view = pipeline.view
    assert (len(view.piles), len(view.side_piles), set(view.seats), view.advice) == (2, 2, set(SCRIPT.seats), ())
    pipeline.table.mark(Marks(tuple(tuple(np.mean(pile, axis=0)) for pile in view.piles), (Seat.BOTTOM, Seat.TOP)))
    refereed(opening()[12:], pipeline)
    assert pipeline.view.seats == (Seat.BOTTOM, Seat.TOP)
    assert plays(pipeline.referee.calls) == plays(SCRIPT.calls)


def row(height=150, shift=0):
    places = [(code, 360 + shift + (i - 1.5) * height, 240, 0) for i, code in enumerate(["BACK", "7H", "9S", "BACK"])]
    return table(*places, height=height)


@pytest.mark.parametrize("shift", [0, 34, 44])
def test_a_card_that_comes_with_no_hand_and_lies_partly_on_the_last_is_read_and_not_that_one(shift):
    before = [(code, 135 + 150 * i, 240, 0) for i, code in enumerate(["BACK", "9H", "5S", "BACK"])]
    pictures = [table(*cards, height=150) for cards in (before, [*before, ("TH", 285, 240 + shift, 0)])]
    pipeline, _ = refereed(filmed([pictures[0]] * 20 + [pictures[1]] * 12))
    assert [top.code for top in pipeline.referee.score.tops] == ["TH", "5S"]


def test_a_card_that_reaches_into_the_picture_beside_a_pile_is_no_play():
    before = [(code, 135 + 150 * i, 100, 0) for i, code in enumerate(["BACK", "9H", "5S", "BACK"])]
    pictures = [table(*cards, height=150)[:304] for cards in (before, [*before, ("6C", 295, 268, 0.1)])]
    _, lines = refereed(filmed([pictures[0]] * 20 + [pictures[1]] * 40))
    assert [call.type for call in lines] == ["round_start"]


def test_nothing_is_run_on_a_still_table(monkeypatch):
    frames = filmed([row()] * 75)
    pipeline, _ = refereed(frames[:45])
    monkeypatch.setattr("tablecam.vision.networks._Network.run", None)
    refereed(frames[45:], pipeline)
    assert [top.code for top in pipeline.referee.score.tops] == ["7H", "9S"]


@pytest.mark.parametrize("lost", [False, True])
def test_frames_that_repeat_or_are_lost_in_mid_play_are_a_gap_in_sight_and_wrong_nobody(lost):
    first = next(call for call in SCRIPT.calls if call.type == "play")
    start = round(15 * (first.t - 0.2))
    gap = [] if lost else [replace(opening()[start], t=frame.t) for frame in opening()[start + 1 : start + 14]]
    pipeline, lines = refereed([*opening()[: start + 1], *gap, *opening()[start + 14 :]])
    assert [call.reason for call in lines if call.type == "camera"] == ["frozen", None]
    tally = score(SCRIPT.calls, lines)
    assert (tally.false_accusations, [call for call in lines if call.type == "hint"]) == (0, []), tally.misses
    called, true = plays(pipeline.referee.calls), plays(SCRIPT.calls)
    assert {play for play in called if play[2]} <= set(true)
    assert Counter(play[:2] for play in called) == Counter(play[:2] for play in true)


def test_a_pile_that_wanders_is_followed():
    cards, pictures = [(code, 135 + 150 * i, 110, 0) for i, code in enumerate(["BACK", "2H", "9S", "BACK"])], []
    for number, rank in enumerate("3456789TJQ"):
        pictures += [table(*cards, height=130)] * 12
        cards.append((f"{rank}C", 285, 110 + 18 * (number + 1), 0))
    told = measured(filmed([*pictures, *[table(*cards, height=130)] * 12]))
    faces = {each.id: each.face for each in told if isinstance(each, PileEvent) and each.face}
    assert "".join(face.code[0] for face in faces.values()) == "3456789TJQ"


def test_lettering_on_a_mat_does_not_give_the_table_its_scale():
    pictures = [table(*cards, height=190, size=(1280, 720)) for cards in ([], [("3C", 330, 400, 0)])]
    for picture in pictures:
        for place in range(8):
            corner = np.array([170 + 115 * place, 590])
            cv2.rectangle(picture, corner, corner + np.array([100, 72]), (235, 205, 170), 16)
            cv2.line(picture, corner + np.array([20, 36]), corner + np.array([100, 36]), (235, 205, 170), 14)
    watcher = Watcher(Reader())
    told = [each for frame in filmed([pictures[0]] * 10 + [pictures[1]] * 40) for each in watcher.watch(frame)]
    assert any(is_lying(each, "3C") for each in told)


def is_lying(told, code):
    return isinstance(told, Top) and told.face and told.face.code == code


def slanted(degrees):
    return cv2.resize(row(), (1296, round(216 * np.cos(np.radians(degrees))) * 4))


@pytest.mark.parametrize(
    ("topic", "picture", "rate"),
    [
        ("no_cards", table(), 15),
        ("small", row(52), 15),
        ("dark", row() // 6, 15),
        ("blur", cv2.GaussianBlur(row(), (0, 0), 4), 15),
        ("glare", cv2.addWeighted(row(), 0.2, row(), 0, 200), 15),
        ("flat", slanted(71), 15),
        ("out_of_view", row(shift=-105), 15),
        ("slow", row(), 5),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_camera_check_names_what_to_change(topic, picture, rate):
    pipeline, _ = refereed(filmed([picture] * 3 * rate, rate))
    assert topic in [advice.topic for advice in pipeline.view.advice]


def test_the_slant_of_a_laptops_lid_needs_no_advice():
    pipeline, _ = refereed(filmed([slanted(63)] * 45))
    assert (pipeline.view.cards, pipeline.view.advice) == (True, ())


@pytest.mark.parametrize(
    ("picture", "words"),
    [
        (table(), "No card was seen"),
        (table(("BACK", 250, 240, 0), ("BACK", 470, 240, 0)), "none was seen face up"),
        (table(("7H", 360, 240, 0)), "never as a row"),
        (row() // 40, "too dark"),
        (row(52), "too small"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_video_with_no_game_is_given_its_cause(picture, words):
    assert words in str(refereed(filmed([picture] * 45))[0].table.cause())


def test_two_cards_left_lying_about_do_not_hide_the_game():
    left = table(("2C", 250, 330, 0), ("KD", 350, 330, 0), height=102, size=SMALL.size)[::-1, ::-1]
    bare = opening()[0].picture
    stray = bare.copy()
    stray[25:145, 200:400] = left[25:145, 200:400]
    pipeline, _ = refereed(filmed([left] * 45 + [stray] * 75))
    assert len(pipeline.view.side_piles) == 2
    refereed((replace(frame, t=frame.t + 8) for frame in opening()), pipeline)
    assert plays(pipeline.referee.calls, 8, 16.7) == plays(SCRIPT.calls)


def test_a_deck_that_reads_badly_is_noticed():
    assert "deck" in referee_video(video("foreign-deck")).warnings


def test_no_place_changes_when_the_picture_is_found_to_be_a_mirror_image():
    picture = table(*[(code, 135 + 150 * i, 240, 0) for i, code in enumerate(["7C", "4H", "5S", "BACK"])], height=150)
    watcher = Watcher(Reader())
    told = [each for frame in filmed([cv2.flip(picture, 1)] * 40) for each in watcher.watch(frame)]
    framings = [each.mirrored for each in told if isinstance(each, Framing)]
    assert (framings[0], framings[-1]) == (False, True)
    places = [each.at for each in told if isinstance(each, Top) and each.face == Card.parse("7C")]
    assert max(abs(at - places[0]) for at in places) < 1
    assert any(is_lying(each, "7C") for each in told)


def test_a_hand_that_stops_dead_on_a_slap_is_no_frozen_picture():
    assert not [call for call in referee_video(video("time-trial")).calls if call.type == "camera"]
