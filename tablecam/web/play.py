"""The live page and what it asks for during a game."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel

from tablecam.live.session import Session
from tablecam.web.bodies import CorrectionBody, NamesBody
from tablecam.web.pages import page
from tablecam.web.server import jpeg_response
from tablecam.web.state import calls_json, events, rounds_json, table_json


class PauseBody(BaseModel):
    paused: bool


class VideoBody(BaseModel):
    wanted: bool


class EndBody(BaseModel):
    record: str | None = None
    """The game that is meant, if it must be the one at this table."""


def game_routes(session: Session) -> APIRouter:
    router = APIRouter()

    @router.get("/play")
    def live_page(request: Request) -> Response:
        return page(request, "live.html")

    @router.get("/api/events")
    async def table_events() -> Response:
        return events(session.broadcast, table_json)

    @router.get("/api/calls")
    def all_calls() -> list[dict[str, Any]]:
        game = session.broadcast.state.game
        return calls_json(game, game.results.calls)

    @router.get("/api/rounds")
    def all_rounds() -> list[dict[str, Any]]:
        return rounds_json(session.broadcast.state.game)

    @router.post("/api/players")
    def put_names_right(body: NamesBody) -> bool:
        session.ask(lambda: session.game.put_right(session.game.results.renamed(body.t, body.names))).result()
        return True

    @router.post("/api/end-evening")
    def end_evening(body: EndBody) -> bool:
        session.ask(lambda: session.end_evening(body.record)).result()
        return True

    @router.get("/api/piles")
    async def piles() -> Response:
        return jpeg_response(session.game.evidence.newest)

    @router.post("/api/correct")
    def correct(body: CorrectionBody) -> bool:
        session.ask(lambda: session.correct(body.correction(now=max(session.game.t, 0.0)), body.revising)).result()
        return True

    @router.post("/api/pause")
    def pause(body: PauseBody) -> bool:
        session.ask(lambda: session.pause(body.paused)).result()
        return True

    @router.post("/api/video")
    def switch_video(body: VideoBody) -> bool:
        session.ask(lambda: session.game.recorder.switch(body.wanted)).result()
        return True

    @router.post("/api/new-game")
    def new_game() -> bool:
        session.ask(session.rematch).result()
        return True

    @router.post("/api/next-match")
    def next_match() -> bool:
        session.ask(session.next_match).result()
        return True

    return router
