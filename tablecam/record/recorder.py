"""Keeps a live game's record. Whatever happens to the disk, it warns and lets the game go on."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tablecam.capture.frame import Frame
from tablecam.errors import BadInputError, cause
from tablecam.home import numbered, replacing
from tablecam.language import _
from tablecam.record.footage import AlteredError, Filmed, Footage, mend
from tablecam.record.log import VIDEO, Record, games_folder
from tablecam.record.stills import EVIDENCE, picture_paths
from tablecam.record.writer import Log
from tablecam.settings import Settings


class Recorder:
    """It keeps nothing until `begin` or `resume`."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.video: Path | None = None
        """Where frames go. There is no such file until the first."""
        self.wanted = False
        """Whether the players want a video."""
        self._log: Log | None = None
        self._earlier: Filmed | None = None
        self._footage: Footage | None = None
        self._failure: Exception | None = None
        self._picture_failure: Exception | None = None
        self._resumed = False

    def begin(self, settings: Settings, source: str, video: bool) -> None:
        try:
            self._log = Log.create(settings, source)
        except OSError as error:
            self._failure = error
        else:
            self.folder, self.video = self._log.folder, self._log.folder / VIDEO
        self.switch(video)

    def begin_again(self, settings: Settings, source: str) -> None:
        """Another log around the same video, when the first has called no play."""
        self.write(lambda log: log.begin(datetime.now().astimezone(), settings, source))
        self.switch(self.wanted)
        if self.folder:
            shutil.rmtree(self.folder / EVIDENCE, ignore_errors=True)

    def resume(self, record: Record, video: bool) -> float:
        """Returns the time at which the record left off."""
        self.folder, self._resumed = record.folder, True
        try:
            self._log = Log(record.folder)
        except OSError as error:
            self._failure = error
            return record.end
        for self.video in numbered(record.folder, Path(VIDEO).stem, Path(VIDEO).suffix):
            # One that has been re-encoded, or made read-only, is somebody's work.
            with suppress(AlteredError, OSError):
                self._earlier = mend(self.video)
                break
        self.switch(video)
        return max(record.end, self._earlier.end if self._earlier else 0.0)

    def switch(self, video: bool) -> None:
        self.wanted = video
        self.write(lambda log: log.filming(video))

    @property
    def warning(self) -> str | None:
        if self._failure:
            return _(
                "Recording in {folder} has stopped: {cause}. The refereeing goes on.",
                folder=games_folder(),
                cause=_words(self._failure),
            )
        if self._footage and self._footage.failure:
            return _(
                "The video has stopped: {cause}. The refereeing goes on, and the calls are kept.",
                cause=_words(self._footage.failure),
            )
        if self._picture_failure:
            return _("The pictures have stopped: {cause}. The calls are kept.", cause=_words(self._picture_failure))
        return None

    @property
    def logging(self) -> bool:
        """Whether the log holds all that has happened."""
        return self._log is not None and not self._failure

    @property
    def filming(self) -> bool:
        return self.wanted and self._footage is not None and not (self._failure or self._footage.failure)

    @property
    def filmed(self) -> bool:
        """Whether the record has a video. It is known for certain after `close`."""
        return bool(self.video and self.video.is_file() and self.video.stat().st_size)

    def write(self, entry: Callable[[Log], object]) -> None:
        """After one failure nothing more is written: a log with a hole in it would replay as another game."""
        if self._log and not self._failure:
            try:
                entry(self._log)
            except OSError as error:
                self._failure = error

    def film(self, frame: Frame) -> None:
        if self.wanted and self.video and not self._failure:
            self._footage = self._footage or Footage(self.video, self._earlier)
            self._footage.add(frame)

    def keep_pictures(self, call_id: int, before: bytes, after: bytes) -> None:
        if not self.folder or self.warning:
            return
        try:
            for path, picture in zip(picture_paths(self.folder, call_id), (before, after), strict=True):
                with replacing(path) as partial:
                    path.parent.mkdir(exist_ok=True)
                    partial.write_bytes(picture)
        except BadInputError as error:
            self._picture_failure = error.__cause__ if isinstance(error.__cause__, OSError) else error

    def close(self, keep: bool) -> None:
        """Only a record with something in it is kept. A video counts: it may show a game that was not recognised."""
        if self._footage:
            self._footage.close()
        if self._log:
            self._log.close()
        if self.folder and not (self._resumed or (keep and (self.filmed or _has_game(self.folder)))):
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder = None


def _has_game(folder: Path) -> bool:
    try:
        return Record.open(folder).begun
    except BadInputError as error:
        # A log that the disk will not give back just now may well hold one.
        return isinstance(error.__cause__, OSError)


def _words(error: Exception) -> str:
    return cause(error).lower()
