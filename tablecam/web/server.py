"""The local web server that every page of tablecam is built on."""

import asyncio
import logging
import mimetypes
import socket
import threading
from base64 import b64encode
from pathlib import Path
from typing import Self

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from tablecam.record.writer import StillPlayedError
from tablecam.web.browser import LOOPBACK
from tablecam.web.guard import Guard, Guarded
from tablecam.web.pages import page, wants_page
from tablecam.web.translating import Translating
from tablecam.words.errors import BadInputError, FieldError, cause
from tablecam.words.language import _

STATIC = Path(__file__).with_name("static")
USUAL_PORT = 8752
"""A steady address lets a tab that was left open find the next game, and the browser keep its permissions."""
CLOSING = 1
"""Seconds for which answers under way may go on when the server stops."""
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".mp3": "audio/mpeg",
}
"""Those of the static files. Python takes types from Windows' registry, where any program may have put a wrong one."""


def new_app(guard: Guard) -> FastAPI:
    """An app with the guard and the static files. A BadInputError becomes status 400, its words in `detail`."""
    for ending, kind in TYPES.items():
        mimetypes.add_type(kind, ending)
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guarded, guard=guard)
    app.add_middleware(Translating)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(BadInputError)
    async def bad_input(request: Request, error: BadInputError) -> Response:
        return _refused(request, 400, str(error), error.field if isinstance(error, FieldError) else None)

    @app.exception_handler(StillPlayedError)
    async def still_played(request: Request, error: StillPlayedError) -> Response:
        return JSONResponse({"detail": str(error), "still_played": error.record}, 400)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)  # Nobody is there to read why.

    @app.exception_handler(RequestValidationError)
    async def bad_shape(request: Request, error: RequestValidationError) -> Response:
        if wants_page(request):
            return _refused(request, 400, _("There is no such page."))
        first = error.errors()[0]
        field, words = str(first["loc"][-1]), _("That value cannot be used. Check it, and try again.")
        # `problem` is the library's English, for whoever writes a script.
        return JSONResponse({"detail": words, "field": field, "problem": f"{field}: {first['msg']}"}, 400)

    @app.exception_handler(HTTPException)
    async def bad_address(request: Request, error: HTTPException) -> Response:
        words = _("There is no such page.") if error.status_code in (404, 405) else error.detail
        return _refused(request, error.status_code, words)

    return app


def _refused(request: Request, status: int, words: str, field: str | None = None) -> Response:
    response = (
        page(request, "missing.html", words=words)
        if wants_page(request)
        else JSONResponse({"detail": words, "field": field})
    )
    response.status_code = status
    return response


def jpeg_response(jpeg: bytes | None) -> Response:
    return Response(jpeg, media_type="image/jpeg") if jpeg else Response(status_code=204)


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"


class Server:
    """Serves an app on a thread of its own while it is entered. The main thread stays free for the camera."""

    def __init__(self, app: FastAPI, port: int | None, host: str = LOOPBACK, certificate: Path | None = None) -> None:
        """With no `port` it takes the usual one, or any that is free. A `certificate` file holds its key too."""
        self._socket = _listen(host, port, USUAL_PORT + bool(certificate))
        self.port: int = self._socket.getsockname()[1]
        self.url = f"{'https' if certificate else 'http'}://{host}:{self.port}"
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=CLOSING,
            ssl_certfile=certificate,
        )
        config.load()
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._serve, name="server", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._server.should_exit = True
        self._thread.join(CLOSING + 1)
        self._socket.close()

    def _serve(self) -> None:
        log = logging.getLogger("uvicorn.error")
        log.addFilter(self._worth_telling)
        try:
            # Windows' usual loop prints a traceback whenever a browser drops a connection, and stops listening
            # for good if that happens as it is being accepted.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(self._server.serve([self._socket]))
        finally:
            log.removeFilter(self._worth_telling)

    def _worth_telling(self, entry: logging.LogRecord) -> bool:
        """Requests that are still open at the end are cut off on purpose."""
        return not (self._server.should_exit and entry.thread == self._thread.ident)


def _listen(host: str, port: int | None, usual: int) -> socket.socket:
    try:
        listener = socket.create_server((host, usual if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(host, 0, usual)
        raise BadInputError(
            "Cannot listen on port {port} of {host}: {cause}. Try another --port.",
            port=port,
            host=host,
            cause=cause(error),
        ) from error
    # Connections inherit this. Without it a small answer waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
