"""The one app: its first page, its guards, the camera that waits to be asked for, and the scoreboard."""

import re
import sys

import httpx
import pytest
from playwright.sync_api import expect

from tablecam.capture.camera import CameraName
from tablecam.live.cameras import NoCamera
from tablecam.live.session import SessionOptions
from tablecam.record.catalog import record_folders
from tests.live_table import Camera, Command, until


def routes(table):
    """Every method and path that the app has, with something in the place of each parameter."""
    paths = table.app.openapi()["paths"]
    return [(method.upper(), re.sub(r"\{.*?\}", "1", path)) for path in paths for method in paths[path]]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_open_needs_no_camera_and_every_door_of_its_first_page_leads_somewhere(page):
    page.set_viewport_size({"width": 340, "height": 700})
    with Command("open", "--no-browser") as app:
        page.goto(app.url)
        doors = page.locator("main a").evaluate_all("(links) => links.map((link) => link.href)")
        assert len(doors) == 7
        for door in [app.url, *reversed(doors)]:
            assert page.goto(door).ok
            expect(page.get_by_role("navigation", name="Pages")).to_be_in_viewport(ratio=1)
            assert page.evaluate("document.documentElement.scrollWidth") <= 340, door
        page.goto(app.url)
        page.locator("#drop input").set_input_files({"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"words"})
        expect(page.get_by_role("alert")).to_contain_text("notes.mp4")
        assert app.interrupt() == 0
    assert record_folders() == []


@pytest.mark.parametrize(("path", "stays"), [("/play", False), ("/games", True)])
def test_a_video_that_ends_stops_the_app_unless_somebody_has_gone_on_to_its_other_pages(table, path, stays):
    assert table.client.get(path, headers={"Accept": "text/html"}).is_success
    table.camera.ended = True
    until(lambda: table.heard.results)
    if stays:
        assert table.state["ended"]
    else:
        until(lambda: not table.thread.is_alive())


def test_the_camera_is_off_until_the_table_is_opened_and_can_be_turned_off_again(page, table, monkeypatch):
    opened = []
    monkeypatch.setattr("tablecam.capture.choose.list_cameras", lambda: [CameraName(2, "Overhead", "")])
    monkeypatch.setattr("tablecam.live.session.open_source", lambda wanted: opened.append(wanted) or Camera())
    table.post("rest")
    page.goto(table.guard.address(table.url))
    assert opened == []
    page.locator("#play").click()
    assert until(lambda: opened) == ["2"]
    page.get_by_role("button", name="Camera off").click()
    expect(page.locator("#advice")).to_contain_text("No camera is on")
    assert isinstance(table.session.source, NoCamera)


def test_every_route_has_the_host_origin_and_token_guards(table):
    every = routes(table)
    assert ("POST", "/api/next-match") in every
    with httpx.Client(base_url=table.url, trust_env=False) as stranger:
        for method, path in every:
            answers = (
                stranger.request(method, path),
                table.client.request(method, path, headers={"Host": "other.example"}),
                table.client.request(method, path, headers={"Origin": "http://other.example"}),
            )
            assert [answer.status_code for answer in answers] == [403] * 3, path


def test_the_scoreboards_token_opens_nothing_else(table):
    address = table.client.get("/api/scoreboard").json()["url"]
    assert table.guard.token not in address
    with httpx.Client(base_url=table.url, trust_env=False) as observer:
        assert observer.get(address).is_success
        for method, path in routes(table):
            if not path.startswith("/scoreboard"):
                answer = observer.request(method, path, params={"token": table.guard.pairing.tokens["screen"]})
                assert answer.status_code == 403, path
    assert table.client.get(address).is_success
    assert table.post("pause", paused=True).is_success, "looking at the scoreboard took the players' own token away"


@pytest.mark.parametrize("ask", ["GET", "POST"], ids=["here", "on another device"])
def test_the_scoreboard_follows_the_game_on_a_clear_background(page, table, ask):
    page.goto(table.client.request(ask, "/api/scoreboard").json()["url"])
    table.open("7H", "KS")
    table.play("bottom", "8S", 0)
    expect(page.locator(".count")).to_have_text(["19", "20"])
    expect(page.get_by_role("img", name="8 of spades")).to_be_visible()
    backgrounds = "(all) => all.map((each) => getComputedStyle(each).backgroundColor)"
    assert page.locator("html, body, #score").evaluate_all(backgrounds) == ["rgba(0, 0, 0, 0)"] * 3
    assert page.locator("button, a, input, select").count() == 0
    table.close()
    expect(page.locator("#score")).to_be_hidden()


@pytest.mark.parametrize("way", ["button", "camera", "menu"])
def test_the_demo_leads_on_to_a_game_of_ones_own(page, sit, home, way, monkeypatch):
    monkeypatch.setattr("tablecam.capture.choose.list_cameras", list)
    monkeypatch.setattr("tablecam.live.camera_choice.list_cameras", lambda: [CameraName(2, "Overhead", "")])
    monkeypatch.setattr("tablecam.live.camera_choice.preview", lambda camera: None)
    home.mkdir()
    (home / "settings.toml").write_text('names = "Mia, Tom"')
    table = sit(options=SessionOptions(demo=True))
    table.deal_and_play()
    page.goto(f"{table.address}#setup")
    expect(page.get_by_role("button", name="Overhead")).to_be_visible()
    table.camera.ended = True
    until(lambda: table.heard.results)
    if way == "menu":
        page.reload()
        page.locator("nav a[href='/rules']").click()
        assert table.state["demo"]
        page.locator("nav a[href='/play']").click()
    else:
        page.get_by_role("button", name="Phone" if way == "camera" else "Play your own game").click()
    expect(page.locator("#names input").first).to_have_value("Mia")
    expect(page.locator("#own-game")).to_be_hidden()
    assert (table.state["calls"], table.state["ended"]) == ([], False)
    table.post("camera", id="phone")
    assert table.folder.is_dir()
