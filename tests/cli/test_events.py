"""`tablecam events`, narrowed standings, and `games import`."""

import csv
import shutil
import sys
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest

from tablecam.calls.schema import Correction
from tablecam.record.catalog import last_live_record, record_folders
from tablecam.record.events import change_event, event_path
from tablecam.record.log import Record
from tablecam.reviewing.editor import RecordEditor
from tablecam.rules.seats import Seat
from tablecam.words.errors import BadInputError
from tests.cli.reviews import tablecam
from tests.recordings import scripted_record


def events(command, *arguments):
    return tablecam("events", command, "Friday", *arguments)


def shown(*keys):
    (line,) = events("show", "--json").lines
    return tuple(line[key] for key in keys)


def wins(*options):
    return {line["name"]: (line["won"], line["matches"]) for line in tablecam("standings", "--json", *options).lines}


def test_a_knockout_is_typed_changed_only_with_consent_and_written_out(tmp_path):
    assert (
        events("new", "--names", "Ana, =Sam،<b>Kim,", "--format", "knockout").out == "Due now: =Sam against <b>Kim.\n"
    )
    events("result", "=sam", "<b>Kim")
    assert events("result", "Ana", "=Sam").out == "Champion: Ana\n"
    refused = events("result", "<b>Kim", "=Sam")
    assert (refused.status, "Ana beat =Sam" in refused.err, shown("champion")) == (2, True, ("Ana",))
    assert "Ana beat =Sam" in events("result", "<b>Kim", "=Sam", "--yes").err
    assert shown("due", "champion") == ([["Ana", "<b>Kim"]], None)
    assert events("leave", "Ana").out == "Champion: <b>Kim\n"
    sheet, table = tmp_path / "sheet.html", tmp_path / "sheet.csv"
    for _again in range(2):
        assert events("show", "--sheet", sheet, "--csv", table).status == 0
    assert "Champion: &lt;b&gt;Kim" in sheet.read_text(encoding="utf-8")
    assert [(row["first"], row["how"]) for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())] == [
        ("Ana", "bye"), ("'=Sam", "typed"), ("Ana", "walkover"), ("Ana", "set_aside")
    ]  # fmt: skip
    sheet.write_text("mine")
    assert (events("show", "--sheet", sheet).status, sheet.read_text()) == (2, "mine")
    events("leave", "Ana", "--back")
    events("clear", "=Sam", "<b>Kim")
    assert shown("due") == ([["=Sam", "<b>Kim"]],)
    assert (events("delete").status, tablecam("events", "--json").lines) == (0, [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["new", "friday", "--names", "A,B"], "already"),
        (["new", "Other", "--names", "A"], "2 to 64"),
        (["new", "Other", "--names", ",".join(map(str, range(65)))], "not 65"),
        (["new", "Other", "--names", "Kim,kim"], "Two people"),
        (["new", "Other", "--names", "A,B", "--format", "swiss"], "no format"),
        (["result", "Friday", "A", "B"], "not due to play. Due now: B against C."),
        (["result", "Friday", "B", "B"], "not due"),
        (["result", "Friday", "B", "Z"], "Nobody called Z"),
        (["clear", "Friday", "B", "C"], "no result"),
        (["show", "../Other"], "no event"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(arguments, words):
    events("new", "--names", "A,B,C")
    before, run = tablecam("events", "--json").lines, tablecam("events", *arguments)
    assert (run.status, words in run.err, tablecam("events", "--json").lines) == (2, True, before)


def test_a_damaged_event_is_named_and_hides_no_other():
    events("new", "--names", "A,B")
    tablecam("events", "new", "Other", "--names", "A,B")
    event_path("Friday").write_text('{"version": 1}')
    listing = tablecam("events", "--json")
    assert ([line["name"] for line in listing.lines], "damaged" in listing.err) == (["Other"], True)
    assert events("show").status == 2


def test_the_cameras_result_follows_its_record_outlasts_it_and_narrows_the_standings():
    folder = scripted_record(video=None)
    scripted_record(video=None, names=("Jo", "Sam"))
    events("new", "--names", "Kim,Ana,Sam")
    (match,), now = Record.open(folder).results.matches, datetime.now().astimezone()
    change_event("Friday", lambda draw: draw.event.with_entry(draw.event.entry_for(match, folder.name, now)))
    events("result", "Kim", "Ana")
    assert wins("--event", "Friday") == {"Kim": (1, 1), "Ana": (1, 2), "Sam": (0, 1)}
    assert wins("--since", date.today() - timedelta(1)) == wins() == {"Ana": (1, 1), "Jo": (1, 1), "Sam": (0, 2)}
    assert (wins("--since", date.today() + timedelta(1)), tablecam("standings", "--since", "May").status) == ({}, 2)
    with closing(RecordEditor(folder)) as editor:
        editor.correct(Correction("winner", match.rounds[0].end, match.rounds[0].start.id, player=Seat.TOP))
    expected = [["Kim", "Sam"]], [{"names": ["Kim", "Ana"], "winner": "Kim"}]
    assert shown("due", "set_aside") == expected
    assert tablecam("games", "delete", folder.name).status == 0
    assert shown("due", "set_aside") == expected


@pytest.fixture
def other_laptop(home, tmp_path):
    scripted_record(video=None, names=("Ana", "Kim"))
    other = shutil.move(home, tmp_path / "other")
    scripted_record(video=None)
    return other


def test_records_are_imported_once_and_namesakes_only_when_told(other_laptop):
    own, refused = record_folders(), tablecam("games", "import", other_laptop)
    assert (refused.status, "called Ana," in refused.err, record_folders()) == (2, True, own)
    assert tablecam("games", "import", other_laptop, "--rename", "Ana=kim").status == 2
    assert tablecam("games", "import", other_laptop, "--yes").out == "Records imported: 1. Here already: 0.\n"
    assert tablecam("games", "import", other_laptop / "games").out == "Records imported: 0. Here already: 1.\n"
    assert wins() == {"Ana": (2, 2), "Kim": (0, 1), "Sam": (0, 1)}
    tablecam("games", "delete", own[0])
    with pytest.raises(BadInputError, match="no match to resume"):
        last_live_record()


def test_a_terminal_is_asked_and_a_namesake_gets_another_name_in_the_copy_alone(other_laptop, monkeypatch):
    answers = iter(["no", "Ana B"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    assert tablecam("games", "import", other_laptop).status == 0
    assert "Here already: 1" in tablecam("games", "import", other_laptop).out
    assert wins() == {"Ana": (1, 1), "Ana B": (1, 1), "Kim": (0, 1), "Sam": (0, 1)}
    assert b"Ana B" not in next(other_laptop.rglob("log.jsonl")).read_bytes()
