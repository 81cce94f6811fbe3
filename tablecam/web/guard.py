"""Keeps other web sites, other machines and other users of this one away from the camera and the game."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

UPLOAD_LIMIT = 2_000_000
"""Bytes in one request. A phone's picture takes about a tenth of that."""
REFUSAL_PAGE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>tablecam</title><h1>tablecam</h1><p>{}</p></html>"
)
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
    limits: dict[str, int] = field(default_factory=dict)
    """Bytes in one request, for the paths that take more than `UPLOAD_LIMIT`."""
    _ticket: str | None = None

    def address(self, origin: str, path: str = "/") -> str:
        return f"{origin}{quote(path)}?token={self.token}"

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
            return HTMLResponse(REFUSAL_PAGE.format(words), status)
        return JSONResponse({"detail": words}, status)

    def _objection(self, request: Request) -> tuple[int, str] | None:
        host = request.headers.get("host", "")
        name, _, port = host.partition(":")
        if name not in self.hosts or not (port or "0").isdecimal():
            return (403, "Open the address that tablecam printed.")
        own = f"{request.scope['scheme']}://{host}"
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        visit = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if request.headers.get("origin", own) != own or (foreign and not visit):
            return (403, "Other web sites may not use tablecam.")
        if not (self.offered(request) or _same(request.cookies.get(_cookie_name(request)), self.token)):
            return (403, "Scan the QR code again, or open the whole address that tablecam printed.")
        length = request.headers.get("content-length", "")
        return self.too_large(request, int(length)) if length.isdecimal() else None

    def too_large(self, request: Request, size: int) -> tuple[int, str] | None:
        limit = self.limits.get(request.scope["path"], UPLOAD_LIMIT)
        return (413, f"That is too large. The limit is {limit // 1_000_000} MB.") if size > limit else None

    def offered(self, request: Request) -> bool:
        given = request.query_params.get("token")
        return _same(given, self.token) or _same(given, self._ticket)

    def admit(self, request: Request) -> bool:
        """Whether a request that was not refused earns the cookie. That uses up a ticket."""
        offered = self.offered(request)
        if _same(request.query_params.get("token"), self._ticket):
            self._ticket = None
        return offered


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
        admitted = not refusal and guard.admit(request)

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
                if admitted:
                    secure = "; Secure" if scope["scheme"] == "https" else ""
                    cookie = f"{_cookie_name(request)}={guard.token}; Path=/; HttpOnly; SameSite=Lax{secure}"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await (refusal or self._app)(scope, limited, headed)


def _same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(), secret.encode()))


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of one host, and two tables may be running."""
    return f"tablecam-{request.scope['server'][1]}"
