import csv
import re
import shutil
import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest

from tablecam.calls.schema import Correction
from tablecam.capture.video import Video
from tablecam.cli import review_output
from tablecam.record.log import Record
from tablecam.record.replay import Replay
from tablecam.record.writer import Log
from tablecam.simulate.demo import DEMO_VIDEO
from tests.cli.reviews import review
from tests.recordings import CLEAN, MKV, Kind, each, scripted_record


@pytest.fixture(scope="module")
def opening(tmp_path_factory):
    """The start of the bundled game, and two plays."""
    return MKV.make(tmp_path_factory.mktemp("opening"), end=4)


def test_people_get_the_calls_the_result_and_the_way_to_a_report(home):
    run = review(DEMO_VIDEO, "--names", "Ana,Sam")
    assert run.status == 0
    assert "0:14.7  Sam played 6♠ on 10♠: illegal" in run.out
    *winner, match, counts = run.out.splitlines()[-4:]
    assert winner == ["Ana wins round 1.", "Ana wins the match."]
    assert (match, counts) == ("Match score: Ana 1, Sam 0.", "38 plays, 1 foul, 1 lost race, 0 unsure.")
    assert "--report game.html" in run.err
    assert "Warning" not in run.err  # A fan in this video is read badly, which says nothing about the deck.
    assert not home.exists()


def test_all_files_are_written_in_one_pass_and_json_stays_clean(opening, tmp_path):
    files = {"--report": "a.html", "--csv": "a.csv", "--subtitles": "a.vtt", "--annotate": "a.mp4"}
    run = review(opening, "--json", *(part for flag, name in files.items() for part in (flag, tmp_path / name)))
    assert [call.type for call in run.calls] == ["round_start", "play", "play"]
    assert all(line["called"] >= line["t"] for line in run.lines)
    assert {path.name for path in tmp_path.iterdir()} == set(files.values())


def test_json_needs_neither_the_web_nor_the_report(opening):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tablecam", "review", opening, "--json"],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"fastapi", "jinja2", "scipy", "PIL", "torch"}


def test_a_record_prints_its_corrected_calls_and_gives_a_report(tmp_path):
    folder = scripted_record(video=None)
    record = Record.open(folder)
    foul = next(call for call in record.calls if call.verdict == "illegal" and not call.reason)
    correction = Correction("amend", foul.t, foul.id, verdict="legal")
    with Log(folder) as log:
        log.correction(correction, Replay.of(record).correct(correction))
    run = review(folder, "--json", "--report", tmp_path / "game.html")
    assert [(call.id, call.verdict) for call in run.calls if call.corrected] == [(foul.id, "legal")]
    assert "<h1>Ana wins the match</h1>" in (tmp_path / "game.html").read_text(encoding="utf-8")
    assert "Jo wins the match" in review(folder, "--names", "Jo,Kim").out


def test_ctrl_c_prints_the_result_so_far_and_spares_the_old_report(tmp_path, monkeypatch):
    class Interrupting(review_output.CallPrinter):
        def print(self, call):
            super().print(call)
            if call.type == "play":
                signal.raise_signal(signal.SIGINT)

    review(scripted_record(video=None), "--report", tmp_path / "game.html")
    monkeypatch.setattr(review_output, "CallPrinter", Interrupting)
    old = (tmp_path / "game.html").read_bytes()
    run = review(DEMO_VIDEO, "--report", tmp_path / "game.html")
    assert run.status == 1
    # It stops in the frame in which a card lands, and that card may not yet be sure.
    assert re.search("Round 1 was not finished. Cards left(, not certain)?: bottom 19, top 20", run.out)
    assert "1 play," in run.out
    assert (tmp_path / "game.html").read_bytes() == old


def test_a_cut_off_file_is_reviewed_as_far_as_it_goes(tmp_path):
    path = MKV.make(tmp_path, end=8)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    run = review(path, "--json", "--report", tmp_path / "game.html")
    assert run.status == 0
    assert [call.card.code for call in run.calls if call.type == "play"][:2] == ["QS", "KD"]
    assert "Warning: The video breaks off at 0:0" in run.err
    assert "The video breaks off at 0:0" in (tmp_path / "game.html").read_text(encoding="utf-8")


def test_a_folder_gives_a_table_and_one_bad_file_stops_nothing(opening, tmp_path):
    films = tmp_path / "films"
    films.mkdir()
    (films / "bad.mp4").write_text("no video")
    (films / "notes.txt").write_text("not even tried")
    shutil.copy(opening, films / "game.mkv")
    shutil.copytree(scripted_record(video=None), films / "game")
    run = review(films, "--report", tmp_path / "reports", "--csv", tmp_path / "all.csv")
    assert run.status == 2
    assert "bad.mp4 is not a video" in run.err
    head, bad, record, video = run.out.splitlines()
    assert head.split()[:3] == ["Video", "Length", "Result"]
    assert "Not reviewed" in bad
    assert "Ana wins the match" in record
    assert video.split()[-3:] == ["2", "0", "0"]
    assert {path.name for path in (tmp_path / "reports").iterdir()} == {"game.html", "game-2.html"}
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len({row["video"] for row in csv.DictReader(file)}) == 2


def test_json_of_several_games_names_each_lines_video():
    folders = scripted_record(video=None), scripted_record(video=None)
    run = review(*folders, "--json")
    assert (run.status, {line["video"] for line in run.lines}) == (0, set(map(str, folders)))


def refusal(*arguments):
    run = review(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    return run.err


def test_a_video_with_no_game_is_refused(tmp_path):
    wall = np.random.default_rng(0).integers(90, 140, (180, 320, 3), np.uint8)
    path = CLEAN.write(tmp_path, ((number / 10, wall) for number in range(30)))
    assert refusal(path, "--json").endswith(
        f"No game of Speed or Spit was found in {path}. No card was seen lying on the table.\n"
    )
    assert "No game of Speed (players 2) was found" in refusal(path, "--game", "speed", "--players", "2")


def test_cards_too_small_to_read_are_refused(tmp_path):
    tiny = Kind("tiny", change=each(lambda picture: cv2.resize(picture, (160, 90), interpolation=cv2.INTER_AREA)))
    assert "at 160×90 the cards are too small" in refusal(tiny.make(tmp_path, end=1))


def test_a_long_video_of_distant_cards_is_refused_within_its_first_seconds(tmp_path):
    def distant(picture):
        small = cv2.resize(picture, (240, 136), interpolation=cv2.INTER_AREA)
        return cv2.copyMakeBorder(small, 22, 22, 40, 40, cv2.BORDER_REPLICATE)

    with Video(DEMO_VIDEO) as video:
        dealt = distant(next(video.between(28, 29)).picture)
    noise = np.random.default_rng(0)
    shots = ((number / 10, cv2.add(dealt, noise.integers(0, 6, dealt.shape, np.uint8))) for number in range(150))
    run = review(CLEAN.write(tmp_path, shots), "--json")
    assert run.status == 2
    assert "the cards are too small" in run.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("missing.mp4", "does not exist"),
        ("empty", "holds no video"),
        ("game.mp4 --game snap", "--game snap"),
        ("game.mp4 --report nowhere/game.html", "folder is missing"),
        ("game.mp4 --annotate ./game.mp4", "must not be overwritten"),
        ("--report other.mp4 game.mp4", "names a video"),
        ("game.mp4 --annotate drawn.avi", "ends in .mp4"),
        ("game.mp4 --csv calls.txt --subtitles calls.txt", "same file"),
        ("game.mp4 other.mp4 --report game.html", "Name a folder"),
        ("game.mp4 other.mp4 --open", "one game at a time"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    shutil.copy(DEMO_VIDEO, "game.mp4")
    assert words in refusal(*arguments.split())
    assert (tmp_path / "game.mp4").read_bytes() == DEMO_VIDEO.read_bytes()
