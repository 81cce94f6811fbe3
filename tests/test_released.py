"""What version 0.1.0 stored opens whole."""

import json
import shutil
from contextlib import closing

import pytest

from tablecam.calls.schema import Correction
from tablecam.capture.video import Video
from tablecam.decks.store import load_deck
from tablecam.record.catalog import last_live_record
from tablecam.record.log import LOG, Record
from tablecam.record.replay import Replay
from tablecam.reviewing.editor import RecordEditor
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings, load_settings
from tablecam.words.errors import BadInputError
from tests.cli.reviews import review, tablecam
from tests.live_table import demo_clip
from tests.stored import LIVE, RELEASED, REVIEWED, UNFINISHED


@pytest.fixture(autouse=True)
def games(home):
    return shutil.copytree(RELEASED / "home", home) / "games"


def printed(name):
    return [json.loads(line) for line in (RELEASED / "calls" / f"{name}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "result"),
    [
        (REVIEWED, "20 plays, 0 fouls, 1 lost race, 0 unsure."),
        (LIVE, "Match score: Zoë 1, \u2068سام\u2069 0."),
        (UNFINISHED, "Round 2 was not finished. Cards left: Sam 19, Ana 17.\nMatch score: Ana 1, Sam 0."),
    ],
)
def test_a_record_gives_the_calls_and_the_result_that_it_gave(games, name, result, tmp_path):
    assert review(games / name, "--json").lines == printed(name)
    run = review(games / name, "--report", tmp_path / "game.html")
    assert (run.status, result in run.out, "damaged" in run.err) == (0, True, False)


def test_a_reviewed_video_is_known_again_with_its_corrections_and_its_own_rules():
    run = review(RELEASED / "game.mp4", "--json")
    assert run.lines == printed(REVIEWED)
    assert "Rules: Speed, from the video's record." in run.err


def test_a_correction_can_be_undone(games):
    with closing(RecordEditor(games / UNFINISHED)) as editor:
        editor.correct(Correction("undo", 0))
    assert [call.verdict for call in review(games / UNFINISHED, "--json").calls if call.id == 23] == ["illegal"]


@pytest.mark.parametrize("name", [REVIEWED, LIVE, UNFINISHED])
def test_opening_changes_nothing_and_the_referee_has_the_same_calls(games, name):
    log = (games / name / LOG).read_bytes()
    record = Record.open(games / name)
    with closing(RecordEditor(games / name)) as editor:
        assert len(editor.game.corrections) == len(record.corrections) > 0
    assert [call.id for call in Replay.of(record).referee.calls] == [
        line["id"] for line in printed(name) if line["type"] != "match_won"
    ]
    assert (record.passed_over, record.settings.find_out) == ([], {"game", "players"})
    assert (games / name / LOG).read_bytes() == log


def test_a_new_correction_joins_the_old_ones_and_all_can_be_undone(games):
    def correct(correction):
        with closing(RecordEditor(games / REVIEWED)) as editor:
            editor.correct(correction)
        record = Record.open(games / REVIEWED)
        assert (Replay.of(record).referee.calls, record.passed_over) == (record.calls, [])
        return {call.id: call for call in record.calls}

    log, first = (games / REVIEWED / LOG).read_bytes(), {call.id: call for call in Record.open(games / REVIEWED).calls}
    calls = correct(Correction("remove", 4.033, 4))
    assert (calls.keys(), calls[6].verdict) == (first.keys() - {4}, "illegal")
    assert [id for id, call in calls.items() if call.corrected] == [2, 23]
    assert correct(Correction("undo", 0)) == first
    calls = correct(Correction("undo", 0))
    assert (calls[2].card.code, calls[3].on.code, calls[23].corrected) == ("QS", "QS", True)
    assert correct(Correction("amend", 2.8, 2, verdict="unsure"))[2].card.code == "QS"
    correct(Correction("undo", 0))
    assert not any(call.corrected for call in correct(Correction("undo", 0)).values())
    with pytest.raises(BadInputError, match="no correction to undo"):
        correct(Correction("undo", 0))
    assert (games / REVIEWED / LOG).read_bytes().startswith(log + b'{"version":3}\n')


def test_a_named_winner_and_an_added_play_can_be_undone(games):
    with closing(RecordEditor(games / LIVE)) as editor:
        editor.correct(Correction("undo", 0))
        assert editor.game.headline == "No round was finished"
        editor.correct(Correction("undo", 0))
    assert [call.id for call in Record.open(games / LIVE).calls] == [1, 2, 3]


def test_the_unfinished_match_is_resumed_and_still_not_filmed(games, tmp_path):
    assert last_live_record().folder.name == UNFINISHED
    assert tablecam("live", demo_clip(tmp_path / "deal.mp4", 1), "--resume", "--json", "--port", 0).status == 0
    record = Record.open(games / UNFINISHED)
    assert {line["id"] for line in printed(UNFINISHED)} <= {call.id for call in record.calls}
    assert record.video is None


def test_a_resumed_match_adds_to_its_video(games, tmp_path):
    shutil.rmtree(games / UNFINISHED)
    before = (games / LIVE / "video.mp4").read_bytes()
    tablecam("live", demo_clip(tmp_path / "deal.mp4", 2), "--resume", "--json", "--port", 0)
    assert (games / LIVE / "video.mp4").read_bytes().startswith(before)
    with Video(games / LIVE / "video.mp4") as video:
        assert max(frame.t for frame in video) > 7


def test_the_settings_and_the_deck():
    house = HouseRules(doubles=True, on_foul="forfeit", best_of=5)
    assert load_settings() == Settings(house, deck="dutch", camera="0", unseated=("Zoë", "Lee"))
    assert load_settings().find_out == {"game", "players"}
    deck = load_deck("dutch")
    assert (list(deck.pictures), deck.lessons.letters) == (["7S", "QH"], {"V": "Q"})
