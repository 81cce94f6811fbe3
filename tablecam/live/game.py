"""One live game, or an evening of them under the same rules: the pipeline, its record and its clock."""

import math
import uuid
from collections.abc import Callable, Mapping
from dataclasses import replace

from tablecam.calls.schema import Call, Correction, Score
from tablecam.calls.words import Names
from tablecam.capture.frame import Frame
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.live.announcements import Announcer
from tablecam.live.seats import house_in_play, seats_in_play
from tablecam.measurements import Sight, Tick
from tablecam.media.crop import Strip
from tablecam.media.evidence import Evidence, stills
from tablecam.pipeline import Pipeline, Step
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.record.persons import with_different_players
from tablecam.record.recorder import Recorder, recording_stopped
from tablecam.record.scorekeeper import Scorekeeper
from tablecam.referee.referee import Referee
from tablecam.results.events import Pair
from tablecam.results.matches import Match
from tablecam.results.people import Lineup, People
from tablecam.results.results import Results
from tablecam.results.scoresheet import BEFORE_THE_DEAL, Boundary, Scoresheet
from tablecam.rules.deal import Deal
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import USUAL_SEATS, Seat
from tablecam.storage.settings import Settings
from tablecam.table.view import Marks, TableView
from tablecam.words.errors import BadInputError
from tablecam.words.names import folded
from tablecam.words.remarks import Remark

BREAK = 1.0
"""Seconds that the clock moves on for a pause, a change of camera or a restart, however long that took."""
INSTANT = 0.001


class LiveGame:
    """Only the main thread may use it."""

    def __init__(
        self, settings: Settings, tell: Callable[[Call, Names, bool], None], earlier: Record | None = None
    ) -> None:
        """`tell` hears of each call once it is in the record. The game goes on from an `earlier` one."""
        self.id = uuid.uuid4().hex
        self._settings = settings
        self._taken: tuple[Seat, ...] = ()
        """The seats that people have sat down at, until the table shows better."""
        self.recorder = Recorder()
        if earlier:
            self._keeper = Scorekeeper.of(self.recorder, earlier)
        else:
            referee = Referee(settings.house, settings.find_out)
            self._keeper = Scorekeeper.new(self.recorder, Scoresheet.of(settings), referee)
        self.pipeline = Pipeline(self.referee, settings.deck)
        self.view = TableView()
        """As of the latest frame. Any thread may read it."""
        self.evidence = Evidence()
        self.news = Announcer()
        self.marks = Marks()
        self.dealt = bool(earlier)
        """Whether players may be holding cards, which no picture may then show. Any thread may read it."""
        self.called_up: Pair | None = None
        """Whom an event wants at this table: now, or after the match that is being played."""
        self.t = -BREAK
        self._frame: Frame | None = None
        self._cards_seen = False
        self._tell = tell
        self._offset: float | None = None
        self._recorded_strip: Strip | None = None
        self._notes = earlier.notes if earlier else []

    @property
    def referee(self) -> Referee:
        return self._keeper.replay.referee

    @property
    def results(self) -> Results:
        return self._keeper.results

    @property
    def score(self) -> Score:
        """That of no round, while all that the referee has seen is what an earlier game left on the table."""
        score = self.referee.score
        return score if self.results.begun else Score(trouble=score.trouble)

    @property
    def corrections(self) -> list[Correction]:
        return self._keeper.replay.corrections

    @property
    def settings(self) -> Settings:
        """The table's, with the latest names, and the house rules that were turned on in mid-game."""
        options = (correction.option for correction in self.corrections if correction.option)
        house, seating = self._settings.house.turned_on(*options), self.results.sheet.seating_at()
        cards = {**self._settings.cards, **seating.cards}
        return replace(self._settings, house=house, names=seating.names, unseated=seating.unseated, cards=cards)

    @property
    def house(self) -> HouseRules:
        """The rules of the latest round."""
        return self.results.sheet.length.applied_to(house_in_play(self.referee, self.settings, self._taken))

    @property
    def deal(self) -> Deal:
        """For those at the table now."""
        return Deal(self.house, self.results.sheet.seating_at().handicaps(self.seats))

    @property
    def seats(self) -> list[Seat]:
        return seats_in_play(self.house.players, self.score, self._taken, self.view.seats, self.marks.seats)

    @property
    def people(self) -> People:
        """Those at the table now."""
        people = self.results.sheet.people_at(math.inf, self.seats)
        return people if self._settings.surplus_waits else People(people.seated)

    @property
    def begun(self) -> bool:
        return self.results.begun

    @property
    def under_way(self) -> bool:
        """Whether anything has been played. A card that lies face up while the camera is aimed is no game yet."""
        return any(call.type not in ("round_start", "camera", "stall") for call in self.results.calls)

    @property
    def in_a_match(self) -> bool:
        """Whether other rules would break one off."""
        if self.house.time_trial:
            return self.under_way and self.score.playing
        return self.under_way and (match := self.results.latest) is not None and not match.over

    @property
    def waiting(self) -> bool:
        """Whether the camera has yet to send its first picture."""
        return self._offset is None

    def next_people(self, match: Match | None) -> People | None:
        """Who sits down after this match, unless they have already. An event says, or else the winner stays."""
        if not match:
            return None
        if not self.called_up:
            return match.next_people(self.people)
        people = self.people.given_to(self.called_up)
        return people if match.decided and people.seated != self.people.seated else None

    def so_far(self) -> RecordedGame:
        """Without pictures."""
        return RecordedGame("", self.settings, self.results.calls, self.results.sheet, max(self.t, 0.0))

    def record(self, source: Source, video: bool) -> None:
        self.recorder.begin(self.settings, source.name, video)
        self.recorder.scoresheet(self.results.sheet)

    def resume(self, earlier: Record, source: Source, video: bool) -> None:
        """Go on writing the record that this game was made from."""
        self.t = self.recorder.resume(earlier, video)
        self.change(self.settings)
        if source.name == earlier.source:
            self.mark(earlier.marks)
            if isinstance(source, Playback) and source.skip_to(self.t + INSTANT):
                self.t = source.now() - BREAK

    def take_over(self, old: "LiveGame", source: Source) -> None:
        """Go on with the video and the clock of a game in which nothing was called. Its rules may have been wrong."""
        self.recorder, self.t, self._cards_seen = old.recorder, old.t, old._cards_seen
        self._keeper.log = self.recorder
        self.record(source, self.recorder.wanted)

    def set_table_as(self, old: "LiveGame") -> None:
        """The camera has not moved since that game, and nor have the chairs."""
        self._taken = tuple(old.seats) if old.begun else old._taken
        if old.marks != self.marks:
            self.mark(old.marks)

    def pass_over_cards_of(self, old: "LiveGame") -> None:
        """Those of its last round may still lie on the table."""
        tops = tuple(top.code if top else None for top in old.score.tops)
        self._write(replace(self.results.sheet, leftover=tops if old.under_way else old.results.sheet.leftover))

    def see(self, frame: Frame) -> bool:
        """Returns whether the referee has had anything to say. `keep` must follow."""
        if self._offset is None:
            self._offset = self.t + BREAK - frame.t
            if self.referee.score.trouble:
                # A new watcher does not know that there was trouble, so it would never say that it is over.
                back = Sight(self.t + BREAK, None), Tick(self.t + BREAK)
                self._take([Step(each, self.referee.judge(each)) for each in back])
        self.t = max(self.t + INSTANT, frame.t + self._offset)
        self._frame = replace(frame, t=self.t)
        steps = self.pipeline.see(self._frame)
        self.view = self.pipeline.view
        return self._take(steps)

    def keep(self) -> None:
        """Record the frame just seen. It comes apart from `see` so that no call waits for it."""
        if not self._frame:
            return
        self._cards_seen = self._cards_seen or self.view.cards or bool(self.view.piles)
        if self._cards_seen:
            self.recorder.film(self._frame)
        self.evidence.see(self._frame, self.view)
        if self.evidence.strip is not self._recorded_strip and self.view.piles:
            self._recorded_strip = self.evidence.strip
            self.recorder.view(self.view)
        self._keep_pictures(self.t)

    def miss(self, now: float) -> bool:
        if self._offset is None or not (steps := self.pipeline.miss(now + self._offset)):
            return False
        self.t = max(self.t, now + self._offset)
        return self._take(steps)

    def look_afresh(self, settings: Settings | None = None, moved: bool = False) -> None:
        """Go on with the same match after a break in which anything may have been played, or the camera `moved`."""
        pipeline = Pipeline(self.referee, (settings or self.settings).deck)
        self._notes = self._all_notes()
        self.pipeline, self.view, self._offset = pipeline, TableView(), None
        if moved:
            self._frame = self.evidence.strip = None
            self._cards_seen = False
            self.mark(Marks())
        elif self.marks != Marks():
            self.pipeline.table.mark(self.marks)

    def change(self, settings: Settings) -> None:
        """Another deck under the same rules."""
        if settings.deck != self.settings.deck:
            self.look_afresh(settings)
        self._settings = replace(settings, house=self._settings.house)
        self.recorder.settings(self._settings)

    def seat(self, people: People, since: float | None = None) -> None:
        """Who plays from a time on, which is now. A round in which no card has been laid yet is theirs."""
        if len(people.seated) in USUAL_SEATS:
            self._taken = tuple(people.seated)
        if since is None:
            last = self.results.rounds[-1] if self.results.rounds else None
            untouched = last and last.in_play and last.last_card == last.began
            since = last.began - BEFORE_THE_DEAL if last and untouched else self.t + INSTANT
        if people.waiting and not self._settings.surplus_waits:
            self.change(people.within(self.settings))
        self._write(
            self.results.sheet.seated(Lineup.of(people.within(self.settings), since if self.under_way else 0.0))
        )

    def set_cards(self, seat: Seat, cards: int | None) -> str:
        """Give the player of this seat a handicap, or none, from the round in play on. Returns their name or seat."""
        settings, who = self.settings, self.people.names.get(seat, seat.value)

        def others(handicaps: Mapping[str, int]) -> dict[str, int]:
            return {other: n for other, n in handicaps.items() if folded(other) not in (folded(who), seat)}

        given = others(settings.cards) | ({who: cards} if cards else {})
        self._settings = replace(self._settings, cards=given, remembered=others(settings.remembered))
        last = self.results.rounds[-1] if self.score.playing else None
        since = last.began - BEFORE_THE_DEAL if last else self.t + INSTANT
        seating = Lineup.of(replace(settings, cards=given, remembered=self._settings.remembered), since)
        self._write(self.results.sheet.seated(seating))
        return who

    def put_right(self, sheet: Scoresheet) -> None:
        """Take a scoresheet in which past rounds have other names."""
        self._write(with_different_players(self.results.sheet, sheet))

    def call_for_a_match(self) -> None:
        """The next round begins one, however the last stands."""
        self._write(self.results.sheet.parted(Boundary(self.t, "asked")))

    def mark(self, marks: Marks) -> None:
        self.marks = marks
        self.pipeline.table.mark(marks)
        self.recorder.marks(marks)

    def correct(self, correction: Correction, revising: bool = False) -> None:
        if self.recorder.failure and self._keeper.replay.needs_the_log(correction):
            raise BadInputError(recording_stopped(self.recorder.failure))
        # Most ticks are left out of the log, and a replay must know that the game had come this far.
        tick = Tick(max(self.t, 0.0))
        self._take([Step(tick, self.referee.judge(tick))])
        calls = self._keeper.correct(correction, revising)
        self.pipeline.referee = self.referee
        self._announce(calls, by_hand=True)

    def finish(self) -> None:
        """There will be no more frames."""
        self._announce(self._keeper.finish(max(self.t, 0.0)))
        self._keep_pictures(math.inf)
        why_no_game = [] if self.begun else [self.pipeline.table.cause()]
        self.recorder.notes(dict.fromkeys([*self._all_notes(), *why_no_game]))

    def _all_notes(self) -> list[Remark]:
        return list(dict.fromkeys([*self._notes, *self.pipeline.table.notes]))

    def _take(self, steps: list[Step]) -> bool:
        before = self.results
        calls = self._keeper.take(steps)
        if calls and self.results.rounds and self.results.rounds[-1].start.id not in {call.id for call in before.calls}:
            self._on_a_new_deal()
        self._announce(calls)
        return bool(calls)

    def _on_a_new_deal(self) -> None:
        """After a match it needs no click: the next is between those who were said to be next."""
        *earlier, match = self.results.matches
        follows = match.why == "decided" and len(match.rounds) == 1
        if follows and (people := self.next_people(earlier[-1])):
            self.seat(people, match.began - BEFORE_THE_DEAL)
        self._write(self.results.pinned())

    def _write(self, sheet: Scoresheet) -> None:
        self._announce(self._keeper.change(sheet, max(self.t, 0.0)), by_hand=True)

    def _announce(self, calls: list[Call], by_hand: bool = False) -> None:
        if not calls:
            return
        self.dealt, gentle = self.score.playing, self.house.children
        # The fouls of a misdeal are withdrawn with it, and need no apology.
        quietly = by_hand or any(call.type == "misdeal" for call in calls)
        for call in calls:
            names = self.results.names_at(call.t)
            self.news.hear(call, names, gentle, quietly)
            self.evidence.note(call)
            self._tell(call, names, gentle)

    def _keep_pictures(self, now: float) -> None:
        for call in self.evidence.ripe(now):
            if shots := self.evidence.shots(call):
                before, after = stills(call, shots, self.results.calls)
                self.recorder.keep_pictures(call.id, before.jpeg, after.jpeg)
