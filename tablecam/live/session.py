"""A sitting at the table: the loop on the main thread that takes frames from a source and wishes from the pages."""

import json
import queue
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from tablecam.capture.camera import Camera, CameraName
from tablecam.capture.choose import open_source, usual_source
from tablecam.capture.frame import Frame
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.decks.shelf import has_deck, lost_deck
from tablecam.errors import BadInputError
from tablecam.live.broadcast import Broadcast
from tablecam.live.cameras import NoCamera
from tablecam.live.game import Game
from tablecam.live.state import game_json
from tablecam.record.log import Record
from tablecam.referee.calls import Call, Correction
from tablecam.referee.words import Names
from tablecam.rules.seats import Seat
from tablecam.settings import Settings, save_settings

T = TypeVar("T")

WAIT = 0.05
"""Seconds to wait for a frame before turning to the pages' wishes."""
REFRESH = 0.25
"""Seconds between looks at what changes without a call, such as the camera check."""
RELOAD = 3.0
"""Seconds for which a page may be away and still count as open."""


class Audience(Protocol):
    def call(self, call: Call, names: Names) -> None: ...

    def warning(self, words: str) -> None: ...

    def result(self, game: Game) -> None: ...

    def new_game(self) -> None: ...


@dataclass(frozen=True)
class Options:
    video: bool = True
    demo: bool = False
    """Nothing is recorded or remembered."""
    linger: bool = True
    """When a file ends, stay for as long as a page is open."""


class Session:
    """Other threads may read its attributes. Whatever changes it, they must `ask` for."""

    def __init__(
        self, source: Source, settings: Settings, audience: Audience, options: Options, earlier: Record | None = None
    ) -> None:
        self.source = source
        self.options = options
        self.broadcast = Broadcast()
        self.frame: Frame | None = None
        """The camera's newest, also during a pause."""
        self.paused = False
        self.stopping = False
        """Set it to end `run`. That is safe in a signal handler."""
        self._audience = audience
        self._wishes: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._id = uuid.uuid4().hex
        self._earlier_matches: Counter[Seat] = Counter()
        self._warning: str | None = None
        self._published = 0.0
        self._ended = False
        self.game = Game(settings, audience.call, earlier)
        if earlier:
            self.game.resume(earlier, source, options.video)
        else:
            self._record(options.video)
        self._publish()

    def run(self, page_wait: float = 0.0) -> None:
        """Begin when a page is open, or after `page_wait` seconds."""
        deadline = time.monotonic() + page_wait
        while self.broadcast.unwatched_for() and time.monotonic() < deadline and not self.stopping:
            time.sleep(WAIT)
        while not self.stopping:
            self._grant_wishes()
            if self._ended and not (self.options.linger and self.broadcast.unwatched_for() < RELOAD):
                break
            if self._ended or (self.paused and isinstance(self.source, Playback)):
                time.sleep(WAIT)
            else:
                self._watch()
            if time.monotonic() - self._published > REFRESH:
                self._publish()

    def close(self) -> None:
        self.stopping = True
        try:
            self._end()
        finally:
            # A file that has ended is there to be reviewed, so a copy in which no game was found is of no use.
            self.game.close(keep=self.game.begun or not self.source.ended)
            self.source.close()
            self._publish()
            self.broadcast.close()
            while not self._wishes.empty():
                self._wishes.get()[1].set_exception(BadInputError("tablecam has stopped."))

    def ask(self, wish: Callable[[], T]) -> "Future[T]":
        """Have `wish` carried out on the main thread, between two frames."""
        future: Future[T] = Future()
        if self.stopping:
            raise BadInputError("tablecam has stopped.")
        self._wishes.put((wish, future))
        return future

    def pause(self, paused: bool) -> None:
        if isinstance(self.source, Playback):
            self.source.hold()
        elif self.paused and not paused:
            self.game.look_afresh()
        self.paused = paused

    def wake(self) -> None:
        """Turn on last time's camera, or else the first, unless one is on or there is none."""
        if isinstance(self.source, NoCamera):
            try:
                wanted = usual_source(self.game.settings.camera)
            except BadInputError:
                return
            self._look_through(open_source(wanted))

    def use(self, source: Source, remembered: str) -> None:
        """Go on with the match through another camera."""
        self._look_through(source)
        self.change(replace(self.game.settings, camera=remembered))

    def _look_through(self, source: Source) -> None:
        first = isinstance(self.source, NoCamera)
        self.source.close()
        self.source, self.frame, self.paused, self._ended = source, None, False, False
        self.game.look_afresh(moved=True)
        if first:
            self._record(self.game.recorder.wanted)

    def is_using(self, camera: CameraName) -> bool:
        return isinstance(self.source, Camera) and self.source.camera.index == camera.index

    def change(self, settings: Settings) -> None:
        """Other rules mean a new game. The settings are remembered."""
        before = self.game.settings
        if (settings.house, settings.find_out) != (before.house, before.find_out):
            self.new_game(settings)
        else:
            self.game.change(settings)
        self._remember(before)

    def correct(self, correction: Correction) -> None:
        """A house rule that it turns on, or that an undo turns off again, is remembered too."""
        before = self.game.settings
        self.game.correct(correction)
        self._remember(before)

    def new_game(self, settings: Settings) -> None:
        """A file starts again from its beginning."""
        old, new = self.game, Game(settings, self._audience.call)
        source = Playback(self.source.video.path) if isinstance(self.source, Playback) else self.source
        same_video = source is self.source and old.recorder.folder is not None and not old.under_way
        if old.under_way:
            self._end()
        if not same_video:
            old.close(keep=old.under_way)
        self._audience.new_game()
        if source is self.source:
            self._earlier_matches.update(old.referee.score.matches_won)
        else:
            self.source.close()
        self.game, self.source, self.paused, self._ended = new, source, False, False
        self._id = uuid.uuid4().hex
        if same_video:
            new.take_over(old, source)
        else:
            self._record(old.recorder.wanted)
        if old.marks != new.marks and old.settings.house.players == settings.house.players:
            new.mark(old.marks)

    def _remember(self, before: Settings) -> None:
        if not self.options.demo:
            try:
                save_settings(self.game.settings, before)
            except BadInputError as error:
                self._audience.warning(f"The settings are not remembered. {error}")

    def _record(self, video: bool) -> None:
        if isinstance(self.source, NoCamera):
            self.game.recorder.switch(video)
        elif not self.options.demo:
            self.game.recorder.begin(self.game.settings, self.source.name, video)

    def _watch(self) -> None:
        if frame := self.source.read(WAIT):
            self.frame = frame
            if not self.paused:
                if self.game.see(frame):
                    self._publish()
                self.game.keep()
        elif self.source.ended:
            self._end()
            self._publish()
        elif not self.paused and self.game.miss(self.source.now()):
            self._publish()

    def _end(self) -> None:
        if not self._ended:
            self._ended = True
            self.game.finish()
            self._audience.result(self.game)

    def _grant_wishes(self) -> None:
        while not self._wishes.empty():
            wish, future = self._wishes.get()
            if future.set_running_or_notify_cancel():
                try:
                    self._drop_deleted_deck()
                    future.set_result(wish())
                except Exception as error:  # It is raised again in the request that asked. The game goes on.
                    future.set_exception(error)
                self._publish()

    def _drop_deleted_deck(self) -> None:
        """Another tablecam may have deleted it, and most wishes load it again."""
        if (deck := self.game.settings.deck) and not has_deck(deck):
            self.game.change(replace(self.game.settings, deck=None))
            self._audience.warning(lost_deck(deck))

    def _publish(self) -> None:
        self._published = time.monotonic()
        if (warning := self.game.recorder.warning) and warning != self._warning:
            self._audience.warning(warning)
        self._warning = warning
        state = game_json(self.game, self._earlier_matches) | {
            "id": self._id,
            "source": {"name": self.source.name, "kind": type(self.source).__name__.lower()},
            "demo": self.options.demo,
            "paused": self.paused,
            "ended": self._ended,
            "stopped": self.stopping,
            "warning": warning,
        }
        self.broadcast.publish(json.dumps(state, separators=(",", ":")))
