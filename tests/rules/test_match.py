import pytest

from tablecam.rules.house import HouseRules
from tablecam.rules.match import Match
from tablecam.rules.seats import Seat

SEATS = {seat[0]: seat for seat in Seat}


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
    ],
)
def test_a_match_ends_with_its_last_round_and_no_sooner(house, winners, ending):
    match = Match()
    for winner in winners[:-1]:
        match = match.won_by(SEATS[winner], house)
        assert not match.over
        match = match.next_round()
    match = match.won_by(SEATS[winners[-1]], house)
    assert (match.winner or (match.drawn and "draw")) == ending
    assert match.next_round() == Match(matches_won={match.winner: 1} if match.winner else {})
