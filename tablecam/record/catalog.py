"""The records in the data folder."""

import json
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tablecam.record.fingerprint import FILMED, fingerprint, store_fingerprint, stored_fingerprint
from tablecam.record.lines import UNREADABLE
from tablecam.record.log import LOG, VIDEO, Record, began, games_folder
from tablecam.record.writer import claimed
from tablecam.storage.home import deleting, home, replacing
from tablecam.words.errors import BadInputError
from tablecam.words.language import TerminalHint, _

LAST = "last"
IMPORTED = "imported"
"""An empty file in a record that came from another computer, whose match is not this table's to resume."""
PLAYABLE = "playable.mp4"
"""A copy of the video that every browser plays."""


def record_names() -> list[str]:
    return [log.parent.name for log in games_folder().glob(f"[!.]*/{LOG}")]


def record_folders() -> list[Path]:
    """By the instant at which they began. Their names go by the local clock, which can be put back."""
    return sorted((games_folder() / name for name in record_names()), key=lambda folder: (began(folder), folder))


def is_filmed_in(folder: Path, marks: Collection[str]) -> str | None:
    """That of these fingerprints which this live record's own video has, or had before it was deleted."""
    try:
        size = (folder / VIDEO).stat().st_size
    except OSError:
        own = stored_fingerprint(folder, FILMED)
    else:
        own = fingerprint(folder / VIDEO) if any(mark.startswith(f"{size}:") for mark in marks) else None
    return own if own in marks else None


def evening_path() -> Path:
    return home() / "evening.json"


def find_record(name: str) -> Path:
    """A record's folder, from its name in the list, its path, or `last`."""
    if name == LAST and (folders := record_folders()):
        return folders[-1]
    if name in record_names():
        return games_folder() / name
    if name and (Path(name) / LOG).is_file():
        return Path(name)
    raise BadInputError("There is no record called {name}.", name=name).adding(
        TerminalHint("`tablecam games` lists them.")
    )


def last_live_record(tell: Callable[[str], None] = lambda words: None) -> Record:
    """The newest in which a round was begun at a live table. `tell` hears of newer ones that are passed over."""
    for folder in reversed(record_folders()):
        if stored_fingerprint(folder) or (folder / IMPORTED).exists() or not (folder / LOG).stat().st_size:
            continue
        try:
            record = Record.open(folder)
        except BadInputError as error:
            raise BadInputError(
                "The last match cannot be resumed. {cause} To resume the one before it, first run: {command}",
                cause=error,
                command=f"tablecam games delete {folder.name}",
            ) from error
        if record.live and record.begun:
            return record
        if record.live:
            tell(
                " ".join(
                    [_("The newer record {record} has no round to go on with.", record=folder.name), *record.faults]
                )
            )
    raise BadInputError("There is no match to resume. Start one with `tablecam live`.")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def videos_in(folder: Path) -> list[Path]:
    """A record's own, and the copy for the browser. A reviewed video that lies elsewhere is not among them."""
    return [*folder.glob(f"{Path(VIDEO).stem}*{Path(VIDEO).suffix}"), *folder.glob(PLAYABLE)]


def size_words(size: int) -> str:
    return _("{size} GB", size=f"{size / 1e9:.1f}") if size >= 1e9 else _("{size} MB", size=f"{size / 1e6:.1f}")


def delete(folder: Path) -> None:
    from tablecam.record.events import keep_results_of  # only now: pydantic is slow to import

    with _deleting(folder) as real:
        with claimed(real):  # It refuses a game that is still being played.
            _hand_over_video(real)
            keep_results_of(real.name)
        # Windows refuses this while any of the files is open, where it would delete all the others.
        shutil.rmtree(real.rename(real.with_name(f".{real.name}.deleted")))
        _forget_evening()


def delete_videos(folder: Path, first: Callable[[], None]) -> None:
    """`first` is done once it is sure that they may go."""
    with _deleting(folder) as real, claimed(real):
        first()
        _hand_over_video(real)
        mark = None if stored_fingerprint(real) else fingerprint(real / VIDEO)
        for video in videos_in(real):
            video.unlink()
        if mark:
            with suppress(OSError):
                store_fingerprint(real, mark, FILMED)


def _forget_evening() -> None:
    """Its file holds names and a stream's password, which must go with the last of its games."""
    with suppress(*UNREADABLE, OSError):
        if any((games_folder() / name).is_dir() for name in json.loads(evening_path().read_bytes())["records"]):
            return
    evening_path().unlink(missing_ok=True)


@contextmanager
def _deleting(folder: Path) -> Iterator[Path]:
    """Only what lies under `games/`: any folder at all may hold a file of the log's name."""
    if folder.resolve().parent != games_folder().resolve():
        raise BadInputError(
            "{folder} is not in {games}, so tablecam leaves it alone. Delete it yourself.",
            folder=folder,
            games=games_folder(),
        )
    with deleting(folder):
        yield folder.resolve()


def _hand_over_video(folder: Path) -> None:
    """A record that was made from this one's video gets a copy, since it has only pointed here."""
    for other in filter(stored_fingerprint, record_folders()):
        video = None
        with suppress(BadInputError):
            video = Record.open(other).video
        if video and other.resolve() != folder and video.resolve().is_relative_to(folder):
            with replacing(other / VIDEO) as partial:
                shutil.copyfile(video, partial)
