import errno
import shutil
import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tablecam.capture.camera import CameraName
from tablecam.capture.video import Video
from tablecam.live.session import SessionOptions
from tablecam.measurements import Sight, Trouble
from tablecam.media import truth
from tablecam.media.report.exhibits import find_exhibits
from tablecam.record.catalog import last_live_record, record_folders
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.record.stills import pictures
from tablecam.reviewing.editor import RecordEditor
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings, load_settings, settings_path
from tablecam.table.view import Marks, TableView
from tablecam.words.errors import BadInputError
from tests.live_table import Camera, play_doubles, until
from tests.stored import RELEASED, UNFINISHED, released_record


def begin(table):
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    return table.heard.calls[-1]


def said(table):
    return [item["words"] for item in table.state["news"]]


def test_each_call_is_on_the_disk_before_it_is_announced(table):
    found = []
    table.session.game._tell = lambda call, *_: found.append(call.id in [c.id for c in Record.open(table.folder).calls])
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    assert found == [True, True]


@pytest.mark.parametrize("video", [True, False])
def test_a_record_has_evidence_and_a_video_unless_it_is_left_out(sit, video):
    table = sit(options=SessionOptions(video=video))
    play = begin(table)
    table.wait(2)
    table.close()
    assert all(pictures(table.folder, play.id))
    assert bool(Record.open(table.folder).video) == video


def test_a_sitting_with_no_cards_is_not_filmed_and_leaves_no_record(table):
    table.watcher.seen = TableView()
    table.wait(1)
    assert not table.state["filming"]
    table.close()
    assert record_folders() == []


def filmed(table):
    table.close()
    with Video(Record.open(table.folder).video) as video:
        return [frame.t for frame in video][1:]


def test_filming_begins_with_the_cards(table):
    table.watcher.seen = TableView()
    table.wait(5)
    table.watcher.seen = TableView(cards=True)
    table.wait(1)
    assert table.state["filming"]
    assert filmed(table) == pytest.approx([5, 5.25, 5.5, 5.75])


def test_the_video_can_be_switched_off_and_then_proves_nothing_of_that_time(table, tmp_path):
    begin(table)
    table.post("video", wanted=False)
    assert (table.state["filming"], Record.open(table.folder).filming) == (False, False)
    table.play("top", "9S", 0)
    table.play("bottom", "TS", 0)
    play = table.heard.calls[-1]
    table.wait(3)
    table.post("video", wanted=True)
    table.picture = table.picture // 4
    table.wait(1)
    assert not [t for t in filmed(table) if 1.3 < t < 7]
    record = Record.open(table.folder)
    moment = find_exhibits(RecordedGame.of(record), [play])[play.id]
    assert moment.after == pictures(table.folder, play.id)[1].read_bytes()
    with pytest.raises(BadInputError, match="lacks the play"):
        truth.export(record, tmp_path)
    with pytest.raises(BadInputError, match="lacks the play"):
        RecordEditor(record.folder).mark(Marks(((0.4, 0.5), (0.6, 0.5))))


def test_a_new_game_keeps_the_switch_as_it_is(table):
    begin(table)
    table.post("video", wanted=False)
    table.post("new-game")
    begin(table)
    table.close()
    assert Record.open(table.folder).video is None


def test_other_rules_keep_what_was_filmed_under_rules_that_found_no_game(table):
    table.wait(2)
    table.post("settings", house={"doubles": True})
    begin(table)
    assert filmed(table)[:2] == pytest.approx([0.25, 0.5])
    (record,) = map(Record.open, record_folders())
    assert (record.settings.house.doubles, len(record.calls)) == (True, 2)


def test_a_picture_that_cannot_be_kept_does_not_stop_the_log(table):
    (table.folder / "evidence").write_text("a file is in the way")
    begin(table)
    table.wait(2)
    table.play("top", "9S", 0)
    assert "The pictures have stopped" in table.state["warning"]
    assert str(Record.open(table.folder).calls[-1].card) == "9♠"


def test_the_page_saves_only_what_it_changed_and_outlives_its_deck(sit, home):
    deck = shutil.copytree(RELEASED / "home" / "decks", home / "decks") / "dutch.deck"
    settings_path().write_text('deck = "dutch"\n')
    table = sit(load_settings(jokers=True))
    begin(table)
    deck.unlink()
    settings_path().write_text("best_of = 5\n")
    assert table.post("settings", names={"bottom": "Jo", "top": "Kim"}).is_success
    assert load_settings() == Settings(HouseRules(best_of=5), {"bottom": "Jo", "top": "Kim"})
    assert table.state["deck"] is Record.open(table.folder).settings.deck is None


@pytest.mark.parametrize("video", [True, False])
def test_an_old_play_is_replayed_from_the_video_or_else_shown_as_stills(sit, monkeypatch, video):
    monkeypatch.setattr("tablecam.media.evidence.BUFFER_SECONDS", 3)
    table = sit(options=SessionOptions(video=video))
    play = begin(table)
    table.wait(6)
    replay = until(
        lambda: (got := table.client.get(f"/api/replay/{play.id}").json()) and bool(got["frames"]) == video and got
    )
    assert replay["before"].startswith("data:image/jpeg")
    assert "withdrawn" in table.client.get("/api/replay/999").text


def test_no_picture_shows_a_held_card_once_cards_are_dealt(table):
    def shows_ink(path):
        picture = cv2.imdecode(np.frombuffer(table.client.get(f"/api/{path}").content, np.uint8), cv2.IMREAD_GRAYSCALE)
        return picture.min() < 30

    found, table.watcher.seen = table.watcher.seen, TableView()
    table.wait(0.25)
    assert shows_ink("overview")
    table.open("7H", "KS")
    assert not shows_ink("overview")
    table.watcher.seen = found
    table.wait(0.25)
    assert not shows_ink("overview")
    assert not shows_ink("piles")


def test_a_resumed_match_goes_on_in_the_same_record_and_video(sit):
    first = sit()
    play = begin(first)
    first.post("correct", action="amend", id=play.id, card="6S")
    first.wait(2)
    first.close()
    second = sit(last_live_record().settings, earlier=last_live_record())
    assert second.state["corrections"] == 1
    second.open("6S", "KS", dealt=False)
    second.play("top", "5D", 0)
    second.wait(1)
    assert [(player["name"], player["cards_left"]) for player in second.state["players"]] == [("Ana", 19), ("Sam", 19)]
    second.close()
    (record,) = map(Record.open, record_folders())
    assert [str(call.card) for call in record.calls if call.type == "play"] == ["6♠", "5♦"]
    with Video(record.video) as video:
        assert record.calls[-1].t in [pytest.approx(frame.t, abs=0.002) for frame in video]


def test_a_full_disk_stops_the_video_and_then_the_log_but_not_the_game(table, monkeypatch):
    begin(table)
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
    until(lambda: table.wait(0.5) or table.state["warning"])
    assert "The video has stopped" in table.heard.warnings[0]
    table.play("top", "9S", 0)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    table.play("top", "TS", 0)
    table.play("top", "JS", 0)
    assert "no space left" in table.state["warning"]
    assert table.state["tops"] == ["JS", "KS"]
    assert "9♠" in [str(call.card) for call in Record.open(table.folder).calls]


def test_a_data_folder_that_cannot_be_written_is_a_warning(sit, home):
    home.write_text("a file is in the way")
    table = sit()
    begin(table)
    assert table.post("settings", names={"top": "Jo"}).is_success
    assert ["Recording in" in table.heard.warnings[0], "not remembered" in table.heard.warnings[1]] == [True, True]


def test_a_pause_is_not_watched_and_takes_no_time(table):
    begin(table)
    table.post("pause", paused=True)
    table.wait(30)
    table.post("pause", paused=False)
    table.open("8S", "KS", dealt=False)
    table.play("top", "9S", 0)
    assert [call.type for call in table.heard.calls] == ["round_start", "play", "play"]


def test_the_tally_outlasts_a_new_game(table):
    table.post("settings", house={"best_of": 1})
    begin(table)
    table.post("correct", action="winner", player="top")
    table.post("new-game")
    assert [player["matches"] for player in table.state["players"]] == [0, 1]
    assert (table.state["round"], table.state["finish"]) == (0, None)


def test_a_rule_turned_on_is_the_tables_until_it_is_undone_and_outlives_a_restart(sit):
    first = sit()
    play_doubles(first)
    game = first.state["id"]
    assert first.post("correct", action="rule", option="--doubles").is_success
    assert (first.state["id"], first.state["house"]["doubles"], load_settings().house.doubles) == (game, True, True)
    assert first.post("settings", names={"bottom": "Jo", "top": "Kim"}).is_success
    assert first.state["id"] == game
    first.close()

    record = last_live_record()
    assert (record.settings.house.doubles, RecordedGame.of(record).house.doubles) == (False, True)
    second = sit(record.settings, earlier=record)
    assert (second.state["house"]["doubles"], second.state["hints"]) == (True, [])
    assert second.post("correct", action="undo").is_success
    assert (second.state["house"]["doubles"], load_settings().house.doubles) == (False, False)
    assert [hint["option"] for hint in second.state["hints"]] == ["--doubles"]


def test_a_rule_turned_on_holds_for_the_next_game(table):
    play_doubles(table)
    table.post("correct", action="rule", option="--doubles")
    table.post("new-game")
    assert Record.open(table.folder).settings.house.doubles


def test_a_round_that_is_dealt_again_counts_for_nothing_and_needs_no_apology(table):
    begin(table)
    for seat, card in (("top", "2S"), ("bottom", "3D"), ("top", "4C")):
        table.play(seat, card, 0)
    table.gather()
    table.open("JD", "5H")
    assert [(call["type"], call.get("round")) for call in table.state["calls"]] == [
        ("misdeal", None),
        ("round_start", 1),
    ]
    assert said(table) == ["Foul, Sam: two on eight"]


def test_three_seats_are_named_once_the_deal_shows_three_piles(sit):
    table = sit(Settings(unseated=("Ana", "Sam")))
    table.open("7H", "KS", "2D")
    state = table.state
    assert (len(state["players"]), state["in_play"]["players"], state["house"]["players"]) == (3, 3, 2)
    assert {player["cards_left"] for player in state["players"]} == {HouseRules(players=3).to_shed}


def test_three_names_have_their_seats_before_the_deal(sit):
    players = sit(load_settings(names="Ana,Sam,Kim")).state["players"]
    assert [player["name"] for player in players] == ["Ana", "Sam", "Kim"]


def test_two_players_in_earnest_are_not_overruled_by_the_deal(sit):
    table = sit(load_settings(players=2))
    table.open("7H", "KS", "2D")
    assert (len(table.state["players"]), Record.open(table.folder).settings.find_out) == (2, {"game"})


def test_a_correction_of_version_1_is_undone_at_a_resumed_table(sit, home):
    record = Record.open(released_record(home, UNFINISHED))
    table = sit(record.settings, earlier=record)
    assert table.post("correct", action="undo").is_success
    assert [(call.id, call.verdict) for call in table.heard.calls] == [(23, "illegal")]
    assert not table.state["corrections"]
    table.open(*table.state["tops"], dealt=False)
    table.wait(1)
    table.close()
    assert [call.id for call in Replay.of(Record.open(record.folder)).referee.calls] == [
        call.id for call in table.session.game.referee.calls
    ]


def test_a_foul_is_said_once_and_taken_back_aloud(table):
    table.open("7H", "KS")
    table.play("top", "2S", 0)
    table.lift(0, "7H", hovered=True)
    assert said(table) == ["Foul, Sam: two on seven", "Sorry, no foul by Sam"]


def test_a_picture_at_the_limit_is_mentioned_once(table):
    for trouble in [Trouble.POOR, None] * 3:
        table.tell(lambda t, trouble=trouble: [Sight(t, trouble)])
    assert said(table) == ["The picture is too poor to call fouls"]


def test_a_camera_picked_on_the_page_is_opened_on_the_sessions_thread(table, monkeypatch):
    threads, overhead = [], Camera()
    overhead.identity = "Overhead"
    monkeypatch.setattr("tablecam.live.camera_choice.list_cameras", lambda: [CameraName(2, "Overhead", "")])
    monkeypatch.setattr(
        "tablecam.live.camera_choice.preview", lambda _: threads.append(threading.current_thread()) or table.picture
    )
    opening = {"__new__": lambda *_, patient: threads.append(threading.current_thread()) or overhead}
    monkeypatch.setattr("tablecam.live.camera_choice.Camera", type("Camera", (), opening))
    assert table.client.get("/api/cameras").json() == [{"id": "2", "name": "Overhead", "in_use": False}]
    assert table.client.get("/api/cameras/preview?id=2").headers["content-type"] == "image/jpeg"
    assert "no longer there" in table.post("camera", id="5").text
    assert table.post("camera", id="2").is_success
    assert threads == [table.thread] * 2
    assert load_settings().camera == "Overhead"


@pytest.mark.parametrize("names", [{"bottom": "", "top": "Sam"}, {"bottom": "a=b", "top": "Sam, Jr."}])
def test_odd_names_keep_their_seats_when_remembered(table, names):
    assert table.post("settings", names=names).is_success
    assert load_settings().names == {seat: name for seat, name in names.items() if name}


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("correct", {"action": "amend", "id": 2, "card": "ZZ"}, "no card"),
        ("correct", {"action": "remove", "id": 99}, "no call 99"),
        ("correct", {"action": "cheat"}, "action"),
        ("correct", {"action": "undo"}, "no correction"),
        ("correct", {"action": "rule", "option": "--cheating"}, "cannot be turned on"),
        ("correct", {"action": "rule"}, "cannot be turned on"),
        ("correct", {"action": "amend", "id": 2, "player": "left"}, "Nobody sits"),
        ("settings", {"find_out": ["doubles"]}, "'game' or 'players'"),
        ("marks", {"piles": [[2, 0]]}, "less than or equal to 1"),
        ("marks", {"seats": ["top"]}, "seat of their own"),
        ("settings", {"house": {"players": 9}}, "cannot be seated"),
        ("settings", {"names": {"top": "x" * 99}}, "too long"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(table, path, body, words):
    begin(table)
    before = table.state
    answer = table.post(path, **body)
    assert (answer.status_code, table.state) == (400, before)
    assert words in answer.json().get("problem", answer.json()["detail"])


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/settings", '{"names": {"top": "a\\ud800"}}'),
        ("/api/settings", '{"waiting": ["\\ud800"]}'),
        ("/api/settings", '{"names": {"\\ud800": "a"}}'),
        ("/api/players", '{"t": 1, "names": {"top": "\\ud800"}}'),
        ("/api/players/merge", '{"spelling": "\\ud800", "name": "Ana"}'),
        ("/api/games/last/players", '{"t": 1, "names": {"top": "\\ud800"}}'),
        ("/api/correct", '{"action": "amend", "id": 2, "card": "\\ud800"}'),
        ("/api/correct", '{"action": "add", "t": 1e16, "pile": 0, "player": "top"}'),
        ("/api/correct", f'{{"action": "remove", "id": {"9" * 5000}}}'),
        (f"/games/last/moments/{'9' * 5000}.mp4", None),
        (f"/api/moments/{'9' * 5000}.mp4", None),
        (f"/api/replay/{'9' * 5000}", None),
        (f"/games?page={'9' * 5000}", None),
    ],
    ids=lambda value: value and value[:30],
)
def test_half_a_letter_and_a_huge_number_are_refused(table, path, body):
    begin(table)
    answer = table.client.request(
        "POST" if body else "GET", path, content=body, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 400
