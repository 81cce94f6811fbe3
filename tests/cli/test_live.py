import json
import sys

import av
import pytest
from typer.testing import CliRunner

from tablecam.capture.video import Video
from tablecam.cli.app import app
from tablecam.record.catalog import record_folders
from tablecam.record.log import Record
from tablecam.words.errors import BadInputError
from tests.live_table import Command, MjpegServer, demo_clip, demo_jpegs, until

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")


@pytest.fixture(autouse=True)
def no_frame_is_dropped(monkeypatch):
    monkeypatch.setattr("tablecam.capture.playback.MOST_LAG", 1000)


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--port", "0"])


@needs_signals
def test_a_stream_is_cut_and_restored_and_ctrl_c_prints_the_result():
    with MjpegServer(demo_jpegs(2.5)) as camera, Command("live", camera.url, "--json", "--names", "Ana,Sam") as live:
        assert live.called(type="round_start")[0]["tops"] == ["JD", "KH"]
        camera.plugged = False
        lost = live.called(type="camera", reason="lost")[-1]
        camera.plugged = True
        until(
            lambda: [
                call
                for call in live.calls
                if call["type"] == "camera" and call["reason"] != "lost" and call["t"] > lost["t"]
            ]
        )
        assert live.interrupt() == 0
    assert "Round 1 was not finished" in "".join(live.err)
    assert "Traceback" not in "".join(live.err)
    assert len({call["id"] for call in live.calls if call["type"] == "round_start"}) == 1


def test_a_killed_game_keeps_its_calls_and_its_video_and_is_resumed(tmp_path):
    clip = demo_clip(tmp_path / "game.mp4", 7.4)
    with Command("live", clip, "--json", "--doubles") as live:
        until(lambda: any(call["type"] == "play" and call["called"] > 3.5 for call in live.calls))
        live.kill()
    (record,) = map(Record.open, record_folders())
    standing = {call["id"]: call["type"] for call in live.calls}
    assert {id for id, kind in standing.items() if kind != "withdrawn"} <= {call.id for call in record.calls}
    with Video(record.video) as video:
        assert max(frame.t for frame in video) > live.calls[-1]["called"] - 2

    done = run("live", clip, "--resume", "--json")
    assert done.exit_code == 0
    (record,) = map(Record.open, record_folders())
    assert record.settings.house.doubles
    assert [call.round for call in record.calls if call.type == "round_start"] == [1]
    last = [call for call in record.calls if call.type == "play"][-1]
    assert (last.card.code, last.t) == ("TH", pytest.approx(6.9, abs=0.3))
    with av.open(str(record.video)) as whole:
        assert max(frame.time for frame in whole.decode(video=0)) > 7


def test_the_demo_ends_by_itself_with_no_browser_and_leaves_nothing_behind(tmp_path, monkeypatch, home):
    monkeypatch.setattr("tablecam.cli.live.DEMO", demo_clip(tmp_path / "game.mp4", 3.4))
    monkeypatch.setattr("tablecam.cli.serving.open_browser", lambda url: False)
    done = run("demo")
    assert done.exit_code == 0
    assert "Ana played Q♠ on K♥: legal" in done.stdout
    assert "Cards left: Ana 19, Sam 20" in done.stdout or "Cards left: Sam 20, Ana 19" in done.stdout
    assert not home.exists()


def test_json_opens_no_browser_and_a_video_with_no_game_is_bad_input(tmp_path, monkeypatch):
    monkeypatch.setattr("tablecam.cli.serving.open_browser", pytest.fail)
    done = run("live", demo_clip(tmp_path / "deal.mp4", 0.3), "--json")
    assert isinstance(done.exception, BadInputError)
    assert "No game was found in deal.mp4" in str(done.exception)
    assert record_folders() == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--resume"], "no match to resume"),
        (["phone", "--deck", "nope"], "nope"),
        (["phone", "--address", "x"], "--address"),
    ],
)
def test_bad_input_is_named(arguments, words):
    done = run("live", *arguments)
    assert isinstance(done.exception, BadInputError)
    assert words in str(done.exception)
    assert record_folders() == []


def test_cameras_are_listed_by_name(monkeypatch):
    from tablecam.capture.camera import CameraName

    monkeypatch.setattr("tablecam.capture.camera.list_cameras", lambda: [CameraName(2, "Overhead", "/dev/video2")])
    assert CliRunner().invoke(app, ["cameras"]).stdout == "2  Overhead  (/dev/video2)\n"
    assert json.loads(CliRunner().invoke(app, ["cameras", "--json"]).stdout)["name"] == "Overhead"
