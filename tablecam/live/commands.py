"""A queue of functions that other threads want run on the main one."""

import contextvars
import queue
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from tablecam.words.errors import BadInputError

T = TypeVar("T")


class CommandQueue:
    def __init__(self, before: Callable[[], None], after: Callable[[], None]) -> None:
        """`before` and `after` are called around each command."""
        self._before, self._after = before, after
        self._queue: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._closed = False

    def submit(self, command: Callable[[], T]) -> "Future[T]":
        """It runs in a copy of the caller's context, so its messages are in the caller's language."""
        future: Future[T] = Future()
        context = contextvars.copy_context()
        self._queue.put((lambda: context.run(command), future))
        if self._closed:
            self.close()
        return future

    def run_pending(self) -> None:
        while not self._queue.empty():
            command, future = self._queue.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._run(command))
                except Exception as error:  # It is raised again for whoever asked. The game goes on.
                    future.set_exception(error)

    def _run(self, command: Callable[[], T]) -> T:
        try:
            self._before()
            return command()
        finally:
            self._after()

    def close(self) -> None:
        """Fails the commands that are waiting, and any that are submitted later."""
        self._closed = True
        try:
            while True:
                self._queue.get_nowait()[1].set_exception(BadInputError("tablecam has stopped."))
        except queue.Empty:
            pass
