"""From what somebody typed or picked to a live source."""

import logging
from pathlib import Path

from tablecam.capture.camera import Camera, find_camera, first_working, list_cameras
from tablecam.capture.phone import Phone
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.capture.stream import Stream
from tablecam.words.errors import BadInputError
from tablecam.words.language import _

PHONE = "phone"


def open_source(wanted: str) -> Source:
    """`wanted` is a camera's index, device or name, a stream's URL, `phone`, or a video file."""
    if wanted == PHONE:
        return Phone()
    if "://" in wanted:
        return Stream(wanted)
    if not Path(wanted).is_file() and (camera := find_camera(wanted)):
        return Camera(camera)
    if not Path(wanted).exists() and not Path(wanted).suffix:
        raise BadInputError(
            "There is no camera or file called {wanted}. `tablecam cameras` lists the cameras.", wanted=wanted
        )
    return Playback(Path(wanted))


def usual_source(remembered: str | None) -> str:
    """The camera of last time if it is still there, or else the first that works."""
    if remembered and (remembered == PHONE or "://" in remembered or find_camera(remembered)):
        return remembered
    if cameras := list_cameras():
        first = first_working(cameras)
        if remembered:
            logging.getLogger(__name__).warning(
                _(
                    "Last time's camera, {old}, is not there. Using {new}: check where it looks.",
                    old=remembered,
                    new=first.name,
                )
            )
        return str(first.index)
    raise BadInputError(
        "No camera was found. Plug one in, or use a phone with `tablecam live phone`. `tablecam demo` needs none."
    )
