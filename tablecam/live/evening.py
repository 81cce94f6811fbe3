"""What outlasts one game: the camera and the matches that were won. A file keeps it for `live --resume`."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Self

from tablecam.calls.schema import Call
from tablecam.errors import BadInputError
from tablecam.home import home, replacing
from tablecam.live.people import People
from tablecam.record.log import LOG, UNREADABLE, Record, games_folder
from tablecam.record.roster import Lineups
from tablecam.rules.seats import Seat

MOST_GAMES = 512
"""More than any evening has."""


@dataclass
class Evening:
    camera: str | None = None
    """What `open_source` takes. It may hold a password, so it goes into no record."""
    records: list[str] = field(default_factory=list)
    """The folders of the games that were begun, oldest first."""
    people: People | None = None
    """Who had sat down for a next match that never began, when the evening was broken off."""
    unrecorded: Counter[str] = field(default_factory=Counter)
    """Matches won in games that the disk would not take."""
    _saved: str = ""

    @classmethod
    def of(cls, record: Record) -> Self:
        """The evening that ended with this record. One that the file knows nothing of stands alone."""
        with suppress(OSError, BadInputError, *UNREADABLE):
            stored = json.loads(_path().read_bytes())
            if record.folder.name in stored["records"]:
                seated = {Seat(seat): name for seat, name in stored["seated"].items()}
                people = People.typed(seated, stored["waiting"]) if seated else None
                return cls(stored["camera"] and str(stored["camera"]), list(map(str, stored["records"])), people)
        return cls(records=[record.folder.name])

    def tally(self, but: Path | None) -> Counter[str]:
        """Counted from the records, so that a correction or a deleted game shows."""
        won = self.unrecorded.copy()
        for folder in (games_folder() / name for name in self.records):
            if folder != but:
                with suppress(OSError, BadInputError):
                    log = (folder / LOG).stat()
                    won += _recorded_wins(folder, log.st_mtime_ns, log.st_size)
        return won

    def note(self, begun: Path | None, people: People) -> None:
        """`begun` is the record of the game at the table, once that has a round. An evening in which there has been
        none leaves the one before it to be resumed."""
        if begun and begun.name not in self.records:
            self.records.append(begun.name)
        people = People({}) if begun else people
        text = json.dumps(
            {"camera": self.camera, "records": self.records, "seated": people.seated, "waiting": people.waiting}
        )
        if self.records and text != self._saved:
            self._saved = text
            with replacing(_path()) as partial:
                partial.write_text(text, encoding="utf-8")


def wins(calls: list[Call], lineups: Lineups) -> Counter[str]:
    """Matches by the name of their winner, or by the seat of one who had no name."""
    won = (call for call in calls if call.type == "match_won")
    return Counter(lineups.at(call.t).get(call.player, call.player) for call in won if call.player)


@lru_cache(MOST_GAMES)
def _recorded_wins(folder: Path, *_version: int) -> Counter[str]:
    record = Record.open(folder)
    return wins(record.calls, record.roster.lineups(record.calls))


def _path() -> Path:
    return home() / "evening.json"
