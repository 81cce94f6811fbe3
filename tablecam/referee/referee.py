"""The referee of a whole evening: it finds the rounds, has each one judged, and takes corrections."""

from collections.abc import Iterable
from dataclasses import replace

from tablecam.calls.schema import Call, Correction, Score
from tablecam.measurements import Framing, Measurement, Reseat, Sight, Tick
from tablecam.referee import corrections
from tablecam.referee.centre import CentrePiles
from tablecam.referee.clock import Clock
from tablecam.referee.corrections import AppliedCorrection
from tablecam.referee.layout import Layout, games_allowed, middlemost
from tablecam.referee.ledger import Ledger
from tablecam.referee.round import RoundReferee
from tablecam.referee.round_state import Carryover
from tablecam.referee.tabletop import Tabletop
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.words.errors import BadInputError

MEMORY = 60.0
"""Seconds for which measurements are kept while they show no game."""
KEPT_AFTER_GATHERING = 0.5
"""Seconds of measurements that are kept once the centre piles are over, since the next deal may have begun."""
LAST_FRAME = 1.0
"""Seconds by which a video, and so a correction made while watching it, may run past the last tick."""


class Referee:
    """The referee is deterministic: replaying the measurements and the corrections gives the same state. A replay may
    leave out each tick that neither followed a measurement nor gave a call."""

    def __init__(self, house: HouseRules, find_out: Iterable[str] = (), recorded: Iterable[Call] = ()) -> None:
        """`find_out` names the rules that the deal is to show: `game`, `players` or both. For a replay, give the
        lines that were `recorded`, so that each call keeps its id."""
        self._games = games_allowed(house, frozenset(find_out))
        self._house = house
        self._ledger, self._clock = Ledger(recorded), Clock()
        self._rounds: list[RoundReferee] = []
        self._owners: dict[str, RoundReferee] = {}
        self._corrections: dict[RoundReferee, list[AppliedCorrection]] = {}
        self._corrected: list[RoundReferee] = []
        self._reseats: dict[RoundReferee, Reseat] = {}
        self._centre = CentrePiles(Tabletop(Framing(0.0), [Sight(0.0, None)]), self._games)
        self._now = self._forgot_at = 0.0
        """The time of the latest call or measurement, and the time at which old measurements were last dropped."""
        self._watched = 0.0
        """The time of the latest tick."""
        self._dirty = False

    @property
    def calls(self) -> list[Call]:
        """The calls that stand, in time order."""
        return self._in_video_time(self._ledger.in_order())

    @property
    def house(self) -> HouseRules:
        """The rules of the latest round, with what its deal showed and what was turned on since."""
        return self._rounds[-1].house if self._rounds else self._house

    @property
    def score(self) -> Score:
        latest = next((each for each in reversed(self._rounds) if not each.void), None)
        score = latest.score() if latest else Score()
        if latest and latest is not self._rounds[-1]:
            score = replace(score, playing=False, stalled=False)
        return replace(score, trouble=self._centre.tabletop.sights[-1].trouble)

    @property
    def layout(self) -> Layout | None:
        """The centre piles as they now lie, face up or waiting to be turned."""
        centre = self._centre
        return replace(centre.layout, piles=centre.piles) if centre.layout else centre.deal

    @property
    def centres(self) -> list[CentrePiles]:
        return [centre for round_ in self._rounds for centre in round_.centres]

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(self._centre.seating.chairs) or (self._rounds[-1].seats if self._rounds else ())

    @property
    def seats_of_the_deal(self) -> tuple[Seat, ...]:
        """Where the players will sit, going by a row that is waiting to be turned."""
        deal = self._centre.deal
        return tuple(self._centre.seated(deal).chairs) if deal else ()

    @property
    def piles_to_follow(self) -> tuple[tuple[complex, ...], bool]:
        """The places where cards are expected, and whether they are certain. Until the centre piles are known, these
        are the places where they last were, and the piles nearest to the middle of the table."""
        centre, framing = self._centre, self._centre.tabletop.framing
        if known := centre.piles or framing.piles:
            return known, True
        last = self._rounds[-1].centres[-1] if self._rounds else centre
        former = last.piles if last.tabletop.framing.began == framing.began else ()
        return middlemost(centre.expected or former, centre.tabletop.lying()), False

    def judge(self, measurement: Measurement) -> list[Call]:
        """The calls that are new or have changed. All but those about the camera wait for the frame's `Tick`."""
        if isinstance(measurement, Tick):
            self._clock.tick(measurement.t)
        return self._in_video_time(self._judge(self._clock.at_the_table(measurement)))

    def _in_video_time(self, calls: list[Call]) -> list[Call]:
        """Convert calls to the video's time. Within the referee all times are the table's."""
        return [*map(self._clock.in_the_video, calls)]

    def _judge(self, measurement: Measurement) -> list[Call]:
        tabletop = self._centre.tabletop
        if isinstance(measurement, Tick):
            return self._on_tick(max(self._now, measurement.t))
        if isinstance(measurement, Reseat):
            return self._reseat(measurement)
        self._dirty = True
        if isinstance(measurement, Framing) and measurement.began != tabletop.framing.began:
            self._centre = CentrePiles(Tabletop(measurement, tabletop.sights[-1:]), self._games)
        elif not isinstance(measurement, Sight):
            tabletop.note(measurement)
        elif measurement.trouble != tabletop.sights[-1].trouble:
            tabletop.note(measurement)
            call = Call(0, "camera", measurement.t, 0, reason=measurement.trouble and measurement.trouble.value)
            key = f"camera:{measurement.t:.3f}:{measurement.trouble}"
            return self._ledger.publish({}, {key: call}, max(self._now, measurement.t))
        return []

    def finish(self, t: float) -> list[Call]:
        """The video has ended: make the calls that were waiting for more."""
        self._dirty = True
        lines = self._on_tick(max(self._now, self._clock.table(t)))
        if self._rounds and self._rounds[-1].ended is None:
            self._rounds[-1].ended = self._now
            lines += self._announce(self._rounds[-1], self._now)
        return self._in_video_time(lines)

    def correct(self, correction: Correction) -> list[Call]:
        """Apply a correction, and judge its round again. Later rounds are judged again if their carryover changes."""
        if correction.action == "undo":
            if not self._corrected:
                raise BadInputError("There is no correction to undo.")
            round_ = self._corrected.pop()
            self._corrections[round_].pop()
        else:
            round_, applied = self._resolve(self._clock.at_the_table(correction))
            self._corrections.setdefault(round_, []).append(applied)
            self._corrected.append(round_)
        round_.correct(self._corrections[round_])
        return self._in_video_time(self._judge_from(round_))

    def _reseat(self, reseat: Reseat) -> list[Call]:
        if not (round_ := self._round_at(reseat.t)):
            return []
        self._reseats[round_] = reseat
        return self._judge_from(round_)

    def _round_at(self, t: float) -> RoundReferee | None:
        return next(
            (each for each in reversed(self._rounds) if each.announced and each.state.transcript.opened <= t), None
        )

    def _judge_from(self, round_: RoundReferee) -> list[Call]:
        lines: list[Call] = []
        for number in range(round_.number, len(self._rounds)):
            each, start, options = self._rounds[number], self._start(number), self._options(number)
            if each is not round_ and (each.start, each.options) == (start, options):
                break
            each.start, each.options = start, options
            each.changed()
            lines += self._publish(each, self._now)
        return lines

    def _start(self, number: int) -> Carryover:
        start = self._carryover(number)
        reseat = self._reseats.get(self._rounds[number]) if self._rounds[number:] else None
        return start.after(reseat) if reseat else start

    def _carryover(self, number: int) -> Carryover:
        counted = (each for each in reversed(self._rounds[:number]) if not each.void)
        return before.next_start() if (before := next(counted, None)) else Carryover()

    def _options(self, number: int) -> tuple[str, ...]:
        applied = self._corrections.get(self._rounds[number], ())
        own = [each.correction.option for each in applied if each.correction.option]
        return (*(self._rounds[number - 1].options if number else ()), *own)

    def _on_tick(self, now: float) -> list[Call]:
        centre, dirty, lines = self._centre, self._dirty, []
        self._watched = max(self._watched, now)
        known = centre.layout
        centre.update(now)
        dirty |= centre.layout is not known
        if centre.layout and not (self._rounds and self._rounds[-1].centres[-1] is centre):
            lines += self._adopt(centre, now)
        if self._rounds and (dirty or self._rounds[-1].ended is None):
            latest = self._rounds[-1]
            if dirty and latest.centres[-1] is centre:
                latest.ended = None
                latest.changed()
            lines += self._announce(latest, now)
        if dirty or lines:
            self._now, self._dirty = now, False
            if centre.over or (centre.layout is None and now > self._forgot_at + 2 * MEMORY):
                kept = now - (KEPT_AFTER_GATHERING if centre.over else MEMORY)
                sparse = self.layout if centre.layout and self._rounds[-1].restarts_from_the_ends else None
                reshuffling = bool(centre.layout) and self._rounds[-1].awaits_a_reshuffle
                self._centre, self._forgot_at = centre.next(kept, sparse, reshuffling), now
        return lines

    def _adopt(self, centre: CentrePiles, now: float) -> list[Call]:
        """Centre piles have been found. Continue the latest round with them, or start a new round."""
        lines: list[Call] = []
        if self._rounds:
            latest = self._rounds[-1]
            if latest.continues_with(centre, now):
                return lines
            latest.ended, latest.dealt_again = latest.ended or now, True
            lines += self._announce(latest, now)
            latest.free_memory()
        number = len(self._rounds)
        self._rounds.append(RoundReferee(number, centre, self._start(number)))
        self._rounds[-1].options = self._options(number)
        return lines

    def _announce(self, round_: RoundReferee, now: float) -> list[Call]:
        if lines := self._publish(round_, now):
            round_.remember(now)
        return lines

    def _publish(self, round_: RoundReferee, now: float) -> list[Call]:
        before, round_.announced = round_.announced, round_.judge(now)
        lines = self._ledger.publish(before, round_.announced, now)
        self._owners.update((line.key, round_) for line in lines)
        return lines

    def _resolve(self, correction: Correction) -> tuple[RoundReferee, AppliedCorrection]:
        if not self._rounds:
            raise BadInputError("No round has started, so there is nothing to correct.")
        if not 0 <= correction.t <= self._watched + LAST_FRAME:
            raise BadInputError("That time is outside the game. Choose a moment within it.")
        call = None
        if correction.action in ("winner", "void") and correction.id is not None:
            named = self._ledger.standing.get(correction.id)
            if named is None or (round_ := self._owners.get(named.key)) is None:
                raise BadInputError("There is no call {id} to correct. It may have been withdrawn.", id=correction.id)
            # A winner who is named long afterwards won when the round ended.
            correction = replace(correction, t=round_.state.transcript.opened)
        elif correction.action in ("add", "winner", "void", "rule"):
            if (round_ := self._round_at(correction.t)) is None:
                raise BadInputError("No round had started by that time. Choose a later moment.")
        elif correction.action not in ("amend", "remove", "flip"):
            raise BadInputError("{action} is no correction.", action=repr(correction.action))
        elif (call := self._ledger.standing.get(correction.id or 0)) is None:
            raise BadInputError("There is no call {id} to correct. It may have been withdrawn.", id=correction.id)
        else:
            round_ = self._owners.get(call.key, self._rounds[-1])
        corrections.check(AppliedCorrection(correction, call), round_.house, round_.piles, round_.seats)
        if call and call.type == "round_start" and (call := round_.first_card(correction.pile or 0)) is None:
            raise BadInputError("No card has been seen on that pile yet.")
        return round_, AppliedCorrection(correction, call)
