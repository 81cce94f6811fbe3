from dataclasses import replace

import pytest

from tablecam.calls.words import written
from tablecam.measurements import TOWARDS, Retracted, Sight, Trouble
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
        ({}, ["top 5D:.98/TD:.02 1"], ["unsure unread"]),
        ({}, ["top 5D:.98/3D:.02 1"], ["illegal"]),
        ({}, ["top 5D:.9/3D:.1 1"], ["illegal"]),
        ({}, ["top 5D:.5/3D:.5 1"], ["illegal"]),
        ({}, ["top 5D:.9/TD:.1 1"], ["legal"]),
        ({}, ["top - 1", "bottom 4C 1", "top 5C 1"], ["unsure unread", "unsure unread", "legal"]),
        ({}, ["top - 1", "bottom JC 1"], ["legal", "legal"]),
        ({}, ["top TD:.9 1", "bottom 4C 1"], ["legal", "illegal"]),
        ({}, ["top TD:.7/3D:.3 1", "bottom 4C 1"], ["unsure unread", "unsure unread"]),
        ({}, ["top KH 1"], []),
        ({}, ["top KH 1", "bottom QC 1"], ["illegal", "legal"]),
        ({"decks": 2}, ["top KH 1"], ["illegal"]),
        ({}, ["? 5D 1"], ["unsure whose"]),
        ({}, ["left 5D 1"], ["unsure whose"]),
        ({}, ["top TD 1", "top TD 1"], ["legal"]),
        ({}, ["top 5D 1", "bottom 8C 1"], ["illegal", "unsure unseen"]),
        ({}, ["top KD 0"], ["illegal"]),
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
        ({"unseen": 1.0}, "unsure unseen"),
        ({"sure": 0.3}, "unsure whose"),
        ({"laid": 0.5}, "unsure held"),
        ({"flipped": 1}, "unsure maybe_flip"),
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
    table.play("top 5D 1", laid=0.2)
    table.play("bottom TD 1", after=0.1)
    table.wait(2)
    assert table.accused() == []


@pytest.mark.parametrize(
    ("card", "pile", "verdict"), [("QD", 0, "legal"), ("TD", 1, "legal"), ("5D", 0, "illegal")], ids=str
)
def test_a_card_between_the_piles_was_played_on_the_one_that_it_fits(card, pile, verdict):
    table = Table("KH 9S")
    table.play(f"top {card} 0", off=4.8)
    table.wait(0.5)
    assert [(call.pile, call.verdict) for call in table.calls("play")] == [(pile, verdict)]


def test_nobody_is_accused_for_taking_a_card_between_the_piles_for_the_other_top():
    table = Table("KH JS")
    table.play("top QD 0", off=4.8)
    table.play("bottom KC 1", "bottom AS 0")
    assert table.accused() == []


@pytest.mark.parametrize(("unseen", "verdicts"), [(0, ["illegal"]), (0.3, ["legal unseen", "legal"])])
def test_a_foul_is_in_doubt_only_if_the_network_expects_an_unseen_card(unseen, verdicts):
    table = Table("KH 9S")
    table.reach(pile=0, seconds=0.5)
    table.play("bottom JD 0", after=1, unseen=unseen)
    assert table.verdicts() == verdicts


def test_a_card_that_was_covered_before_it_was_read_is_its_players_and_has_the_rank_between():
    table = Table("KH 9S")
    table.play("bottom - 1", "top JD 1", after=0.3)
    assert table.verdicts() == ["legal", "legal"]
    assert [(call.card.code, call.player) for call in table.calls("play")] == [("T?", BOTTOM), ("JD", TOP)]


def test_a_fitting_card_is_called_at_once_and_a_misfit_only_when_let_go():
    table = Table("KH 9S")
    table.play("top TD 1", laid=0.3)
    assert table.lines[-1].verdict == "legal"
    misfit = table.play("top 4C 0", laid=0.1)
    table.wait(1)
    assert len(table.said("play")) == 1
    assert table.tell(replace(misfit, laid=1.0)) == []  # some card was laid, but this one may be held beside it
    assert [line.verdict for line in table.tell(replace(misfit, laid=1.0, released=True))] == ["illegal"]


def test_a_card_that_only_hovered_is_withdrawn():
    table = Table("KH 9S")
    hover = table.play("top TD 1", laid=0.3)
    assert [line.type for line in table.tell(Retracted(hover.id))] == ["withdrawn"]
    assert table.score.cards_left[TOP] == 20


def test_a_better_reading_changes_the_call_under_its_id():
    table = Table("KH 9S")
    landed = table.play("top TD:.7 1", laid=0.5)
    table.tell(replace(landed, reading=reading("8D"), laid=1.0))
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
    table.reach(1)
    table.play("top JD 1", after=0.7)
    assert table.verdicts() == ["legal unseen", "legal"]
    assert [(call.card.code, call.player) for call in table.calls("play")] == [("T?", None), ("JD", TOP)]
    assert (sum(table.score.cards_left.values()), table.score.counts_sure) == (38, False)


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
    ("bundle", "runs", "verdicts"),
    [(4, False, ["illegal bundle"]), (-4, False, ["illegal"]), (4, True, ["legal run", "legal run", "legal"])],
)
def test_several_cards_from_one_hand_at_once_are_a_bundle(bundle, runs, verdicts):
    table = Table("KH 9S", runs=runs)
    table.play("top 6D 1", bundle=bundle)
    assert table.verdicts() == verdicts


@pytest.mark.parametrize("seat", ["top", "bottom"])
def test_two_cards_that_fit_are_no_bundle_however_soon_the_second_comes(seat):
    table = Table("KH 9S")
    table.play("top TD 1")
    table.play(f"{seat} JD 1", after=0.05)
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
    ("before", "speed", "after", "card", "verdict"),
    [(20, 20, 1.6, "8C", "illegal beaten"), (20, 20, 5, "8C", "illegal"), (20, 20, 2, "4C", "illegal"),
     (80, 20, 0.5, "8C", "illegal beaten"), (80, 20, 1.6, "8C", "unsure slowed"), (80, 20, 1.6, "4C", "illegal")],
)  # fmt: skip
def test_a_race_is_timed_by_the_tables_seconds(before, speed, after, card, verdict):
    table = Table("KH 9S")
    table.play("bottom QD 0", "bottom JD 0", "top TD 1", speed=before)
    table.play(f"bottom {card} 1", after=after, speed=speed)
    table.wait(5)
    assert table.verdicts() == ["legal"] * 3 + [verdict]
    assert [call.t for call in table.calls("play")] == pytest.approx([1.2, 2.4, 3.6, 3.6 + after])


def test_a_card_that_was_covered_at_once_beats_the_next():
    table = Table()
    table.play("top QC 0")
    table.play("bottom AD 0", after=0.4)
    assert table.verdicts() == ["legal", "illegal beaten"]


@pytest.mark.parametrize(("taken", "take_backs"), [(0, 0), (1, 1)])
def test_the_card_beneath_only_sticks_out_unless_a_card_was_seen_to_be_taken(taken, take_backs):
    table = Table()
    table.play("top QC 0")
    table.wait(1)
    table.land(table.centre(0), "KH", laid=0, taken=taken)
    table.wait(1)
    assert len(table.calls("take_back")) == take_backs


def test_nobody_is_accused_of_a_card_that_only_seemed_to_be_let_go():
    table = Table()
    table.play("top QC 0")
    table.play("bottom AD 0", after=0.6, laid=0.02)
    table.wait(2)
    assert table.accused() == []


def test_a_card_that_lies_on_the_very_edge_of_its_pile_is_played_on_it():
    table = Table("KH 9S")
    table.play("top QC 0", off=8.2j)
    table.play("bottom JD 0", off=4j)
    assert [call.card.code for call in table.calls("play")] == ["QC", "JD"]
    assert table.verdicts() == ["legal", "legal"]


def test_an_old_card_that_sticks_out_and_reads_badly_is_no_play():
    table = Table("KH 9S")
    table.play("top QC 0", "bottom JD 0", "top TS 0")
    table.wait(1)
    table.land(table.centre(0), "2C:.7/QC:.28", off=2, laid=0)
    assert table.verdicts() == ["legal"] * 3


@pytest.mark.parametrize(("laid", "verdicts"), [(0.02, []), (0.85, ["unsure unread"]), (1, ["illegal"])])
def test_a_card_like_the_top_is_another_if_it_was_plainly_laid(laid, verdicts):
    table = Table("KH 9S")
    table.play("top KD 0", laid=laid)
    assert table.verdicts() == verdicts


def test_a_misfit_that_lies_beside_its_pile_is_no_sure_foul():
    table = Table("KH 9S")
    table.play("top 5C 0", off=7.8j, laid=0.3)
    table.wait(2)
    assert not table.accused()


def test_a_card_does_not_go_back_in_the_moment_that_it_lands():
    table = Table("KH 9S")
    table.play("top 5C 0")
    table.wait(0.05)
    table.land(table.centre(0), "KH", laid=0)
    table.play("bottom 6D 0", after=0.7)
    assert not table.calls("take_back")


def test_a_glimpse_of_the_card_beneath_does_not_take_back_one_that_fits():
    table = Table("KH 9S")
    table.play("top TD 1")
    table.wait(2)
    table.land(table.centre(1), "9S", off=1, laid=0)
    table.play("bottom 8C 1", after=0.25)
    assert not table.calls("take_back")


def test_a_card_keeps_its_call_when_a_later_sight_of_it_turns_out_the_better():
    table = Table("KH 9S")
    first = table.play("top 5C 0")
    table.wait(0.5)
    table.tell(Retracted(first.id), replace(first, id=99, t=1.3))
    assert [line.t for line in table.said("play")] == [1.2, 1.3]
    assert (len({line.id for line in table.said("play")}), table.said("withdrawn")) == (1, [])


def test_a_misfit_that_is_retracted_within_a_moment_was_never_called():
    table = Table("KH 9S")
    held = table.play("top 5C 0")
    table.wait(0.25)
    table.tell(Retracted(held.id))
    table.wait(2)
    assert table.said("play") == []


@pytest.mark.parametrize(("held", "played"), [("QC", "QH"), ("QH", "QC")])
def test_of_two_cards_at_one_pile_the_one_with_no_peak_was_only_held(held, played):
    table = Table("KH 9S")
    table.play(f"top {held} 0", laid=0.01)
    table.play(f"bottom {played} 0", after=1.1)
    table.wait(2)
    assert table.accused() == []
    assert table.calls("play")[-1].card.code == played


def test_a_misfit_that_is_settling_is_not_called_hard_to_read_on_its_way_to_a_foul():
    table = Table()
    card = table.play("top 8C:.7 0", laid=0.2)
    for laid, face in ((0.5, "8C:.8"), (0.9, "8C:.9"), (1, "8C:.93"), (1, "8C")):
        table.wait(0.2)
        table.tell(replace(card, laid=laid, released=laid > 0.5, reading=reading(face)))
    assert [line.verdict for line in table.lines if line.type == "play"] == ["illegal"]


@pytest.mark.parametrize(("top", "accused"), [("QC:.95/4C:.04", []), ("QC:.99", [TOP])])
def test_nobody_is_accused_of_a_card_that_fits_the_second_reading_of_the_top(top, accused):
    table = Table("KH 9S")
    table.flip(f"{top} 2D")
    table.play("top 5H 0")
    table.wait(2)
    assert table.accused() == accused


def test_an_old_card_that_sticks_out_as_a_foul_goes_back_does_not_undo_the_card_on_it():
    table = Table("KH 9S")
    table.play("top 8D 1", laid=0.9, released=False)
    table.play("bottom AH 1")
    table.wait(1.2)
    table.land(table.centre(1), "9S:.98", laid=0, taken=1)
    table.play("bottom 7C 1")
    assert table.verdicts() == ["legal", "illegal", "legal"]


@pytest.mark.parametrize(("top", "accused"), [("5D:.9", []), ("5D", [TOP])])
def test_nobody_is_accused_on_a_flipped_top_that_was_only_faintly_read(top, accused):
    table = Table()
    table.flip(f"{top} 2H")
    table.play("top JC 0")
    table.wait(2)
    assert table.accused() == accused


def test_an_unread_card_that_may_be_either_neighbour_stays_unsure_when_one_of_them_is_played_later():
    table = Table("2H 9S")
    table.play("top - 0", "top 2S 0", "bottom 3D 0", "top 4D 0")
    assert table.verdicts() == ["unsure unread", "legal", "legal", "legal"]


@pytest.mark.parametrize(
    ("bearings", "verdict"), [([0.7], "unsure whose"), ([5, 0.7], "illegal"), ([5, 0.2], "unsure whose")]
)
def test_an_accusation_does_not_come_and_go_with_a_slight_doubt_of_the_player(bearings, verdict):
    table = Table("KH 9S")
    event = table.play("top 5C 0", sure=bearings[0])
    table.wait(1)
    table.tell(replace(event, bearing=bearings[-1] * TOWARDS[TOP]))
    assert table.verdicts() == [verdict]


@pytest.mark.parametrize(("tops", "verdict"), [("KH 9S", "illegal"), ("KH 9S 5D", "unsure unseen")])
def test_a_faint_sign_of_a_card_between_excuses_a_near_miss_only_among_many_hands(tops, verdict):
    table = Table(tops, players=len(tops.split()))
    table.play("top 7C 1", unseen=0.007)
    assert table.verdicts() == [verdict]
