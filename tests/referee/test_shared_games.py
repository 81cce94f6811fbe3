"""The referee alone on the shared games: their truth, told as a watcher would tell it, must give the true calls."""

import importlib.util
import json
from collections import Counter
from itertools import pairwise

import pytest

from tablecam.changes import Cleared, Landed, Lifted, Opened, Reaching, Reading, Stocks, Tick, Touched
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tests.referee.watching import Flaws, refereed, watched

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


def reading(code):
    return Reading(((Card.parse(code), 0.99),))


def changes_of(calls):
    seats = tuple(sorted({Seat(call["player"]) for call in calls if call["type"] == "play"}))
    piles, changes, hands, restart = range(len(calls[0]["tops"])), [], [], None
    for number, call in enumerate(calls):
        t, pile, seat = call["t"], call.get("pile"), call.get("player") and Seat(call["player"])
        match call["type"]:
            case "round_start":
                changes += [Cleared(t - 10, each, None) for each in piles if number]
                changes.append(Opened(t, tuple(map(reading, call["tops"])), seats))
            case "reshuffle":
                changes += [Cleared(t - 1 + each, each, None) for each in piles]
                restart = {}
            case "flip" if restart is not None:
                restart[pile] = reading(call["card"])
                if len(restart) == len(piles):
                    changes.append(Opened(t, tuple(restart[each] for each in piles), seats))
                    restart = None
            case "play" | "flip" if call["in_view"] >= 0.15:
                changes.append(Landed(number, t, pile, reading(call["card"]), seat, from_side=float(seat is None)))
            case "take_back":
                changes.append(Lifted(t, pile, seat))
            case "round_won" if call["slap"]:
                changes.append(Touched(t, pile or 0, seat))
        if call["type"] in ("play", "flip", "take_back", "round_start"):
            hands.append((t - (0.7 if call["type"] == "flip" else 0.5), t + 0.5))
    edges = sorted([(start, 1) for start, _ in hands] + [(end, -1) for _, end in hands])
    over = 0
    for t, step in edges:
        if bool(over) != bool(over := over + step):
            changes.append(Reaching(t, bool(over)))
    changes += [Tick(i / 30) for i in range(int((calls[-1]["t"] + 3.5) * 30))]
    return sorted(changes, key=lambda change: change.t)


def stocks_of(calls):
    """The truth lists no stocks. In a stall each shows a card that fits nothing, and otherwise the next play."""
    tops, changes = [Card.parse(code) for code in calls[0]["tops"]], []
    for call, following in pairwise(calls):
        if call["type"] in ("play", "flip"):
            tops[call["pile"]] = Card.parse(call["card"])
        for seat in (Seat.TOP, Seat.BOTTOM) if call["type"] != "stall" else ():
            if following["type"] == "stall":
                rank = next(r for r in range(1, 14) if all((r - top.rank) % 13 not in (1, 12) for top in tops))
                changes.append(Stocks(following["t"], seat, (Reading.of(Card(rank)),)))
            elif following["type"] == "round_won" and following["player"] == seat:
                changes.append(Stocks(call["t"], seat, ()))
            elif following["type"] != "flip":
                mine = [following["card"]] if following["type"] == "play" and following["player"] == seat else []
                changes.append(Stocks(call["t"] + 0.1, seat, tuple(map(reading, mine)), face_down=1))
    return changes


def figures(shared, name, seed, flaws, monkeypatch):
    spec = importlib.util.spec_from_file_location("score", shared / "score.py")
    scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    path = shared / "data" / "games" / f"{name}.json"
    truth = json.loads(path.read_text(encoding="utf-8"))["calls"]
    changes = sorted(changes_of(truth) + (stocks_of(truth) if name == "spit" else []), key=lambda change: change.t)
    _, lines = refereed(GAMES[name], watched(changes, seed, flaws))
    monkeypatch.setattr(scorer, "learn", lambda folder: None)
    monkeypatch.setattr(scorer, "tablecam", lambda *arguments: [line.to_json() for line in lines])
    return scorer.score_game(path, shared / "data", print, {"delay": [], "foul_delay": []})


@pytest.mark.parametrize("name", GAMES)
def test_every_true_call_is_made_and_no_other(shared, name, monkeypatch):
    n = figures(shared, name, 0, Flaws(), monkeypatch)
    assert not any(n[fault] for fault in ("false_accusations", "false_winners", "false_prompts", "invented"))
    kinds = [kind for kind in n if f"{kind}_right" in n]
    assert {kind: n[f"{kind}_right"] for kind in kinds} == {kind: n[kind] for kind in kinds}
    assert (n["stall_prompt"], n["slap_right"]) == (n["stall"], n["round_won"])


def test_nobody_is_wronged_when_flips_are_hard_to_tell_and_hands_stray(shared, monkeypatch):
    flaws = Flaws(side_unknown=0.3, side_wrong=0.03, stray_touches=0.03, misread=0.02, no_seat=0.01)
    n = Counter()
    for seed in range(3):
        for name in GAMES:
            n.update(figures(shared, name, seed, flaws, monkeypatch))
    assert n["false_accusations"] == n["false_winners"] == 0
    assert n["round_won_right"] == n["round_won"]
    assert n["flip_right"] >= 0.93 * n["flip"]
    assert n["play_right"] >= 0.96 * n["play"]
