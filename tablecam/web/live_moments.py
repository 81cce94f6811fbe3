"""Pictures of the live game's calls: replays, moments to save, and the report of a game that has no record."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from tablecam.live.replays import moment_of, pictures_of
from tablecam.live.session import Session
from tablecam.media.report.page import report_page
from tablecam.web.moments import Ending, moment_file
from tablecam.web.server import data_url

REPORT = "/api/report.html"


def moment_routes(session: Session) -> APIRouter:
    router = APIRouter()

    @router.get("/api/replay/{call_id}")
    def replay(call_id: int) -> dict[str, Any]:
        shown = pictures_of(session, call_id)
        frames = [{"t": shot.t - shown.call.t, "picture": data_url(shot.jpeg)} for shot in shown.shots]
        return {"before": data_url(shown.before), "after": data_url(shown.after), "frames": frames}

    @router.get("/api/moments/{call_id}.{ending}")
    def moment(call_id: int, ending: Ending) -> Response:
        found, clip = moment_of(session, call_id)
        return moment_file(found, found.video(clip) if ending == "mp4" else found.picture(clip), ending)

    @router.get(REPORT)
    def report() -> Response:
        page = report_page(session.ask(session.so_far).result())
        return Response(page, media_type="text/html", headers={"Content-Disposition": "attachment; filename=game.html"})

    return router
