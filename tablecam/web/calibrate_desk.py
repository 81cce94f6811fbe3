"""The calibration that the page is working on. It outlives a reload, and holds the game still meanwhile."""

import hashlib
import threading
import uuid
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import count
from pathlib import PurePath
from typing import Any

from tablecam.capture.frame import Frame
from tablecam.capture.photo import decode_photo
from tablecam.decks.calibration import Calibration, Outcome
from tablecam.decks.finds import Find
from tablecam.decks.names import card_named
from tablecam.decks.shelf import deck_names
from tablecam.decks.specimen import Specimen, card_only
from tablecam.decks.store import CODES, missing_from
from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.live.session import Session
from tablecam.media.strip import OVERVIEW_WIDTH, at_most, jpeg
from tablecam.picture import Picture
from tablecam.table.landings import LandingWatcher
from tablecam.web.guard import UPLOAD_LIMIT

GUESSES = 3


class CalibrationDesk:
    """Any thread may use it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.RLock()
        self._calibration: Calibration | None = None
        self._outcome: Outcome | None = None
        self._watcher: LandingWatcher | None = None
        self._frame: Frame | None = None
        self._holding = False
        """Whether it was this desk that paused the game."""
        self._counter = count(1)
        self._numbers: dict[Find | Specimen, int] = {}
        """No number is used twice, so a page that is behind cannot name the wrong card."""
        self._id = ""
        self._photos: set[tuple[str, bytes]] = set()
        """Those taken so far. After a reload the page sends the one that was under way again."""

    def start(self, name: str, add: bool) -> None:
        with self._lock:
            calibration = Calibration(name, add)
            self.discard()
            self._calibration, self._id = calibration, uuid.uuid4().hex
        with suppress(BadInputError):  # Photos need no camera.
            self._session.ask(self._session.wake).result()

    def discard(self) -> None:
        with self._lock:
            self._calibration = self._outcome = self._watcher = self._frame = None
            self._numbers, self._photos = {}, set()

    def look(self, camera: bool) -> None:
        """The page is open: keep the referee from the cards that are being laid out, and take in those at rest."""
        session = self._session
        with self._lock:
            if not session.paused:
                session.ask(lambda: session.pause(True)).result()
                self._holding = True
            calibration, frame, last = self._calibration, session.frame, self._frame
            if not (camera and calibration and frame) or self._outcome or frame is last:
                return
            if not (self._watcher and last and frame.t > last.t):  # Another camera has another clock.
                self._watcher = LandingWatcher(calibration.reader, every_card=True)
            self._frame = frame
            for landing in self._watcher.watch(frame):
                calibration.add_card(frame.picture, landing.quad, _("the camera"))

    def leave(self) -> None:
        """The table's page is open again. What has been shown is kept."""
        session = self._session
        with self._lock:
            if self._holding:
                self._holding = False
                session.ask(lambda: session.pause(False)).result()

    def take_photo(self, data: bytes, name: str) -> None:
        picture, code = decode_photo(data, name), card_named(PurePath(name).stem)
        with self._lock:
            calibration, photo = self._open(), (name, hashlib.sha256(data).digest())
            if photo not in self._photos:
                calibration.add_photo(picture, name, code)
                self._photos.add(photo)

    def answer(self, number: int, code: str | None) -> None:
        with self._lock:
            self._open().answer(self._find(number if code in (*CODES, None) else None), code)

    def put_back(self, number: int) -> None:
        with self._lock:
            self._open().put_back(self._find(number))

    def _find(self, number: int | None) -> Find:
        for find in self._open().finds:
            if self._number(find) == number:
                return find
        raise BadInputError(_("There is no such card. Reload the page, and try again."))

    def learn(self) -> None:
        with self._lock:
            self._outcome = self._open().finish()
            self._session.ask(self._use_if_chosen).result()

    def more(self) -> None:
        """Go back from the result, to show more cards."""
        with self._lock:
            self._outcome = None

    def play(self) -> None:
        session = self._session
        with self._lock:
            if not (self._calibration and self._outcome):
                raise BadInputError(_("The deck has not been learned yet."))
            name = self._calibration.name
            session.ask(lambda: session.change(replace(session.game.settings, deck=name))).result()
            self.discard()

    def camera_picture(self) -> bytes | None:
        """All of it, which is only shown while cards are being laid out: in a game it would give hands away."""
        frame, showing = self._session.frame, self._calibration and not self._outcome and self._session.paused
        return jpeg(at_most(frame.picture, OVERVIEW_WIDTH)) if frame and showing else None

    def picture(self, number: int) -> bytes | None:
        card = next((card for card, its in self._numbers.copy().items() if its == number), None)
        return jpeg(card_only(_picture_of(card))) if card else None

    def state(self) -> dict[str, Any]:
        with self._lock:
            calibration, outcome = self._calibration, self._outcome
            if calibration is None:
                return {"stage": "name", "decks": deck_names()}
            named = [find for find in calibration.finds if find.sure]
            sheet = {card.code: {"id": self._number(card), "stored": True} for card in calibration.stored}
            sheet |= {find.code: {"id": self._number(find), "stored": False} for find in named if find.code}
            taken = set(sheet) - {"JOKER"} - {card.code for card in calibration.stored}
            return {
                "stage": "play" if outcome else "show",
                "id": self._id,
                "name": calibration.name,
                "sheet": sheet,
                "doubts": [self._doubt(find, taken) for find in calibration.doubts],
                "left_out": [self._number(find) for find in calibration.finds if find.left_out],
                "missing": missing_from(sheet),
                "doubled": calibration.doubled,
                "warnings": list(map(str, calibration.warnings)),
                "can_learn": bool(named),
                "upload_limit": UPLOAD_LIMIT,
                "learned": outcome
                and asdict(outcome.trial) | {"letters": outcome.deck.lessons.letters, "unknown": outcome.unknown_ranks},
            }

    def _doubt(self, find: Find, taken: set[str]) -> dict[str, Any]:
        return {"id": self._number(find), "guesses": find.guesses(taken)[:GUESSES]}

    def _number(self, card: "Find | Specimen") -> int:
        if card not in self._numbers:
            self._numbers[card] = next(self._counter)
        return self._numbers[card]

    def _open(self) -> Calibration:
        if self._calibration is None or self._outcome:
            raise BadInputError(_("No deck is being taught just now. Reload the page."))
        return self._calibration

    def _use_if_chosen(self) -> None:
        game = self._session.game
        if self._calibration and game.settings.deck == self._calibration.name:
            game.look_afresh()


def _picture_of(card: "Find | Specimen") -> Picture:
    return card.picture if isinstance(card, Specimen) else card.first.picture
