"""What the second release stored opens with the same calls, names and standings, and can be corrected and resumed."""

import json
import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from tablecam.calls.schema import Call, Correction
from tablecam.live.evening import Evening
from tablecam.record.catalog import last_live_record
from tablecam.record.game import RecordedGame
from tablecam.record.log import LOG, Record
from tablecam.record.replay import Replay
from tablecam.reviewing.editor import RecordEditor
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings, load_settings
from tablecam.words.language import speaking
from tests.cli.reviews import review, tablecam
from tests.results.calls import BOTTOM, TOP, calls_of
from tests.results.table import QuickTable
from tests.stored import RELEASED

STORED = RELEASED / "version-2"
TURNS, UNFINISHED, REVIEWED = sorted(path.stem for path in (STORED / "calls").iterdir())


@pytest.fixture(autouse=True)
def games(home):
    return shutil.copytree(STORED / "home", home) / "games"


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def correct(folder, *fields, **named):
    """The winner and the tally of each match afterwards."""
    with closing(RecordEditor(folder)) as editor:
        editor.correct(Correction(*fields, **named))
    record = Record.open(folder)
    assert {call.id for call in Replay.of(record).calls} == {
        call.id for call in record.standing if call.type != "match_won"
    }
    return [
        (match.names.get(match.winner), {match.names[seat]: won for seat, won in match.tally.items()})
        for match in record.results.matches
    ]


@pytest.mark.parametrize("name", [TURNS, UNFINISHED, REVIEWED])
def test_a_record_gives_the_calls_that_it_gave_and_is_not_changed_by_being_read(games, name):
    log = (games / name / LOG).read_bytes()
    run = review(games / name, "--json")
    assert (run.lines, "log.jsonl" in run.err) == (lines(STORED / "calls" / f"{name}.jsonl"), False)
    assert (games / name / LOG).read_bytes() == log


def test_the_standings_and_the_settings_are_the_same():
    stored = lines(STORED / "standings.jsonl")
    for person in stored:
        person["reactions"] = [each | {"game": "speed"} for each in person["reactions"]]
        person |= {
            "handicaps": [],
            "trials": [],
            "reaction_by_game": {"speed": person["reaction"]} if person["reactions"] else {},
        }
    assert tablecam("standings", "--json").lines == stored
    assert load_settings() == Settings(HouseRules(doubles=True), unseated=("Tom", "Mia"))


def test_its_english_notes_are_worded_for_the_reader(games):
    with speaking("ar"):
        notes = RecordedGame.of(Record.open(games / REVIEWED)).notes
    assert (len(notes), "0:03.1" in notes[0], any("The" in note for note in notes)) == (2, True, False)


def test_a_correction_changes_one_match_and_can_be_undone(games):
    before = Record.open(games / TURNS).calls
    second = [call for call in before if call.type == "round_won"][1]
    assert correct(games / TURNS, "winner", 0, second.id, player=BOTTOM) == [
        (None, {"Mia": 1, "Tom": 1}),
        ("Mia", {"Mia": 2, "Zoe": 1}),
    ]
    correct(games / TURNS, "undo", 0)
    assert Record.open(games / TURNS).calls == before


@pytest.mark.parametrize(("how", "rounds"), [({"action": "remove"}, 1), ({"action": "winner", "player": BOTTOM}, 2)])
def test_a_round_that_was_voided_can_be_brought_back_and_voided_again(games, how, rounds):
    before = Record.open(games / TURNS).calls
    [misdeal] = [call for call in before if call.type == "misdeal"]
    assert correct(games / TURNS, t=0, id=misdeal.id, **how)[1][1]["Zoe"] == rounds
    assert len(Record.open(games / TURNS).results.rounds) == 6
    correct(games / TURNS, "undo", 0)
    assert Record.open(games / TURNS).calls == before


def test_the_evening_is_resumed_with_its_people_its_tally_and_its_corrections(games, monkeypatch):
    record = last_live_record()
    with closing(QuickTable(monkeypatch, record.settings, record, Evening.of(record))) as table:
        players = table.state["players"] + table.state["queue"]
        assert [(each["name"], each["matches"]) for each in players] == [("Tom", 0), ("Zoe", 0), ("Mia", 2)]
        table.session.correct(Correction("undo", 0))
        assert [call["card"] for call in table.state["calls"] if call["type"] == "play"][-1] == "2D"
        table.session.correct(Correction("winner", table.session.game.t, player=TOP))
        table.deal_and_play()
        table.session.correct(Correction("winner", table.session.game.t, player=TOP))
        assert table.state["finish"]["words"] == "Zoe wins the match"
    assert "Match score: Zoe 2, Tom 1." in review(games / UNFINISHED).out


@pytest.mark.parametrize(("winners", "expected"), [("tt", [None]), ("tTb", [TOP, None])])
def test_an_older_game_of_spit_ends_where_it_did_whatever_best_of_said(games, winners, expected):
    head = lines(games / TURNS / LOG)[0]
    head["record"]["settings"]["house"]["best_of"] = 1
    stored = [head]
    for call in calls_of(winners, game="spit"):
        stored.append({"call": replace(call, no_cards=False).to_json()})
        stored += [{"call": Call(99, "match_won", call.t, call.called, player=TOP).to_json()}] * call.no_cards
    (games / TURNS / LOG).write_text("".join(f"{json.dumps(line)}\n" for line in stored))
    assert [match.winner for match in Record.open(games / TURNS).results.matches] == expected


def test_a_log_that_has_lost_its_first_line_is_still_known_for_an_older_one(games):
    log = games / TURNS / LOG
    log.write_bytes(b"?" + log.read_bytes())
    record = Record.open(games / TURNS)
    assert (record.passed_over, len(record.results.matches)) == ([1], 2)
