"""Several videos that are reviewed as one recording."""

import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tablecam.media.exports.joined import write_joined
from tablecam.record.log import games_folder
from tablecam.record.writer import claimed
from tablecam.reviewing.uploads import INCOMING
from tablecam.storage.home import make_folder, writing


@contextmanager
def joined(paths: Sequence[Path], done: Callable[[float], None]) -> Iterator[Path]:
    """One video, under the first one's name. It lies beside the records, so that one of them can take it over."""
    folder = games_folder() / f"{INCOMING}{secrets.token_hex(8)}"
    with ExitStack() as held:
        with writing(games_folder()):
            make_folder(games_folder())
            folder.mkdir()
        held.callback(shutil.rmtree, folder, ignore_errors=True)
        held.enter_context(claimed(folder))
        write_joined(paths, video := folder / paths[0].name, done)
        yield video
