"""A video that comes through a page: stored as it arrives, refereed, and kept in its record."""

import errno
import re
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Literal

from tablecam.capture.video import Video
from tablecam.capture.video_file import open_video
from tablecam.errors import BadInputError
from tablecam.home import make_folder, writing
from tablecam.language import _
from tablecam.record.catalog import size_words
from tablecam.record.fingerprint import fingerprint
from tablecam.record.footage import RESERVE
from tablecam.record.log import VIDEO, Record, games_folder
from tablecam.record.writer import claimed
from tablecam.reviewing.review import Onlooker, Review, StoppedError
from tablecam.settings import Settings
from tablecam.writing import unmarked

LIMIT = 32_000_000_000
"""Bytes. An hour of a phone's HEVC in 4K at 60 frames a second is about 26 GB."""
HEAD = 1_500_000
"""Bytes of a file's beginning, by which it is known for a video before the rest has come."""
OPENS_LATE = re.compile(rb"....(ftyp|moov|mdat|wide|free|skip)|\x1aE\xdf\xa3", re.DOTALL)
"""How MP4, MOV and Matroska begin. Their index may come last, or a large cover picture first."""
INCOMING = ".upload-"
LONGEST_TITLE = 120


def sweep() -> None:
    """Clears away what a tablecam that was killed left half stored."""
    for folder in games_folder().glob(f"{INCOMING}*"):
        with suppress(BadInputError, OSError):
            with claimed(folder):
                pass
            shutil.rmtree(folder)


class Upload(Onlooker):
    """`close` leaves nothing of it but the record, if it came to one."""

    def __init__(self, name: str, size: int) -> None:
        """Refuses at once what is too large for the limit or the disk."""
        self.id = secrets.token_hex(8)
        self.name = "".join(filter(str.isprintable, unmarked(PureWindowsPath(name).name)))[:LONGEST_TITLE] or VIDEO
        self.stage: Literal["waiting", "refereeing", "done", "failed"] = "waiting"
        self.done = 0.0
        """The share that has been refereed."""
        self.record: str | None = None
        self.words = ""
        """Once it has ended: why it failed, or showed no game."""
        self.cancelled = False
        self._heard = ""
        self._size, self._stored = size, 0
        self._path = games_folder() / f"{INCOMING}{self.id}" / VIDEO
        if size > LIMIT:
            raise BadInputError(
                _(
                    "{file} is too large: the limit is {limit}. Cut it into parts, or use `tablecam review`.",
                    file=self.name,
                    limit=size_words(LIMIT),
                )
            )
        with self._storing(), ExitStack() as held:
            make_folder(games_folder())
            self._require_room()
            self._path.parent.mkdir()
            held.callback(shutil.rmtree, self._path.parent, ignore_errors=True)
            held.enter_context(claimed(self._path.parent))
            self._file = held.enter_context(self._path.open("wb", buffering=0))
            self._held = held.pop_all()

    def write(self, data: bytes) -> None:
        if self._stored + len(data) > self._size:
            raise BadInputError(_("{file} changed while it was being sent. Try again.", file=self.name))
        with self._storing():
            self._require_room()
            before, rest = self._stored, memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) :]
            self._stored += len(data)
            if before < HEAD <= self._stored < self._size:
                self._require_video_head()

    def finish(self) -> None:
        """All has come."""
        if self._stored < self._size:
            raise BadInputError(_("{file} changed while it was being sent. Try again.", file=self.name))
        with self._storing():
            self._file.close()
            with Video(self._path):
                pass

    def review(self, settings: Settings) -> None:
        """Takes minutes. How it went is in the attributes."""
        stage: Literal["done", "failed"] = "failed"
        self.words = _("tablecam could not finish this video. The terminal may say why.")
        try:
            with suppress(StoppedError), self._storing():
                record = Review(self._path, settings, onlooker=self).record(self.name, gameless=True)
                if record.video == self._path.resolve():
                    self._path.replace(record.folder / VIDEO)
                self.record, self.words, stage = record.folder.name, "" if record.begun else self._heard, "done"
        except BadInputError as error:
            self.words = str(error)
        finally:
            self.close()
            self.stage = stage

    def join(self, folder: Path) -> None:
        """Becomes the video of a record that has lost its own."""
        record = Record.open(folder)
        if not record.fingerprint or fingerprint(self._path) != record.fingerprint:
            raise BadInputError(_("{file} is not the video that this game was refereed from.", file=self.name))
        with self._storing():
            shutil.move(self._path, folder / VIDEO)

    def close(self) -> None:
        self._held.close()

    def hear(self, words: Sequence[str]) -> None:
        self._heard = self._heard or self._as_named(words[0])

    @contextmanager
    def watching(self, video: Video) -> Iterator[Callable[[float], bool]]:
        def go_on(t: float) -> bool:
            self.done = min(1.0, t / video.duration) if video.duration else 0.0
            return not self.cancelled

        self.stage = "refereeing"
        yield go_on

    def _require_room(self) -> None:
        if shutil.disk_usage(games_folder()).free - RESERVE < self._size - self._stored:
            raise OSError(errno.ENOSPC, "")

    def _require_video_head(self) -> None:
        with self._path.open("rb") as file:
            if not OPENS_LATE.match(file.read(8)):
                open_video(self._path)[0].close()

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """Its messages name the file as its owner knows it."""
        try:
            with writing(games_folder()):
                yield
        except BadInputError as error:
            if getattr(error.__cause__, "errno", None) != errno.ENOSPC:
                raise BadInputError(self._as_named(str(error))) from error
            raise BadInputError(
                _(
                    "The disk is too full for {file}, which takes {size}. Free some space, and try again.",
                    file=self.name,
                    size=size_words(self._size),
                )
            ) from error

    def _as_named(self, words: str) -> str:
        return words.replace(str(self._path), self.name)
