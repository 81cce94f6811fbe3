import json
import shutil

import pytest
from typer.testing import CliRunner

from tablecam.cli.app import app
from tablecam.cli.live import DEMO
from tablecam.pipeline import Step
from tablecam.record.log import LOG, VIDEO, Log
from tablecam.referee.calls import Correction
from tablecam.referee.referee import Referee
from tablecam.settings import Settings
from tablecam.simulate.demo import demo_script
from tablecam.simulate.perfect import changes_of


def games(*arguments):
    done = CliRunner().invoke(app, ["games", *map(str, arguments)])
    return str(done.exception) if done.exception else done.output


@pytest.fixture
def folder():
    script = demo_script()
    referee = Referee(script.house)
    with Log.create(Settings(script.house, unseated=("Ana", "Sam")), "Overhead") as log:
        log.steps(Step(change, referee.judge(change)) for change in changes_of(script))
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
    assert video.read_bytes() == DEMO.read_bytes()
    case, filmed = json.loads(truth.read_text()), json.loads(DEMO.with_suffix(".json").read_text())
    assert case["options"] == filmed["options"]
    assert sorted(call["type"] for call in case["calls"]) == sorted(call["type"] for call in filmed["calls"])
    assert [call.get("reason") for call in case["calls"] if call.get("verdict") == "illegal"] == ["beaten"]
    assert all(call["in_view"] > 0 for call in case["calls"] if call["type"] == "play")
    assert "Ana" not in truth.read_text()
    (folder / VIDEO).unlink()
    assert "has no video" in games("export", folder, tmp_path)
