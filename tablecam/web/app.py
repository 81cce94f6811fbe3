"""The one app: every page of tablecam behind one guard."""

from contextlib import ExitStack

from fastapi import Depends, FastAPI, Request
from fastapi.responses import Response

from tablecam.decks.store import LARGEST_FILE
from tablecam.live.camera_choice import CameraChoice
from tablecam.live.session import Session
from tablecam.record.catalog import size_words
from tablecam.reviewing.archive import Archive
from tablecam.reviewing.uploads import LIMIT
from tablecam.web.calibrate import calibrate_routes
from tablecam.web.calibrate_card import corrected_card_routes
from tablecam.web.decks import IMPORT, deck_routes
from tablecam.web.devices import device_routes
from tablecam.web.events import event_routes
from tablecam.web.games import games_routes
from tablecam.web.guard import SCOREBOARD, Guard
from tablecam.web.live_moments import REPORT, moment_routes
from tablecam.web.pages import page, wants_page
from tablecam.web.phone_link import PhoneLink
from tablecam.web.play import game_routes
from tablecam.web.players import players_routes
from tablecam.web.review import review_routes
from tablecam.web.rules import rules_routes
from tablecam.web.scoreboard import scoreboard_routes
from tablecam.web.server import new_app
from tablecam.web.setup_routes import camera_routes, phone_routes, settings_routes
from tablecam.web.uploads import upload_routes


def whole_app(
    session: Session, guard: Guard, link: PhoneLink, closing: ExitStack, archive: Archive | None = None
) -> FastAPI:
    """What has to be shut once the servers have stopped goes onto `closing`."""
    app, cameras = new_app(guard), CameraChoice(session)

    async def stay_for_other_pages(request: Request) -> None:
        """The end of the demo must not take the app from somebody who has gone on to look around in it."""
        if wants_page(request) and request.url.path not in ("/play", SCOREBOARD, REPORT):
            session.staying = True

    app.router.dependencies.append(Depends(stay_for_other_pages))

    @app.get("/")
    def first_page(request: Request) -> Response:
        return page(request, "home.html", limit=size_words(LIMIT))

    app.include_router(game_routes(session))
    app.include_router(moment_routes(session))
    app.include_router(settings_routes(session))
    app.include_router(camera_routes(session, cameras, lambda: link.open(app)))
    app.include_router(phone_routes(session, lambda: guard.camera_address(link.open(app))))
    app.include_router(scoreboard_routes(session, guard, lambda: link.open(app)))
    app.include_router(device_routes(session, guard, lambda: link.open(app), link.close))
    app.include_router(calibrate_routes(session, cameras))
    app.include_router(corrected_card_routes(session))
    app.include_router(deck_routes(session))
    guard.limits[IMPORT] = LARGEST_FILE
    app.include_router(rules_routes(session))
    archive = archive or Archive()
    closing.callback(archive.close)
    for routes in (
        games_routes(archive, session),
        review_routes(archive),
        upload_routes(archive, guard),
        players_routes(),
        event_routes(session),
    ):
        app.include_router(routes)
    return app
