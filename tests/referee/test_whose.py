"""Who sits where, and whose a card is."""

import cmath
import json
import math
import random

import pytest

from tablecam.measurements import TOWARDS, Framing, PileEvent, dot
from tablecam.referee import serialisation
from tablecam.referee.layout import Layout
from tablecam.referee.seating import NOBODY, Seating
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tests.referee.table import BOTTOM, LEFT, RIGHT, TOP, Table


def players(table):
    return [call.player for call in table.calls("play")]


@pytest.mark.parametrize(("apart", "player"), [(0.1, BOTTOM), (0.8, None)])
def test_of_two_cards_that_land_at_once_one_is_the_other_players(apart, player):
    table = Table()
    table.play("? QC 0")
    table.play("top 8C 1", after=apart)
    assert players(table) == [player, TOP]


def test_players_who_all_reach_in_from_one_side_are_told_apart():
    table, seats = Table("KH 9S 5D 2C", players=4), [BOTTOM, TOP, RIGHT, LEFT] * 5
    for number, seat in enumerate(seats):
        table.wait(1)
        askew = cmath.rect(4, 0.7 if number >= 8 else 0.5) * TOWARDS[seat]
        table.land(table.centre(1), Card((9 + number) % 13 + 1).code, bearing=askew, speed=100)
    assert players(table) == seats


@pytest.mark.parametrize(("turned", "kind"), [(4, "flip"), (-3, "play")])
def test_fitting_cards_after_a_pause_are_flips_if_they_were_seen_to_be_turned(turned, kind):
    table = Table()
    table.play("top QC 0")
    table.play("top JC 0", after=2.2, flipped=turned)
    table.play("bottom 8C 1", after=0.4, flipped=turned)
    table.wait(2)
    assert [call.type for call in table.referee.calls if call.card and call.t > 2] == [kind, kind]


def test_thirty_nine_cards_put_somebody_out_though_it_is_unsure_whose_each_was():
    table = Table()
    for number in range(38):
        table.play(f"{[TOP, BOTTOM][number % 2]} {Card(number % 13 + 1).code} 0", after=0.6, sure=0.45)
    table.wait(1)
    table.shed(TOP, 1)
    table.slap(TOP)
    table.wait(6)
    assert table.wins() == [(TOP, True)]


def test_among_three_a_card_that_is_not_one_players_is_anothers():
    """Two are within one card of being out but for that card, so one of them is, and only the last card tells who."""
    table = Table("KH 9S 5D", players=3)
    table.wait(1)
    table.land(table.centre(1), "8C", bearing=6 * (TOWARDS[TOP] + TOWARDS[RIGHT]) / abs(1 + 1j), speed=100)
    for seat, pile in [(TOP, 0), (BOTTOM, 1), (RIGHT, 2)] * 11 + [(TOP, 0)]:
        table.shed(seat, 1, pile)
    table.shed(BOTTOM, 1, 1, after=1.5)
    table.shed(RIGHT, 1, 2, after=1.5)
    table.wait(4)
    table.finish()
    game = table.referee._rounds[0].state
    assert game._nobody_out < 0.05
    assert table.wins() == [(RIGHT, False)]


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
    table.land(0.6 * table.centre(0), "5C", bearing=cmath.rect(8, math.radians(degrees)) * TOWARDS[TOP], speed=80)
    table.wait(2)
    assert table.accused() == accused


@pytest.mark.parametrize(("aspect", "seats"), [(16 / 9, {TOP, BOTTOM}), (1, {LEFT, RIGHT}), (9 / 16, {LEFT, RIGHT})])
def test_players_are_named_for_the_edge_of_the_picture_that_lies_their_way(aspect, seats):
    table, turn = Table(), cmath.rect(1, math.radians(52))
    table.tell(Framing(-2.0, turn, 1j * turn, aspect=aspect))
    assert set(table.referee.seats) == seats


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


@pytest.mark.parametrize(
    ("lean", "degrees", "seat"), [(2j, -30, RIGHT), (2j, 30, LEFT), (2j, 0, BOTTOM), (0.3j, 30, BOTTOM)]
)
def test_whoever_makes_way_for_a_low_camera_is_named_for_where_their_cards_come_from(lean, degrees, seat):
    table = Table()
    table.tell(Framing(-2.0, 1 + 0j, 1j / abs(1 + lean), aspect=16 / 9, lean=lean))
    table.play("top QC 0")
    table.wait(1)
    table.land(table.centre(1), "8C", bearing=cmath.rect(6, math.radians(degrees)) * TOWARDS[BOTTOM])
    table.play("top JC 0")
    assert players(table) == [TOP, seat, TOP]


def test_a_record_keeps_where_the_camera_stood():
    framing = Framing(0.0, lean=0.5 + 1j)
    assert serialisation.from_json(json.loads(json.dumps(serialisation.to_json(framing)))) == framing


def test_a_mirror_that_is_found_in_mid_round_swaps_the_names_of_left_and_right():
    table = Table("KH 9S 5D", players=3)
    table.play("top QC 0", "right 4C 2", "bottom 8C 1", "right JC 0", "right 3C 2")
    table.tell(Framing(-2.0, right=-1))
    table.play("right TC 0")
    said = [(call.player, call.pile, call.verdict) for call in table.calls("play")]
    seats, piles = [TOP, LEFT, BOTTOM, LEFT, LEFT, LEFT], [2, 0, 1, 2, 0, 2]
    assert said == [(seat, pile, "legal") for seat, pile in zip(seats, piles, strict=True)]


def test_a_card_from_between_two_neighbours_is_the_nearer_ones():
    table = Table("KH 9S 5D 2C", players=4)
    table.wait(1)
    table.land(table.centre(1), "8C", bearing=cmath.rect(2, math.radians(20)) * TOWARDS[TOP], speed=80)
    assert players(table) == [TOP]


def test_a_card_that_loses_a_dead_heat_is_not_put_down_to_the_hand_that_won_it():
    table = Table()
    table.play("top QD 0", laid=0.6, sure=5)
    table.play("top QS 0", after=0.05, sure=0.8)
    table.lift(0)
    table.wait(2)
    assert {call.card.code: call.player for call in table.calls("play")} == {"QD": TOP, "QS": None}
    assert table.accused() == []


def test_the_unseen_winner_of_a_dead_heat_is_no_foul_when_the_loser_goes_back():
    table = Table()
    table.play("top QS 0", sure=1, unseen=0.3)
    table.play("bottom QD 0", after=0.9, laid=0.02, taken=1)
    table.wait(2)
    assert table.accused() == []


@pytest.mark.parametrize(("taken", "accused"), [(1, []), (0, [TOP])])
def test_a_top_that_is_seen_being_carried_off_was_not_played_on(taken, accused):
    table = Table()
    table.play("top QS 0")
    table.play("top QD 0", taken=taken)
    table.wait(2)
    assert table.accused() == accused


def test_the_time_for_which_a_hand_lay_on_a_card_is_no_stall():
    table = Table()
    table.reach(seconds=4)
    table.land(table.centre(0), "QC", 0.5, bearing=5 * TOWARDS[TOP])
    table.play("top JC 0", "bottom 8C 1", after=0.3, flipped=-2)
    assert (table.verdicts(), table.said("stall")) == (["legal"] * 3, [])


@pytest.mark.parametrize(("taker", "verdict"), [(TOP, "illegal"), (BOTTOM, "unsure whose")])
def test_the_hand_that_takes_a_misfit_back_tells_whose_it_was(taker, verdict):
    table = Table()
    table.play("top 5D 1", sure=0.6)
    assert table.verdicts() == ["unsure whose"]
    table.land(table.centre(1), "9S", laid=0, taken=1, bearing=5 * TOWARDS[taker])
    assert table.verdicts() == [verdict]


def test_a_low_camera_changes_the_name_of_a_chair_but_not_whose_a_card_is():
    def whose(lean):
        table = Table("KH 9S 5D 2C", players=4)
        table.tell(Framing(-2.0, lean=lean))
        for number, way in enumerate([1j, -1j, 1, -1] * 3):
            table.wait(1)
            table.land(table.centre(1), Card((9 + number) % 13 + 1).code, bearing=2.5 * way, speed=100)
        return sorted(table.referee.centres[0].observations[-4].whose.values())

    assert whose(cmath.rect(1.5, 1.1)) == pytest.approx(whose(0j))


@pytest.mark.parametrize("seed", range(8))
def test_players_at_the_ends_of_a_row_do_not_get_each_others_names(seed):
    """Either chair could move to either end, so the slightest thing decides which does."""
    dice, layout = random.Random(seed), Layout(HouseRules(), (-5, 5), 1, (None, None), 0)
    ways = [dice.gauss(math.pi * (number % 2), 0.3) for number in range(16)]
    cards = [PileEvent(number, -5, number, None, bearing=cmath.rect(8, way)) for number, way in enumerate(ways)]
    for count in range(4, len(cards)):
        chairs = Seating.found(layout, Framing(0), cards[:count], [], NOBODY).chairs
        assert sum(dot(chair, TOWARDS[seat]) for seat, chair in chairs.items()) > 0
