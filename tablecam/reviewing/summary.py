"""A game's result for other programs."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from tablecam.calls.schema import Call
from tablecam.record.game import RecordedGame
from tablecam.results.figures import Figures, figures_by_game


@dataclass(frozen=True)
class PlayerResult:
    name: str
    """The seat, for a player who was given no name."""
    seat: str
    rounds_won: int
    plays: int
    fouls: int


@dataclass(frozen=True)
class Result:
    winner: str | None
    """Who won the match, or the most matches. None if none was decided, or the players are level."""
    players: list[PlayerResult]
    calls: list[Call]
    """Those that stand, in time order."""
    warnings: list[str]
    record: Path | None = None
    figures: dict[str, list[Figures]] = field(default_factory=dict)
    """Those of the report, by game."""

    @classmethod
    def of(cls, game: RecordedGame) -> Self:
        players = {
            each.player: PlayerResult(
                each.player.name or each.seat.value, each.seat.value, each.rounds_won, each.plays, each.fouls
            )
            for each in game.players
        }
        winner = players[game.winner].name if game.winner else None
        return cls(winner, [*players.values()], [*game.calls], [*game.notes], game.folder, figures_by_game(game.rounds))

    def to_json(self) -> dict[str, Any]:
        return {"winner": self.winner, "players": [*map(asdict, self.players)]}
