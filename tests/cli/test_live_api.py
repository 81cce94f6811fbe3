"""`tablecam.live`, and the names in `live --json`."""

import json
import subprocess
import sys

import numpy as np
import pytest

import tablecam
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.cli.terminal import Terminal
from tablecam.record.catalog import record_folders
from tablecam.simulate.demo import DEMO_VIDEO
from tests.live_table import Camera, demo_clip
from tests.results.calls import BOTTOM, calls_of

BLANK = np.zeros((90, 160, 3), np.uint8)


def test_a_whole_game_ends_with_the_winners_name_counts_and_score_and_keeps_no_record():
    last = [
        each for each in tablecam.live(DEMO_VIDEO, names=["Ana", "Sam"], best_of=1) if each.call.type == "match_won"
    ][-1]
    assert (last.name, last.cards_left["Ana"], last.rounds_won) == ("Ana", 0, {"Ana": 1, "Sam": 0})
    assert record_folders() == []


def test_arrays_on_any_clock_give_the_plays_of_their_video_and_the_unnamed_go_by_their_seats(tmp_path):
    with Video(demo_clip(tmp_path / "game.mp4", 3.4)) as video:
        made = list(tablecam.live((frame.picture, np.float64(frame.t + 1000)) for frame in video))
    play = [each for each in made if each.call.type == "play"][-1]
    assert (made[0].name, made[0].cards_left) == (None, {"bottom": 20, "top": 20})
    assert (play.name, play.call.card.code, play.cards_left["bottom"], play.call.t < 3.4) == ("bottom", "QS", 19, True)


def test_a_camera_that_falls_silent_is_called_lost_and_is_freed_with_the_iterator(monkeypatch):
    camera, clock, closed = Camera(), iter(range(1000)), []
    camera.put(Frame.of(0.0, BLANK))
    camera.now, camera.close = lambda: next(clock), lambda: closed.append(True)
    monkeypatch.setattr("tablecam.live.api.open_source", {"2": camera}.get)
    calls = tablecam.live(2)
    assert next(each for each in calls if each.call.reason == "lost").call.type == "camera"
    calls.close()
    assert closed == [True]


@pytest.mark.parametrize(
    ("source", "keywords", "words"),
    [
        ("missing.mp4", {}, "does not exist"),
        ("phone", {}, "needs the page"),
        ([], {"dubles": True}, "doubles"),
        ([], {"names": ["Kim", "kim"]}, "Two people"),
        ([BLANK], {}, "Frame 1 must be a pair"),
        ([(0, BLANK), (1, BLANK / 255)], {}, "Frame 2 must be"),
        ([(0, BLANK[..., 0])], {}, "Frame 1 must be"),
        ([(0, BLANK), (0, BLANK)], {}, "frame 2 is not later"),
        ([(float("nan"), BLANK)], {}, "frame 1 is not later"),
    ],
)
def test_a_mistake_is_named(source, keywords, words):
    with pytest.raises(tablecam.BadInputError, match=words):
        list(tablecam.live(source, **keywords))


def test_it_can_be_called_before_and_after_its_package_is_loaded():
    code = "from tablecam import live; import tablecam; print(list(live([])), list(tablecam.live([])))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[] []\n"


def test_json_lines_carry_names(capsys):
    for call in calls_of("b"):
        Terminal(json=True).call(call, {BOTTOM: "Ana"}, gentle=False)
    start, play, win = map(json.loads, capsys.readouterr().out.splitlines())
    assert (start["names"], "name" in start, play["name"], win["name"]) == ({"bottom": "Ana"}, False, "top", "Ana")
