"""Files that tablecam writes among the user's own. Each ends in a stamp, by which alone it may be replaced.

The stamp says what kind of file it is and what it was made from. It travels with the file, so no list is kept.
"""

import hashlib
import os
import re
import struct
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from tablecam.storage.home import numbered, replacing
from tablecam.words.errors import BadInputError, os_errors
from tablecam.words.language import N_, Message

OutputKind: TypeAlias = Literal["report", "csv", "subtitles", "annotate", "clip", "drawing", "case", "truth", "sheet"]

NOUNS: dict[OutputKind, str] = {
    "report": N_("a report"),
    "csv": N_("a spreadsheet"),
    "subtitles": N_("a subtitle file"),
    "annotate": N_("an annotated video"),
    "clip": N_("a clip"),
    "drawing": N_("a drawing"),
    "case": N_("a test case"),
    "truth": N_("a test case"),
    "sheet": N_("an event's sheet"),
}
OPENINGS: dict[OutputKind, bytes] = {
    "report": rb'<!doctype html>.*<meta name="generator" content="tablecam report',
    "csv": rb"\xef\xbb\xbfvideo,id,t,time,round,[a-z_,]+,corrected,words(,stamp)?\r\n",
}
"""These kinds are also known by how they begin, though not what they were made from."""
PEEK = 256
"""Bytes that are read at a file's start. A quarter as many at its end hold the stamp."""


@dataclass(frozen=True)
class Stamp:
    kind: OutputKind
    origin: str
    """Anything that tells one video, photo or game from all others. Only a hash of it is written."""

    def __str__(self) -> str:
        return f"tablecam:{self.kind}:{hashlib.sha256(self.origin.encode(errors='replace')).hexdigest()[:16]}"

    @property
    def trailer(self) -> bytes:
        """The stamp in a form that readers of the file pass over. A table and JSON hold it in their last value."""
        text = str(self).encode()
        match self.kind:
            case "report" | "sheet":
                return b"\n<!-- %b -->\n" % text
            case "subtitles":
                return b"\nNOTE %b\n" % text
            case "annotate" | "clip" | "case":
                return struct.pack(">I4s", 8 + len(text), b"free") + text
            case "drawing":
                return text
        return b""


def check_output(path: Path, kind: OutputKind) -> None:
    """Raises BadInputError unless a file of this kind may be written there. Ask before the work starts."""
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise BadInputError("Cannot write {path}: its folder is missing or read-only. Name another.", path=path)
    if not path.exists():
        return
    if not path.is_file():
        raise BadInputError("{path} is no ordinary file. Name another.", path=path)
    with os_errors(
        "{path} is read-only, or open in another program such as Excel. Close it, or name another file.", path=path
    ):
        path.open("r+b").close()
    _refuse_foreign(path, kind)


def make_output_folder(folder: Path) -> None:
    with os_errors("Cannot make the folder {folder}: {cause}. Name another.", folder=folder):
        folder.mkdir(parents=True, exist_ok=True)


def free_name(folder: Path, stem: str, ending: str, stamp: Stamp, taken: Container[str] = ()) -> Path:
    """The first name that is new, or holds an earlier file from the same origin. `taken` names are case-folded."""
    names = (name for name in numbered(folder, stem, ending) if name.name.casefold() not in taken)
    return next(name for name in names if is_free(name, stamp))


def is_free(path: Path, stamp: Stamp) -> bool:
    return not os.path.lexists(path) or str(stamp).encode() in _ends(path)[1]


def is_stamped(path: Path, kind: OutputKind) -> bool:
    return f"tablecam:{kind}:".encode() in _ends(path)[1]


@contextmanager
def output(path: Path, stamp: Stamp) -> Iterator[Path]:
    """A path to write to, which is stamped and takes the place of `path` if the block ends well."""
    with replacing(path, costly=True) as partial:
        yield partial
        with partial.open("ab") as file:
            file.write(stamp.trailer)
        _refuse_foreign(path, stamp.kind)


def _refuse_foreign(path: Path, kind: OutputKind) -> None:
    head, tail = _ends(path)
    opens_so = kind in OPENINGS and re.match(OPENINGS[kind], head, re.DOTALL)
    if head and not (opens_so or f"tablecam:{kind}:".encode() in tail):
        raise BadInputError(
            "{path} exists, and is not {kind} that tablecam wrote, so it is left alone. "
            "Name another file, or delete that one first.",
            path=path,
            kind=Message(NOUNS[kind]),
        )


def _ends(path: Path) -> tuple[bytes, bytes]:
    """Empty if there is nothing to read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(PEEK)
                file.seek(max(0, file.seek(0, os.SEEK_END) - PEEK // 4))
                return head, file.read()
    return b"", b""
