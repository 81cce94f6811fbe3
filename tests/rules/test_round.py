import random

import pytest

from tablecam.rules.cards import DECK, Card
from tablecam.rules.deal import Deal
from tablecam.rules.fit import fits, run_under
from tablecam.rules.house import HouseRules
from tablecam.rules.round import Flip, NothingToTakeError, Play, Reshuffle, RoundHistory, TakeBack
from tablecam.rules.seats import Seat
from tablecam.rules.speed import cards_left
from tablecam.rules.spit import Holding, share
from tablecam.words.errors import BadInputError


@pytest.mark.parametrize(
    ("card", "top", "plain", "doubles"),
    [("AS", "KH", True, True), ("AS", "2H", True, True), ("2S", "KH", False, False), ("7S", "7H", False, True)],
)
def test_ranks_form_a_ring(card, top, plain, doubles):
    cards = Card.parse(card), Card.parse(top)
    assert (fits(*cards, HouseRules()), fits(*cards, HouseRules(doubles=True))) == (plain, doubles)


@pytest.mark.parametrize(
    ("card", "top", "under"),
    [("5S", "2H", "34"), ("3S", "6H", "54"), ("4S", "QH", "KA23"), ("5S", "QH", ""), ("3S", "2H", "")],
)
def test_a_run_is_at_most_a_hand_long(card, top, under):
    assert "".join(hidden.code[0] for hidden in run_under(Card.parse(card), Card.parse(top))) == under


@pytest.mark.parametrize(
    ("house", "to_shed", "sides"),
    [
        ({}, 20, (5, 5)),
        ({"jokers": True}, 21, (5, 5)),
        ({"side_pile": 10}, 15, (10, 10)),
        ({"players": 3}, 13, (5, 5)),
        ({"players": 4}, 22, (6, 6)),
        ({"players": 3, "decks": 2}, 30, (6, 5)),
    ],
)
def test_the_deal(house, to_shed, sides):
    assert (HouseRules(**house).to_shed, Deal(HouseRules(**house)).side_piles) == (to_shed, sides)


def test_a_piles_only_card_cannot_go_back():
    with pytest.raises(NothingToTakeError):
        RoundHistory(Deal(HouseRules()), DECK[:2]).push(TakeBack(1, 0))


def any_move(dice, game, seats):
    position, pile, seat = game.position, dice.randrange(len(seats)), dice.choice(seats)
    left, roll = cards_left(position, seat, game.deal), dice.random()
    if roll < 0.15 and len(position.piles[pile]) > 1:
        return TakeBack(0, pile)
    if roll > 0.4 and left:
        return Play(0, pile, dice.choice(DECK), seat=seat, under=DECK[: dice.randrange(min(left, 3))])
    return Flip(0, pile, dice.choice(DECK)) if any(position.sides) else Reshuffle(0, -1)


def test_cards_are_conserved_and_every_earlier_position_is_kept():
    for seed in range(2000):
        dice = random.Random(seed)
        house = HouseRules(
            jokers=dice.random() < 0.5,
            side_pile=dice.randrange(12),
            players=dice.randint(2, 4),
            decks=dice.choice([None, 1, 2]),
        )
        house.check()
        seats, game, history = list(Seat)[: house.players], RoundHistory(Deal(house), DECK[: house.players]), []
        for _ in range(30):
            history.append(game.position)
            game.push(any_move(dice, game, seats))
            now = game.position
            held = sum(cards_left(now, seat, game.deal) for seat in seats)
            assert held + sum(now.sides) + sum(map(now.size, range(house.players))) == house.cards, seed
        assert [game.until(moves).position for moves in range(30)] == history


@pytest.mark.parametrize(("cards", "stock", "spit"), [(26, 15, 11), (16, 15, 1), (15, 15, 0), (4, 4, 0)])
def test_spit_is_dealt_as_far_as_the_cards_go(cards, stock, spit):
    assert Holding.dealt(cards) == Holding(stock, spit)


def test_the_other_player_takes_the_other_pile():
    game = RoundHistory(Deal(HouseRules("spit")), DECK[:2])
    game.push(Play(1, 0, DECK[5], seat=Seat.TOP))
    held = {Seat.TOP: Holding.dealt(26).after(1, 0), Seat.BOTTOM: Holding.dealt(26).after(0, 0)}
    assert share(held, game.position, Seat.TOP, 1) == {Seat.TOP: 25, Seat.BOTTOM: 27}


@pytest.mark.parametrize(
    ("house", "words"),
    [
        ({"side_pile": 30}, "--side-pile 30 .* Use 0 to 20"),
        ({"side_pile": -1}, "--side-pile -1"),
        ({"players": 5}, "--players 5"),
        ({"decks": 0}, "--decks 0"),
        ({"best_of": 0}, "--best-of 0"),
        ({"first_to": 100}, "--first-to 100"),
        ({"game": "snap"}, "--game snap"),
        ({"on_foul": "shout"}, "--on-foul shout"),
        ({"stacking": True}, "--stacking is a rule of Spit"),
        ({"game": "spit", "side_pile": 10}, "--side-pile is a rule of Speed"),
    ],
)
def test_impossible_rules_are_named(house, words):
    with pytest.raises(BadInputError, match=words):
        HouseRules(**house).check()
