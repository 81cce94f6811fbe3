"""The calls that stand, and the lines that keep a listener up to date with them."""

from collections.abc import Iterable
from dataclasses import replace

from tablecam.referee.calls import Call, Drafts

ORDER = {"foul": 2, "stall": 3, "hint": 3, "round_won": 4, "match_won": 5}
"""Of calls that share a time, the cards come first and what follows from them after."""


class Ledger:
    """A key keeps its id for good, even if its call is withdrawn and made again."""

    def __init__(self, recorded: Iterable[Call] = ()) -> None:
        self.standing: dict[int, Call] = {}
        self._ids: dict[str, int] = {}
        self._highest = 0
        for call in recorded:
            self.reserve(call)

    def reserve(self, call: Call) -> None:
        self._ids[call.key], self._highest = call.id, max(self._highest, call.id)

    def restore(self, call: Call) -> None:
        """Have a recorded call stand, with no new line."""
        self.reserve(call)
        self.standing[call.id] = call

    def in_order(self) -> list[Call]:
        return sorted(self.standing.values(), key=lambda call: (*_order(call), call.id))

    def publish(self, before: Drafts, after: Drafts, now: float) -> list[Call]:
        """The lines that turn one set of calls into the next."""
        if before == after:
            return []
        gone = [self.standing.pop(self._ids[key]) for key in before if key not in after]
        lines = [Call(call.id, "withdrawn", call.t, now, key=call.key) for call in gone]
        changed = [key for key, call in after.items() if before.get(key) is not call and before.get(key) != call]
        for key in sorted(changed, key=lambda key: _order(after[key])):
            if key not in self._ids:
                self._ids[key] = self._highest = self._highest + 1
            lines.append(replace(after[key], id=self._ids[key], called=now, key=key))
            self.standing[self._ids[key]] = lines[-1]
        return lines


def _order(call: Call) -> tuple[float, int]:
    return call.t, 0 if call.reason == "run" else ORDER.get(call.type, 1)
