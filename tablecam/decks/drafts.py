"""Calibrations that are under way, one for each deck. Each is saved as it changes, so a restart loses nothing."""

import hashlib
import re
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from tablecam.capture.photo import decode_photo
from tablecam.decks.calibration import Calibration, CalibrationResult, DeckGoneError
from tablecam.decks.catalog import new_deck_path
from tablecam.decks.draft_file import read_draft, write_draft
from tablecam.decks.found_cards import FoundCard
from tablecam.decks.names import card_named
from tablecam.decks.specimen import digest
from tablecam.decks.store import CODES
from tablecam.picture import Picture
from tablecam.storage.home import home
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message

UNSAVED = Message("These cards cannot be saved for later. Learn the deck before you quit, and check the disk.")


@dataclass(eq=False)
class Draft:
    id: str
    calibration: Calibration
    outcome: CalibrationResult | None = None
    """Of the last learning, until people go on showing cards."""
    _photos: set[tuple[str, bytes]] = field(default_factory=set)
    """Those taken so far. After a reload the page sends the one that was under way again."""

    def take_photo(self, data: bytes, name: str) -> None:
        if (photo := (name, hashlib.sha256(data).digest())) not in self._photos:
            self._open().add_photo(decode_photo(data, name), name, card_named(PurePath(name).stem))
            self._photos.add(photo)

    def answer(self, key: str, code: str | None) -> None:
        self._open().answer(self._find(key if code in (*CODES, None) else None), code)

    def put_back(self, key: str) -> None:
        self._open().put_back(self._find(key))

    def learn(self) -> None:
        self.outcome = self._open().finish()

    def go_on(self) -> None:
        self.outcome = None

    def follow_deck(self) -> None:
        if self.calibration.follow_deck():
            self.outcome, self._photos = None, set()

    def _find(self, key: str | None) -> FoundCard:
        for find in self.calibration.finds:
            if find.key == key:
                return find
        raise BadInputError("There is no such card. Reload the page, and try again.")

    def _open(self) -> Calibration:
        if self.outcome:
            raise _ended()
        return self.calibration


class DraftStore:
    """Any thread may use it. A draft follows its deck through a new name, and ends when the deck is deleted."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._loaded: dict[str, Draft] = {}

    def start(self, name: str, add: bool) -> str:
        """The id of this deck's draft, which is begun if it has none. Without `add`, it replaces the stored cards."""
        with self._lock:
            name = new_deck_path(name).stem
            if draft := next((each for each in self._all() if each.calibration.name == name), None):
                draft.calibration.choose(add)
            else:
                draft = Draft(uuid.uuid4().hex, Calibration(name, add))
                self._loaded[draft.id] = draft
            draft.go_on()
            self._save(draft)
            return draft.id

    def ids(self) -> list[str]:
        with self._lock:
            return [draft.id for draft in self._all()]

    def unfinished(self) -> dict[str, str]:
        """The deck's name for the id of each draft that holds cards which are not learned yet."""
        with self._lock:
            return {draft.id: draft.calibration.name for draft in self._all() if draft.calibration.unfinished}

    @contextmanager
    def editing(self, draft_id: str) -> Iterator[Draft]:
        with self._lock:
            draft = self._current(draft_id)
            try:
                yield draft
            finally:
                if draft_id in self._loaded:
                    self._save(draft)

    def picture(self, draft_id: str, key: str) -> Picture | None:
        """Of a find by its key, or of a stored card by its digest."""
        with self._lock:
            calibration = self._current(draft_id).calibration
            shown = {find.key: find.first.picture for find in calibration.finds}
            return (shown | {digest(card.jpeg): card.picture for card in calibration.stored}).get(key)

    def discard(self, draft_id: str) -> None:
        with self._lock:
            self._loaded.pop(draft_id, None)
            shutil.rmtree(_folder(draft_id), ignore_errors=True)

    def _all(self) -> list[Draft]:
        drafts = []
        for draft_id in sorted({*self._loaded, *(path.name for path in (home() / "drafts").glob("*"))}):
            with suppress(BadInputError):
                drafts.append(self._current(draft_id))
        return drafts

    def _current(self, draft_id: str) -> Draft:
        try:
            if draft_id not in self._loaded:
                if not (calibration := read_draft(_folder(draft_id))):
                    raise _ended()
                self._loaded[draft_id] = Draft(draft_id, calibration)
            self._loaded[draft_id].follow_deck()
        except DeckGoneError:
            self.discard(draft_id)
            raise
        return self._loaded[draft_id]

    def _save(self, draft: Draft) -> None:
        warnings = draft.calibration.warnings
        warnings[:] = [warning for warning in warnings if warning is not UNSAVED]
        try:
            write_draft(_folder(draft.id), draft.calibration)
        except BadInputError:
            warnings.append(UNSAVED)


def _folder(draft_id: str) -> Path:
    if not re.fullmatch("[0-9a-f]{32}", draft_id):
        raise _ended()
    return home() / "drafts" / draft_id


def _ended() -> BadInputError:
    return BadInputError("No deck is being taught just now. Reload the page.")
