"""Pages, which are templates around one layout."""

from pathlib import Path

from fastapi import Request
from fastapi.responses import HTMLResponse, Response

from tablecam.results.words import handicap_words, time_words
from tablecam.web.translating import catalogue
from tablecam.words.templating import environment

TEMPLATES = environment(Path(__file__).with_name("templates"))
TEMPLATES.globals |= {"catalogue": catalogue, "handicap_words": handicap_words}
TEMPLATES.filters["time_words"] = time_words


def page(request: Request, template: str, **context: object) -> Response:
    return HTMLResponse(TEMPLATES.get_template(template).render(path=request.url.path, **context))


def wants_page(request: Request) -> bool:
    """Whether a person has opened this address, and not a script."""
    return "text/html" in request.headers.get("accept", "")
