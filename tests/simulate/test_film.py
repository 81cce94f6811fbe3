import json
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from typer.testing import CliRunner

from tablecam.art.library import Art
from tablecam.capture.video import Video
from tablecam.errors import BadInputError
from tablecam.rules.house import HouseRules
from tablecam.simulate.__main__ import app
from tablecam.simulate.demo import VIDEO, demo_script
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.layout import Layout
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.motion import Motion
from tablecam.simulate.props import Props
from tablecam.simulate.scene import Scene
from tablecam.simulate.script import Habits

TINY = Look((256, 144), rate=4)
ONE_ROUND = HouseRules(best_of=1)


def lumas(hardships=(), seconds=20):
    habits, look = hardened(Habits(pace=2), TINY, hardships)
    frames = Film(script_game(3, ONE_ROUND, habits), look).frames()
    return np.array([frame.luma for frame in islice(frames, seconds * look.rate)])


@pytest.fixture(scope="module")
def plain():
    return lumas()


def test_a_film_is_the_same_every_time(plain):
    assert np.array_equal(plain, lumas())


@pytest.mark.parametrize("hardship", Hardship)
def test_every_hardship_changes_the_film(plain, hardship):
    assert not np.array_equal(plain, lumas([hardship]))


@pytest.mark.parametrize(
    ("house", "sideways"), [(HouseRules(players=4, side_pile=1, runs=True), False), (HouseRules("spit"), True)]
)
def test_redrawing_only_what_moved_leaves_nothing_behind(house, sideways):
    habits, look = hardened(Habits(pace=2), replace(TINY, tilt=40), Hardship)
    script = script_game(1, house, habits, sideways=sideways, rounds=2)
    layout = Layout(script, look, 0)
    motion, props = Motion(script, look, layout), Props(1, look, Art(), layout)
    table = props.table()
    props.table = table.copy
    running = Scene(motion, props, layout, 0.01)
    for step, t in enumerate(np.arange(0, script.duration, 0.4)):
        picture = running.draw(t)
        if step % 60 == 59:
            assert np.array_equal(picture, Scene(motion, props, layout, 0.01).draw(t))


def test_a_card_that_is_beaten_at_once_is_hidden():
    script = script_game(2, ONE_ROUND, Habits(pace=2, races=1, dead_heats=1))
    film = Film(script, replace(TINY, rate=10))
    assert sum(1 for _ in film.frames()) == round(script.duration * 10)
    plays = [call for call in script.calls if call.type == "play"]
    covered = {a.id for a in plays for b in plays if a.pile == b.pile and 0 < b.t - a.t <= 0.1}
    assert covered and covered <= film.hidden
    assert len(film.hidden) < len(plays) / 2


def test_the_command_writes_a_video_and_its_truth(tmp_path):
    path = tmp_path / "game.mp4"
    options = ["--jokers", "--side-pile", "10", "--best-of", "1"]
    result = CliRunner().invoke(app, ["game", str(path), "--size", "256x146", "--rate", "4", "--pace", "3", *options])
    assert result.exit_code == 0, result.exception
    truth = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    assert truth["options"] == options
    plays = [call for call in truth["calls"] if call["type"] == "play"]
    assert plays and all(call["t"] <= call["seen"] for call in plays if call["in_view"])
    with Video(path) as video:
        assert video.size == (256, 146)
        assert video.duration > truth["calls"][-1]["t"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["game.mp4", "--size", "641x360"], "641x360"),
        (["game.mp4", "--letters", "XYZ"], "XYZ"),
        (["game.mp4", "--side-pile", "30"], "side-pile"),
        (["nowhere/game.mp4"], "folder"),
    ],
)
def test_bad_options_are_named(tmp_path, monkeypatch, arguments, named):
    monkeypatch.chdir(tmp_path)
    error = CliRunner().invoke(app, ["game", *arguments]).exception
    assert isinstance(error, BadInputError) and named in str(error)
    assert not list(tmp_path.glob("game.*"))


def test_the_bundled_game_is_the_one_in_its_recipe():
    truth = json.loads(VIDEO.with_suffix(".json").read_text(encoding="utf-8"))["calls"]
    assert [(call["type"], call["t"]) for call in truth] == [(c.type, round(c.t, 3)) for c in demo_script().calls]
    assert {call["type"] for call in truth} >= {"take_back", "stall", "round_won"}
    assert {call.get("reason") for call in truth if call.get("verdict") == "illegal"} == {None, "beaten"}
    assert VIDEO.stat().st_size < 1_500_000
