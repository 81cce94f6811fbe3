"""Seeded games between bots that know nothing of the referee, under every mix of house rules. `benchmarks/errors.py`
runs as many as one likes."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks import errors
from tablecam.referee.centre import CentrePiles
from tablecam.referee.round import RoundReferee
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import assorted_game as game
from tablecam.simulate.games import script_game
from tablecam.simulate.measurement_noise import NOISY, MeasuredScript, Noise, watched
from tablecam.simulate.scoring import Tally, score
from tablecam.simulate.script import Habits
from tests.referee.watching import refereed


def test_legal_play_is_never_accused_and_every_call_is_right():
    """The deal alone says which game it is, and how many play."""
    for seed in range(16):
        script = game(seed, fouls=0, races=0)
        house = replace(script.house, game="speed", players=2)
        referee, lines = refereed(house, MeasuredScript.of(script), ("game", "players"))
        assert score(script.calls, lines).misses == (), seed
        assert (referee.house.game, referee.house.players) == (script.house.game, script.house.players), seed
        if script.house.game == "speed":
            assert referee.score.cards_left[referee.score.round_winner] == 0, seed


def test_every_injected_foul_is_called_or_at_least_doubted():
    total = Tally()
    for seed in range(500, 516):
        script = game(seed, fouls=0.1, races=0, false_stalls=0.3, last_joker=0.5)
        referee, lines = refereed(script.house, MeasuredScript.of(script))
        total += score(script.calls, lines)
        passed = {(call.t, call.pile) for call in referee.calls if call.verdict == "legal"}
        assert not [call for call in script.calls if call.verdict == "illegal" and (call.t, call.pile) in passed], seed
    assert total.false_accusations == total.false_winners == 0
    assert total.fouls_caught >= 0.98 * total.fouls > 50


def test_a_game_of_spit_is_followed_to_its_end_with_all_its_cards():
    script = game(15, rounds=None)
    referee, lines = refereed(script.house, watched(script, Noise(lag=0.14)))
    tally = score(script.calls, lines)
    assert (tally.false_accusations, tally.rounds_right) == (0, tally.rounds)
    assert [call.player for call in referee.calls if call.no_cards] == [script.calls[-1].player]
    dealt = [dict(call.cards_left) for call in referee.calls if call.type == "round_start"]
    plays = [call for call in script.calls if call.player == script.calls[-1].player]
    start = max(call.t for call in script.calls if call.type == "round_start")
    shed = Counter(call.type for call in plays if call.t > start)
    assert dealt[-1][referee.score.round_winner] == shed["play"] - shed["take_back"]


def test_a_watcher_that_misreads_and_misplaces_cards_gets_next_to_nobody_wronged():
    total, _ = errors.trial("noisy", range(1000, 1012))
    assert total.false_accusations <= 1
    assert total.false_winners == 0
    assert total.rounds_right >= 0.96 * total.rounds
    assert total.plays_right >= 0.92 * total.plays


@pytest.mark.parametrize("kind", errors.ERRORS)
def test_errors_that_nothing_flags_accuse_nobody_and_hide_few_fouls(kind):
    total, _ = errors.trial(kind, range(10))
    assert total.false_accusations == total.false_winners == 0
    assert total.fouls_caught >= 0.75 * total.fouls > 10


def test_a_card_that_was_missed_before_a_stall_proves_no_false_stall():
    total, _ = errors.trial("missed", [12, 18, 31, 36, 68])
    assert total.false_accusations == 0, total.misses


def test_with_measurements_dropped_the_referee_is_never_stuck():
    """However the first round went, the second is refereed as if nothing had happened."""
    scripts = [game(seed, rounds=2, fouls=0, races=0) for seed in range(1240, 1248)]
    for script in scripts:
        starts = [call.t for call in script.calls if call.type == "round_start"]
        if len(starts) == 1:
            continue
        ended = next(call.t for call in script.calls if call.type == "round_won")
        whole, flaws = MeasuredScript.of(script), Noise(dropped=random.Random(script.seed).choice([0.02, 0.1, 0.3]))
        first = watched(script, flaws, replace(whole, timed=[each for each in whole.timed if each[0] <= ended]))
        timed = first.timed + [each for each in whole.timed if each[0] > ended]
        referee, _ = refereed(script.house, replace(whole, timed=timed))
        true, made = (
            [(call.t, call.card.rank, call.verdict) for call in calls if call.type == "play" and call.t > starts[1]]
            for calls in (script.calls, referee.calls)
        )
        assert made == true, script.seed


def test_judging_only_what_changed_is_the_same_as_judging_it_all(monkeypatch):
    games = [(script.house, watched(script, NOISY).cut(0, 20)) for script in map(game, (1340, 1341, 1343))]
    quick = [refereed(*each)[1] for each in games]
    judge, gather = RoundReferee.judge, CentrePiles._place

    def from_the_start(round_, now):
        round_._game = round_._transcript = None
        return judge(round_, now)

    monkeypatch.setattr(RoundReferee, "judge", from_the_start)
    monkeypatch.setattr(CentrePiles, "_place", lambda centre, layout, _: gather(centre, layout, -1.0))
    assert [refereed(*each)[1] for each in games] == quick


def contrary(truth, lines):
    """What was announced against the truth. Doubts and silences are not."""
    faults = [miss for miss in score(truth, lines).misses if miss.startswith("false")]
    true = {(round(call.t, 3), call.pile, call.card.rank): call for call in truth if call.type == "play"}
    for call in {line.id: line for line in lines}.values():
        same = call.type == "play" and call.card and true.get((round(call.t, 3), call.pile, call.card.rank))
        if same and call.verdict != "unsure":
            agrees = (call.verdict, call.reason == "beaten") == (same.verdict, same.reason == "beaten")
            if not agrees or call.player not in (None, same.player) or (call.beaten_by or 0) == call.player:
                faults.append(f"{call} is not {same}")
    return faults


@pytest.mark.parametrize("times", [1, 4])
def test_any_cut_gives_the_whole_games_calls_or_doubts(times):
    for seed in range(10):
        house = HouseRules("spit") if seed == 7 else HouseRules(players=2 + (seed == 3))
        script, dice = script_game(seed, house, Habits(races=0.5, other_slaps=0.5), rounds=1), random.Random(seed)
        whole = MeasuredScript.of(script)
        for start in (dice.uniform(2, script.duration - 10), script.duration - dice.uniform(5, 10)):
            viewing = whole.cut(start, min(script.duration, start + dice.uniform(7, 12))).slowed(times)
            assert contrary(viewing.truth, refereed(house, viewing)[1]) == [], (seed, start)


def test_a_finish_that_is_slowed_goes_to_its_winner():
    for seed in range(5):
        script = script_game(seed, HouseRules(), Habits(other_slaps=0.5, no_slap=0), rounds=1)
        viewing = MeasuredScript.of(script).slowed(4, script.duration - 7)
        referee, lines = refereed(script.house, viewing)
        assert (contrary(viewing.truth, lines), referee.score.round_winner) == ([], script.calls[-1].player), seed
