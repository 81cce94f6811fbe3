"""Any corrections can be undone, and a record of what the referee was told replays to the same game."""

import copy
import json
from dataclasses import replace
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from tablecam.calls import words
from tablecam.calls.schema import Call, Correction
from tablecam.measurements import Tick
from tablecam.referee import serialisation
from tablecam.referee.referee import Referee
from tablecam.rules.cards import DECK
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.games import script_game
from tablecam.simulate.measurement_noise import NOISY, MeasuredScript, watched
from tablecam.simulate.perfect import ticked
from tablecam.simulate.script import Habits
from tablecam.words.errors import BadInputError
from tests.referee.watching import refereed

HOUSES = [
    HouseRules(side_pile=15),
    HouseRules(side_pile=15, runs=True, jokers=True),
    HouseRules(side_pile=15, on_foul="forfeit"),
    HouseRules(players=3, side_pile=12),
    HouseRules("spit"),
]
"""Large side piles make for short rounds."""
ACTIONS = ["amend", "amend", "remove", "remove", "add", "flip", "winner", "void", "rule"]


def corrections(actions):
    """The time and the id are fractions, of the game so far and of its calls."""
    fraction = st.integers(0, 99).map(lambda n: n / 100)
    return st.builds(
        Correction, st.sampled_from(actions), fraction, fraction, st.none() | st.sampled_from(DECK),
        st.sampled_from([0, 1, None]), st.sampled_from([Seat.TOP, Seat.BOTTOM, None, Seat.RIGHT]),
        st.sampled_from([None, None, "legal", "illegal", "unsure"]), st.sampled_from(["--doubles", "--runs", None]),
    )  # fmt: skip


def aimed(correction, referee, now):
    calls = referee.calls
    return replace(correction, t=correction.t * now, id=calls[int(correction.id * len(calls))].id if calls else 0)


@cache
def script(number):
    return script_game(number, HOUSES[number], Habits(fouls=0.1, false_stalls=0.3, pace=2), rounds=2)


@cache
def played(number):
    return refereed(HOUSES[number], MeasuredScript.of(script(number)))[0]


@settings(max_examples=40)
@given(st.integers(0, len(HOUSES) - 1), st.lists(corrections(ACTIONS), min_size=2, max_size=6))
def test_any_corrections_and_their_undos_leave_the_first_calls(number, made):
    referee, states = played(number), []
    try:
        for correction in made:
            state = referee.calls, copy.deepcopy(referee.score)
            try:
                referee.correct(aimed(correction, referee, script(number).duration))
                states.append(state)
            except BadInputError:
                assert (referee.calls, referee.score) == state
        while states:
            referee.correct(Correction("undo", 0))
            assert (referee.calls, referee.score) == states.pop()
    except Exception:
        played.cache_clear()
        raise


@settings(max_examples=8)
@given(
    st.integers(0, len(HOUSES) - 1),
    st.dictionaries(st.integers(1, 60), corrections([*ACTIONS, "undo", "undo"]), min_size=4, max_size=8),
)
def test_a_replay_without_the_silent_ticks_gives_the_same_game(number, made):
    """Each correction is made once so many ticks have given calls."""
    viewing = watched(script(number), replace(NOISY, dropped=0.03)).cut(0, 45)
    live, record, lines, calling = Referee(HOUSES[number]), [], [], 0
    for each in ticked(viewing.timed, viewing.duration, 0.2):
        new = live.judge(each)
        if new or not isinstance(each, Tick) or not isinstance(record[-1], Tick | Correction):
            record.append(each)
        if new and (calling := calling + 1) in made:
            correction = aimed(made[calling], live, each.t)
            try:
                new += live.correct(correction)
                record.append(correction)
            except BadInputError:
                pass
        lines += new
    for line in lines:
        assert words.written(line, {})
        assert Call.from_json(json.loads(json.dumps(line.to_json()))).to_json() == line.to_json()
    replay = Referee(HOUSES[number])
    for entry in (serialisation.from_json(json.loads(json.dumps(serialisation.to_json(each)))) for each in record):
        replay.correct(entry) if isinstance(entry, Correction) else replay.judge(entry)
    assert (replay.calls, replay.score) == (live.calls, live.score)
    assert {line for line in {line.id: line for line in lines}.values() if line.type != "withdrawn"} == set(live.calls)
