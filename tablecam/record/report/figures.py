"""How each player did, and how each round went."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from tablecam.record.game import Game, blurs_the_count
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
