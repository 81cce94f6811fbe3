"""Brings the records of another computer into this data folder."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from tablecam.record.catalog import IMPORTED
from tablecam.record.digests import digests
from tablecam.record.log import LOG, Record, games_folder
from tablecam.record.persons import with_different_players
from tablecam.record.scorekeeper import respell_record
from tablecam.results.standings import Identities
from tablecam.storage import players
from tablecam.storage.home import make_folder, numbered, writing
from tablecam.words.errors import BadInputError
from tablecam.words.language import _
from tablecam.words.names import caseless, clean_name, folded


@dataclass
class Import:
    """What a folder holds, before anything is copied."""

    new: list[Record] = field(default_factory=list)
    known: int = 0
    """How many of its records are here already."""
    warnings: list[str] = field(default_factory=list)
    _people_here: set[str] = field(default_factory=set)
    _identities: Identities = field(default_factory=lambda: Identities(players.merged(), ()))

    @classmethod
    def of(cls, folder: Path) -> Self:
        """`folder` is a data folder, the `games` folder in one, or a record."""
        logs = sorted(log for place in ("", "[!.]*/", "games/[!.]*/") for log in folder.glob(f"{place}{LOG}"))
        if not logs:
            raise BadInputError("There are no records in {folder}. Name the other data folder.", folder=folder)
        found, here = cls(), digests()
        found._people_here = {found._key(name) for each in here for match in each.matches for name in match.names}
        # A video is known by its content, and a live game by the millisecond at which it began and its camera.
        ends = {each.fingerprint or (each.started, each.source): each.seconds for each in here}
        for log in logs:
            try:
                record = Record.open(log.parent)
            except BadInputError as error:
                found.warnings.append(str(error))
                continue
            if (identity := record.fingerprint or (record.started, record.source)) not in ends:
                ends[identity] = record.end
                found.new.append(record)
                continue
            found.known += 1
            if record.live and record.end > ends[identity]:
                words = _("{record} has gone on since. Delete it here, and import it again.", record=log.parent.name)
                found.warnings.append(words)
        return found

    @property
    def namesakes(self) -> list[str]:
        """The names in the new records that would count for somebody here, each in one of its spellings."""
        return list({folded(name): name for name in self._names if self._key(name) in self._people_here}.values())

    @property
    def summary(self) -> str:
        return _("Records imported: {new}. Here already: {known}.", new=len(self.new), known=self.known)

    def bring_in(self, renamed: Mapping[str, str]) -> None:
        """`renamed` has other names for people of the new records. The folder that they come from is not changed."""
        meant = {folded(clean_name(old)): clean_name(new) for old, new in renamed.items()}
        for old, new in renamed.items():
            if self.new and folded(clean_name(old)) not in map(folded, self._names):
                raise BadInputError("Nobody called {name} is in the new records.", name=clean_name(old))
            if caseless(clean_name(new)) in ("", caseless(clean_name(old))):
                raise BadInputError("Give {name} another name, such as one with an initial.", name=clean_name(old))
        names = {name: meant[folded(name)] for name in self._names if folded(name) in meant}
        for results in (record.results for record in self.new):
            with_different_players(results.sheet, results.respelled(names))
        for record in self.new:
            _copy(record, names)

    @property
    def _names(self) -> list[str]:
        return sorted({name for record in self.new for each in record.results.rounds for name in each.names.values()})

    def _key(self, name: str) -> str:
        return self._identities.key(name)


def _copy(record: Record, names: Mapping[str, str]) -> None:
    """It appears in the list only once it is whole."""
    with writing(games_folder()):
        make_folder(games_folder())
        with tempfile.TemporaryDirectory(prefix=".import-", dir=games_folder()) as staging:
            copy = Path(staging) / "record"
            # File by file, so that a read-only disk's modes stay behind.
            for file in filter(Path.is_file, record.folder.rglob("[!.]*")):
                (target := copy / file.relative_to(record.folder)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
            (copy / IMPORTED).touch()
            respell_record(copy, record.results, names)
            free = (path for path in numbered(games_folder(), f"{record.started:%Y-%m-%d-%H%M%S}") if not path.exists())
            copy.rename(next(free))
