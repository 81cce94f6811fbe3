"""Whatever is made from a record goes by each round's own rules, and leaves out a round that counts for nothing."""

import csv
import json
from contextlib import closing
from dataclasses import replace

import pytest

from tablecam.calls.schema import Correction
from tablecam.media import truth
from tablecam.media.exports.annotated import _lines
from tablecam.media.report.certainty import certainty
from tablecam.media.report.page import report_page
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.record.writer import Log
from tablecam.referee.referee import Referee
from tablecam.results.rounds import rounds
from tablecam.reviewing.editor import RecordEditor
from tablecam.reviewing.plan import plan
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.demo import DEMO_VIDEO
from tablecam.simulate.games import script_game
from tablecam.simulate.script import FAULTLESS, Habits
from tablecam.storage.settings import load_settings
from tablecam.words.errors import BadInputError
from tests.cli.reviews import review, tablecam
from tests.recordings import scripted_record, unowned


def found_out(house, rounds=1, habits=FAULTLESS, **how):
    """The record of a table that plays by `house`, and has told the referee nothing."""
    return scripted_record(script=script_game(3, house, habits, rounds=rounds), house=HouseRules(), **how)


def game_in(folder):
    return RecordedGame.of(Record.open(folder))


def correct(folder, *corrections):
    with closing(RecordEditor(folder)) as editor:
        for correction in corrections:
            editor.correct(correction)
        return editor.game


def of_type(game, kind):
    return [call for call in game.calls if call.type == kind]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("house", "words", "options"),
    [
        (HouseRules(), "Speed", []),
        (HouseRules("spit"), "Spit", ["--game", "spit"]),
        (HouseRules(players=3), "Speed (players 3)", ["--players", "3"]),
    ],
)
def test_the_game_that_was_found_is_the_one_that_is_shown(house, words, options, tmp_path, monkeypatch):
    folder = found_out(house, rounds=2)
    replayed = Replay.of(Record.open(folder)).referee.score
    monkeypatch.setattr(Referee, "judge", lambda *_: pytest.fail("the log was replayed"))
    game = game_in(folder)
    assert (game.house, len(game.seats)) == (house, house.players)
    assert game.rounds[-1].win.player == replayed.round_winner
    assert f" · {words} · " in report_page(replace(game, video=None)).decode()
    assert f" {house.game.title()}, " in tablecam("games").out
    run = review(folder, "--game", house.game, "--players", house.players)
    assert (run.err.startswith(f"Rules: {words}, from the record."), "keeps the rules" in run.err) == (True, False)
    assert json.loads(truth.export(Record.open(folder), tmp_path)[1].read_text())["options"] == options


@pytest.mark.parametrize(
    ("flags", "found", "words"),
    [
        ({}, HouseRules(), "Speed, from the defaults"),
        ({}, HouseRules("spit"), "Spit, from the deal"),
        ({"game": "spit"}, HouseRules("spit"), "Spit, from the options"),
        ({"runs": True}, HouseRules(runs=True, players=3), "Speed (runs, players 3), from the deal and the options"),
    ],
)
def test_a_review_says_what_the_deal_showed(flags, found, words):
    assert plan(DEMO_VIDEO, load_settings(**flags)).words(found) == (f"Rules: {words}.",)


def test_a_corrected_video_is_refereed_again_only_for_another_game_than_was_found():
    folder = found_out(HouseRules("spit"))
    correct(folder, Correction("winner", 10, player=Seat.TOP))
    assert plan(DEMO_VIDEO, load_settings(game="spit")).video is None
    again = plan(DEMO_VIDEO, load_settings(game="speed"))
    assert (again.video, again.record.folder, again.settings.find_out) == (DEMO_VIDEO, folder, {"players"})


def test_a_rule_that_is_turned_on_is_in_the_report_and_the_test_case(tmp_path):
    folder = found_out(HouseRules(doubles=True))
    asked = game_in(folder)
    (hint,) = of_type(asked, "hint")
    assert "house rule that is off: at 0:" in " ".join(certainty(asked).unseen)
    review(folder, "--subtitles", tmp_path / "game.vtt", "--csv", tmp_path / "game.csv")
    for name in ("game.vtt", "game.csv"):
        assert "Are you playing doubles" in (tmp_path / name).read_text(encoding="utf-8")

    correct(folder, Correction("rule", hint.t, option=hint.option))
    game = game_in(folder)
    assert (game.rules, of_type(game, "hint")) == ("Speed (doubles)", [])
    assert {call.id: call.verdict for call in of_type(game, "play")} == {
        call.id: "legal" for call in of_type(asked, "play")
    }
    assert json.loads(truth.export(Record.open(folder), tmp_path)[1].read_text())["options"] == ["--doubles"]


def test_the_report_says_that_a_rule_came_in_mid_match():
    folder = found_out(HouseRules(), rounds=2, video=None)
    second = of_type(game_in(folder), "round_start")[1]
    game = correct(folder, Correction("rule", second.t + 1, option="--doubles"))
    assert game.rules == "Speed, then Speed (doubles)"
    assert [(since >= second.t, house.doubles) for since, house in game.played] == [(False, False), (True, True)]


@pytest.mark.slow
@pytest.mark.parametrize("voided", [0, 1])
def test_a_voided_round_counts_for_nothing_until_it_is_brought_back(voided, tmp_path):
    folder = found_out(HouseRules(), rounds=2, habits=Habits(fouls=0.2))
    before = game_in(folder)
    void, kept = rounds(before.calls)[voided], rounds(before.calls)[1 - voided]
    assert any(call.verdict == "illegal" for call in void.calls)
    correct(folder, Correction("void", void.start.t + 1))
    game = game_in(folder)
    plays = sum(call.type == "play" for call in kept.calls)
    assert [(each.start.round, each.end) for each in rounds(game.calls)] == [(1, kept.end)]
    assert (sum(each.plays for each in game.players), game.results.rounds_won.total()) == (plays, 1)
    assert report_page(replace(game, video=None)).count(b"counts for nothing") == 1
    assert _lines(game, [], void.end)[0][0] == "This round counts for nothing"

    review(folder, "--csv", tmp_path / "game.csv")
    with (tmp_path / "game.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["type"], row["round"]) for row in csv.DictReader(file)]
    assert (rows.count(("play", "1")), [row for row in rows if row[1] != "1"]) == (plays, [("misdeal", "")])
    case = json.loads(truth.export(Record.open(folder), tmp_path)[1].read_text())
    assert {call["t"] for call in case["calls"]} == {call.t for call in kept.calls if call.type != "match_won"}

    (misdeal,) = of_type(game, "misdeal")
    assert correct(folder, Correction("remove", misdeal.t, misdeal.id)).calls == before.calls


def test_a_record_whose_only_round_is_void_still_has_a_report():
    folder = scripted_record(video=None)
    correct(folder, Correction("void", 10))
    assert "No round was played." in review(folder).out
    assert b"counts for nothing" in report_page(game_in(folder))


def test_a_card_whose_player_is_not_sure_makes_the_counts_uncertain_from_then_on():
    game = game_in(scripted_record(video=None, edit=unowned))
    (play,) = (call for call in of_type(game, "play") if call.player is None)
    html = report_page(game).decode()
    assert ("not sure whose</bdi>" in html, "cards left, not certain from 0:04.1" in html) == (True, True)
    assert ["about" in _lines(game, [], play.t + step)[0][0] for step in (-0.1, 0.1)] == [False, True]


@pytest.mark.parametrize(
    ("verdict", "reason", "words"),
    [
        ("unsure", "slowed", "seems slowed"),
        ("unsure", "house_rule", "house rule"),
        ("illegal", "bundle", "several cards"),
    ],
)
def test_the_report_gives_each_reason(verdict, reason, words):
    game = game_in(scripted_record(video=None))
    first = of_type(game, "play")[0]
    calls = [replace(call, verdict=verdict, reason=reason) if call is first else call for call in game.calls]
    moment = report_page(replace(game, calls=calls)).decode().partition(f'id="moment-{first.id}"')[2]
    assert words in moment.partition("</h3>")[0]


def test_the_review_page_replays_the_log_once_and_again_only_after_another_writer(monkeypatch):
    folder, replays, replay = scripted_record(video=None), [], Replay.of
    monkeypatch.setattr(Replay, "of", lambda record: replays.append(record) or replay(record))
    with closing(RecordEditor(folder)) as editor:
        first, second, third, *_ = of_type(editor.game, "play")
        editor.correct(Correction("amend", first.t, first.id, verdict="unsure"))
        editor.correct(Correction("remove", second.t, second.id))
        editor.correct(Correction("undo", 0))
        assert (len(replays), editor.game.calls) == (1, Record.open(folder).calls)
        correct(folder, Correction("amend", second.t, second.id, verdict="unsure"))
        editor.correct(Correction("amend", third.t, third.id, verdict="unsure"))
        assert [call.id for call in editor.game.calls if call.corrected] == [first.id, second.id, third.id]
        assert (len(replays), len(editor.game.made)) == (3, 3)


def test_a_correction_that_cannot_be_written_is_not_half_made(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    with closing(RecordEditor(scripted_record(video=None))) as editor:
        first, second, *_ = of_type(editor.game, "play")
        with monkeypatch.context() as disk, pytest.raises(BadInputError, match="No space left"):
            disk.setattr(Log, "append", full)
            editor.correct(Correction("remove", first.t, first.id))
        editor.correct(Correction("amend", first.t, first.id, verdict="unsure"))
        assert [call.verdict for call in of_type(editor.game, "play")[:2]] == ["unsure", second.verdict]
