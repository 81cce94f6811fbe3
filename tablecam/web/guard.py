"""Keeps other web sites, other machines and other users of this one away from the camera and the game."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tablecam.web.browser import TICKET
from tablecam.web.pages import TEMPLATES, wants_page
from tablecam.web.pairing import Device, Pairing
from tablecam.words.language import _

UPLOAD_LIMIT = 2_000_000
"""Bytes in one request. A phone's picture takes about a tenth of that."""
SCOREBOARD, PHONE_PAGE, PHONE_PICTURE, DEVICES = "/scoreboard", "/phone", "/api/phone/picture", "/api/devices"
BOARD_STYLE = f"{SCOREBOARD}/board.css"
POWERS: dict[Device, set[tuple[str, str]]] = {
    "camera": {("GET", PHONE_PAGE), ("POST", PHONE_PICTURE)},
    "screen": {("GET", SCOREBOARD), ("GET", f"{SCOREBOARD}/events"), ("GET", BOARD_STYLE)},
}
"""All that a paired device's token opens, beside the static files."""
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


def _new_token() -> str:
    return secrets.token_urlsafe(16)


@dataclass
class Guard:
    hosts: set[str] = field(default_factory=lambda: {"127.0.0.1", "localhost"})
    """Any other name that leads here belongs to a site which has pointed its DNS at this machine."""
    token: str = field(default_factory=_new_token)
    """It opens everything, for this run. A request has a token in its address, or in the cookie that this earns."""
    pairing: Pairing = field(default_factory=Pairing)
    limits: dict[str, int] = field(default_factory=dict)
    """Bytes in one request, for the paths that take more than `UPLOAD_LIMIT`."""
    _remote_token: str = field(default_factory=_new_token)
    """For a phone that is a remote control. It opens all but the routes that hand out such tokens."""
    _tickets: set[str] = field(default_factory=set)

    def address(self, origin: str, path: str = "/", once: bool = False) -> str:
        return f"{origin}{quote(path)}?token={self.new_ticket() if once else self.token}"

    def screen_address(self, origin: str) -> str:
        return f"{origin}{SCOREBOARD}?token={self.pairing.token_for('screen')}"

    def camera_address(self, origin: str) -> str:
        return f"{origin}{PHONE_PAGE}?token={self.pairing.token_for('camera')}"

    def remote_address(self, origin: str) -> str:
        return f"{origin}/play?token={self._remote_token}"

    def new_ticket(self) -> str:
        """A token that works once: other users can read a program's arguments."""
        self._tickets.add(ticket := _new_token())
        return ticket

    def forget_devices(self) -> None:
        self._remote_token = _new_token()
        self.pairing.forget()

    def refusal(self, request: Request) -> Response | None:
        """Its words are a page for a person who has opened an address, and JSON for a script."""
        if not (objection := self._objection(request)):
            return None
        status, words = objection
        if wants_page(request):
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
        if not self.allows(request):
            if request.scope["scheme"] == "https":
                return (403, _("Scan the QR code again."))
            return (403, _("This address is out of date. Start tablecam again, and it opens its page."))
        length = request.headers.get("content-length", "")
        return self.too_large(request, int(length)) if length.isdecimal() else None

    def too_large(self, request: Request, size: int) -> tuple[int, str] | None:
        limit = self.limits.get(request.scope["path"], UPLOAD_LIMIT)
        return (413, _("That is too large. The limit is {size} MB.", size=limit // 1_000_000)) if size > limit else None

    def allows(self, request: Request) -> bool:
        """Whether it has a token that opens what it asks for."""
        method, path = request.method, request.scope["path"]

        def has(holder: str, token: str) -> bool:
            offered = request.query_params.get("token"), request.cookies.get(_cookie_name(request, holder))
            return any(_same(each, token) for each in offered)

        if has("owner", self.token) or self._ticket_of(request):
            return True
        if has("remote", self._remote_token) and not path.startswith((DEVICES, TICKET)):
            return True
        static = method == "GET" and path.startswith("/static/")
        tokens = self.pairing.tokens
        return any(has(device, tokens[device]) and (static or (method, path) in POWERS[device]) for device in tokens)

    def admit(self, request: Request) -> str | None:
        """The cookie that a request which was not refused earns. That uses up a ticket."""
        if not (given := request.query_params.get("token")):
            return None
        if ticket := self._ticket_of(request):
            self._tickets.discard(ticket)
            given = self.token
        holders = ("owner", self.token), ("remote", self._remote_token), *self.pairing.tokens.items()
        return next((f"{_cookie_name(request, name)}={token}" for name, token in holders if _same(given, token)), None)

    def _ticket_of(self, request: Request) -> str | None:
        given = request.query_params.get("token")
        return next((ticket for ticket in self._tickets.copy() if _same(given, ticket)), None)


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


def _cookie_name(request: Request, holder: str) -> str:
    """Browsers share cookies between the ports of one host, and two tables may be running."""
    return f"tablecam-{request.scope['server'][1]}-{holder}"
