"""The calls that stand, and the lines that keep a listener up to date with them."""

from collections.abc import Iterable
from dataclasses import replace

from tablecam.calls.schema import Call, Drafts

ORDER = {"foul": 2, "stall": 3, "hint": 3, "round_won": 4, "round_over": 4}
"""The sort order of calls that share a time: the cards come first, and what follows from them after."""
REMATCH_WITHIN = 2.0
"""Seconds after a card lands in which its call may move to another event, and keep its id."""


class Ledger:
    """A key keeps its id even if its call is withdrawn and made again, and a card keeps its id if it changes key."""

    def __init__(self, recorded: Iterable[Call] = ()) -> None:
        self.standing: dict[int, Call] = {}
        self._ids: dict[str, int] = {}
        self._highest = 0
        for call in recorded:
            self.reserve(call)

    def reserve(self, call: Call) -> None:
        self._ids[call.key], self._highest = call.id, max(self._highest, call.id)

    def restore(self, call: Call) -> None:
        """Make a call stand without publishing a line."""
        self.reserve(call)
        self.standing[call.id] = call

    def in_order(self) -> list[Call]:
        return sorted(self.standing.values(), key=lambda call: (*_order(call), call.id))

    def publish(self, before: Drafts, after: Drafts, now: float) -> list[Call]:
        """The lines that turn one set of calls into the next."""
        if before == after:
            return []
        gone, lines = [self.standing.pop(self._ids[key]) for key in before if key not in after], list[Call]()
        changed = [key for key, call in after.items() if before.get(key) is not call and before.get(key) != call]
        for key in sorted(changed, key=lambda key: _order(after[key])):
            lines.append(replace(after[key], id=self._id(key, after[key], gone, now), called=now, key=key))
            self.restore(lines[-1])
        withdrawn = [Call(call.id, "withdrawn", call.t, now, key=call.key) for call in gone]
        return [line for line in withdrawn if line.id not in self.standing] + lines

    def _id(self, key: str, call: Call, gone: list[Call], now: float) -> int:
        own = [self._ids[key]] if key in self._ids else []
        same = [
            each.id
            for each in gone
            if call.card
            and (each.type, each.card, each.pile) == (call.type, call.card, call.pile)
            and min(each.t, call.t) > now - REMATCH_WITHIN
        ]
        free = (number for number in own + same if number not in self.standing or self.standing[number].key == key)
        return next(free, self._highest + 1)


def _order(call: Call) -> tuple[float, int]:
    return call.t, 0 if call.reason == "run" else ORDER.get(call.type, 1)
