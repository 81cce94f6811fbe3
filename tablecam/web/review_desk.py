"""What `review --open` works on: one record, its referee and its video. Any thread may call it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tablecam.capture.video import Video, tells_of_damage
from tablecam.errors import BadInputError
from tablecam.record import reviewed
from tablecam.record.exports.playable import PLAYABLE, playable
from tablecam.record.game import Game
from tablecam.record.log import Log, Record
from tablecam.record.report.moments import Moment, find_moments
from tablecam.record.report.page import disputed, report_body
from tablecam.record.viewing import Viewing
from tablecam.referee.calls import Correction
from tablecam.settings import Settings
from tablecam.table.view import Marks
from tablecam.web.shapes import call_json, view_json


class Desk:
    def __init__(self, record: Record, done: Callable[[float], None] = lambda share: None) -> None:
        """`done` follows the making of a copy, for a video that browsers cannot play."""
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._worker: threading.Thread | None = None
        self._progress: float | None = None
        self._news: str | None = None
        self._moments: dict[tuple[float, int | None], Moment] = {}
        self._source = record.video
        self._load(record.folder)
        self.film: Path | None = None
        if self._source:
            damaged = any(map(tells_of_damage, record.notes))
            try:
                self.film = playable(self._source, record.folder, damaged, done)
            except BadInputError as error:
                self._news = str(error)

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
                    "jokers": game.settings.house.jokers,
                },
                "video": self.film is not None,
                "corrections": len(self._record.corrections),
                "progress": self._progress,
                "news": news,
            }

    def correct(self, correction: Correction) -> None:
        with self._lock:
            self._refuse_while_working()
            # A referee of its own, so that a correction which cannot be written is not half made.
            calls = self._record.referee().correct(correction)
            with reviewed.writing(self._record.folder), Log(self._record.folder) as log:
                log.correction(correction, calls)
            self._load(self._record.folder)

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
                with reviewed.writing(self._record.folder), Log(self._record.folder) as log:
                    log.settings(settings)
                self._load(self._record.folder)

    def close(self) -> None:
        self._closing.set()
        if self._worker:
            self._worker.join()

    def _load(self, folder: Path) -> None:
        self._record = Record.open(folder)
        self.game = replace(Game.of(self._record), video=self._source)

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
        if self._source is None:
            raise BadInputError("This record has no video, so its piles and seats cannot be found again.")
        self._progress = 0.0
        self._worker = threading.Thread(target=self._pass, args=(self._source, settings, marks), name="new pass")
        self._worker.start()

    def _pass(self, path: Path, settings: Settings, marks: Marks) -> None:
        try:
            with Video(path) as video:
                viewing = Viewing(video, settings, marks)
                for _ in viewing:
                    if self._closing.is_set():
                        return
                    self._progress = min(1.0, viewing.t / max(self.game.duration, 1))
            with self._lock:
                self._adopt(reviewed.keep(viewing))
        except BadInputError as error:
            self._news = f"Nothing was changed. {error}"
        finally:
            self._progress = None

    def _adopt(self, record: Record) -> None:
        """A log is only ever added to, so a new pass is a new record. The old one stays as it was."""
        lost = reviewed.carry_corrections(self._record, record)
        if self.film == self._record.folder / PLAYABLE:
            # Windows will not move a file that is being sent. The next `--open` then makes another copy.
            with suppress(OSError):
                self.film = self.film.rename(record.folder / PLAYABLE)
        self._moments.clear()
        self._load(record.folder)
        self._news = "The video was refereed again."
        if lost:
            self._news += f" Corrections that no longer fit any call were left out: {lost}."
