"""The tablecam that is running for this user, so that a second start opens it and does not fight it for the camera."""

import json
import time
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from http.client import HTTPConnection, HTTPException
from typing import Self

from filelock import FileLock, Timeout

from tablecam.storage.home import home, make_folder, write_secret
from tablecam.web.browser import LOOPBACK, TICKET
from tablecam.words.errors import BadInputError

STARTING = 30.0
"""Seconds that the other tablecam may take to start serving, or to stop."""
AGAIN = 0.1
"""Seconds between two attempts to reach it."""


@dataclass(frozen=True)
class Access:
    port: int
    token: str

    def address(self, path: str) -> str:
        return f"http://{LOOPBACK}:{self.port}{path}?token={self.token}"


class Instance:
    """The first tablecam holds a lock, which the system frees even after a crash, and notes its address beside it."""

    def __init__(self) -> None:
        self._note = home() / "running.json"
        self._lock = FileLock(home() / ".running.lock")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._note.unlink()
            self._lock.release(force=True)

    def other(self) -> tuple[Access, Access] | None:
        """The one that is running, with its own token and with one that works once. None if this one is the first."""
        deadline = time.monotonic() + STARTING
        while not self._is_first():
            with suppress(OSError, ValueError, TypeError, KeyError, HTTPException):
                access = Access(**json.loads(self._note.read_bytes()))
                return access, Access(access.port, _ticket_from(access))
            if time.monotonic() > deadline:
                raise BadInputError(
                    "tablecam is already running, but does not answer. End it, or restart the computer."
                )
            time.sleep(AGAIN)
        return None

    def announce(self, access: Access) -> None:
        if self._is_first() and self._lock.is_locked:
            with suppress(BadInputError):  # A full disk must not stop a game.
                write_secret(self._note, json.dumps(asdict(access)))

    def _is_first(self) -> bool:
        try:
            make_folder(home())
            self._lock.acquire(blocking=False)
            self._note.unlink(missing_ok=True)
        except Timeout:
            return False
        except OSError:  # With no data folder to meet in, each tablecam is on its own.
            pass
        return True


def _ticket_from(access: Access) -> str:
    with closing(HTTPConnection(LOOPBACK, access.port, timeout=STARTING)) as connection:
        connection.request("POST", f"{TICKET}?token={access.token}")
        return str(json.load(connection.getresponse())["ticket"])
