"""The page that gives the rules in force, and the saved rules that the form of the live page offers again."""

from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response

from tablecam.live.session import Session
from tablecam.results.people import Player
from tablecam.rules.book import rule_book
from tablecam.rules.house import HAND
from tablecam.storage.settings import load_settings, saved_rules
from tablecam.web.pages import page


def rules_routes(session: Session) -> APIRouter:
    router = APIRouter()

    @router.get("/rules")
    def rules_page(request: Request, game: Literal["speed", "spit"] | None = None) -> Response:
        table = session.broadcast.state.game
        deal, house = table.deal, table.house
        if game not in (None, house.game):
            other = load_settings(game=game, doubles=house.doubles, on_foul=house.on_foul, children=house.children)
            deal = replace(deal, house=other.house)
        names = {seat: Player(name, seat).subject for seat, name in table.people.seated.items()}
        return page(
            request, "rules.html", house=deal.house, deal=deal, names=names, hand=HAND, sections=rule_book(deal, names)
        )

    @router.get("/api/rules/saved")
    def saved() -> dict[str, Any]:
        return saved_rules()

    return router
