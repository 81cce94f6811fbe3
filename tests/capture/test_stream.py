import ssl
import threading
from collections import defaultdict
from contextlib import closing
from itertools import chain, count, repeat

import av
import cv2
import httpx
import pytest
from typer.testing import CliRunner

from tablecam.capture.choose import open_source
from tablecam.capture.frame import Frame
from tablecam.capture.source import Feed
from tablecam.cli.app import app
from tablecam.live.camera_choice import CameraChoice
from tablecam.live.session import Session, SessionOptions
from tablecam.pipeline import Pipeline
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.storage.settings import Settings, load_settings
from tablecam.web.self_signed import self_signed
from tablecam.words.errors import BadInputError
from tests.live_table import Command, Heard, MjpegServer, table_picture, until
from tests.rtsp_camera import RtspCamera

TABLE = table_picture()
PASSWORDS = ["/user=admin&password=hunter2&channel=1", "/user=admin_password=hunter2.sdp", "/live/admin/hunter2"]


def frames(source):
    while True:
        yield until(lambda: source.read(0.1))


@pytest.mark.parametrize(("tcp", "transport"), [(True, "TCP"), (False, "UDP")])
def test_rtsp_comes_over_tcp_or_else_over_udp(tcp, transport):
    with RtspCamera(repeat(TABLE), tcp) as camera, open_source(camera.url) as source:
        assert (next(frames(source)).size, camera.transport) == ((320, 180), transport)


def test_no_rtsp_picture_is_held_back_after_the_first_ones_came_late(monkeypatch):
    waits, wait = defaultdict(list), threading.Event.wait

    def noted(event, timeout=None):
        waits[threading.current_thread()].append(timeout)
        return wait(event, timeout)

    monkeypatch.setattr(threading.Event, "wait", noted)
    with RtspCamera(repeat(TABLE)) as camera, open_source(camera.url) as source:
        held = waits[source._reader]
        assert until(lambda: len(held) >= 20 and held[:20]) == pytest.approx([0] * 20, abs=1e-6)


def test_frames_that_come_together_are_all_read_but_a_slow_reader_loses_the_old_ones():
    feed = Feed(kept=0.25)
    for t in (1.0, 2.0, 2.1, 2.2):
        feed.put(Frame.of(t, TABLE))
    assert [frame.t for frame in iter(lambda: feed.read(0), None)] == [2.0, 2.1, 2.2]


def test_a_stream_that_turns_to_portrait_is_not_squashed():
    turned = threading.Event()
    pictures = (cv2.rotate(TABLE, cv2.ROTATE_90_CLOCKWISE) if turned.is_set() else TABLE for _ in count())
    with RtspCamera(pictures) as camera, open_source(camera.url) as source:
        first = next(frames(source))
        turned.set()
        # The hand of cards leaves the middle of the top edge.
        later = next(frame for frame in frames(source) if frame.luma[:8, len(frame.luma[0]) // 2 :][:, :8].max() < 128)
    assert (first.size, later.size) == ((320, 180), (180, 320))


def test_a_still_table_in_h264_is_no_frozen_picture():
    pipeline, calls, repeats = Pipeline(Referee(HouseRules())), [], []
    with RtspCamera(repeat(TABLE)) as camera, open_source(camera.url) as source:
        for frame in frames(source):
            calls += chain.from_iterable(step.calls for step in pipeline.see(frame))
            repeats = [*repeats, frame] if repeats and (frame.luma == repeats[0].luma).all() else [frame]
            if frame.t - repeats[0].t > 2:
                break
    assert [call for call in calls if call.reason == "frozen"] == []


def test_a_stream_of_jpegs_has_no_reason_to_repeat_itself():
    with MjpegServer([cv2.imencode(".jpg", TABLE)[1].tobytes()]) as server, open_source(server.url) as source:
        assert not next(frames(source)).may_repeat


@pytest.mark.parametrize("path", PASSWORDS)
def test_a_streams_name_holds_nothing_of_its_path(path):
    with RtspCamera(repeat(TABLE)) as camera, open_source(camera.url.replace("//", "//ana:hunter2@") + path) as source:
        assert source.name == camera.url


def test_a_password_in_the_path_reaches_neither_the_log_nor_the_page(home):
    with RtspCamera(repeat(TABLE)) as camera, Command("live", camera.url + PASSWORDS[0], "--json") as live:
        with httpx.stream("GET", live.url.replace("/play?", "/api/events?"), trust_env=False) as events:
            state = next(line for line in events.iter_lines() if line.startswith("data:"))
        log = next(home.rglob("log.jsonl")).read_text(encoding="utf-8")
    for told in (state, log):
        assert camera.url in told
        assert "hunter2" not in told


@pytest.mark.parametrize(("user", "path"), [("", PASSWORDS[0]), ("", PASSWORDS[1]), ("ana:hunter2/x@", "/video")])
def test_a_refusal_does_not_print_the_password(user, path):
    with MjpegServer([b""]) as server, pytest.raises(BadInputError, match="stream") as refusal:
        open_source(f"http://{user}127.0.0.1:{server.server_port}{path}")
    assert "hunter2" not in str(refusal.value)


JPEGS = [cv2.imencode(".jpg", TABLE)[1].tobytes()]


class HomeCamera(MjpegServer):
    """It signs its own certificate, for an address that it had in the factory."""

    def __init__(self, folder):
        self.file = folder / "camera.pem"
        self.reset()
        super().__init__(JPEGS)
        self.url = self.url.replace("http", "https")

    def reset(self):
        self.file.write_bytes(self_signed("192.168.1.64"))
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(self.file)

    def get_request(self):
        connection, address = super().get_request()
        return self.context.wrap_socket(connection, server_side=True), address


def test_a_camera_with_its_own_certificate_is_named_as_such_and_only_that_one_is_trusted(tmp_path, monkeypatch):
    if int(av.__version__.partition(".")[0]) < 19:
        monkeypatch.setattr("tablecam.capture.stream.FFMPEG_OPTIONS", {"tls_verify": "1", "analyzeduration": "1"})
    with HomeCamera(tmp_path) as camera, HomeCamera(tmp_path) as neighbour:
        with pytest.raises(BadInputError, match="no authority vouches") as refusal:
            open_source(camera.url.replace("//", "//ana:hunter2@"))
        assert "hunter2" not in str(refusal.value)
        assert CliRunner().invoke(app, str(refusal.value).split()[-3:]).exit_code == 0
        with open_source(camera.url) as source:
            assert next(frames(source)).size == (320, 180)
        with pytest.raises(BadInputError, match="no authority vouches"):
            open_source(neighbour.url)
        camera.reset()
        with pytest.raises(BadInputError, match="another certificate"):
            open_source(camera.url)


@pytest.mark.parametrize("way", ["its tile", "the table is opened again"])
def test_a_stream_that_was_turned_off_comes_back_and_its_address_is_not_saved(way, monkeypatch):
    monkeypatch.setattr("tablecam.live.camera_choice.list_cameras", list)
    with (
        MjpegServer(JPEGS) as server,
        closing(Session(open_source(server.url), Settings(), Heard(), SessionOptions())) as session,
    ):
        choice = CameraChoice(session)
        for _ in range(2):
            choice.turn_off()
            (offer,) = choice.offers()
            assert not offer.in_use
            choice.pick(offer.id) if way == "its tile" else choice.turn_on()
            assert next(frames(session.source)).size == (320, 180)
    assert load_settings().camera is None
