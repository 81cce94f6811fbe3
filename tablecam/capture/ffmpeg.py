"""The one way in which tablecam opens something for FFmpeg to read."""

from typing import Any

import av
from av.container import InputContainer

_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
"""Cameras write tags that are not UTF-8. PyAV 19 takes those as they come and has no such argument, but macOS 13
gets only earlier releases, which refuse the whole video without it."""


def open_input(address: str, options: dict[str, str], timeout: float | None = None) -> InputContainer:
    container: InputContainer = av.open(address, "r", options=options, timeout=timeout, **_ANY_TAGS)
    return container
