"""The live page and what it asks for during a game."""

from base64 import b64encode
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse
from pydantic import BaseModel

from tablecam.errors import BadInputError
from tablecam.live.session import Session
from tablecam.record.evidence import Snapshot, pictures, stills
from tablecam.referee.calls import Call
from tablecam.web.pages import page
from tablecam.web.server import jpeg_response
from tablecam.web.shapes import CorrectionBody


class PauseBody(BaseModel):
    paused: bool


class VideoBody(BaseModel):
    wanted: bool


def game_routes(session: Session) -> APIRouter:
    router = APIRouter()

    @router.get("/play")
    def live_page(request: Request) -> Response:
        return page(request, "live.html")

    @router.get("/api/events")
    async def events() -> Response:
        return StreamingResponse(session.broadcast.events(), media_type="text/event-stream")

    @router.get("/api/piles")
    async def piles() -> Response:
        return jpeg_response(session.game.evidence.newest)

    @router.post("/api/correct")
    def correct(body: CorrectionBody) -> bool:
        session.ask(lambda: session.correct(body.correction(now=max(session.game.t, 0.0)))).result()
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
        session.ask(lambda: session.new_game(session.game.settings)).result()
        return True

    @router.get("/api/replay/{call_id}")
    def replay(call_id: int) -> dict[str, Any]:
        game = session.game

        def remembered() -> tuple[Call, list[Snapshot], list[Call]]:
            calls = game.referee.calls
            call = next((call for call in calls if call.id == call_id), None)
            if call is None:
                raise BadInputError("That call has been withdrawn.")
            return call, game.evidence.shots(call), calls

        call, shots, calls = session.ask(remembered).result()
        folder, video = game.recorder.folder, game.recorder.video
        if video and not shots:
            with suppress(BadInputError):
                shots = list(game.evidence.filmed_shots(call, video))
        if shots:
            before, after = (shot.jpeg for shot in stills(call, shots, calls))
        elif folder and len(kept := [path for path in pictures(folder, call_id) if path]) == 2:
            before, after = (path.read_bytes() for path in kept)
        else:
            raise BadInputError("There are no pictures of that call.")
        frames = [{"t": shot.t - call.t, "picture": _data_url(shot.jpeg)} for shot in shots]
        return {"before": _data_url(before), "after": _data_url(after), "frames": frames}

    return router


def _data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
