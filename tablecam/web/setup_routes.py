"""What the page asks for before a game: rules and names, piles and seats, a camera or a phone."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel, Field

from tablecam.capture.choose import PHONE
from tablecam.capture.phone import Phone
from tablecam.decks.catalog import deck_names
from tablecam.live.camera_choice import CameraChoice, CameraOption
from tablecam.live.session import Session
from tablecam.media.crop import at_most, jpeg, overview
from tablecam.results.people import People
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.storage.settings import FROM_THE_DEAL
from tablecam.web.bodies import MarksBody, Name
from tablecam.web.guard import PHONE_PAGE, PHONE_PICTURE
from tablecam.web.pages import page
from tablecam.web.phone_link import invitation
from tablecam.web.server import jpeg_response
from tablecam.words.errors import BadInputError

PREVIEW_WIDTH = 160
"""Pixels: enough to know a camera by its view, and too few to read anybody's hand."""


class SettingsBody(BaseModel):
    """What is left out stays as it was. The empty deck is the ordinary one."""

    house: HouseRules | None = None
    find_out: list[Literal["game", "players"]] | None = None
    names: dict[Seat, Name] | None = None
    waiting: list[Name] | None = None
    misnamed: Literal["match", "evening"] | None = None
    """Where `names` puts right those that rounds are written down for."""
    deck: Name | None = None


class CardsBody(BaseModel):
    seat: Seat
    cards: Annotated[int, Field(ge=1, le=99)] | None
    """None takes the handicap away."""


class CameraBody(BaseModel):
    id: str
    """That of an offer, or `phone`."""


def settings_routes(session: Session) -> APIRouter:
    router = APIRouter()

    def change(body: SettingsBody) -> None:
        if body.house:
            body.house.check()
        if body.names is not None or body.waiting is not None:
            people = session.game.people
            seated = people.seated if body.names is None else dict.fromkeys(people.seated, "") | body.names
            session.seat(People.typed(seated, people.waiting if body.waiting is None else body.waiting), body.misnamed)
        settings = session.game.settings
        if body.house:
            settings = replace(settings, house=body.house)
        if body.find_out is not None:
            settings = replace(settings, insisted=FROM_THE_DEAL.difference(body.find_out))
        if body.deck is not None:
            settings = replace(settings, deck=body.deck or None)
        if settings != session.game.settings:
            session.change(settings)

    def mark(body: MarksBody) -> None:
        game = session.game
        marks = body.marks(game.marks)
        if body.seats:
            if set(body.seats) == set(game.seats):
                marks = replace(marks, seats=game.marks.seats)
            session.seat(game.people.moved(body.seats))
        if marks != game.marks:
            game.mark(marks)

    @router.post("/api/settings")
    def post_settings(body: SettingsBody) -> bool:
        session.ask(lambda: change(body)).result()
        return True

    @router.post("/api/cards")
    def post_cards(body: CardsBody) -> bool:
        session.ask(lambda: session.set_cards(body.seat, body.cards)).result()
        return True

    @router.post("/api/marks")
    def post_marks(body: MarksBody) -> bool:
        session.ask(lambda: mark(body)).result()
        return True

    @router.get("/api/decks")
    def decks() -> list[str]:
        return deck_names()

    return router


def camera_routes(session: Session, choice: CameraChoice, open_phone_link: Callable[[], str]) -> APIRouter:
    router = APIRouter()

    def look_through(wanted: str) -> bytes | None:
        game, frame = session.game, session.frame
        if not choice.is_using(wanted):
            picture = choice.preview(wanted)
        else:
            picture = overview(frame, game.view, game.dealt) if frame else None
        return None if picture is None else jpeg(at_most(picture, PREVIEW_WIDTH))

    @router.get("/api/cameras")
    def cameras() -> list[CameraOption]:
        return session.ask(choice.offers).result()

    @router.get("/api/cameras/preview")
    def camera_preview(wanted: Annotated[str, Query(alias="id")]) -> Response:
        return jpeg_response(session.ask(lambda: look_through(wanted)).result())

    @router.post("/api/camera")
    def pick_camera(body: CameraBody) -> bool:
        if body.id == PHONE:
            open_phone_link()
        session.ask(lambda: choice.pick(body.id)).result()
        return True

    @router.post("/api/own-game")
    def own_game() -> bool:
        session.ask(session.leave_demo).result()
        return True

    @router.post("/api/wake")
    def wake() -> bool:
        session.ask(choice.turn_on).result()
        return True

    @router.post("/api/rest")
    def rest() -> bool:
        session.ask(choice.turn_off).result()
        return True

    @router.get("/api/overview")
    def whole_picture() -> Response:
        frame, game = session.frame, session.game
        return jpeg_response(jpeg(overview(frame, game.view, game.dealt)) if frame else None)

    return router


def phone_routes(session: Session, open_phone_link: Callable[[], str]) -> APIRouter:
    router = APIRouter()

    @router.get(PHONE_PAGE)
    def phone_page(request: Request) -> Response:
        return page(request, "phone.html")

    @router.get("/api/phone")
    def invite() -> dict[str, str]:
        if not isinstance(session.source, Phone):
            raise BadInputError("No phone has been asked for. Pick it as the camera first.")
        return invitation(open_phone_link())

    @router.post(PHONE_PICTURE)
    async def receive(request: Request, t: Annotated[float, Query(ge=0, lt=1e9)]) -> dict[str, Any]:
        """The answer is the camera check's advice, for whoever is holding the phone."""
        phone = session.source
        if not isinstance(phone, Phone):
            raise BadInputError("The laptop is using another camera. Pick the phone on its page.")
        await run_in_threadpool(phone.receive, await request.body(), t)
        return {"advice": [str(advice.words) for advice in session.game.view.advice], "dealt": session.game.dealt}

    return router
