"""The pages of a club night: the list of events, and one event with its results."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, Field

from tablecam.live.session import Session
from tablecam.media.exports.spreadsheet import event_csv
from tablecam.media.sheet.page import HOW, board, round_name, sheet_page
from tablecam.record.events import UnconfirmedError, all_events, change_event, delete_event, new_event, open_event
from tablecam.results.draws import Draw, pair_words
from tablecam.results.events import FORMATS, Event
from tablecam.results.results import Results
from tablecam.web.bodies import Name
from tablecam.web.guard import BOARD_STYLE
from tablecam.web.pages import page
from tablecam.words.bidi import COMMAS

BETWEEN_NAMES = re.compile(rf"{COMMAS.pattern}|[\r\n]")


class NewEventBody(BaseModel):
    name: Name
    format: Name
    names: Annotated[str, Field(max_length=10_000)]


class EventActionBody(BaseModel):
    event: Name
    action: Literal["result", "clear", "leave", "back", "seat", "host", "stop", "delete"]
    one: Name = ""
    other: Name = ""
    """For a result, `one` is the winner."""
    sure: bool = False

    def changed(self, draw: Draw) -> Event:
        if self.action == "result":
            return draw.with_typed(self.one, self.other, datetime.now().astimezone())
        if self.action == "clear":
            return draw.event.without_result(self.one, self.other)
        return draw.event.with_presence(self.one, self.action == "back")


def event_address(name: str) -> str:
    return f"/events/one?name={quote(name, safe='')}"


def event_routes(session: Session) -> APIRouter:
    router = APIRouter()

    def at_hand() -> dict[str, Results]:
        """The log of the game at the table changes all the time, and is too long to read for every request."""
        game = session.broadcast.state.game
        return {game.record: game.results} if game.record else {}

    @router.get("/events")
    def events_page(request: Request) -> Response:
        faults: list[str] = []
        draws = [open_event(draw.event.name, at_hand()) for draw in all_events(faults.append)]
        return page(request, "events.html", draws=draws[::-1], faults=faults, FORMATS=FORMATS, address=event_address)

    @router.get("/events/one")
    def event_page(request: Request, name: Name) -> Response:
        draw, state = open_event(name, at_hand()), session.broadcast.state
        hosted = bool(state.event and state.event.event.name == draw.event.name)
        seated = draw.event.pair_of([*state.game.people.seated.values()]) if hosted else None
        words = {"HOW": HOW, "round_name": round_name, "pair_words": pair_words}
        return page(request, "event.html", draw=draw, board=board(draw), hosted=hosted, seated=seated or (), **words)

    @router.get("/events/sheet.html")
    def sheet(name: Name) -> Response:
        return HTMLResponse(sheet_page(open_event(name, at_hand()), BOARD_STYLE))

    @router.get("/events/sheet.csv")
    def spreadsheet(name: Name) -> Response:
        text, headers = (
            event_csv(open_event(name, at_hand())),
            {"Content-Disposition": 'attachment; filename="event.csv"'},
        )
        return Response(text.encode("utf-8-sig"), media_type="text/csv", headers=headers)

    @router.post("/api/event/new")
    def start(body: NewEventBody) -> dict[str, str]:
        return {"address": event_address(new_event(body.name, body.format, BETWEEN_NAMES.split(body.names)).event.name)}

    @router.post("/api/event")
    def act(body: EventActionBody) -> dict[str, Any]:
        """What would be lost comes back as a `question`, and the page asks again with `sure`."""
        try:
            match body.action:
                case "seat":
                    session.ask(lambda: session.host(body.event, (body.one, body.other), body.sure)).result()
                case "host" | "stop":
                    session.ask(lambda: session.host(body.event if body.action == "host" else None)).result()
                case "delete":
                    session.ask(lambda: delete_event(body.event)).result()
                case _:
                    session.ask(lambda: change_event(body.event, body.changed, body.sure, at_hand())).result()
        except UnconfirmedError as error:
            return {"question": str(error)}
        return {}

    return router
