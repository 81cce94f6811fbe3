"""Calls go to standard output, as sentences or JSON Lines. Messages and progress go to standard error."""

import errno
import io
import json as json_module
import os
import shutil
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from tablecam.calls.schema import Call
from tablecam.calls.words import Names, clock, written
from tablecam.words.language import Message, _, isolate

WIDEST = 100
"""Letters in a line that is still easy to read."""
ENDLESS = 100_000
"""Letters in a line of a table. A narrow terminal may wrap the line, but no cell is cut."""


class CallPrinter:
    """`names` may be set later, once the seats are known, and `gentle` for children."""

    def __init__(self, json: bool, names: Names) -> None:
        self.json = json
        self.names = names
        self.gentle = False
        self._shown: dict[int, tuple[float, str]] = {}

    def print(self, call: Call, **extra: object) -> None:
        """`extra` adds fields to a JSON line."""
        if self.json:
            show(json_module.dumps(call.to_json() | extra))
        elif line := self._sentence(call):
            show(line)

    def _sentence(self, call: Call) -> str | None:
        """People have no ids to go by, so a changed call says that it is one, and is not repeated if it reads alike."""
        earlier = self._shown.pop(call.id, None)
        if call.type == "withdrawn":
            return f"{clock(earlier[0])}  {_('withdrawn: {call}', call=earlier[1])}" if earlier else None
        words = written(call, self.names, self.gentle)
        self._shown[call.id] = call.t, words
        if earlier is None:
            return f"{clock(call.t)}  {words}"
        return f"{clock(call.t)}  {_('changed: {call}', call=words)}" if words != earlier[1] else None


def use_utf8() -> None:
    """Pipes on Windows are otherwise in a code page, which has no suit signs and few of the world's names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def line_width() -> int:
    return max(40, min(WIDEST, shutil.get_terminal_size().columns - 1))


def show(line: str) -> None:
    """Raises OSError if standard output cannot take it."""
    try:
        print(line, flush=True)
    except OSError as error:
        error.filename = Message("Cannot write to standard output")
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # That is its word for a pipe with no reader.
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE), error.filename) from error
        raise


def say(message: object) -> None:
    """A message that cannot be written is no reason to stop a game."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def warn(words: object) -> None:
    say(_("Warning: {warning}", warning=words))


def abandon(stream: TextIO) -> None:
    """Send the rest nowhere. Python would otherwise try to write it again as it exits, and complain."""
    with Path(os.devnull).open("wb") as nowhere, suppress(io.UnsupportedOperation):
        os.dup2(nowhere.fileno(), stream.fileno())


def table(rows: Iterable[Sequence[str]], right: Container[int] = (), gap: int = 2) -> list[str]:
    """Lines with the cells in columns. The columns numbered in `right` are set flush right."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table.grid(padding=(0, gap))
    for row in rows:
        grid.add_row(*(Text(isolate(cell)) for cell in row))
    for number, column in enumerate(grid.columns):
        column.justify = "right" if number in right else "left"
    lines = Console(width=ENDLESS).render_lines(grid, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]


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
