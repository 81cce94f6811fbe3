"""Calls go to standard output, as sentences or JSON Lines. Messages and progress go to standard error."""

import json as json_module
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from tablecam.referee.calls import Call
from tablecam.referee.words import Names, clock, written

PLAIN_SIGNS = str.maketrans({"♣": "c", "♦": "d", "♥": "h", "♠": "s", "×": "x", "–": "-"})
"""For terminals and pipes whose encoding has no suit signs, as on many Windows machines."""


class CallPrinter:
    """`names` may be set later, once the seats are known."""

    def __init__(self, json: bool, names: Names) -> None:
        self.json = json
        self.names = names
        self._shown: dict[int, tuple[float, str]] = {}

    def print(self, call: Call, **extra: str) -> None:
        """`extra` adds fields to a JSON line."""
        if self.json:
            show(json_module.dumps(call.to_json() | extra))
        elif line := self._sentence(call):
            show(line)

    def _sentence(self, call: Call) -> str | None:
        """People have no ids to go by, so a changed call says that it is one, and is not repeated if it reads alike."""
        earlier = self._shown.pop(call.id, None)
        if call.type == "withdrawn":
            return f"{clock(earlier[0])}  withdrawn: {earlier[1]}" if earlier else None
        words = written(call, self.names)
        self._shown[call.id] = call.t, words
        if earlier is None:
            return f"{clock(call.t)}  {words}"
        return f"{clock(call.t)}  changed: {words}" if words != earlier[1] else None


def show(line: str) -> None:
    _write(sys.stdout, line)


def say(message: str) -> None:
    _write(sys.stderr, message)


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A bar, where there is a terminal to draw it on. Tell it how much of `total` is done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    # Rich keeps printed lines clear of the bar by sending them to its own console, which a pipe must not suffer.
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty(), refresh_per_second=4
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)


def _write(stream: TextIO, line: str) -> None:
    encoding = stream.encoding or "utf-8"
    try:
        line.encode(encoding)
    except UnicodeEncodeError:
        line = line.translate(PLAIN_SIGNS).encode(encoding, "replace").decode(encoding)
    print(line, file=stream, flush=True)
