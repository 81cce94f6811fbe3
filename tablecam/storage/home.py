"""The user's data folder, and safe writing to any folder."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

import platformdirs

from tablecam.words.errors import BadInputError, os_errors
from tablecam.words.language import Message

PRIVATE = 0o700
LOCK_WAIT = 300.0
"""Seconds to wait for another tablecam to finish a change. The longest is learning a deck on a slow computer."""


def home() -> Path:
    """Where decks, settings and game records live."""
    return Path(os.environ.get("TABLECAM_HOME") or platformdirs.user_data_dir("tablecam", appauthor=False))


def make_folder(folder: Path) -> None:
    """Make the data folder, or a folder directly in it, for this user's eyes only."""
    home().mkdir(PRIVATE, parents=True, exist_ok=True)
    folder.mkdir(PRIVATE, exist_ok=True)
    keep_private()


def keep_private() -> None:
    """Shut other users out of the data folder, if there is one."""
    for folder in (home(), home() / "games", home() / "decks"):
        # A memory card has no modes, and a sticky folder such as /tmp is everybody's.
        with suppress(OSError):
            mode = folder.stat().st_mode
            if stat.S_ISDIR(mode) and not mode & stat.S_ISVTX:
                folder.chmod(mode & PRIVATE)


def reading(path: Path) -> AbstractContextManager[None]:
    return os_errors("Cannot read {path}: {cause}. Check its permissions and the disk.", path=path)


def writing(path: Path) -> AbstractContextManager[None]:
    return os_errors("Cannot write {path}: {cause}. Check the folder and the disk.", path=path)


def deleting(path: Path) -> AbstractContextManager[None]:
    return os_errors("Cannot delete {path}: {cause}. Close any program that uses it.", path=path)


@contextmanager
def changing(path: Path) -> Iterator[None]:
    """Keeps other tablecams waiting while a file of the data folder is read, changed and written back."""
    from filelock import FileLock, Timeout  # here, since most commands change nothing

    with writing(path):
        make_folder(path.parent)
        try:
            lock = FileLock(home() / f".{path.suffix[1:]}.lock").acquire(LOCK_WAIT)
        except Timeout as error:
            raise BadInputError(
                "Another tablecam is still changing {path}. Stop it, and try again.", path=path
            ) from error
        with lock:
            yield


@contextmanager
def replacing(path: Path, costly: bool = False) -> Iterator[Path]:
    """A path to write to, which takes the place and the mode of `path` only if the block ends well.

    Windows will not replace a file that is open. What was `costly` to make is then kept beside it.
    """
    real = Path(os.path.realpath(path))
    partial = real.with_name(f".tablecam-{os.urandom(4).hex()}.part{path.suffix}")
    with writing(path):
        try:
            yield partial
            with suppress(OSError):
                shutil.copymode(real, partial)
            try:
                partial.replace(real)
            except PermissionError as error:
                advice = Message("Close it, and try again.")
                if costly:
                    spare = next(name for name in numbered(real.parent, real.stem, real.suffix) if not name.exists())
                    advice = Message("The new one is kept as {path}.", path=partial.rename(spare))
                problem = Message("{path} is open in another program, or protected, so it stays as it was.", path=path)
                raise BadInputError(problem.adding(advice)) from error
        finally:
            if partial.is_file():
                partial.unlink()


def append_whole(file: BinaryIO, data: bytes, sync: bool = False) -> None:
    """Adds all of the data to an unbuffered file, or else none. With `sync` it is on the disk when this returns."""
    length, rest = file.seek(0, os.SEEK_END), memoryview(data)
    try:
        while rest:
            rest = rest[file.write(rest) :]
        if sync:
            os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            file.truncate(length)
        raise


def write_secret(path: Path, text: str) -> None:
    """For this user's eyes only, even where the data folder is one that others can enter."""
    with replacing(path) as partial:
        partial.touch(0o600)
        partial.write_text(text, encoding="utf-8")


def numbered(folder: Path, stem: str, ending: str = "") -> Iterator[Path]:
    """`game.html`, `game-2.html`, and so on without end."""
    yield folder / f"{stem}{ending}"
    yield from (folder / f"{stem}-{number}{ending}" for number in count(2))
