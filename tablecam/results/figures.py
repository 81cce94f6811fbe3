"""How each player did."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tablecam.calls.schema import Call, MissedChance
from tablecam.calls.tones import tone
from tablecam.results.people import Player
from tablecam.results.rounds import PlayedRound
from tablecam.rules.seats import Seat

SHORTEST_REACTION = 0.15
"""Nobody sees a card and lands another on it sooner. That card was already on its way."""
CLEAR_LEAD = 0.05
"""Seconds. Landings are timed to a frame, so a smaller difference between two medians says nothing."""
SLOWEST = 3


@dataclass(frozen=True)
class Reaction:
    seconds: float
    play: Call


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
    cards_a_minute: float | None
    """From each round's start to its last card, stalls included."""
    slowest: tuple[Reaction, ...]
    missed: tuple[MissedChance, ...]


def figures(played: Sequence[PlayedRound]) -> list[Figures]:
    """In the order in which they first sat down."""
    sat: dict[Player, list[tuple[Seat, PlayedRound]]] = defaultdict(list)
    for each in played:
        for seat, player in each.players.items():
            sat[player].append((seat, each))
    return [_figures(player, seats) for player, seats in sat.items()]


def figures_by_game(played: Sequence[PlayedRound]) -> dict[str, list[Figures]]:
    """Times from Speed and from Spit cannot be compared."""
    games = dict.fromkeys(each.game for each in played)
    return {game: figures([each for each in played if each.game == game]) for game in games}


def _figures(player: Player, sat: Sequence[tuple[Seat, PlayedRound]]) -> Figures:
    own = [call for seat, played in sat for call in played.calls if call.player == seat]
    reactions = [each for seat, played in sat for each in _reactions(played) if each.play.player == seat]
    seconds = [each.seconds for each in reactions]
    minutes = sum(played.last_card - played.began for _seat, played in sat) / 60
    shed = sum(played.counts(seat)[0][1] - played.counts(seat)[-1][1] for seat, played in sat)
    tones = [tone(call) for call in own]
    return Figures(
        player,
        sat[-1][0],
        rounds_won=sum(call.type == "round_won" for call in own),
        plays=sum(call.type == "play" for call in own),
        fouls=tones.count("foul"),
        unsure=tones.count("unsure"),
        median_reaction=statistics.median(seconds) if seconds else None,
        best_reaction=min(seconds, default=None),
        longest_streak=max(_streaks(played.calls)[seat] for seat, played in sat),
        races_won=sum(tone(call) == "race" and call.beaten_by == seat for seat, each in sat for call in each.calls),
        races_lost=tones.count("race"),
        cards_a_minute=shed / minutes if minutes else None,
        slowest=tuple(sorted(reactions, key=lambda each: -each.seconds)[:SLOWEST]),
        missed=tuple(each for seat, played in sat if played.win for each in played.win.missed if each.player == seat),
    )


def quickest(players: Iterable[Figures]) -> Figures | None:
    """Nobody, unless one median is clearly below the others."""
    timed = sorted((each.median_reaction, n, each) for n, each in enumerate(players) if each.median_reaction)
    return timed[0][2] if len(timed) > 1 and timed[1][0] - timed[0][0] >= CLEAR_LEAD else None


def _reactions(played: PlayedRound) -> Iterator[Reaction]:
    """From a card showing on a pile to a legal play landing on it. Following one's own card is no reaction.

    A player who is alone has only their own cards to follow, so there each play is timed from the card before it.
    """
    alone = len(played.seats) == 1 and played.counted
    shown: dict[int | None, Call] = {}
    for call in played.calls:
        if call.type == "round_start":
            shown = dict.fromkeys(range(len(call.tops)), call) if call.reason != "mid_round" else {}
        elif call.type in ("reshuffle", "camera") or (alone and call.type == "take_back"):
            shown = {}
        elif call.type == "take_back" or call.reason == "run":
            shown.pop(call.pile, None)
        elif call.type in ("play", "flip"):
            under = shown.get(call.pile)
            answered = under and (alone or under.player != call.player) and call.t - under.t >= SHORTEST_REACTION
            if under and answered and call.verdict == "legal":
                yield Reaction(call.t - under.t, call)
            shown |= dict.fromkeys(range(len(played.start.tops)) if alone else [call.pile], call)


def _streaks(calls: Iterable[Call]) -> dict[Seat, int]:
    """The most cards that a player laid in one round with no misfit of their own, and nobody else's play, between."""
    longest: dict[Seat, int] = defaultdict(int)
    turns = (call for call in calls if call.type == "play")
    for seat, run in groupby(turns, lambda call: None if call.verdict == "illegal" else call.player):
        if seat:
            longest[seat] = max(longest[seat], len(list(run)))
    return longest
