import threading
from types import SimpleNamespace

import cv2
import pytest

from tablecam.capture import camera
from tablecam.capture.choose import open_source, usual_source
from tablecam.capture.frame import Frame
from tablecam.capture.phone import Phone
from tablecam.capture.playback import Playback
from tablecam.cli.live import DEMO
from tablecam.words.errors import BadInputError
from tests.live_table import MjpegServer, table_picture, until

JPEG = cv2.imencode(".jpg", table_picture())[1].tobytes()


@pytest.fixture
def usb(monkeypatch):
    """Cameras by index, as OpenCV and the system's list show them."""
    bus = SimpleNamespace(plugged={0: "Lid", 2: "Overhead"}, opened=[], asked={})

    class Capture:
        def __init__(self, index, backend):
            self.index, self.name = index, bus.plugged.get(index)
            bus.opened.append((self.name, threading.current_thread()))

        def isOpened(self):
            return self.name is not None

        def set(self, setting, value):
            bus.asked[setting] = value

        def grab(self):
            threading.Event().wait(0.005)
            return bus.plugged.get(self.index) == self.name

        def retrieve(self):
            return True, table_picture()

        read = retrieve

        def release(self):
            pass

    def listed(backend):
        return [
            SimpleNamespace(index=index, name=name, path=f"/dev/video{index}") for index, name in bus.plugged.items()
        ]

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    for name, value in {"enumerate_cameras": listed, "REOPEN_AFTER": 0.02, "PERMISSION_WAIT": 0}.items():
        monkeypatch.setattr(camera, name, value)
    return bus


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(t=100.0)
    fake = SimpleNamespace(perf_counter=lambda: clock.t, sleep=lambda seconds: setattr(clock, "t", clock.t + seconds))
    for module in ("playback", "source"):
        monkeypatch.setattr(f"tablecam.capture.{module}.time", fake)
    return clock


@pytest.mark.parametrize("wanted", ["2", "/dev/video2", "overhead"])
def test_a_camera_is_found_by_index_device_or_name_and_asked_for_mjpg_at_720p(usb, wanted):
    with open_source(wanted) as source:
        assert (source.name, until(lambda: source.read(0.1)).size) == ("Overhead", (320, 180))
    asked = [usb.asked[key] for key in (cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)]
    assert asked == [cv2.VideoWriter.fourcc(*"MJPG"), 1280, 720]


def test_a_replugged_camera_is_found_again_by_the_main_thread_and_no_other_takes_its_place(usb):
    with open_source("2") as source:
        usb.plugged = {2: "Lid"}
        until(lambda: source.read(0.1) is None and source.read(0.1) is None)
        usb.plugged = {2: "Lid", 4: "Overhead"}
        until(lambda: source.read(0.1))
    assert usb.opened == [("Overhead", threading.main_thread())] * 2


def test_the_usual_source_is_the_remembered_camera_while_it_is_there(usb):
    assert [usual_source(name) for name in ("Overhead", "Sold", None, "phone")] == ["Overhead", "0", "0", "phone"]
    assert camera.preview(camera.list_cameras()[0]).shape == (180, 320, 3)
    usb.plugged = {}
    with pytest.raises(BadInputError, match="live phone"):
        usual_source(None)


@pytest.mark.parametrize(
    ("wanted", "words"), [("7", "Camera 7 will not open"), ("webcam", "no camera or file"), ("gone.mp4", "gone.mp4")]
)
def test_a_source_that_is_not_there_is_named(usb, wanted, words):
    with pytest.raises(BadInputError, match=words):
        open_source(wanted)


def test_a_stream_that_will_not_open_is_named_without_its_password():
    with MjpegServer([JPEG]) as server, pytest.raises(BadInputError, match=r"127.0.0.1:\d+/video/x .*404") as error:
        open_source(server.url.replace("//", "//ana:secret@") + "/x?key=secret")
    assert "secret" not in str(error.value)


def test_only_the_newest_frame_is_kept():
    feed = Phone()
    for t in (1.0, 3.0, 2.0):
        feed.put(Frame.of(t, table_picture()))
    assert (feed.read(0).t, feed.read(0)) == (3.0, None)


def test_a_phones_own_times_outlast_slow_wifi_and_a_reloaded_page(clock):
    phone, times = Phone(), []
    for arrived, taken in [(100.0, 5.0), (100.4, 5.1), (100.45, 5.2), (110.0, 0.5)]:
        clock.t = arrived
        phone.receive(JPEG, taken)
        times.append(phone.read(0).t)
    assert times == pytest.approx([100.0, 100.1, 100.2, 110.0])


def test_a_file_keeps_its_pace_drops_frames_for_a_slow_reader_and_can_be_held(clock):
    with Playback(DEMO) as film:
        frames = [film.read(1) for _ in range(10)]
        assert clock.t - 100 == pytest.approx(frames[-1].t) == pytest.approx(9 / film.video.rate)
        clock.t += 3
        late = film.read(1)
        assert late.t > 2
        film.hold()
        clock.t += 60
        assert film.read(1).t == pytest.approx(late.t + 1 / film.video.rate)
