"""Measurements and corrections as JSON, so that a record can be replayed through a new referee."""

from collections.abc import Callable
from dataclasses import fields
from enum import Enum
from typing import Any, get_args

from tablecam.calls.schema import Correction, card_of, seat_of
from tablecam.measurements import Measurement, Reading, Trouble
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

CLASS_BY_KIND: dict[str, Callable[..., Measurement | Correction]] = {
    kind.__name__.lower(): kind for kind in (*get_args(Measurement), Correction)
}


def to_json(entry: Measurement | Correction) -> dict[str, Any]:
    return {"kind": type(entry).__name__.lower()} | {f.name: _plain(getattr(entry, f.name)) for f in fields(entry)}


def from_json(line: dict[str, Any]) -> Measurement | Correction:
    """Raises ValueError for a line that `to_json` did not write."""
    try:
        values = {name: READERS[name](value) if name in READERS else value for name, value in line.items()}
        return CLASS_BY_KIND[str(values.pop("kind"))](**values)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"no measurement or correction: {line!r}") from error


def _plain(value: object) -> object:
    match value:
        case Card():
            return value.code
        case Reading():
            return [[card.code, float(chance)] for card, chance in value.guesses]
        case complex():
            return [value.real, value.imag]
        case Enum():
            return value.value
        case tuple():
            return [_plain(item) for item in value]
    return value


def _reading(guesses: list[tuple[str, float]] | None) -> Reading | None:
    return None if guesses is None else Reading(tuple((Card.parse(code), chance) for code, chance in guesses))


def _place(pair: list[float]) -> complex:
    return complex(*pair)


READERS: dict[str, Callable[[Any], object]] = {
    "card": card_of,
    "player": seat_of,
    "reading": _reading,
    **dict.fromkeys(("at", "bearing", "right", "down", "lean"), _place),
    "piles": lambda piles: tuple(map(_place, piles)),
    **dict.fromkeys(("seats", "moved_to"), lambda seats: tuple(map(Seat, seats))),
    "handicaps": lambda pairs: tuple((Seat(seat), int(cards)) for seat, cards in pairs),
    "trouble": lambda trouble: trouble and Trouble(trouble),
}
