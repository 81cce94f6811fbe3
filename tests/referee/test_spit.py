import pytest

from tablecam.calls.schema import Call
from tablecam.measurements import TOWARDS
from tablecam.simulate.perfect import PITCH
from tablecam.words.errors import BadInputError
from tests.referee.table import BOTTOM, TOP, Table


def spit(bottom="3C 4C 5C 6C 3D", top="3H 4H 5H 6H 3S", **house):
    table = Table("", game="spit", **house)
    deal(table, "KH 9S", bottom, top)
    return table


def deal(table, tops, bottom="7C 7D 7S", top="7H JH"):
    table.stock(BOTTOM, bottom)
    table.stock(TOP, top)
    table.open(tops, dealt=False)
    if len(tops.split()) == 1:
        table.wait(3.1)


def clear(table, seat):
    table.stock(seat, "", face_down=1)
    table.shed(seat, table.score.cards_left[seat])
    table.stock(seat, "")


@pytest.mark.parametrize(
    ("top", "face_down", "stalled"), [("3H 4H", 0, True), ("3H TH", 0, False), ("3H", 1, False), ("3H -", 0, False)]
)
def test_a_stall_is_computed_from_the_stocks(top, face_down, stalled):
    table = spit()
    table.stock(TOP, top, face_down)
    table.wait(2.5)
    assert table.score.stalled == stalled


@pytest.mark.parametrize(("after", "missed"), [(2, [(BOTTOM, "8C", "9S")]), (1, [])])
def test_a_top_that_fitted_for_a_while_until_the_opponent_played_there_is_a_missed_chance(after, missed):
    table = spit(bottom="8C 4C 5C")
    table.play("top TH 1", after=after)
    table.wait(0.5)
    table.stock(BOTTOM, "", face_down=1)
    clear(table, TOP)
    table.slap(TOP)
    table.wait(1)
    [won] = table.calls("round_won")
    assert [(each.player, each.card.code, each.on.code) for each in won.missed] == missed
    assert Call.from_json(won.to_json()).missed == won.missed


def test_a_rule_of_speed_cannot_be_turned_on():
    with pytest.raises(BadInputError, match="rule of Speed"):
        spit().correct("rule", option="--runs")


def test_a_stock_that_still_shows_the_played_card_is_stale():
    table = spit(top="TH 4H")
    table.play("top TH 1", after=0.5)
    table.wait(5)
    assert not table.said("stall")


def test_a_flip_while_a_top_fits_is_its_owners_foul():
    table = spit(top="3H QH")
    table.flip("7D 7S")
    table.wait(2)
    assert [(call.player, call.card.code, call.on.code) for call in table.calls("foul")] == [(TOP, "QH", "KH")]


def test_a_missed_play_is_not_held_against_the_next_flip():
    table = spit(top="TH 8H")
    table.wait(1)
    table.stock(TOP, "8H")
    table.flip("7D 7S")
    table.wait(2)
    assert not table.accused()


@pytest.mark.parametrize(("stays", "fouls"), [(3, 1), (1, 0)])
def test_a_sixth_stock_pile_is_a_foul_if_it_stays(stays, fouls):
    table = spit(top="TH 4H")
    table.play("top TH 1")
    table.wait(0.5)
    table.stock(TOP, "2H 3H 4H 5H 6H 7H")
    table.wait(stays)
    table.stock(TOP, "2H 3H 4H 5H 6H")
    assert [call.reason for call in table.said("foul")] == ["sixth_pile"] * fouls


@pytest.mark.parametrize(("before", "fouls"), [("2H 3H 4H 5H", 1), ("2H 3H 4H", 0)])
def test_a_back_is_a_stock_pile_only_where_a_face_has_lain(before, fouls):
    table = spit(top=f"TH {before}")
    table.play("top TH 1")
    table.wait(0.5)
    table.stock(TOP, "6H 2H 3H 4H", face_down=1)
    table.wait(0.5)
    table.show(PITCH * (1.3 * TOWARDS[TOP] + 2.4), "5H")
    table.wait(3)
    assert [call.reason for call in table.said("foul")] == ["sixth_pile"] * fouls


def test_the_stock_tells_whose_card_it_was_and_that_it_was_no_flip():
    table = spit(top="TH 4H")
    table.play("? TH 1", after=4, flipped=2)
    assert [call.player for call in table.calls("play")] == [TOP]


@pytest.mark.parametrize(("slapper", "stock", "spit_cards"), [(TOP, 11, 0), (BOTTOM, 15, 10)])
def test_whoever_slaps_first_takes_that_pile_into_the_next_round(slapper, stock, spit_cards):
    table = spit()
    clear(table, TOP)
    table.slap(slapper, pile=1)
    table.gather()
    won = table.calls("round_won")[0]
    assert (won.player, won.pile, won.taken_by) == (TOP, 1, slapper)
    deal(table, "4D" if slapper == TOP else "4D 8D")
    assert (table.score.cards_left[TOP], table.score.side_piles[1]) == (stock, spit_cards)


@pytest.mark.parametrize(("first", "champion"), [(TOP, TOP), (BOTTOM, None)])
def test_only_the_short_handed_player_can_end_the_game(first, champion):
    table = spit()
    clear(table, TOP)
    table.slap(TOP, pile=1)
    table.gather()
    deal(table, "4D")
    clear(table, first)
    table.wait(4)
    assert (table.score.round_winner, table.calls("round_won")[-1].no_cards) == (first, champion is not None)


@pytest.mark.parametrize(("shed", "winner"), [(1, TOP), (0, None)])
def test_with_no_spit_cards_left_fewer_stock_cards_win(shed, winner):
    table = spit()
    table.shed(TOP, shed, pile=1)
    table.stock(TOP, "3H")
    for _ in range(5):
        table.flip("9? 9?")
        table.flip("K? K?")
    table.clear(table.side(0))
    table.clear(table.side(1))
    table.wait(7)
    assert table.wins() == [(winner, False)]


def test_a_player_who_flips_alone_keeps_to_one_pile():
    table = spit(bottom="7C", top="7H")
    table.play("top TD 1", "top JD 1", "top QD 1", "top KD 1", "top AD 1", "top 2D 1")
    table.stock(TOP, "", face_down=1)
    table.shed(TOP, 9)
    table.stock(TOP, "")
    table.slap(TOP, pile=1)
    table.gather()
    deal(table, "KC KS")
    table.stock(TOP, "7H")
    assert table.score.side_piles == (19, 1)
    table.flip("3? 3?")
    table.clear(table.side(1))
    for cards in ("K? .", "3? .", ". K?"):
        table.flip(cards)
    table.wait(2)
    assert [(call.player, call.reason) for call in table.said("foul")] == [(BOTTOM, "wrong_pile")]


def test_a_faint_slap_is_first_though_it_comes_back_to_gather():
    table = spit()
    clear(table, TOP)
    table.slap(TOP, after=0.3, chance=0.5)
    table.slap(BOTTOM, 1, after=1.5)
    table.slap(TOP, 1, after=1.5)
    table.gather(after=0.3)
    assert [(call.player, call.taken_by, call.pile) for call in table.calls("round_won")] == [(TOP, TOP, 0)]


@pytest.mark.parametrize(("stale", "holds"), [(True, False), (False, True)])
def test_a_card_that_was_played_is_in_no_stock_though_it_still_seems_to_lie_there(stale, holds):
    table = spit(top="QH")
    table.play("top QH 0" if stale else "bottom QC 0")
    game = table.referee._rounds[0].state
    stock = game.centre.before(TOP, table.t)
    assert (len(stock), game.holds(stock, stock)) == (1, holds)


def test_a_foul_that_went_back_to_its_stock_is_in_that_stock():
    table = spit(top="5H")
    table.play("top 5H 0")
    table.lift(0)
    game = table.referee._rounds[0].state
    stock = game.centre.before(TOP, table.t)
    assert (len(stock), game.holds(stock, stock)) == (1, True)
