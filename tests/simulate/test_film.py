import json
import sys
from dataclasses import replace

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from tablecam.capture.video import Video
from tablecam.rules.house import HouseRules
from tablecam.simulate.__main__ import app
from tablecam.simulate.demo import DEMO_VIDEO, demo_script
from tablecam.simulate.film import Film
from tablecam.simulate.games import script_game
from tablecam.simulate.look import Hardship, Look, hardened
from tablecam.simulate.render.context import GLContext
from tablecam.simulate.script import Habits
from tablecam.simulate.truth_file import read_truth
from tablecam.words.errors import BadInputError
from tests.films import RECIPES, VIDEOS, video

TINY = Look((256, 144), rate=1)
ONE_ROUND = HouseRules(best_of=1)


def lumas(hardships=()):
    habits, look = hardened(Habits(pace=2), TINY, hardships)
    return (frame.luma for frame in Film(script_game(3, ONE_ROUND, habits), look).frames())


@pytest.fixture(scope="module")
def plain(renderer):
    return list(lumas())


def test_a_film_is_the_same_every_time(plain):
    assert np.array_equal(plain, list(lumas()))


@pytest.mark.parametrize("hardship", Hardship)
def test_every_hardship_changes_the_film(plain, hardship):
    assert not all(map(np.array_equal, plain, lumas([hardship])))


def test_a_card_that_is_beaten_at_once_is_hidden(renderer):
    script = script_game(2, ONE_ROUND, Habits(pace=2, races=1, dead_heats=1))
    script = replace(script, calls=tuple(call for call in script.calls if call.t < 11), duration=12)
    film = Film(script, replace(TINY, rate=10))
    assert sum(1 for _ in film.frames()) == 120
    plays = [call for call in script.calls if call.type == "play"]
    covered = {a.id for a in plays for b in plays if a.pile == b.pile and 0 < b.t - a.t <= 0.1}
    assert covered and covered <= film.hidden
    assert len(film.hidden) < len(plays) / 2


@pytest.mark.parametrize(("bearing", "plain"), [(14, False), (90, True)])
def test_a_name_is_not_plain_where_a_low_camera_shows_the_player_at_another_edge(bearing, plain):
    look = Look(tilt=66, bearing=bearing, hardships=frozenset({Hardship.CROSSING}))
    assert Film(script_game(300314, HouseRules("spit"), rounds=1), look).names_are_plain == plain


def test_the_command_writes_a_video_with_its_truth_and_labels(renderer, tmp_path):
    path = tmp_path / "game.mp4"
    options = ["--jokers", "--side-pile", "10", "--best-of", "1"]
    camera = ["--size", "256x146", "--rate", "2", "--tilt", "50", "--bearing", "270", "--labels"]
    result = CliRunner().invoke(app, ["game", str(path), "--pace", "3", *camera, *options])
    assert result.exit_code == 0, result.exception
    truth = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    assert truth["options"] == options
    assert read_truth(path).house == HouseRules(jokers=True, side_pile=10, best_of=1)
    plays = [call for call in truth["calls"] if call["type"] == "play"]
    assert {call["player"] for call in plays} == {"left", "right"}
    seen = [call for call in plays if call["in_view"]]
    assert seen and all(call["t"] <= call["seen"] for call in seen)
    with Video(path) as film:
        assert film.size == (256, 146)
        assert film.duration > truth["calls"][-1]["t"]
    labels = [json.loads(line) for line in path.with_suffix(".cards.jsonl").read_text(encoding="utf-8").splitlines()]
    with av.open(str(path.with_suffix(".owners.mkv"))) as container:
        owners = [frame.to_ndarray() for frame in container.decode(video=0)]
    assert len(owners) == len(labels)
    for call in seen:
        frame = round(2 * call["seen"])
        assert any(
            c["card"] == call["card"] and not c["gap"] and c["owner"] in owners[frame] for c in labels[frame]["cards"]
        )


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


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "moderngl", None)
    with pytest.raises(BadInputError, match=r"pip install .*\[simulate\]"):
        GLContext()


def events(calls):
    return [(call.type, round(call.t, 3), call.player, call.pile) for call in calls]


def test_the_bundled_game_is_the_one_in_its_recipe():
    truth = read_truth(DEMO_VIDEO).calls
    assert events(truth) == events(demo_script().calls)
    assert {call.type for call in truth} >= {"take_back", "stall", "round_won"}
    assert {call.reason for call in truth if call.verdict == "illegal"} == {None, "beaten"}
    assert DEMO_VIDEO.stat().st_size < 1_500_000


def test_the_test_videos_are_those_in_their_recipes():
    assert {path.stem for path in VIDEOS.iterdir()} == RECIPES.keys()
    for name, recipe in RECIPES.items():
        script, truth = recipe.film().script, read_truth(video(name))
        assert (truth.house, events(truth.calls)) == (script.house, events(script.calls))
    assert sum(path.stat().st_size for path in VIDEOS.iterdir()) < 6_000_000
