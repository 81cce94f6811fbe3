"""The past games, as the app holds them: the records that are open, and the videos that wait to be refereed."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from tablecam.record import catalog
from tablecam.record.digests import forget_deleted
from tablecam.record.log import games_folder
from tablecam.reviewing import disk_space
from tablecam.reviewing.editor import RecordEditor
from tablecam.reviewing.pictures import Pictures
from tablecam.reviewing.uploads import Upload, sweep
from tablecam.storage.home import numbered
from tablecam.words.errors import BadInputError

KEPT_OPEN = 4
"""Records. Each holds its referee and its pictures in memory."""


@dataclass(frozen=True)
class OpenGame:
    editor: RecordEditor
    pictures: Pictures = field(default_factory=Pictures)


class Archive:
    """Any thread may call it."""

    def __init__(self) -> None:
        self.uploads: dict[str, Upload] = {}
        self.chapters: dict[str, Upload] = {}
        """Videos that wait for the rest of their recording."""
        self._lock = threading.Lock()
        self._open: dict[Path, OpenGame] = {}
        self._elsewhere: dict[str, Path] = {}
        self._referee = ThreadPoolExecutor(1, "upload")
        for upload in sweep():
            self.review(upload)

    def admit(self, folder: Path) -> str:
        """The name by which pages may ask for this record, which need not lie in the data folder."""
        folder = folder.resolve()
        if folder.parent == games_folder().resolve():
            return folder.name
        name = next(each.name for each in numbered(games_folder(), folder.name) if not each.exists())
        self._elsewhere[name] = folder
        return name

    def folder(self, name: str) -> Path:
        """A page names a record, and never a path."""
        if name in self._elsewhere:
            return self._elsewhere[name]
        if name == catalog.LAST or name in catalog.record_names():
            return catalog.find_record(name)
        raise BadInputError("There is no game called {name}. It may have been deleted.", name=name)

    def open(self, name: str) -> OpenGame:
        folder = self.folder(name)
        with self._lock:
            opened = self._open[folder] = (
                self._open.pop(folder) if folder in self._open else OpenGame(RecordEditor(folder))
            )
            for old in [*self._open][:-KEPT_OPEN]:
                if not self._open[old].editor.work:
                    del self._open[old]
            return opened

    def delete(self, name: str) -> None:
        catalog.delete(self._put_away(name))
        forget_deleted()

    def delete_video(self, name: str) -> None:
        disk_space.delete_video(self._put_away(name))

    def review(self, upload: Upload) -> None:
        """One video at a time."""
        self.uploads[upload.id] = upload
        reviewed = self._referee.submit(upload.review)
        reviewed.add_done_callback(Future.result)  # An unforeseen error is then logged, and not swallowed.

    def join(self, upload_ids: list[str]) -> Upload:
        """The one video that these chapters make, in this order. They are cleared away."""
        with ExitStack() as used:
            chapters = [
                used.enter_context(closing(self.chapters.pop(each))) for each in upload_ids if each in self.chapters
            ]
            if len(chapters) < len(upload_ids):
                raise BadInputError("A part of the recording is missing. Drop all its videos again.")
            return Upload.of_chapters(chapters)

    def dismiss(self, upload_id: str) -> None:
        """One that is not refereed yet is given up."""
        if upload := self.uploads.pop(upload_id, None):
            upload.cancelled = True
        if chapter := self.chapters.pop(upload_id, None):
            chapter.close()

    def close(self) -> None:
        """Videos that are not refereed yet wait for the next start."""
        for upload in [*self.uploads.values()]:
            upload.postponed = True
        for upload_id in [*self.chapters]:
            self.dismiss(upload_id)
        self._referee.shutdown()
        for opened in [*self._open.values()]:
            opened.editor.close()

    def _put_away(self, name: str) -> Path:
        folder = self.folder(name)
        with self._lock:
            opened = self._open.pop(folder, None)
        if opened:
            opened.editor.close()
        return folder
