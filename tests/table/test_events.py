"""From the pile network's answers and the reads of a top to events, written down with no picture."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from tablecam.measurements import Retracted
from tablecam.rules.cards import Card
from tablecam.table.alignment import TopRead, aligned
from tablecam.table.events import CARD_MASS, pile_events, revised, slaps, unclaimed
from tablecam.table.inference import LOOK
from tablecam.table.peaks import peaks
from tablecam.table.plane import card_at
from tablecam.vision.crops import RANKS, SUITS
from tablecam.vision.sighting import Belief, Sighting


def read(t, code, visible=1.0, fingers=0.0, covered=0.0):
    if code is None:
        return TopRead(t, None)
    card = Card.parse(code)
    ranks = np.where(np.arange(len(RANKS)) == card.rank - 1, 0.9987, 0.0001)
    suits = np.array([0.997 if suit == card.suit else 0.001 for suit in SUITS])
    return TopRead.of(t, Sighting(card_at(0j), 1.0, 0.0, covered, fingers, Belief(ranks, suits)), visible)


def answers(laid=(), taken=(), hidden=(0, 0)):
    """Six seconds at ten looks a second. Each peak is its time and mass, and perhaps its bearing."""
    looks = np.zeros(60, LOOK)
    looks["t"], looks["face"], looks["visible"] = np.arange(60) / 10, 1, 1
    looks["visible"][round(10 * hidden[0]) : round(10 * hidden[1])] = 0.1
    for kind, found in (("laid", laid), ("taken", taken)):
        for t, mass, *bearing in found:
            span = slice(round(10 * t) - 1, round(10 * t) + 2)
            looks[kind][span] += mass * np.array([0.25, 0.5, 0.25])
            looks["bearing"][span] = bearing[0] if bearing else 5j
    return looks


def events(looks, *reads, final=-1):
    found = sorted(peaks(looks, "laid", CARD_MASS) + peaks(looks, "taken", CARD_MASS), key=lambda peak: peak.t)
    unseen = unclaimed(looks, found)
    intervals = aligned([read(0, "4H"), read(0, "4H"), *reads], found, looks["t"], unseen)
    return [event for event, _ in pile_events(looks, intervals, unseen, final)]


def told(looks, *reads):
    return [(event.t, event.face and event.face.code) for event in events(looks, *reads)]


def test_each_peak_brings_the_card_that_is_read_after_it():
    looks = answers([(1, 0.9, 4j), (2, 1.1, -3j)])
    first, second = events(looks, read(1.1, "5S"), read(2.1, "6D", 0.5, fingers=0.3))
    assert [(each.t, each.face.code, each.laid, each.bearing, each.released) for each in (first, second)] == [
        (1, "5S", 0.9, 4j, True),
        (2, "6D", 1.1, -3j, False),
    ]


def test_a_card_that_is_read_on_its_way_down_does_not_take_the_peak_of_the_one_before():
    reads = read(1.1, "5S", 0.4), read(1.8, "6D", 0.4), read(1.9, "6D", 0.5), read(2.1, "6D")
    assert told(answers([(1, 0.9), (2, 0.9)]), *reads) == [(1, "5S"), (2, "6D")]


def test_a_card_that_was_covered_before_it_was_read_is_an_unread_event():
    assert told(answers([(1, 0.9), (2, 0.9)]), read(1.9, "6D", 0.5), read(2.1, "6D")) == [(1, None), (2, "6D")]


def test_two_cards_at_once_are_two_events():
    assert [face for _, face in told(answers([(1, 2)]), read(1.2, "6D"))] == [None, "6D"]


def test_a_card_that_hovered_and_comes_back_to_the_same_place_is_dated_from_then():
    reads = read(1.1, "5S", 0.4, 0.2), read(1.3, "5S", 0.4, 0.2), read(1.6, "4H"), read(2.1, "5S")
    assert told(answers([(2, 0.9)]), *reads) == [(2, "5S")]


@pytest.mark.parametrize(("fingers", "times"), [(0.2, [3]), (0, [1, 3])])
def test_a_card_that_was_poised_in_its_very_place_is_dated_from_its_later_peak(fingers, times):
    reads = read(1.2, "5S", 0.8, fingers), read(1.5, "5S", 0.8, fingers), read(3.1, "5S"), read(3.2, "5S")
    assert [t for t, _ in told(answers([(1, 0.7), (3, 0.9)]), *reads)] == times


def test_a_card_of_a_fan_that_is_read_once_is_no_event_and_only_a_doubt_of_the_top():
    [event] = events(answers([(1, 0.9)]), read(1.1, "5S", 0.8), read(1.3, "QD", 0.4))
    assert [card.code[0] for card, _ in event.reading.guesses] == ["5", "Q"]
    assert 0.7 < event.reading.confidence < 0.95


def test_an_old_card_that_sticks_out_is_not_taken_for_the_one_that_was_laid():
    assert told(answers([(1, 0.9), (2, 0.9)]), read(1.1, "4H", covered=1), read(2.1, "6D")) == [(1, None), (2, "6D")]


@pytest.mark.parametrize(("reads", "faces"), [(1, []), (2, ["4D"])])
def test_a_top_that_plainly_reads_as_another_card_is_an_event_with_no_peak(reads, faces):
    found = events(answers(), *(read(2 + each / 10, "4D") for each in range(reads)))
    assert [event.face.code for event in found] == faces
    assert all(event.laid < 0.01 for event in found)


def test_a_card_that_goes_back_uncovers_the_one_beneath():
    _, back = events(answers([(1, 0.9)], [(3, 0.8)]), read(1.1, "9S"), read(3.2, "4H"))
    assert (back.t, back.face.code, back.taken, back.laid) == (3, "4H", 0.8, 0)


def test_a_pile_that_is_gathered_has_no_reading_and_its_next_card_is_laid():
    reads = read(1.2, None), read(2.5, None), read(3.1, "4H")
    assert [(event.t, event.reading is None) for event in events(answers([(3, 0.9)], [(1, 0.9)]), *reads)] == [
        (1, True),
        (3, False),
    ]


def test_faint_rates_between_two_reads_are_cards_that_may_have_come_unseen():
    [event] = events(answers([(1, 0.1), (3, 0.9)]), read(3.1, "6D"))
    [watched] = events(answers([(1, 0.1), (3, 0.9)]), read(2, "4H"), read(3.1, "6D"))
    assert (event.unseen, watched.unseen, watched.unwatched) == (0.1, 0, 1)


@pytest.mark.parametrize(("laid", "times"), [((), [2]), ([(2.1, 0.9)], [])])
def test_a_hand_that_covers_the_top_and_brings_no_card_may_be_a_slap(laid, times):
    assert [slap.t for slap in slaps(answers(laid, hidden=(2, 3)))] == times


def test_an_event_keeps_its_id_is_told_again_only_if_it_has_changed_and_is_retracted_unless_it_is_final():
    ids, found = count(1), events(answers([(1, 0.9), (3, 0.9)]), read(1.1, "5S"), read(3.1, "6D"))
    standing, news = revised([], found, ids, 0)
    assert [event.id for event in news] == [1, 2]
    assert revised(standing, [found[0], replace(found[1], laid=0.95)], ids, 0) == (standing, [])
    assert revised(standing, [found[0], replace(found[1], t=3.4)], ids, 0)[1] == [replace(standing[1], t=3.4)]
    assert revised(standing, found[1:], ids, 0)[1] == [Retracted(1)]
    assert revised(standing, found[1:], ids, 2)[1] == []


def test_a_card_that_is_uncovered_again_does_not_take_the_id_of_its_landing():
    ids, (laid,) = count(1), events(answers([(1, 0.9)]), read(1.1, "5S"))
    standing, _ = revised([], [laid], ids, 0)
    uncovered = replace(laid, t=laid.t + 1.9, laid=0, taken=0.9)
    assert revised(standing, [uncovered], ids, laid.t)[1] == [replace(uncovered, id=2)]


def test_a_card_that_made_no_peak_is_not_lost_among_the_events_that_are_final():
    looks = answers()
    looks["laid"][[5, 40]] = 0.03, 0.02
    [card] = events(looks, read(4.1, "5S"), read(4.3, "5S"), read(4.6, "5S"), final=3.5)
    assert (card.face.code, card.t) == ("5S", 4)


def test_a_peak_after_which_the_old_top_is_read_again_may_still_have_hidden_a_card():
    def unseen(*laid):
        return events(answers([*laid, (3, 1)]), read(1.3, "4H"), read(1.5, "4H"), read(3.1, "6D"))[-1].unseen

    assert unseen((1, 0.45)) > 0.05 > unseen()


def test_reads_of_an_old_top_that_seems_covered_do_not_explain_a_peak_away():
    reads = (read(t, "4H", covered=0.8) for t in (1.3, 1.5))
    assert told(answers([(1, 0.45), (3, 1)]), *reads, read(3.1, "6D")) == [(1, None), (3, "6D")]


def test_what_is_remembered_of_the_old_top_does_not_count_against_the_card_that_comes_just_after():
    looks = answers([(1, 1)])
    found = peaks(looks, "laid", CARD_MASS)
    reads = [replace(read(0.9, "4H"), weight=2.3), read(1.1, "4H", 0.6), read(1.1, "4H", 0.5), read(1.4, "5S", 0.8)]
    assert [each.since for each in aligned(reads, found, looks["t"], unclaimed(looks, found))] == [0.9, 1]
