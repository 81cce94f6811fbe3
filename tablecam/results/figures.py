"""How each player did."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.results.people import Player
from tablecam.results.rounds import Round
from tablecam.rules.seats import Seat

SHORTEST_REACTION = 0.15
"""Nobody sees a card and lands another on it sooner. That card was already on its way."""
CLEAR_LEAD = 0.05
"""Seconds. Landings are timed to a frame, so a smaller difference between two medians says nothing."""


@dataclass(frozen=True)
class Figures:
    player: Player
    seat: Seat
    """The last in which they sat."""
    rounds_won: int
    plays: int
    fouls: int
    unsure: int
    median_reaction: float | None
    best_reaction: float | None
    longest_streak: int
    races_won: int
    races_lost: int


def figures(played: Sequence[Round]) -> list[Figures]:
    """In the order in which they first sat down."""
    sat: dict[Player, list[tuple[Seat, Round]]] = defaultdict(list)
    for each in played:
        for seat, player in each.players.items():
            sat[player].append((seat, each))
    return [_figures(player, seats) for player, seats in sat.items()]


def _figures(player: Player, sat: Sequence[tuple[Seat, Round]]) -> Figures:
    own = [call for seat, played in sat for call in played.calls if call.player == seat]
    reactions = [seconds for seat, played in sat for seconds in _reactions(played.calls)[seat]]
    tones = [tone(call) for call in own]
    return Figures(
        player,
        sat[-1][0],
        rounds_won=sum(call.type == "round_won" for call in own),
        plays=sum(call.type == "play" for call in own),
        fouls=tones.count("foul"),
        unsure=tones.count("unsure"),
        median_reaction=statistics.median(reactions) if reactions else None,
        best_reaction=min(reactions, default=None),
        longest_streak=max(_streaks(played.calls)[seat] for seat, played in sat),
        races_won=sum(tone(call) == "race" and call.beaten_by == seat for seat, each in sat for call in each.calls),
        races_lost=tones.count("race"),
    )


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
    turns = (call for call in calls if call.type == "play")
    for seat, run in groupby(turns, lambda call: None if call.verdict == "illegal" else call.player):
        if seat:
            longest[seat] = max(longest[seat], len(list(run)))
    return longest
