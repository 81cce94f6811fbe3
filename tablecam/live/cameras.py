"""What a session looks through."""

from pathlib import Path

from tablecam.capture.camera import Camera, find_camera
from tablecam.capture.choose import PHONE, usual_source
from tablecam.capture.phone import Phone
from tablecam.capture.playback import Playback
from tablecam.capture.source import Feed, Source


class NoCamera(Feed):
    """The app is open, and nobody has asked to play. No camera is on, and nothing is recorded."""

    name = ""


def lasting_name(source: Source, wanted: str) -> str:
    """What opens it again from another folder, or after the cameras have been numbered anew."""
    if isinstance(source, Playback):
        return str(source.video.path.resolve())
    return source.identity if isinstance(source, Camera) else wanted


def resumed_source(lasting: str | None, recorded: str, remembered: str | None) -> str:
    """The evening's own. If it kept none, there is only the name that was `recorded`, and the settings."""
    if lasting:
        return lasting if Path(lasting).is_file() else usual_source(lasting)
    if recorded == Phone.name:
        return PHONE
    # If two cameras bear that name, the settings know which one it was.
    named, known = find_camera(recorded), find_camera(remembered) if remembered else None
    return usual_source(recorded if named and not (known and known.name == named.name) else remembered)
