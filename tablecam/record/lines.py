"""The lines of a record's log, each a JSON object with a single key."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from tablecam.calls.schema import Call, CallType, Correction
from tablecam.decks.catalog import deck_id, name_now
from tablecam.referee import serialisation
from tablecam.results.people import Lineup
from tablecam.results.scoresheet import Boundary, Length, Scoresheet
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.storage.settings import FROM_THE_DEAL, Settings
from tablecam.table.view import Marks, TableView
from tablecam.words.remarks import Remark

if TYPE_CHECKING:
    from tablecam.pipeline import Step

VERSION = 3
UNREADABLE = (KeyError, TypeError, ValueError, AttributeError, RecursionError, OverflowError)
"""What reading a damaged line raises."""


class LogSink(ABC):
    """Whatever takes the lines of a log."""

    @abstractmethod
    def append(self, lines: Sequence[dict[str, Any]]) -> None: ...

    def steps(self, steps: Iterable["Step"]) -> None:
        lines: list[dict[str, Any]] = []
        for step in steps:
            lines += [{"measurement": serialisation.to_json(step.measurement)}, *_call_lines(step.calls)]
        self.append(lines)

    def correction(self, correction: Correction, calls: Iterable[Call]) -> None:
        self.append([{"correction": serialisation.to_json(correction)}, *_call_lines(calls)])

    def finish(self, t: float, calls: Iterable[Call]) -> None:
        self.append([{"finish": t}, *_call_lines(calls)])

    def settings(self, settings: Settings) -> None:
        """Another deck. The house rules change only by a correction."""
        self.append([{"settings": stored_settings(settings)}])

    def scoresheet(self, sheet: Scoresheet) -> None:
        self.append([{"scoresheet": asdict(sheet)}])

    def video_moved(self, path: Path) -> None:
        self.append([{"video": str(path.resolve())}])

    def view(self, view: TableView) -> None:
        self.append([{"view": {key: value for key, value in asdict(view).items() if key not in ("advice", "cards")}}])

    def marks(self, marks: Marks) -> None:
        self.append([{"marks": asdict(marks)}])

    def notes(self, notes: Iterable[Remark]) -> None:
        self.append([{"notes": [asdict(note) for note in notes]}])

    def filming(self, wanted: bool) -> None:
        self.append([{"filming": wanted}])


class LogBuffer(LogSink):
    """Lines that are not on the disk yet."""

    def __init__(self) -> None:
        self.lines: list[dict[str, Any]] = []

    def append(self, lines: Sequence[dict[str, Any]]) -> None:
        self.lines += lines


def call_of(stored: dict[str, Any]) -> Call:
    match stored:
        case {"id": int(), "t": int() | float(), "called": int() | float(), "type": kind} if kind in get_args(CallType):
            return Call.from_json(stored)
    raise ValueError("no call")


def stored_settings(settings: Settings) -> dict[str, Any]:
    """Without the camera, whose address may hold a password."""
    return {
        "house": asdict(settings.house),
        "find_out": sorted(settings.find_out),
        "names": dict(settings.names),
        "unseated": settings.unseated,
        "surplus_waits": settings.surplus_waits,
        "deck": settings.deck,
        "deck_id": settings.deck and deck_id(settings.deck),
    }


def settings_of(stored: dict[str, Any]) -> Settings:
    house, insisted = HouseRules(**stored["house"]), FROM_THE_DEAL.difference(stored["find_out"])
    unseated, waits = tuple(map(str, stored["unseated"])), bool(stored["surplus_waits"])
    # A deck is given by the name that it has now. Where no id was noted, the deck had none but its name.
    deck = stored["deck"] and (name_now(stored.get("deck_id") or stored["deck"], stored["deck"]) or stored["deck"])
    return Settings(house, _names(stored), deck, unseated=unseated, insisted=insisted, surplus_waits=waits)


def seating_of(stored: dict[str, Any]) -> Lineup:
    until = None if stored["until"] is None else float(stored["until"])
    cards = {str(who): int(n) for who, n in stored.get("cards", {}).items()}
    return Lineup(_names(stored), tuple(map(str, stored["unseated"])), float(stored["since"]), until, cards)


def sheet_of(stored: dict[str, Any]) -> Scoresheet:
    length = stored["length"]
    best_of, first_to = (length[key] and int(length[key]) for key in ("best_of", "first_to"))
    return Scoresheet(
        tuple(map(seating_of, stored["seatings"])),
        tuple(Boundary(float(each["t"]), each["why"]) for each in stored["boundaries"]),
        Length(best_of, first_to, bool(length["open_ended"]), bool(length["speed_only"])),
        bool(stored["ended"]),
        None if stored["leftover"] is None else tuple(stored["leftover"]),
        float(stored["grouped_until"]),
        bool(stored["edited"]),
        bool(stored.get("time_trial")),
    )


def _names(stored: dict[str, Any]) -> dict[Seat, str]:
    return {Seat(seat): str(name) for seat, name in stored["names"].items()}


def _call_lines(calls: Iterable[Call]) -> list[dict[str, Any]]:
    return [{"call": call.to_json() | {"key": call.key}} for call in calls]
