"""Any recording gives the same calls as the clean one. benchmarks/recordings.py does this with the whole game."""

from dataclasses import replace

import pytest

from tablecam.rules.house import HouseRules
from tablecam.simulate.demo import demo_script
from tablecam.simulate.scoring import score
from tablecam.simulate.truth_file import read_truth
from tests.cli.reviews import review
from tests.films import video
from tests.recordings import CLEAN, KINDS, SAME_TIME, differences

START, END, HEAVY_END = 1.0, 4.5, 3.3
"""Seconds of the bundled game: the opening and three plays, or one at half the rate. Each ends between two plays."""


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABLECAM_HOME", str(folder))
        return review(CLEAN.make(folder, END, START), "--json").calls


def truth(start, end):
    return [replace(call, t=call.t - start) for call in demo_script().calls if start < call.t < end]


def test_the_clean_file_gives_the_truth(clean):
    assert len(clean) == 4
    assert score(truth(START, END), clean).misses == ()


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_the_same_calls_at_the_same_times(kind, clean, tmp_path):
    end = HEAVY_END if kind.heavy else END
    calls = review(kind.make(tmp_path, end, START, every=2 if kind.heavy else 1), "--json").calls
    wrong, apart = differences([call for call in clean if call.t < end - START], calls)
    assert wrong == []
    assert apart <= SAME_TIME


def test_shuffling_and_dealing_before_the_game_are_no_plays():
    run = review(video("shuffling"), "--json")
    assert score(read_truth(video("shuffling")).calls, run.announced).misses == ()
    assert set(run.calls[0].cards_left.values()) == {HouseRules().to_shed}


def test_a_recording_that_starts_in_mid_round_is_refereed_from_there(tmp_path):
    run = review(CLEAN.make(tmp_path, start=30), "--json", "--best-of", "1", "--report", tmp_path / "game.html")
    assert run.calls[0].reason == "mid_round"
    tally = score(truth(30, 60), run.announced)
    assert (tally.plays, tally.plays_right, tally.false_accusations, tally.false_winners) == (5, 5, 0, 0)
    assert [call.player for call in run.calls if call.type == "round_won"] == ["bottom"]
    assert "the counts are unknown" in run.err
    assert "the counts are unknown" in (tmp_path / "game.html").read_text(encoding="utf-8")
