"""tablecam never destroys a file that it did not make."""

import os
import shutil
from pathlib import Path

import av
import cv2
import pytest

from tests.cli.reviews import review, tablecam
from tests.live_table import demo_clip
from tests.recordings import scripted_record
from tests.tables import table

FILES = {"--report": "a.html", "--csv": "a.csv", "--subtitles": "a.vtt", "--annotate": "a.mp4"}


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return scripted_record(demo_clip(tmp_path / "game.mp4", 0.3))


def photo(path, card="TS"):
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), table((card, 180, 120, 0)))
    return path


@pytest.mark.parametrize(("option", "name"), [*FILES.items(), ("--report", "thesis.docx")])
def test_somebody_elses_file_is_refused_before_the_work(record, option, name):
    shutil.copy("game.mp4", name)
    run = review(record, option, name)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert f"{name} exists, and is not" in run.err
    assert Path(name).read_bytes() == Path("game.mp4").read_bytes()


@pytest.mark.parametrize(("option", "name"), FILES.items())
def test_its_own_file_and_an_empty_one_are_replaced_and_keep_their_mode(record, option, name):
    Path(name).touch(0o600)
    mode = Path(name).stat().st_mode
    assert review(record, option, name).status == 0
    first = Path(name).read_bytes()
    assert review(record, option, name, "--lang", "ar").status == 0
    assert Path(name).stat().st_mode == mode
    assert Path(name).read_bytes() != first


def test_one_kind_of_file_does_not_replace_another(record):
    review(record, "--csv", "calls.txt")
    assert "is not a subtitle file" in review(record, "--subtitles", "calls.txt").err
    assert "no ordinary file" in review(record, "--csv", os.devnull).err or os.name == "nt"


def test_videos_of_one_name_keep_their_own_files_in_a_folder(tmp_path):
    (folder := tmp_path / "reports").mkdir()
    (folder / "IMG_0001.vtt").write_text("WEBVTT\n\nNOTE my own")
    videos = []
    for day, end in (("monday", 2.4), ("friday", 3.4)):
        (tmp_path / day).mkdir()
        videos.append(demo_clip(tmp_path / day / "IMG_0001.mp4", end))
    for video in [*videos, videos[0]]:
        assert review(video, "--report", folder, "--csv", folder, "--subtitles", folder).status == 0
    assert sorted(path.name.removeprefix("IMG_0001") for path in folder.iterdir()) == [
        "-2.csv", "-2.html", "-2.vtt", "-3.vtt", ".csv", ".html", ".vtt",
    ]  # fmt: skip
    assert (folder / "IMG_0001.vtt").read_text().endswith("my own")
    assert [b",play," in (folder / f"IMG_0001{end}.csv").read_bytes() for end in ("", "-2")] == [False, True]


def test_a_drawing_replaces_only_a_drawing(tmp_path):
    first, second = photo(tmp_path / "a.jpg"), photo(tmp_path / "b.jpg", "7H")
    before = first.read_bytes()
    run = tablecam("read", "--save", first, second)
    assert (run.status, run.out, first.read_bytes()) == (2, "", before)
    for name in ("seen.jpg", "seen.png", "seen.webp") * 2:
        assert tablecam("read", second, "--save", tmp_path / name).status == 0
        assert cv2.imread(str(tmp_path / name)).shape == cv2.imread(str(second)).shape


def test_photos_of_one_name_keep_their_own_drawings(tmp_path):
    photos = photo(tmp_path / "monday" / "a.jpg"), photo(tmp_path / "friday" / "a.jpg", "7H")
    for path in [*photos, *photos]:
        tablecam("read", path, "--save", tmp_path / "seen")
    assert sorted(path.name for path in (tmp_path / "seen").iterdir()) == ["a-read-2.jpg", "a-read.jpg"]


def test_a_test_case_takes_a_name_that_is_free(record):
    Path(f"{record.name}.json").write_text("mine")
    for _ in range(2):
        assert tablecam("games", "export", "last", ".").out.split() == [f"{record.name}-2.mp4", f"{record.name}-2.json"]
    assert Path(f"{record.name}.json").read_text() == "mine"
    assert "is not an annotated video" in review(record, "--annotate", f"{record.name}-2.mp4").err
    with av.open(f"{record.name}-2.mp4") as video:
        assert next(video.decode(video=0)).width == 960


def test_a_spreadsheet_that_is_open_in_excel_is_refused_before_the_work(record, monkeypatch):
    review(record, "--csv", "a.csv")
    opened = Path.open

    def shared_for_reading(path, mode="r", *arguments, **named):
        if path.name == "a.csv" and mode != "rb":
            raise PermissionError(13, "Permission denied")
        return opened(path, mode, *arguments, **named)

    monkeypatch.setattr(Path, "open", shared_for_reading)
    run = review(record, "--csv", "a.csv")
    assert (run.status, run.out, "open in another program" in run.err) == (2, "", True)


def test_a_file_that_is_opened_during_the_work_costs_neither_it_nor_the_work(record, monkeypatch):
    review(record, "--csv", "a.csv")
    before, replace = Path("a.csv").read_bytes(), Path.replace

    def refused(path, target):
        if target.name == "a.csv":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refused)
    run = review(record, "--csv", "a.csv", "--subtitles", "a.vtt", "--names", "Jo,Kim")
    assert (run.status, "open in another program" in run.err, "a-2.csv" in run.err) == (2, True, True)
    assert Path("a.csv").read_bytes() == before
    assert [b"Kim" in Path(name).read_bytes() for name in ("a-2.csv", "a.vtt")] == [True, True]
