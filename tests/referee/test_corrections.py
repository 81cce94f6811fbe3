import math

import pytest

from tablecam.calls.schema import Correction
from tablecam.referee.referee import Referee
from tablecam.referee.round import RoundReferee
from tablecam.rules.cards import JOKER
from tablecam.rules.house import HouseRules
from tablecam.words.errors import BadInputError
from tests.referee.table import BOTTOM, LEFT, TOP, Table


def disputed():
    table = Table("KH 9S")
    table.play("top 5D 1", after=0.2)
    table.play("bottom JC 1")
    assert table.verdicts() == ["illegal", "illegal"]
    return table, table.calls("play")[0]


@pytest.mark.parametrize(
    ("action", "fields", "verdicts", "left"),
    [
        ("amend", {"card": "TD"}, ["legal", "legal"], 19),
        ("amend", {"verdict": "legal"}, ["legal", "illegal"], 19),
        ("amend", {"player": BOTTOM}, ["illegal", "illegal"], 20),
        ("amend", {"card": "QD", "pile": 0}, ["legal", "illegal"], 19),
        ("remove", {}, ["illegal"], 20),
        ("flip", {}, ["illegal"], 20),
        ("add", {"t": 0.6, "card": "TD", "pile": 1, "player": TOP}, ["illegal", "illegal", "legal"], 18),
    ],
)
def test_later_calls_are_judged_again_and_undo_restores_them(action, fields, verdicts, left):
    table, first = disputed()
    before = table.referee.calls, table.score
    assert table.correct(action, None if action == "add" else first, **fields)
    assert ([call.verdict for call in table.calls("play")], table.score.cards_left[TOP]) == (verdicts, left)
    table.correct("undo")
    assert (table.referee.calls, table.score) == before


def test_corrections_of_one_call_add_up():
    table, first = disputed()
    table.correct("amend", first, card="TD")
    table.correct("amend", first, player=BOTTOM)
    call = table.calls("play")[0]
    assert (call.id, call.card.code, call.player, call.corrected) == (first.id, "TD", BOTTOM, True)


def test_a_first_card_can_be_corrected():
    table, _ = disputed()
    table.correct("amend", table.calls("round_start")[0], card="6S", pile=1)
    assert table.calls("play")[0].verdict == "legal"


def test_naming_the_winner_of_an_earlier_round_changes_that_round_alone():
    table = Table()
    for seat in (TOP, BOTTOM):
        table.shed(seat, 20)
        table.slap(seat)
        table.gather()
        table.open("KH 9S")
    table.correct("winner", t=5, player=BOTTOM)
    assert ([call.player for call in table.calls("round_won")], table.score.round) == ([BOTTOM, BOTTOM], 3)
    table.correct("undo")
    assert [call.player for call in table.calls("round_won")] == [TOP, BOTTOM]


def test_play_goes_on_once_a_false_win_is_removed():
    table = Table()
    table.shed(BOTTOM, 19, pile=1)
    table.shed(TOP, 20)
    table.slap(TOP)
    table.wait(1)
    table.correct("remove", table.calls("round_won")[0])
    assert table.score.playing
    table.shed(BOTTOM, 1, pile=1)
    table.slap(BOTTOM)
    table.wait(3)
    assert table.score.round_winner == BOTTOM


@pytest.mark.parametrize(
    ("correction", "words"),
    [
        (Correction("undo", 1), "no correction to undo"),
        (Correction("amend", 1, id=99, player=TOP), "no call 99"),
        (Correction("amend", 1, id=2), "Give the card or pile or player or verdict"),
        (Correction("amend", 1, id=2, pile=2), "no such centre pile"),
        (Correction("amend", 1, id=2, card=JOKER), "no jokers"),
        (Correction("remove", 1, id=1), "cannot do without"),
        (Correction("flip", 1, id=1), "seen to land"),
        (Correction("add", 1, pile=0), "whose it was"),
        (Correction("add", -1, pile=0, player=TOP), "outside the game"),
        (Correction("add", math.inf, pile=0, player=TOP), "outside the game"),
        (Correction("winner", 1), "who won"),
    ],
)
def test_a_senseless_correction_is_refused_and_changes_nothing(correction, words):
    table, _ = disputed()
    before = table.referee.calls
    with pytest.raises(BadInputError, match=words):
        table.referee.correct(correction)
    assert table.referee.calls == before


def test_nothing_can_be_corrected_before_a_round():
    with pytest.raises(BadInputError, match="No round has started"):
        Referee(HouseRules()).correct(Correction("winner", 1, player=TOP))


def test_removing_a_foul_that_was_taken_back_leaves_the_calls_after_it():
    table = Table("KH 9S")
    table.play("top TD 1", "top 5D 1")
    table.lift(1)
    table.play("bottom JC 1", "top QC 1")
    table.correct("remove", table.calls("play")[1])
    assert (table.verdicts(), table.calls("take_back")) == (["legal"] * 3, [])
    assert table.score.cards_left == {BOTTOM: 19, TOP: 18}


@pytest.mark.parametrize("seat", [TOP, BOTTOM])
def test_a_play_added_after_the_win_leaves_the_win(seat):
    table = Table()
    table.win(TOP)
    won = table.calls("round_won")
    table.wait(3)
    table.correct("add", card="TD", pile=1, player=seat)
    table.wait(1)
    assert (table.calls("round_won"), table.calls("play")[-1].card.code) == (won, "TD")


def test_a_verdict_set_by_hand_goes_when_its_card_is_changed():
    table, first = disputed()
    table.correct("amend", first, verdict="legal")
    table.correct("amend", first, player=BOTTOM)
    assert table.calls("play")[0].verdict == "legal"
    table.correct("amend", first, card="4D")
    assert table.calls("play")[0].verdict == "illegal"


@pytest.mark.parametrize("action", ["amend", "add", "winner"])
def test_nothing_can_be_given_to_an_empty_seat(action):
    table, first = disputed()
    with pytest.raises(BadInputError, match="Nobody sits at the left"):
        table.correct(action, first, pile=0, player=LEFT)


@pytest.mark.parametrize("card", ["KH", "9D", "JD"])
def test_a_card_added_by_a_person_is_not_excused(card):
    table = Table("KH 9S")
    table.reach(1)
    table.wait(3)
    table.correct("add", card=card, pile=1, player=TOP)
    assert table.verdicts() == ["illegal"]


def test_a_correction_judges_only_the_rounds_that_it_bears_on(monkeypatch):
    table = Table(side_pile=20)
    for _ in range(6):
        table.win(TOP)
        table.gather()
        table.open("KH 9S")
    judged, judge = [], RoundReferee.judge
    monkeypatch.setattr(RoundReferee, "judge", lambda self, now: judged.append(self.number) or judge(self, now))
    table.correct("amend", table.calls("play")[-2], card="4C")
    table.correct("amend", table.calls("play")[0], card="AC")
    assert judged == [5, 0]
