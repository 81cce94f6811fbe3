"""The pages that list the past games, and what they take of the disk."""

import math
import shutil
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel

from tablecam.live.session import Session
from tablecam.record.catalog import size_of, size_words, videos_in
from tablecam.record.digests import digests
from tablecam.record.listing import about
from tablecam.reviewing.archive import Archive
from tablecam.reviewing.importing import Import
from tablecam.reviewing.players import known_names
from tablecam.storage.home import home
from tablecam.web.bodies import Name
from tablecam.web.pages import page
from tablecam.words.names import caseless

GAMES_PER_PAGE = 30
"""Games on one page."""


class ImportBody(BaseModel):
    folder: Name
    names: dict[Name, Name] = {}
    """What each namesake there is called here: the same, if that is one person."""


def games_routes(archive: Archive, session: Session) -> APIRouter:
    router = APIRouter()

    @router.get("/games")
    def games_page(request: Request, number: Annotated[int, Query(alias="page", ge=1)] = 1) -> Response:
        every = digests()[::-1]
        pages = max(1, math.ceil(len(every) / GAMES_PER_PAGE))
        number = min(number, pages)
        games = every[(number - 1) * GAMES_PER_PAGE : number * GAMES_PER_PAGE]
        playing = session.broadcast.state.game.record
        return page(request, "games.html", games=games, number=number, pages=pages, about=about, playing=playing)

    @router.get("/space")
    def space_page(request: Request) -> Response:
        sizes = [(size_of(digest.folder), digest) for digest in digests()]
        largest = sorted(sizes, key=lambda each: -each[0])[:GAMES_PER_PAGE]
        rows = [
            (digest, size, sum(path.stat().st_size for path in videos_in(digest.folder))) for size, digest in largest
        ]
        free = shutil.disk_usage(
            next(folder for folder in (home(), *home().absolute().parents) if folder.exists())
        ).free
        total = sum(size for size, _digest in sizes)
        return page(
            request,
            "space.html",
            rows=rows,
            total=total,
            free=free,
            size_words=size_words,
            about=about,
        )

    @router.get("/api/names")
    def names() -> list[str]:
        return known_names()

    @router.delete("/api/games/{name}")
    def delete(name: str) -> dict[str, Any]:
        archive.delete(name)
        return {}

    @router.delete("/api/games/{name}/video")
    def delete_video(name: str) -> dict[str, Any]:
        archive.delete_video(name)
        return {}

    @router.post("/api/import")
    def import_records(body: ImportBody) -> dict[str, list[str]]:
        # Windows' "Copy as path" puts quotes around it.
        found = Import.of(Path(body.folder.strip().strip('"')).expanduser())
        if {*found.namesakes} - body.names.keys():
            return {"namesakes": found.namesakes}
        found.bring_in({old: new for old, new in body.names.items() if caseless(old) != caseless(new.strip())})
        return {"lines": [found.summary, *found.warnings]}

    return router
