"""The page on which a deck is taught, and what it asks for. Each request names its draft, so tabs cannot mix decks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from tablecam.decks.catalog import deck_names
from tablecam.decks.drafts import Draft, DraftStore
from tablecam.decks.specimen import card_only, digest
from tablecam.decks.store import missing_from
from tablecam.live.camera_choice import CameraChoice
from tablecam.live.session import Session
from tablecam.live.teaching import Teaching
from tablecam.media.crop import OVERVIEW_WIDTH, at_most, jpeg
from tablecam.web.bodies import Flag, Text
from tablecam.web.guard import UPLOAD_LIMIT
from tablecam.web.pages import page
from tablecam.web.server import jpeg_response
from tablecam.words.errors import BadInputError

GUESSES = 3
"""Names that are offered for a card in doubt."""


def calibrate_routes(session: Session, cameras: CameraChoice) -> APIRouter:
    """Every post but `leave` answers with the state of the page."""
    router, drafts, teaching = APIRouter(), DraftStore(), Teaching(session)

    def naming() -> dict[str, Any]:
        return {"stage": "name", "decks": deck_names(), "drafts": drafts.ids(), "unfinished": drafts.unfinished()}

    def edit(draft_id: str, change: Callable[[Draft], object] = lambda draft: None) -> dict[str, Any]:
        with drafts.editing(draft_id) as draft:
            change(draft)
            return _state(draft)

    @router.get("/calibrate")
    def calibrate_page(request: Request) -> Response:
        return page(request, "calibrate.html")

    @router.post("/api/calibrate/look")
    def look(camera: Flag, draft: str = "") -> dict[str, Any]:
        """`camera` says whether to take cards from it."""
        teaching.hold()
        if not draft:
            return naming()
        try:
            return edit(draft, teaching.look) if camera else edit(draft)
        except BadInputError as error:
            return naming() | {"lost": str(error)}

    @router.post("/api/calibrate/leave")
    def leave() -> bool:
        teaching.release()
        return True

    @router.post("/api/calibrate/start")
    def start(name: Text, add: Flag = True) -> dict[str, Any]:
        draft = drafts.start(name.strip(), add)
        with suppress(BadInputError):  # Photos need no camera.
            session.ask(cameras.turn_on).result()
        return edit(draft)

    @router.post("/api/calibrate/photo")
    async def photo(request: Request, draft: str, name: Annotated[str, Query(max_length=255)]) -> dict[str, Any]:
        data = await request.body()
        return await run_in_threadpool(edit, draft, lambda open_draft: open_draft.take_photo(data, name))

    @router.post("/api/calibrate/answer")
    def answer(id: Text, draft: str, card: Annotated[str | None, Body()] = None) -> dict[str, Any]:
        """With no `card` it is left out."""
        return edit(draft, lambda open_draft: open_draft.answer(id, card))

    @router.post("/api/calibrate/put-back")
    def put_back(id: Text, draft: str) -> dict[str, Any]:
        return edit(draft, lambda open_draft: open_draft.put_back(id))

    @router.post("/api/calibrate/learn")
    def learn(draft: str) -> dict[str, Any]:
        return edit(draft, teaching.learn)

    @router.post("/api/calibrate/more")
    def more(draft: str) -> dict[str, Any]:
        return edit(draft, Draft.go_on)

    @router.post("/api/calibrate/play")
    def play(draft: str) -> dict[str, Any]:
        edit(draft, teaching.play_with)
        return discard(draft)

    @router.post("/api/calibrate/discard")
    def discard(draft: str) -> dict[str, Any]:
        drafts.discard(draft)
        return naming()

    @router.get("/api/calibrate/camera")
    def camera_picture() -> Response:
        """All of the picture, which is only shown while the game is held: in play it would give hands away."""
        frame = session.frame
        return jpeg_response(jpeg(at_most(frame.picture, OVERVIEW_WIDTH)) if frame and teaching.holds else None)

    @router.get("/api/calibrate/pictures/{key}")
    def picture(key: str, draft: str) -> Response:
        found = drafts.picture(draft, key)
        return jpeg_response(None if found is None else jpeg(card_only(found)))

    return router


def _state(draft: Draft) -> dict[str, Any]:
    calibration, outcome = draft.calibration, draft.outcome
    named = [(find.code, find.key) for find in calibration.finds if find.sure and find.code]
    sheet: dict[str, list[dict[str, Any]]] = {}
    for code, key in reversed(named):
        sheet.setdefault(code, []).append({"id": key, "stored": False})
    taken = set(sheet) - {"JOKER"}
    for card in calibration.stored:
        sheet.setdefault(card.code, []).append({"id": digest(card.jpeg), "stored": True})
    return {
        "stage": "play" if outcome else "show",
        "id": draft.id,
        "name": calibration.name,
        "sheet": sheet,
        "doubts": [
            {"id": find.key, "guesses": find.guesses(taken)[:GUESSES], "disputed": find.disputed}
            for find in calibration.doubts
        ],
        "left_out": [find.key for find in calibration.finds if find.left_out],
        "missing": missing_from(sheet),
        "doubled": calibration.doubled,
        "warnings": list(map(str, calibration.warnings)),
        "can_learn": bool(named),
        "upload_limit": UPLOAD_LIMIT,
        "learned": outcome
        and asdict(outcome.trial) | {"letters": outcome.deck.lessons.letters, "unknown": outcome.unknown_ranks},
    }
