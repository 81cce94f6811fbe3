"""What people corrected stays corrected, and a review says what it goes by."""

import json
import shutil
import signal
from contextlib import closing

import httpx
import pytest

from tablecam.record.catalog import record_folders
from tablecam.record.log import LOG, Record
from tablecam.reviewing.editor import RecordEditor
from tablecam.storage.settings import settings_path
from tablecam.table.view import Marks
from tests.cli.reviews import review, tablecam
from tests.live_table import demo_clip, until
from tests.recordings import scripted_record
from tests.stored import LIVE, RELEASED, REVIEWED, UNFINISHED, doubt_first_play, released_record

MARKS = Marks(((0.42, 0.52), (0.58, 0.52)))


def ctrl_c(url):
    signal.raise_signal(signal.SIGINT)


@pytest.fixture(autouse=True)
def page_is_closed_at_once(monkeypatch):
    monkeypatch.setattr("tablecam.cli.serving.open_browser", ctrl_c)


def opened(*arguments):
    return review(*arguments, "--open", "--port", 0)


def save(text):
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_text(text)


def verdicts(run):
    return [call.verdict for call in run.calls if call.type == "play"]


@pytest.fixture
def video(tmp_path):
    return demo_clip(tmp_path / "game.mp4", 3.3)


@pytest.fixture
def corrected(video):
    opened(video, "--names", "Ana,Sam")
    doubt_first_play(record_folders()[0])
    return video


def test_a_corrected_video_gives_the_corrected_result_until_fresh_is_asked_for(corrected, tmp_path):
    run = review(corrected, "--json", "--report", tmp_path / "game.html")
    assert (verdicts(run), "--fresh" in run.err) == (["unsure"], True)
    assert "Ana played Q♠ on K♥: unsure" in (tmp_path / "game.html").read_text(encoding="utf-8")
    assert verdicts(review(corrected, "--json", "--fresh")) == ["legal"]
    opened(corrected, "--fresh")
    assert [len(Record.open(folder).corrections) for folder in record_folders()] == [1, 0]


def test_no_change_of_settings_hides_the_corrections(corrected):
    save('doubles = true\nnames = ["Lee", "Kim"]')
    run = review(corrected)
    assert "Ana played Q♠ on K♥: unsure" in run.out
    assert run.err.startswith("Rules: Speed, from the video's record.")

    run = review(corrected, "--jokers", "--json")
    assert (verdicts(run), run.err.startswith("Rules: Speed (jokers), from the options.")) == (["unsure"], True)
    assert not Record.open(record_folders()[0]).settings.house.jokers

    assert verdicts(opened(corrected, "--jokers", "--json")) == ["unsure"]
    (record,) = map(Record.open, record_folders())
    assert (record.settings.house.jokers, len(record.corrections)) == (True, 1)


def test_a_review_names_its_rules_and_takes_no_names_from_the_live_table(video):
    assert review(video).err.startswith("Rules: Speed, from the defaults.")
    save('on_foul = "forfeit"\nnames = ["Lee", "Kim"]')
    run = review(video, "--doubles")
    assert run.err.startswith(f"Rules: Speed (doubles, on foul forfeit), from {settings_path()} and the options.")
    assert "Lee" not in run.out
    assert "Lee played" in review(video, "--config", settings_path()).out


def test_files_that_were_asked_for_with_open_get_the_corrections(monkeypatch, tmp_path):
    def correct_and_stop(url):
        play = next(call for call in Record.open(folder).calls if call.type == "play")
        routes, correction = (
            url.partition("?")[0].replace("/games/", "/api/games/"),
            {"action": "amend", "id": play.id, "verdict": "unsure"},
        )
        with httpx.Client(trust_env=False) as page:
            assert page.get(url).is_success and page.post(f"{routes}/correct", json=correction).is_success
        ctrl_c(url)

    folder = scripted_record(video=None)
    monkeypatch.setattr("tablecam.cli.serving.open_browser", correct_and_stop)
    (tmp_path / "tables").mkdir()
    assert opened(folder, "--csv", tmp_path / "tables").status == 0
    (table,) = (tmp_path / "tables").iterdir()
    assert b",unsure," in table.read_bytes()


def test_a_video_that_is_opened_twice_has_one_record(video):
    assert [opened(video).status, opened(video).status, len(record_folders())] == [0, 0, 1]


def test_a_records_names_change_only_when_names_are_given(tmp_path):
    folder = scripted_record(video=None)
    save('names = ["Jo", "Kim"]')
    (tmp_path / "club.toml").write_text("doubles = true")
    assert "keeps the rules" in opened(folder, "--config", tmp_path / "club.toml").err
    assert "Ana wins the match" in review(folder).out
    assert "Jo wins the match" in review(folder, "--names", "Jo,Kim").out


def test_a_deleted_deck_stops_no_review_unless_it_is_asked_for(video):
    save('deck = "gone"')
    run = review(video)
    assert (run.status, "The deck gone has been deleted" in run.err) == (0, True)
    assert review(video, "--deck", "gone").status == 2


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"call":{"id":7,"ty', b"\0\xff", b'{"call":{"id":1,"t":"x"}}'])
def test_a_damaged_line_is_named_and_costs_nothing_else(home, damage):
    folder = released_record(home, UNFINISHED)
    whole = review(folder)
    lines = (folder / LOG).read_bytes().split(b"\n")
    (folder / LOG).write_bytes(b"\n".join([*lines[:40], damage, *lines[40:]]))
    run = review(folder)
    assert (run.status, run.out) == (0, whole.out)
    assert "Passed over: line 41." in run.err
    assert "damaged in part" in tablecam("games").out


def test_any_one_line_may_be_lost(home):
    folder = released_record(home, LIVE)
    whole, lines = review(folder, "--json").calls, (folder / LOG).read_bytes().splitlines(keepends=True)
    (match_won,) = (call.id for call in whole if call.type == "match_won")
    for number, line in enumerate(lines):
        (folder / LOG).write_bytes(b"".join([*lines[:number], b"?\n", *lines[number + 1 :]]))
        run, lost = review(folder, "--json"), json.loads(line).get("call", {})
        assert (run.status, f"line {number + 1}." in run.err) == (0, True)
        # A match is won by its rounds. The first line has its length, and a lost `match_won` is worked out again.
        takes_the_match = number == 0 or lost.get("type") in ("round_start", "round_won")
        assert {call.id for call in whole} - {call.id for call in run.calls} <= {lost.get("id"), match_won}
        assert [call.player for call in run.calls if call.type == "match_won"] == ["bottom"] * (not takes_the_match)
        assert len(run.calls) >= len(whole) - 1 - takes_the_match


def test_a_last_line_that_only_lacks_its_end_counts(home):
    folder = released_record(home, REVIEWED)
    whole = review(folder, "--json").lines
    (folder / LOG).write_bytes((folder / LOG).read_bytes().rstrip())
    opened(folder, "--names", "Jo,Kim")
    assert review(folder, "--json").lines == whole


def test_another_video_at_the_same_path_is_neither_shown_nor_exported(home, tmp_path):
    folder = released_record(home, REVIEWED, tmp_path / "game.mp4")
    with closing(RecordEditor(folder)) as editor:
        assert editor.film()
        demo_clip(tmp_path / "game.mp4", 9)
        assert (editor.film(), editor.game.video) == (None, None)
    run = review(folder, "--report", tmp_path / "game.html")
    assert "no longer the video that was reviewed" in run.err
    assert "data:image/jpeg" not in (tmp_path / "game.html").read_text(encoding="utf-8")
    run = tablecam("games", "export", folder, tmp_path / "cases")
    assert (run.status, "another video" in run.err, (tmp_path / "cases").exists()) == (2, True, False)


def test_moving_the_piles_of_a_live_record_keeps_it_one_record_with_its_video(home):
    folder = released_record(home, LIVE)
    before, log = Record.open(folder), (folder / LOG).read_bytes()
    with closing(RecordEditor(folder)) as editor:
        editor.mark(MARKS)
        until(lambda: editor.work is None)
        assert editor.take_news() == "The video was refereed again."
    (record,) = map(Record.open, record_folders())
    assert (record.live, record.started, record.video, record.marks) == (True, before.started, before.video, MARKS)
    assert "Zoë wins the match" in review(folder).out
    assert (folder / "earlier" / LOG).read_bytes() == log


def test_a_record_that_points_at_anothers_video_keeps_it_when_that_one_is_deleted(home):
    folder = released_record(home, LIVE)
    film = (folder / "video.mp4").read_bytes()
    second = scripted_record(folder / "video.mp4")
    assert tablecam("games", "delete", LIVE).status == 0
    assert Record.open(second).video.read_bytes() == film


def test_another_deck_hides_no_correction(corrected, home):
    shutil.copytree(RELEASED / "home" / "decks", home / "decks")
    assert verdicts(opened(corrected, "--deck", "dutch", "--json")) == ["unsure"]
    (record,) = map(Record.open, record_folders())
    assert (record.settings.deck, len(record.corrections)) == ("dutch", 1)


def test_a_video_with_no_game_opens_so_that_its_piles_can_be_marked(video):
    run = opened(video, "--players", 4)
    assert (run.status, "No game of" in run.err, "Mark the centre piles" in run.err) == (0, True, True)
    assert verdicts(opened(video, "--json")) == ["legal"]
    assert len(record_folders()) == 1
