"""Hands the newest state to everybody who watches, on any thread's event loop."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress

from tablecam.live.state import SessionState

HEARTBEAT = 5.0
"""Seconds. Only a write shows that a phone has left the network."""


class Broadcast:
    """Each state is whole, so a watcher that is slow, new or reloaded has missed nothing."""

    def __init__(self, state: SessionState) -> None:
        self.state = state
        self._watchers: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()
        self._left = -float("inf")
        self._closed = False

    def unwatched_for(self) -> float:
        """Seconds since the last watcher left."""
        return 0.0 if self._watchers else time.monotonic() - self._left

    def publish(self, state: SessionState) -> None:
        if state != self.state:
            self.state = state
            self._wake()

    def close(self) -> None:
        self._closed = True
        self._wake()

    async def states(self) -> AsyncGenerator[SessionState]:
        """At once, at each change, and at each heartbeat."""
        changed = asyncio.Event()
        watcher = asyncio.get_running_loop(), changed
        self._watchers.add(watcher)
        try:
            while True:
                changed.clear()
                closed = self._closed
                yield self.state
                if closed:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), HEARTBEAT)
        finally:
            self._left = time.monotonic()
            self._watchers.discard(watcher)

    def _wake(self) -> None:
        for loop, changed in self._watchers.copy():
            loop.call_soon_threadsafe(changed.set)
