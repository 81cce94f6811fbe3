"""The records in the data folder."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tablecam.errors import BadInputError
from tablecam.home import replacing
from tablecam.record.fingerprint import stored_fingerprint
from tablecam.record.log import LOG, VIDEO, Record, claimed, games_folder


def record_folders() -> list[Path]:
    """Oldest first, since they are named by their time."""
    return sorted(log.parent for log in games_folder().glob(f"[!.]*/{LOG}"))


def find_record(name: str) -> Path:
    """A record's folder, from its name in the list, its path, or `last`."""
    folders = record_folders()
    if name == "last" and folders:
        return folders[-1]
    for folder in folders:
        if folder.name == name:
            return folder
    if name and (Path(name) / LOG).is_file():
        return Path(name)
    raise BadInputError(f"There is no record called {name}. `tablecam games` lists them.")


def last_live_record(tell: Callable[[str], None] = lambda words: None) -> Record:
    """The newest in which a round was begun at a live table. `tell` hears of newer ones that are passed over."""
    for folder in reversed(record_folders()):
        if stored_fingerprint(folder) or not (folder / LOG).stat().st_size:
            continue
        try:
            record = Record.open(folder)
        except BadInputError as error:
            raise BadInputError(
                f"The last match cannot be resumed. {error} To resume the one before it, first run: "
                f"tablecam games delete {folder.name}"
            ) from error
        if record.live and record.begun:
            return record
        if record.live:
            tell(" ".join([f"The newer record {folder.name} has no round to go on with.", *record.faults]))
    raise BadInputError("There is no match to resume. Start one with `tablecam live`.")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def delete(folder: Path) -> None:
    """Only what lies under `games/`: any folder at all may hold a file of the log's name."""
    if folder.resolve().parent != games_folder().resolve():
        raise BadInputError(f"{folder} is not in {games_folder()}, so tablecam leaves it alone. Delete it yourself.")
    folder = folder.resolve()
    try:
        with claimed(folder):  # It refuses a game that is still being played.
            _hand_over_video(folder)
        # Windows refuses this while any of the files is open, where it would delete all the others.
        shutil.rmtree(folder.rename(folder.with_name(f".{folder.name}.deleted")))
    except OSError as error:
        raise BadInputError(f"Cannot delete {folder}: {error.strerror}. Close any program that uses it.") from error


def _hand_over_video(folder: Path) -> None:
    """A record that was made from this one's video gets a copy, since it has only pointed here."""
    for other in filter(stored_fingerprint, record_folders()):
        video = None
        with suppress(BadInputError):
            video = Record.open(other).video
        if video and other.resolve() != folder and video.resolve().is_relative_to(folder):
            with replacing(other / VIDEO) as partial:
                shutil.copyfile(video, partial)
