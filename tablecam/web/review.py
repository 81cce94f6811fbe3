"""One past game's page: its report beside the whole video, with corrections."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, BackgroundTasks, Query, Request
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, Field

from tablecam.media.clips import clip_of, moment_of, picture_of
from tablecam.media.exports.playable import frame_times
from tablecam.media.report.page import REPORT_STYLE, report_body, report_page
from tablecam.record.game import RecordedGame
from tablecam.results.matches import Match
from tablecam.results.rounds import PlayedRound
from tablecam.reviewing.archive import Archive, OpenGame
from tablecam.rules.house import MOST_ROUNDS
from tablecam.web.bodies import CorrectionBody, MarksBody, NamesBody
from tablecam.web.moments import Ending, moment_file
from tablecam.web.pages import page
from tablecam.web.responses import call_json, view_json
from tablecam.words.errors import BadInputError

Time = Annotated[float, Query(allow_inf_nan=False)]


class LengthBody(BaseModel):
    best_of: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] | None
    """None is the usual length: that of the recording, if the game was reviewed from one."""


def review_routes(archive: Archive) -> APIRouter:
    router = APIRouter()

    def film(name: str) -> Path:
        if (path := archive.open(name).editor.film()) is None or not path.is_file():
            raise BadInputError("This record has no video, or it has been moved.")
        return path

    @router.get("/report.css")
    def report_style() -> Response:
        return FileResponse(REPORT_STYLE, media_type="text/css")

    @router.get("/games/{name}")
    def review_page(request: Request, name: str) -> Response:
        try:
            folder = archive.open(name).editor.folder
        except BadInputError as error:
            missing = page(request, "missing.html", words=str(error))
            missing.status_code = 404
            return missing
        # The page must stay with its game, when another becomes the last.
        return page(request, "review.html", name=quote(folder.name if name == "last" else name))

    @router.get("/games/{name}/report.html")
    def saved_report(name: str, at: float | None = None) -> Response:
        editor = archive.open(name).editor
        game = editor.game if at is None else editor.game.match_at(at)
        file = quote(f"{Path(editor.reviewed).stem if editor.reviewed else name}.html", "", errors="replace")
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{file}"}
        return Response(report_page(game), media_type="text/html", headers=headers)

    @router.get("/games/{name}/moments/{call_id}.{ending}")
    def saved_moment(name: str, call_id: int, ending: Ending) -> Response:
        game = archive.open(name).editor.game
        if (call := next((call for call in game.calls if call.id == call_id), None)) is None:
            raise BadInputError("That call has been withdrawn. Reload the page.")
        moment = moment_of(game, call)
        data = picture_of(game, moment) if ending == "jpg" else moment.video(clip_of(game, moment))
        return moment_file(moment, data, ending)

    @router.get("/api/games/{name}/video")
    def video(name: str) -> Response:
        return FileResponse(film(name), media_type="video/mp4")

    @router.get("/api/games/{name}/frames")
    def frames(name: str) -> list[float]:
        return frame_times(film(name))

    @router.get("/api/games/{name}/state")
    def state(name: str, afterwards: BackgroundTasks) -> dict[str, Any]:
        opened = archive.open(name)
        afterwards.add_task(opened.editor.prepare)
        return _state(opened)

    @router.get("/api/games/{name}/work")
    def work(name: str) -> dict[str, Any]:
        doing = archive.open(name).editor.work
        return {"work": doing and asdict(doing)}

    @router.post("/api/games/{name}/correct")
    def correct(name: str, body: CorrectionBody) -> dict[str, Any]:
        (opened := archive.open(name)).editor.correct(body.correction(), body.revising)
        return _state(opened)

    @router.post("/api/games/{name}/marks")
    def marks(name: str, body: MarksBody, at: Time = 0.0) -> dict[str, Any]:
        (opened := archive.open(name)).editor.mark(body.marks(), at)
        return _state(opened)

    @router.post("/api/games/{name}/players")
    def players(name: str, body: NamesBody) -> dict[str, Any]:
        archive.open(name).editor.rename(body.t, body.names)
        return {}

    @router.post("/api/games/{name}/length")
    def length(name: str, body: LengthBody) -> dict[str, Any]:
        (opened := archive.open(name)).editor.set_length(body.best_of)
        return _state(opened)

    return router


def _state(opened: OpenGame) -> dict[str, Any]:
    editor, pictures = opened.editor, opened.pictures
    game, film, work = editor.standing()
    report = report_body(replace(game, video=film), pictures.exhibits(game), pictures.finish(game))
    return {
        "title": game.title,
        "report": report if game.results.begun else None,
        "calls": [call_json(call, game.results.names_at(call.t), game.settings.house.children) for call in game.calls],
        "views": [[since, view_json(view)] for since, view in game.views if view.piles],
        "rounds": [_players(game, played) for played in game.rounds],
        "matches": [_match(match) for match in game.results.matches],
        "table": {"piles": game.piles, "jokers": any(house.jokers for _since, house in game.played)},
        "length": {
            "best_of": game.house.best_of,
            "first_to": game.house.first_to,
            "time_trial": game.sheet.time_trial,
            "open_ended": game.sheet.length.open_ended,
            "recorded": editor.reviewed is not None,
            "spit": game.house.game == "spit",
        },
        "no_game": [] if game.results.begun else game.notes,
        "video": film is not None,
        "moved": None if game.video else editor.reviewed,
        "corrections": len(game.made),
        "work": work and asdict(work),
        "news": None if work else editor.take_news(),
    }


def _match(match: Match) -> dict[str, Any]:
    players = [{"seat": seat, "typed": player.name or ""} for seat, player in match.players.items()]
    return {"t": match.began, "players": players}


def _players(game: RecordedGame, played: PlayedRound) -> dict[str, Any]:
    t = played.start.t
    return {"t": t, "players": [{"seat": seat, "name": game.name(seat, t)} for seat in game.seats]}
