"""All that is known of one game once it is over: what the report, the exports and the review page are made from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from tablecam.calls import words
from tablecam.calls.schema import Call, Correction, in_order
from tablecam.record.log import Record, StandingCorrection
from tablecam.results.figures import Figures, figures
from tablecam.results.people import Player
from tablecam.results.results import Results
from tablecam.results.rounds import PlayedRound
from tablecam.results.rules_played import played_words, rules_played
from tablecam.results.scoresheet import Scoresheet
from tablecam.results.words import headline, leader, result_lines, round_label
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.storage.settings import SEATING, Settings
from tablecam.table.view import TableView
from tablecam.words.language import _


@dataclass(frozen=True)
class RecordedGame:
    title: str
    settings: Settings
    calls: Sequence[Call]
    """Those that stand, as `Results` gives them."""
    sheet: Scoresheet
    duration: float
    video: Path | None = None
    folder: Path | None = None
    """Its record, if it has one."""
    views: Sequence[tuple[float, TableView]] = ()
    """Where the piles lay, from each of these times on."""
    notes: Sequence[str] = ()
    """What could not be seen, and what was wrong with the video or the record."""
    identity: str = ""
    """Tells it from every other game. A video and the record that was made from it have the same."""
    made: Sequence[StandingCorrection] = ()

    @classmethod
    def of(cls, record: Record) -> Self:
        """Its title and notes are in the reader's language."""
        return cls(
            _("Game of {date}", date=f"{record.started:%Y-%m-%d %H:%M}") if record.live else record.source,
            record.settings,
            record.calls,
            record.sheet,
            record.end,
            record.video,
            record.folder,
            record.views,
            [*record.faults, *map(str, record.notes)],
            record.fingerprint or record.started.isoformat(),
            tuple(record.made),
        )

    @cached_property
    def results(self) -> Results:
        return Results.of(self.calls, self.sheet)

    @property
    def corrections(self) -> list[Correction]:
        return [made.correction for made in self.made]

    @property
    def house(self) -> HouseRules:
        """The rules of the last round."""
        return self.played[-1][1]

    @cached_property
    def played(self) -> list[tuple[float, HouseRules]]:
        return rules_played(self.settings.house, self.calls, self.corrections, self.sheet.length)

    @property
    def rules(self) -> str:
        return played_words(self.played)

    @property
    def rounds(self) -> list[PlayedRound]:
        return self.results.rounds

    @cached_property
    def seats(self) -> list[Seat]:
        return [seat for seat in SEATING if any(seat in played.seats for played in self.rounds)]

    @cached_property
    def piles(self) -> int:
        return max((len(call.tops) for call in self.calls), default=0) or self.house.piles

    @cached_property
    def players(self) -> list[Figures]:
        return figures(self.rounds)

    def name(self, seat: Seat | None, t: float) -> str:
        """Of whoever sat there at that time."""
        return words.name_of(seat, self.results.names_at(t))

    def written(self, call: Call) -> str:
        return words.written(call, self.results.names_at(call.t), self.settings.house.children)

    def calls_of(self, played: PlayedRound) -> list[Call]:
        """With the `match_won` that the round led to."""
        won = (match.call for match in self.results.matches if match.call and match.rounds[-1] is played)
        return in_order([*played.calls, *won])

    def label(self, played: PlayedRound) -> str:
        return round_label(self.results, played)

    @property
    def result(self) -> list[str]:
        return result_lines(self.results)

    @property
    def winner(self) -> Player | None:
        """Whoever won most matches, unless another won as many."""
        return leader(self.results.matches_won)

    @property
    def headline(self) -> str:
        return headline(self.results)

    def match_at(self, t: float) -> "RecordedGame":
        """That match alone."""
        if len(self.results.matches) < 2 or not (match := self.results.match_at(t)):
            return self
        return replace(self, calls=[call for played in match.rounds for call in self.calls_of(played)])

    def view_at(self, t: float) -> TableView:
        seen = [(since, view) for since, view in self.views if view.piles]
        return next((view for since, view in reversed(seen) if since <= t), seen[0][1] if seen else TableView())
