"""What the icon runs. It has no terminal, so a failure is shown in the browser, even that of a broken installation."""

import argparse
import html
import os
import secrets
import sys
import time
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from tablecam.web.browser import LOOPBACK, open_browser
from tablecam.words.language import _, current

BROWSER_WAIT = 60.0
"""Seconds that a browser may take to start and to fetch the message."""
PAGE = """<!doctype html>
<html lang="{tag}" dir="{direction}"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>tablecam</title>
<body style="font: 1.1rem/1.5 system-ui; max-width: 44rem; margin: 3rem auto; padding: 0 1rem">
<h1>{title}</h1><p>{words}</p><pre dir="ltr" style="white-space: pre-wrap; font-size: 0.8rem">{details}</pre>
"""


def launch() -> None:
    # Windows gives a program with no console none of these.
    for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, stream) is None:
            setattr(sys, stream, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--home")
    own, sys.argv[1:] = parser.parse_known_args()
    if own.home:
        os.environ["TABLECAM_HOME"] = own.home
    try:
        from tablecam.cli.app import main

        main(complain=show_failure)
    except Exception:
        show_failure(_("If it happens again, install tablecam anew. This is what went wrong:"), traceback.format_exc())
        raise


def show_failure(words: str, details: str = "") -> None:
    """The page is served, since browsers in a sandbox, such as Ubuntu's, can open no temporary file."""
    texts = {"title": _("tablecam has stopped."), "words": words, "details": details}
    page = PAGE.format(
        tag=current().tag, direction=current().direction, **{name: html.escape(text) for name, text in texts.items()}
    )
    path, shown = f"/{secrets.token_urlsafe(16)}", []

    class Handler(BaseHTTPRequestHandler):
        timeout = 2  # Browsers open spare connections, and send nothing on them.

        def do_GET(self) -> None:
            if self.path != path:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page.encode(errors="replace"))
            shown.append(True)

        def log_message(self, *_arguments: object) -> None:
            pass

    print(words, file=sys.stderr)
    with HTTPServer((LOOPBACK, 0), Handler) as server:
        server.timeout, deadline = 1, time.monotonic() + BROWSER_WAIT
        if open_browser(f"http://{LOOPBACK}:{server.server_port}{path}"):
            while not shown and time.monotonic() < deadline:
                server.handle_request()


if __name__ == "__main__":
    launch()
