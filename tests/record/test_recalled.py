"""Records of version 1 hold calls, and no measurements."""

import json
from pathlib import Path

import pytest

from tablecam.calls.schema import Call, Correction
from tablecam.record.upgrade.rounds import RecallingReferee
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tests.referee.table import BOTTOM, TOP, Table

RELEASED = sorted((Path(__file__).parents[1] / "released" / "calls").glob("*.jsonl"))


def recalled(path, **house):
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    lines = [line for line in lines if line["type"] != "match_won"]
    referee = RecallingReferee(HouseRules(**house))
    referee.recall([Call.from_json(line) for line in lines], max(line["called"] for line in lines))
    return referee, lines


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_released_calls_stand_unchanged(path):
    referee, lines = recalled(path)
    assert referee.finish(lines[-1]["called"] + 30) == []
    assert [call.to_json() for call in referee.calls] == lines


def test_the_score_follows_from_the_calls():
    score = recalled(RELEASED[2])[0].score
    assert (score.round, score.playing) == (2, True)
    assert (score.cards_left, [top.code for top in score.tops]) == ({Seat.TOP: 19, Seat.BOTTOM: 17}, ["QC", "AS"])
    assert recalled(RELEASED[1], best_of=1)[0].score.round_winner == Seat.BOTTOM


def test_a_correction_changes_only_the_calls_that_rest_on_it():
    referee, _ = recalled(RELEASED[2])
    before = referee.calls, referee.score
    lines = referee.correct(Correction("amend", 20, 2, Card.parse("7C")))
    assert [(line.id, line.verdict) for line in lines] == [(2, "illegal"), (3, "illegal")]
    assert [(line.id, line.type) for line in referee.correct(Correction("remove", 20, 38))] == [(38, "withdrawn")]
    referee.correct(Correction("winner", 20, player=Seat.TOP))
    assert [call.player for call in referee.calls if call.type == "round_won"] == [Seat.TOP]
    for _ in range(3):
        referee.correct(Correction("undo", 20))
    assert (referee.calls, referee.score) == before


def taken_up(table, **house):
    """Another table, that knows only the calls of this one."""
    later = Table("", **house)
    later.referee, later.t = RecallingReferee(HouseRules(**house)), table.t + 30
    later.referee.recall([Call.from_json(call.to_json()) for call in table.referee.calls], table.t)
    assert (later.referee.calls, later.score) == (table.referee.calls, table.score)
    later.film()
    return later


def test_a_round_is_resumed_with_its_counts():
    table = Table()
    table.shed(TOP, 5)
    table.play("bottom 4D 1")
    table.lift(1)
    table.flip("8C QD")
    later = taken_up(table)
    later.open("8C QD", dealt=False)
    later.win(TOP)
    assert later.referee.calls[: len(table.referee.calls)] == table.referee.calls
    assert (later.wins(), len(later.calls("play")), later.score.round) == ([(TOP, True)], 21, 1)


def test_a_match_is_resumed_with_a_new_deal():
    table = Table()
    table.win(TOP)
    later = taken_up(table)
    later.open("4H 4S")
    later.win(TOP)
    assert (later.score.round, later.score.round_winner, later.said("withdrawn")) == (2, TOP, [])


def test_runs_and_reshuffles_are_recalled():
    table = Table(runs=True, side_pile=1)
    table.play("top 3C 0", "top 4C 0")
    table.flip("TC 2D")
    table.gather()
    table.open("5H 5S", dealt=False)
    table.play("bottom 6C 0")
    later = taken_up(table, runs=True, side_pile=1)
    later.correct("amend", later.calls("play")[-1], card="QC")
    assert [call.verdict for call in later.calls("play")] == ["legal"] * 4 + ["illegal"]


def test_a_forfeit_goes_with_the_foul_that_caused_it():
    table = Table(on_foul="forfeit")
    table.play("top JD 1", "bottom QC 1")
    table.wait(1)
    later = taken_up(table, on_foul="forfeit")
    assert later.score.round_winner == BOTTOM
    later.correct("amend", later.calls("play")[0], verdict="legal")
    assert later.calls("round_won") == []
