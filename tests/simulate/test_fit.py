"""The referee on what the watcher measured of simulated films, and the priors that were counted on it."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from tablecam.referee.priors import COUNTED
from tablecam.simulate.fit import Counts, fit
from tablecam.simulate.measured import MEASURED_SUFFIX, Measured, measure
from tablecam.simulate.scoring import Tally, score
from tests.films import video

STORED = sorted((Path(__file__).parents[2] / "datasets/measurements").glob(f"*{MEASURED_SUFFIX}"))
FALSELY_ACCUSED = {"302007", "302025", "302035", "302038", "302052", "302081"}
"""docs/accuracy.md gives the causes."""


@cache
def stored():
    return [Measured.read(path) for path in STORED]


def test_the_shipped_priors_are_those_that_the_stored_games_give():
    assert json.loads(json.dumps(fit(stored()))) == json.loads(COUNTED.read_bytes())


def test_no_stored_game_gets_a_false_winner_and_only_the_known_ones_get_a_false_accusation():
    tallies = {
        path.name: score(game.truth.calls, game.refereed()[1]) for path, game in zip(STORED, stored(), strict=True)
    }
    assert {name[:6] for name, each in tallies.items() if each.false_accusations} <= FALSELY_ACCUSED
    total = sum(tallies.values(), Tally())
    assert total.false_winners == 0
    assert total.rounds_right >= total.rounds - 11
    assert total.plays_right > 0.94 * total.plays


def test_a_film_that_is_measured_and_stored_is_refereed_without_its_pixels(tmp_path):
    game = Measured.read(measure(video("opening"), tmp_path))
    tally = score(game.truth.calls, game.refereed()[1])
    assert game.duration == pytest.approx(10, abs=0.1)
    assert tally.plays_right == tally.plays > 0, tally.misses


def test_a_game_in_which_the_wrong_piles_were_followed_is_not_counted_against_the_network():
    game = stored()[0]
    swapped = [replace(call, pile=1 - call.pile) if call.pile is not None else call for call in game.truth.calls]
    right, wrong = Counts(), Counts()
    right.add(game)
    wrong.add(replace(game, truth=replace(game.truth, calls=swapped)))
    assert right.bearings
    assert not wrong.bearings
