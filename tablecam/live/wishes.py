"""What other threads want done on the main one."""

import contextvars
import queue
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from tablecam.words.errors import BadInputError

T = TypeVar("T")


class Wishes:
    def __init__(self, before: Callable[[], None], after: Callable[[], None]) -> None:
        """Those two are called around each wish."""
        self._before, self._after = before, after
        self._queue: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._closed = False

    def make(self, wish: Callable[[], T]) -> "Future[T]":
        """It is carried out in the language of whoever made it."""
        future: Future[T] = Future()
        context = contextvars.copy_context()
        self._queue.put((lambda: context.run(wish), future))
        if self._closed:
            self.close()
        return future

    def grant(self) -> None:
        while not self._queue.empty():
            wish, future = self._queue.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._carry_out(wish))
                except Exception as error:  # It is raised again for whoever asked. The game goes on.
                    future.set_exception(error)

    def _carry_out(self, wish: Callable[[], T]) -> T:
        try:
            self._before()
            return wish()
        finally:
            self._after()

    def close(self) -> None:
        """Refuses those that wait, and all that come."""
        self._closed = True
        try:
            while True:
                self._queue.get_nowait()[1].set_exception(BadInputError("tablecam has stopped."))
        except queue.Empty:
            pass
