"""The error that a user can put right."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from tablecam.words.language import N_, Message, reads_a_page

CAUSES = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.EPERM: N_("Operation not permitted"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.EEXIST: N_("File exists"),
    errno.ENAMETOOLONG: N_("File name too long"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EFBIG: N_("File too large"),
    errno.EROFS: N_("Read-only file system"),
    errno.EIO: N_("Input/output error"),
    errno.EPIPE: N_("Broken pipe"),
    errno.EADDRINUSE: N_("Address already in use"),
    errno.ECONNREFUSED: N_("Connection refused"),
    errno.EHOSTUNREACH: N_("No route to host"),
    errno.ETIMEDOUT: N_("Connection timed out"),
}
"""Python has the system word these in English, whatever its language."""


class BadInputError(Exception):
    """Says what is wrong, with which file, device or option, and what to try. The command line exits with 2.

    It is raised with a message's id and its arguments. `str` words it in the language of whoever reads it.
    """

    def __init__(self, message: str | Message, /, **values: object) -> None:
        self.message = Message(message, **values) if isinstance(message, str) else message

    def __str__(self) -> str:
        return str(self.message)

    def adding(self, *sentences: object) -> Self:
        self.message = self.message.adding(*sentences)
        return self


class FieldError(BadInputError):
    """One setting is at fault. A page marks its field, and has words of its own where the terminal's name an option."""

    def __init__(self, field: str, message: Message, on_page: Message | None = None) -> None:
        super().__init__(message)
        self.field, self._on_page = field, on_page

    def __str__(self) -> str:
        return str(self._on_page if self._on_page and reads_a_page() else self.message)


@contextmanager
def about_field(field: str) -> Iterator[None]:
    """Whatever is refused within the block is the fault of this setting."""
    try:
        yield
    except BadInputError as error:
        raise FieldError(field, error.message) from error


@contextmanager
def os_errors(id: str, /, **values: object) -> Iterator[None]:
    """Turns an OSError within the block into a BadInputError with this message, in which `{cause}` says why."""
    try:
        yield
    except OSError as error:
        raise BadInputError(id, cause=cause(error), **values) from error


def cause(error: Exception) -> object:
    """Why the system or a library refused, as the argument of a message."""
    known = CAUSES.get(getattr(error, "errno", None) or 0)
    return Message(known) if known else getattr(error, "strerror", None) or error
