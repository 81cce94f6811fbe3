"""The records in the data folder."""

import shutil
from contextlib import suppress
from pathlib import Path

from tablecam.errors import BadInputError
from tablecam.record.log import LOG, Log, Record, games_folder


def record_folders() -> list[Path]:
    """Oldest first, since they are named by their time."""
    return sorted(log.parent for log in games_folder().glob(f"*/{LOG}"))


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


def last_live_record() -> Record:
    """The one written to most lately in which a round was begun at a live table."""
    for folder in sorted(record_folders(), key=lambda folder: (folder / LOG).stat().st_mtime, reverse=True):
        with suppress(BadInputError):
            record = Record.open(folder)
            if not record.reviewed and any(call.type == "round_start" for call in record.calls):
                return record
    raise BadInputError("There is no match to resume. Start one with `tablecam live`.")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def delete(folder: Path) -> None:
    """Only what lies under `games/`: any folder at all may hold a file of the log's name."""
    if folder.resolve().parent != games_folder().resolve():
        raise BadInputError(f"{folder} is not in {games_folder()}, so tablecam leaves it alone. Delete it yourself.")
    try:
        Log(folder).close()  # It refuses a game that is still being played.
        shutil.rmtree(folder)
    except OSError as error:
        raise BadInputError(f"Cannot delete {folder}: {error.strerror}. Close any program that uses it.") from error
