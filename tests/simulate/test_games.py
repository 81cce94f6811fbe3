from collections import Counter, defaultdict
from itertools import pairwise

import pytest

from tablecam.measurements import Framing, PileEvent, Reach, Slap, Tick, Top
from tablecam.rules.cards import DECK, JOKER
from tablecam.rules.fit import fits
from tablecam.rules.house import HAND, HouseRules
from tablecam.simulate.games import script_game
from tablecam.simulate.perfect import measurements_of, place
from tablecam.simulate.script import FAULTLESS, Habits, centre, take
from tablecam.words.errors import BadInputError

UNRULY = Habits(
    fouls=0.1, races=0.4, dead_heats=0.3, false_stalls=0.5, other_slaps=0.5, last_joker=0.7, sixth_piles=0.03,
    straightens=0.05, rests=0.05, two_handed=True, idle=3,
)  # fmt: skip
HOUSES = [
    HouseRules(),
    HouseRules(side_pile=0),
    HouseRules(side_pile=10, jokers=True),
    HouseRules(doubles=True, runs=True, jokers=True),
    HouseRules(players=3, side_pile=1),
    HouseRules(players=4, side_pile=0, decks=1),
    HouseRules(players=4, jokers=True),
    HouseRules(on_foul="forfeit"),
    HouseRules("spit"),
    HouseRules("spit", doubles=True, stacking=True),
]


@pytest.fixture(scope="module")
def unruly():
    return [script_game(seed, house, UNRULY, rounds=3) for house in HOUSES for seed in range(12)]


def replay(script):
    """Each move, with the table as it then lies. Taking a card from where it is not fails."""
    table = defaultdict(list)
    for move in script.moves:
        if move.kind != "hover":
            if move.source.kind != "away":
                take(table[move.source], move.cards)
            if move.target.kind != "away":
                table[move.target] += move.cards
        yield move, table


def test_a_seed_decides_the_game():
    assert script_game(7) == script_game(7)
    assert script_game(7).calls != script_game(8).calls


def test_an_impossible_deal_is_refused():
    with pytest.raises(BadInputError, match="side-pile 30"):
        script_game(0, HouseRules(side_pile=30))


def test_every_card_is_on_the_table_at_every_play(unruly):
    for script in unruly:
        pack = Counter(DECK * script.house.deck_count + (JOKER,) * 2 * script.house.jokers)
        for move, table in replay(script):
            if move.kind == "play":
                assert Counter(card for cards in table.values() for card in cards) == pack


def test_nobody_holds_more_than_five(unruly):
    for script in unruly:
        moves = [move for move in script.moves if move.kind != "hover"]
        taken = [(move.grab, move.source, -len(move.cards)) for move in moves]
        given = [(move.t, move.target, len(move.cards)) for move in moves]
        held = Counter()
        for _, spot, count in sorted(taken + given, key=lambda change: change[0]):
            held[spot] += count
            assert spot.kind != "fan" or 0 <= held[spot] <= HAND


def test_verdicts_follow_from_the_cards_as_they_lie(unruly):
    for script in unruly:
        plays = (call for call in script.calls if call.type == "play")
        for move, table in replay(script):
            if move.kind == "play":
                for on, card in pairwise(table[move.target][-len(move.cards) - 1 :]):
                    call = next(plays)
                    assert (call.t, call.card, call.on, call.player) == (move.t, card, on, move.seat)
                    assert (call.verdict == "legal") == (fits(card, on, script.house) and call.reason != "last_joker")


def test_no_hand_is_in_two_places(unruly):
    for script in unruly:
        free = defaultdict(float)
        for move in script.moves:
            assert free[move.seat, move.arm] - 1e-6 <= move.start < move.grab < move.t <= move.release
            free[move.seat, move.arm] = move.release
        assert max(free.values()) < script.duration


def test_unruly_bots_do_everything_that_a_referee_must_call(unruly):
    seen = {(script.house.game, call.type, call.reason) for script in unruly for call in script.calls}
    assert seen >= {
        ("speed", "play", "beaten"),
        ("speed", "play", "last_joker"),
        ("speed", "take_back", None),
        ("speed", "reshuffle", None),
        ("speed", "foul", "false_stall"),
        ("speed", "round_won", "forfeit"),
        ("speed", "match_won", None),
        ("spit", "foul", "false_stall"),
        ("spit", "foul", "sixth_pile"),
    }


@pytest.mark.parametrize("house", HOUSES)
def test_faultless_bots_flip_only_when_nobody_can_play(house):
    for seed in range(6):
        script = script_game(seed, house, FAULTLESS, rounds=2)
        assert not [call for call in script.calls if call.type == "foul" or call.verdict == "illegal"]
        stalls = {call.t for call in script.calls if call.type == "stall"}
        for move, table in replay(script):
            if move.t in stalls:
                tops = [cards[-1] for pile in range(house.players) if (cards := table[centre(pile)])]
                held = [card for spot, cards in table.items() if spot.kind == "fan" for card in cards]
                held += [cards[-1] for spot, cards in table.items() if spot.kind == "stock" and cards]
                assert not [card for card in held for top in tops if fits(card, top, house)]


@pytest.mark.parametrize("seed", range(4))
def test_spit_ends_on_a_single_pile(seed):
    calls = script_game(seed, HouseRules("spit")).calls
    assert len([call for call in calls if call.type == "round_start"][-1].tops) == 1
    assert [call.type for call in calls[-2:]] == ["round_won", "match_won"]


def test_a_perfect_watcher_tells_what_happened_in_order(unruly):
    for script in unruly:
        told, kinds = measurements_of(script), Counter(call.type for call in script.calls)
        assert isinstance(told[0], Framing)
        assert all(earlier.t < later.t for earlier, later in pairwise(each for each in told if isinstance(each, Tick)))
        piles = {place(script, centre(pile)) for pile in range(script.house.players)}
        events = [each for each in told if isinstance(each, PileEvent)]
        assert {event.at for event in events} <= piles
        assert {event.t for event in events if event.face and event.laid} == {
            move.t for move in script.moves if move.kind in ("open", "play", "flip")
        }
        faces = [each for each in told if isinstance(each, Top) and each.face]
        assert any(top.at not in piles for top in faces) == (script.house.game == "spit")
        assert sum(event.reading is None for event in events) >= kinds["reshuffle"] * script.house.players
        assert sum(isinstance(each, Slap) for each in told) == sum(move.kind == "slap" for move in script.moves)
        reaches = [each.over for each in told if isinstance(each, Reach)]
        assert reaches == [True, False] * (len(reaches) // 2) != []
