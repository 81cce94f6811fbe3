"""Answers each browser in its reader's language, and hands the catalogue to the page's scripts."""

import gettext
from functools import cache

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tablecam.words import language

COOKIE = "tablecam-lang"
KEPT_FOR = 365 * 24 * 3600
"""Seconds for which a browser remembers the language."""
UNREMEMBERED = ("/api/events", "/scoreboard", "/scoreboard/events")
PLURALS = 200
"""Past a hundred, a number's plural form depends only on its last two digits."""


class Translating:
    """The middleware. `?lang=ar` on a page's address is the page's switch, and the browser remembers it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        switched = language.first_known(request.query_params.getlist("lang"))
        # A stream names its page's language, and a scoreboard has its own: neither is a switch.
        remembered = scope["path"] not in UNREMEMBERED

        async def remembering(message: Message) -> None:
            if switched and remembered and message["type"] == "http.response.start":
                cookie = f"{_cookie_name()}={switched}; Path=/; Max-Age={KEPT_FOR}; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        with language.speaking(switched or _language_of(request), on_page=True):
            await self._app(scope, receive, remembering)


def _language_of(request: Request) -> str:
    wanted = [request.cookies.get(_cookie_name(), ""), language.chosen() or ""]
    return (
        language.first_known(wanted + request.headers.get("accept-language", "").split(",")) or language.current().code
    )


def _cookie_name() -> str:
    """A switch that was made before `--lang` or the setting changed must not overrule them."""
    return f"{COOKIE}-{language.chosen() or 'any'}"


def catalogue() -> Markup:
    """The element that `language.js` reads. It goes in the head of every page."""
    return _catalogue(language.current().code)


@cache
def _catalogue(code: str) -> Markup:
    spoken = language.load(code)
    form = gettext.c2py(spoken.plural_rule)
    data = {
        "forms": spoken.forms,
        "plurals": [form(n) for n in range(PLURALS)],
        "languages": {each.tag: each.name for each in map(language.load, language.codes())},
    }
    json = htmlsafe_json_dumps(data, ensure_ascii=False)
    return Markup('<script type="application/json" id="catalogue">{}</script>').format(json)
