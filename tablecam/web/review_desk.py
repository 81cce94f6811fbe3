"""What `review --open` works on: one record, its referee and its video. Any thread may call it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tablecam.capture.video import Video, tells_of_damage
from tablecam.decks.shelf import has_deck, lost_deck
from tablecam.errors import BadInputError
from tablecam.home import writing
from tablecam.record.exports.playable import playable
from tablecam.record.game import Game
from tablecam.record.log import LOG, Log, Record
from tablecam.record.replay import Replay
from tablecam.record.report.moments import Moment, find_moments
from tablecam.record.report.page import disputed, report_body
from tablecam.record.shown import call_json, view_json
from tablecam.record.unfilmed import refuse_unfilmed
from tablecam.referee.calls import Correction
from tablecam.reviewing import second_pass
from tablecam.reviewing.viewing import Viewing
from tablecam.settings import Settings
from tablecam.table.view import Marks


class Desk:
    def __init__(self, record: Record, done: Callable[[float], None] = lambda share: None) -> None:
        """`done` follows the making of a copy, for a video that browsers cannot play."""
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._worker: threading.Thread | None = None
        self._progress: float | None = None
        self._news: str | None = None
        self._moments: dict[tuple[float, int | None], Moment] = {}
        self._record = record
        self._seen: tuple[int, int] | None = None
        """The state of the log that the record and the referee are up to date with."""
        self._load()
        self._film: Path | None = None
        if video := record.video:
            damaged = any(map(tells_of_damage, record.notes))
            try:
                self._film = playable(video, record.folder, damaged, done)
            except BadInputError as error:
                self._news = str(error)

    @property
    def game(self) -> Game:
        """Its video is checked each time, since another file may take its place while the page is open."""
        return replace(self._game, video=self._record.video)

    @property
    def film(self) -> Path | None:
        """The video as a browser can play it."""
        return self._film if self._record.video else None

    @property
    def progress(self) -> float | None:
        """The share of a new pass that is done, while there is one."""
        return self._progress

    def state(self) -> dict[str, Any]:
        with self._lock:
            game, news, self._news = self.game, self._news, None
            return {
                "title": game.title,
                "report": report_body(replace(game, video=self.film), self._stills()),
                "calls": [call_json(call, game.names) for call in game.calls],
                "views": [[since, view_json(view)] for since, view in game.views if view.piles],
                "table": {
                    "players": [{"seat": seat, "name": game.name(seat)} for seat in game.seats],
                    "piles": game.piles,
                    "jokers": any(house.jokers for _, house in game.played),
                },
                "video": self.film is not None,
                "corrections": len(self._record.corrections),
                "progress": self._progress,
                "news": news,
            }

    def correct(self, correction: Correction) -> None:
        with self._lock:
            self._refuse_while_working()
            shown = self._time_of(correction.id)
            with self._log() as log:
                if shown != self._time_of(correction.id):
                    raise BadInputError("Another tablecam has changed that call. Reload the page.")
                calls = self._replay.correct(correction)
                self._seen = None  # Should the writing fail, the referee is ahead of the record.
                for line in log.correction(correction, calls):
                    self._record.take(line)
            self._game = Game.of(self._record, self._replay.referee.score)

    def mark(self, asked: Marks) -> None:
        """`asked.seats` has each player's new seat, in the order of the page. What is empty stays as it was."""
        with self._lock:
            self._refuse_while_working()
            game, earlier = self.game, self._record.marks
            if len(asked.seats) not in (0, len(game.seats)) or len(asked.piles) not in (0, game.piles):
                raise BadInputError(f"This game has {len(game.seats)} players and {game.piles} centre piles.")
            seats = asked.seats or game.seats
            names = {new: game.names[old] for old, new in zip(game.seats, seats, strict=True) if old in game.names}
            settings = replace(game.settings, names=names, unseated=())
            moved = set(seats) != set(game.seats)
            if asked.piles or moved:
                self._start_pass(settings, Marks(asked.piles or earlier.piles, asked.seats if moved else earlier.seats))
            else:
                with self._log() as log:
                    log.settings(settings)
                self._record.settings, self._game = settings, replace(self._game, settings=settings)

    def close(self) -> None:
        self._closing.set()
        if self._worker:
            self._worker.join()

    def _load(self) -> None:
        """The video may lie elsewhere than the log says. The replay is done now, so that no correction waits for it."""
        with writing(self._record.folder):
            seen = self._log_state()
        self._record = replace(Record.open(self._record.folder), reviewed=self._record.reviewed)
        self._game = Game.of(self._record)
        self._replay: Replay = Replay.of(self._record)
        self._seen = seen

    @contextmanager
    def _log(self) -> Iterator[Log]:
        """The record is read again only if somebody else has written to it."""
        with writing(self._record.folder), Log(self._record.folder) as log:
            if self._seen != self._log_state():
                self._load()
            yield log
            self._seen = self._log_state()

    def _log_state(self) -> tuple[int, int]:
        status = (self._record.folder / LOG).stat()
        return status.st_size, status.st_mtime_ns

    def _time_of(self, call_id: int | None) -> float | None:
        return next((call.t for call in self._game.calls if call.id == call_id), None)

    def _stills(self) -> dict[int, Moment]:
        calls = disputed(self.game)
        missing = [call for call in calls if (call.t, call.pile) not in self._moments]
        found = find_moments(self.game, missing, replay=False)
        self._moments |= {(call.t, call.pile): found[call.id] for call in missing}
        return {call.id: self._moments[call.t, call.pile] for call in calls}

    def _refuse_while_working(self) -> None:
        if self._progress is not None:
            raise BadInputError("The video is being refereed again. Wait until that is done.")

    def _start_pass(self, settings: Settings, marks: Marks) -> None:
        if (video := self._record.video) is None:
            raise BadInputError("This record has no video, so its piles and seats cannot be found again.")
        refuse_unfilmed(self._record, "its piles and seats cannot be found again")
        self._progress = 0.0
        self._worker = threading.Thread(target=self._pass, args=(video, settings, marks), name="new pass")
        self._worker.start()

    def _pass(self, path: Path, settings: Settings, marks: Marks) -> None:
        notes = []
        try:
            if settings.deck and not has_deck(settings.deck):
                notes.append(lost_deck(settings.deck))
                settings = replace(settings, deck=None)
            with Video(path) as video:
                viewing = Viewing(video, settings, marks)
                for _ in viewing:
                    if self._closing.is_set():
                        return
                    self._progress = min(1.0, viewing.t / max(self._game.duration, 1))
            with self._lock:
                _, lost = second_pass.adopt(self._record, viewing)
                self._moments.clear()
                self._load()
                self._news = " ".join([second_pass.news(lost), *notes])
        except BadInputError as error:
            self._news = f"Nothing was changed. {error}"
        finally:
            self._progress = None
