from dataclasses import replace

import pytest

from tablecam.calls.words import spoken
from tablecam.results.people import Lineup
from tablecam.results.results import Results
from tablecam.results.scoresheet import Length
from tablecam.results.words import headline, result_lines, round_label
from tablecam.rules.house import HouseRules
from tests.results.calls import BOTTOM, LEFT, RIGHT, TOP, calls_of, results_of


def endings(results):
    return [(len(match.rounds), match.winner or ("draw" if match.drawn else None)) for match in results.matches]


def of_type(results, kind):
    return [call for call in results.calls if call.type == kind]


@pytest.mark.parametrize(
    ("house", "winners", "ending"),
    [
        (HouseRules(), "tbt", "top"),
        (HouseRules(best_of=2), "tb", "draw"),
        (HouseRules(best_of=4), "tbtt", "top"),
        (HouseRules(best_of=4), "bbb", "bottom"),
        (HouseRules(best_of=4), "ttbb", "draw"),
        (HouseRules(best_of=4, players=3), "ttbl", "top"),
        (HouseRules(best_of=3, players=3), "tbll", "left"),
        (HouseRules(best_of=2, first_to=3), "ttbbb", "bottom"),
        (HouseRules("spit"), "tttttB", "bottom"),
        (HouseRules("spit", best_of=3), "tbt", "top"),
        (HouseRules("spit", best_of=7), "ttB", "bottom"),
    ],
)
def test_a_match_ends_with_its_last_round_and_no_sooner(house, winners, ending):
    seats = "tbl"[: house.players]
    assert endings(results_of(winners[:-1], house, seats)) == [(len(winners) - 1, None)]
    results = results_of(winners + ".", house, seats)
    assert endings(results) == [(len(winners), ending), (1, None)]
    assert [call.round for call in of_type(results, "round_start")] == [*range(1, len(winners) + 1), 1]
    [won] = of_type(results, "match_won")
    assert spoken(won, {}) == ("The match is a draw" if ending == "draw" else f"{ending} wins the match")


@pytest.mark.parametrize(
    ("best_of", "winners", "expected"),
    [
        (1, "?t", [(1, None), (1, "top")]),
        (3, "tb?b", [(3, None), (1, None)]),
        (3, "t?b.", [(3, None), (1, None)]),
        (3, "?tt", [(3, "top")]),
        (2, "t?", [(2, None)]),
    ],
)
def test_a_round_with_no_winner_takes_its_place_in_the_match(best_of, winners, expected):
    results = results_of(winners, HouseRules(best_of=best_of))
    assert endings(results) == expected
    assert sum("Nobody has said who won round" in line for line in result_lines(results)) == 1


@pytest.mark.parametrize(
    ("winners", "expected"),
    [
        ("t", [(1, "top")]),
        ("tb", [(2, None)]),
        ("ttbbb", [(5, "bottom")]),
        ("t?", [(2, None)]),
        ("tt?", [(3, "top")]),
        ("t.", [(2, None)]),
        ("tt.", [(2, "top"), (1, None)]),
    ],
)
def test_a_recording_is_as_long_as_it_is_unless_somebody_chose(winners, expected):
    results = results_of(winners, HouseRules(), recording=True)
    assert endings(results) == expected
    assert [call.player for call in of_type(results, "match_won")] == [won for _rounds, won in expected if won]
    assert endings(results_of("t", HouseRules(best_of=3), recording=True)) == [(1, None)]


def test_a_recording_of_spit_has_a_winner_but_no_call_that_the_game_was_played_out():
    results = results_of("t", HouseRules("spit"), recording=True)
    assert (endings(results), of_type(results, "match_won")) == ([(1, "top")], [])
    assert headline(results) == "The top player wins the match"


@pytest.mark.parametrize("corrected", ["btbtt", "b?btt"])
def test_a_correction_stays_within_its_match(corrected):
    sheet = results_of("bbbtt", HouseRules()).pinned()
    assert endings(Results.of(calls_of(corrected), sheet)) == [(2, None), (3, "top")]


def test_another_length_groups_the_rounds_again_but_never_joins_other_people():
    results = results_of("bbbb", HouseRules(best_of=1), unseated=("Ana", "Sam"))
    results = Results.of(results.calls, results.sheet.seated(Lineup({}, ("Kim", "Sam"), since=29)))
    results = Results.of(results.calls, results.pinned())
    assert round_label(results, results.rounds[2]) == "Match 3, round 1"
    assert endings(Results.of(results.calls, results.with_length(Length(3)))) == [(2, "bottom"), (1, None), (1, None)]


def test_a_swap_counts_though_the_names_were_wiped_after_it():
    results = results_of("bt", HouseRules(), unseated=("Ana", "Sam"))
    sheet = results.sheet.seated(Lineup({}, ("Sam", "Ana"), since=6), Lineup({}, since=7))
    [match] = Results.of(results.calls, sheet).matches
    assert (match.names[match.winner], match.rounds[0].names[BOTTOM]) == ("Ana", "Ana")


@pytest.mark.parametrize(
    ("typed", "seats", "expected"),
    [
        ({BOTTOM: "A", LEFT: "B", TOP: "C"}, (BOTTOM, TOP, RIGHT), {BOTTOM: "A", RIGHT: "B", TOP: "C"}),
        ({BOTTOM: "A", TOP: "B"}, (LEFT, RIGHT), {LEFT: "A", RIGHT: "B"}),
        ({BOTTOM: "A", TOP: "B"}, (TOP, RIGHT), {RIGHT: "A", TOP: "B"}),
        ({BOTTOM: "A"}, (LEFT, RIGHT), {}),
    ],
)
def test_a_name_stays_on_the_seat_that_it_was_typed_for(typed, seats, expected):
    assert Lineup(typed).at(seats).names == expected


def test_the_referee_is_told_where_spits_cards_go():
    results = results_of("tbt.", HouseRules("spit", best_of=3), unseated=("Ana", "Sam"))
    results = Results.of(results.calls, results.sheet.seated(Lineup({}, ("Sam", "Ana"), since=8)))
    told = [(dict(zip(each.seats, each.moved_to, strict=True)), each.afresh) for each in results.reseats().values()]
    # Sam won at the top, and then at the bottom.
    assert told == [({TOP: BOTTOM, BOTTOM: TOP}, False), ({}, True), ({}, False)]


def test_another_game_or_number_of_players_is_another_match():
    calls = calls_of("tt")
    for changed in (replace(calls[3], game="spit"), replace(calls[3], tops=(None,) * 3)):
        results = Results.of([*calls[:3], changed, *calls[4:]], results_of("", HouseRules()).sheet)
        assert endings(results) == [(1, None), (1, None)]
