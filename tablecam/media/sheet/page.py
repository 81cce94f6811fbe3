"""Puts an event's board and its sheet together."""

from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from tablecam.results.draws import Draw, How, pair_words, set_aside_words
from tablecam.results.events import FORMATS
from tablecam.storage.outputs import Stamp, output
from tablecam.words.language import N_, _
from tablecam.words.templating import environment

SHEET_FOLDER = Path(__file__).with_name("templates")
SHEET_STYLE = SHEET_FOLDER / "board.css"
HOW: dict[How, str] = {"camera": N_("by camera"), "typed": N_("typed"), "walkover": N_("walkover"), "bye": N_("bye")}
LAST_ROUNDS = N_("Final"), N_("Semi-finals"), N_("Quarter-finals")
MOST_CROSSED = 16
"""People in a round robin whose every result still fits across a page."""


def board(draw: Draw) -> Markup:
    """For a page that has `SHEET_STYLE` among its style sheets."""
    return Markup(_environment().get_template("board.html").render(draw=draw))


def sheet_page(draw: Draw, style_at: str | None = None) -> str:
    """It holds its own style, unless that is served at an address."""
    return _environment().get_template("sheet.html").render(draw=draw, style_at=style_at)


def write_sheet(draw: Draw, path: Path) -> None:
    with output(path, Stamp("sheet", draw.event.name)) as partial:
        partial.write_text(sheet_page(draw), encoding="utf-8")


def round_name(draw: Draw, number: int) -> str:
    to_go = len(draw.rounds) - number
    if draw.event.format == "knockout" and to_go < len(LAST_ROUNDS):
        return _(LAST_ROUNDS[to_go])
    return _("Stage {n}", n=number)


@cache
def _environment() -> jinja2.Environment:
    templates = environment(SHEET_FOLDER)
    templates.globals |= {"FORMATS": FORMATS, "HOW": HOW, "MOST_CROSSED": MOST_CROSSED}
    templates.filters["pair_words"] = pair_words
    templates.globals |= {"round_name": round_name, "set_aside_words": set_aside_words}
    return templates
