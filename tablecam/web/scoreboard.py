"""The scoreboard alone, for a second screen or a streamer's overlay."""

from collections.abc import Callable

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, Response

from tablecam.live.session import Session
from tablecam.media.sheet.page import SHEET_STYLE, board
from tablecam.web.guard import BOARD_STYLE, SCOREBOARD, Guard
from tablecam.web.pages import page
from tablecam.web.phone_link import invitation
from tablecam.web.state import events, score_json


def scoreboard_routes(session: Session, guard: Guard, open_network: Callable[[], str]) -> APIRouter:
    router = APIRouter()

    @router.get(SCOREBOARD)
    def scoreboard_page(request: Request) -> Response:
        event = session.broadcast.state.event
        return page(request, "scoreboard.html", board=board(event) if event else "")

    @router.get(BOARD_STYLE)
    def board_style() -> Response:
        return FileResponse(SHEET_STYLE)

    @router.get(f"{SCOREBOARD}/events")
    async def scoreboard_events(request: Request) -> Response:
        return events(session.broadcast, score_json, lambda: guard.allows(request))

    @router.get("/api/scoreboard")
    def address(request: Request) -> dict[str, str]:
        return {"url": guard.screen_address(str(request.base_url).rstrip("/"))}

    @router.post("/api/scoreboard")
    def share() -> dict[str, str]:
        """Another device needs the server on the home network."""
        return invitation(guard.screen_address(open_network()))

    return router
