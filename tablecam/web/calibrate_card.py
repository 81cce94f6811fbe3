"""Adding a card that was corrected during a game to the deck."""

import threading
from dataclasses import replace
from typing import Any

from fastapi import APIRouter

from tablecam.capture.photo import decode_photo
from tablecam.decks.catalog import deck_names
from tablecam.decks.specimen import Specimen, card_only, upright
from tablecam.decks.store import CODES, add_specimens
from tablecam.live.game import LiveGame
from tablecam.live.session import Session
from tablecam.media.crop import jpeg
from tablecam.media.evidence import stills
from tablecam.picture import Picture
from tablecam.record.stills import pictures
from tablecam.vision.detection import outlines_at_any_size
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting
from tablecam.web.bodies import Text
from tablecam.web.server import data_url
from tablecam.words.errors import BadInputError
from tablecam.words.language import N_, Message, _

NEW_DECK = N_("my-deck")
ON_THE_PILE = 0.4
"""How far a top card may lie from its pile's place, in heights of the picture of the piles."""
LEAST_CLEARNESS = 0.3
"""The least probability that an outline is a card, uncovered and with no finger on it, for it to be offered."""
NEVER_IN_VIEW = Message(
    "That card was never in clear view, so it cannot be added. Show it on the page that teaches a deck."
)


def corrected_card_routes(session: Session) -> APIRouter:
    """People first see the picture that would be learned, since a later card or a hand may have been in the way."""
    router, lock = APIRouter(), threading.Lock()
    offered: dict[int, Picture] = {}

    @router.get("/api/calibrate/calls/{call_id}")
    def offer(call_id: int) -> dict[str, Any]:
        picture = _top_card(*session.ask(lambda: _piles_after(session.game, call_id)).result())
        with lock:
            offered.clear()
            offered[call_id] = picture
        deck = session.game.settings.deck
        return {"picture": data_url(jpeg(card_only(picture))), "deck": deck or _unused_name(), "new": not deck}

    @router.post("/api/calibrate/calls/{call_id}")
    def add(call_id: int, card: Text) -> str:
        """Answers with the deck's name."""
        with lock:
            if card not in CODES or call_id not in offered:
                raise BadInputError("That card is no longer on offer. Open its call again.")
            name = session.game.settings.deck or _unused_name()
            add_specimens(name, [Specimen(card, offered.pop(call_id))])
            session.ask(lambda: use(name)).result()
        return name

    def use(name: str) -> None:
        if session.game.settings.deck == name:
            session.game.look_afresh()
        else:
            session.change(replace(session.game.settings, deck=name))

    return router


def _unused_name() -> str:
    known = {name.lower() for name in deck_names()}
    names = [_(NEW_DECK), *(f"{_(NEW_DECK)}-{number}" for number in range(2, len(known) + 2))]
    return next(name for name in names if name not in known)


def _piles_after(game: LiveGame, call_id: int) -> tuple[bytes, float]:
    """The clearest picture of the piles after a call, and how far along their row its pile is, from 0 to 1."""
    calls = game.referee.calls
    call = next((call for call in calls if call.id == call_id), None)
    if call is None or call.pile is None:
        raise BadInputError("That call has been withdrawn, or laid no card.")
    piles = len(game.view.piles) or game.house.piles
    along = call.pile / max(1, piles - 1)
    if shots := game.evidence.shots(call):
        return stills(call, shots, calls)[1].jpeg, along
    if (folder := game.recorder.folder) and (kept := pictures(folder, call_id)[1]):
        return kept.read_bytes(), along
    raise BadInputError(NEVER_IN_VIEW)


def _top_card(piles: bytes, along: float) -> Picture:
    picture, reader = decode_photo(piles, _("The picture of the piles")), Reader()
    height, width = picture.shape[:2]
    place = height / 2 + along * (width - height)  # The row has the same margin all round.
    clearness: dict[Sighting, float] = {}
    for outline in outlines_at_any_size(reader, picture):
        seen = reader.examine(picture, outline.quad)
        if abs(seen.centre[0] - place) < ON_THE_PILE * height and seen.height > height / 2:
            clearness[seen] = outline.score * (1 - seen.covered) * (1 - seen.fingers)
    if max(clearness.values(), default=0) < LEAST_CLEARNESS:
        raise BadInputError(NEVER_IN_VIEW)
    return upright(picture, max(clearness, key=clearness.__getitem__))
