"""The referee alone on the shared games: their truth, told as a watcher would tell it, must give the true calls."""

import importlib.util
import json
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from tablecam.rules.cards import Card
from tablecam.rules.deal import Deal
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.games import SEAT_ORDER, SIDEWAYS_ORDER
from tablecam.simulate.measurement_noise import Noise, watched
from tablecam.simulate.script import HandMove, Script, Spot, centre, side
from tests.referee.watching import refereed

AWAY, ANY = Spot("away"), Card(1)
GAMES = {
    **{
        name: HouseRules(best_of=1)
        for name in ("calm", "clean", "close-finish", "fast", "foreign-deck", "from-the-side", "poor-webcam")
    },
    "house-rules": HouseRules(best_of=1, doubles=True, runs=True, jokers=True),
    "match": HouseRules(),
    "rough": HouseRules(best_of=1, side_pile=2),
    "spit": HouseRules(game="spit"),
    "three-players": HouseRules(best_of=1, players=3),
}


def move(kind, seat, source, target, cards, t):
    face_up = kind not in ("deal", "gather")
    return HandMove(kind, seat, 0, source, target, tuple(cards), face_up, t - 0.5, t - 0.3, t, t + 0.15)


def moves_of(calls, house, seats):
    piles = range(len(calls[0]["tops"]))

    def laid_out(t, sides):
        for pile in piles:
            yield move("gather", seats[0], centre(pile), AWAY, [ANY] * 104, t)
        for end in (0, 1):
            yield move("gather", seats[0], side(end), AWAY, [ANY] * 104, t)
            yield move("deal", seats[0], AWAY, side(end), [ANY] * sides[end], t + 1 if t > 0 else t)

    for call in calls:
        t, pile, seat = call["t"], call.get("pile"), Seat(call.get("player") or seats[0])
        match call["type"]:
            case "round_start":
                later = call["round"] > 1
                yield from laid_out(
                    t - 10 if later else -1, Deal(house).side_piles if house.game == "speed" else (11, 11)
                )
                for each, top in enumerate(map(Card.parse, call["tops"])):
                    if house.game == "speed":
                        yield move("deal", seat, AWAY, centre(each), [top], t - 3 if later else -1)
                    yield move("open", seat, centre(each), centre(each), [top], t)
            case "reshuffle":
                yield from laid_out(t - 0.2, (10, 10))
            case "play" | "flip" if call["in_view"] >= 0.15:
                source = side(min(pile, 1)) if call["type"] == "flip" else AWAY
                yield move(call["type"], seat, source, centre(pile), [Card.parse(call["card"])], t)
            case "take_back":
                yield move("take_back", seat, centre(pile), AWAY, [Card.parse(call["card"])], t + 0.2)
            case "round_won" if call["slap"]:
                yield move("slap", seat, AWAY, centre(pile or 0), [], t)


def stocks_of(calls, seats):
    """The truth lists no stocks. Each has two cards that fit nothing, and but for the stalls a third, face down."""
    tops = [Card.parse(code) for code in calls[0]["tops"]]
    for call, following in pairwise(calls):
        if call["type"] in ("play", "flip"):
            tops[call["pile"]] = Card.parse(call["card"])
        rank = next(r for r in range(1, 14) if all((r - top.rank) % 13 not in (1, 12) for top in tops))
        t = call["t"] + 0.1 if call is not calls[0] else -1
        for seat in seats if call["type"] != "stall" and following["type"] != "flip" else ():
            for place in range(3):
                spot = Spot("stock", place, seat)
                out = following["type"] == "round_won" and following["player"] == seat
                if out or (place == 2 and following["type"] == "stall"):
                    yield move("gather", seat, spot, AWAY, [ANY] * 104, t + 0.2)
                else:
                    yield move("deal" if place == 2 else "turn", seat, AWAY, spot, [Card(rank)], t)


def script_of(calls, house, seed):
    players = {Seat(call["player"]) for call in calls if call["type"] == "play"}
    order = SEAT_ORDER if {Seat.TOP, Seat.BOTTOM} <= players else SIDEWAYS_ORDER
    seats = tuple(seat for seat in order if seat in players)
    moves = [*moves_of(calls, house, seats), *(stocks_of(calls, seats) if house.game == "spit" else ())]
    return Script(seed, house, seats, tuple(sorted(moves, key=lambda each: each.t)), (), calls[-1]["t"] + 3.5)


def figures(shared, name, seed, flaws, monkeypatch):
    spec = importlib.util.spec_from_file_location("score", shared / "score.py")
    scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    path = shared / "data" / "games" / f"{name}.json"
    truth = json.loads(path.read_text(encoding="utf-8"))["calls"]
    viewing = watched(script_of(truth, GAMES[name], seed), replace(flaws, confidence=0.99, lag=0.14))
    _, lines = refereed(GAMES[name], viewing, tick=0.1)
    monkeypatch.setattr(scorer, "learn", lambda folder: None)
    monkeypatch.setattr(scorer, "tablecam", lambda *arguments: [line.to_json() for line in lines])
    return scorer.score_game(path, shared / "data", print, {"delay": [], "foul_delay": []})


@pytest.mark.parametrize("name", GAMES)
def test_every_true_call_is_made_and_no_other(shared, name, monkeypatch):
    n = figures(shared, name, 0, Noise(), monkeypatch)
    assert not any(n[fault] for fault in ("false_accusations", "false_winners", "false_prompts", "invented"))
    kinds = [kind for kind in n if f"{kind}_right" in n and kind != "match_won"]  # That is no call of the referee.
    assert {kind: n[f"{kind}_right"] for kind in kinds} == {kind: n[kind] for kind in kinds}
    assert (n["stall_prompt"], n["slap_right"]) == (n["stall"], n["round_won"])


def test_nobody_is_wronged_when_flips_are_hard_to_tell_and_hands_stray(shared, monkeypatch):
    flaws = Noise(flip_unknown=0.3, flip_wrong=0.03, stray_touches=0.03, misread=0.02, no_seat=0.01)
    n = Counter()
    for seed in range(2):
        for name in GAMES:
            n.update(figures(shared, name, seed, flaws, monkeypatch))
    assert n["false_accusations"] == n["false_winners"] == 0
    assert n["round_won_right"] == n["round_won"]
    assert n["flip_right"] >= 0.93 * n["flip"]
    assert n["play_right"] >= 0.96 * n["play"]
