"""The referee on what the watcher measured of simulated films, and the priors that were counted on it."""

import json
from functools import cache
from pathlib import Path

import pytest

from tablecam.referee.priors import COUNTED
from tablecam.simulate.fit import fit
from tablecam.simulate.measured import MEASURED_SUFFIX, Measured, measure
from tablecam.simulate.scoring import Tally, score
from tests.films import video

STORED = sorted((Path(__file__).parents[2] / "datasets/measurements").glob(f"*{MEASURED_SUFFIX}"))


@cache
def stored():
    return [Measured.read(path) for path in STORED]


def test_the_shipped_priors_are_those_that_the_stored_games_give():
    assert json.loads(json.dumps(fit(stored()))) == json.loads(COUNTED.read_bytes())


def test_no_stored_game_gets_a_false_winner_and_only_one_gets_a_false_accusation():
    """In that one a true foul is called and then withdrawn, which counts against the referee."""
    tallies = [score(game.truth.calls, game.refereed()[1]) for game in stored()]
    assert {path.name[:6] for path, each in zip(STORED, tallies, strict=True) if each.false_accusations} <= {"300607"}
    total = sum(tallies, Tally())
    assert total.false_winners == 0
    assert total.rounds_right >= total.rounds - 2
    assert total.plays_right > 0.92 * total.plays


def test_a_film_that_is_measured_and_stored_is_refereed_without_its_pixels(tmp_path):
    game = Measured.read(measure(video("opening"), tmp_path))
    tally = score(game.truth.calls, game.refereed()[1])
    assert game.duration == pytest.approx(10, abs=0.1)
    assert tally.plays_right == tally.plays > 0, tally.misses
