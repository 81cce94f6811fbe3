"""What other programs rely on: `--summary`, `--keep`, `last` and the Python API."""

import doctest
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

import tablecam as api
from tablecam.capture.video import Video
from tablecam.record.catalog import record_folders
from tablecam.record.log import Record
from tablecam.simulate.demo import DEMO_VIDEO
from tests.cli.reviews import review, tablecam
from tests.live_table import demo_clip
from tests.recordings import scripted_record

FORMATS = Path(__file__).parents[2] / "docs" / "formats.md"


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEMO_VIDEO, "game.mp4")
    with Video(DEMO_VIDEO) as video:
        cv2.imwrite("table.jpg", next(video.between(28, 29)).picture)
    text = FORMATS.read_text(encoding="utf-8").replace("```", "\n")
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, FORMATS.name, None, 0))
    assert (failed, tried > 4) == (0, True)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, tablecam; print(*{'numpy', 'av', 'cv2', 'onnxruntime', 'typer', 'pydantic'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_the_summary_is_one_line_for_each_game_and_the_api_agrees():
    first, second = scripted_record(video=None), scripted_record(video=None, names=("", ""))
    named, unnamed = review(first, "last", "--summary", "--lang", "ar").lines
    assert named == {
        "video": str(first),
        "winner": "Ana",
        "players": [
            {"name": "Ana", "seat": "bottom", "rounds_won": 1, "plays": 20, "fouls": 0},
            {"name": "Sam", "seat": "top", "rounds_won": 0, "plays": 18, "fouls": 1},
        ],
    }
    assert (unnamed["video"], unnamed["winner"]) == (str(second), "bottom")
    result = api.review(first.name)
    assert ({"video": str(first)} | result.to_json(), result.calls) == (named, Record.open(first).calls)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: api.review("last"), "no record called last"),
        (lambda: api.review("missing.mp4"), "does not exist"),
        (lambda: api.review(DEMO_VIDEO, dubles=True), "doubles"),
        (lambda: api.review(DEMO_VIDEO, names=["Ana", "Sam", "Kim"], game="spit"), "more names"),
        (lambda: api.read(__file__), "not a"),
    ],
)
def test_the_api_raises_what_the_command_would_say(call, words):
    with pytest.raises(api.BadInputError, match=words):
        call()


def test_the_api_reads_the_landings_that_the_command_prints(tmp_path):
    clip = demo_clip(tmp_path / "game.mp4", 3.3)
    printed = [(line["t"], line["card"], tuple(line["at"])) for line in tablecam("read", clip, "--json").lines]
    assert [(each.t, each.code, each.at) for each in api.read(clip).cards] == printed != []


def test_a_kept_video_joins_once_whatever_it_is_called_or_reviewed_with(tmp_path):
    video = demo_clip(tmp_path / "game.mp4", 3.3)
    assert review(video, "--keep", "--names", "Ana,Sam").status == 0
    moved = video.rename(tmp_path / "moved.mp4")
    assert api.review(moved, keep=True).record == record_folders()[0]
    assert Record.open(record_folders()[0]).video == moved
    for options in (["--fresh"], ["--doubles"]):
        assert review(moved, "--keep", *options).status == 0
        assert [line["name"] for line in tablecam("standings", "--json").lines] == ["Ana", "Sam"]
    review(moved, "--keep", "--names", "Jo,Sam")
    (record,) = map(Record.open, record_folders())
    assert (record.settings.house.doubles, record.results.names_at(0)) == (True, {"bottom": "Jo", "top": "Sam"})
