"""A network camera, such as a phone app's MJPEG or RTSP address. It connects again whenever it is cut."""

import threading
from contextlib import suppress
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from tablecam.capture.source import Feed
from tablecam.capture.upright import Upright
from tablecam.errors import BadInputError

TIMEOUT = 4.0
"""Seconds of silence after which a connection counts as cut."""
RETRY = 0.5
"""Seconds between attempts to connect."""
MOST_DRIFT = 1.0
"""Seconds by which a stream's clock may leave ours before it is set again."""
UNSTAMPED = {"mpjpeg", "mjpeg", "jpeg_pipe"}
"""These carry no times. FFmpeg makes some up, at 25 frames a second."""
OPTIONS = {"analyzeduration": "200000", "rtsp_transport": "tcp"}
"""By default FFmpeg studies five seconds before the first frame, and RTSP over Wi-Fi loses packets."""


class Stream(Feed):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise BadInputError("That is no stream address. One looks like http://HOST:PORT/video.") from error
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        try:
            container = self._connect()
        except (av.FFmpegError, OSError) as error:
            raise BadInputError(
                f"The stream {self.name} will not open: {error.strerror}. Check that the camera is on and on this "
                "network, and that the address is the video's own, not that of a page about it."
            ) from error
        self._reader = threading.Thread(target=self._follow, args=[container], name="stream", daemon=True)
        self._reader.start()

    def close(self) -> None:
        super().close()
        self._reader.join(RETRY)

    def _connect(self) -> InputContainer:
        container = av.open(self._url, options=OPTIONS, timeout=TIMEOUT)
        if not container.streams.video:
            container.close()
            raise OSError(0, "it has no video")
        return container

    def _follow(self, first: InputContainer) -> None:
        connected = [first]
        while True:
            with suppress(av.FFmpegError, OSError), connected.pop() if connected else self._connect() as container:
                self._decode(container)
            if self._closed.wait(RETRY):
                return

    def _decode(self, container: InputContainer) -> None:
        stamped = container.format.name not in UNSTAMPED
        upright, offset = None, None
        for packet in container.demux(container.streams.video[0]):
            try:
                pictures = packet.decode()
            except av.InvalidDataError:
                continue
            for picture in pictures:
                t = now = self.now()
                if stamped and picture.pts is not None:
                    if offset is None or abs(picture.time + offset - now) > MOST_DRIFT:
                        offset = now - picture.time
                    t = picture.time + offset
                # Some streams come in bursts, of which all but the last frame would be dropped.
                if self._closed.wait(max(0.0, t - now)):
                    return
                upright = upright or Upright(picture)
                self.put(upright.frame(t, picture))
