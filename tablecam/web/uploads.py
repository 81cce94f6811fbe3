"""The page on which a video is dropped."""

from contextlib import ExitStack, closing
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel, Field

from tablecam.decks.catalog import deck_names, stored_path
from tablecam.record.catalog import size_words
from tablecam.record.persons import require_different, require_present
from tablecam.results.rules_played import sought_words
from tablecam.results.scoresheet import Scoresheet
from tablecam.reviewing.archive import Archive
from tablecam.reviewing.uploads import LIMIT, Upload
from tablecam.storage.settings import load_settings
from tablecam.web.guard import Guard
from tablecam.web.pages import page
from tablecam.words.errors import about_field

PATH = "/api/uploads"


class Choices(BaseModel):
    """What comes with a video. A rule that is left out is as the settings have it."""

    names: str | None = None
    deck: str | None = None
    best_of: int | None = None
    side_pile: int | None = None
    players: int | None = None
    cards: str | None = None
    doubles: bool | None = None
    runs: bool | None = None
    jokers: bool | None = None

    def options(self) -> dict[str, Any]:
        """For `load_settings`. Raises BadInputError if no video could be refereed with them."""
        options = self.model_dump(include=set(Choices.model_fields))
        settings = load_settings(**options)
        if self.deck and settings.deck:
            stored_path(settings.deck)
        if self.names:
            with about_field("names"):
                require_different([*settings.names.values(), *settings.unseated])
        require_present(settings, Scoresheet.of(settings))
        return options


class Sending(Choices):
    name: str
    size: Annotated[int, Field(ge=0)]
    record: str | None = None
    """A record whose video this is."""
    chapter: bool = False
    """It is part of a recording, and waits to be joined."""


class JoinBody(Choices):
    chapters: Annotated[list[str], Field(min_length=2)]


def upload_routes(archive: Archive, guard: Guard) -> APIRouter:
    router = APIRouter()
    guard.limits[PATH] = LIMIT

    @router.get("/review")
    def upload_page(request: Request) -> Response:
        saved = load_settings()
        return page(
            request, "upload.html", saved=saved, rules=sought_words(saved), decks=deck_names(), limit=size_words(LIMIT)
        )

    @router.get(PATH)
    def uploads() -> list[dict[str, Any]]:
        shown = ("id", "name", "stage", "done", "record", "has_game")
        return [
            {key: getattr(upload, key) for key in shown} | {"words": str(upload.words)}
            for upload in [*archive.uploads.values()]
        ]

    @router.post(f"{PATH}/check")
    async def check(request: Request, sending: Annotated[Sending, Query()]) -> dict[str, Any]:
        """Gets only the file's beginning. A browser shows no refusal until it has sent all that it meant to."""
        head = await request.body()

        def try_out() -> None:
            sending.options()
            with closing(Upload.begin(sending.name, sending.size)) as upload:
                upload.write(head)

        await run_in_threadpool(try_out)
        return {}

    @router.put(PATH)
    async def receive(request: Request, sending: Annotated[Sending, Query()]) -> dict[str, Any]:
        options = await run_in_threadpool(sending.options)
        folder = archive.folder(sending.record) if sending.record else None
        with ExitStack() as stored:
            upload = stored.enter_context(closing(await run_in_threadpool(Upload.begin, sending.name, sending.size)))
            async for data in request.stream():
                await run_in_threadpool(upload.write, data)
            await run_in_threadpool(upload.finish)
            if folder:
                await run_in_threadpool(upload.join, folder)
            elif sending.chapter:
                archive.chapters[upload.id] = upload
                stored.pop_all()
            else:
                await run_in_threadpool(upload.accept, options)
                archive.review(upload)
                stored.pop_all()
        return {"id": upload.id}

    @router.post(f"{PATH}/join")
    def join(body: JoinBody) -> dict[str, Any]:
        options = body.options()
        with ExitStack() as stored:
            upload = stored.enter_context(closing(archive.join(body.chapters)))
            upload.accept(options)
            archive.review(upload)
            stored.pop_all()
        return {"id": upload.id}

    @router.delete(f"{PATH}/{{upload_id}}")
    def dismiss(upload_id: str) -> dict[str, Any]:
        archive.dismiss(upload_id)
        return {}

    return router
