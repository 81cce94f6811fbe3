"""The page of the standings."""

import math
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel

from tablecam.media.exports.spreadsheet import standings_csv
from tablecam.record import spellings
from tablecam.record.events import all_events
from tablecam.results.standings import Standing
from tablecam.reviewing.players import all_standings, merge
from tablecam.web.pages import page
from tablecam.web.shapes import Name
from tablecam.words.errors import BadInputError

MARGIN = 3
"""Percent of a chart's width that is left free at each end."""


class MergeBody(BaseModel):
    spelling: Name
    name: Name | None = None
    """None parts the spelling again."""


@dataclass(frozen=True)
class SpeedChart:
    """In percent. Matches are evenly spaced, since an evening's would otherwise all fall on one spot."""

    points: list[tuple[float, float]]
    levels: list[tuple[float, float]]
    """The height of each rule, and its seconds."""

    @classmethod
    def of(cls, standing: Standing, slowest: float) -> "SpeedChart":
        top, gaps = math.ceil(slowest), len(standing.reactions) - 1
        points = [
            (
                round(MARGIN + (100 - 2 * MARGIN) * (number / gaps if gaps else 0.5), 2),
                round(100 - 100 * seconds / top, 2),
            )
            for number, (_at, seconds) in enumerate(standing.reactions)
        ]
        return cls(points, [(0, top), (50, top / 2), (100, 0)])


def players_routes() -> APIRouter:
    router = APIRouter()

    @router.get("/players")
    def players_page(request: Request, since: Name = "", event: Name = "") -> Response:
        try:
            people = all_standings(since, event)
        except BadInputError as error:
            return page(request, "missing.html", words=str(error))
        slowest = max((seconds for each in people for _at, seconds in each.reactions), default=1.0)
        charts = [(each, SpeedChart.of(each, slowest)) for each in people]
        events = [draw.event.name for draw in reversed(all_events(lambda words: None))]
        return page(request, "players.html", people=charts, events=events, since=since, event=event)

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
            spellings.part(body.spelling)
        else:
            merge(body.spelling, body.name)
        return {}

    return router
