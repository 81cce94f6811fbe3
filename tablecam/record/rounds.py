"""A game's calls, parted into rounds and matches."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tablecam.calls.schema import Call
from tablecam.measurements import Trouble
from tablecam.rules.seats import Seat


@dataclass(frozen=True)
class Round:
    """Its calls, from its start until the next round's."""

    calls: Sequence[Call]

    @property
    def start(self) -> Call:
        return self.calls[0]

    @property
    def win(self) -> Call | None:
        return next((call for call in self.calls if call.type == "round_won"), None)

    @property
    def end(self) -> float:
        return (self.win or self.calls[-1]).t

    @property
    def last_card(self) -> float:
        return max(call.t for call in self.calls if call.type in ("round_start", "play", "flip") and call.t <= self.end)

    @property
    def match_won(self) -> Call | None:
        return next((call for call in self.calls if call.type == "match_won"), None)

    @property
    def counted(self) -> bool:
        """False if the recording began after the deal."""
        return bool(self.start.cards_left) and None not in self.start.cards_left.values()

    @property
    def seats(self) -> set[Seat]:
        return {*self.start.cards_left, *(call.player for call in self.calls if call.player)}

    @cached_property
    def doubted_from(self) -> float:
        """The time from which the counts are not certain."""
        return next((call.t for call in self.calls if blurs_the_count(call)), math.inf)

    def counts(self, seat: Seat) -> list[tuple[float, int]]:
        """A player's cards left from each time on. Where they are not known, the count falls from zero."""
        # A third player's seat may be found only after the start. In that game everybody is dealt alike.
        dealt = self.start.cards_left
        left = (dealt.get(seat) or next(iter(dealt.values())) or 0) if self.counted else 0
        steps = [(self.start.t, left)]
        for call in self.calls:
            if call.player == seat and call.type in ("play", "take_back") and call.t <= self.end:
                left += 1 if call.type == "take_back" else -1
                steps.append((call.t, max(left, 0) if self.counted else left))
        return steps


def rounds(calls: Iterable[Call]) -> list[Round]:
    """Those that count. All that is left of any other is its `misdeal` call, which belongs to none."""
    found: list[list[Call]] = []
    for call in calls:
        if call.type == "round_start":
            found.append([])
        if found and call.type != "misdeal":
            found[-1].append(call)
    return [Round(each) for each in found]


def any_round(calls: Iterable[Call]) -> bool:
    """Even one that counts for nothing."""
    return any(call.type in ("round_start", "misdeal") for call in calls)


def matches(played: Iterable[Round]) -> list[list[Round]]:
    """The last may be unfinished."""
    found: list[list[Round]] = []
    for each in played:
        if not found or found[-1][-1].match_won:
            found.append([])
        found[-1].append(each)
    return found


def blurs_the_count(call: Call) -> bool:
    """Whether a card may have been missed here, or put down to the wrong player."""
    if call.type == "camera":
        return call.reason not in (None, Trouble.POOR)
    return call.type == "play" and (call.player is None or call.reason == "unseen")
