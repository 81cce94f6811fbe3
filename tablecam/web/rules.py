"""The page that gives the rules in force, and the saved rules that the form of the live page offers again."""

from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response

from tablecam.live.session import Session
from tablecam.rules.book import rule_book
from tablecam.rules.deal import Deal
from tablecam.rules.house import HAND
from tablecam.storage.settings import load_settings, saved_rules
from tablecam.web.pages import page


def rules_routes(session: Session) -> APIRouter:
    router = APIRouter()

    @router.get("/rules")
    def rules_page(request: Request, game: Literal["speed", "spit"] | None = None) -> Response:
        house = session.game.house
        if game not in (None, house.game):
            house = load_settings(
                game=game, doubles=house.doubles, on_foul=house.on_foul, children=house.children
            ).house
        return page(request, "rules.html", house=house, deal=Deal(house), hand=HAND, sections=rule_book(house))

    @router.get("/api/rules/saved")
    def saved() -> dict[str, Any]:
        return saved_rules()

    return router
