"""The page on which stored decks are looked through, shared, renamed, mended and deleted."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, Response

from tablecam.decks.catalog import SUFFIX, DeckNameError, deck_id, deck_names, deck_path, file_version, stored_path
from tablecam.decks.specimen import Specimen, card_only
from tablecam.decks.store import add_specimens, delete_deck, import_deck, remove_cards, rename_deck, stored_specimens
from tablecam.live.session import Session
from tablecam.media.crop import jpeg
from tablecam.web.bodies import Text
from tablecam.web.pages import page
from tablecam.web.server import jpeg_response
from tablecam.words.errors import BadInputError

IMPORT = "/api/shelf/import"


def deck_routes(session: Session) -> APIRouter:
    """Every post answers with the decks as they then are, or an import with why it needs another name."""
    router = APIRouter()
    taken_out: dict[tuple[str, str], list[Specimen]] = {}
    """By the deck's id and the card."""

    def follow(name: str, new_name: str | None) -> None:
        """The game goes on with its deck as it now is."""
        game = session.game
        if game.settings.deck == name == new_name:
            game.look_afresh()
        elif game.settings.deck == name:
            game.change(replace(game.settings, deck=new_name))

    @router.get("/decks")
    def decks_page(request: Request) -> Response:
        return page(request, "decks.html")

    @router.get("/api/shelf")
    def shelf() -> dict[str, Any]:
        return {"decks": list(map(_described, deck_names())), "in_use": session.game.settings.deck}

    @router.get("/api/shelf/picture")
    def picture(name: str, card: str, number: int = 0) -> Response:
        return jpeg_response(dict(enumerate(_pictures(name).get(card, []))).get(number))

    @router.get("/api/shelf/download")
    def download(name: str) -> Response:
        return FileResponse(path := stored_path(name), media_type="application/octet-stream", filename=path.name)

    @router.post(IMPORT)
    async def receive(request: Request, name: Annotated[str, Query(max_length=255)]) -> dict[str, Any]:
        try:
            await run_in_threadpool(import_deck, await request.body(), name.removesuffix(SUFFIX).strip())
        except DeckNameError as error:
            return {"other_name": str(error)}
        return await run_in_threadpool(shelf)

    # The file and the game change between the same two frames, or the game would find its deck gone.
    @router.post("/api/shelf/rename")
    def rename(name: Text, new_name: Text) -> dict[str, Any]:
        def both() -> None:
            rename_deck(name, new_name.strip())
            follow(name, deck_path(new_name.strip()).stem)

        session.ask(both).result()
        return shelf()

    @router.post("/api/shelf/delete")
    def delete(name: Text) -> dict[str, Any]:
        def both() -> None:
            delete_deck(name)
            follow(name, None)

        session.ask(both).result()
        return shelf()

    @router.post("/api/shelf/take-out")
    def take_out(name: Text, card: Text) -> dict[str, Any]:
        taken_out[deck_id(name), card] = remove_cards(name, [card])
        session.ask(lambda: follow(name, name)).result()
        return shelf()

    @router.post("/api/shelf/put-back")
    def put_back(name: Text, card: Text) -> dict[str, Any]:
        if (key := (deck_id(name), card)) not in taken_out or name not in deck_names():
            raise BadInputError("That card can no longer be put back. Show it to the deck again.")
        add_specimens(name, taken_out.pop(key))
        session.ask(lambda: follow(name, name)).result()
        return shelf()

    return router


def _described(name: str) -> dict[str, Any]:
    try:
        return {"name": name, "cards": {card: len(pictures) for card, pictures in _pictures(name).items()}}
    except BadInputError as error:
        return {"name": name, "cards": {}, "problem": str(error)}


def _pictures(name: str) -> dict[str, list[bytes]]:
    return _opened(path := stored_path(name), file_version(path))


@lru_cache(16)
def _opened(path: Path, _version: object) -> dict[str, list[bytes]]:
    """A page asks for a deck's pictures one by one."""
    pictures: dict[str, list[bytes]] = {}
    for each in stored_specimens(path.stem):
        pictures.setdefault(each.code, []).append(jpeg(card_only(each.picture)))
    return pictures
