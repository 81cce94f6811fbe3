"""Sends the newest state to every open page, as server-sent events."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

HEARTBEAT = 5.0
"""Seconds. Only a write shows that a phone has left the network."""


class Broadcast:
    """Each event is the whole state, so a page that is slow, new or reloaded has missed nothing."""

    def __init__(self) -> None:
        self.state = "null"
        self._pages: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()
        self._left = -float("inf")
        self._closed = False

    def unwatched_for(self) -> float:
        """Seconds since the last page was closed."""
        return 0.0 if self._pages else time.monotonic() - self._left

    def publish(self, state: str) -> None:
        if state != self.state:
            self.state = state
            self._wake()

    def close(self) -> None:
        self._closed = True
        self._wake()

    async def events(self) -> AsyncIterator[str]:
        changed = asyncio.Event()
        page = asyncio.get_running_loop(), changed
        self._pages.add(page)
        try:
            sent = None
            yield "retry: 1000\n\n"
            while True:
                changed.clear()
                closed, state = self._closed, self.state
                yield f"data: {state}\n\n" if state is not sent else ":\n\n"
                sent = state
                if closed:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), HEARTBEAT)
        finally:
            self._left = time.monotonic()
            self._pages.discard(page)

    def _wake(self) -> None:
        for loop, changed in self._pages.copy():
            loop.call_soon_threadsafe(changed.set)
