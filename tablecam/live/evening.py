"""What outlasts one game: the camera and the games that were played. A file keeps it for `live --resume`."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from tablecam.record.catalog import evening_path
from tablecam.record.lines import UNREADABLE
from tablecam.record.log import Record, games_folder, stored_results
from tablecam.record.scorekeeper import respell_record
from tablecam.results.people import People
from tablecam.results.results import Results
from tablecam.rules.seats import Seat
from tablecam.storage.home import replacing
from tablecam.words.errors import BadInputError


@dataclass
class Evening:
    camera: str | None = None
    """What `open_source` takes. It may hold a password, so it goes into no record."""
    records: list[str] = field(default_factory=list)
    """The folders of the games that were begun, oldest first."""
    people: People | None = None
    """Who had sat down for a next match that never began, when the evening was broken off."""
    event: str | None = None
    """The name of the one that is run at this table."""
    _saved: str = ""

    @classmethod
    def of(cls, record: Record) -> Self:
        """The evening that ended with this record. One that the file knows nothing of stands alone."""
        with suppress(OSError, BadInputError, *UNREADABLE):
            stored = json.loads(evening_path().read_bytes())
            if record.folder.name in stored["records"]:
                seated = {Seat(seat): name for seat, name in stored["seated"].items()}
                people = People.typed(seated, stored["waiting"]) if seated else None
                camera, event = (stored.get(key) and str(stored[key]) for key in ("camera", "event"))
                return cls(camera, list(map(str, stored["records"])), people, event)
        return cls(records=[record.folder.name])

    def played(self, but: Collection[Path | None]) -> dict[str, Results]:
        """Read from the records, by their names, so that a correction or a deleted game shows."""
        names = (name for name in self.records if games_folder() / name not in but)
        return {name: results for name in names if (results := stored_results(name))}

    def respell(self, names: Mapping[str, str], but: Collection[Path | None]) -> None:
        """In all its records, each of these names should have been the other."""
        for name, results in self.played(but).items():
            respell_record(games_folder() / name, results, names)

    def end(self) -> None:
        if self._saved:
            with suppress(OSError):
                evening_path().unlink()
        self.records, self.people, self._saved = [], None, ""

    def note(self, begun: Path | None, people: People) -> None:
        """`begun` is the record of the game at the table, once that has a round. An evening in which there has been
        none leaves the one before it to be resumed."""
        if begun and begun.name not in self.records:
            self.records.append(begun.name)
        people = People({}) if begun else people
        table = {"seated": people.seated, "waiting": people.waiting}
        text = json.dumps({"camera": self.camera, "records": self.records, "event": self.event, **table})
        if self.records and text != self._saved:
            self._saved = text
            with replacing(evening_path()) as partial:
                partial.write_text(text, encoding="utf-8")
