"""What a sitting looks through."""

from tablecam.capture.source import Feed


class NoCamera(Feed):
    """The app is open, and nobody has asked to play. No camera is on, and nothing is recorded."""

    name = ""
