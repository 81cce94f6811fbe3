"""The cameras that a session can be switched to. Call everything here on the main thread."""

from dataclasses import dataclass

from tablecam.capture.camera import Camera, CameraName, list_cameras, preview
from tablecam.capture.choose import PHONE
from tablecam.capture.phone import Phone
from tablecam.capture.stream import Stream, stream_name
from tablecam.live.cameras import NoCamera
from tablecam.live.session import Session
from tablecam.picture import Picture
from tablecam.words.errors import BadInputError

STREAM = "stream"
"""The id of the network camera, whose address may hold a password."""


@dataclass(frozen=True)
class CameraOption:
    id: str
    """Unlike an index, it stays with its camera when another is plugged in."""
    name: str
    in_use: bool


class CameraChoice:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._stream: str | None = None
        """A page cannot name a network camera, so the last one stays on offer."""
        self._stream_is_off = False

    def offers(self) -> list[CameraOption]:
        offers = [CameraOption(camera.id, camera.name, self.is_using(camera.id)) for camera in list_cameras()]
        if url := self._last_stream():
            offers.append(CameraOption(STREAM, stream_name(url), self.is_using(STREAM)))
        return offers

    def is_using(self, wanted: str) -> bool:
        source = self._session.source
        if isinstance(source, Camera):
            return any(camera.id == wanted and source.is_on(camera) for camera in list_cameras())
        return isinstance(source, Stream) and wanted == STREAM

    def pick(self, wanted: str) -> None:
        """An offer's id, or the phone. In the demo, that starts a game of one's own."""
        session, url = self._session, self._last_stream()
        if self.is_using(wanted) or (wanted == PHONE and isinstance(session.source, Phone)):
            return
        if wanted == STREAM and url:
            session.use(Stream(url), url, remember=False)
        elif wanted == PHONE:
            session.use(Phone(), PHONE)
        else:
            camera = Camera(_listed(wanted), patient=False)  # The referee cannot wait, and another tap tries again.
            session.use(camera, camera.identity)
        self._stream_is_off = False

    def preview(self, wanted: str) -> Picture | None:
        """Of a camera that is not in use. Opening one would hold up the referee, so there is none during a game."""
        game = self._session.game
        return None if wanted == STREAM or (game.dealt and game.under_way) else preview(_listed(wanted))

    def turn_off(self) -> None:
        self._last_stream()
        self._stream_is_off |= isinstance(self._session.source, Stream)
        self._session.rest()

    def turn_on(self) -> None:
        """The one that was turned off, or else last time's."""
        if self._stream_is_off and isinstance(self._session.source, NoCamera):
            self.pick(STREAM)
        else:
            self._session.wake()

    def _last_stream(self) -> str | None:
        if isinstance(source := self._session.source, Stream):
            self._stream = source.url
        return self._stream


def _listed(wanted: str) -> CameraName:
    for camera in list_cameras():
        if camera.id == wanted:
            return camera
    raise BadInputError("That camera is no longer there. Plug it in again, or pick another.")
