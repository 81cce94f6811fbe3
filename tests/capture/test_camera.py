"""Cameras on each system, behind stand-ins that behave as OpenCV's backend for that system does."""

import io
import struct
import subprocess
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from tablecam.capture import camera
from tablecam.capture.choose import open_source, usual_source
from tablecam.live.camera_choice import CameraChoice
from tablecam.live.cameras import resumed_source
from tablecam.live.session import Session, SessionOptions
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError
from tests.live_table import Heard, table_picture, until

TABLE = table_picture()
PLAYERS = np.zeros((120, 160, 3), np.uint8)


class Device:
    def __init__(self, name="Webcam", socket="left", picture=TABLE):
        self.name, self.socket, self.picture = name, socket, picture
        self.giving, self.allowed, self.opened = True, True, 0
        self.format = camera.MJPG

    @property
    def jpeg(self):
        """With stray bytes before a marker, as Logitech's C270 and C310 send them."""
        file = io.BytesIO()
        Image.fromarray(self.picture[..., ::-1]).save(file, "JPEG", quality=95)
        return file.getvalue().replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1)


class Capture:
    """What the backends share. `bus` maps an index to the device that has it now."""

    def __init__(self, bus, index):
        self.bus, self.device, self.asked = bus, bus.get(index), {}
        if self.device:
            self.device.opened += 1

    def isOpened(self):
        return self.device is not None and self.device.allowed

    def set(self, setting, value):
        self.asked[setting] = value
        return True

    def get(self, setting):
        assert setting == cv2.CAP_PROP_FOURCC
        return float(self.device.format)

    def read(self):
        return self.retrieve() if self.grab() else (False, None)

    def release(self):
        pass


class DirectShow(Capture):
    """cap_dshow.cpp: `grabFrame` asks only whether the device is connected, and `getPixels` waits, up to a limit."""

    def grab(self):
        return self.device in self.bus.values()

    def retrieve(self):
        threading.Event().wait(0.005)
        return (True, self.device.picture) if self.device.giving else (False, None)


class V4l2(Capture):
    """cap_v4l.cpp: `grabFrame` waits. MJPG goes through `imdecode`, or comes as one row if conversion is off."""

    def grab(self):
        threading.Event().wait(0.005)
        return self.device in self.bus.values()

    def retrieve(self):
        raw = not self.asked.get(cv2.CAP_PROP_CONVERT_RGB, 1)
        if self.device.format != camera.MJPG:
            return True, self.device.picture[..., :2].reshape(1, -1) if raw else self.device.picture
        data = np.frombuffer(self.device.jpeg, np.uint8)[None]
        return True, data if raw else cv2.imdecode(data, cv2.IMREAD_COLOR)


@pytest.fixture
def system(monkeypatch, tmp_path):
    """Returns a function that sets up a backend, and which returns one that plugs in devices by index."""
    bus, sockets = {}, tmp_path / "by-path"
    sockets.mkdir()

    def plug(devices):
        bus.clear()
        for link in sockets.iterdir():
            link.unlink()
        for index, device in devices.items():
            if camera.BACKEND == cv2.CAP_V4L2:
                (sockets / device.socket).symlink_to(f"/dev/video{index}")
        bus.update(devices)

    def listed(backend):
        return [
            SimpleNamespace(
                index=index, name=each.name, path=f"/dev/video{index}" if backend == cv2.CAP_V4L2 else each.socket
            )
            for index, each in list(bus.items())
        ]

    def use(capture, permission_wait=0):
        monkeypatch.setattr(cv2, "VideoCapture", lambda index, backend: capture(bus, index))
        backend = cv2.CAP_V4L2 if capture is V4l2 else cv2.CAP_DSHOW
        settings = {"BACKEND": backend, "PERMISSION_WAIT": permission_wait, "REOPEN_AFTER": 0.02, "SILENCE": 0.1}
        for name, value in (settings | {"enumerate_cameras": listed, "SOCKETS": sockets}).items():
            monkeypatch.setattr(camera, name, value, raising=False)
        return plug

    return use


def size_from(source):
    return until(lambda: source.read(0.1)).size


def test_a_directshow_camera_that_opens_but_gives_nothing_is_refused(system):
    busy = Device()
    busy.giving = False
    system(DirectShow)({0: busy})
    with pytest.raises(BadInputError, match="no other program"):
        open_source("0")


def test_a_directshow_camera_that_falls_silent_is_opened_again(system):
    device = Device()
    system(DirectShow)({0: device})
    with open_source("0") as source:
        device.giving = False
        until(lambda: source.read(0.01) is None and device.opened > 1)
        device.giving = True
        assert size_from(source) == (320, 180)


def test_a_picture_is_timed_once_it_has_come_and_not_while_directshow_waits_for_it(system, monkeypatch):
    clock = SimpleNamespace(t=0)

    class Counting(DirectShow):
        def retrieve(self):
            super().retrieve()
            clock.t += 1
            return True, np.full_like(TABLE, 255 * (clock.t % 2))

    monkeypatch.setattr(camera.Camera, "now", lambda self: clock.t)
    system(Counting)({0: Device()})
    with open_source("0") as source:
        frame = until(lambda: source.read(0.1))
    assert frame.t % 2 == (frame.luma.mean() > 128)


@pytest.mark.parametrize("backend", [V4l2, DirectShow])
def test_one_of_two_like_cameras_is_remembered_when_their_numbers_change(system, backend):
    plug, table, players = system(backend), Device(), Device(socket="right", picture=PLAYERS)
    plug({0: players, 2: table})
    with open_source("2") as source:
        remembered = source.identity
    plug({0: table, 2: players})
    with open_source(usual_source(remembered)) as source:
        assert size_from(source) == (320, 180)


@pytest.mark.parametrize("backend", [V4l2, DirectShow])
def test_an_unplugged_cameras_twin_does_not_take_its_place(system, backend):
    plug, table, players = system(backend), Device(), Device(socket="right", picture=PLAYERS)
    plug({0: table, 2: players})
    with open_source("0") as source:
        plug({0: players})
        for _ in range(20):
            source.read(0.02)
        plug({0: players, 4: table})
        until(lambda: source.read(0.02) and table.opened > 1)
        assert (size_from(source), players.opened) == ((320, 180), 0)


def test_a_camera_with_a_name_of_its_own_is_found_in_another_socket_and_a_stored_index_still_opens(system):
    plug, lid = system(V4l2), Device("Lid", "inside", PLAYERS)
    plug({0: lid, 2: Device()})
    with open_source(usual_source("2")) as source:
        remembered = source.identity
    plug({0: lid, 4: Device(socket="right")})
    with open_source(usual_source(remembered)) as source:
        assert size_from(source) == (320, 180)


def test_a_resumed_match_goes_on_with_the_right_one_of_two_like_cameras(system):
    system(DirectShow)({0: Device(socket="right"), 1: Device()})
    assert camera.find_camera(resumed_source(None, "Webcam", "left")).index == 1


def test_taking_another_camera_for_one_that_has_gone_is_said(system, caplog):
    system(V4l2)({0: Device("Lid")})
    assert usual_source("Overhead") == "0"
    assert "Overhead, is not there. Using Lid" in caplog.text


def test_the_wait_for_the_permission_of_macos_is_explained_before_it_begins(system, caplog):
    class Asking(V4l2):
        def isOpened(self):
            return "If macOS asks" in caplog.text or self.device.opened > 5

    system(Asking, permission_wait=60)({0: Device()})
    with open_source("0") as source:
        assert size_from(source) == (320, 180)
    assert "Waiting up to 60 seconds for camera Webcam" in caplog.text


def test_a_camera_that_is_picked_in_mid_game_is_not_waited_for(system):
    refused = Device()
    refused.allowed = False
    system(V4l2, permission_wait=5)({0: refused})
    with pytest.raises(BadInputError, match="privacy settings"):
        camera.Camera(camera.find_camera("0"), patient=False)
    assert refused.opened == 1


@pytest.mark.parametrize("kind", ["MJPG", "YUYV"])
def test_padded_jpegs_and_plain_pixels_give_their_picture_and_print_nothing(system, capfd, kind):
    device = Device()
    device.format = cv2.VideoWriter.fourcc(*kind)
    system(V4l2)({0: device})
    with open_source("0") as source:
        assert np.abs(until(lambda: source.read(0.1)).picture.astype(int) - TABLE).mean() < 3
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux names a camera by a file")
def test_the_real_opencv_adds_nothing_to_the_message_about_a_missing_camera():
    command = [sys.executable, "-m", "tablecam", "live", "/dev/video-absent", "--no-browser"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert "will not open" in run.stderr


def test_a_webcam_that_takes_the_index_of_the_one_in_use_can_be_picked(system):
    """cv2_enumerate_cameras, like OpenCV, numbers a Mac's cameras in the order of their unique ids."""
    plug, lid, webcam = system(DirectShow), Device("FaceTime", "FDF90FEB", PLAYERS), Device("C920", "0x1100000046d")
    plug({0: lid})
    with closing(Session(open_source("0"), Settings(), Heard(), SessionOptions())) as session:
        choice = CameraChoice(session)
        (listed_before,) = choice.offers()
        plug({0: webcam, 1: lid})
        assert [(offer.name, offer.in_use) for offer in choice.offers()] == [("C920", False), ("FaceTime", True)]
        choice.pick(choice.offers()[0].id)
        assert size_from(session.source) == (320, 180)
        choice.pick(listed_before.id)
        assert size_from(session.source) == (160, 120)


def test_a_node_that_never_opens_is_not_taken_in_place_of_a_webcam(system):
    node = Device("Intel IPU6 ISYS Capture 0", "pci")
    node.allowed = False
    system(V4l2)({0: node, 32: Device()})
    assert usual_source(None) == "32"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such nodes")
def test_raw_sensor_nodes_are_not_listed(tmp_path, monkeypatch):
    """The abilities are those that ipu6-isys-video.c and the driver of USB webcams give."""
    abilities = {"ipu6": 0x24A00001, "webcam": 0x04200001}
    for name, bits in abilities.items():
        (tmp_path / name).write_bytes(struct.pack("16s32s32s3I12x", b"", b"", b"", 0, 0, bits))
    nodes = [SimpleNamespace(index=at, name=name, path=str(tmp_path / name)) for at, name in enumerate(abilities)]
    monkeypatch.setattr(camera, "enumerate_cameras", lambda backend: nodes)
    monkeypatch.setattr("fcntl.ioctl", lambda device, request, answer: {0x80685600: device.read(len(answer))}[request])
    assert [each.name for each in camera.list_cameras()] == ["webcam"]
