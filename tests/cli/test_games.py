import io
import json
import re
import shutil
import zlib
from pathlib import Path

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from tablecam.calls.schema import Correction
from tablecam.capture.video import Video
from tablecam.cli.app import app
from tablecam.cli.live import DEMO
from tablecam.record.log import LOG, VIDEO
from tablecam.record.writer import Log
from tablecam.referee.referee import Referee
from tablecam.simulate.demo import demo_script
from tablecam.simulate.perfect import measurements_of
from tablecam.storage.settings import Settings
from tests.cli.reviews import tablecam
from tests.recordings import MJPEG, Kind, judged, scripted_record


def games(*arguments):
    done = CliRunner().invoke(app, ["games", *map(str, arguments)])
    return str(done.exception) if done.exception else done.output


def pictures(path):
    with Video(path) as video:
        return [(round(frame.t, 3), zlib.crc32(frame.luma.tobytes())) for frame in video]


@pytest.fixture
def folder():
    script = demo_script()
    referee = Referee(script.house)
    with Log.create(Settings(script.house, unseated=("Ana", "Sam")), "Overhead") as log:
        log.steps(judged(referee, measurements_of(script)))
        foul = [call for call in referee.calls if call.verdict == "illegal"][-1]
        correction = Correction("amend", foul.t, foul.id, verdict="legal")
        log.correction(correction, referee.correct(correction))
    shutil.copy(DEMO, log.folder / VIDEO)
    return log.folder


def test_records_are_listed_with_their_sizes_even_if_damaged(folder):
    assert all(words in games() for words in (folder.name, " MB", "Speed, 0:3", "Ana 1", "Sam 0"))
    assert json.loads(games("--json").splitlines()[0])["bytes"] > DEMO.stat().st_size
    (folder / LOG).write_text("?\n")
    assert "damaged" in games("list")


def test_only_records_are_deleted_and_only_if_all_are_found(folder, tmp_path):
    elsewhere = shutil.copytree(folder, tmp_path / "elsewhere")
    assert "no record called .." in games("delete", folder.name, "..")
    assert "leaves it alone" in games("delete", elsewhere)
    assert "--all" in games("delete")
    with Log(folder):
        assert "still being played" in games("delete", "--all")
    assert (folder.exists(), elsewhere.exists()) == (True, True)
    assert "Deleted" in games("delete", folder.name)
    assert "no records yet" in games()


def test_a_corrected_record_becomes_a_test_case(folder, tmp_path):
    games("export", "last", tmp_path / "cases")
    video, truth = (tmp_path / "cases" / f"{folder.name}{suffix}" for suffix in (".mp4", ".json"))
    assert pictures(video) == pictures(DEMO)
    case, filmed = json.loads(truth.read_text()), json.loads(DEMO.with_suffix(".json").read_text())
    assert case["options"] == filmed["options"]
    assert sorted(call["type"] for call in case["calls"]) == sorted(call["type"] for call in filmed["calls"])
    assert [call.get("reason") for call in case["calls"] if call.get("verdict") == "illegal"] == ["beaten"]
    assert all(call["in_view"] > 0 for call in case["calls"] if call["type"] == "play")
    assert "Ana" not in truth.read_text()
    (folder / VIDEO).unlink()
    assert "has no video" in games("export", folder, tmp_path)


@pytest.mark.parametrize(("answer", "options", "kept"), [("\n", [], True), ("y\n", [], False), ("", ["--yes"], False)])
def test_a_terminal_is_asked_before_all_records_go(folder, monkeypatch, answer, options, kept):
    terminal = io.StringIO(answer)
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    run = tablecam("games", "delete", "--all", *options)
    assert ("1 record for good" in run.err, " MB" in run.err, folder.exists()) == (True, True, kept)


@pytest.mark.parametrize(("answer", "kept"), [("نعم", False), ("لا", True), ("ربما", True)])
def test_the_question_is_put_and_answered_in_arabic(folder, monkeypatch, answer, kept):
    terminal = io.StringIO(f"{answer}\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    run = tablecam("games", "delete", "--all", "--lang", "ar")
    assert (re.findall("[A-Za-z]+", run.err), folder.exists()) == ([], kept)


def test_a_record_with_a_file_open_on_windows_is_left_whole(folder, monkeypatch):
    def refused(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "rename", refused)
    assert "Close any program" in games("delete", "last")
    assert (folder / LOG).exists() and (folder / VIDEO).exists()


@pytest.mark.parametrize("kind", [Kind("upright phone", turn=90), MJPEG], ids=lambda kind: kind.name)
def test_a_test_case_has_the_picture_and_nothing_else(kind, tmp_path):
    silent, place = kind.make(tmp_path, end=0.5), "+48.8584+002.2945/"
    with av.open(str(tmp_path / "phone.mov"), "w") as phone, av.open(str(silent)) as source:
        film, track = phone.add_stream_from_template(source.streams.video[0]), phone.add_stream("aac", 8000)
        phone.metadata.update(location=place, title="Ana's party")
        film.metadata["handler_name"] = "Ana's phone"
        sound = av.AudioFrame.from_ndarray(np.zeros((2, 4000), np.float32), "fltp", "stereo")
        sound.sample_rate, sound.pts = 8000, 0
        phone.mux([*track.encode(sound), *track.encode(None)])
        for packet in source.demux():
            if packet.size:
                packet.stream = film
                phone.mux(packet)
    assert place.encode() in (tmp_path / "phone.mov").read_bytes()
    copy = Path(tablecam("games", "export", scripted_record(tmp_path / "phone.mov"), tmp_path).out.splitlines()[0])
    assert not [secret for secret in (b"48.8584", b"Ana's") if secret in copy.read_bytes()]
    with av.open(str(copy)) as case:
        assert [stream.type for stream in case.streams] == ["video"]
    with Video(copy) as exported, Video(silent) as original:
        pairs = list(zip(exported, original, strict=True))
    assert max(np.abs(a.luma.astype(int) - b.luma).mean() for a, b in pairs) < 2
    if kind is not MJPEG:
        assert b"x264" in silent.read_bytes() and b"x264" not in copy.read_bytes(), "the notes inside the picture stay"
