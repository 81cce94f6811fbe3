"""tablecam: a camera referee for the card games Speed and Spit."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# ONNX Runtime starts reporting to its maker as it is imported, before `disable_telemetry_events` can be called.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# OpenCV would print several lines of its own beside our one message about a camera. It too reads this as it loads.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")

__all__ = ["BadInputError", "Call", "LiveCall", "PlayerResult", "Result", "Seen", "SeenCard", "live", "read", "review"]
_MODULE_OF = {
    "BadInputError": "words.errors",
    "Call": "calls.schema",
    "LiveCall": "live.api",
    "PlayerResult": "reviewing.summary",
    "Result": "reviewing.summary",
    "Seen": "reviewing.reading",
    "SeenCard": "reviewing.reading",
    "read": "reviewing.api",
    "review": "reviewing.api",
}

if TYPE_CHECKING:
    from tablecam.calls.schema import Call
    from tablecam.live.api import LiveCall, live
    from tablecam.reviewing.api import read, review
    from tablecam.reviewing.reading import Seen, SeenCard
    from tablecam.reviewing.summary import PlayerResult, Result
    from tablecam.words.errors import BadInputError
else:

    def __getattr__(name: str) -> object:
        """Each is imported as it is first used, so that `import tablecam` and `--help` stay quick."""
        if name == "live":  # The package of that name is called as the function.
            return import_module("tablecam.live")
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'tablecam' has no attribute {name!r}")
        return getattr(import_module(f"tablecam.{_MODULE_OF[name]}"), name)
