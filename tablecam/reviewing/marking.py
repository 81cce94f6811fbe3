"""What it means for a record when a person puts right its names, its seats or its piles."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tablecam.calls.words import Names
from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.names import clean_name
from tablecam.record.game import Game
from tablecam.record.roster import Lineup, Roster
from tablecam.record.rounds import Round
from tablecam.record.spellings import folded
from tablecam.rules.seats import Seat
from tablecam.settings import SEATING, Settings
from tablecam.table.view import Marks


@dataclass(frozen=True)
class Marking:
    settings: Settings
    lineups: list[Lineup]
    """Those that the record gains."""
    roster: Roster
    marks: Marks | None
    """None if only names have changed places, so that the video need not be refereed again."""


def renamed(game: Game, t: float, names: Mapping[Seat, str]) -> list[Lineup]:
    """For the match at `t`. A name that is left empty makes that player nobody."""
    match = game.match_at(t)
    given = {seat: clean_name(name) for seat, name in names.items()}
    if not match.rounds or not given.keys() <= match.rounds[-1].seats:
        raise BadInputError(_("Nobody sat there in this match. Reload the page."))
    last = match.rounds[-1].start.t
    typed = [folded(name) for name in {**game.lineups.at(last), **given}.values() if name]
    if len(set(typed)) < len(typed):
        raise BadInputError(_("Two players cannot have the same name."))
    meant = {game.lineups.player(seat, last): name for seat, name in given.items()}

    def names_in(played: Round) -> Names:
        players = {seat: game.lineups.player(seat, played.start.t) for seat in played.seats}
        return {seat: name for seat, player in players.items() if (name := meant.get(player, player.name))}

    return game.lineups.put_right(match.rounds, names_in)


def marking(game: Game, earlier: Marks, asked: Marks, t: float) -> Marking:
    roster = game.roster or Roster.of(game.settings)
    if not game.rounds:
        return Marking(_for_piles(game.settings, asked), [], roster, asked)
    if len(asked.seats) not in (0, len(game.seats)) or len(asked.piles) not in (0, game.piles):
        raise BadInputError(
            _("Players in this game: {players}. Centre piles: {piles}.", players=len(game.seats), piles=game.piles)
        )
    moves = dict(zip(game.seats, asked.seats or game.seats, strict=True))
    moved = set(moves.values()) != set(moves)

    def names_in(played: Round) -> Names:
        return {moves[seat]: name for seat, name in game.lineups.at(played.start.t).items() if seat in moves}

    # Where people took turns, names that were the wrong way round were so in one match only.
    swapped = game.match_at(t).rounds if game.lineups.changed and not moved else game.rounds
    lineups = game.lineups.put_right(swapped, names_in) if any(old != new for old, new in moves.items()) else []
    marks = Marks(asked.piles or earlier.piles, asked.seats if moved else earlier.seats)
    return Marking(game.settings, lineups, Roster((*roster.given, *lineups)), marks if asked.piles or moved else None)


def _for_piles(settings: Settings, asked: Marks) -> Settings:
    """Where no game was found, the number of piles that are marked says how many play."""
    if not 2 <= len(asked.piles) <= len(SEATING) or len(asked.seats) not in (0, len(asked.piles)):
        raise BadInputError(_("Drag a number onto each centre pile."))
    house = replace(settings.house, players=len(asked.piles))
    house.check()
    return replace(settings, house=house)
