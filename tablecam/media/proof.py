"""Where and when to look for the proof of a call."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablecam.calls.schema import Call

SEARCH_SECONDS = 2.0
"""Seconds each way in which to look for a clear view of the pile. Fingers stay on a card for up to 1.5 s."""
IN_FLIGHT = 0.3
"""Seconds for which a card is over its pile before it rests."""
CHANGES = ("round_start", "reshuffle", "play", "flip", "take_back")

TimeRange = tuple[float, float]


@dataclass(frozen=True)
class Proof:
    """The piles before one call, and after another. Mostly both are the call itself."""

    first: Call
    last: Call
    before: TimeRange
    after: TimeRange
    """In these stretches nothing else changes the pile."""

    @classmethod
    def of(cls, call: Call, calls: Sequence[Call]) -> "Proof":
        """A false stall is proved by the tops before the flip, and by the card that was played later."""
        first = last = call
        if call.stalled_at is not None:
            since = [other for other in calls if call.stalled_at < other.t <= call.t]
            first = next((other for other in since if other.type in ("flip", "reshuffle")), call)
            last = next((each for each in since[::-1] if each.type == "play" and each.player == call.player), call)
        earlier = [t for t in _changes(first.pile if first is call else None, calls) if t < first.t]
        later = [t for t in _changes(last.pile, calls) if t > last.t]
        before = max([first.t - SEARCH_SECONDS, 0.0, *earlier]), first.t - IN_FLIGHT
        return cls(first, last, before, (last.t, min([last.t + SEARCH_SECONDS, *later]) - IN_FLIGHT))


def lies_in_the_stocks(call: Call) -> bool:
    """Whether the proof is a stock pile of Spit, which may lie anywhere in the picture."""
    return call.reason == "sixth_pile" or (call.reason == "false_stall" and call.stalled_at is None)


def _changes(pile: int | None, calls: Sequence[Call]) -> list[float]:
    return [call.t for call in calls if call.type in CHANGES and (pile is None or call.pile in (pile, None))]
