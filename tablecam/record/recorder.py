"""Keeps a live game's record. Whatever happens to the disk, it warns and lets the game go on."""

import shutil
from collections.abc import Callable
from pathlib import Path

import av

from tablecam.capture.frame import Frame
from tablecam.errors import BadInputError
from tablecam.home import replacing
from tablecam.record.evidence import picture_paths
from tablecam.record.footage import Footage, mend
from tablecam.record.log import VIDEO, Log, Record, games_folder
from tablecam.settings import Settings


class Recorder:
    """It keeps nothing until `begin` or `resume`."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self._log: Log | None = None
        self._footage: Footage | None = None
        self._failure: str | None = None

    def begin(self, settings: Settings, source: str, video: bool) -> None:
        try:
            self._log = Log.create(settings, source)
        except OSError as error:
            self._fail(error.strerror)
            return
        self.folder = self._log.folder
        self._footage = Footage(self.folder / VIDEO) if video else None

    def resume(self, record: Record, video: bool) -> float:
        """Returns the time at which the record left off."""
        self.folder = record.folder
        try:
            self._log = Log(record.folder)
            filmed = mend(record.folder / VIDEO)
        except (OSError, av.FFmpegError) as error:
            self._fail(error.strerror)
            return record.end
        self._footage = Footage(record.folder / VIDEO, filmed) if video else None
        return max(record.end, filmed.end if filmed else 0.0)

    @property
    def warning(self) -> str | None:
        if self._failure:
            return f"Recording in {games_folder()} has stopped: {self._failure}. The refereeing goes on."
        if self._footage and self._footage.failure:
            return f"The video has stopped: {self._footage.failure}. The refereeing goes on, and the calls are kept."
        return None

    @property
    def filming(self) -> bool:
        return self._footage is not None and not self.warning

    def write(self, entry: Callable[[Log], None]) -> None:
        """After one failure nothing more is written: a log with a hole in it would replay as another game."""
        if self._log and not self._failure:
            try:
                entry(self._log)
            except OSError as error:
                self._fail(error.strerror)

    def film(self, frame: Frame) -> None:
        if self._footage and not self._failure:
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
            self._fail(getattr(error.__cause__, "strerror", None))

    def close(self, keep: bool) -> None:
        if self._footage:
            self._footage.close()
        if self._log:
            self._log.close()
        if self.folder and not keep:
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder = None

    def _fail(self, cause: str | None) -> None:
        self._failure = (cause or "the disk cannot be written").lower()
