"""`review --join`."""

import pytest

from tablecam.record.catalog import record_folders
from tablecam.record.log import Record, games_folder
from tests.cli.reviews import review
from tests.recordings import Kind


def chapters_of_the_demo(folder):
    """The round starts in the first, and its first card is played in the second."""
    cuts = {"GX010007.MP4": (0, 2.39), "GX020007.MP4": (2.399, 3.6)}
    return [Kind("chapter", name).make(folder, end, start) for name, (start, end) in cuts.items()]


@pytest.fixture(scope="module")
def chapters(tmp_path_factory):
    return chapters_of_the_demo(tmp_path_factory.mktemp("card"))


def test_chapters_are_one_game_which_is_kept_once_with_its_whole_video(chapters):
    done = review("--join", *chapters, "--json")
    assert [(call.type, call.t > 2.4) for call in done.calls[:2]] == [("round_start", False), ("play", True)]
    assert (done.calls[1].card.code, done.calls[1].verdict) == ("QS", "legal")
    assert "seem to be one recording" not in done.err
    assert list(games_folder().iterdir()) == []
    for _ in range(2):
        assert review("--join", *chapters, "--keep").status == 0
        (record,) = map(Record.open, record_folders())
        assert (record.source, record.video.parent) == ("GX010007.MP4", record.folder)
    assert not list(games_folder().glob(".upload*"))
    assert all(path.is_file() for path in chapters)


def test_a_chapter_by_itself_is_pointed_out(chapters):
    assert "GX010007.MP4 and GX020007.MP4 seem to be one recording" in review(chapters[1]).err


def test_a_missing_chapter_is_named_and_leaves_nothing(chapters, tmp_path):
    done = review("--join", chapters[0], tmp_path / "gone.mp4")
    assert (done.status, "gone.mp4 does not exist" in done.err) == (2, True)
    assert list(games_folder().iterdir()) == []
