"""Which piles are the centre, of which game, and who sits at them."""

import pytest

from tablecam.measurements import Framing, PileEvent
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import script_game
from tablecam.simulate.measurement_noise import MeasuredScript
from tablecam.simulate.scoring import score
from tablecam.simulate.script import FAULTLESS
from tests.referee.table import BACK, BOTTOM, LEFT, RIGHT, TOP, Table, reading
from tests.referee.watching import refereed

BOTH = ("game", "players")


@pytest.mark.parametrize(("tops", "players"), [("KH 9S", 2), ("KH 9S 4D", 3), ("KH 9S 4D 7C", 4)])
def test_the_deal_says_how_many_play(tops, players):
    table = Table(tops, find_out=BOTH)
    table.wait(1.5)
    assert [(call.game, len(call.tops), len(call.cards_left)) for call in table.calls("round_start")] == [
        ("speed", players, players)
    ]


def test_an_option_outweighs_the_deal():
    table = Table("KH 9S 4D", find_out=("game",))
    table.wait(4)
    assert table.referee.house.players == 2


def test_the_players_can_sit_at_the_sides_of_the_picture():
    script = script_game(3, HouseRules("spit"), FAULTLESS, sideways=True, rounds=1)
    referee, lines = refereed(HouseRules(), MeasuredScript.of(script), BOTH)
    assert (referee.house.game, set(referee.seats), score(script.calls, lines).misses) == ("spit", {LEFT, RIGHT}, ())


def test_stock_piles_that_were_taken_for_the_centre_give_way_to_it():
    table = Table("", find_out=BOTH, sides=False)
    for x, face in zip((-16, -8, 0, 8), (BACK, "3C", "8C", BACK), strict=True):
        table.show(x + 13j, face)
    table.wait(2)
    assert [top.code for top in table.score.tops] == ["3C", "8C"]
    table.stock(BOTTOM, "6C 3C 8C 4D 5D")
    table.stock(TOP, "3H 4H 5H 6H TS")
    table.show(table.side(0), BACK)
    table.show(table.side(1), BACK)
    table.wait(2)
    table.open("KH 9S", dealt=False)
    table.play("top TS 1", "bottom QD 0")
    assert [(call.game, [top.code for top in call.tops]) for call in table.calls("round_start")] == [
        ("spit", ["KH", "9S"])
    ]
    assert (table.verdicts(), table.accused(), table.score.cards_left) == (["legal"] * 2, [], {BOTTOM: 14, TOP: 14})


def test_a_pile_stays_in_the_row_while_fingers_are_on_its_new_top():
    table = Table("KH 9S 4D", find_out=BOTH)
    table.play("top - 0")
    table.play("bottom TD 1", "bottom 5C 2", after=0.4)
    assert {len(line.tops) for line in table.said("round_start")} == {3}


def test_the_third_seat_is_where_most_of_its_cards_come_from():
    table = Table("KH 9S 4D", players=3)
    table.play("left TD 1", "bottom QD 0", sure=1.5)
    assert LEFT in table.referee.seats
    table.play("right 5C 2", "right 6C 2", "left 7C 2", "right 8C 2", "top 9C 2")
    assert set(table.referee.seats) == {BOTTOM, TOP, RIGHT}
    assert LEFT not in {call.player for call in table.calls("play")}
    assert [call.player for call in table.calls("play")].count(RIGHT) == 3


def test_marked_seats_are_not_revised():
    table = Table("KH 9S 4D", players=3)
    table.tell(Framing(-2.0, seats=(BOTTOM, TOP, LEFT)))
    table.play("right 5C 2", "right 6C 2")
    assert set(table.referee.seats) == {BOTTOM, TOP, LEFT}


def test_gin_rummy_is_no_round():
    """One face-down stock, and one pile of discards beside it."""
    table = Table("", find_out=BOTH, sides=False)
    table.show(-5 + 0j, BACK)
    for discard in ("KH", "4S", "9D", "8C", "2H", "JS", "5D", "6C", "QH"):
        table.land(5 + 0j, discard, bearing=4j)
        table.wait(4)
    assert table.lines == []


def test_a_trick_beside_a_marker_is_no_round_of_spit():
    table = Table("", find_out=BOTH, sides=False)
    for at, card in ((-10j, "JOKER"), (0j, "AS"), (8j, "3C"), (-7 - 10j, "9S"), (-9 + 0j, "6D")):
        table.show(at, card)
        table.wait(4)
    assert table.lines == []


def test_baccarat_is_no_round():
    """Two hands of two or three cards side by side, dealt from a shoe and swept away."""
    table = Table("", find_out=BOTH, sides=False)
    table.show(32 - 8j, BACK)
    places = (-16 + 0j, 8 + 0j, -8 + 0j, 16 + 0j, -24 + 0j)
    for coup in ("KH 4S 9D 8C", "2H JS 5D 6C QH", "3C 3D TS 7H"):
        for at, card in zip(places, coup.split(), strict=False):
            table.show(at, BACK)
            table.wait(1)
            table.show(at, card)
        table.wait(5)
        for at in places:
            table.clear(at)
        table.wait(3)
    assert table.lines == []


def test_hands_of_speed_that_lie_face_up_on_the_table_are_no_stocks():
    table = Table("", find_out=("game", "players"))
    table.show(table.centre(1), None, -2)
    table.stock(TOP, "JS QD")
    table.stock(BOTTOM, "3S")
    table.open("5D 7H", dealt=False)
    table.play("top 8S 1", "bottom 6D 0", "bottom 9C 1")
    assert {call.game for call in table.said("round_start")} == {"speed"}


def test_a_reshuffle_with_open_hands_on_the_table_is_no_round_of_spit():
    table = Table(find_out=("game", "players"), side_pile=1)
    table.play("top QC 0", "bottom 8C 1", "top JC 0")
    table.flip("2D 4H")
    for end in (0, 1):
        table.clear(table.side(end))
    table.stock(TOP, "6S 6D 8H")
    table.stock(BOTTOM, "9H 9D")
    table.gather()
    for end in (0, 1):
        table.show(table.side(end), BACK)
    table.open("QC 4H", dealt=False)
    table.play("top KC 0", "bottom 5C 1", "top AC 0")
    assert [call.game for call in table.said("round_start")] == ["speed"]
    assert len(table.calls("reshuffle")) == 1


@pytest.mark.parametrize(("dealt", "pitch"), [(True, 14), (False, 11)])
def test_a_card_that_lands_between_two_piles_makes_no_third(dealt, pitch):
    table = Table("", find_out=BOTH, sides=False)
    left, right = complex(-pitch / 2), complex(pitch / 2)
    for at in (left - 11, right + 11, *[left, right] * dealt):
        table.show(at, BACK, -2)
    table.show(left, "KH")
    table.show(right, "9S")
    table.wait(1.5)
    for at, face in ((0.1, "5H"), (right, "TH"), (0.1, "6H"), (left, "QD"), (0.1, "7H"), (right, "JC"), (0.1, "8D")):
        table.wait(0.7)
        table.tell(PileEvent(1000 + round(10 * table.t), complex(at), table.t, reading(face), bearing=6j))
    assert {len(call.tops) for call in table.said("round_start")} == {2}


def test_a_reshuffled_row_is_taken_up_at_once_between_open_hands():
    table = Table(find_out=BOTH)
    for cards in ("5C 2D", "9C 6D", "KC TD", "4S 7H", "JS 2H"):
        table.flip(cards)
    table.gather()
    table.show(20j, "3C")
    table.show(-20j, "3D")
    table.open("8H 5S", dealt=False)
    table.wait(1.5)
    assert [top.code for top in table.score.tops] == ["8H", "5S"]


def test_a_stray_card_that_was_taken_for_a_third_pile_gives_way_once_play_goes_on_without_it():
    table = Table("KH 9S 4D", find_out=BOTH)
    table.wait(1.5)
    table.clear(table.centre(2))
    table.shed(TOP, 9)
    assert (table.referee.house.players, table.score.cards_left) == (2, {TOP: 11, BOTTOM: 20})


def test_cards_are_expected_where_they_were_dealt_and_then_where_the_piles_have_wandered():
    table = Table("")
    for pile in (0, 1):
        table.show(table.centre(pile), BACK)
    places, certain = table.referee.piles_to_follow
    assert (places[:2], certain) == ((table.centre(0), table.centre(1)), False)
    table.open("KH 9S")
    table.play(*(f"top {rank}C 0" for rank in "A23456789"), off=3j)
    places, certain = table.referee.piles_to_follow
    assert (places, certain) == (pytest.approx((table.centre(0) + 3j, table.centre(1)), abs=1), True)


@pytest.mark.parametrize(("away", "over"), [(20j, False), (0, True)])
def test_a_row_of_backs_is_the_next_deal_only_where_the_centre_piles_lay(away, over):
    table = Table()
    table.play("top QC 0", "bottom 8C 1")
    centre = table.referee.centres[0]
    table.wait(1)
    for place in (-1, 0, 1, 2):
        table.show(table.centre(place) + away, BACK)
    assert centre.over == over


def test_a_stray_face_in_the_row_after_a_reshuffle_brings_no_third_player():
    table = Table(find_out=BOTH)
    for cards in ("5C 2D", "9C 6D", "KC TD", "4S 7H", "JS 2H"):
        table.flip(cards)
    for end in (0, 1):
        table.clear(table.side(end))
    table.gather()
    for place in (-1, 3):
        table.show(table.centre(place), BACK)
    table.show(table.centre(2), "3C")
    table.open("8H 5S", dealt=False)
    table.wait(1.5)
    table.play("top 9C 0", "bottom 4C 1", "top TC 0", "bottom 3D 1")
    assert {len(call.tops) for call in table.said("round_start")} == {2}
