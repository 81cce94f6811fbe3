"""The page on which a deck is taught, and what it asks for."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.live.session import Session
from tablecam.web.calibrate_desk import CalibrationDesk
from tablecam.web.pages import page
from tablecam.web.server import jpeg_response


class StartBody(BaseModel):
    name: str
    add: bool = True


class AnswerBody(BaseModel):
    id: int
    card: str | None
    """None leaves it out."""


class PutBackBody(BaseModel):
    id: int


class LookBody(BaseModel):
    camera: bool
    """Whether to take cards from the camera."""


def calibrate_routes(session: Session) -> APIRouter:
    """Every post answers with the state of the page."""
    router, desk = APIRouter(), CalibrationDesk(session)

    @router.get("/calibrate")
    def calibrate_page(request: Request) -> Response:
        return page(request, "calibrate.html")

    @router.post("/api/calibrate/look")
    def look(body: LookBody) -> dict[str, Any]:
        desk.look(body.camera)
        return desk.state()

    @router.post("/api/calibrate/start")
    def start(body: StartBody) -> dict[str, Any]:
        desk.start(body.name.strip(), body.add)
        return desk.state()

    @router.post("/api/calibrate/photo")
    async def photo(request: Request, name: Annotated[str, Query(max_length=255)]) -> dict[str, Any]:
        try:
            await run_in_threadpool(desk.take_photo, await request.body(), name)
        except ClientDisconnect as error:
            raise BadInputError(_("{name} was cut off. Add it again.", name=name)) from error
        return await run_in_threadpool(desk.state)

    @router.post("/api/calibrate/answer")
    def answer(body: AnswerBody) -> dict[str, Any]:
        desk.answer(body.id, body.card)
        return desk.state()

    @router.post("/api/calibrate/put-back")
    def put_back(body: PutBackBody) -> dict[str, Any]:
        desk.put_back(body.id)
        return desk.state()

    @router.post("/api/calibrate/{step}")
    def take_step(step: Literal["learn", "more", "play", "discard", "leave"]) -> dict[str, Any]:
        {"learn": desk.learn, "more": desk.more, "play": desk.play, "discard": desk.discard, "leave": desk.leave}[
            step
        ]()
        return desk.state()

    @router.get("/api/calibrate/camera")
    def camera() -> Response:
        return jpeg_response(desk.camera_picture())

    @router.get("/api/calibrate/pictures/{number}")
    def picture(number: int) -> Response:
        return jpeg_response(desk.picture(number))

    return router
