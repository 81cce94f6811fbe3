"""How each player did, and how each round went."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from tablecam.record.game import Game
from tablecam.record.tones import tone
from tablecam.referee.calls import Call
from tablecam.rules.seats import Seat

SHORTEST_REACTION = 0.15
"""Nobody sees a card and lands another on it sooner. That card was already on its way."""
CLEAR_LEAD = 0.05
"""Seconds. Landings are timed to a frame, so a smaller difference between two medians says nothing."""


@dataclass(frozen=True)
class Figures:
    seat: Seat
    rounds_won: int
    plays: int
    fouls: int
    unsure: int
    median_reaction: float | None
    best_reaction: float | None
    longest_streak: int
    races_won: int
    races_lost: int


def figures(game: Game) -> list[Figures]:
    reactions, streaks = _reactions(game.calls), _streaks(game.calls)
    players = []
    for seat in game.seats:
        own = [call for call in game.calls if call.player == seat]
        tones = [tone(call) for call in own]
        players.append(
            Figures(
                seat,
                rounds_won=sum(call.type == "round_won" for call in own),
                plays=sum(call.type == "play" for call in own),
                fouls=tones.count("foul"),
                unsure=tones.count("unsure"),
                median_reaction=statistics.median(reactions[seat]) if reactions[seat] else None,
                best_reaction=min(reactions[seat], default=None),
                longest_streak=streaks[seat],
                races_won=sum(tone(call) == "race" and call.beaten_by == seat for call in game.calls),
                races_lost=tones.count("race"),
            )
        )
    return players


def quickest(players: Iterable[Figures]) -> Figures | None:
    """Nobody, unless one median is clearly below the others."""
    timed = sorted((each.median_reaction, n, each) for n, each in enumerate(players) if each.median_reaction)
    return timed[0][2] if len(timed) > 1 and timed[1][0] - timed[0][0] >= CLEAR_LEAD else None


def _reactions(calls: Iterable[Call]) -> dict[Seat, list[float]]:
    """From a card showing on a pile to a legal play landing on it. Following one's own card is no reaction."""
    times: dict[Seat, list[float]] = defaultdict(list)
    shown: dict[int | None, Call] = {}
    for call in calls:
        if call.type == "round_start":
            shown = dict.fromkeys(range(len(call.tops)), call) if call.reason != "mid_round" else {}
        elif call.type in ("reshuffle", "camera"):
            shown = {}
        elif call.type == "take_back" or call.reason == "run":
            shown.pop(call.pile, None)
        elif call.type in ("play", "flip"):
            under = shown.get(call.pile)
            answered = under and under.player != call.player and call.t - under.t >= SHORTEST_REACTION
            if under and answered and call.player and call.verdict == "legal":
                times[call.player].append(call.t - under.t)
            shown[call.pile] = call
    return times


def _streaks(calls: Iterable[Call]) -> dict[Seat, int]:
    """The most cards that a player laid in one round with no misfit of their own, and nobody else's play, between."""
    longest: dict[Seat, int] = defaultdict(int)
    turns = (call for call in calls if call.type in ("play", "round_start"))
    for seat, run in groupby(turns, lambda call: None if call.verdict == "illegal" else call.player):
        if seat:
            longest[seat] = max(longest[seat], len(list(run)))
    return longest
