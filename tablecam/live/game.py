"""One live game, or an evening of them under the same rules: the pipeline, its record and its clock."""

import math
import uuid
from collections.abc import Callable, Mapping
from dataclasses import replace

from tablecam.calls.schema import Call, Correction
from tablecam.calls.words import Names
from tablecam.capture.frame import Frame
from tablecam.capture.playback import Playback
from tablecam.capture.source import Source
from tablecam.live.latest_match import LatestMatch
from tablecam.live.news import News
from tablecam.live.people import People
from tablecam.live.seating import Seating
from tablecam.measurements import Sight, Tick
from tablecam.media.evidence import Evidence, stills
from tablecam.media.strip import Strip
from tablecam.pipeline import Pipeline, Step
from tablecam.record.game import Game
from tablecam.record.log import Record
from tablecam.record.matched import MatchReferee as Referee
from tablecam.record.recorder import Recorder
from tablecam.record.replay import Replay
from tablecam.record.roster import Lineups, Roster
from tablecam.record.rounds import any_round
from tablecam.remarks import Remark
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.settings import Settings
from tablecam.table.view import Marks, TableView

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
        self._seating = Seating(earlier.roster if earlier else Roster.of(settings))
        self._replay = Replay.of(earlier) if earlier else Replay(Referee(settings.house, settings.find_out))
        self.pipeline = Pipeline(self.referee, settings.deck)
        self.view = TableView()
        """As of the latest frame. Any thread may read it."""
        self.recorder = Recorder()
        self.evidence = Evidence()
        self.news = News()
        self.marks = Marks()
        self.dealt = bool(earlier)
        """Whether players may be holding cards, which no picture may then show. Any thread may read it."""
        self.t = -BREAK
        self._frame: Frame | None = None
        self._cards_seen = False
        self._tell = tell
        self._offset: float | None = None
        self._recorded_strip: Strip | None = None
        self._notes = earlier.notes if earlier else []
        self._match = self.match
        """As of the latest calls."""

    @property
    def referee(self) -> Referee:
        return self._replay.referee

    @property
    def corrections(self) -> list[Correction]:
        return self._replay.corrections

    @property
    def settings(self) -> Settings:
        """The table's, with the house rules that were turned on in mid-game."""
        options = (correction.option for correction in self.corrections if correction.option)
        return replace(self._settings, house=self._settings.house.turned_on(*options))

    @property
    def house(self) -> HouseRules:
        """The rules of the latest round."""
        return self._seating.house(self.referee, self._settings)

    @property
    def seats(self) -> list[Seat]:
        return self._seating.seats(self.house.players, self.referee.score, self.view.seats, self.marks.seats)

    @property
    def people(self) -> People:
        """Those at the table now."""
        return People.of(self._settings, self.seats)

    @property
    def lineups(self) -> Lineups:
        """Those who played each round."""
        return self._seating.roster.lineups(self.referee.calls)

    @property
    def match(self) -> LatestMatch:
        return LatestMatch.of(self.referee.calls, self.lineups)

    @property
    def begun(self) -> bool:
        return any_round(self.referee.calls)

    @property
    def under_way(self) -> bool:
        """Whether anything has been played. A card that lies face up while the camera is aimed is no game yet."""
        return any(call.type not in ("round_start", "camera", "stall") for call in self.referee.calls)

    @property
    def waiting(self) -> bool:
        """Whether the camera has yet to send its first picture."""
        return self._offset is None

    def so_far(self) -> Game:
        """Without pictures."""
        referee = self.referee
        return Game("", self.settings, referee.calls, referee.score, max(self.t, 0.0), roster=self._seating.roster)

    def resume(self, earlier: Record, source: Source, video: bool) -> None:
        """Go on writing the record that this game was made from."""
        self.t = self.recorder.resume(earlier, video)
        self.change(self.settings)
        self._follow_players()
        if source.name == earlier.source:
            self.mark(earlier.marks)
            if isinstance(source, Playback) and source.skip_to(self.t + INSTANT):
                self.t = source.now() - BREAK

    def take_over(self, old: "LiveGame", source: Source) -> None:
        """Go on with the video and the clock of a game in which nothing was called. Its rules may have been wrong."""
        self.recorder, self.t, self._cards_seen = old.recorder, old.t, old._cards_seen
        self.recorder.begin_again(self.settings, source.name)

    def set_table_as(self, old: "LiveGame") -> None:
        """The camera has not moved since that game, and nor have the chairs."""
        self._seating.taken = tuple(old.seats) if old.begun else old._seating.taken
        if old.marks != self.marks:
            self.mark(old.marks)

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
            self.recorder.write(lambda log: log.view(self.view))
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

    def change(self, settings: Settings, since: float | None = None) -> None:
        """Another deck under the same rules, or other names for what is played `since` a time, which is now."""
        if settings.deck != self.settings.deck:
            self.look_afresh(settings)
        start = since if since is not None else self.t + INSTANT if self.under_way else 0.0
        self._seating.name(self._settings, settings, start)
        self._settings = replace(settings, house=self._settings.house)
        self.recorder.write(lambda log: log.settings(self._settings, start))

    def seat(self, people: People) -> None:
        self._seating.sit(people)
        self.change(people.within(self.settings))

    def put_right(self, misnamed: Mapping[str, str]) -> None:
        """In the latest match, each of these names should have been the other."""
        match = self.match
        for played in match.rounds:
            names = {seat: misnamed.get(name, name) for seat, name in match.lineups.at(played.start.t).items()}
            self.change(People(names).within(self.settings), played.start.t)

    def mark(self, marks: Marks) -> None:
        self.marks = marks
        self.pipeline.table.mark(marks)
        self.recorder.write(lambda log: log.marks(marks))

    def correct(self, correction: Correction) -> None:
        if not self.recorder.logging:
            self._replay.folder = None  # A referee made anew from the log would lack the latest calls.
        # Most ticks are left out of the log, and a replay must know that the game had come this far.
        tick = Tick(max(self.t, 0.0))
        self._take([Step(tick, self.referee.judge(tick))])
        calls = self._replay.correct(correction)
        self.pipeline.referee = self.referee
        self.recorder.write(lambda log: log.correction(correction, calls))
        self._announce(calls, by_hand=True)

    def finish(self) -> None:
        """There will be no more frames."""
        t = max(self.t, 0.0)
        calls = self.referee.finish(t)
        self.recorder.write(lambda log: log.finish(t, calls))
        self._announce(calls)
        self._keep_pictures(math.inf)

    def close(self, keep: bool) -> None:
        if notes := self._all_notes():
            self.recorder.write(lambda log: log.notes(notes))
        self.recorder.close(keep)

    def _all_notes(self) -> list[Remark]:
        return list(dict.fromkeys([*self._notes, *self.pipeline.table.notes]))

    def _take(self, steps: list[Step]) -> bool:
        self.recorder.write(lambda log: log.steps(steps))
        calls = [call for step in steps for call in step.calls]
        if calls:
            self._take_turns()
        self._announce(calls)
        return bool(calls)

    def _take_turns(self) -> None:
        """A new deal after a match needs no click: it is between those who were said to be next."""
        ended, match = self._match, self.match
        dealt_again = ended.won and match.rounds and match.rounds[0].start.t > ended.won.t
        if dealt_again and (people := ended.next_people(self.people)):
            self.change(people.within(self.settings), match.rounds[0].start.t)

    def _announce(self, calls: list[Call], by_hand: bool = False) -> None:
        if not calls:
            return
        self._match, self.dealt, gentle = self.match, self.referee.score.playing, self.house.children
        # The fouls of a misdeal are withdrawn with it, and need no apology.
        quietly = by_hand or any(call.type == "misdeal" for call in calls)
        for call in calls:
            names = self._match.lineups.at(call.t)
            self.news.hear(call, names, gentle, quietly)
            self.evidence.note(call)
            self._tell(call, names, gentle)
        self._follow_players()

    def _follow_players(self) -> None:
        if reseat := self._seating.take_reseat(self._match):
            self._take([Step(reseat, self.referee.judge(reseat))])

    def _keep_pictures(self, now: float) -> None:
        for call in self.evidence.ripe(now):
            if shots := self.evidence.shots(call):
                before, after = stills(call, shots, self.referee.calls)
                self.recorder.keep_pictures(call.id, before.jpeg, after.jpeg)
