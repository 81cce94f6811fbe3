"""Cameras that are plugged into this computer."""

import sys
import threading
import time
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from tablecam.capture.frame import Frame
from tablecam.capture.source import Feed
from tablecam.errors import BadInputError
from tablecam.picture import Picture

BACKEND = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
"""Windows' other backend, Media Foundation, can take many seconds to open a camera."""
WIDTH, HEIGHT, RATE = 1280, 720, 30
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
"""Uncompressed, USB 2 carries only about 10 frames a second at this size."""
RETRY = 1.0
"""Seconds between attempts to open a camera that has gone."""
PERMISSION_WAIT = 15.0 if sys.platform == "darwin" else 0.0
"""macOS refuses a camera while its question about permission is still on the screen."""
PREVIEW_FRAMES = 6
"""A camera's first frames are black, until its exposure has settled."""


@dataclass(frozen=True)
class CameraName:
    index: int
    name: str
    path: str
    """It outlasts the index, which changes as cameras are plugged in. On Linux it is the device."""


def list_cameras() -> list[CameraName]:
    found = [CameraName(info.index, info.name, info.path or "") for info in enumerate_cameras(BACKEND)]
    return sorted(found, key=lambda camera: camera.index)


def find_camera(wanted: str) -> CameraName | None:
    """The camera with this index, device or name. An index or a device is tried even if the system lists none."""
    cameras = list_cameras()
    for camera in cameras:
        if wanted.casefold() in (str(camera.index), camera.path.casefold(), camera.name.casefold()):
            return camera
    if wanted.isascii() and wanted.isdecimal() and len(wanted) < 4:
        return CameraName(int(wanted), wanted, "")
    return CameraName(-1, wanted, wanted) if wanted.startswith("/dev/") else None


def preview(camera: CameraName) -> Picture | None:
    """One picture from a camera that is not in use. Call it on the main thread."""
    capture = _open(camera)
    if capture is None:
        return None
    try:
        for _ in range(PREVIEW_FRAMES):
            capture.grab()
        read, picture = capture.read()
        return picture if read else None
    finally:
        capture.release()


class Camera(Feed):
    """Make it on the main thread, the only one on which macOS can ask for permission. `read` reopens it there too."""

    def __init__(self, camera: CameraName) -> None:
        super().__init__()
        self.camera = camera
        self.name = camera.name
        self._tried = time.monotonic()
        while (capture := _open(camera)) is None and time.monotonic() - self._tried < PERMISSION_WAIT:
            time.sleep(RETRY)
        if capture is None:
            raise BadInputError(
                f"Camera {camera.name} will not open. Check that it is plugged in, that no other program is using it, "
                "and that the privacy settings let this terminal use it. `tablecam cameras` lists the cameras."
            )
        self._start(capture)

    def read(self, wait: float) -> Frame | None:
        if not self._reader.is_alive() and time.monotonic() - self._tried > RETRY:
            self._reopen()
        return super().read(wait)

    def close(self) -> None:
        super().close()
        self._reader.join(RETRY)

    def _reopen(self) -> None:
        """Its index may now be another camera's, which must not take its place: that one may look at the players."""
        namesakes = [camera for camera in list_cameras() if camera.name == self.camera.name]
        if namesakes:
            self.camera = next((camera for camera in namesakes if camera.path == self.camera.path), namesakes[0])
        never_listed = not self.camera.path or self.camera.index < 0
        if (namesakes or never_listed) and (capture := _open(self.camera)):
            self._start(capture)
        self._tried = time.monotonic()

    def _start(self, capture: cv2.VideoCapture) -> None:
        self._reader = threading.Thread(target=self._drain, args=[capture], name="camera", daemon=True)
        self._reader.start()

    def _drain(self, capture: cv2.VideoCapture) -> None:
        try:
            while not self._closed.is_set() and capture.grab():
                t = self.now()
                whole, picture = capture.retrieve()
                if whole:
                    self.put(Frame.of(t, picture))
        finally:
            capture.release()


def _open(camera: CameraName) -> cv2.VideoCapture | None:
    # OpenCV would print several lines of its own beside our one message.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(camera.path, BACKEND) if camera.index < 0 else cv2.VideoCapture(camera.index, BACKEND)
    if not capture.isOpened():
        return None
    # Linux picks the size within the format; DirectShow forgets the format when the size or the rate is set.
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FPS, RATE)
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)
    # A camera that another program holds often opens, and then gives nothing.
    if capture.grab():
        return capture
    capture.release()
    return None
