"""Changes and corrections as JSON, so that a record can be replayed through a new referee."""

from collections.abc import Callable
from dataclasses import fields
from enum import Enum
from typing import Any, get_args

from tablecam.changes import Change, Reading, Trouble
from tablecam.referee.calls import Correction, card_of, seat_of
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

KINDS: dict[str, Callable[..., Change | Correction]] = {
    kind.__name__.lower(): kind for kind in (*get_args(Change), Correction)
}


def to_json(entry: Change | Correction) -> dict[str, Any]:
    return {"kind": type(entry).__name__.lower()} | {f.name: _plain(getattr(entry, f.name)) for f in fields(entry)}


def from_json(line: dict[str, Any]) -> Change | Correction:
    """Raises ValueError for a line that `to_json` did not write."""
    try:
        values = {name: READERS[name](value) if name in READERS else value for name, value in line.items()}
        return KINDS[str(values.pop("kind"))](**values)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"no change or correction: {line!r}") from error


def _plain(value: object) -> object:
    match value:
        case Card():
            return value.code
        case Reading():
            return [[card.code, float(chance)] for card, chance in value.guesses]
        case Enum():
            return value.value
        case tuple():
            return [_plain(item) for item in value]
    return value


def _reading(guesses: list[tuple[str, float]]) -> Reading:
    return Reading(tuple((Card.parse(code), chance) for code, chance in guesses))


READERS: dict[str, Callable[[Any], object]] = {
    "card": card_of,
    "seat": seat_of,
    "player": seat_of,
    "reading": _reading,
    "tops": lambda tops: tuple(map(_reading, tops)),
    "seats": lambda seats: tuple(map(Seat, seats)),
    "sides": tuple,
    "draws": lambda draws: tuple((Seat(seat), there) for seat, there in draws),
    "trouble": lambda trouble: trouble and Trouble(trouble),
}
