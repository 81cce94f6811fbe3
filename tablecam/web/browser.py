"""Opens a page in the user's browser. It needs no library, so that it can still show a failure to import one."""

import os
import sys
import threading
import webbrowser

LOOPBACK = "127.0.0.1"
TICKET = "/api/ticket"
"""Where a second start asks the running app for an address to open."""


def open_browser(url: str, wait: float = 0.0) -> bool:
    """Whether there is a browser to show the page. A program that is about to end should `wait` some seconds."""
    # With no desktop, Python would start a text browser in our place.
    desktop = sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if not desktop:
        return False
    try:
        webbrowser.get()
    except webbrowser.Error:
        return False
    # Some browsers do not return until they are closed.
    opening = threading.Thread(target=webbrowser.open, args=[url], name="browser", daemon=True)
    opening.start()
    opening.join(wait)
    return True
