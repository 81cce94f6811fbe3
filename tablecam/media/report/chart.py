"""The race of one round, laid out in percentages so that the chart fits any width and its lettering keeps its size."""

import math
from dataclasses import dataclass

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.calls.words import clock
from tablecam.record.game import RecordedGame
from tablecam.results.rounds import PlayedRound
from tablecam.rules.seats import Seat

CARD_STEP = 5
TIME_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800)
MOST_TIME_LABELS = 6
"""As many as fit across a phone."""
END_SHARE = 0.02
"""Share of the round left free at each end, so that the first and last marks are whole."""


@dataclass(frozen=True)
class Mark:
    call: Call
    x: float
    y: float = 0.0
    width: float = 0.0


@dataclass(frozen=True)
class Chart:
    lines: dict[Seat, str]
    """Each player's SVG path."""
    times: list[tuple[float, str]]
    levels: list[tuple[float, int]]
    stalls: list[Mark]
    fouls: list[Mark]
    """Lost races too."""
    piles: list[list[Mark]]


def chart(game: RecordedGame, played: PlayedRound) -> Chart:
    start, length = played.start.t, max(played.end - played.start.t, 1.0)
    counts = {seat: played.counts(seat) for seat in game.seats if seat in played.seats}
    # Without a count to start from, the chart shows cards shed, and they too run downwards.
    every = [left for steps in counts.values() for _, left in steps] or [0]
    low = min(0, math.floor(min(every) / CARD_STEP) * CARD_STEP)
    high = max(low + CARD_STEP, math.ceil(max(every) / CARD_STEP) * CARD_STEP)

    def x(t: float) -> float:
        return round(100 * (END_SHARE + (1 - 2 * END_SHARE) * min((t - start) / length, 1)), 2)

    def y(left: int) -> float:
        return round(100 * (high - left) / (high - low), 2)

    def path(steps: list[tuple[float, int]]) -> str:
        falls = "".join(f"H{x(t)}V{y(left)}" for t, left in steps[1:])
        return f"M{x(start)} {y(steps[0][1])}{falls}H{x(start + length)}"

    def height(call: Call) -> float:
        steps = counts.get(call.player, []) if call.player else []
        return y(next((left for t, left in reversed(steps) if t <= call.t), high))

    def stall(call: Call) -> Mark:
        ends = (other.t for other in played.calls if other.t > call.t and other.type in ("flip", "play"))
        return Mark(call, x(call.t), width=round(x(next(ends, played.end)) - x(call.t), 2))

    step = next((step for step in TIME_STEPS if length / step <= MOST_TIME_LABELS), TIME_STEPS[-1])
    labelled = range(math.ceil(start / step) * step, math.floor(start + length) + 1, step)
    laid = [call for call in played.calls if call.type in ("play", "flip")]
    return Chart(
        lines={seat: path(steps) for seat, steps in counts.items()},
        times=[(x(t), clock(t).removesuffix(".0")) for t in labelled],
        levels=[(y(left), abs(left)) for left in range(low, high + 1, CARD_STEP)],
        stalls=[stall(call) for call in played.calls if call.type == "stall"],
        fouls=[Mark(call, x(call.t), height(call)) for call in played.calls if tone(call) in ("foul", "race")],
        piles=[[Mark(call, x(call.t)) for call in laid if call.pile == pile] for pile in range(game.piles)],
    )
