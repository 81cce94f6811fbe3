"""Puts the report together."""

import base64
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import jinja2

from tablecam.outputs import Stamp, output
from tablecam.record.figures import figures, quickest
from tablecam.record.game import Game
from tablecam.record.report.certainty import certainty
from tablecam.record.report.chart import chart
from tablecam.record.report.moments import SLOWER, Moment, find_moments
from tablecam.record.rounds import rounds
from tablecam.record.tones import tone
from tablecam.referee.calls import Call
from tablecam.referee.words import clock, fouls_that_stood, written

TEMPLATES = Path(__file__).with_name("templates")
STYLE = TEMPLATES / "report.css"
LABELS = {"foul": "Foul", "race": "Lost race", "unsure": "Unsure"}


def write_report(game: Game, path: Path, done: Callable[[float], None] = lambda share: None) -> None:
    """`done` is told the share of the work that is done."""
    page = report_page(game, done)
    with output(path, Stamp("report", game.identity)) as partial:
        partial.write_bytes(page)


def report_page(game: Game, done: Callable[[float], None] = lambda share: None) -> bytes:
    moments = find_moments(game, disputed(game), done=done)
    return _render("report.html", game, moments, served=False).encode(errors="replace")


def report_body(game: Game, moments: Mapping[int, Moment]) -> str:
    """The report for a page that has the whole video beside it, and `STYLE` among its style sheets."""
    return _render("body.html", game, moments, served=True)


def disputed(game: Game) -> list[Call]:
    """The calls that get pictures: fouls, lost races and unsure plays."""
    return [call for call in game.calls if tone(call) in LABELS]


def _render(template: str, game: Game, moments: Mapping[int, Moment], served: bool) -> str:
    players = figures(game)
    return (
        _environment()
        .get_template(template)
        .render(
            game=game,
            served=served,
            certainty=certainty(game),
            players=players,
            quickest=quickest(players),
            rounds=[(played, chart(game, played)) for played in rounds(game.calls)],
            questions=[call for call in game.calls if call.type in ("hint", "misdeal")],
            disputed=disputed(game),
            moments=moments,
            stood=fouls_that_stood(game.calls),
            written=lambda call: written(call, game.names),
        )
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"clock": clock, "tone": tone, "base64": lambda data: base64.b64encode(data).decode()}
    environment.globals |= {"LABELS": LABELS, "SLOWER": SLOWER}
    return environment
