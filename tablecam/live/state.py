"""All that is shown of a session at one instant. It holds no words, since each reader has a language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tablecam.calls.schema import Score
from tablecam.live.announcements import Announcement
from tablecam.live.game import LiveGame
from tablecam.live.stopwatch import Stopwatch, stopwatch
from tablecam.record.recorder import Recorder
from tablecam.results.draws import Draw
from tablecam.results.people import People
from tablecam.results.results import Results
from tablecam.rules.deal import Deal
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.storage.settings import Settings
from tablecam.table.view import Marks, TableView
from tablecam.words.names import caseless

AFTERMATH = 1.0
"""Seconds after a win by which its photo finish has been filmed."""


@dataclass(frozen=True)
class GameState:
    id: str
    settings: Settings
    house: HouseRules
    """The rules of the latest round."""
    deal: Deal
    """For those at the table now."""
    stopwatch: Stopwatch | None
    score: Score
    results: Results
    earlier: Sequence[tuple[str | None, Results]]
    """The evening's other games, oldest first, each with the name of its record if that can be corrected."""
    people: People
    next_people: People | None
    news: tuple[Announcement, ...]
    view: TableView
    marks: Marks
    record: str | None
    corrections: int
    under_way: bool
    in_a_match: bool
    waiting: bool
    filming: bool
    video_wanted: bool
    finish_filmed: bool

    @classmethod
    def of(cls, game: LiveGame, earlier: Sequence[tuple[str | None, Results]]) -> Self:
        recorder, match = game.recorder, game.results.latest
        won = match.call if match else None
        return cls(
            game.id,
            game.settings,
            game.house,
            game.deal,
            stopwatch(game),
            game.score,
            game.results,
            earlier,
            game.people,
            game.next_people(match),
            tuple(game.news.items),
            game.view,
            game.marks,
            recorder.folder.name if recorder.folder else None,
            len(game.corrections),
            game.under_way,
            game.in_a_match,
            game.waiting,
            recorder.is_filming,
            recorder.wanted,
            bool(won and game.t >= won.t + AFTERMATH),
        )

    def matches_won(self, name: str, seat: Seat | None = None) -> int:
        """This evening. A player with no name goes by the seat."""
        games = (*(results for _record, results in self.earlier), self.results)
        return sum(
            won
            for results in games
            for player, won in results.matches_won.items()
            if caseless(player.name or "") == caseless(name) and (player.seat in (None, seat))
        )


@dataclass(frozen=True)
class SessionState:
    game: GameState
    source_name: str
    source_kind: str
    demo: bool
    paused: bool
    ended: bool
    stopped: bool
    recorder: Recorder
    warning: str | None
    """The recorder's, as the terminal got it. Another reader asks the recorder."""
    event: Draw | None
    """The one that is run at this table."""
