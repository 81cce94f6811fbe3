"""Naming cards from made-up readings."""

import numpy as np

from tablecam.decks.found_cards import CardCrop, FoundCard, name_all
from tablecam.decks.specimen import OUTLINE
from tablecam.rules.cards import DECK
from tablecam.vision.crops import RANKS, SUITS
from tablecam.vision.sighting import UNIFORM, Belief, Sighting


def seen_as(belief):
    return FoundCard([CardCrop(np.zeros((1, 1, 3)), Sighting(OUTLINE, 1, 0, 0, 0, belief), "spread", 0)])


def read(suit, **ranks):
    chances = np.array([ranks.get(f"r{rank}", 1e-4) for rank in RANKS])
    suits = np.array([1 if other == suit else 1e-4 for other in SUITS])
    return seen_as(Belief(chances / chances.sum(), suits / suits.sum()))


def clear(code):
    return read(code[1], **{f"r{code[0]}": 1})


def named(*finds):
    name_all(list(finds))
    return [find.code if find.sure else None for find in finds]


def test_a_v_is_the_queen_once_the_jack_is_taken():
    assert named(read("H", rJ=1, rQ=1)) == [None]
    assert named(read("H", rJ=1, rQ=1), clear("JH")) == ["QH", "JH"]


def test_one_v_that_is_settled_settles_the_others():
    hearts, spades = read("H", rJ=1, rQ=1), read("S", rJ=1, rQ=1)
    hearts.tell("JH")
    assert named(hearts, spades) == ["JH", "JS"]


def test_a_three_that_reads_as_a_five_is_named_by_what_is_left():
    rest = [clear(card.code) for card in DECK if card.code != "3S"]
    assert named(read("S", r5=0.9, r3=0.1), *rest)[0] == "3S"


def test_two_cards_that_read_alike_are_asked_about_and_one_answer_settles_both():
    one, other = read("S", r5=0.9, r3=0.1), read("S", r5=0.9, r3=0.1)
    assert named(one, other) == [None, None]
    one.tell("3S")
    assert named(one, other) == ["3S", "5S"]


def test_what_is_left_over_is_not_taken_for_a_joker():
    assert named(seen_as(UNIFORM), *(clear(card.code) for card in DECK))[0] is None


def test_a_card_that_was_left_out_takes_no_name_from_another():
    one, other = clear("9D"), clear("9D")
    one.tell(None)
    assert named(one, other) == [None, "9D"]
