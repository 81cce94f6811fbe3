"""The scripts of the pile network's films, and their labels. Nothing here needs PyTorch or Numba."""

from itertools import pairwise

import numpy as np
import pytest

from tablecam.art.dice import Dice
from tablecam.train.pile import script
from tablecam.train.pile.choreography import choreograph
from tablecam.train.pile.keyframes import CardPose, Keyframes
from tablecam.train.pile.records import CARD, FRAMES, TRUTH
from tablecam.train.pile.shooting import FrameTimes
from tablecam.train.pile.tabletop import Deed, PileDeed, ScriptedPile


@pytest.fixture(scope="module")
def scripts():
    return script.write_scripts(Dice(9001), 300)


@pytest.fixture(scope="module")
def tables():
    dice = Dice(9002)
    return [choreograph(dice) for _ in range(200)]


def truth_of(deeds, ticks=tuple(range(FRAMES))):
    """At ten frames a second."""
    truth, ticks = np.zeros(FRAMES, TRUTH), np.array(ticks)
    script.write_deeds(truth, ScriptedPile(0, 0, [], deeds=deeds), FrameTimes(ticks, ticks / 10, 0.1))
    return truth


def test_a_seed_gives_the_same_scripts(scripts):
    assert np.array_equal(script.write_scripts(Dice(9001), 3), scripts[:3])


def test_each_deed_has_a_rate_of_one_about_the_first_frame_that_shows_it():
    deeds = [PileDeed(1.05, Deed.FLIPPED, 1), PileDeed(3.05, Deed.LAID, 2, cards=2), PileDeed(5.05, Deed.SLAPPED, 3)]
    truth = truth_of(deeds)
    assert truth["rates"].sum(0) == pytest.approx([2, 0, 1], rel=0.12)
    assert sorted(truth["rates"][:, 0].argsort()[-2:]) == [11, 31]
    assert truth["player"][[11, 31], 0].tolist() == [1, 2]
    assert truth["flipped"][[11, 31]].tolist() == [1, 0]
    assert truth["bundle"][[11, 31]].tolist() == [0, 1]
    assert truth["near"][[11, 21, 51]].tolist() == [[1, 0], [0, 0], [0, 1]]
    assert truth["player"][51, 1] == 3


def test_a_card_laid_during_a_freeze_counts_when_the_picture_moves_again():
    laid = [PileDeed(2.5, Deed.LAID, 0)]
    rates = truth_of(laid, [*range(20), *[20] * 10, *range(30, FRAMES)])["rates"][:, 0]
    assert rates.argmax() == 30
    assert not rates[:29].any()
    assert not truth_of(laid, [*range(20), *[20] * (FRAMES - 20)])["rates"].any()


def test_deeds_outside_the_film_do_not_count():
    assert not truth_of([PileDeed(-0.5, Deed.LAID, 0), PileDeed(6.5, Deed.TAKEN, 0)])["rates"].any()


def test_more_keys_than_a_record_holds_are_refused():
    path = Keyframes(0, CardPose(0, 0, 0))
    for t in range(1, 30):
        path.hold(t)
    with pytest.raises(ValueError, match="broadcast"):
        path.write(np.zeros((), CARD))


def test_a_piles_top_changes_only_by_a_deed(tables):
    changes = 0
    for pile in (pile for table in tables for pile in table.piles):
        moved = {each.t for each in pile.deeds if each.deed is not Deed.SLAPPED}
        for (_, before, _), (t, after, _) in pairwise(pile.tops):
            assert before is after or t in moved
            changes += before is not after
    assert changes > 1000


def test_play_has_the_hard_cases(tables):
    piles = [pile for table in tables for pile in table.piles]
    gaps = np.concatenate([np.diff(sorted(d.t for d in pile.deeds if d.deed in script.LAYING)) for pile in piles])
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
