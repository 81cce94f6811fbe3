"""Films of a handicap game, a time trial and a deal that nobody set, through the command and Python."""

import json

import pytest

import tablecam as library
from tablecam.record.catalog import find_record
from tablecam.record.log import Record
from tablecam.simulate.scoring import score
from tablecam.simulate.truth_file import read_truth
from tablecam.storage import players
from tests.cli.reviews import review, tablecam
from tests.films import video


def options(name):
    return json.loads(video(name).with_suffix(".json").read_text())["options"]


def test_a_handicap_game_is_won_by_the_player_with_fewer_cards():
    assert options("handicap") == ["--best-of", "1", "--cards", "bottom=7"]
    run = review(video("handicap"), "--names", "Ana,Sam", "--cards", "Ana=7", "--keep", "--json")
    truth = read_truth(video("handicap"))
    assert score(truth.calls, run.announced, truth.hidden).misses == ()
    starts = [(line["id"], line["cards_left"]) for line in run.lines if line["type"] == "round_start"]
    assert starts == [(starts[0][0], {"top": 20, "bottom": 7})] * len(starts)
    assert players.handicaps() == {"Ana": 7}
    # Other names do not change how the cards were dealt.
    assert library.review("last", names=["Eva", "Sam"], keep=True).winner == "Eva"
    assert Record.open(find_record("last")).results.rounds[0].win.reason is None


def test_a_handicap_for_somebody_who_does_not_play_is_refused_at_once():
    run = review(video("handicap"), "--names", "Eva,Sam", "--cards", "Ana=7")
    assert (run.status, "--cards names Ana, who is not among the players" in run.err) == (2, True)
    with pytest.raises(library.BadInputError, match="not among the players"):
        library.live(video("handicap"), names=["Eva", "Sam"], cards={"Ana": 7})


def test_a_time_trial_is_timed_and_its_foul_is_called(tmp_path):
    report = tmp_path / "trial.html"
    run = review(video("time-trial"), *options("time-trial"), "--names", "Ana", "--keep", "--json", "--report", report)
    truth = read_truth(video("time-trial"))
    assert score(truth.calls, run.announced, truth.hidden).misses == ()
    [won] = [call for call in run.calls if call.type in ("round_won", "match_won")]
    last = max(call.t for call in truth.calls if call.type == "play")
    assert won.seconds == pytest.approx(last - truth.calls[0].t, abs=0.3)
    [ana] = tablecam("standings", "--json").lines
    assert (ana["matches"], [(each["cards"], each["best"]) for each in ana["trials"]]) == (0, [(8, won.seconds)])
    slowest = report.read_text().partition('class="slowest"')[2].partition("</div>")[0]
    assert slowest.count("<video") == 3


def test_the_game_with_side_piles_of_ten_gets_its_question():
    assert "10" in options("thrown")
    result = library.review(video("thrown"))
    assert [call.option for call in result.calls if call.type == "hint"] == ["--side-pile 10"]
