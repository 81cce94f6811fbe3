"""The record of a reviewed video. It holds the corrections, and is found again by the video's content."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from tablecam.errors import BadInputError
from tablecam.record.log import Log, Record, games_folder
from tablecam.record.viewing import Viewing
from tablecam.referee.calls import Call, Correction
from tablecam.settings import Settings

SOURCE = "source.json"
VERSION = 1
SAMPLE = 1 << 18
"""Bytes read from each end of a video to know it again. Reading all of it would take as long as copying it."""
SAME_MOMENT = 0.3
"""Seconds by which two passes over one video may differ on when a card landed."""


def keep(viewing: Viewing) -> Record:
    game, video = viewing.game, viewing.video.path
    with writing(games_folder()), Log.create(game.settings, game.title, video) as log:
        viewing.write(log)
        # Written last, so that a record which was cut short is never taken for the video's.
        (log.folder / SOURCE).write_text(json.dumps(_source(video)), encoding="utf-8")
    return Record.open(log.folder)


def find(video: Path, settings: Settings) -> Record | None:
    """The newest record of this video by these rules, even if the video has since been moved or renamed."""
    source, found = None, []
    for path in games_folder().glob(f"*/{SOURCE}"):
        with suppress(OSError, ValueError, BadInputError):
            source = source or _source(video)
            if json.loads(path.read_bytes()) == source:
                found.append(Record.open(path.parent))
    alike = [each for each in found if (each.settings.house, each.settings.deck) == (settings.house, settings.deck)]
    return replace(max(alike, key=lambda each: each.started), reviewed=video) if alike else None


def carry_corrections(old: Record, new: Record) -> int:
    """Make the corrections of one pass again in another, where calls have other ids. Returns how many did not fit."""
    before, after = old.referee(), new.referee()
    for _ in old.corrections:
        before.correct(Correction("undo", old.end))
    ids: dict[int | None, int] = {}
    lost = 0
    with writing(new.folder), Log(new.folder) as log:
        for correction in old.corrections:
            ids |= _twins(before.calls, after.calls)
            again = replace(correction, id=ids.get(correction.id))
            with suppress(BadInputError):
                before.correct(correction)
            try:
                if correction.action == "add" and _has_play(after.calls, correction):
                    continue
                log.correction(again, after.correct(again))
            except BadInputError:
                lost += 1
    return lost


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInputError(f"Cannot write to {folder}: {error.strerror}. Check the folder and the disk.") from error


def _twins(old: list[Call], new: list[Call]) -> dict[int | None, int]:
    twins: dict[int | None, int] = {}
    for call in old:
        alike = [
            (abs(other.t - call.t), other.id) for other in new if (other.type, other.pile) == (call.type, call.pile)
        ]
        if alike and min(alike)[0] <= SAME_MOMENT:
            twins[call.id] = min(alike)[1]
    return twins


def _has_play(calls: list[Call], added: Correction) -> bool:
    """Whether the new pass saw for itself a play that had to be added to the old. People time it only roughly."""
    return any(
        call.type == "play"
        and call.pile == added.pile
        and abs(call.t - added.t) <= 5 * SAME_MOMENT
        and (call.card and call.card.rank) == (added.card and added.card.rank)
        for call in calls
    )


def _source(video: Path) -> dict[str, object]:
    size = video.stat().st_size
    with video.open("rb") as file:
        head = file.read(SAMPLE)
        file.seek(max(0, size - SAMPLE))
        return {"version": VERSION, "bytes": size, "ends": hashlib.sha256(head + file.read()).hexdigest()}
