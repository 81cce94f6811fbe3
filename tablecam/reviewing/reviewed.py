"""The record of a reviewed video. It holds the corrections, and is found again by the video's content."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tablecam.errors import BadInputError
from tablecam.home import writing
from tablecam.record.catalog import record_folders
from tablecam.record.fingerprint import fingerprint, stored_fingerprint
from tablecam.record.log import LOG, Log, Record, games_folder
from tablecam.reviewing.viewing import Viewing


def keep(viewing: Viewing) -> Record:
    game = viewing.game
    with writing(games_folder()):
        log = Log.create(game.settings, game.title, viewing.video.path)
        try:
            with log:
                viewing.write(log)
        except BaseException:
            # One that was cut short would be taken for all that the video shows.
            shutil.rmtree(log.folder, ignore_errors=True)
            raise
    return Record.open(log.folder)


def find(video: Path) -> Record | None:
    """The record of this video that a person edited last, or else the newest, even if the video has been moved."""
    mark, found = fingerprint(video), []
    for folder in record_folders():
        if mark and stored_fingerprint(folder) == mark:
            with suppress(BadInputError):
                found.append(replace(Record.open(folder), reviewed=video))
    begun = [record for record in found if record.begun]
    return max(begun, key=lambda record: (record.edited, (record.folder / LOG).stat().st_mtime), default=None)
