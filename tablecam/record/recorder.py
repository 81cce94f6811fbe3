"""Keeps a live game's record. Whatever happens to the disk, it warns and lets the game go on."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from tablecam.capture.frame import Frame
from tablecam.record.lines import LogSink
from tablecam.record.log import VIDEO, Record, games_folder
from tablecam.record.stills import EVIDENCE, picture_paths
from tablecam.record.video_recorder import AlteredError, RecordedVideo, VideoRecorder, repair
from tablecam.record.writer import Log
from tablecam.storage.home import numbered, replacing
from tablecam.storage.settings import Settings
from tablecam.words.errors import BadInputError, cause
from tablecam.words.language import Lazy, Message, _

AT_ONCE = 500
"""Lines in one write, so that an attempt on a disk that is still full costs the same however many are waiting."""


class Recorder(LogSink):
    """It keeps nothing until `begin` or `resume`. What the disk refuses is held, in order, until `retry` gets it in."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.video: Path | None = None
        """Where frames go. There is no such file until the first."""
        self.wanted = False
        """Whether the players want a video."""
        self.recording = False
        self.failure: Exception | None = None
        """Why some of the log is not on the disk."""
        self._log: Log | None = None
        self._head: tuple[datetime, Settings, str] | None = None
        """What the first line is to say, until it is written."""
        self._held: list[dict[str, Any]] = []
        self._earlier: RecordedVideo | None = None
        self._video_recorder: VideoRecorder | None = None
        self._picture_failure: Exception | None = None
        self._resumed = False

    def begin(self, settings: Settings, source: str, video: bool) -> None:
        """If it has begun before, and called no play, this is another log around the same video."""
        self.recording, self._head, self._held = True, (datetime.now().astimezone(), settings, source), []
        self._write()
        self.switch(video)
        if self.folder:
            shutil.rmtree(self.folder / EVIDENCE, ignore_errors=True)

    def resume(self, record: Record, video: bool) -> float:
        """Returns the time at which the record left off."""
        self.folder, self.recording, self._resumed = record.folder, True, True
        try:
            self._log = Log(record.folder)
        except OSError as error:
            self.failure = error
            return record.end
        for self.video in numbered(record.folder, Path(VIDEO).stem, Path(VIDEO).suffix):
            # One that has been re-encoded, or made read-only, is somebody's work.
            with suppress(AlteredError, OSError):
                self._earlier = repair(self.video)
                break
        self.switch(video)
        return max(record.end, self._earlier.end if self._earlier else 0.0)

    def append(self, lines: Sequence[dict[str, Any]]) -> None:
        if self.recording and lines:
            self._held += lines
            if not self.failure:
                self._write()

    def retry(self) -> None:
        if self.failure:
            self._write()

    def switch(self, video: bool) -> None:
        self.wanted = video
        self.filming(video)

    @property
    def warning(self) -> str | None:
        if self.failure:
            return str(recording_stopped(self.failure))
        if self._video_recorder and self._video_recorder.failure:
            return _(
                "The video has stopped: {cause}. The refereeing goes on, and the calls are kept.",
                cause=_clause(self._video_recorder.failure),
            )
        if self._picture_failure:
            return _("The pictures have stopped: {cause}. The calls are kept.", cause=_clause(self._picture_failure))
        return None

    @property
    def is_filming(self) -> bool:
        return self.wanted and self._video_recorder is not None and not self._video_recorder.failure

    @property
    def filmed(self) -> bool:
        """Whether the record has a video. It is known for certain after `close`."""
        return bool(self.video and self.video.is_file() and self.video.stat().st_size)

    def film(self, frame: Frame) -> None:
        if self.wanted and self.video:
            self._video_recorder = self._video_recorder or VideoRecorder(self.video, self._earlier)
            self._video_recorder.add(frame)

    def keep_pictures(self, call_id: int, before: bytes, after: bytes) -> None:
        """Once the video has stopped, the room that is left is for the log."""
        if not self.folder or self.failure or (self._video_recorder and self._video_recorder.failure):
            return
        try:
            for path, picture in zip(picture_paths(self.folder, call_id), (before, after), strict=True):
                with replacing(path) as partial:
                    path.parent.mkdir(exist_ok=True)
                    partial.write_bytes(picture)
            self._picture_failure = None
        except BadInputError as error:
            self._picture_failure = error.__cause__ if isinstance(error.__cause__, OSError) else error

    def stop_filming(self) -> None:
        if self._video_recorder:
            self._video_recorder.close()

    def close(self, keep: bool) -> None:
        """Only a record with something in it is kept. A video counts: it may show a game that was not recognised."""
        self.stop_filming()
        self.retry()
        self.recording = False
        if self._log:
            self._log.close()
        if self.folder and not (self._resumed or (keep and (self.filmed or _has_game(self.folder)))):
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder = None

    def _write(self) -> None:
        try:
            log = self._opened()
            while self._held:
                log.append(self._held[:AT_ONCE])
                del self._held[:AT_ONCE]
            self.failure = None
        except (OSError, BadInputError) as error:
            self.failure = error

    def _opened(self) -> Log:
        if self._head and self._log:
            self._log.begin(*self._head)
        elif self._head:
            started, settings, source = self._head
            self._log = Log.create(settings, source, started=started)
            self.folder, self.video = self._log.folder, self._log.folder / VIDEO
        elif not self._log:
            assert self.folder, "it was resumed"
            self._log = Log(self.folder)
        self._head = None
        return self._log


def recording_stopped(failure: Exception) -> Message:
    return Message(
        "Recording in {folder} has stopped: {cause}. The refereeing goes on, and the calls are written "
        "as soon as that is put right. Until then, do not quit.",
        folder=games_folder(),
        cause=Lazy(_clause, failure),
    )


def _clause(failure: Exception) -> str:
    return str(cause(failure)).lower()


def _has_game(folder: Path) -> bool:
    try:
        return Record.open(folder).begun
    except BadInputError as error:
        # A log that the disk will not give back just now may well hold one.
        return isinstance(error.__cause__, OSError)
