"""What the lists and the standings need of each record, kept in an index that is rebuilt wherever it is stale."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from tablecam.errors import BadInputError
from tablecam.home import replacing
from tablecam.record.figures import figures
from tablecam.record.log import LOG, Record, games_folder, video_of
from tablecam.record.roster import Lineups, Player
from tablecam.record.rounds import Round, matches, rounds
from tablecam.results.rules_played import rules_played
from tablecam.rules.seats import Seat

INDEX = ".index-1.json"
"""Its number rises whenever a digest is made in another way."""
Outcome = Literal["won", "drawn", "lost"]


@dataclass(frozen=True)
class Showing:
    """How one player did in one match."""

    name: str | None
    seat: Seat
    outcome: Outcome | None
    """None if the match was not finished, or not by this player."""
    rounds_won: int
    plays: int
    fouls: int
    reaction: float | None
    """The median, in seconds."""

    @property
    def player(self) -> Player:
        return Player(self.name, self.seat)


@dataclass(frozen=True)
class MatchDigest:
    t: float
    """Its start, in the record's time."""
    showings: tuple[Showing, ...]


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
    matches: tuple[MatchDigest, ...] = ()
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
    if found != stored:
        _store(found)
    return found


def forget_deleted() -> None:
    """The index holds names, which must go with their games."""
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
    calls = record.calls
    lineups = record.roster.lineups(calls)
    return Digest(
        name,
        log,
        record.started,
        record.source,
        record.end,
        tuple(dict.fromkeys(house.game for _since, house in rules_played(record.settings.house, calls))),
        tuple(_match(played, lineups) for played in matches(rounds(calls))),
        str(record.reviewed) if record.reviewed else None,
        record.fingerprint,
        record.edited,
        bool(record.passed_over),
    )


def _match(played: list[Round], lineups: Lineups) -> MatchDigest:
    last, won = played[-1], played[-1].match_won
    outcomes: dict[Player, Outcome] = {}
    if won:
        beaten: Outcome = "lost" if won.player else "drawn"
        outcomes = {lineups.player(seat, won.t): "won" if seat == won.player else beaten for seat in last.seats}
    showings = (
        Showing(
            each.player.name, each.seat, outcomes.get(each.player), each.rounds_won, each.plays, each.fouls,
            each.median_reaction and round(each.median_reaction, 3),
        )
        for each in figures(played, lineups)
    )  # fmt: skip
    return MatchDigest(played[0].start.t, tuple(showings))
