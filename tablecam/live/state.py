"""All that is shown of a sitting at one instant. It holds no words, since each reader has a language."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from tablecam.calls.schema import Call, Score
from tablecam.live.evening import wins
from tablecam.live.game import LiveGame
from tablecam.live.latest_match import LatestMatch
from tablecam.live.news import Item
from tablecam.live.people import People
from tablecam.record.recorder import Recorder
from tablecam.record.roster import Lineups
from tablecam.rules.house import HouseRules
from tablecam.settings import Settings
from tablecam.table.view import Marks, TableView

AFTERMATH = 1.0
"""Seconds after a win by which its photo finish has been filmed."""


@dataclass(frozen=True)
class GameState:
    id: str
    settings: Settings
    house: HouseRules
    """The rules of the latest round."""
    score: Score
    calls: list[Call]
    lineups: Lineups
    people: People
    tally: Mapping[str, int]
    """The evening's matches, by name or else by seat."""
    news: tuple[Item, ...]
    view: TableView
    marks: Marks
    record: str | None
    corrections: int
    under_way: bool
    waiting: bool
    filming: bool
    video_wanted: bool
    finish_filmed: bool

    @classmethod
    def of(cls, game: LiveGame, earlier_wins: Counter[str]) -> Self:
        recorder, calls, lineups = game.recorder, game.referee.calls, game.lineups
        won = LatestMatch.of(calls, lineups).won
        return cls(
            game.id,
            game.settings,
            game.house,
            game.referee.score,
            calls,
            lineups,
            game.people,
            earlier_wins + wins(calls, lineups),
            tuple(game.news.items),
            game.view,
            game.marks,
            recorder.folder.name if recorder.folder else None,
            len(game.corrections),
            game.under_way,
            game.waiting,
            recorder.filming,
            recorder.wanted,
            bool(won and game.t >= won.t + AFTERMATH),
        )

    @property
    def match(self) -> LatestMatch:
        return LatestMatch.of(self.calls, self.lineups)


@dataclass(frozen=True)
class State:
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
