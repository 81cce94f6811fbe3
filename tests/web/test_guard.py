import asyncio
import socket
import threading
from types import SimpleNamespace

import httpx
import pytest

from tablecam.web.browser import open_browser
from tablecam.web.guard import UPLOAD_LIMIT, Guard
from tablecam.web.server import Server, new_app
from tablecam.words.errors import BadInputError

OWN = "http://127.0.0.1:8752"


@pytest.fixture(scope="module")
def client():
    app = new_app(guard := Guard())
    app.api_route("/thing", methods=["GET", "POST"])(lambda: "done")
    with (
        Server(app, 0) as server,
        httpx.Client(base_url=server.url, headers={"Host": "127.0.0.1:8752"}, trust_env=False) as client,
    ):
        client.get(f"/thing?token={guard.token}")
        yield client


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("POST", {}, 200),
        ("POST", {"Origin": OWN, "Sec-Fetch-Site": "same-origin"}, 200),
        ("GET", {"Host": "localhost:8752"}, 200),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("GET", {"Host": "other.example:8752"}, 403),
        ("GET", {"Host": "127.0.0.1.other.example"}, 403),
        ("POST", {"Origin": "http://other.example"}, 403),
        ("POST", {"Origin": "http://127.0.0.1:9999"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ("GET", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
    ],
)
def test_only_our_own_pages_are_answered(client, method, headers, status):
    assert client.request(method, "/thing", headers=headers).status_code == status


def test_answers_cannot_be_framed_or_embedded(client):
    headers = client.get("/static/dom.js").headers
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["cross-origin-resource-policy"] == "same-origin"


def test_the_upload_limit_is_stated(client):
    answer = client.post("/thing", content=bytes(UPLOAD_LIMIT + 1))
    assert (answer.status_code, answer.json()["detail"]) == (413, "That is too large. The limit is 2 MB.")


def test_a_port_in_use_is_an_error_only_if_it_was_asked_for(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BadInputError, match=f"port {port}.*--port"):
            Server(new_app(Guard()), port)
        monkeypatch.setattr("tablecam.web.server.USUAL_PORT", port)
        with Server(new_app(Guard()), None) as server:
            assert server.url.startswith("http://127.0.0.1:")
            assert server.port != port


def test_no_browser_is_started_without_a_desktop(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    assert not open_browser(OWN)


def test_another_user_of_the_computer_can_neither_watch_nor_change_a_game(table):
    with httpx.Client(base_url=table.url, trust_env=False) as stranger:
        asked = [stranger.get("/"), stranger.get("/api/overview"), stranger.post("/api/pause", json={"paused": True})]
        assert [answer.status_code for answer in asked] == [403] * 3
        assert stranger.get(table.address).is_success
        assert stranger.get("/api/piles").is_success


def test_the_address_that_a_browser_is_started_with_works_only_for_it(table):
    address = table.guard.address(table.url, once=True)
    assert table.guard.token not in address
    with httpx.Client(trust_env=False) as browser, httpx.Client(trust_env=False) as stranger:
        assert [client.get(address).status_code for client in (browser, stranger, browser)] == [200, 403, 200]


def test_stopping_while_a_request_is_open_prints_nothing(caplog, monkeypatch):
    monkeypatch.setattr("tablecam.web.server.CLOSING", 0)
    app, begun = new_app(guard := Guard()), threading.Event()

    @app.get("/")
    async def endless():
        begun.set()
        await asyncio.Event().wait()

    with socket.socket() as page:
        with Server(app, 0) as server:
            page.connect(("127.0.0.1", server.port))
            page.sendall(f"GET /?token={guard.token} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            assert begun.wait(60)
        page.recv(1024)
    assert caplog.text == ""


def test_windows_does_not_get_the_loop_that_a_dropped_connection_upsets(monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        """A stand-in, since only Windows has the real one."""

    monkeypatch.setattr(asyncio, "ProactorEventLoop", Proactor, raising=False)
    monkeypatch.setattr("uvicorn.loops.asyncio.sys", SimpleNamespace(platform="win32"), raising=False)
    app = new_app(guard := Guard())

    @app.get("/")
    async def loop():
        return type(asyncio.get_running_loop()) is asyncio.SelectorEventLoop

    with Server(app, 0) as server:
        assert httpx.get(guard.address(server.url), trust_env=False).json() is True
