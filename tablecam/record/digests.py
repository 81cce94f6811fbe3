"""What the lists and the standings need of each record, kept in an index that is rebuilt wherever it is stale."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import TypeAdapter

from tablecam.record.catalog import is_filmed_in
from tablecam.record.log import LOG, Record, games_folder, video_of
from tablecam.results.outcomes import MatchResult
from tablecam.storage.home import replacing
from tablecam.words.errors import BadInputError

INDEX = ".index-3.json"
"""Its number rises whenever a digest is made in another way."""


@dataclass(frozen=True)
class Digest:
    name: str
    log: tuple[int, int]
    """The log's size and time of change, by which a stale digest is known."""
    started: datetime | None = None
    """None for a record that cannot be read."""
    source: str = ""
    seconds: float = 0.0
    games: tuple[str, ...] = ()
    matches: tuple[MatchResult, ...] = ()
    reviewed: str | None = None
    fingerprint: str | None = None
    edited: bool = False
    damaged: bool = False

    @property
    def folder(self) -> Path:
        return games_folder() / self.name

    @property
    def video(self) -> Path | None:
        return video_of(self.folder, Path(self.reviewed) if self.reviewed else None, self.fingerprint)


STORED = TypeAdapter(list[Digest])


def digests() -> list[Digest]:
    """Of every record, oldest first. Only logs that have changed are read."""
    stored = _stored()
    known = {(digest.name, digest.log): digest for digest in stored}
    found = [known.get(state) or _digest(*state) for state in _logs()]
    found.sort(key=lambda digest: (digest.started.timestamp() if digest.started else digest.log[1] / 1e9, digest.name))
    if found != stored:
        _store(found)
    return found


def counted_matches() -> list[tuple[datetime, MatchResult]]:
    """Oldest first. A game counts once: by its live record, or else by that record of its video which a review uses."""
    played = [digest for digest in digests() if digest.matches]
    live = {digest.name for digest in played if not digest.fingerprint}
    by_preference = sorted(played, key=lambda each: (each.edited, each.log[1]))
    chosen = {each.fingerprint: each for each in by_preference if each.fingerprint}
    for name in live if chosen else ():
        chosen.pop(is_filmed_in(games_folder() / name, chosen) or "", None)
    reviewed = {
        each.name for each in chosen.values() if not (each.reviewed and Path(each.reviewed).parent.name in live)
    }
    return [
        (digest.started + timedelta(seconds=match.t), match)
        for digest in played
        if digest.started and (digest.name in live or digest.name in reviewed)
        for match in digest.matches
    ]


def forget_deleted() -> None:
    """The index holds names, which must go with their games."""
    for older in {*games_folder().glob(".index-*.json")} - {games_folder() / INDEX}:
        with suppress(OSError):
            older.unlink()
    if stored := _stored():
        _store([digest for digest in stored if digest.folder.is_dir()])


def _stored() -> list[Digest]:
    with suppress(OSError, ValueError):
        return STORED.validate_json((games_folder() / INDEX).read_bytes())
    return []


def _store(found: list[Digest]) -> None:
    # An index that cannot be written only costs time. ValueError is for a name that is no Unicode.
    with suppress(BadInputError, ValueError), replacing(games_folder() / INDEX) as partial:
        partial.write_bytes(STORED.dump_json(found))


def _logs() -> list[tuple[str, tuple[int, int]]]:
    """With plain strings, since making a thousand paths takes longer than asking the disk."""
    folder, states = str(games_folder()), []
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):  # noqa: PTH208
            with suppress(OSError):
                status = os.stat(f"{folder}/{name}/{LOG}")  # noqa: PTH116
                states += [(name, (status.st_size, status.st_mtime_ns))] * (not name.startswith("."))
    return states


def _digest(name: str, log: tuple[int, int]) -> Digest:
    try:
        record = Record.open(games_folder() / name)
    except BadInputError as error:
        # One that the disk would not give back just now is tried again next time.
        return Digest(name, (0, 0) if error.__cause__ else log)
    rules = record.rules_played
    return Digest(
        name,
        log,
        record.started,
        record.source,
        record.end,
        tuple(dict.fromkeys(house.game for _since, house in rules)),
        tuple(MatchResult.of(match, rules) for match in record.results.matches),
        str(record.reviewed) if record.reviewed else None,
        record.fingerprint,
        record.edited,
        bool(record.passed_over),
    )
