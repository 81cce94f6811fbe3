"""Handicaps, time trials, and the question about a deal that is not the one that was set."""

from dataclasses import replace

import pytest

from tablecam.calls.schema import Correction
from tablecam.measurements import Reseat
from tablecam.referee import serialisation
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import script_game
from tablecam.simulate.measurement_noise import MeasuredScript
from tablecam.simulate.scoring import score
from tablecam.simulate.script import FAULTLESS, Habits
from tablecam.words.errors import BadInputError
from tests.referee.table import BOTTOM, TOP, Table
from tests.referee.watching import refereed


def out_after(cards, others=14, **house):
    table = Table("KH 9S", **house)
    table.shed(BOTTOM, others, pile=1)
    table.shed(TOP, cards)
    table.slap(TOP)
    table.wait(4)
    return table


def options(table):
    return [line.option for line in table.said("hint")]


def test_a_handicap_holds_for_the_round_that_it_is_told_for():
    table = Table("KH 9S")
    told = Reseat(0.001, (), (), handicaps=((TOP, 8),))
    table.tell(told)
    assert (table.score.cards_left, table.score.side_piles) == ({TOP: 8, BOTTOM: 20}, (11, 11))
    table.win(TOP)
    assert [(call.player, call.reason) for call in table.calls("round_won")] == [(TOP, None)]
    table.gather()
    table.open("5H 6S")
    assert table.score.cards_left == {TOP: 20, BOTTOM: 20}
    assert serialisation.from_json(serialisation.to_json(told)) == told


def test_side_piles_of_ten_are_asked_about_in_place_of_a_stall_and_one_answer_settles_every_round():
    table = out_after(15)
    assert (options(table), table.said("stall"), table.wins()) == (["--side-pile 10"], [], [])
    table.gather()
    table.open("5H 6S")
    assert table.said("misdeal") == []
    table.correct("rule", t=table.calls("hint")[0].t, option="--side-pile 10")
    assert ([(call.player, call.reason) for call in table.calls("round_won")], table.calls("hint")) == (
        [(TOP, None)],
        [],
    )
    assert table.score.cards_left == {TOP: 15, BOTTOM: 15}
    table.correct("undo")
    assert (table.score.cards_left[TOP], len(table.calls("hint"))) == (20, 1)


def test_a_win_goes_with_the_handicap_that_it_rested_on():
    table = Table("KH 9S")
    table.tell(Reseat(0.001, (), (), handicaps=((TOP, 8),)))
    table.win(TOP)
    table.tell(Reseat(0.001, (), ()))
    assert (table.wins(), table.calls("round_won")) == ([(TOP, True)], [])


def test_a_count_that_no_usual_deal_explains_is_asked_about_as_a_handicap():
    table = out_after(11, others=17)
    table.wait(8)
    assert [(call.option, call.player) for call in table.calls("hint")] == [("--cards top=11", TOP)]
    table.correct("rule", option="--cards top=11")
    assert ([call.player for call in table.calls("round_won")], table.calls("hint")) == ([TOP], [])


def test_a_deal_that_was_larger_than_the_settings_is_asked_about():
    table = out_after(20, others=12, side_pile=10)
    assert options(table) == ["--side-pile 5"]


def test_a_question_that_is_turned_down_is_not_asked_again():
    table = out_after(15)
    table.correct("remove", table.calls("hint")[0])
    table.wait(10)
    assert table.calls("hint") == []


def test_a_stall_or_a_video_that_is_cut_short_is_no_reason_to_ask():
    table = Table("KH 9S")
    table.shed(TOP, 15)
    table.wait(4)
    table.flip("5H 5S")
    table.finish()
    assert (options(table), len(table.calls("stall"))) == ([], 1)


@pytest.mark.parametrize("option", ["--side-pile 30", "--side-pile x", "--cards Ana=3", "--cards top=0", "--decks 2"])
def test_an_answer_that_is_no_deal_is_refused(option):
    with pytest.raises(BadInputError):
        Table("KH 9S").correct("rule", option=option)


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_with_side_piles_of_ten_loses_nothing(seed):
    script = script_game(seed, HouseRules(side_pile=10), FAULTLESS, rounds=2)
    referee, _lines = refereed(HouseRules(), MeasuredScript.of(script))
    (hint,) = [call for call in referee.calls if call.type == "hint"]
    referee.correct(Correction("rule", hint.t, option=hint.option))
    assert score(script.calls, referee.calls).misses == ()


@pytest.mark.parametrize(("seed", "sideways"), [(0, False), (1, True), (2, False)])
def test_one_player_on_two_piles_is_timed_to_the_last_card_and_called_for_fouls(seed, sideways):
    script = script_game(seed, HouseRules(players=1), Habits(fouls=0.15), sideways=sideways)
    referee, lines = refereed(replace(script.house, on_foul="forfeit"), MeasuredScript.of(script))
    start, *_, won = referee.calls
    last = max(call.t for call in script.calls if call.type == "play")
    assert (start.cards_left, won.player) == ({script.seats[0]: 20}, script.seats[0])
    assert won.seconds == pytest.approx(last - start.t, abs=0.01)
    assert any(call.verdict == "illegal" for call in referee.calls)
    assert score(script.calls, lines).misses == ()


def test_a_player_alone_is_found_on_either_side_of_the_row():
    for seat in (TOP, BOTTOM):
        table = Table("KH 9S", players=1)
        table.shed(seat, 20)
        table.wait(6)
        assert [(call.player, call.seconds) for call in table.calls("round_won")] == [(seat, 12)]
