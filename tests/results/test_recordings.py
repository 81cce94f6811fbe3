"""What becomes of results when a video is reviewed or dropped in. The watcher is a faultless one."""

import json
import shutil
from contextlib import closing, contextmanager

import pytest

from tablecam.calls.schema import Correction
from tablecam.media.report.page import report_page
from tablecam.record.catalog import record_folders
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record, games_folder
from tablecam.reviewing.archive import Archive
from tablecam.reviewing.editor import RecordEditor
from tablecam.reviewing.players import all_standings
from tablecam.reviewing.review import Review, ReviewObserver
from tablecam.reviewing.uploads import Upload
from tablecam.rules.house import HouseRules
from tablecam.simulate.demo import demo_script
from tablecam.simulate.games import script_game
from tablecam.simulate.perfect import measurements_of
from tablecam.simulate.script import FAULTLESS
from tablecam.storage.settings import load_settings
from tablecam.table.view import TableView
from tablecam.words.errors import BadInputError
from tablecam.words.remarks import Remark
from tests.cli.reviews import review, tablecam
from tests.live_table import demo_clip, until
from tests.recordings import scripted_record
from tests.results.calls import BOTTOM
from tests.served import served
from tests.stored import LIVE, released_record


class AllAtOnce:
    """A watcher that sees a whole game in a video's first frame."""

    notes, too_small, script = (), False, demo_script()

    def __init__(self, reader):
        self._unseen = list(measurements_of(self.script))

    def prepare(self, frame):
        return frame

    def watch(self, frame):
        seen, self._unseen = self._unseen, []
        return seen

    def view(self, *_):
        return TableView()

    def mark(self, marks): ...

    def follow(self, piles, certain): ...

    def cause(self):
        return Remark("no_row_seen")


@pytest.fixture
def video(tmp_path, monkeypatch):
    monkeypatch.setattr("tablecam.pipeline.Watcher", AllAtOnce)
    monkeypatch.setattr("tablecam.pipeline.Reader", lambda: None)
    return demo_clip(tmp_path / "game.mp4", 0.2)


def wins():
    return {each.name: (each.matches, each.won) for each in all_standings()}


def accepted(video, **options):
    upload = Upload.begin("holiday.mp4", video.stat().st_size)
    upload.write(video.read_bytes())
    upload.finish()
    upload.accept(options)
    return upload


def dropped(video, **options):
    (upload := accepted(video, **options)).review()
    return upload


def test_a_recording_of_one_round_has_a_winner_unless_a_length_was_chosen(video):
    assert json.loads(review(video, "--summary", "--best-of", 3).out)["winner"] is None
    run = review(video, "--json", "--keep", "--names", "Ana,Sam")
    assert (run.calls[-1].type, wins()) == ("match_won", {"Ana": (1, 1), "Sam": (1, 0)})
    assert json.loads(review("last", "--summary").out)["winner"] == "Ana"


@pytest.mark.parametrize(("options", "matches"), [((), 1), (("--best-of", 1), 2)])
def test_best_of_holds_for_spit(video, monkeypatch, options, matches):
    monkeypatch.setattr(AllAtOnce, "script", script_game(3, HouseRules("spit"), FAULTLESS, rounds=2))
    review(video, "--keep", "--game", "spit", *options)
    results = Record.open(record_folders()[0]).results
    assert (len(results.matches), len(results.rounds)) == (matches, 2)


@pytest.mark.parametrize("names", ["Kim, kim", "أحمد،احمد"])
def test_one_person_twice_is_refused_in_the_terminal_and_on_the_page(video, names):
    run = review(video, "--names", names)
    assert (run.status, "Two people are called" in run.err) == (2, True)
    with served() as app:
        answer = app.post("/api/uploads/check", params={"name": "a.mp4", "size": 9, "names": names})
    assert (answer.status_code, "Two people are called" in answer.text) == (400, True)


def test_arabic_spellings_are_one_person_unless_they_have_played_each_other():
    for names in [("أحمد", "Sam"), ("احمد", "Sam"), ("أَحْمـد", "Sam"), ("Kim", "kim")]:
        scripted_record(video=None, names=names)
    assert wins() == {"أحمد": (3, 3), "Sam": (3, 0), "Kim": (1, 1)}
    scripted_record(video=None, names=("أحمد", "احمد"))
    assert (wins()["أحمد"], wins()["احمد"]) == ((2, 2), (2, 1))
    assert review("last", "--names", "احمد,أحمد").status == 0


def test_a_known_video_that_is_dropped_with_other_names_keeps_its_players(video):
    dropped(video, names="Ana,Sam")
    again = dropped(video, names="Kim,Jo")
    assert ("with the players Ana and Sam" in str(again.words), again.has_game) == (True, True)
    assert wins() == {"Ana": (1, 1), "Sam": (1, 0)}
    assert "had the names Ana and Sam" in review(video, "--keep", "--names", "Kim,Jo").err
    assert wins() == {"Kim": (1, 1), "Jo": (1, 0)}


@pytest.mark.parametrize("freed", [False, True])
def test_a_live_games_own_video_that_is_dropped_in_is_that_game(video, home, freed):
    shutil.copy(released_record(home, LIVE) / "video.mp4", video)
    before = wins()
    if freed:
        tablecam("games", "delete", "--videos", LIVE)
    assert (dropped(video).record, wins(), [each.name for each in games_folder().glob("2*")]) == (LIVE, before, [LIVE])


def test_an_accepted_video_is_refereed_at_the_next_start(video):
    crashed = accepted(video, names="Ana,Sam")
    crashed._held.close()  # as the system does for a program that has died
    with closing(Archive()) as archive:
        [upload] = archive.uploads.values()
        until(lambda: upload.stage == "done")
    assert (wins()["Ana"], Record.open(record_folders()[0]).source) == ((1, 1), "holiday.mp4")
    assert not [*games_folder().glob(".upload*")]


def test_a_video_that_is_waiting_when_tablecam_is_quit_waits_on(video):
    upload = accepted(video)
    upload.postponed = True
    upload.review()
    assert (record_folders(), len([*games_folder().glob(".upload*/video.mp4")])) == ([], 1)


def test_names_that_are_put_right_during_a_second_pass_stay(video):
    folder = Review(video, load_settings(names="Anna,Sam")).record().folder

    class Renaming(ReviewObserver):
        @contextmanager
        def watching(self, video):
            with closing(RecordEditor(folder)) as editor:
                editor.rename(0, {BOTTOM: "Ana"})
            yield lambda t: True

    assert Review(video, load_settings(doubles=True), observer=Renaming()).record().settings.house.doubles
    assert wins() == {"Ana": (1, 1), "Sam": (1, 0)}


def test_the_report_of_a_voided_round_does_not_say_that_no_foul_was_called():
    with closing(RecordEditor(folder := scripted_record(video=None))) as editor:
        editor.correct(Correction("void", 10))
        with pytest.raises(BadInputError, match="outside the game"):
            editor.correct(Correction("winner", 1e16, player=BOTTOM))
    html = report_page(RecordedGame.of(Record.open(folder))).decode()
    assert ("No foul and no lost race was called" in html, "withdrawn with it" in html) == (False, True)
