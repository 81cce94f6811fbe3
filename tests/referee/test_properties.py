"""Seeded games between bots that know nothing of the referee, under every mix of house rules."""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from tablecam.changes import Tick
from tablecam.errors import BadInputError
from tablecam.referee import journal, words
from tablecam.referee.calls import Call, Correction
from tablecam.referee.fold import Fold
from tablecam.referee.referee import Referee
from tablecam.rules.cards import DECK
from tablecam.rules.house import HouseRules
from tablecam.simulate.games import script_game
from tablecam.simulate.perfect import changes_of
from tablecam.simulate.scoring import Tally, score
from tablecam.simulate.script import Habits
from tests.referee.watching import NOISY, Flaws, at_once, refereed, watched


def game(seed, rounds=1, **habits):
    dice = random.Random(seed)

    def sometimes():
        return dice.random() < 0.35

    on_foul = dice.choice(["call"] * 4 + ["forfeit"])
    if seed % 8 == 7:
        house = HouseRules("spit", doubles=sometimes(), stacking=sometimes())
    else:
        house = HouseRules(
            doubles=sometimes(), runs=sometimes(), jokers=sometimes(), side_pile=dice.choice([2, 5, 5, 10]),
            players=dice.choice([2, 2, 3, 4]), decks=dice.choice([None, None, None, 2]), best_of=dice.choice([1, 3]),
            on_foul=on_foul,
        )  # fmt: skip
    habits = Habits(pace=dice.choice([0.7, 1, 1.5, 2]), dead_heats=0.1, two_handed=sometimes(), **habits)
    return script_game(seed, house, habits, rounds=rounds)


def test_legal_play_is_never_accused_and_every_call_is_right():
    for seed in range(400):
        script = game(seed, fouls=0, races=0)
        referee, lines = refereed(script.house, at_once(changes_of(script, tick=0.5)))
        assert score(script.calls, lines).misses == (), seed
        if script.house.game == "speed":
            assert referee.score.cards_left[referee.score.round_winner] == 0, seed


def test_every_injected_foul_is_called_or_at_least_doubted():
    total = Tally()
    for seed in range(500, 850):
        script = game(seed, fouls=0.1, races=0, false_stalls=0.3, last_joker=0.5)
        referee, lines = refereed(script.house, at_once(changes_of(script, tick=0.5)))
        total += score(script.calls, lines)
        passed = {(call.t, call.pile) for call in referee.calls if call.verdict == "legal"}
        assert not [call for call in script.calls if call.verdict == "illegal" and (call.t, call.pile) in passed], seed
    assert total.false_accusations == total.false_winners == 0
    assert total.fouls_caught >= 0.98 * total.fouls > 700


@pytest.mark.parametrize("seed", [7, 15])
def test_a_game_of_spit_is_followed_to_its_end_with_all_its_cards(seed):
    script = game(seed, rounds=None)
    referee, lines = refereed(script.house, watched(changes_of(script), seed))
    tally = score(script.calls, lines)
    assert (tally.false_accusations, tally.rounds_right) == (0, tally.rounds)
    assert referee.score.match_winner == script.calls[-1].player
    dealt = [dict(call.cards_left) for call in referee.calls if call.type == "round_start"]
    plays = [call for call in script.calls if call.player == script.calls[-1].player]
    start = max(call.t for call in script.calls if call.type == "round_start")
    shed = Counter(call.type for call in plays if call.t > start)
    assert dealt[-1][referee.score.match_winner] == shed["play"] - shed["take_back"]


def test_a_watcher_that_misreads_and_misplaces_cards_gets_next_to_nobody_wronged():
    total = Tally()
    for seed in range(1000, 1120):
        script = game(seed, false_stalls=0.1)
        total += score(script.calls, refereed(script.house, watched(changes_of(script), seed, NOISY))[1])
    assert total.false_accusations <= 1
    assert total.false_winners <= 2
    assert total.rounds_right >= 0.96 * total.rounds
    assert total.plays_right >= 0.92 * total.plays


def test_with_observations_dropped_the_referee_is_never_stuck():
    """However the first round went, the second is refereed as if nothing had happened."""
    for seed in range(1240, 1300):
        script = game(seed, rounds=2, fouls=0, races=0)
        starts = [call.t for call in script.calls if call.type == "round_start"]
        changes, flaws = changes_of(script), Flaws(dropped=random.Random(seed).choice([0.02, 0.1, 0.3]))
        if len(starts) == 1:
            continue
        ended = next(call.t for call in script.calls if call.type == "round_won")
        told = watched([change for change in changes if change.t <= ended], seed, flaws)
        told = sorted(told + at_once([change for change in changes if change.t > ended]), key=lambda pair: pair[0])
        referee, _ = refereed(script.house, told)
        true, made = (
            [(call.t, call.card.rank, call.verdict) for call in calls if call.type == "play" and call.t > starts[1]]
            for calls in (script.calls, referee.calls)
        )
        assert made == true, seed


def test_a_replay_without_the_silent_ticks_gives_the_same_game():
    for seed in range(1300, 1324):
        script, dice = game(seed, rounds=2), random.Random(seed)
        live, record, heard = Referee(script.house), [], {}
        for t, change in watched(changes_of(script), seed, replace(NOISY, dropped=0.03)):
            lines = live.judge(change, t)
            if lines or not isinstance(change, Tick):
                record.append(change)
            if lines and dice.random() < 0.05:
                correction = any_correction(dice, live, script.seats, t)
                try:
                    lines += live.correct(correction)
                    record.append(correction)
                except BadInputError:
                    pass
            for line in lines:
                heard[line.id] = line
                assert words.written(line, {})
                assert Call.from_json(json.loads(json.dumps(line.to_json()))).to_json() == line.to_json()
        replay = Referee(script.house)
        for entry in (journal.from_json(json.loads(json.dumps(journal.to_json(each)))) for each in record):
            replay.correct(entry) if isinstance(entry, Correction) else replay.judge(entry)
        assert (replay.calls, replay.score) == (live.calls, live.score), seed
        assert {line for line in heard.values() if line.type != "withdrawn"} == set(live.calls), seed


def test_judging_only_what_changed_is_the_same_as_judging_it_all(monkeypatch):
    told = {script.seed: (script, watched(changes_of(script), 0, NOISY)) for script in map(game, range(1340, 1348))}
    quick = [refereed(script.house, changes)[1] for script, changes in told.values()]
    judge = Fold.judge

    def from_the_start(fold, now):
        fold.evidence.revise()
        return judge(fold, now)

    monkeypatch.setattr(Fold, "judge", from_the_start)
    for (seed, (script, changes)), lines in zip(told.items(), quick, strict=True):
        assert refereed(script.house, changes)[1] == lines, seed


def test_undo_restores_the_calls_and_the_score():
    for seed in range(1400, 1440):
        script, dice = game(seed, rounds=2), random.Random(seed)
        referee, _ = refereed(script.house, at_once(changes_of(script)))
        states = []
        while len(states) < 4:
            state = referee.calls, referee.score
            correction = any_correction(dice, referee, script.seats, script.duration)
            try:
                if correction.action != "undo":
                    referee.correct(correction)
                    states.append(state)
            except BadInputError:
                assert (referee.calls, referee.score) == state
        while states:
            referee.correct(Correction("undo", script.duration))
            assert (referee.calls, referee.score) == states.pop(), seed


def any_correction(dice, referee, seats, t):
    return Correction(
        dice.choice(["amend", "amend", "remove", "add", "flip", "winner", "undo"]),
        dice.uniform(0, t),
        dice.choice([call.id for call in referee.calls] or [0]),
        dice.choice([None, dice.choice(DECK)]),
        dice.choice([None, 0, 1]),
        dice.choice([None, *seats]),
        dice.choice([None, None, "legal", "illegal", "unsure"]),
    )
