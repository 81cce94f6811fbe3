"""The server of `review --open`: the report beside the whole video, with corrections."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI
from fastapi.responses import FileResponse, Response

from tablecam.errors import BadInputError
from tablecam.record.exports.playable import frame_times
from tablecam.record.report.page import STYLE, report_page
from tablecam.web.guard import Guard
from tablecam.web.review_desk import Desk
from tablecam.web.server import new_app, page
from tablecam.web.shapes import CorrectionBody, MarksBody


def review_app(desk: Desk, guard: Guard) -> FastAPI:
    app = new_app(guard)

    def film() -> Path:
        if (path := desk.film) is None or not path.is_file():
            raise BadInputError("This record has no video, or it has been moved.")
        return path

    @app.get("/")
    def review_page() -> Response:
        return page("review.html")

    @app.get("/report.css")
    def report_style() -> Response:
        return FileResponse(STYLE, media_type="text/css")

    @app.get("/report.html")
    def saved_report() -> Response:
        name = quote(f"{Path(desk.game.title).stem}.html", errors="replace")
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
        return Response(report_page(desk.game), media_type="text/html", headers=headers)

    @app.get("/video")
    def video() -> Response:
        return FileResponse(film(), media_type="video/mp4")

    @app.get("/frames")
    def frames() -> list[float]:
        return frame_times(film())

    @app.get("/state")
    def state() -> dict[str, Any]:
        return desk.state()

    @app.get("/progress")
    def progress() -> dict[str, float | None]:
        return {"progress": desk.progress}

    @app.post("/correct")
    def correct(body: CorrectionBody) -> dict[str, Any]:
        desk.correct(body.correction())
        return desk.state()

    @app.post("/marks")
    def marks(body: MarksBody) -> dict[str, Any]:
        desk.mark(body.marks())
        return desk.state()

    return app
