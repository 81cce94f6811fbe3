"""A video that comes through a page: stored as it arrives, refereed, and kept in its record."""

import errno
import json
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, Literal, Self

from tablecam.capture.video import Video
from tablecam.capture.video_file import open_video
from tablecam.media.exports.joined import write_joined
from tablecam.record.catalog import size_words
from tablecam.record.fingerprint import fingerprint
from tablecam.record.lines import UNREADABLE
from tablecam.record.log import VIDEO, Record, games_folder
from tablecam.record.video_recorder import RESERVE
from tablecam.record.writer import claimed
from tablecam.reviewing.review import Review, ReviewObserver, StoppedError
from tablecam.storage.home import append_whole, make_folder, replacing, writing
from tablecam.storage.settings import load_settings
from tablecam.words.bidi import unmarked
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, Message, all_of

LIMIT = 32_000_000_000
"""Bytes. An hour of a phone's HEVC in 4K at 60 frames a second is about 26 GB."""
HEAD = 1_500_000
"""Bytes of a file's beginning, by which it is known for a video before the rest has come."""
OPENS_LATE = re.compile(rb"....(ftyp|moov|mdat|wide|free|skip)|\x1aE\xdf\xa3", re.DOTALL)
"""How MP4, MOV and Matroska begin. Their index may come last, or a large cover picture first."""
INCOMING = ".upload-"
ACCEPTED = "upload.json"
"""It lies beside a video that has come whole, with the name and the options that it came with."""
LONGEST_TITLE = 120
"""Letters of a file's name that are kept."""


def sweep() -> list["Upload"]:
    """The videos that an earlier tablecam accepted and never refereed. What it left half stored is cleared away."""
    waiting = []
    for folder in sorted(games_folder().glob(f"{INCOMING}*")):
        with suppress(BadInputError, OSError):
            with claimed(folder):
                accepted = (folder / ACCEPTED).is_file() and (folder / VIDEO).is_file()
            if accepted:
                waiting.append(Upload.left_in(folder))
            else:
                shutil.rmtree(folder)
    return waiting


class Upload(ReviewObserver):
    """`close` leaves nothing of it but the record, unless it was accepted and tablecam stops before its turn."""

    def __init__(self, name: str, folder: Path, size: int = 0) -> None:
        self.id = folder.name.removeprefix(INCOMING)
        self.name = "".join(filter(str.isprintable, unmarked(PureWindowsPath(name).name)))[:LONGEST_TITLE] or VIDEO
        self.stage: Literal["waiting", "refereeing", "done", "failed"] = "waiting"
        self.done = 0.0
        """The share that has been refereed."""
        self.record: str | None = None
        self.has_game = False
        self.words: str | Message = ""
        """Once it has ended: why it failed or showed no game, or that it was known already."""
        self.cancelled = self.postponed = False
        self._outcome: str | Message = ""
        self._file: BinaryIO
        self._options: dict[str, Any] = {}
        self._size, self._stored = size, 0
        self._path = folder / VIDEO
        self._held = ExitStack()

    @classmethod
    def begin(cls, name: str, size: int) -> Self:
        """Refuses at once what is too large for the limit or the disk."""
        upload = cls(name, games_folder() / f"{INCOMING}{secrets.token_hex(8)}", size)
        if size > LIMIT:
            raise BadInputError(
                "{file} is too large: the limit is {limit}. Cut it into parts.",
                file=upload.name,
                limit=Lazy(size_words, LIMIT),
            )
        with upload._storing(), ExitStack() as failure:
            make_folder(games_folder())
            upload._require_room()
            upload._path.parent.mkdir()
            failure.callback(upload.close)
            upload._held.enter_context(claimed(upload._path.parent))
            upload._file = upload._held.enter_context(upload._path.open("wb", buffering=0))
            failure.pop_all()
        return upload

    @classmethod
    def left_in(cls, folder: Path) -> Self:
        """If what it came with cannot be read, it is refereed as a video that came with nothing."""
        name, options = VIDEO, {}
        with suppress(*UNREADABLE):
            stored = json.loads((folder / ACCEPTED).read_bytes())
            name, options = str(stored["name"]), dict(stored["options"])
        upload = cls(name, folder)
        upload._options = options
        upload._held.enter_context(claimed(folder))
        return upload

    @classmethod
    def of_chapters(cls, chapters: Sequence["Upload"]) -> Self:
        """One recording, from videos that have come whole."""
        upload = cls.begin(chapters[0].name, sum(chapter._size for chapter in chapters))
        with ExitStack() as failure, upload._storing():
            failure.callback(upload.close)
            upload._file.close()
            write_joined([chapter._path for chapter in chapters], upload._path)
            failure.pop_all()
        return upload

    def accept(self, options: Mapping[str, Any]) -> None:
        """From now on it outlasts this run. The `options` are those of `load_settings`."""
        self._options = dict(options)
        with self._storing(), replacing(self._path.with_name(ACCEPTED)) as partial:
            partial.write_text(json.dumps({"name": self.name, "options": self._options}), encoding="utf-8")

    def write(self, data: bytes) -> None:
        if self._stored + len(data) > self._size:
            raise BadInputError("{file} changed while it was being sent. Try again.", file=self.name)
        with self._storing():
            self._require_room()
            append_whole(self._file, data)
            before, self._stored = self._stored, self._stored + len(data)
            if before < HEAD <= self._stored < self._size:
                self._require_video_head()

    def finish(self) -> None:
        """All has come."""
        if self._stored < self._size:
            raise BadInputError("{file} changed while it was being sent. Try again.", file=self.name)
        with self._storing():
            os.fsync(self._file.fileno())
            self._file.close()
            with Video(self._path):
                pass

    def review(self) -> None:
        """Takes minutes. How it went is in the attributes."""
        stage: Literal["done", "failed"] = "failed"
        self.words = Message("tablecam could not finish this video.")
        try:
            with suppress(StoppedError), self._storing():
                review = Review(
                    self._path, load_settings(**self._options), observer=self, renaming=False, temporary=True
                )
                record = review.record(self.name, gameless=True)
                self.record, self.has_game, stage = record.folder.name, record.begun, "done"
                self.words = self._outcome
        except BadInputError as error:
            self.words = error.message
        finally:
            self.postponed = self.postponed and stage != "done"
            self.close()
            self.stage = stage

    def join(self, folder: Path) -> None:
        """Becomes the video of a record that has lost its own."""
        record = Record.open(folder)
        if not record.fingerprint or fingerprint(self._path) != record.fingerprint:
            raise BadInputError("{file} is not the video that this game was refereed from.", file=self.name)
        with self._storing():
            shutil.move(self._path, folder / VIDEO)

    def close(self) -> None:
        self._held.close()
        if not self.postponed:
            shutil.rmtree(self._path.parent, ignore_errors=True)

    def keep_names(self, names: Sequence[str]) -> None:
        self._outcome = Message(
            "This video is among the games already, with the players {names}. They stay: "
            "to change them, choose Put names right on its page.",
            names=Lazy(all_of, names),
        )

    def no_game(self, why: Message) -> None:
        self._outcome = why.replacing(self._path, self.name)

    @contextmanager
    def watching(self, video: Video) -> Iterator[Callable[[float], bool]]:
        def go_on(t: float) -> bool:
            self.done = min(1.0, t / video.duration) if video.duration else 0.0
            return not (self.cancelled or self.postponed)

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
                raise BadInputError(error.message.replacing(self._path, self.name)) from error
            raise BadInputError(
                "The disk is too full for {file}, which takes {size}. Free some space, and try again.",
                file=self.name,
                size=Lazy(size_words, self._size),
            ) from error
