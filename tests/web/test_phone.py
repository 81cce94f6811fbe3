"""A phone as the camera: Chromium's fake camera films the demo, and the page posts it over HTTPS."""

import re
import socket
import sys
from types import SimpleNamespace

import cv2
import httpx
import psutil
import pytest
from cryptography import x509
from playwright.sync_api import expect

from tablecam.storage.settings import load_settings
from tablecam.web.guard import UPLOAD_LIMIT
from tablecam.web.phone_link import home_address
from tablecam.web.self_signed import self_signed
from tablecam.words.errors import BadInputError
from tests.live_table import Command, demo_jpegs, table_picture, until


@pytest.fixture(scope="module")
def browser_flags(tmp_path_factory):
    film = tmp_path_factory.mktemp("camera") / "table.mjpeg"
    film.write_bytes(b"".join(demo_jpegs(2.5)[-10:]))
    return [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    ]


def test_a_phone_sends_its_picture_and_the_round_is_called(page):
    with Command("live", "phone", "--json", "--address", "127.0.0.1") as live:
        page.goto(live.url)
        expect(page.get_by_alt_text("QR code for the phone")).to_be_visible()
        expect(page.locator("#address")).to_have_text(live.said(r"https://\S+"))
        assert "firewall" in "".join(live.err)

        phone = page.context.new_page()
        phone.add_init_script("navigator.wakeLock.request = async (kind) => (window.awake = { kind, released: false })")
        # Android's Chrome encodes a page's own canvas only in idle time, which may not come for seconds.
        phone.add_init_script("HTMLCanvasElement.prototype.toBlob = OffscreenCanvas.prototype.convertToBlob = () => {}")
        phone.goto(live.said(r"https://\S+"))
        assert live.called(type="round_start")[0]["tops"] == ["JD", "KH"]
        expect(phone.locator("#report")).to_contain_text("Refereeing")
        expect(phone.locator("video")).to_have_class("frosted")
        assert phone.evaluate("awake.kind") == "screen"
        phone.close()
        live.called(type="camera", reason="lost")


def test_the_page_that_picks_the_phone_stays_in_and_others_need_the_token(table):
    assert table.client.get("/api/phone").status_code == 400
    assert table.post("camera", id="phone").is_success
    assert load_settings().camera == "phone"
    url = table.client.get("/api/phone").json()["url"]
    origin = url.partition("/phone")[0]
    with httpx.Client(verify=False, trust_env=False) as stranger:
        for address in (table.url, f"{table.url}/static/live.js", f"{origin}/phone", f"{origin}/api/piles?token=é"):
            assert stranger.get(address).status_code == 403
        assert stranger.get(url).is_success
        assert stranger.get(f"{origin}/static/phone.js").is_success


def test_posted_pictures_are_checked(table):
    def post(body, t=1):
        return table.client.post(f"/api/phone/picture?t={t}", content=body)

    jpeg = cv2.imencode(".jpg", table_picture())[1].tobytes()
    assert "another camera" in post(jpeg).text
    table.post("camera", id="phone")
    assert "no JPEG" in post(b"hello").text
    assert "pixels a side" in post(cv2.imencode(".jpg", table_picture((4000, 200)))[1].tobytes()).text
    assert post(jpeg, t="nan").status_code == 400
    too_much = post(iter([bytes(UPLOAD_LIMIT), b"x"]))
    assert (too_much.status_code, "2 MB" in too_much.text) == (413, True)
    assert post(jpeg).is_success
    assert until(lambda: table.session.frame).size == (320, 180)


def interfaces(monkeypatch, tunnels=(), **addresses):
    listed = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()}
    for name in listed.keys() - set(tunnels):
        listed[name].append(SimpleNamespace(family=psutil.AF_LINK, address="02:00:00:00:00:01"))
    monkeypatch.setattr("psutil.net_if_addrs", lambda: listed)
    monkeypatch.setattr("psutil.net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in listed})


def test_the_address_is_that_of_the_home_network(monkeypatch):
    interfaces(
        monkeypatch, lo="127.0.0.1", docker0="172.17.0.1", vboxnet0="192.168.56.1", down="192.168.0.9", wlan0="10.0.0.7"
    )
    assert home_address() == "10.0.0.7"
    interfaces(monkeypatch, lo="127.0.0.1")
    with pytest.raises(BadInputError, match="no network"):
        home_address()


@pytest.mark.parametrize(
    ("home", "vpn", "tunnel"),
    [("eth0", "office", True), ("Ethernet", "OpenVPN TAP-Windows6", False), ("Wi-Fi", "Ethernet 2", False)],
)
def test_a_vpn_is_not_taken_for_the_home_network(monkeypatch, home, vpn, tunnel):
    interfaces(monkeypatch, [vpn] * tunnel, **{home: "172.20.10.2", vpn: "10.8.0.6"})
    assert home_address() == "172.20.10.2"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_the_code_follows_the_computer_to_another_network(page, table, monkeypatch):
    network = ["127.0.0.1"]

    def address():
        if not network:
            raise BadInputError("This computer is on no network.")
        return network[0]

    monkeypatch.setattr("tablecam.web.phone_link.home_address", address)
    monkeypatch.setattr(table.link, "_address", None)
    table.post("camera", id="phone")
    page.goto(f"{table.address}#setup")
    expect(page.locator("#address")).to_contain_text("https://127.0.0.1:")
    network.clear()
    expect(page.locator("#address")).to_contain_text("no network")
    expect(page.locator("#code")).to_be_hidden()
    network.append("127.0.0.2")
    expect(page.locator("#address")).to_contain_text("https://127.0.0.2:")
    expect(page.locator("#code")).to_be_visible()
    assert httpx.get(page.locator("#address").text_content(), verify=False, trust_env=False).is_success


def test_a_phone_page_from_an_earlier_run_says_what_to_do(page, table):
    table.post("camera", id="phone")
    origin = table.client.get("/api/phone").json()["url"].partition("/phone")[0]
    assert page.goto(f"{origin}/phone?token=of-yesterday").status == 403
    expect(page.get_by_role("paragraph")).to_have_text(re.compile("^Scan the QR code again"))


def test_the_certificate_names_the_address():
    names = x509.load_pem_x509_certificate(self_signed("127.0.0.1")).extensions.get_extension_for_class(
        x509.SubjectAlternativeName
    )
    assert [str(name.value) for name in names.value] == ["127.0.0.1"]
    with pytest.raises(BadInputError, match="--address"):
        self_signed("kitchen")
