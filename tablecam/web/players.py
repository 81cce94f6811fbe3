"""The page of the standings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Self

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel

from tablecam.media.exports.spreadsheet import standings_csv
from tablecam.record.events import all_events
from tablecam.results.rules_played import GAMES
from tablecam.results.standings import Standing, reaction_headings
from tablecam.results.trials import TimeTrial
from tablecam.reviewing.players import all_standings, merge
from tablecam.storage import players
from tablecam.web.bodies import Name
from tablecam.web.pages import page
from tablecam.words.errors import BadInputError
from tablecam.words.language import _
from tablecam.words.names import folded

END_PERCENT = 3
"""Percent of a chart's width that is left free at each end."""


class MergeBody(BaseModel):
    spelling: Name
    name: Name | None = None
    """None parts the spelling again."""


@dataclass(frozen=True)
class ChartPoint:
    x: float
    y: float
    day: date
    words: str


@dataclass(frozen=True)
class TimeChart:
    """In percent. Times are evenly spaced, since an evening's would otherwise all fall on one spot."""

    points: list[ChartPoint]
    levels: list[tuple[float, float]]
    """The height of each rule, and its seconds."""

    @classmethod
    def of(cls, times: Sequence[tuple[datetime, float]], top: int, decimals: int) -> Self:
        points = [
            ChartPoint(
                round(END_PERCENT + (100 - 2 * END_PERCENT) * (number / (len(times) - 1) if times[1:] else 0.5), 2),
                round(100 - 100 * seconds / top, 2),
                at.date(),
                _("{seconds} s", seconds=f"{seconds:.{decimals}f}"),
            )
            for number, (at, seconds) in enumerate(times)
        ]
        return cls(points, [(0, top), (50, top / 2), (100, 0)])


def _reaction_charts(people: Sequence[Standing]) -> dict[tuple[str, str], TimeChart]:
    """By name and game. All those of one game have one scale, so that people can be compared."""
    tops: dict[str, int] = {}
    for game, times in (item for each in people for item in each.reactions_by_game.items()):
        tops[game] = max(tops.get(game, 1), *(math.ceil(seconds) for _at, seconds in times))
    return {
        (each.name, game): TimeChart.of(times, tops[game], 2)
        for each in people
        for game, times in each.reactions_by_game.items()
    }


def _trial_chart(trials: Sequence[tuple[datetime, TimeTrial]]) -> TimeChart | None:
    times = [(at, trial.seconds) for at, trial in trials if trial.clean]
    return TimeChart.of(times, 10 * (int(max(seconds for _at, seconds in times)) // 10 + 1), 1) if times else None


def players_routes() -> APIRouter:
    router = APIRouter()

    @router.get("/players")
    def players_page(request: Request, since: Name = "", event: Name = "") -> Response:
        try:
            people = all_standings(since, event)
        except BadInputError as error:
            return page(request, "missing.html", words=str(error))
        remembered = {folded(name): cards for name, cards in players.handicaps().items()}
        remembered = {each.name: remembered[folded(each.name)] for each in people if folded(each.name) in remembered}
        events = [draw.event.name for draw in reversed(all_events(lambda words: None))]
        return page(
            request, "players.html", people=people, events=events, since=since, event=event,
            headings=reaction_headings(people, _("Reaction")), reaction_charts=_reaction_charts(people),
            trial_chart=_trial_chart, remembered=remembered, GAMES=GAMES,
        )  # fmt: skip

    @router.get("/players/standings.csv")
    def spreadsheet(since: Name = "", event: Name = "") -> Response:
        headers = {"Content-Disposition": 'attachment; filename="standings.csv"'}
        return Response(
            standings_csv(all_standings(since, event)).encode("utf-8-sig", errors="replace"),
            media_type="text/csv",
            headers=headers,
        )

    @router.post("/api/players/merge")
    def merge_names(body: MergeBody) -> dict[str, Any]:
        if body.name is None:
            players.part(body.spelling)
        else:
            merge(body.spelling, body.name)
        return {}

    return router
