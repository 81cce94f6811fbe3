"""Records of version 1 hold calls, and no measurements."""

import json
from pathlib import Path

import pytest

from tablecam.referee.calls import Call, Correction
from tablecam.referee.referee import Referee
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat

RELEASED = sorted((Path(__file__).parents[1] / "released" / "calls").glob("*.jsonl"))


def recalled(path, **house):
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    referee = Referee(HouseRules(**house))
    referee.recall([Call.from_json(line) for line in lines], max(line["called"] for line in lines))
    return referee, lines


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_released_calls_stand_unchanged(path):
    referee, lines = recalled(path)
    assert referee.finish(lines[-1]["called"] + 30) == []
    assert [call.to_json() for call in referee.calls] == lines


def test_the_score_follows_from_the_calls():
    score = recalled(RELEASED[2])[0].score
    assert (score.round, score.playing, score.rounds_won) == (2, True, {Seat.TOP: 0, Seat.BOTTOM: 1})
    assert (score.cards_left, [top.code for top in score.tops]) == ({Seat.TOP: 19, Seat.BOTTOM: 17}, ["QC", "AS"])
    assert recalled(RELEASED[1], best_of=1)[0].score.match_winner == Seat.BOTTOM


def test_a_correction_changes_only_the_calls_that_rest_on_it():
    referee, _ = recalled(RELEASED[2])
    before = referee.calls, referee.score
    lines = referee.correct(Correction("amend", 50, 2, Card.parse("7C")))
    assert [(line.id, line.verdict) for line in lines] == [(2, "illegal"), (3, "illegal")]
    assert [(line.id, line.type) for line in referee.correct(Correction("remove", 50, 38))] == [(38, "withdrawn")]
    referee.correct(Correction("winner", 20, player=Seat.TOP))
    assert referee.score.rounds_won == {Seat.TOP: 1, Seat.BOTTOM: 0}
    for _ in range(3):
        referee.correct(Correction("undo", 50))
    assert (referee.calls, referee.score) == before
