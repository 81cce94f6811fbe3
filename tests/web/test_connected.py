"""Devices stay paired across runs until they are forgotten, and any number of tabs can be open."""

import mimetypes
import ssl
import sys

import httpx
import pytest
from playwright.sync_api import expect

from tablecam.web.guard import POWERS
from tablecam.web.phone_link import PhoneLink
from tablecam.web.server import Server
from tests.live_table import until
from tests.web.test_app import routes


def status(url):
    return httpx.get(url, verify=False, trust_env=False).status_code


def invitations(table):
    table.post("camera", id="phone")
    return table.client.get("/api/phone").json()["url"], table.client.post("/api/scoreboard").json()["url"]


def test_a_phone_and_a_screen_come_back_with_the_same_address_and_certificate_until_forgotten(sit, home):
    first = sit()
    addresses = invitations(first)
    place = "127.0.0.1", httpx.URL(addresses[0]).port
    certificate = ssl.get_server_certificate(place)
    first.close()
    assert sys.platform == "win32" or (home / "devices.json").stat().st_mode & 0o077 == 0

    second = sit()
    link = PhoneLink(second.guard, None, place[1])
    try:
        link.reopen(second.app)
        assert [status(address) for address in addresses] == [200, 200]
        assert ssl.get_server_certificate(place) == certificate
        assert status(first.guard.address(second.url)) == 403
        assert second.client.delete("/api/devices").is_success
        assert [status(address) for address in addresses] == [403, 403]
    finally:
        link.close()
    third = sit()
    third.link.reopen(third.app)
    assert third.guard.pairing.tokens == {}
    assert not third.guard.pairing.on_network
    assert [status(address) for address in invitations(third)] == [200, 200]


def test_an_open_scoreboard_comes_back_after_a_restart_and_goes_blank_when_forgotten(page, sit):
    first = sit()
    page.goto(first.client.get("/api/scoreboard").json()["url"])
    expect(page.locator("#score")).to_be_visible()
    first.close()
    expect(page.locator("#score")).to_be_hidden()
    second = sit()
    with Server(second.app, httpx.URL(first.url).port):
        expect(page.locator("#score")).to_be_visible()
        table = page.context.new_page()
        table.goto(f"{second.address}#table")
        table.get_by_role("button", name="Second screen").click()
        table.get_by_role("button", name="Forget devices").click()
        expect(table.locator(".toast")).to_contain_text("forgotten")
        second.open("7H", "KS")
        expect(page.locator("#score")).to_be_hidden()


def test_a_phones_token_sends_pictures_and_opens_nothing_else(table):
    with httpx.Client(base_url=table.url, trust_env=False) as phone:
        assert phone.get(table.guard.camera_address(table.url)).is_success
        opened = {route for route in routes(table) if phone.request(*route).status_code != 403}
    assert opened == POWERS["camera"]


def test_a_remote_control_plays_but_invites_nobody_and_is_forgotten_too(table):
    address = table.client.post("/api/devices/remote").json()["url"].partition("/play")[2]
    with httpx.Client(base_url=table.url, trust_env=False) as remote:
        assert remote.get(f"/play{address}").is_success
        assert remote.post("/api/pause", json={"paused": True}).is_success
        assert [remote.post(path).status_code for path in ("/api/devices/remote", "/api/ticket")] == [403, 403]
        table.client.delete("/api/devices")
        assert remote.get(f"/play{address}").status_code == 403


def test_devices_pair_for_one_run_where_nothing_can_be_written(table, home):
    (home / "devices.json").mkdir(parents=True)
    assert [status(address) for address in invitations(table)] == [200, 200]


def test_a_correction_goes_through_with_seven_tabs_open_and_every_tab_follows(page, table):
    table.deal_and_play()
    tabs = [page, *(page.context.new_page() for _ in range(6))]
    for tab in tabs:
        tab.goto(f"{table.address}#table", timeout=30_000)
        expect(tab.locator("#calls li")).to_have_count(3)
    tabs.pop().close()  # It was the one that was connected.
    page.keyboard.press("x")
    for tab in tabs:
        expect(tab.locator("#calls li")).to_have_count(2)


def test_quit_asks_first_in_the_middle_of_a_game(page, table):
    table.deal_and_play()
    page.goto(table.address)
    page.locator("#quit").click()
    dialog = page.get_by_role("dialog", name="Quit tablecam?")
    expect(dialog).to_be_visible()
    assert not table.session.stopping
    dialog.get_by_role("button", name="Quit").click()
    expect(page.get_by_role("heading", name="tablecam has stopped.")).to_be_visible()
    until(lambda: not table.thread.is_alive())


def test_back_keeps_the_language_that_was_chosen_last(page, table):
    page.goto(table.guard.address(table.url, "/rules"))
    page.locator("#language").select_option("ar")
    expect(page.locator("html")).to_have_attribute("lang", "ar")
    page.locator("nav a[href='/players']").click()
    page.wait_for_url("**/players")
    page.locator("#language").select_option("en")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Rules")


@pytest.mark.parametrize("path", ["/nowhere", "/rules?game=poker", "/games?page=x", "/api/quit"])
def test_a_wrong_address_is_a_page_with_a_way_on(table, path):
    answer = table.client.get(path, headers={"Accept": "text/html"})
    assert answer.is_client_error
    assert "There is no such page." in answer.text
    assert 'href="/play"' in answer.text


def test_wrong_types_in_windows_registry_do_not_reach_the_browser(sit):
    """`mimetypes.init` reads the registry with this very call."""
    for ending in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", ending)
    client = sit().client
    kinds = [client.get(f"/static/{name}").headers["content-type"] for name in ("dom.js", "style.css", "icons.svg")]
    assert [kind.partition(";")[0] for kind in kinds] == ["text/javascript", "text/css", "image/svg+xml"]
