"""The user's data folder, and safe writing to any folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from tablecam.errors import BadInputError


def home() -> Path:
    """Where decks, settings and game records live."""
    return Path(os.environ.get("TABLECAM_HOME") or platformdirs.user_data_dir("tablecam", appauthor=False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    partial = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise BadInputError(
            f"Cannot write {path}: {error.strerror or error}. Check the folder and the disk."
        ) from error
    finally:
        if partial.is_file():
            partial.unlink()
