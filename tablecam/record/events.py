"""The events of the data folder, each in a file of its own."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from tablecam.record.log import stored_results
from tablecam.record.persons import require_different
from tablecam.results.draws import Draw, set_aside_words
from tablecam.results.events import Event
from tablecam.results.results import Results
from tablecam.storage.home import changing, home, replacing, writing
from tablecam.words.errors import BadInputError, cause
from tablecam.words.language import Lazy, TerminalHint
from tablecam.words.names import clean_name, folded

VERSION = 1
EVENT = TypeAdapter(Event)


class UnconfirmedError(BadInputError):
    """A change was not made, since it would undo something that people must hear of first."""


def events_folder() -> Path:
    return home() / "events"


def event_path(name: str) -> Path:
    """A name may hold signs that no file's name can."""
    return events_folder() / f"{hashlib.sha256(folded(clean_name(name)).encode()).hexdigest()[:16]}.json"


def all_events(warn: Callable[[str], None]) -> list[Draw]:
    """Oldest first. `warn` hears of files that cannot be read."""
    found = []
    for path in events_folder().glob("[!.]*.json"):
        try:
            found.append(Draw(_read(path)))
        except BadInputError as error:
            warn(str(error))
    return sorted(found, key=lambda draw: draw.event.began.timestamp())


def new_event(name: str, format: str, names: Sequence[str]) -> Draw:
    event = Event.typed(name, format, names, datetime.now().astimezone())
    require_different(event.roster)
    with changing(path := event_path(name)):
        if path.exists():
            raise BadInputError("There is an event called {name} already. Choose another name.", name=event.name)
        _write(event)
    return Draw(event)


def open_event(name: str, at_hand: Mapping[str, Results] | None = None) -> Draw:
    """With the corrections of its records. Those `at_hand`, by their names, need not be read."""
    return Draw(_up_to_date(_read(_existing(name)), at_hand))


def change_event(
    name: str, change: Callable[[Draw], Event], sure: bool = True, at_hand: Mapping[str, Results] | None = None
) -> Draw:
    """Raises UnconfirmedError if the change sets results aside, unless the caller is `sure`."""
    with changing(path := _existing(name)):
        before = Draw(_up_to_date(stored := _read(path), at_hand))
        after = Draw(change(before))
        if not sure and (lost := [entry for entry in after.set_aside if entry not in before.set_aside]):
            raise UnconfirmedError("This changes later matches.").adding(Lazy(set_aside_words, lost))
        if after.event != stored:
            _write(after.event)
    return after


def delete_event(name: str) -> None:
    with writing(path := _existing(name)):
        path.unlink()


def keep_results_of(record: str) -> None:
    """Before a record is deleted, the events that it has results for take its last corrections."""
    for draw in all_events(lambda words: None):
        if any(entry.link and entry.link.record == record for entry in draw.event.entries):
            with suppress(BadInputError):  # A full disk is the very reason to delete a record.
                change_event(draw.event.name, lambda now: now.event)


def _existing(name: str) -> Path:
    if not (path := event_path(name)).is_file():
        raise BadInputError("There is no event called {name}.", name=clean_name(name)).adding(
            TerminalHint("`tablecam events` lists them.")
        )
    return path


def _up_to_date(event: Event, at_hand: Mapping[str, Results] | None) -> Event:
    records = dict(at_hand or {})
    for name in {entry.link.record for entry in event.entries if entry.link} - records.keys():
        if results := stored_results(name):
            records[name] = results
    return event.following(records)


def _read(path: Path) -> Event:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise BadInputError("{file} is from a newer tablecam. Upgrade tablecam.", file=path)
        return EVENT.validate_python(stored)
    except OSError as error:
        raise BadInputError("The event in {file} cannot be read: {cause}.", file=path, cause=cause(error)) from error
    except (ValueError, KeyError, TypeError) as error:
        raise BadInputError("The event in {file} is damaged. Restore the file, or delete it.", file=path) from error


def _write(event: Event) -> None:
    stored = {"version": VERSION, **EVENT.dump_python(event, mode="json")}
    with replacing(event_path(event.name)) as partial:
        partial.write_text(json.dumps(stored, indent=1, ensure_ascii=False), encoding="utf-8")
