"""A video that is sent to the app is stored as it comes, or refused with nothing left behind."""

import errno
import io
import shutil
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tablecam.record.catalog import record_folders
from tablecam.record.log import Record, games_folder
from tablecam.reviewing import uploads
from tablecam.reviewing.archive import Archive
from tablecam.reviewing.uploads import HEAD, LIMIT, Upload
from tablecam.simulate.demo import DEMO_VIDEO
from tablecam.words.errors import BadInputError
from tests.live_table import demo_clip, until
from tests.recordings import scripted_record

DISK = shutil.disk_usage(".")


def left_behind():
    return [*games_folder().glob("*")]


def send(app, data, name="game.mp4", **options):
    return app.put("/api/uploads", params={"name": name, "size": len(data)} | options, content=data)


def check(app, head, size, **options):
    return app.post("/api/uploads/check", params={"name": "game.mp4", "size": size} | options, content=head)


def finished(app):
    return until(lambda: [each for each in app.get("/api/uploads").json() if each["stage"] in ("done", "failed")])[-1]


@pytest.mark.parametrize(
    ("head", "size", "options", "words"),
    [
        (b"", LIMIT + 1, {}, "game.mp4 is too large: the limit is 32.0 GB"),
        (b"a shopping list\n" * (HEAD // 16), 2 * HEAD, {}, "game.mp4 is not a video"),
        (b"", 10, {"best_of": 0}, "Give a number of rounds from 1 to 99."),
        (b"", 10, {"deck": "gone"}, "gone"),
    ],
    ids=["too large", "no video", "bad rule", "no such deck"],
)
def test_the_beginning_is_enough_for_a_refusal(app, head, size, options, words):
    answer = check(app, head, size, **options)
    assert (answer.status_code, words in answer.json()["detail"], left_behind()) == (400, True, [])


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"", "is empty"), (b"hello", "is not a video"), (b"\0\0\0\x18ftypisom" + bytes(2 * HEAD), "is cut off")],
    ids=["empty", "text", "no index"],
)
def test_what_is_no_video_is_refused_by_its_own_name(app, data, words):
    assert send(app, data, "C:\\films/../<b>.mp4").json()["detail"].startswith(f"<b>.mp4 {words}")
    assert left_behind() == []


def test_a_disk_without_room_refuses_at_once(app, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: DISK._replace(free=10**9))
    assert check(app, b"", 10**8).is_success
    assert "too full for game.mp4, which takes 1.0 GB" in check(app, b"", 10**9).json()["detail"]
    assert left_behind() == []


def test_a_disk_that_fills_on_the_way_leaves_nothing(app, monkeypatch):
    class Full(io.FileIO):
        def write(self, data):
            if self.tell():
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[:1000])

    opened = Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, *how, **more: Full(path, "w") if how == ("wb",) else opened(path, *how, **more)
    )
    assert "too full" in send(app, DEMO_VIDEO.read_bytes()).json()["detail"]
    assert left_behind() == []


def test_it_reaches_the_disk_as_it_comes_and_goes_again_if_the_sender_does(app):
    def halfway():
        yield DEMO_VIDEO.read_bytes()[:200_000]
        until(lambda: [path for path in games_folder().glob(".upload-*/video.mp4") if path.stat().st_size == 200_000])
        raise httpx.WriteError("the tab was closed")

    with pytest.raises(httpx.WriteError):
        app.put("/api/uploads", params={"name": "game.mp4", "size": DEMO_VIDEO.stat().st_size}, content=halfway())
    until(lambda: not left_behind())


def test_more_than_was_announced_is_refused(app):
    assert "changed while" in send(app, DEMO_VIDEO.read_bytes(), size=1000).json()["detail"]
    assert left_behind() == []


def test_the_next_start_clears_what_a_killed_one_left_but_not_what_is_coming_in():
    with closing(Upload.begin("game.mp4", 10)):
        (coming,) = left_behind()
        (games_folder() / f"{uploads.INCOMING}killed").mkdir()
        Archive().close()
        assert left_behind() == [coming]


def test_a_review_that_is_given_up_leaves_nothing():
    upload = Upload.begin("game.mp4", DEMO_VIDEO.stat().st_size)
    upload.write(DEMO_VIDEO.read_bytes())
    upload.finish()
    upload.cancelled = True
    upload.review()
    assert (upload.record, left_behind()) == (None, [])


def test_a_video_that_is_sent_twice_has_one_record_and_one_copy(app, tmp_path):
    data = demo_clip(tmp_path / "game.mp4", 3.3).read_bytes()
    for _ in range(2):
        sent = send(app, data, "holiday.mov").json()
        assert finished(app) | {"done": 1} == sent | {
            "done": 1,
            "name": "holiday.mov",
            "stage": "done",
            "record": record_folders()[0].name,
            "has_game": True,
            "words": "",
        }
        app.delete(f"/api/uploads/{sent['id']}")
    (record,) = map(Record.open, record_folders())
    assert (record.source, record.video.read_bytes(), record.faults) == ("holiday.mov", data, [])
    assert [path.parent for path in games_folder().rglob("*.mp4")] == [record.folder]


def test_every_route_has_the_guards_and_a_game_is_never_a_path(app, tmp_path):
    film = demo_clip(tmp_path / "game.mp4", 3.3)
    name, data = scripted_record(film).name, film.read_bytes()
    scripted_record(video=None, names=("Anna", "Kim"))
    game, file = f"/api/games/{name}", f"name=game.mp4&size={len(data)}"
    pages = "/review", "/games", "/players", "/space", "/players/standings.csv", "/api/names", "/api/uploads"
    asked = [
        *(("GET", path, {}) for path in pages),
        *(("GET", f"/games/{name}{rest}", {}) for rest in ("", "/report.html", "/moments/1.mp4", "/moments/1.jpg")),
        *(("GET", f"{game}/{rest}", {}) for rest in ("state", "work", "video", "frames")),
        ("POST", f"{game}/correct", {"json": {"action": "amend", "id": 2, "verdict": "unsure"}}),
        ("POST", f"{game}/marks", {"json": {"seats": ["top", "bottom"]}}),
        ("POST", f"{game}/players", {"json": {"t": 0, "names": {"top": "Ana", "bottom": "Jo"}}}),
        ("POST", f"/api/uploads/check?{file}", {"content": data}),
        ("PUT", f"/api/uploads?{file}&chapter=true", {"content": data}),
        ("POST", "/api/players/merge", {"json": {"spelling": "Anna", "name": "Ana"}}),
        *(("DELETE", path, {}) for path in ("/api/uploads/1", f"{game}/video", game)),
    ]
    with httpx.Client(base_url=app.origin, trust_env=False) as stranger:
        for method, path, body in asked:
            assert stranger.request(method, path, **body).status_code == 403
            for header in ({"Origin": "http://other.invalid"}, {"Host": "other.invalid"}):
                assert app.request(method, path, headers=header, **body).status_code == 403
            assert app.request(method, path, **body).status_code == 200, path
    with pytest.raises(BadInputError, match="no game called"), closing(Archive()) as archive:
        archive.open(str(shutil.copytree(scripted_record(video=None), tmp_path / "elsewhere")))
    assert app.get(f"/games/{name}-gone").status_code == 404
