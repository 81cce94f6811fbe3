"""Cameras that are plugged into this computer."""

import io
import logging
import struct
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras
from PIL import Image

from tablecam.capture.frame import Frame
from tablecam.capture.photo import JPEG_END
from tablecam.capture.source import Feed
from tablecam.picture import Picture
from tablecam.words.errors import BadInputError
from tablecam.words.language import _

BACKEND = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
"""Windows' other backend, Media Foundation, can take many seconds to open a camera."""
WIDTH, HEIGHT, RATE = 1280, 720, 30
"""The pixels and the frames a second that a camera is asked for. It may give others."""
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
"""Uncompressed, USB 2 carries only about 10 frames a second at this size."""
REOPEN_AFTER = 1.0
"""Seconds between attempts to open a camera that has gone."""
SILENCE = 3.0
"""Seconds without a picture after which a camera counts as giving none. Some take two to start."""
READ_PAUSE = 0.02
"""Seconds between two reads that fail, since those of an unplugged camera fail at once."""
PERMISSION_WAIT = 15.0 if sys.platform == "darwin" else 0.0
"""macOS refuses a camera while its question about permission is still on the screen."""
PREVIEW_FRAMES = 6
"""A camera's first frames are black, until its exposure has settled."""
SOCKETS = Path("/dev/v4l/by-path")
"""Linux keeps a link here from each USB socket to the camera in it."""
VIDIOC_QUERYCAP, V4L2_CAP_IO_MC, CAPABILITY = 0x80685600, 0x20000000, struct.Struct("88xI12x")
"""From Linux's videodev2.h. The last is `device_caps` within `struct v4l2_capability`."""


@dataclass(frozen=True)
class CameraName:
    index: int
    """It changes as cameras come and go."""
    name: str
    path: str
    """On macOS and Windows it stays with the camera. On Linux it is the device, which is numbered as the index is."""

    @property
    def id(self) -> str:
        return self.path or str(self.index)


def list_cameras() -> list[CameraName]:
    found = [CameraName(info.index, info.name, info.path or "") for info in enumerate_cameras(BACKEND)]
    return sorted((camera for camera in found if not _is_raw_sensor(camera)), key=lambda camera: camera.index)


def first_working(cameras: list[CameraName]) -> CameraName:
    """Linux also lists devices that never give a picture. Elsewhere one that is refused may only await permission."""
    if BACKEND == cv2.CAP_V4L2 and len(cameras) > 1:
        for camera in cameras:
            if capture := _open(camera):
                capture.release()
                return camera
    return cameras[0]


def find_camera(wanted: str) -> CameraName | None:
    """The camera with this index, device, name or identity. An index or a device is tried even if none is listed."""
    for camera in list_cameras():
        if wanted.casefold() in map(str.casefold, (str(camera.index), camera.path, camera.name, _place(camera))):
            return camera
    if wanted.isascii() and wanted.isdecimal() and len(wanted) < 4:
        return CameraName(int(wanted), wanted, "")
    is_device = wanted.startswith("/dev/") and Path(wanted).parent != SOCKETS
    return CameraName(-1, wanted, wanted) if is_device else None


def identity(camera: CameraName) -> str:
    """What finds this camera again, and no other: its name, or where it is plugged in if another has that name too."""
    has_twin = any(other.name == camera.name and other.index != camera.index for other in list_cameras())
    return (_place(camera) or str(camera.index)) if has_twin else camera.name


def preview(camera: CameraName) -> Picture | None:
    """One picture from a camera that is not in use. Call it on the main thread."""
    capture = _open(camera)
    if capture is None:
        return None
    try:
        for _attempt in range(PREVIEW_FRAMES):
            if (picture := _next_picture(capture)) is None:
                break
        return picture
    finally:
        capture.release()


class Camera(Feed):
    """Make it on the main thread, the only one on which macOS can ask for permission. `read` reopens it there too."""

    def __init__(self, camera: CameraName, patient: bool = True) -> None:
        """Only a `patient` caller is held up while macOS asks for permission."""
        super().__init__()
        self.camera = camera
        self.name = camera.name
        self.identity = identity(camera)
        capture = _open(camera)
        if capture is None and patient and PERMISSION_WAIT:
            capture = _open_once_allowed(camera)
        if capture is None:
            raise BadInputError(
                "Camera {name} will not open, or gives no picture. "
                "Check that it is plugged in, that no other program is using it, and that the privacy settings "
                "let tablecam, or its terminal, use it.",
                name=camera.name,
            )
        self._tried = time.monotonic()
        self._start(capture)

    def is_on(self, camera: CameraName) -> bool:
        """Whether it looks through this one of `list_cameras`. On macOS an index changes even while it is open."""
        if not self.camera.path:
            return camera.index == self.camera.index
        return (camera.path, camera.name) == (self.camera.path, self.name)

    def read(self, wait: float) -> Frame | None:
        if not self._reader.is_alive() and time.monotonic() - self._tried > REOPEN_AFTER:
            self._reopen()
        return super().read(wait)

    def close(self) -> None:
        super().close()
        self._reader.join(REOPEN_AFTER)

    def _reopen(self) -> None:
        """Its index may now be another camera's, which must not take its place: that one may look at the players."""
        camera = find_camera(self.identity)
        if camera and (capture := _open(camera)):
            self.camera = camera
            self._start(capture)
        self._tried = time.monotonic()

    def _start(self, capture: cv2.VideoCapture) -> None:
        self._reader = threading.Thread(target=self._drain, args=[capture], name="camera", daemon=True)
        self._reader.start()

    def _drain(self, capture: cv2.VideoCapture) -> None:
        try:
            while not self._closed.is_set() and (picture := _next_picture(capture)) is not None:
                self.put(Frame.of(self.now(), picture))
        finally:
            capture.release()


def _is_raw_sensor(camera: CameraName) -> bool:
    """Such a node gives nothing until libcamera has wired up its pipeline. Intel's IPU6 has dozens of them."""
    if sys.platform != "linux":
        return False
    import fcntl

    with suppress(OSError), Path(camera.path).open("rb", buffering=0) as device:
        (abilities,) = CAPABILITY.unpack(fcntl.ioctl(device, VIDIOC_QUERYCAP, bytes(CAPABILITY.size)))
        return bool(abilities & V4L2_CAP_IO_MC)
    return False


def _place(camera: CameraName) -> str:
    """Where a camera is plugged in, in words that outlast its index."""
    sockets = (str(link) for link in sorted(SOCKETS.glob("*")) if str(link.resolve()) == camera.path)
    return next(sockets, camera.path)


def _open_once_allowed(camera: CameraName) -> cv2.VideoCapture | None:
    logging.getLogger(__name__).warning(
        _(
            "Waiting up to {n} seconds for camera {name}. If macOS asks whether this terminal may use it, allow that.",
            n=round(PERMISSION_WAIT),
            name=camera.name,
        )
    )
    deadline, capture = time.monotonic() + PERMISSION_WAIT, None
    while capture is None and time.monotonic() < deadline:
        time.sleep(REOPEN_AFTER)
        capture = _open(camera)
    return capture


def _open(camera: CameraName) -> cv2.VideoCapture | None:
    capture = cv2.VideoCapture(camera.path, BACKEND) if camera.index < 0 else cv2.VideoCapture(camera.index, BACKEND)
    if not capture.isOpened():
        return None
    # Linux picks the size within the format; DirectShow forgets the format when the size or the rate is set.
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FPS, RATE)
    accepted = capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    if BACKEND == cv2.CAP_V4L2 and accepted and capture.get(cv2.CAP_PROP_FOURCC) == MJPG:
        # Many webcams pad their JPEGs, and OpenCV's own decoder prints a warning for each that nothing can turn off.
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    # A camera that another program holds often opens, and then gives nothing.
    if _next_picture(capture) is not None:
        return capture
    capture.release()
    return None


def _next_picture(capture: cv2.VideoCapture) -> Picture | None:
    """None once the camera has gone or fallen silent."""
    deadline = time.monotonic() + SILENCE
    # DirectShow's `grab` only tells that the camera is plugged in. There it is `retrieve` that waits for a picture.
    while time.monotonic() < deadline and capture.grab():
        whole, data = capture.retrieve()
        if whole and (picture := _decoded(data)) is not None:
            return picture
        time.sleep(READ_PAUSE)
    return None


def _decoded(data: Picture) -> Picture | None:
    """OpenCV hands over an undecoded JPEG as one row of bytes. None for one that was damaged on its way."""
    if len(data) > 1:
        return data if data.ndim == 3 else cv2.cvtColor(data, cv2.COLOR_GRAY2BGR)
    try:
        # Some webcams leave out the end marker, and a second one does no harm.
        with Image.open(io.BytesIO(data.tobytes() + JPEG_END), formats=["JPEG"]) as image:
            return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)
    except OSError:
        return None
