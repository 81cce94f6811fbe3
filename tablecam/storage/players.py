"""What is remembered of people, in players.json: which names stand for one person, and who has a handicap.

Records keep each name as it was typed, so a merge can be undone.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tablecam.storage.home import changing, home, replacing
from tablecam.words.errors import BadInputError
from tablecam.words.names import caseless, folded

VERSION = 1


@dataclass
class _Stored:
    merged: dict[str, str] = field(default_factory=dict)
    cards: dict[str, int] = field(default_factory=dict)

    def person(self, name: str) -> str:
        meant = {folded(spelling): each for spelling, each in self.merged.items()}
        return folded(meant.get(folded(name), name))


def players_path() -> Path:
    return home() / "players.json"


def merged() -> dict[str, str]:
    """Each spelling that was merged, with the name that it now counts for."""
    return _read().merged


def merged_if_readable() -> dict[str, str]:
    return _read_if_readable().merged


def join(spelling: str, name: str) -> None:
    with _changed() as stored:
        names = stored.merged
        names.update({other: name for other, meant in names.items() if caseless(meant) == caseless(spelling)})
        names[spelling] = name


def part(spelling: str) -> None:
    with _changed() as stored:
        if stored.merged.pop(spelling, None) is None:
            raise BadInputError("{name} is not merged with another name.", name=spelling)


def handicaps() -> dict[str, int]:
    """The cards to shed of those who have their own number, under each spelling of their names."""
    stored = _read_if_readable()
    cards = {stored.person(name): n for name, n in stored.cards.items()}
    spellings = (*stored.cards, *stored.merged, *stored.merged.values())
    return {name: cards[stored.person(name)] for name in spellings if stored.person(name) in cards}


def remember_handicaps(cards: Mapping[str, int | None]) -> None:
    """None forgets one."""
    with _changed() as stored:
        changed = {*map(stored.person, cards)}
        kept = {name: n for name, n in stored.cards.items() if stored.person(name) not in changed}
        stored.cards = kept | {name: n for name, n in cards.items() if n}


def _read_if_readable() -> _Stored:
    """A damaged file must not stand in the way of a game."""
    try:
        return _read()
    except BadInputError:
        return _Stored()


def _read() -> _Stored:
    path = players_path()
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise BadInputError("{file} is from a newer tablecam. Upgrade tablecam.", file=path)
        return _Stored(
            {spelling: str(name) for spelling, name in stored["merged"].items()},
            {name: max(1, int(cards)) for name, cards in stored.get("cards", {}).items()},
        )
    except FileNotFoundError:
        return _Stored()
    except (OSError, ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise BadInputError("{file} cannot be read. Delete it, and merge the names again.", file=path) from error


@contextmanager
def _changed() -> Iterator[_Stored]:
    with changing(players_path()):
        stored = _read()
        yield stored
        with replacing(players_path()) as partial:
            partial.write_text(json.dumps({"version": VERSION} | asdict(stored), indent=1), encoding="utf-8")
