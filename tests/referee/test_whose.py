"""Whose a card is, where its own bearing does not say."""

import cmath
import json
import math

import pytest

from tablecam.measurements import TOWARDS, Framing
from tablecam.referee import journal
from tablecam.rules.cards import Card
from tests.referee.table import BOTTOM, LEFT, RIGHT, TOP, Table


def players(table):
    return [call.player for call in table.calls("play")]


@pytest.mark.parametrize(("apart", "player"), [(0.1, BOTTOM), (0.8, None)])
def test_of_two_cards_that_land_at_once_one_is_the_other_players(apart, player):
    table = Table()
    table.play("? QC 0")
    table.play("top 8C 1", after=apart)
    assert players(table) == [player, TOP]


def test_a_card_that_was_hidden_as_it_landed_is_its_who_was_seen_bringing_it():
    table = Table()
    table.play("top QC 0", resting=0.05)
    table.wait(0.8)
    table.show(table.centre(0), "QC", bearing=0.5 * TOWARDS[BOTTOM], speed=50)
    assert players(table) == [TOP]


def test_players_who_all_reach_in_from_one_side_are_told_apart():
    table, seats = Table("KH 9S 5D 2C", players=4), [BOTTOM, TOP, RIGHT, LEFT] * 5
    for number, seat in enumerate(seats):
        table.wait(1)
        askew = cmath.rect(4, 0.7 if number >= 8 else 0.5) * TOWARDS[seat]
        table.show(table.centre(1), Card((9 + number) % 13 + 1).code, bearing=askew, speed=100)
    assert players(table) == seats


@pytest.mark.parametrize(("turned", "kind"), [(4, "flip"), (0, "play")])
def test_fitting_cards_after_a_pause_are_flips_if_they_were_seen_to_be_turned(turned, kind):
    table = Table()
    table.play("top QC 0")
    table.play("top JC 0", after=2.2, from_side=0.6, turned=turned)
    table.play("bottom 8C 1", after=0.4, from_side=0.6, turned=turned)
    table.wait(2)
    assert [call.type for call in table.referee.calls if call.card and call.t > 2] == [kind, kind]


def test_one_hand_at_both_tops_of_a_wide_pile_excuses_no_foul():
    table = Table()
    table.play("top QC 0")
    table.wait(1)
    table.tell(table.hand(BOTTOM, table.centre(0) + 3, table.t, table.t + 0.4))
    table.play("bottom 7C 0", after=0.3)
    assert table.verdicts() == ["legal", "illegal"]


def test_thirty_nine_cards_put_somebody_out_though_it_is_unsure_whose_each_was():
    table = Table()
    for number in range(38):
        table.play(f"{[TOP, BOTTOM][number % 2]} {Card(number % 13 + 1).code} 0", after=0.6, sure=0.8)
    table.wait(1)
    table.shed(TOP, 1)
    table.slap(TOP)
    table.wait(6)
    assert table.wins() == [(TOP, True)]


def test_a_recording_that_begins_in_mid_round_is_not_prompted_before_its_pace_is_known():
    table = Table(fresh=False)
    table.wait(6)
    assert not table.said("stall")
    table.wait(4)
    assert table.said("stall")


@pytest.mark.parametrize(("degrees", "accused"), [(10, [TOP]), (80, [])])
def test_nobody_is_accused_of_a_card_that_came_from_where_nobody_was_thought_to_sit(degrees, accused):
    table = Table()
    table.wait(1)
    table.show(0.6 * table.centre(0), "5C", bearing=cmath.rect(8, math.radians(degrees)) * TOWARDS[TOP], speed=80)
    table.wait(2)
    assert table.accused() == accused


@pytest.mark.parametrize(("aspect", "seats"), [(16 / 9, {TOP, BOTTOM}), (1, {LEFT, RIGHT}), (9 / 16, {LEFT, RIGHT})])
def test_players_are_named_for_the_edge_of_the_picture_that_lies_their_way(aspect, seats):
    table, turn = Table(), cmath.rect(1, math.radians(52))
    table.tell(Framing(-2.0, turn, 1j * turn, aspect=aspect))
    assert set(table.referee.seats) == seats


@pytest.mark.parametrize(("bearing", "player", "late"), [(0j, TOP, 0), (3 * TOWARDS[BOTTOM], BOTTOM, 2)])
def test_a_card_that_shows_as_a_waiting_hand_leaves_is_that_hands_unless_it_came_another_way(bearing, player, late):
    table, at = Table(), Table().centre(0)
    table.wait(3)
    table.show(at, "QC", table.t, table.hand(TOP, at, 1, 3), bearing=bearing, unwatched=2, speed=80)
    assert [(call.player, call.t) for call in table.calls("play")] == [(player, 1 + late)]


def test_a_row_on_a_diagonal_that_is_dealt_again_a_little_turned_keeps_the_seats_and_the_score():
    table, turn = Table(best_of=3), cmath.rect(1, math.radians(42))
    table.tell(Framing(-2.0, turn, 1j * turn))
    table.win(TOP)
    table.gather()
    turn *= cmath.rect(1, math.radians(8))
    table.tell(Framing(-2.0, turn, 1j * turn))
    table.open("KH 9S")
    table.win(TOP)
    assert [call.player for call in table.calls("round_won")] == [TOP, TOP]


def test_players_round_a_corner_keep_their_seats_from_the_first_card_of_the_next_round():
    table = Table(best_of=3)
    for _ in range(10):
        table.shed(RIGHT, 1)
        table.shed(TOP, 1, pile=1)
    table.win(RIGHT)
    table.gather()
    table.open("KH 9S")
    table.wait(1)
    assert (table.score.round, set(table.score.cards_left)) == (2, {TOP, RIGHT})


def people_at(*hours):
    """The picture's rim, with somebody at each of these hours of the clock."""
    return tuple(float(any(abs((sector / 2 + 3 - hour + 6) % 12 - 6) <= 0.5 for hour in hours)) for sector in range(24))


@pytest.mark.parametrize(
    ("foreshortening", "hour", "seat"), [(0.5, 3.5, RIGHT), (0.5, 8.5, LEFT), (0.5, 6, BOTTOM), (1, 3.5, BOTTOM)]
)
def test_whoever_makes_way_for_a_low_camera_is_named_for_where_they_show(foreshortening, hour, seat):
    table = Table()
    table.tell(Framing(-2.0, 1 + 0j, foreshortening * 1j, rim=people_at(12, hour)))
    table.play("top QC 0", "bottom 8C 1")
    assert players(table) == [TOP, seat]


def test_a_record_keeps_where_people_showed():
    framing = Framing(0.0, rim=people_at(12, 4))
    assert journal.from_json(json.loads(json.dumps(journal.to_json(framing)))) == framing


def test_a_card_that_was_held_ready_is_dated_from_when_it_lay_and_not_from_when_its_hand_came():
    table, at = Table(), Table().centre(0)
    table.wait(1.5)
    table.show(at + 4j, "QC", resting=0.05, let_go=-3)
    table.wait(1.5)
    table.show(at, "QC", table.t, table.hand(TOP, at, 1, 3), unwatched=2, speed=80)
    assert [call.t for call in table.calls("play")] == [3]


def test_a_mirror_that_is_found_in_mid_round_swaps_the_names_of_left_and_right():
    table = Table("KH 9S 5D", players=3)
    table.play("top QC 0", "right 4C 2", "bottom 8C 1", "right JC 0", "right 3C 2")
    table.tell(Framing(-2.0, right=-1))
    table.play("right TC 0")
    said = [(call.player, call.pile, call.verdict) for call in table.calls("play")]
    seats, piles = [TOP, LEFT, BOTTOM, LEFT, LEFT, LEFT], [2, 0, 1, 2, 0, 2]
    assert said == [(seat, pile, "legal") for seat, pile in zip(seats, piles, strict=True)]


def test_a_card_is_not_dated_from_before_another_that_lay_in_its_place():
    table, at = Table(), Table().centre(0)
    table.wait(1.1)
    table.show(at, "QC", table.t, table.hand(TOP, at, 1, 2.9), bearing=6 * TOWARDS[TOP], speed=80)
    table.wait(1.9)
    table.show(at, "KD", unwatched=2, bearing=TOWARDS[BOTTOM], speed=80)
    assert [(call.card.code, call.verdict) for call in table.calls("play")] == [("QC", "legal"), ("KD", "legal")]


def test_a_blurred_sight_of_a_foul_as_it_comes_is_no_card_for_it_to_fit_on():
    table, way = Table(), 7 * TOWARDS[TOP]
    table.wait(1)
    table.show(table.centre(1), "QC:.97", bearing=way, speed=100, resting=0.12, let_go=-3)
    table.wait(0.05)
    table.show(table.centre(1), "JD", bearing=way, speed=100)
    assert table.verdicts() == ["illegal"]


def test_a_card_from_between_two_neighbours_is_the_nearer_ones():
    table = Table("KH 9S 5D 2C", players=4)
    table.wait(1)
    table.show(table.centre(1), "8C", bearing=cmath.rect(2, math.radians(20)) * TOWARDS[TOP], speed=80)
    assert players(table) == [TOP]


def test_a_card_that_loses_a_dead_heat_is_not_put_down_to_the_hand_that_won_it():
    table = Table()
    table.play("top QD 0", resting=0.12, sure=5)
    table.play("top QS 0", after=0.05, sure=1.6)
    table.lift(0)
    table.wait(2)
    assert {call.card.code: call.player for call in table.calls("play")} == {"QD": TOP, "QS": None}
    assert table.accused() == []


def test_the_unseen_winner_of_a_dead_heat_is_no_foul_when_the_loser_goes_back():
    table = Table()
    table.play("top QS 0", sure=1)
    table.play("bottom QD 0", after=0.9)
    table.wait(2)
    assert table.accused() == []


@pytest.mark.parametrize(("unwatched", "glimpsed"), [(4, False), (0.1, True)])
def test_a_card_under_a_resting_hand_came_with_it_whenever_the_old_top_was_last_seen(unwatched, glimpsed):
    table, at = Table(), Table().centre(0)
    table.wait(2)
    if glimpsed:
        table.show(at + 5 * TOWARDS[TOP], "QC", resting=0.05, bearing=4 * TOWARDS[TOP], let_go=-3)
    table.wait(2.5)
    table.show(at, "QC", table.t, table.hand(TOP, at, 2, 4.5), unwatched=unwatched, speed=80)
    assert [(call.player, call.t) for call in table.calls("play")] == [(TOP, 2)]


def test_a_card_that_an_arm_hid_as_it_landed_is_dated_from_its_glimpse():
    table, at = Table(), Table().centre(0)
    table.wait(1)
    table.show(at + 5 * TOWARDS[TOP], "QC", resting=0.05, bearing=4 * TOWARDS[TOP], let_go=-3)
    table.wait(2)
    table.show(at, "QC", unwatched=2, speed=80)
    assert [(call.player, call.t) for call in table.calls("play")] == [(TOP, 1)]


def test_a_card_that_is_plainly_brought_by_a_waiting_hand_is_dated_from_then():
    table, at = Table(), Table().centre(0)
    table.wait(3)
    table.show(at, "QC", table.t, table.hand(TOP, at, 1, 3), bearing=6 * TOWARDS[TOP], unwatched=2, speed=80)
    assert [call.t for call in table.calls("play")] == [3]


def test_a_card_that_was_held_ready_for_seconds_is_its_who_was_seen_with_it():
    table = Table()
    table.play("top QC 0", resting=0.05, let_go=-4)
    table.wait(2.5)
    table.show(table.centre(0), "QC", bearing=0.8 * TOWARDS[BOTTOM], speed=50)
    assert players(table) == [TOP]


@pytest.mark.parametrize(("carried", "accused"), [("QS", []), ("4S", [TOP])])
def test_a_top_that_is_seen_being_carried_off_was_not_played_on(carried, accused):
    table = Table()
    table.play("top QS 0", sure=4)
    table.wait(1.2)
    table.show(table.centre(0) + 12 * TOWARDS[TOP], carried, resting=0.02)
    table.play("top QD 0", after=0.05)
    table.wait(2)
    assert table.accused() == accused


def test_the_time_for_which_a_hand_lay_on_a_card_is_no_stall():
    table, at = Table(), Table().centre(0)
    table.wait(4.5)
    table.show(at, "QC", table.t, table.hand(TOP, at, 0.5, 4.5), unwatched=4, speed=80)
    table.play("top JC 0", after=0.3, from_side=0.6, turned=2)
    table.play("bottom 8C 1", after=0.2, from_side=0.6)
    assert table.verdicts() == ["legal"] * 3
