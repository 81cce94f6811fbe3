"""The scripts of the pile network's films, and their labels. Nothing here needs PyTorch or Numba."""

from itertools import pairwise

import numpy as np
import pytest

from tablecam.art.rng import Rng
from tablecam.train.pile import script
from tablecam.train.pile.camera import FrameTimes
from tablecam.train.pile.choreography import choreograph
from tablecam.train.pile.dtypes import CARD_DTYPE, FRAMES, TRUTH_DTYPE
from tablecam.train.pile.keyframes import CardPose, Keyframes
from tablecam.train.pile.scene import Action, PileAction


@pytest.fixture(scope="module")
def scripts():
    return script.write_scripts(Rng(9001), 300)


@pytest.fixture(scope="module")
def tables():
    rng = Rng(9002)
    return [choreograph(rng) for _ in range(200)]


def truth_of(actions, ticks=tuple(range(FRAMES))):
    """At ten frames a second."""
    truth, ticks = np.zeros(FRAMES, TRUTH_DTYPE), np.array(ticks)
    script.write_actions(truth, actions, FrameTimes(ticks, ticks / 10, 0.1))
    return truth


def test_a_seed_gives_the_same_scripts(scripts):
    assert np.array_equal(script.write_scripts(Rng(9001), 3), scripts[:3])


def test_each_deed_has_a_rate_of_one_about_the_first_frame_that_shows_it():
    actions = [
        PileAction(1.05, Action.FLIPPED, 1),
        PileAction(3.05, Action.LAID, 2, cards=2),
        PileAction(5.05, Action.SLAPPED, 3),
    ]
    truth = truth_of(actions)
    assert truth["rates"].sum(0) == pytest.approx([2, 0, 1], rel=0.12)
    assert sorted(truth["rates"][:, 0].argsort()[-2:]) == [11, 31]
    assert truth["player"][[11, 31], 0].tolist() == [1, 2]
    assert truth["flipped"][[11, 31]].tolist() == [1, 0]
    assert truth["bundle"][[11, 31]].tolist() == [0, 1]
    assert truth["near"][[11, 21, 51]].tolist() == [[1, 0], [0, 0], [0, 1]]
    assert truth["player"][51, 1] == 3


def test_a_card_laid_during_a_freeze_counts_when_the_picture_moves_again():
    laid = [PileAction(2.5, Action.LAID, 0)]
    rates = truth_of(laid, [*range(20), *[20] * 10, *range(30, FRAMES)])["rates"][:, 0]
    assert rates.argmax() == 30
    assert not rates[:29].any()
    assert not truth_of(laid, [*range(20), *[20] * (FRAMES - 20)])["rates"].any()


def test_deeds_outside_the_film_do_not_count():
    assert not truth_of([PileAction(-0.5, Action.LAID, 0), PileAction(6.5, Action.TAKEN, 0)])["rates"].any()


def test_more_keys_than_a_record_holds_are_refused():
    path = Keyframes(0, CardPose(0, 0, 0))
    for t in range(1, 30):
        path.hold(t)
    with pytest.raises(ValueError, match="broadcast"):
        path.write(np.zeros((), CARD_DTYPE))


def test_a_piles_top_changes_only_by_a_deed(tables):
    changes = 0
    for pile in (pile for table in tables for pile in table.piles):
        moved = {each.t for each in pile.actions if each.action is not Action.SLAPPED}
        for (_, before, _), (t, after, _) in pairwise(pile.tops):
            assert before is after or t in moved
            changes += before is not after
    assert changes > 1000


def test_play_has_the_hard_cases(tables):
    piles = [pile for table in tables for pile in table.piles]
    gaps = np.concatenate([np.diff(sorted(d.t for d in pile.actions if d.action in script.LAYING)) for pile in piles])
    wide = [
        abs(top.path.pose.at - pile.at(t)) > 3 for pile in piles for t, top, _ in pile.tops if top and top.vanishes > 9
    ]
    assert np.mean(gaps < 0.5) > 0.25  # covered at once
    assert np.mean(wide) > 0.08
    assert np.mean([abs(pile.at(6) - pile.start) > 2 for pile in piles]) > 0.15
    assert np.mean([len(table.sitters) == 4 for table in tables]) > 0.2


def test_films_have_each_flaw_and_flips_at_a_slant(scripts):
    exposures, truth = scripts["exposures"], scripts["truth"]
    shares = {
        "frozen": (exposures["seed"][:, 5:] == exposures["seed"][:, :-5]).any(1),
        "smeared": exposures["lost"].any(1),
        "out of focus": exposures["defocus"].max(1) > 0.25,
        "banded": scripts["camera"]["bands"] > 0,
        "a flip past 55°": (truth["flipped"] * truth["rates"][..., 0] * (truth["lean"] > 1.43)).any(1),
    }
    assert [name for name, films in shares.items() if not 0.03 < films.mean() < 0.25] == []
