"""`live` keeps what it filmed, and `--resume` goes on with the right match in the right way."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tablecam.capture.playback import Playback
from tablecam.capture.video import Video
from tablecam.media.exports.video_writer import VideoWriter
from tablecam.record.catalog import record_folders
from tablecam.record.log import LOG, VIDEO, Record
from tablecam.record.writer import Log
from tablecam.storage.settings import Settings
from tests.cli.reviews import review, tablecam
from tests.live_table import demo_clip
from tests.stored import LIVE, UNFINISHED, doubt_first_play, released_record


@pytest.fixture(autouse=True)
def video_plays_as_fast_as_it_is_read(monkeypatch):
    read = Playback.read
    monkeypatch.setattr(Playback, "read", lambda video, wait: video.hold() or read(video, wait))
    monkeypatch.setattr("tablecam.record.video_recorder.QUEUED_FRAMES", 1000)


@pytest.fixture
def live(tmp_path):
    clip = demo_clip(tmp_path / "game.mp4", 3.3)
    return lambda *options: tablecam("live", clip, "--json", "--port", 0, *options)


def test_a_match_that_was_begun_without_video_is_filmed_only_when_asked(live):
    live("--no-video")
    live("--resume")
    assert not list(record_folders()[0].glob("*.mp4"))
    live("--resume", "--video")
    assert Record.open(record_folders()[0]).video


def test_a_video_that_was_encoded_again_is_left_alone_and_the_log_goes_on(live, home, tmp_path):
    folder = released_record(home, LIVE)
    with Video(folder / VIDEO) as video, VideoWriter(tmp_path / "small.mp4", video.size, 30, {"crf": "40"}) as film:
        for frame in video.between(0, 1):
            film.add(frame, frame.t)
    small = (tmp_path / "small.mp4").replace(folder / VIDEO).read_bytes()
    end = Record.open(folder).end
    run = live("--resume")
    assert (run.status, "left alone" in run.err, "has stopped" in run.err) == (0, True, False)
    assert (folder / VIDEO).read_bytes() == small
    assert Record.open(folder).end > end + 3
    with Video(folder / "video-2.mp4") as rest:
        assert max(frame.t for frame in rest) > end + 3


def test_a_match_with_a_damaged_line_is_the_one_that_is_resumed(live, home):
    older, newer = released_record(home, LIVE), released_record(home, UNFINISHED)
    (newer / LOG).write_bytes((newer / LOG).read_bytes().replace(b"\n", b"\n\n", 1))
    log, end = (older / LOG).read_bytes(), Record.open(newer).end
    assert "Passed over: line 2." in live("--resume").err
    assert ((older / LOG).read_bytes(), Record.open(newer).end > end) == (log, True)


def test_an_older_match_never_takes_the_place_of_one_that_cannot_be_read(live, home):
    released_record(home, LIVE)
    (released_record(home, UNFINISHED) / LOG).write_text("[]\n")
    run = live("--resume")
    assert (run.status, f"tablecam games delete {UNFINISHED}" in run.err) == (2, True)


def test_correcting_an_older_match_does_not_make_it_the_last(live, home):
    older, _ = released_record(home, LIVE), released_record(home, UNFINISHED)
    doubt_first_play(older)
    log = (older / LOG).read_bytes()
    assert (live("--resume").status, (older / LOG).read_bytes()) == (0, log)


def test_a_match_whose_deck_was_deleted_goes_on(live, home):
    with Log(released_record(home, UNFINISHED)) as log:
        log.settings(Settings(deck="gone"))
    run = live("--resume")
    assert (run.status, "The deck gone has been deleted" in run.err) == (0, True)


def test_ctrl_c_keeps_the_video_of_a_game_that_was_not_recognised(live, monkeypatch):
    read = Playback.read

    def interrupted(video, wait):
        if (frame := read(video, wait)).t > 3.1:
            signal.raise_signal(signal.SIGINT)
        return frame

    monkeypatch.setattr(Playback, "read", interrupted)
    run = live("--players", "4")
    (folder,) = record_folders()
    assert (run.out, f'tablecam review "{folder}"' in run.err) == ("", True)
    assert [call.tops[0].code for call in review(folder, "--json").calls if call.type == "round_start"] == ["JD"]


def test_a_disk_that_is_full_at_the_start_leaves_no_record(live, home, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Log, "append", full)
    run = live()
    assert (run.status, "no space left on device. The calls and corrections" in run.err, run.calls[0].type) == (
        1,
        True,
        "round_start",
    )
    assert list((home / "games").iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["rules", "--help", "games", "live"])
def test_standard_output_on_a_full_disk_gets_one_message(command, home, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    released_record(home, LIVE)
    more = [demo_clip(tmp_path / "game.mp4", 2.6), "--json", "--port", "0"] if command == "live" else []
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(
            [sys.executable, "-m", "tablecam", command, *more], stdout=full, stderr=subprocess.PIPE, encoding="utf-8"
        )
    assert (run.returncode, run.stderr.count("No space left"), "Traceback" in run.stderr) == (1, 1, False)
    assert command == "--help" or "Cannot write to standard output" in run.stderr
