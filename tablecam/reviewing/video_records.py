"""The record of a reviewed video. It holds the corrections, and is found again by the video's content."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tablecam.record.catalog import is_filmed_in, record_folders
from tablecam.record.fingerprint import fingerprint, stored_fingerprint
from tablecam.record.log import LOG, Record, games_folder
from tablecam.record.writer import Log
from tablecam.reviewing.video_pass import VideoPass
from tablecam.storage.home import writing
from tablecam.words.errors import BadInputError


def keep(video_pass: VideoPass, title: str | None = None) -> Record:
    game = video_pass.game
    with writing(games_folder()):
        log = Log.create(game.settings, title or game.title, video_pass.video.path)
        try:
            with log:
                video_pass.write(log)
        except BaseException:
            # One that was cut short would be taken for all that the video shows.
            shutil.rmtree(log.folder, ignore_errors=True)
            raise
    return Record.open(log.folder)


def live_record_of(video: Path) -> Record | None:
    """The game that was played at the table while this video was filmed."""
    marks = {*filter(None, [fingerprint(video)])}
    for folder in record_folders():
        if not stored_fingerprint(folder) and is_filmed_in(folder, marks):
            with suppress(BadInputError):
                return record if (record := Record.open(folder)).begun else None
    return None


def records_of(video: Path) -> list[Record]:
    """Even if the video has been moved. The one that a person edited last comes first, or else the newest."""
    mark, found = fingerprint(video), []
    for folder in record_folders():
        if mark and stored_fingerprint(folder) == mark:
            with suppress(BadInputError):
                found.append(replace(Record.open(folder), reviewed=video))
    return sorted(found, key=lambda each: (each.begun, each.edited, (each.folder / LOG).stat().st_mtime), reverse=True)
