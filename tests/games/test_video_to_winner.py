"""Games that need the whole rule book, filmed to H.264 and refereed from the file."""

from functools import cache

from tablecam.rules.seats import Seat
from tablecam.simulate.trial import referee_video
from tablecam.simulate.truth_file import read_truth
from tests.films import video


@cache
def referee(name):
    """The calls that stand, and the true ones."""
    trial, truth = referee_video(video(name)), read_truth(video(name)).calls
    tally, misses = trial.tally, "\n".join(trial.tally.misses)
    assert wins(trial.calls) == wins(truth), misses
    assert (tally.false_accusations, tally.false_winners) == (0, 0), misses
    assert tally.plays_right >= 0.9 * tally.plays, misses
    return trial.calls, truth


def of_type(calls, *kinds):
    return [call for call in calls if call.type in kinds]


def wins(calls):
    return [(call.type, call.round, call.player) for call in of_type(calls, "round_won")]


def test_four_players_with_two_decks():
    calls, _ = referee("four-players")
    assert {call.player for call in of_type(calls, "play")} >= set(Seat)


def test_side_piles_of_ten_last_beyond_five_stalls():
    calls, truth = referee("last-joker")
    assert len(of_type(calls, "stall")) == len(of_type(truth, "stall")) > 5
    assert not of_type(calls, "reshuffle")


def test_a_joker_as_the_last_card_wins_nothing():
    calls, _ = referee("last-joker")
    [joker] = [call for call in calls if call.reason == "last_joker"]
    assert (joker.card.is_joker, joker.verdict) == (True, "illegal")
    assert joker.player != of_type(calls, "round_won")[0].player


def test_the_player_who_did_not_finish_slaps_first():
    [won], [true] = (of_type(calls, "round_won") for calls in referee("spit-slap"))
    assert (won.slap, won.pile, won.taken_by) == (True, true.pile, true.taken_by)
    assert won.taken_by != won.player


def test_spit_to_its_end():
    calls, _ = referee("spit")
    assert len(of_type(calls, "round_start")[-1].tops) == 1
    assert of_type(calls, "round_won")[-1].no_cards


def test_a_card_that_lands_where_its_twin_of_the_other_deck_lies_covered_is_a_new_card():
    calls, _ = referee("four-players")
    assert [call.card.code for call in of_type(calls, "play") if call.pile == 0 and 4 < call.t < 6] == ["TC", "9H"]
    # This one was not read on its way, and lies just where the other did.
    assert [call.card.code for call in of_type(calls, "play") if call.pile == 0 and 23 < call.t < 25] == ["7C", "6C"]
