"""Both formats, for any number of people and any order of play."""

import json
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tablecam.results.draws import Draw
from tablecam.results.events import Entry, Event
from tablecam.rules.house import HouseRules
from tablecam.words.errors import BadInputError
from tests.results.calls import results_of

NOW = datetime(2027, 1, 2, tzinfo=UTC)


def start(format, names):
    return Draw(
        Event.typed("Friday", format, [f"P{n}" for n in range(names)] if isinstance(names, int) else names, NOW)
    )


def won(draw, *results):
    for winner, loser in results:
        draw = Draw(draw.with_typed(winner, loser, NOW))
    return draw


@pytest.mark.parametrize("format", ["knockout", "round-robin"])
def test_everybody_is_drawn_against_whom_they_should_once_for_every_number_of_people(format):
    for people in range(2, 65):
        draw, played = start(format, people), []
        roster = draw.event.roster
        while draw.due:
            assert draw.champion is None
            assert len({name for pair in draw.due for name in pair}) == 2 * len(draw.due)
            # A round robin's fixtures do not depend on its results, so the second batch is all the rest.
            batch = (
                [each.pair for each in draw.fixtures if not each.how]
                if format == "round-robin" and played
                else draw.due
            )
            played += batch
            entries = tuple(Entry(pair, min(pair, key=roster.index), NOW) for pair in played)
            draw = Draw(Event("Friday", format, roster, NOW, entries))
        assert (draw.champion, draw.set_aside) == ("P0", [])
        if format == "round-robin":
            assert sorted(map(sorted, played)) == sorted(map(sorted, combinations(roster, 2)))
            assert tuple(each.name for each in draw.table) == roster
        else:
            assert sorted(max(pair, key=roster.index) for pair in played) == sorted(roster[1:])
            byes = {each.winner for each in draw.fixtures if each.how == "bye"}
            assert (byes, played[-1]) == (set(roster[: 2 ** len(draw.rounds) - people]), ("P0", "P1"))


@settings(max_examples=25)
@given(st.integers(2, 64), st.randoms(use_true_random=True))
def test_a_knockout_with_corrections_and_leavers_has_one_unbeaten_champion_and_loses_no_result(people, random):
    draw, typed = start("knockout", people), {}
    while draw.due:
        beaten = {name for each in draw.fixtures if each.how for name in each.names if name != each.winner}
        assert not {name for pair in draw.due for name in pair} & {*beaten, *draw.event.left}
        assert not typed.keys() & map(frozenset, draw.due)
        played, luck = [each for each in draw.fixtures if each.entry], random.random()
        if luck < 0.1:
            draw = Draw(draw.event.with_presence(random.choice(draw.event.roster), False))
            continue
        result = (
            random.choice(played).entry.pair[::-1]
            if played and luck < 0.2
            else random.sample(random.choice(draw.due), 2)
        )
        draw, typed[frozenset(result)] = won(draw, result), result[0]
        shown = [*(each.entry for each in draw.fixtures if each.entry), *draw.set_aside]
        assert ({frozenset(entry.pair): entry.winner for entry in shown}, len(shown)) == (typed, len(typed))
    losers = [name for each in draw.fixtures for name in each.names if name and name != each.winner]
    assert sorted([*losers, draw.champion]) == sorted(draw.event.roster)


@settings(max_examples=20)
@given(st.integers(2, 12), st.randoms(use_true_random=True))
def test_in_a_round_robin_a_pair_stays_due_until_it_has_played_and_plays_once(people, random):
    draw, played = start("round-robin", people), []
    while due := draw.due:
        played.append(random.sample(pair := random.choice(due), 2))
        draw = won(draw, played[-1])
        assert {*due} - {pair} <= {*draw.due}
    assert sorted(map(sorted, played)) == sorted(map(sorted, combinations(draw.event.roster, 2)))
    wins = [winner for winner, _loser in played]
    assert wins.count(draw.champion) == max(map(wins.count, wins))


@pytest.mark.slow
@settings(max_examples=8)
@given(st.integers(2, 64), st.integers(0, 1000))
@example(63, 0)
@example(64, 0)
def test_a_round_robin_of_any_size_plays_every_pair_once_however_its_tables_finish(people, seed):
    """A random part of the matches that are due end between one look at the draw and the next."""
    draw, random, entries = start("round-robin", people), Random(seed), ()
    while due := draw.due:
        assert len({name for pair in due for name in pair}) == 2 * len(due)
        ended = random.sample(due, random.randint(1, len(due)))
        entries += tuple(Entry(pair, random.choice(pair), NOW) for pair in ended)
        draw = Draw(replace(draw.event, entries=entries))
        assert {*due} - {*ended} <= {*draw.due}
    assert sorted(sorted(each.pair) for each in entries) == sorted(map(sorted, combinations(draw.event.roster, 2)))
    wins = Counter(each.winner for each in entries)
    assert wins[draw.champion] == max(wins.values())


@pytest.mark.parametrize(
    ("results", "order"),
    [
        ("BA AC AD BC DB CD", "BACD"),  # Each level pair goes by its own match.
        ("AB BC CA AD BD CD", "ABCD"),  # Three are level in everything.
        ("AB BC CA AE BE CD DA DB DE EC", "DCABE"),  # Three are level among themselves, and C beat the best.
    ],
)
def test_ties_are_broken_as_stated(results, order):
    entries = tuple(Entry((winner, loser), winner, NOW) for winner, loser in results.split())
    draw = Draw(Event("Friday", "round-robin", tuple(sorted(order)), NOW, entries))
    assert ("".join(each.name for each in draw.table), draw.champion) == (order, order[0])


def test_a_result_that_a_correction_sets_aside_counts_again_when_that_is_undone():
    whole = won(start("knockout", [*"ABCD"]), "AD", "BC", "AB")
    changed = won(whole, "DA")
    assert (changed.champion, changed.due) == (None, [("D", "B")])
    assert json.dumps(changed.to_json()["set_aside"]) == '[{"names": ["A", "B"], "winner": "A"}]'
    assert (won(changed, "AD").champion, won(changed, "AD").set_aside) == ("A", [])


def test_whoever_leaves_keeps_their_results_and_gives_walkovers():
    draw = Draw(won(start("round-robin", [*"ABCD"]), "AD").event.with_presence("a", False))
    assert {each.name: each.points for each in draw.table} == {"A": 1, "B": 1, "C": 1, "D": 0}
    with pytest.raises(BadInputError, match="not due"):
        won(draw, "AB")


@pytest.mark.parametrize(("format", "due", "points"), [("knockout", 1, 0), ("round-robin", 0, 0.5)])
def test_a_drawn_match_is_played_again_in_a_knockout_and_shared_in_a_round_robin(format, due, points):
    (match,) = results_of("tb", HouseRules(best_of=2), unseated=("ana", "Sam")).matches
    event = start(format, ["Ana", "Sam"]).event
    draw = Draw(event.with_entry(event.entry_for(match, "record", NOW)))
    assert (len(draw.due), draw.fixtures[0].points("Ana")) == (due, points)
