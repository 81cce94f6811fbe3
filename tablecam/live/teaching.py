"""A session's part in teaching a deck: it lends its camera, holds the game meanwhile, and then uses the deck."""

import threading
from dataclasses import replace

from tablecam.capture.frame import Frame
from tablecam.decks.drafts import Draft
from tablecam.live.session import Session
from tablecam.table.landings import LandingWatcher
from tablecam.words.errors import BadInputError
from tablecam.words.language import _


class Teaching:
    """Any thread but the main one may use it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._open = False
        self._holding = False
        """Whether it was the teaching that paused the game."""
        self._watching: tuple[Draft, LandingWatcher, Frame] | None = None

    @property
    def holds(self) -> bool:
        """Whether cards are being laid out, and the referee is kept from them."""
        return self._open and self._session.paused

    def hold(self) -> None:
        """Keep the referee from the cards that are being laid out."""
        session = self._session
        with self._lock:
            self._open = True
            if not session.paused:
                session.ask(lambda: session.pause(True)).result()
                self._holding = True

    def release(self) -> None:
        session = self._session
        with self._lock:
            self._open = False
            if self._holding:
                self._holding = False
                session.ask(lambda: session.pause(False)).result()

    def look(self, draft: Draft) -> None:
        """Take in the cards that have come to rest under the camera."""
        with self._lock:
            frame, (watched, watcher, last) = self._session.frame, self._watching or (None, None, None)
            if frame is None or draft.outcome or (watched is draft and frame is last):
                return
            if not (watched is draft and watcher and last and frame.t > last.t):  # Another camera has another clock.
                watcher = LandingWatcher(draft.calibration.reader, every_card=True)
            self._watching = draft, watcher, frame
            for landing in watcher.watch(frame):
                draft.calibration.add_card(frame.picture, landing.quad, _("the camera"))

    def learn(self, draft: Draft) -> None:
        def use_if_chosen() -> None:
            if self._session.game.settings.deck == draft.calibration.name:
                self._session.game.look_afresh()

        draft.learn()
        self._session.ask(use_if_chosen).result()

    def play_with(self, draft: Draft) -> None:
        def choose() -> None:
            session.leave_demo()
            session.change(replace(session.game.settings, deck=draft.calibration.name))

        session = self._session
        if not draft.outcome:
            raise BadInputError("The deck has not been learned yet.")
        session.ask(choose).result()
