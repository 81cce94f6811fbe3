"""Which names stand for one person. Records keep each name as it was typed, so a merge can be undone."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tablecam.storage.home import changing, home, replacing
from tablecam.words.errors import BadInputError
from tablecam.words.names import caseless

VERSION = 1


def spellings_path() -> Path:
    return home() / "players.json"


def merged() -> dict[str, str]:
    """Each spelling that was merged, with the name that it now counts for."""
    path = spellings_path()
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise BadInputError("{file} is from a newer tablecam. Upgrade tablecam.", file=path)
        return {spelling: str(name) for spelling, name in stored["merged"].items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadInputError("{file} cannot be read. Delete it, and merge the names again.", file=path) from error


def join(spelling: str, name: str) -> None:
    with _changed() as names:
        names.update({other: name for other, meant in names.items() if caseless(meant) == caseless(spelling)})
        names[spelling] = name


def part(spelling: str) -> None:
    with _changed() as names:
        if names.pop(spelling, None) is None:
            raise BadInputError("{name} is not merged with another name.", name=spelling)


@contextmanager
def _changed() -> Iterator[dict[str, str]]:
    with changing(spellings_path()):
        names = merged()
        yield names
        with replacing(spellings_path()) as partial:
            partial.write_text(json.dumps({"version": VERSION, "merged": names}, indent=1), encoding="utf-8")
