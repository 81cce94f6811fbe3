"""A match in brief, which is all that the lists and the standings need of it."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from tablecam.results.figures import figures
from tablecam.results.matches import Match
from tablecam.results.people import Player
from tablecam.results.trials import RulesPlayed, TimeTrial, time_trials
from tablecam.rules.seats import Seat

Finish: TypeAlias = Literal["won", "drawn", "lost"]


@dataclass(frozen=True)
class PlayerOutcome:
    """How one player did in one match."""

    name: str | None
    seat: Seat
    outcome: Finish | None
    """None if the match was not finished, or not by this player."""
    rounds_won: int
    plays: int
    fouls: int
    reaction: float | None
    """The median, in seconds."""
    cards: int | None = None
    """Their cards to shed, in a match with a handicap."""

    @property
    def player(self) -> Player:
        return Player(self.name, self.seat)


@dataclass(frozen=True)
class MatchResult:
    t: float
    """Its start, in the record's time."""
    showings: tuple[PlayerOutcome, ...]
    game: str = "speed"
    trials: tuple[TimeTrial, ...] | None = None
    """None for a match. Otherwise these are all that counts of it."""

    @classmethod
    def of(cls, match: Match, rules: RulesPlayed = ()) -> Self:
        beaten: Finish = "drawn" if match.drawn else "lost"
        outcomes: dict[Player, Finish] = {
            player: "won" if seat == match.winner else beaten for seat, player in match.players.items() if match.decided
        }
        showings = (
            PlayerOutcome(
                each.player.name, each.seat, outcomes.get(each.player), each.rounds_won, each.plays, each.fouls,
                each.median_reaction and round(each.median_reaction, 3), match.handicap.get(each.player),
            )
            for each in figures(match.rounds)
        )  # fmt: skip
        trials = time_trials(match, rules) if match.time_trial else None
        return cls(match.began, tuple(showings), match.rounds[0].game, trials)

    @classmethod
    def bare(cls, pair: tuple[str, str], winner: str | None) -> Self:
        """Of a match of which no more is known. With no winner it was drawn."""
        showings = (
            PlayerOutcome(name, seat, "won" if name == winner else "lost" if winner else "drawn", 0, 0, 0, None)
            for name, seat in zip(pair, (Seat.BOTTOM, Seat.TOP), strict=True)
        )
        return cls(0.0, tuple(showings))

    @property
    def handicap(self) -> dict[str, int]:
        """Everybody's cards to shed, if those differed. The fewest come first."""
        dealt = sorted((each.cards, str(each.player)) for each in self.showings if each.cards)
        return {name: cards for cards, name in dealt}

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.showings if each.name]
