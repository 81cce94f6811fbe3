"""House rules that change when the referee speaks, and not which cards fit."""

import pytest

from tests.referee.table import BACK, BOTTOM, RIGHT, TOP, Table


@pytest.mark.parametrize(("children", "prompts"), [(False, 1), (True, 0)])
def test_children_get_longer_to_think_from_their_first_card(children, prompts):
    table = Table(children=children)
    table.play("top QC 0", after=1)
    table.wait(4.5)
    assert len(table.said("stall")) == prompts
    table.wait(1.5)
    assert len(table.said("stall")) == 1


def test_a_required_slap_is_waited_for():
    table = Table(require_slap=True)
    table.shed(TOP, 20)
    table.wait(20)
    assert (table.wins(), table.said("stall")) == ([], [])
    table.slap(TOP)
    table.wait(1)
    assert table.wins() == [(TOP, True)]


def test_who_forgets_a_required_slap_can_be_overtaken():
    table = Table(require_slap=True)
    table.shed(TOP, 20)
    table.shed(BOTTOM, 20, pile=1)
    table.slap(BOTTOM)
    table.wait(1)
    assert table.wins() == [(BOTTOM, True)]


def test_the_end_of_a_video_wins_nothing_without_a_required_slap():
    table = Table(require_slap=True)
    table.shed(TOP, 20)
    table.wait(5)
    table.finish()
    assert not table.wins()


def test_three_play_on_with_one_card_from_each_side_after_a_reshuffle():
    table = Table("KH 9S 5D", players=3, side_pile=0, one_each_side=True)
    table.play("top QC 0", "bottom 8C 1", "right 4C 2")
    for end in (0, 1):
        table.clear(table.side(end))
    table.gather()
    for end in (0, 1):
        table.show(table.side(end), BACK)
    table.show(table.centre(0), "2H")
    table.show(table.centre(2), "7H")
    table._piles = {0: [], 1: [], 2: []}
    table.play("top 3S 0", "right 8S 2")
    assert table.verdicts() == ["legal"] * 5
    assert [call.pile for call in table.calls("flip")] == [0, 2]
    assert (len(table.calls("reshuffle")), table.score.round) == (1, 1)
    assert table.score.cards_left[RIGHT] == table.score.cards_left[BOTTOM] - 1


def test_a_run_is_legal_though_another_hand_could_have_laid_its_lower_card():
    table = Table(runs=True)
    table.wait(1)
    table.play("top JC 0", after=0.5, unseen=0.05)
    assert table.verdicts()[-1] == "legal"
