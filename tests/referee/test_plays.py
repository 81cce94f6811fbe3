import math
from dataclasses import replace

import pytest

from tablecam.calls.words import written
from tablecam.measurements import Gone, Shown, Sight, Trouble
from tablecam.rules.seats import Seat
from tests.referee.table import BOTTOM, TOP, Table, reading


@pytest.mark.parametrize(
    ("house", "plays", "verdicts"),
    [
        ({}, ["bottom AS 0", "top 2D 0", "top 2C 0"], ["legal", "legal", "illegal"]),
        ({}, ["top 5D 1", "bottom 6C 1"], ["illegal", "legal"]),
        ({"doubles": True}, ["top KS 0"], ["legal"]),
        ({"jokers": True}, ["top JOKER 0", "bottom 7C 0"], ["legal", "legal"]),
        ({}, ["top JOKER 0"], ["unsure house_rule"]),
        ({"runs": True}, ["top 3C 0"], ["legal run", "legal run", "legal"]),
        ({"runs": True}, ["top 6C 0"], ["illegal"]),
        ({"runs": True}, ["top KC 0"], ["illegal"]),
        ({}, ["top 5D:.6/TD:.3 1"], ["legal"]),
        ({}, ["top 5D:.98/TD:.02 1"], ["illegal"]),
        ({}, ["top 5D:.9/3D:.1 1"], ["illegal"]),
        ({}, ["top 5D:.5/3D:.5 1"], ["illegal"]),
        ({}, ["top 5D:.9/TD:.1 1"], ["unsure unread"]),
        ({}, ["top - 1", "bottom 4C 1", "top 5C 1"], ["unsure unread", "legal"]),
        ({}, ["top - 1", "bottom JC 1"], ["legal", "legal"]),
        ({}, ["top TD:.9 1", "bottom 4C 1"], ["legal", "illegal"]),
        ({}, ["top TD:.7/3D:.3 1", "bottom 4C 1"], ["legal", "unsure unread"]),
        ({}, ["top KH 1"], []),
        ({}, ["top KH 1", "bottom QC 1"], ["illegal", "legal"]),
        ({"decks": 2}, ["top KH 1"], ["illegal"]),
        ({}, ["? 5D 1"], ["unsure whose"]),
        ({}, ["left 5D 1"], ["unsure whose"]),
        ({}, ["top TD 1", "top TD 1"], ["legal"]),
        ({}, ["top 5D 1", "bottom 8C 1"], ["illegal", "unsure unseen"]),
        ({}, ["top KD 0"], ["unsure unread"]),
        ({}, ["top KS 0"], ["illegal"]),
        ({}, ["? TD 1", "top 8C 1"], ["legal", "illegal"]),
    ],
)
def test_verdicts(house, plays, verdicts):
    table = Table("KH 9S", **house)
    table.play(*plays)
    assert table.verdicts() == verdicts


@pytest.mark.parametrize(
    ("seen", "verdict"),
    [
        ({"unwatched": 1.0}, "unsure unseen"),
        ({"sure": 0.5}, "unsure whose"),
        ({"resting": 0.8}, "unsure held"),
        ({"from_side": 0.9}, "unsure maybe_flip"),
    ],
)
def test_a_misfit_with_more_to_it(seen, verdict):
    table = Table("KH 9S")
    table.play("top 5D 1", **seen)
    assert table.verdicts() == [verdict]


@pytest.mark.parametrize(
    ("seat", "after", "verdict"),
    [("bottom", 0.5, "illegal beaten"), ("bottom", 1.1, "illegal"), ("top", 0.5, "illegal")],
)
def test_a_lost_race_is_another_players_card_within_a_second(seat, after, verdict):
    table = Table("KH 9S")
    table.play("top TD 1")
    table.play(f"{seat} 8C 1", after=after)
    assert table.verdicts() == ["legal", verdict]


def test_a_card_that_is_covered_at_once_is_not_accused():
    table = Table("KH 9S")
    table.play("top 5D 1", resting=0.6)
    table.play("bottom TD 1", after=0.1)
    table.wait(2)
    assert table.accused() == []


@pytest.mark.parametrize(
    ("card", "pile", "verdict"), [("QD", 0, "legal"), ("TD", 1, "legal"), ("5D", 0, "illegal")], ids=str
)
def test_a_card_between_the_piles_was_played_on_the_one_that_it_fits(card, pile, verdict):
    table = Table("KH 9S")
    table.play(f"top {card} 0", off=4.8)
    assert [(call.pile, call.verdict) for call in table.calls("play")] == [(pile, verdict)]


def test_nobody_is_accused_for_taking_a_card_between_the_piles_for_the_other_top():
    table = Table("KH JS")
    table.play("top QD 0", off=4.8)
    table.play("bottom KC 1", "bottom AS 0")
    assert table.accused() == []


@pytest.mark.parametrize(("toucher", "verdicts"), [("top", ["unsure unseen"]), ("bottom", ["legal unseen", "legal"])])
def test_a_hand_on_one_pile_brought_no_card_there_if_it_was_laying_one_on_the_next(toucher, verdicts):
    table = Table("KH 9S")
    table.play("top TD 1")
    table.reach(Seat(toucher), pile=0, after=0)
    table.play("bottom JD 0", after=1)
    assert table.verdicts() == ["legal", *verdicts]


def test_a_fitting_card_is_called_at_once_and_a_misfit_only_when_let_go():
    table = Table("KH 9S")
    table.play("top TD 1", resting=0.6)
    assert table.lines[-1].verdict == "legal"
    misfit = table.play("top 4C 0", resting=0.6)
    table.wait(1)
    assert len(table.said("play")) == 1
    assert [line.verdict for line in table.tell(replace(misfit, resting=1.0))] == ["illegal"]


def test_a_card_that_only_hovered_is_withdrawn():
    table = Table("KH 9S")
    hover = table.play("top TD 1", resting=0.6)
    assert [line.type for line in table.tell(replace(hover, resting=0.01), Gone(hover.track, table.t))] == ["withdrawn"]
    assert table.score.cards_left[TOP] == 20


def test_a_better_reading_changes_the_call_under_its_id():
    table = Table("KH 9S")
    landed = table.play("top TD:.7 1", resting=0.6)
    table.tell(replace(landed, reading=reading("8D"), resting=1.0))
    assert [(line.id, line.card.code) for line in table.said("play")] == [(2, "TD"), (2, "8D")]


def test_the_next_card_settles_a_doubtful_one():
    table = Table("KH 9S")
    table.play("top TD:.5/8D:.45 1", "bottom 7C 1")
    assert [call.card.code for call in table.calls("play")] == ["8D", "7C"]


def test_a_take_back_restores_the_pile_and_the_count():
    table = Table("KH 9S")
    table.play("top 5D 1")
    table.lift(1)
    table.play("bottom 8C 1")
    assert table.verdicts() == ["illegal", "legal"]
    assert [(call.card.code, call.player) for call in table.calls("take_back")] == [("5D", TOP)]
    assert table.score.cards_left == {BOTTOM: 19, TOP: 20}


def test_a_run_goes_the_way_that_a_hand_allows_and_is_counted():
    table = Table("2H 9S", runs=True)
    table.play("top QD 0")
    assert [call.card.code for call in table.calls("play")] == ["A?", "K?", "QD"]
    assert table.score.cards_left[TOP] == 17


def test_what_looked_like_a_run_was_a_lost_race_if_it_goes_back():
    table = Table("KH 9S", runs=True)
    table.play("top TD 1", "bottom 8C 1", after=0.5)
    table.lift(1)
    assert table.verdicts() == ["legal", "illegal beaten"]


@pytest.mark.parametrize(("trouble", "verdict"), [(Trouble.FROZEN, "unseen"), (Trouble.POOR, "poor_picture")])
def test_nobody_is_accused_across_camera_trouble(trouble, verdict):
    table = Table("KH 9S")
    table.tell(Sight(0.2, trouble))
    table.tell(Sight(0.9, None))
    table.play("top 5D 1", "top 6D 1")
    assert table.verdicts() == [f"unsure {verdict}", "legal"]
    assert [call.reason for call in table.calls("camera")] == [trouble, None]


def test_a_hand_on_the_pile_may_have_brought_the_missing_card():
    table = Table("KH 9S")
    table.reach(BOTTOM, 1)
    table.play("top JD 1", after=0.7)
    assert table.verdicts() == ["legal unseen", "legal"]
    assert [(call.card.code, call.player) for call in table.calls("play")] == [("T?", BOTTOM), ("JD", TOP)]
    assert table.score.cards_left == {BOTTOM: 19, TOP: 19}


def test_a_pile_put_on_the_other_while_gathering_is_no_play():
    table = Table("KH 9S", decks=2)
    table.shed(TOP, 3)
    table.wait(0.5)
    table.clear(table.centre(0))
    table.play("top 3D 1")
    table.wait(0.5)
    table.clear(table.centre(1))
    assert len(table.calls("play")) == 3
    assert not table.accused()


@pytest.mark.parametrize(
    ("seat", "apart", "runs", "verdict"),
    [("top", 0.05, False, "illegal bundle"), ("top", 0.05, True, "legal"), ("top", 0.2, False, "legal"),
     ("bottom", 0.05, False, "legal")],
)  # fmt: skip
def test_two_cards_from_one_hand_at_once_are_a_bundle(seat, apart, runs, verdict):
    table = Table("KH 9S", runs=runs)
    table.play("top TD 1")
    table.play(f"{seat} JD 1", after=apart)
    assert table.verdicts() == ["legal", verdict]


def test_two_cards_that_show_at_once_are_no_bundle_if_the_first_may_have_lain_there_a_while():
    table = Table("KH 9S")
    table.play("top TD 1", unwatched=0.7)
    table.play("top JD 1", after=0.05)
    assert table.verdicts() == ["legal", "legal"]


def test_a_card_of_nobody_in_particular_is_called_so_and_puts_the_counts_in_doubt():
    table = Table("KH 9S")
    table.play("top TD 1")
    assert table.score.counts_sure
    table.play("? JD 1")
    call = table.calls("play")[-1]
    assert (written(call, {}), table.score.counts_sure) == ("J♦ was played on 10♦, not sure whose: legal", False)
    table.correct("amend", call, player=BOTTOM)
    assert (table.score.counts_sure, table.score.cards_left) == (True, {BOTTOM: 19, TOP: 19})


@pytest.mark.parametrize(
    ("speed", "after", "card", "verdict"),
    [(25, 1.6, "8C", "illegal beaten"), (25, 3.5, "8C", "unsure slowed"), (25, 2, "4C", "illegal"),
     (None, 0.5, "8C", "illegal beaten"), (None, 1.6, "8C", "unsure slowed"), (None, 1.6, "4C", "illegal")],
)  # fmt: skip
def test_a_race_is_timed_by_the_tables_seconds(speed, after, card, verdict):
    table = Table("KH 9S")
    table.play("top TD 1", speed=speed)
    table.play(f"bottom {card} 1", after=after, speed=speed)
    assert table.verdicts() == ["legal", verdict]


@pytest.mark.parametrize(("let_go", "verdicts"), [(4, ["legal", "illegal beaten"]), (0, ["legal", "unsure unread"])])
def test_a_card_that_was_covered_at_once_beats_the_next_if_it_was_seen_to_be_let_go(let_go, verdicts):
    table = Table()
    table.play("top QC 0", resting=0.8, let_go=let_go)
    table.play("bottom AD 0", after=0.4)
    assert table.verdicts() == verdicts


@pytest.mark.parametrize(("idle", "take_backs"), [(True, 0), (False, 1)])
def test_the_card_beneath_only_sticks_out_if_the_top_was_seen_again_after_the_hand(idle, take_backs):
    table, at = Table(), Table().centre(0)
    table.play("top QC 0")
    table.wait(1)
    table.show(at, "KH", table.t, table.hand("top", at, table.t - 0.3, table.t, idle=idle))
    table.wait(1)
    assert len(table.calls("take_back")) == take_backs


def test_nobody_is_accused_of_a_card_that_only_seemed_to_be_let_go():
    table = Table()
    table.play("top QC 0")
    table.play("bottom AD 0", after=0.6, resting=0.75, let_go=4)
    table.wait(2)
    assert table.accused() == []


def test_a_card_that_lies_on_the_very_edge_of_its_pile_is_played_on_it():
    table = Table("KH 9S")
    table.play("top QC 0", off=8.2j, let_go=4)
    table.play("bottom JD 0", off=4j)
    assert [call.card.code for call in table.calls("play")] == ["QC", "JD"]
    assert table.verdicts() == ["legal", "legal"]


def test_an_old_card_that_sticks_out_and_reads_badly_is_no_play():
    table = Table("KH 9S")
    table.play("top QC 0", "bottom JD 0", "top TS 0")
    table.wait(1)
    table.show(table.centre(0), "2C:.7/QC:.28", off=2)
    assert table.verdicts() == ["legal"] * 3


@pytest.mark.parametrize(("strength", "verdict"), [(4, "unsure unread"), (8, "illegal")])
def test_a_card_like_the_top_is_another_if_it_was_plainly_brought(strength, verdict):
    table = Table("KH 9S")
    table.play("top KD 0", sure=strength)
    assert table.verdicts() == [verdict]


def test_a_misfit_that_lies_beside_its_pile_is_no_sure_foul():
    table = Table("KH 9S")
    table.play("top 5C 0", off=7.8j, resting=0.9997, let_go=1)
    table.wait(2)
    assert not table.accused()


def test_a_card_does_not_go_back_in_the_moment_that_it_lands():
    table = Table("KH 9S")
    table.play("top 5C 0")
    table.lift(0, after=0.05)
    table.play("bottom 6D 0", after=0.7)
    assert not table.calls("take_back")


def test_a_glimpse_of_the_card_beneath_does_not_take_back_one_that_fits():
    table = Table("KH 9S")
    table.play("top TD 1")
    table.wait(2)
    table.tell(Shown(99, table.centre(1) + 1, table.t, reading("9S"), resting=0.5))
    table.play("bottom 8C 1", after=0.25)
    assert not table.calls("take_back")


def test_a_card_keeps_its_call_when_a_later_sight_of_it_turns_out_the_better():
    table = Table("KH 9S")
    first = table.play("top 5C 0")
    table.wait(0.3)
    table.tell(replace(first, resting=0.01), replace(first, track=99, since=table.t))
    assert [line.t for line in table.said("play")] == [1.2, 1.5]
    assert (len({line.id for line in table.said("play")}), table.said("withdrawn")) == (1, [])


def test_a_card_that_is_gone_again_at_once_and_leaves_bare_table_was_only_held():
    table = Table("KH 9S")
    table.wait(1)
    table.tell(Shown(99, table.centre(0) + 6j, table.t, reading("5C"), resting=0.98, bearing=-3j, let_go=2))
    table.wait(0.5)
    table.tell(Gone(99, table.t - 0.35, bare=True))
    table.wait(2)
    assert (table.calls("play"), table.accused()) == ([], [])


@pytest.mark.parametrize(("elsewhere", "played"), [("QC", "QH"), ("QH", "QC")])
def test_of_two_cards_at_one_pile_the_one_that_shows_elsewhere_was_only_held(elsewhere, played):
    table, at = Table("KH 9S"), Table().centre(0)
    table.wait(1)
    table.tell(Shown(97, at, table.t, reading("QH"), 0.6, -4j), Shown(98, at + 1j, 1.1, reading("QC"), 0.6, 4j))
    table.wait(0.6)
    table.tell(Shown(99, at + 14j, table.t, reading(elsewhere), resting=0.1))
    table.wait(2)
    assert [call.card.code for call in table.calls("play")] == [played]


@pytest.mark.parametrize("let_go", [0, 1.5, 3, 4.5])
def test_a_misfit_that_is_settling_is_not_called_hard_to_read_on_its_way_to_a_foul(let_go):
    table = Table()
    card = table.play("top 8C 0", resting=0.5, let_go=let_go)
    for odds in range(1, 9):
        table.tell(replace(card, resting=1 / (1 + math.exp(-odds))))
    assert [line.verdict for line in table.lines if line.type == "play"] == ["illegal"]


@pytest.mark.parametrize(("top", "accused"), [("QC:.95/4C:.04", []), ("QC:.99", [TOP])])
def test_nobody_is_accused_of_a_card_that_fits_the_second_reading_of_the_top(top, accused):
    table = Table("KH 9S")
    table.flip(f"{top} 2D")
    table.play("top 5H 0")
    table.wait(2)
    assert table.accused() == accused
