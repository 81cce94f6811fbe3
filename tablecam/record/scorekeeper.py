"""Keeps one game's log, referee and results in step, at a live table, in a review and on a game's page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from tablecam.calls.schema import Call, Correction, apply_call, changes
from tablecam.measurements import Reseat
from tablecam.pipeline import Step
from tablecam.record.lines import LogSink
from tablecam.record.log import Record
from tablecam.record.persons import with_different_players
from tablecam.record.replay import Replay
from tablecam.record.writer import Log
from tablecam.referee.referee import Referee
from tablecam.results.results import Results
from tablecam.results.scoresheet import Scoresheet
from tablecam.storage.home import writing


class Scorekeeper:
    """Each method logs what it does, and returns the lines that keep a listener up to date with `results.calls`."""

    def __init__(
        self, log: LogSink, sheet: Scoresheet, replay: Callable[[], Replay], calls: Iterable[Call] = ()
    ) -> None:
        self.log = log
        self._replay = replay
        self._standing = {call.id: call for call in calls}
        self.results = Results.of(self._standing.values(), sheet)
        self._reseats = self.results.reseats()
        self._now = max((call.called for call in self._standing.values()), default=0.0)

    @classmethod
    def new(cls, log: LogSink, sheet: Scoresheet, referee: Referee) -> Self:
        return cls(log, sheet, lambda: Replay(referee))

    @classmethod
    def of(cls, log: LogSink, record: Record) -> Self:
        return cls(log, record.sheet, lambda: Replay.of(record), record.standing)

    @cached_property
    def replay(self) -> Replay:
        """Bringing back a record's referee can take seconds, so that waits until it is needed."""
        return self._replay()

    def take(self, steps: Sequence[Step]) -> list[Call]:
        self.log.steps(steps)
        return self._after([call for step in steps for call in step.calls])

    def finish(self, t: float) -> list[Call]:
        calls = self.replay.referee.finish(t)
        self.log.finish(t, calls)
        return self._after(calls)

    def correct(self, correction: Correction, revising: bool = False) -> list[Call]:
        """One that is `revising` takes the place of the latest, if that gave the same call another card."""
        before, latest = self.results.calls, self.replay.corrections[-1:]
        revised = revising and any(each.card and (each.action, each.id) == ("amend", correction.id) for each in latest)
        for each in [*[replace(correction, action="undo", id=None, card=None)] * revised, correction]:
            calls, sheet = self.replay.correct(each), self.results.pinned(decided_too=False)
            self.log.correction(each, calls)
            self._after(calls, sheet)
        return self._since(before, correction.t)

    def change(self, sheet: Scoresheet, now: float) -> list[Call]:
        before = self.results.calls
        self._after([], sheet)
        return self._since(before, now)

    def _after(self, calls: Sequence[Call], sheet: Scoresheet | None = None) -> list[Call]:
        before, sheet = self.results, sheet or self.results.sheet
        if sheet != before.sheet:
            self.log.scoresheet(sheet)
        elif not calls:
            return []
        self._count(calls, sheet)
        # A reseat can change Spit's counts, and so a winner, and so where the next match begins.
        for _attempt in self.results.rounds:
            reseats = self.results.reseats().items()
            if not (due := {id: each for id, each in reseats if each != self._reseats.get(id, Reseat(each.t, (), ()))}):
                break
            self._reseats |= due
            steps = [Step(reseat, self.replay.referee.judge(reseat)) for reseat in due.values()]
            self.log.steps(steps)
            self._count([call for step in steps for call in step.calls], sheet)
        return self._since(before.calls, 0.0)

    def _count(self, lines: Sequence[Call], sheet: Scoresheet) -> None:
        for line in lines:
            self._now = line.called
            apply_call(self._standing, line)
        self.results = Results.of(self._standing.values(), sheet)

    def _since(self, before: Sequence[Call], now: float) -> list[Call]:
        return changes(before, self.results.calls, max(now, self._now))


def respell_record(folder: Path, results: Results, names: Mapping[str, str]) -> None:
    """In the whole of a record that has these results, each of these names should have been the other."""
    if with_different_players(results.sheet, results.respelled(names)) != results.sheet:
        with writing(folder), Log(folder) as log:
            keeper = Scorekeeper.of(log, record := Record.open(folder))
            keeper.change(keeper.results.respelled(names), record.end)
