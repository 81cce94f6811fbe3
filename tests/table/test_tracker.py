"""The tracker on outlines and readings that are written down, with no picture."""

from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from tablecam.rules.cards import Card
from tablecam.table.arrival import Arrivals
from tablecam.table.look import Seen
from tablecam.table.plane import Plane, card_at
from tablecam.table.track import Hunch
from tablecam.table.tracker import Tracker
from tablecam.vision.crops import RANKS, SUITS
from tablecam.vision.locator import Outline
from tablecam.vision.sighting import Belief, Sighting

STEP = 1 / 15


def seen(code, at=0j, held=0.0, suits=None, size=1):
    card = Card.parse(code)
    ranks = np.where(np.arange(len(RANKS)) == card.rank - 1, 0.9988, 0.0001)
    suits = np.array([(suits or {card.suit: 0.997}).get(suit, 0.001) for suit in SUITS])
    quad = card_at(np.array([at.real, at.imag]), size * np.eye(2))
    return Seen(Sighting(quad, 1.0, 0.0, 0.0, 0.2 * held, Belief(ranks, suits)), held, 0j, 0.0, 0.0)


class Looks:
    """Stands in for the networks and for the look back over the picture, which here shows nothing."""

    def __init__(self):
        self.t, self.hand = 0.0, 0.0
        motion = SimpleNamespace(arrival=lambda *_: None, earlier=list)
        arrivals = Arrivals(None, motion, None, Plane(np.eye(3)))
        arrivals.escorted = lambda *_: False
        self.tracker = Tracker(count(1), SimpleNamespace(over=lambda _: self.hand), arrivals)

    def see(self, seconds, *cards, hand=0.0):
        self.hand = max([hand, *(each.held for each in cards)])
        outlines = {Outline(each.card.quad, 1.0, 0.0, 0.0, 0.0, 0.0): each for each in cards}
        look = SimpleNamespace(
            outlines=[*outlines],
            read=lambda outline, _: outlines[outline],
            shows=lambda _: True,
            hidden=lambda _: 0.0,
            read_again=lambda _: [],
        )
        for _ in range(round(seconds / STEP)):
            self.t += STEP
            for track in self.tracker.tracks:
                track.settled = False
            self.tracker.see(look, self.t)
            self.tracker.bury()

    def top(self, at=0j):
        return min(self.tracker.lying, key=lambda track: abs(track.at - at)).shown()


def test_a_card_that_hovered_and_comes_back_to_the_same_place_is_dated_from_then():
    looks = Looks()
    looks.see(1, seen("4H"))
    looks.see(0.4, seen("5S", 0.5j, held=1))
    looks.see(0.6, seen("4H"))
    looks.see(0.6, seen("5S", 0.5j))
    assert (looks.top().face.code, looks.top().since) == ("5S", pytest.approx(2, abs=0.1))


def test_a_card_that_creeps_down_is_dated_from_when_it_was_there_and_not_from_when_the_hand_left():
    looks = Looks()
    looks.see(1, seen("3D"))
    for step in range(8):
        looks.see(0.2, seen("4H", (2.4 - 0.3 * step) * 1j, held=1))
    looks.see(3, seen("4H", held=1))
    looks.see(0.4, seen("4H"))
    assert looks.top().since == pytest.approx(2.4, abs=0.5)


def test_a_card_that_first_passes_for_one_lower_in_the_pile_is_read_for_itself():
    looks = Looks()
    looks.see(1, seen("5S"))
    looks.see(1, seen("6D", 1j))
    looks.see(STEP, seen("5S", held=1, suits={"S": 0.8, "C": 0.2}))
    looks.see(0.5, seen("5C", suits={"C": 0.9, "S": 0.1}))
    assert looks.top().face.code == "5C"


def test_a_card_that_came_over_a_hidden_pile_has_not_been_unwatched_at_its_own():
    looks = Looks()
    looks.see(1, seen("KS"), seen("2C", -9))
    looks.see(2, seen("KS"), hand=1)
    for at in (-7, -3):
        looks.see(STEP, seen("QH", at, held=1))
    looks.see(0.5, seen("QH"))
    assert looks.top().face.code == "QH"
    assert looks.top().unwatched < 0.3


@pytest.mark.parametrize(("size", "down", "since"), [(1.06, -3, 3), (1, -3, 1), (1.06, 3, 1)])
def test_a_card_that_was_poised_in_its_very_place_is_dated_from_when_it_shrank(size, down, since):
    looks = Looks()
    looks.see(1, seen("5S"))
    looks.see(2, seen("4D", 0.5j, held=1, size=size))
    looks.tracker.tracks[-1].hunches.append(Hunch(0.5j, 0j, 0, down))
    looks.see(0.3, seen("4D", 0.5j, held=1))
    looks.see(0.5, seen("4D", 0.5j))
    assert (looks.top().face.code, looks.top().since) == ("4D", pytest.approx(since, abs=0.2))


def test_a_card_from_under_another_in_an_open_hand_is_new_on_the_pile():
    looks = Looks()
    looks.see(1, seen("7C"), seen("JD", -15))
    looks.see(1, seen("7C"), seen("2H", -14))
    for at in (-15, -10, -5):
        looks.see(STEP, seen("JD", at, held=1))
    looks.see(1, seen("JD", -0.5))
    laid = looks.top()
    assert (laid.face.code, laid.since) == ("JD", pytest.approx(2.25, abs=0.1))


@pytest.mark.parametrize(("between", "held", "top"), [((), 0, "JS"), (("TS",), 0, "JS"), ((), 1, "JC")])
def test_a_card_of_the_same_rank_and_a_like_suit_is_new_once_it_is_plainly_read(between, held, top):
    looks = Looks()
    looks.see(1, seen("JC"))
    looks.see(0.5, *(seen(code, 0.3j, held=1) for code in between), hand=1)
    looks.see(1.5, seen("JS", held=held, suits={"S": 0.96, "C": 0.04}))
    assert looks.top().face.code == top
