from dataclasses import replace

from tablecam.calls.schema import Call
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.simulate.scoring import Tally, score

LEGAL = Call(1, "play", 3, 3, card=Card.parse("8H"), pile=0, player=Seat.TOP, verdict="legal")
FOUL = Call(2, "play", 5, 5, card=Card.parse("2C"), pile=0, player=Seat.BOTTOM, verdict="illegal")
WIN = Call(3, "round_won", 9, 9, round=1, player=Seat.TOP, slap=True)
TRUTH = [LEGAL, FOUL, WIN]


def test_the_truth_scores_full_marks():
    assert score(TRUTH, TRUTH) == Tally(plays=2, plays_right=2, fouls=1, fouls_caught=1, rounds=1, rounds_right=1)


def test_an_accusation_counts_even_once_it_is_put_right():
    tally = score(TRUTH, [replace(LEGAL, verdict="illegal"), *TRUTH])
    assert (tally.false_accusations, tally.plays_right) == (1, 2)


def test_a_foul_put_on_the_wrong_player_is_a_false_accusation():
    tally = score(TRUTH, [LEGAL, replace(FOUL, player=Seat.TOP), WIN])
    assert (tally.false_accusations, tally.fouls_caught) == (1, 0)


def test_unsure_is_not_right_and_accuses_nobody():
    tally = score(TRUTH, [LEGAL, replace(FOUL, verdict="unsure"), WIN])
    assert (tally.plays_right, tally.false_accusations) == (1, 0)
    assert "unsure" in tally.misses[0]


def test_a_withdrawn_winner_is_false_but_not_invented():
    early = replace(WIN, id=9, player=Seat.BOTTOM)
    tally = score(TRUTH, [early, Call(9, "withdrawn", 9, 9), *TRUTH])
    assert (tally.false_winners, tally.invented, tally.rounds_right) == (1, 0, 1)


def test_a_play_called_twice_is_invented_once():
    assert score(TRUTH, [*TRUTH, replace(LEGAL, id=9, t=3.4)]).invented == 1


def test_a_hidden_card_is_not_asked_for():
    assert score(TRUTH, [FOUL, WIN], hidden={LEGAL.id}).misses == ()
