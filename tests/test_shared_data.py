"""Accuracy on the shared photos, clips and games must not drop. These skip where that data is absent."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tablecam.simulate.scoring import score as tallied
from tablecam.simulate.truth_file import read_truth
from tests.cli.reviews import review


@pytest.fixture
def score(shared):
    def run(*what):
        command = {"TABLECAM": shlex.join([sys.executable, "-m", "tablecam"])}
        printed = subprocess.check_output(
            [sys.executable, shared / "score.py", *what], env=os.environ | command, text=True
        )
        return json.loads(printed.splitlines()[-1])

    return run


def test_real_photos(score):
    n = score("photos", "bee", "fingers", "green-felt", "negatives", "solitaire", "worn-four-index")
    assert n["right"] >= n["cards"] - 2
    assert n["wrong"] == 0
    assert n["false_backs"] <= 1


def test_real_clips(score):
    n = score("clips")
    assert (n["right"], n["extra"]) == (n["landings"], 0)
    assert n["side_right"] >= n["sided"] - 1


def test_composed_games(score):
    n = score("games", "fast", "poor-webcam", "spit")
    assert n["play_right"] >= 0.99 * n["play"]
    assert (n["false_accusations"], n["false_winners"], n["round_won_right"]) == (0, 0, 3)


def test_the_real_game(score):
    n = score("real")
    assert (n["round_start_right"], n["play_right"], n["flip_right"]) == (1, 4, 2)
    assert (n["false_accusations"], n["false_winners"], n["invented"]) == (0, 0, 0)


@pytest.mark.parametrize(("name", "seconds"), [("turn.ts", 16), ("upside.mp4", 16), ("flicker-small.mp4", 14.5)])
def test_an_awkward_copy_of_a_game_gives_its_calls(shared, name, seconds):
    truth = json.loads((shared / "data" / "games" / "fast.json").read_text(encoding="utf-8"))
    run = review(shared / "data" / "awkward" / name, *truth["options"], "--json")
    assert run.status == 0, run.err

    def made(calls):
        """Pile by pile, since two cards that land at once have no order."""
        kinds = ("round_start", "play", "flip", "take_back", "foul", "round_won")
        calls = sorted((call for call in calls if call["type"] in kinds), key=lambda call: call.get("pile") or 0)
        return [
            (call["type"], (call.get("card") or "?")[0], *map(call.get, ("pile", "player", "verdict")))
            for call in calls
            if call["t"] < seconds
        ]

    assert made(call.to_json() for call in run.calls) == made(truth["calls"])


@pytest.mark.parametrize(
    ("name", "game", "seconds", "hidden"),
    [("bands.mp4", "awkward/bands", 14, 0), ("freeze.mp4", "games/fast", 10, 2),
     ("lost-packets.mkv", "studio/open-hands", 10, 0), ("focus.mp4", "studio/laptop-lid", 15, 0)],
)  # fmt: skip
def test_a_spoilt_picture_wrongs_nobody_and_costs_only_the_cards_that_it_hides(shared, name, game, seconds, hidden):
    truth = read_truth(shared / "data" / f"{game}.mp4")
    run = review(shared / "data" / "awkward" / name, "--json")
    tally = tallied([call for call in truth.calls if call.t < seconds], run.calls)
    assert (tally.false_accusations, tally.invented, tally.fouls_caught) == (0, 0, tally.fouls), tally.misses
    assert tally.plays_right >= tally.plays - hidden, tally.misses
    assert "hint" not in {call.type for call in run.calls}
