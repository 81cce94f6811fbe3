import pytest

from tablecam.calls.words import clock, spoken, written
from tablecam.referee import serialisation
from tablecam.results.results import Results
from tablecam.results.scoresheet import Scoresheet
from tablecam.results.words import result_lines
from tablecam.storage.settings import Settings
from tests.referee.table import BOTTOM, TOP, Table

NAMES = {TOP: "Sam", BOTTOM: "Ana"}


@pytest.mark.parametrize(("t", "shown"), [(12.4, "0:12.4"), (59.96, "1:00.0"), (3723.4, "1:02:03.4"), (-1, "0:00.0")])
def test_clock(t, shown):
    assert clock(t) == shown


def test_plays_as_written_and_spoken():
    table = Table("KH 9S")
    table.play("bottom 7H 1", "bottom AD 0")
    table.play("top QC 0", after=0.5)
    table.wait(0.5)
    foul, legal, beaten = table.calls("play")
    assert written(foul, {}) == "bottom played 7♥ on 9♠: illegal"
    assert written(beaten, NAMES) == "Sam played Q♣ on A♦: a lost race, Ana was first"
    assert [spoken(call, NAMES) for call in (foul, legal, beaten)] == [
        "Foul, Ana: seven on nine",
        None,
        "Ana was first: take it back",
    ]


def test_children_are_not_accused():
    table = Table("KH 9S")
    table.play("bottom 7H 1")
    table.wait(0.5)
    assert spoken(table.calls("play")[0], NAMES, gentle=True).startswith("Oops, Ana")
    assert written(table.calls("play")[0], NAMES, gentle=True) == "Ana played 7♥ on 9♠: that one goes back"


def test_a_false_stall_comes_with_its_proof():
    table = Table("KH 9S")
    table.flip("JC 3D")
    table.play("top TD 0")
    table.wait(1)
    assert written(table.calls("foul")[0], NAMES).startswith(
        "foul by Sam: the 10♦ just played was in their hand in the stall at 0:00.0, and fitted 9♠. It may have been"
    )
    assert table.calls("foul")[0].to_json()["held"] == "TD"


def test_nobody_is_told_to_flip_once_they_have():
    table = Table("KH 9S")
    table.flip("JC 3D", after=2.2)
    assert spoken(table.calls("stall")[0], NAMES) is None


def result(table):
    return result_lines(Results.of(table.referee.calls, Scoresheet.of(Settings(names=NAMES))))


def test_the_result_names_the_fouls_that_stood():
    table = Table("KH 9S")
    table.play("bottom 7H 1")
    table.lift(1)
    table.play("bottom 5H 1")
    table.shed(TOP, 20)
    table.slap(TOP)
    table.wait(1)
    assert result(table) == [
        "Sam wins round 1.",
        "Match score: Sam 1, Ana 0.",
        "Foul that stood: 0:03.6 Ana played 5♥ on 9♠: illegal.",
        "22 plays, 2 fouls, 0 lost races, 0 unsure.",
    ]


def test_an_unread_play_has_all_its_fields_in_json():
    table = Table("KH 9S")
    table.play("? - 1", "top 9C 1")
    table.wait(0.5)
    line = table.calls("play")[0].to_json()
    assert (line["card"], line["player"], line["on"], line["verdict"]) == (None, None, "9S", "unsure")


@pytest.mark.parametrize(
    "line", [{}, {"kind": "tick"}, {"kind": "jump", "t": 1}, {"kind": "correction", "player": "up"}, []]
)
def test_a_damaged_journal_line_is_a_value_error(line):
    with pytest.raises(ValueError, match=r"no measurement|not a valid"):
        serialisation.from_json(line)
