"""A table that plays by a house rule that is off."""

from dataclasses import replace

import pytest

from tablecam.calls.schema import Correction
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import script_game
from tablecam.simulate.measurement_noise import MeasuredScript
from tablecam.simulate.scoring import score
from tablecam.simulate.script import FAULTLESS, Habits
from tests.referee.table import TOP, Table
from tests.referee.watching import refereed


def doubling():
    table = Table("KH 9S")
    table.play("top 9D 1", "bottom TC 1", "top TH 1", "bottom JC 1", "top 4C 0")
    table.wait(0.5)
    return table


def test_doubles_are_asked_about_once_and_held_back_and_other_fouls_are_not():
    table = doubling()
    assert table.verdicts() == ["unsure house_rule", "legal", "unsure house_rule", "legal", "illegal"]
    assert [line.option for line in table.said("hint")] == ["--doubles"]


def test_turning_the_rule_on_judges_the_round_again_and_holds_for_the_next():
    table = doubling()
    ids = [call.id for call in table.calls("play")]
    table.correct("rule", option="--doubles")
    assert (table.verdicts(), table.calls("hint")) == (["legal"] * 4 + ["illegal"], [])
    assert [call.id for call in table.calls("play")] == ids
    table.win(TOP)
    table.gather()
    table.open("5H 6S")
    table.play("top 5S 0")
    assert (table.verdicts()[-1], table.referee.house.doubles) == ("legal", True)
    table.correct("undo")
    assert (table.verdicts()[-1], len(table.calls("hint"))) == ("unsure house_rule", 1)


def test_a_hint_that_is_turned_down_lets_the_fouls_be_called():
    table = doubling()
    table.correct("remove", table.calls("hint")[0])
    assert table.verdicts() == ["illegal", "legal", "illegal", "legal", "illegal"]
    table.win(TOP)
    table.gather()
    table.open("5H 6S")
    table.play("top 5S 0", "bottom 6C 0", "top 6D 0", "bottom 7C 0")
    assert (table.verdicts()[-4:], table.calls("hint")) == (["illegal", "legal"] * 2, [])


def test_misfits_that_are_taken_back_are_fouls():
    table = Table("KH 9S")
    for card in ("9D", "9H", "9D"):
        table.play(f"top {card} 1")
        table.lift(1)
    assert (table.verdicts(), table.said("hint")) == (["illegal"] * 3, [])


@pytest.mark.parametrize(
    ("rules", "called_too_soon"), [(["doubles"], 0), (["runs"], 2), (["jokers"], 0), (["doubles", "runs"], 1)], ids=str
)
def test_a_family_that_forgot_its_options_is_asked_and_loses_nothing(rules, called_too_soon):
    """The first cards of a rule can be called fouls until its hint withdraws them, and no later one may be.

    In this deal both jokers are played. One alone may have been misread.
    """
    house = HouseRules(**dict.fromkeys(rules, True))
    script = script_game(4, house, FAULTLESS, rounds=1)
    referee, lines = refereed(replace(house, **dict.fromkeys(rules, False)), MeasuredScript.of(script))
    hints = [call.option for call in referee.calls if call.type == "hint"]
    assert sorted(hints) == [f"--{rule}" for rule in rules]
    assert not [call for call in referee.calls if call.verdict == "illegal"]
    assert score(script.calls, lines).false_accusations == called_too_soon
    last_hint = max(line.called for line in lines if line.type == "hint")
    assert not [line for line in lines if line.verdict == "illegal" and line.called >= last_hint]
    for option in hints:
        referee.correct(Correction("rule", script.duration, option=option))
    assert score(script.calls, referee.calls).misses == ()


def test_a_table_that_only_fouls_a_lot_gets_no_hint():
    for seed in range(4):
        script = script_game(seed, HouseRules(), Habits(fouls=0.1), rounds=1)
        assert "hint" not in {line.type for line in refereed(script.house, MeasuredScript.of(script))[1]}, seed
