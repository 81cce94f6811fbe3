"""Keeps other web sites, other machines and other users of this one away from the camera and the game."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tablecam.language import _
from tablecam.web.pages import TEMPLATES

UPLOAD_LIMIT = 2_000_000
"""Bytes in one request. A phone's picture takes about a tenth of that."""
SCOREBOARD = "/scoreboard"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass
class Guard:
    hosts: set[str] = field(default_factory=lambda: {"127.0.0.1", "localhost"})
    """Any other name that leads here belongs to a site which has pointed its DNS at this machine."""
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    """Every request needs it: in its address, or in the cookie that such a request earns."""
    onlooker_token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    """It shows the scoreboard, and nothing else."""
    limits: dict[str, int] = field(default_factory=dict)
    """Bytes in one request, for the paths that take more than `UPLOAD_LIMIT`."""
    _ticket: str | None = None

    def address(self, origin: str, path: str = "/") -> str:
        return f"{origin}{quote(path)}?token={self.token}"

    def onlooker_address(self, origin: str) -> str:
        return f"{origin}{SCOREBOARD}?token={self.onlooker_token}"

    def ticket(self, origin: str, path: str = "/") -> str:
        """An address that works once, to start a browser with: other users can read a program's arguments."""
        self._ticket = secrets.token_urlsafe(16)
        return f"{origin}{quote(path)}?token={self._ticket}"

    def refusal(self, request: Request) -> Response | None:
        """Its words are a page for a person who has opened an address, and JSON for a script."""
        if not (objection := self._objection(request)):
            return None
        status, words = objection
        if "text/html" in request.headers.get("accept", ""):
            return HTMLResponse(TEMPLATES.get_template("refusal.html").render(words=words), status)
        return JSONResponse({"detail": words}, status)

    def _objection(self, request: Request) -> tuple[int, str] | None:
        host = request.headers.get("host", "")
        name, _colon, port = host.partition(":")
        if name not in self.hosts or not (port or "0").isdecimal():
            return (403, _("Open the address that tablecam printed."))
        own = f"{request.scope['scheme']}://{host}"
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        visit = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if request.headers.get("origin", own) != own or (foreign and not visit):
            return (403, _("Other web sites may not use tablecam."))
        if not (self._may_play(request) or self._may_look(request)):
            return (403, _("Scan the QR code again, or open the whole address that tablecam printed."))
        length = request.headers.get("content-length", "")
        return self.too_large(request, int(length)) if length.isdecimal() else None

    def too_large(self, request: Request, size: int) -> tuple[int, str] | None:
        limit = self.limits.get(request.scope["path"], UPLOAD_LIMIT)
        return (413, _("That is too large. The limit is {size} MB.", size=limit // 1_000_000)) if size > limit else None

    def _may_play(self, request: Request) -> bool:
        given, kept = request.query_params.get("token"), request.cookies.get(_cookie_name(request))
        return _same(given, self.token) or _same(given, self._ticket) or _same(kept, self.token)

    def _may_look(self, request: Request) -> bool:
        given, kept = request.query_params.get("token"), request.cookies.get(_onlooker_cookie_name(request))
        path = request.scope["path"]
        shown = path in (SCOREBOARD, f"{SCOREBOARD}/events") or path.startswith("/static/")
        return request.method == "GET" and shown and any(_same(each, self.onlooker_token) for each in (given, kept))

    def admit(self, request: Request) -> str | None:
        """The cookie that a request which was not refused earns. That uses up a ticket."""
        given = request.query_params.get("token")
        if _same(given, self.onlooker_token):
            return f"{_onlooker_cookie_name(request)}={self.onlooker_token}"
        if _same(given, self._ticket):
            self._ticket = None
        elif not _same(given, self.token):
            return None
        return f"{_cookie_name(request)}={self.token}"


class Guarded:
    """The middleware that puts a `Guard` in front of everything, static files included."""

    def __init__(self, app: ASGIApp, guard: Guard) -> None:
        self._app = app
        self._guard = guard

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request, guard = Request(scope), self._guard
        refusal, received = guard.refusal(request), 0
        cookie = None if refusal else guard.admit(request)

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if objection := guard.too_large(request, received):
                raise HTTPException(*objection)
            return message

        async def headed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if cookie:
                    secure = "; Secure" if scope["scheme"] == "https" else ""
                    headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Lax{secure}")
            await send(message)

        await (refusal or self._app)(scope, limited, headed)


def _same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(), secret.encode()))


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of one host, and two tables may be running."""
    return f"tablecam-{request.scope['server'][1]}"


def _onlooker_cookie_name(request: Request) -> str:
    return f"{_cookie_name(request)}-onlooker"
