import pytest

from tablecam.measurements import Reach, Sight, Trouble
from tests.referee.table import BACK, BOTTOM, TOP, Table


def prompts(table):
    return [round(line.called - line.t, 2) for line in table.said("stall")]


@pytest.mark.parametrize("flipped", [4, 0, -2])
def test_two_misfits_after_a_pause_are_flips_wherever_they_seemed_to_come_from(flipped):
    table = Table("KH 9S")
    table.flip("5C 2D", flipped=flipped)
    table.wait(1)
    assert [call.card.code for call in table.calls("flip")] == ["5C", "2D"]
    assert (len(table.calls("stall")), table.score.side_piles, table.accused()) == (1, (4, 4), [])


@pytest.mark.parametrize(("flipped", "flips"), [(4, 1), (1, 1), (-4, 0)])
def test_a_flip_on_one_pile_is_never_a_foul(flipped, flips):
    table = Table("KH 9S")
    table.flip(". 2D", flipped=flipped)
    table.wait(2)
    assert (len(table.calls("flip")), table.accused()) == (flips, [])


def test_a_flip_while_the_other_is_playing_beats_their_card():
    table = Table("KH 9S")
    table.shed(BOTTOM, 4)
    table.flip(". 2D", after=2.3)
    table.play("bottom TC 1", after=0.4)
    assert table.verdicts()[-1] == "illegal beaten"
    assert len(table.calls("flip")) == 1


def test_a_fitting_card_becomes_a_flip_when_its_partner_lands():
    table = Table("KH 9S")
    table.flip("QC 2D", flipped=0)
    assert (len(table.calls("flip")), table.calls("play")) == (2, [])


@pytest.mark.parametrize(("leaves", "expected"), [(1.5, [2.45]), (2.45, [4.25]), (None, [])])
def test_the_prompt_comes_once_and_within_three_seconds_but_for_the_time_that_a_hand_hovers(leaves, expected):
    table = Table("KH 9S")
    table.wait(1)
    table.tell(Reach(table.t, True))
    if leaves:
        table.wait(leaves - 1)
        table.tell(Reach(table.t, False))
    table.wait(9)
    assert prompts(table) == pytest.approx(expected, abs=0.06)
    assert table.score.stalled == bool(expected)


def test_a_prompt_is_withdrawn_if_somebody_plays_after_all():
    table = Table("KH 9S")
    table.play("top TD 1", after=3)
    assert table.verdicts() == ["legal"]
    assert (len(table.said("stall")), table.calls("stall")) == (1, [])


def test_slow_players_are_soon_left_in_peace():
    table = Table("KH 9S")
    table.play(*(f"top {rank}? 0" for rank in "A23456789"), after=3.5)
    assert len(table.said("stall")) == 1


def test_no_prompt_while_a_foul_may_go_back_or_the_camera_is_covered():
    table = Table("KH 9S")
    table.play("top 5D 1")
    table.lift(1, after=3.5)
    table.tell(Sight(table.t, Trouble.COVERED))
    table.wait(10)
    table.tell(Sight(table.t, None))
    table.wait(2)
    assert not table.said("stall")


def test_a_reshuffle_keeps_the_round_and_the_counts():
    table = Table("KH 9S", side_pile=1)
    table.shed(TOP, 4)
    table.flip("8C 2D")
    table.clear(table.side(0))
    table.clear(table.side(1))
    table.gather()
    table.show(table.side(0), BACK)
    table.show(table.side(1), BACK)
    table.open("5H 5S", dealt=False)
    assert [call.type for call in table.referee.calls[-4:]] == ["stall", "reshuffle", "flip", "flip"]
    assert table.calls("stall")[-1].reason == "no_side_piles"
    assert (table.score.round, table.score.cards_left[TOP], table.score.side_piles) == (1, 20, (3, 3))


@pytest.mark.parametrize(
    ("shed", "plays", "guilty"),
    [
        (0, ["top TD 0"], True),
        (0, ["top QD 0"], True),
        (0, ["top 4D 1"], False),
        (0, ["top 4D 1", "top TD 0"], False),
        (16, ["top 4D 1", "top TD 0"], True),
        (0, ["top JOKER 0"], True),
        (0, ["top TD:.9 0"], True),
        (0, ["top TD:.6/QD:.4 0"], False),
        (0, ["top TD 0", "top 9D 0", "top 8D 0"], True),
    ],
)
def test_false_stalls_are_proved_by_a_card_that_was_in_the_hand(shed, plays, guilty):
    table = Table("KH 9S" if not shed else "KH 6S", jokers=True)
    table.shed(TOP, shed, pile=1)
    table.flip("JC 3D")
    table.play(*plays)
    table.wait(1)
    assert [(call.player, call.reason) for call in table.calls("foul")] == [(TOP, "false_stall")] * guilty


@pytest.mark.parametrize(("think", "soonest", "latest"), [(0.6, 2.4, 2.5), (5.0, 6.0, 9.05)])
def test_the_prompt_keeps_to_the_tables_pace(think, soonest, latest):
    table = Table("KH 9S")
    table.shed(TOP, 2, after=think)
    table.lines.clear()
    table.shed(BOTTOM, 6, after=think)
    table.wait(10)
    assert [soonest < waited < latest for waited in prompts(table)] == [True]


def test_the_pace_is_remembered_in_the_next_round():
    table = Table("KH 9S", side_pile=20)
    table.shed(TOP, 5, after=5)
    table.slap(TOP)
    table.gather()
    table.open("KH 9S")
    table.lines.clear()
    table.shed(TOP, 2, after=5)
    assert (table.score.round, prompts(table)) == (2, [])


def test_nobody_is_prompted_while_a_card_has_only_just_shown_from_under_a_resting_hand():
    table = Table()
    table.play("top QC 0")
    table.reach(after=1, seconds=3)
    table.land(table.centre(0), "JD", table.t - 2.9, bearing=-5j)
    table.wait(2)
    assert prompts(table) == []
    table.wait(1)
    assert len(prompts(table)) == 1


def test_flips_that_are_turned_gently_are_not_taken_for_slow_motion():
    table = Table()
    table.play("top QC 0")
    table.play("top JC 0", speed=20)
    table.play("bottom 5C 0", after=3.5, flipped=5, speed=15)
    table.play("top 2D 1", after=0.1, flipped=5, speed=15)
    table.wait(3)
    assert [seconds < 3 for seconds in prompts(table)] == [True, True]


def test_nobody_is_prompted_just_after_holding_a_card_over_the_piles():
    table = Table("KH 9S")
    table.play("top 8C 1", after=0.8)
    table.reach(after=1.5, seconds=1)
    table.wait(4)
    assert prompts(table) == [pytest.approx(3.85, abs=0.06)]


@pytest.mark.parametrize(("flipped", "pause"), [(-2, 2), (-2, 3), (-3, 3)])
def test_a_flip_that_got_no_partner_makes_a_later_misfit_no_likelier_a_flip(flipped, pause):
    def verdicts(flips):
        table = Table()
        table.flip(flips)
        table.play("top JD 0", after=pause, flipped=flipped)
        table.wait(2)
        return table.verdicts()

    assert verdicts("5C .") == verdicts("5C 2D") != []


@pytest.mark.parametrize(("before_flip", "before_play", "guilty"), [(0, 0.1, [TOP]), (0.1, 0, [])])
def test_a_faint_sign_of_a_missed_card_excuses_a_false_stall_only_where_a_flip_hides_the_ranks(
    before_flip, before_play, guilty
):
    table = Table("KH 9S")
    table.play("bottom JC 0", after=3.5, flipped=4, unseen=before_flip)
    table.play("top 3D 1", after=0.1, flipped=4)
    table.play("top TD 0", unseen=before_play)
    table.wait(1)
    assert table.accused() == guilty
