"""One record, open to be watched and put right, with its referee and its video. Any thread may call it."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from tablecam.calls.schema import Correction
from tablecam.capture.video import Video
from tablecam.decks.catalog import without_lost_deck
from tablecam.media.exports.playable import playable, ready
from tablecam.media.video_gaps import refuse_unfilmed
from tablecam.record.game import RecordedGame
from tablecam.record.lines import LogBuffer
from tablecam.record.log import LOG, Record
from tablecam.record.persons import with_different_players
from tablecam.record.scorekeeper import Scorekeeper
from tablecam.record.writer import Log
from tablecam.results.scoresheet import Length
from tablecam.reviewing import second_pass
from tablecam.reviewing.marking import Marking, marking
from tablecam.reviewing.video_pass import VideoPass
from tablecam.rules.seats import Seat
from tablecam.storage.home import writing
from tablecam.table.view import Marks
from tablecam.words.errors import BadInputError
from tablecam.words.language import Message


@dataclass(frozen=True)
class Work:
    """A copy for the browser, or a new pass of the referee."""

    kind: Literal["copy", "pass"]
    done: float = 0.0


class ClosedError(Exception):
    """Ends the work of an editor that is closed."""


class RecordEditor:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.work: Work | None = None
        self._lock = threading.RLock()
        self._closed = False
        self._worker: threading.Thread | None = None
        self._news: Message | None = None
        self._film: tuple[Path, Path | None] | None = None
        """The video that was looked at last, and what a browser can play of it."""
        self._seen: tuple[int, int] | None = None
        """The state of the log that the record and the referee are up to date with."""
        self._load()

    @property
    def game(self) -> RecordedGame:
        """As the record now stands, whoever has written to it."""
        with self._lock:
            self._catch_up()
            return RecordedGame.of(self._record)

    @property
    def reviewed(self) -> str | None:
        """The name of the video, if the record was made from one."""
        return None if self._record.live else self._record.source

    def standing(self) -> tuple[RecordedGame, Path | None, Work | None]:
        """The game, its film and the work on them, all as of one moment."""
        with self._lock:
            return self.game, self.film(), self.work

    def film(self) -> Path | None:
        """The video as a browser can play it. If that takes a copy, the copy is begun, and there is none yet."""
        with self._lock:
            if (video := self._record.video) is None:
                return None
            if not (self._film and self._film[0] == video) and not self.work:
                self._film = video, None
                damaged = any(note.tells_of_damage for note in self._record.notes)
                try:
                    self._film = video, ready(video, self.folder, damaged)
                except BadInputError as error:
                    # A game that has only just begun has nothing in its video yet.
                    self._news, self._film = error.message, None
                    return None
                if not self._film[1]:
                    self._start("copy", lambda: self._copy(video, damaged))
            return self._film[1] if self._film else None

    def take_news(self) -> str | None:
        """How the latest work ended. It is told once."""
        news, self._news = self._news, None
        return str(news) if news else None

    def prepare(self) -> None:
        """Brings back the referee. That can take seconds, so it is best asked for ahead of the first correction."""
        with self._lock:
            self._keeper.replay  # noqa: B018

    def correct(self, correction: Correction, revising: bool = False) -> None:
        with self._lock:
            shown = self._time_of(correction.id)
            with self._changing() as keeper:
                if shown != self._time_of(correction.id):
                    raise BadInputError("Another tablecam has changed that call. Reload the page.")
                keeper.correct(correction, revising)

    def rename(self, t: float, names: Mapping[Seat, str]) -> None:
        """Puts right who played the match at `t`. Each is named by the seat in which they ended it."""
        with self._changing() as keeper:
            sheet = with_different_players(keeper.results.sheet, keeper.results.renamed(t, names))
            keeper.change(sheet, self._record.end)

    def set_length(self, best_of: int | None) -> None:
        """Of every match in the game. None is the usual length, which for a recording is its own."""
        with self._changing() as keeper:
            length = Length(best_of, open_ended=not (best_of or self._record.live))
            keeper.change(keeper.results.with_length(length), self._record.end)

    def mark(self, asked: Marks, t: float = 0.0) -> None:
        """`asked.seats` has each player's new seat, in the order of `game.seats`. What is empty stays as it was."""
        with self._lock:
            self._refuse_during_a_pass()
            game = self.game
            marked = marking(game, self._record.marks, asked, t)
            if marked.marks is None:
                with self._changing() as keeper:
                    keeper.change(marked.sheet, self._record.end)
                return
            if game.video is None:
                raise BadInputError("This record has no video, so its piles and seats cannot be found again.")
            if self.work:
                raise BadInputError("The video is still being copied. Wait until that is done.")
            with self._changing():  # It refuses a game that is still being played.
                refuse_unfilmed(self._record)
            video, record = game.video, replace(self._record)
            self._start("pass", lambda: self._pass(record, video, marked))

    def close(self) -> None:
        self._closed = True
        if self._worker:
            self._worker.join()

    def _load(self) -> None:
        seen = self._log_state()
        self._record = Record.open(self.folder)
        self._keeper, self._seen = Scorekeeper.of(LogBuffer(), self._record), seen

    def _catch_up(self) -> None:
        if self._seen != self._log_state():
            self._load()

    @contextmanager
    def _changing(self) -> Iterator[Scorekeeper]:
        """What the scorekeeper does is written to the record at once, or not at all."""
        with self._lock:
            self._refuse_during_a_pass()
            with writing(self.folder), Log(self.folder) as log:
                self._catch_up()
                self._keeper.log = draft = LogBuffer()
                try:
                    yield self._keeper
                    log.append(draft.lines)
                except BaseException:
                    if draft.lines:
                        self._seen = None  # The scorekeeper is ahead of the record.
                    raise
                for line in draft.lines:
                    self._record.take(line)
                self._seen = self._log_state()

    def _log_state(self) -> tuple[int, int]:
        with suppress(OSError):
            status = (self.folder / LOG).stat()
            return status.st_size, status.st_mtime_ns
        return 0, 0

    def _time_of(self, call_id: int | None) -> float | None:
        return next((call.t for call in self._record.calls if call.id == call_id), None)

    def _refuse_during_a_pass(self) -> None:
        if self.work and self.work.kind == "pass":
            raise BadInputError("The video is being refereed again. Wait until that is done.")

    def _start(self, kind: Literal["copy", "pass"], work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            except BadInputError as error:
                self._news = Message("Nothing was changed.").adding(error.message)
            except ClosedError:
                pass
            finally:
                with self._lock:
                    self.work = None

        self.work = Work(kind)
        self._worker = threading.Thread(target=run, name=kind)
        self._worker.start()

    def _advance(self, share: float) -> None:
        if self._closed:
            raise ClosedError
        self.work = self.work and replace(self.work, done=min(1.0, share))

    def _copy(self, video: Path, damaged: bool) -> None:
        self._film = video, playable(video, self.folder, damaged, self._advance)

    def _pass(self, record: Record, path: Path, marked: Marking) -> None:
        settings, notes = without_lost_deck(marked.settings)
        with Video(path) as video:
            video_pass = VideoPass(video, settings, marked.marks, marked.sheet)
            for _calls in video_pass:
                self._advance(video_pass.t / max(self._record.end, 1))
        with self._lock:
            lost = second_pass.adopt(record, video_pass)[1]
            self._load()
            self._news = second_pass.news(lost).adding(*notes)
