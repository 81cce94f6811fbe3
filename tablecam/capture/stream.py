"""A network camera, such as a phone app's MJPEG or RTSP address. It connects again whenever it is cut."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import SplitResult, urlsplit

import av
from av.container import InputContainer

from tablecam.capture.certificates import OtherCertificateError, is_doubted, options_for, trust
from tablecam.capture.deinterlace import Deinterlacer
from tablecam.capture.ffmpeg import open_input
from tablecam.capture.source import Feed
from tablecam.capture.upright import Upright
from tablecam.words.errors import BadInputError, cause, os_errors
from tablecam.words.language import Message

STREAM_TIMEOUT = 4.0
"""Seconds of silence after which a connection counts as cut."""
RECONNECT_AFTER = 0.5
"""Seconds between attempts to connect."""
MOST_DRIFT = 1.0
"""Seconds by which a stream's clock may leave ours before it is set again."""
BURST = 0.25
"""Seconds of frames that Wi-Fi may hold up and deliver together. They are all read."""
UNSTAMPED = {"mpjpeg", "mjpeg", "jpeg_pipe"}
"""These carry no times. FFmpeg makes some up, at 25 frames a second."""
PUSHED = {"rtsp", "rtp", "sdp"}
"""These send each picture as it is taken. Others, such as HLS, send seconds at once, which must be played out."""
FFMPEG_OPTIONS = {"analyzeduration": "200000", "rtsp_flags": "prefer_tcp"}
"""By default FFmpeg studies five seconds before the first frame, and prefers UDP, which loses packets on Wi-Fi."""


def stream_name(url: str) -> str:
    """For people. Cameras take their password anywhere in the path, under any name or none."""
    parts = _parts(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def trust_stream(url: str) -> str:
    """Returns the fingerprint of the certificate that is trusted from now on."""
    with os_errors("Cannot get the certificate of {address}: {cause}.", address=stream_name(url)):
        return trust(_parts(url))


def _parts(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        _port = parts.port  # A password with a slash in it leaves its own start where the port should be.
        (parts.hostname or "").encode("idna")
    except ValueError as error:
        raise BadInputError(
            "That is no stream address. One looks like http://HOST:PORT/video. "
            "In a password, write %2F for /, %3F for ? and %23 for #."
        ) from error
    return parts


class Stream(Feed):
    def __init__(self, url: str) -> None:
        super().__init__(BURST)
        self.url = url
        self.name = stream_name(url)
        try:
            container = self._connect()
        except (av.FFmpegError, OSError) as error:
            raise self._refusal(error) from error
        self._reader = threading.Thread(target=self._follow, args=[container], name="stream", daemon=True)
        self._reader.start()

    def close(self) -> None:
        super().close()
        self._reader.join(RECONNECT_AFTER)

    def _refusal(self, error: Exception) -> BadInputError:
        parts, command = _parts(self.url), f"tablecam cameras --trust {self.name}"
        if isinstance(error, OtherCertificateError):
            message = Message(
                "The camera at {address} has another certificate than the one that was trusted. "
                "If you have reset or replaced it, trust it again: {command}",
                address=self.name,
                command=command,
            )
        elif not isinstance(error, av.HTTPError) and is_doubted(parts):
            message = Message(
                "The camera at {address} has a certificate that no authority vouches for, as most home cameras do. "
                "If it is yours, trust it: {command}",
                address=self.name,
                command=command,
            )
        else:
            message = Message(
                "The stream {address} will not open: {cause}. Check that the camera is on "
                "and on this network, and that the address is the video's own, not that of a page about it.",
                address=self.name + re.sub(r"[^/]*[^\w/.-].*", "…", parts.path),
                cause=cause(error),
            )
        return BadInputError(message)

    def _connect(self) -> InputContainer:
        container = open_input(self.url, FFMPEG_OPTIONS | options_for(_parts(self.url)), STREAM_TIMEOUT)
        if not container.streams.video or container.streams.video[0].codec_context is None:
            container.close()
            raise OSError(0, Message("it has no video that can be decoded"))
        return container

    def _follow(self, first: InputContainer) -> None:
        connected = [first]
        while True:
            with suppress(av.FFmpegError, OSError), connected.pop() if connected else self._connect() as container:
                self._deliver(container)
            if self._closed.wait(RECONNECT_AFTER):
                return

    def _deliver(self, container: InputContainer) -> None:
        stream, kind = container.streams.video[0], container.format.name
        may_repeat = not stream.codec_context.codec.intra_only
        upright, clock = None, StreamClock(pushed=kind in PUSHED)
        for picture in _pictures(container, stream):
            now = self.now()
            t = now if kind in UNSTAMPED or picture.time is None else clock.ours(picture.time, now)
            if self._closed.wait(max(0.0, t - now)):
                return
            upright = upright or Upright(picture, stream)
            self.put(replace(upright.frame(t, picture), may_repeat=may_repeat))


class StreamClock:
    """Turns a stream's timestamps into times on our clock."""

    def __init__(self, pushed: bool) -> None:
        self._pushed = pushed
        self._offset: float | None = None

    def ours(self, stamp: float, now: float) -> float:
        """When a picture that came `now` is due."""
        offset = now - stamp
        if self._offset is None or abs(offset - self._offset) > MOST_DRIFT:
            self._offset = offset
        elif self._pushed:
            # The first pictures waited while FFmpeg studied the stream. Kept to their pace, all would be as late.
            self._offset = min(self._offset, offset)
        return stamp + self._offset


def _pictures(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    deinterlacer = Deinterlacer()
    for packet in container.demux(stream):
        try:
            pictures = packet.decode()
        except av.InvalidDataError:
            continue
        for picture in pictures:
            yield from deinterlacer.push(picture)
