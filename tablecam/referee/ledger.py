"""The calls that stand, and the lines that keep a listener up to date with them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from tablecam.referee.board import Drafts
from tablecam.referee.calls import Call
from tablecam.referee.evidence import Key

ORDER = {"foul": 2, "stall": 3, "round_won": 4, "match_won": 5}
"""Of calls that share a time, the cards come first and what follows from them after."""

_Moment = tuple[str, bool, int | None, float]


class Ledger:
    """Calls are kept in chapters, one for each round. A call keeps its id even if it is withdrawn and made again."""

    def __init__(self, recorded: Iterable[Call] = ()) -> None:
        """A replay gives its calls the ids that they were `recorded` with, even if it now makes more or fewer."""
        self.standing: dict[int, Call] = {}
        self.places: dict[int, tuple[int, Key]] = {}
        self._ids: dict[tuple[int, Key], int] = {}
        self._recorded: defaultdict[_Moment, list[int]] = defaultdict(list)
        self._highest = 0
        for call in recorded:
            self._recorded[_moment(call)].append(call.id)
            self._highest = max(self._highest, call.id)

    def in_order(self) -> list[Call]:
        return sorted(self.standing.values(), key=lambda call: (*_order(call), call.id))

    def publish(self, chapter: int, before: Drafts, after: Drafts, now: float) -> list[Call]:
        """The lines that turn one state of a chapter into the next."""
        if before == after:
            return []
        gone = [self.standing.pop(self._ids[chapter, key]) for key in before if key not in after]
        lines = [Call(call.id, "withdrawn", call.t, now) for call in gone]
        changed = [key for key, call in after.items() if before.get(key) is not call and before.get(key) != call]
        for key in sorted(changed, key=lambda key: _order(after[key])):
            number = self._ids[chapter, key] = self._ids.get((chapter, key)) or self._new_id(after[key])
            self.places[number] = chapter, key
            self.standing[number] = replace(after[key], id=number, called=now)
            lines.append(self.standing[number])
        return lines

    def _new_id(self, call: Call) -> int:
        for number in self._recorded.get(_moment(call), ()):
            if number not in self.places:
                return number
        self._highest += 1
        return self._highest


def _moment(call: Call) -> _Moment:
    """What a call is about, however it is judged. Records give times to the millisecond."""
    kind = "card" if call.type in ("play", "flip", "take_back") else call.type
    return kind, call.reason == "run", call.pile, round(call.t, 3)


def _order(call: Call) -> tuple[float, int]:
    return call.t, 0 if call.reason == "run" else ORDER.get(call.type, 1)
