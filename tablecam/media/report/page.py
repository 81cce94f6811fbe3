"""Puts the report together."""

import base64
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import jinja2

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.calls.words import clock, fouls_that_stood
from tablecam.media.frames import SLOWER
from tablecam.media.moment import exact_clock
from tablecam.media.report.certainty import certainty
from tablecam.media.report.chart import chart
from tablecam.media.report.exhibits import Exhibit, find_exhibits
from tablecam.media.report.finish import PhotoFinish, last_finish, photo_finish
from tablecam.record.game import RecordedGame
from tablecam.results.figures import figures_by_game, quickest
from tablecam.results.rules_played import GAMES
from tablecam.storage.outputs import Stamp, output
from tablecam.words.language import N_
from tablecam.words.templating import environment

REPORT_FOLDER = Path(__file__).with_name("templates")
REPORT_STYLE = REPORT_FOLDER / "report.css"
LABELS = {"foul": N_("Foul"), "race": N_("Lost race"), "unsure": N_("Unsure")}


def write_report(game: RecordedGame, path: Path, done: Callable[[float], None] = lambda share: None) -> None:
    """`done` is told the share of the work that is done."""
    page = report_page(game, done)
    with output(path, Stamp("report", game.identity)) as partial:
        partial.write_bytes(page)


def report_page(game: RecordedGame, done: Callable[[float], None] = lambda share: None) -> bytes:
    exhibits, finish = (
        find_exhibits(game, [*dict.fromkeys([*disputed(game), *_slowest(game)])], done=done),
        last_finish(game),
    )
    page = _render("report.html", game, exhibits, photo_finish(game, finish) if finish else None, served=False)
    return page.encode(errors="replace")


def report_body(game: RecordedGame, exhibits: Mapping[int, Exhibit], finish: PhotoFinish | None) -> str:
    """The report for a page that has the whole video beside it, and `REPORT_STYLE` among its style sheets."""
    return _render("body.html", game, exhibits, finish, served=True)


def disputed(game: RecordedGame) -> list[Call]:
    """The calls that get pictures: fouls, lost races, unsure plays, and plays that a person has corrected."""
    return [call for call in game.calls if tone(call) in LABELS or (call.corrected and call.type == "play")]


def _slowest(game: RecordedGame) -> list[Call]:
    everybody = (each for players in figures_by_game(game.rounds).values() for each in players)
    return [reaction.play for each in everybody for reaction in each.slowest]


def _render(
    template: str, game: RecordedGame, exhibits: Mapping[int, Exhibit], finish: PhotoFinish | None, served: bool
) -> str:
    figures = figures_by_game(game.rounds)
    return (
        _environment()
        .get_template(template)
        .render(
            game=game,
            served=served,
            finish=finish,
            certainty=certainty(game),
            figures=figures,
            quickest=quickest(game.players) if len(figures) == 1 else None,
            rounds=[(played, chart(game, played)) for played in game.rounds],
            questions=[call for call in game.calls if call.type in ("hint", "misdeal")],
            open_rounds=[played for played in game.rounds if played.is_open],
            disputed=disputed(game),
            exhibits=exhibits,
            stood=fouls_that_stood(game.calls),
        )
    )


@cache
def _environment() -> jinja2.Environment:
    templates = environment(REPORT_FOLDER)
    templates.filters |= {"clock": clock, "exact_clock": exact_clock, "tone": tone}
    templates.filters["base64"] = lambda data: base64.b64encode(data).decode()
    templates.globals |= {"GAMES": GAMES, "LABELS": LABELS, "SLOWER": SLOWER}
    return templates
