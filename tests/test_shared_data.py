"""Accuracy on the shared photos, clips and games must not drop. These skip where that data is absent."""

import json
import os
import shlex
import subprocess
import sys

import pytest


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
    n = score("photos", "bee", "fingers", "green-felt", "negatives", "solitaire")
    assert n["right"] >= 0.98 * n["cards"]
    assert n["wrong"] + n["false_backs"] <= 4


def test_real_clips(score):
    n = score("clips")
    assert n["right"] >= 19
    assert n["extra"] <= 1


def test_composed_games(score):
    n = score("games", "fast", "poor-webcam", "spit")
    assert n["play_right"] >= 0.97 * n["play"]
    assert (n["false_accusations"], n["false_winners"], n["round_won_right"]) == (0, 0, 3)
