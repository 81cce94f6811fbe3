"""Keeps an event in step with the camera's table."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime

from tablecam.record.events import change_event, event_path, open_event
from tablecam.record.log import stored_results
from tablecam.results.draws import Draw
from tablecam.results.events import Event, Pair
from tablecam.results.matches import Match
from tablecam.results.people import People
from tablecam.results.results import Results
from tablecam.words.errors import BadInputError


class EventHost:
    """A match counts if its pair is due when it is decided. Any other is a friendly, and stays one.

    `records` are the results of the evening's games, by the names of their records.
    """

    def __init__(self, name: str, records: Mapping[str, Results]) -> None:
        self.draw = open_event(name, records)
        self.failure: BadInputError | None = None
        """Why the event's file is behind. It is tried again at every turn."""
        self._considered = {key for key, _record, _match in _decided(records)}
        self._followed: object = None

    @property
    def name(self) -> str:
        return self.draw.event.name

    def follow(self, records: Mapping[str, Results]) -> bool:
        """Takes in new results, corrections, and what others have typed. Returns False if the event is deleted."""
        try:
            file = event_path(self.name).stat()
        except OSError:
            return False
        linked = {entry.link.record for entry in self.draw.event.entries if entry.link} - records.keys()
        every = {**records, **{name: results for name in linked if (results := stored_results(name))}}
        winners = {key: match.winner for key, _record, match in _decided(every)}
        state = file.st_ino, file.st_mtime_ns, file.st_size, winners
        if state != self._followed:
            try:
                self.draw = change_event(self.name, lambda draw: self._with_new(draw, records), at_hand=every)
                self._considered.update(winners)
                self._followed, self.failure = state, None
            except BadInputError as error:
                self.failure = error
        return True

    def counts_for(self, people: People) -> bool:
        return self.draw.is_due(self.draw.event.pair_of([*people.seated.values()]))

    def called_up(self, people: People) -> Pair | None:
        """The pair to seat next. One with somebody at this table is preferred, since it cannot have begun elsewhere."""
        return max(self.draw.due, key=lambda pair: len({*pair} & {*people.seated.values()}), default=None)

    def _with_new(self, draw: Draw, records: Mapping[str, Results]) -> Event:
        for key, record, match in _decided(records):
            entry = (
                None if key in self._considered else draw.event.entry_for(match, record, datetime.now().astimezone())
            )
            if entry and draw.is_due(entry.pair):
                draw = replace(draw, event=draw.event.with_entry(entry))
        return draw.event


def _decided(records: Mapping[str, Results]) -> Iterator[tuple[Hashable, str, Match]]:
    """Each with a key that changes when its names are put right."""
    for record, results in records.items():
        for match in results.matches:
            if match.decided:
                yield (record, match.rounds[-1].start.id, *match.names.items()), record, match
