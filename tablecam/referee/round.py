"""One round: its centre piles, its corrections and all its calls. It can be judged again without the other rounds."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

from tablecam.calls.schema import Call, Drafts, Score
from tablecam.referee import hints, wins
from tablecam.referee.beam import Beam
from tablecam.referee.centre import CentrePiles
from tablecam.referee.corrections import AppliedCorrection, RoundCorrections
from tablecam.referee.observations import Interruption, Observation
from tablecam.referee.round_state import Carryover, Outcome, RoundState
from tablecam.referee.speed import SpeedState
from tablecam.referee.spit import SpitState
from tablecam.referee.stalls import Stalls
from tablecam.referee.transcript import HOLD_BACK, PathStep, Transcript
from tablecam.rules.deal import Deal
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat

NEARLY_OUT = 4
"""A round that is dealt again while everybody has more cards than this was abandoned."""
FEW_MOVES = 2
"""Piles that are gathered after no more moves than this were never a round."""
SETTLES = 0.35
"""Seconds after a card lands before it is called a foul."""
FINDING = 0.5
"""A gap in sight is dated this many seconds before the piles were found again."""


class RoundReferee:
    def __init__(self, number: int, centre: CentrePiles, start: Carryover) -> None:
        self.number, self.start, self.centres = number, start, [centre]
        self.breaks: list[Interruption] = []
        """The interruption before each of `centres` but the first."""
        self.options: tuple[str, ...] = ()
        """House rules that were turned on in mid-game."""
        self.ended: float | None = None
        self.dealt_again = False
        self.announced: Drafts = {}
        self.outcome: Outcome | None = None
        self.void = self.stalled = False
        self._corrections, self._stalls = RoundCorrections(), Stalls(number)
        self._accused: set[str] = set()
        self._announced_win: wins.AnnouncedWin | None = None
        """The win that has been announced. Later rulings need strong evidence to withdraw it."""
        self._beam = Beam(self.house, self.piles)
        self._transcript: Transcript | None = None
        self._cache_key: object = None
        self._state: RoundState | None = None
        self._base_drafts: Drafts = {}
        """The calls that do not depend on the present time."""
        self._deal_hint: Call | None = None

    @property
    def house(self) -> HouseRules:
        layout = self.centres[0].layout
        assert layout
        return layout.house.turned_on(*self.options)

    @property
    def piles(self) -> int:
        return len(self.centres[0].piles)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(self.centres[-1].seating.chairs)

    @property
    def state(self) -> RoundState:
        assert self._state, "a round is judged as it is made"
        return self._state

    @property
    def corrected(self) -> bool:
        return self._corrections != RoundCorrections()

    @property
    def restarts_from_the_ends(self) -> bool:
        """Whether a reshuffle would leave a centre pile without a card."""
        return self.house.one_each_side and self.piles > 2 and self.outcome is None

    @property
    def awaits_a_reshuffle(self) -> bool:
        return self.outcome is None and self.state.may_reshuffle

    def continues_with(self, centre: CentrePiles, now: float) -> bool:
        """Continue with centre piles that have just been found, and return True, unless they are another round's."""
        state, before = self.state, self.centres[-1]
        assert centre.layout
        if centre.dealt or self.void or (len(centre.piles), centre.layout.house.game) != (self.piles, self.house.game):
            return False
        t = centre.observations[0].t if centre.observations else now
        same_tops = {observed.reading.card for observed in centre.observations} >= set(
            state.transcript.history.position.tops
        )
        # Only Spit's first cards are not dealt face down.
        speed = self.house.game == "speed"
        under_way = not centre.fresh or (speed and not before.over)
        if same_tops or (self.outcome is None and under_way):
            self.continue_with(centre, max(state.transcript.last.t, t - FINDING), reshuffled=False)
        elif self.outcome is None and before.over and (state.may_reshuffle or (speed and self._far_from_won(state))):
            self.continue_with(centre, min(before.gathered.values(), default=t), reshuffled=True)
        return self.centres[-1] is centre

    def continue_with(self, centre: CentrePiles, t: float, reshuffled: bool) -> None:
        self.breaks.append(self.next_break(t, reshuffled))
        self.centres.append(centre)
        self.changed()

    def free_memory(self) -> None:
        """Free memory, now that the next round has begun."""
        self._beam.shrink()

    def changed(self) -> None:
        """Drop the cached state, since the round's measurements, rules or carryover have changed."""
        self._state = None

    def correct(self, corrections: list[AppliedCorrection]) -> None:
        self._corrections, self._state = RoundCorrections.of(corrections), None

    def first_card(self, pile: int) -> Call | None:
        """The card that opened a pile, as a call that a correction can name."""
        observed, _ = self.state.transcript.firsts.get(pile, (None, None))
        return Call(0, "round_start", observed.t, 0, pile=pile, key=observed.key) if observed else None

    def remember(self, now: float) -> None:
        """Note that the latest calls have been announced, so that later rulings are slow to withdraw them."""
        self._accused |= {key for key, call in self.announced.items() if call.verdict == "illegal"}
        self._stalls.remember(self.announced)
        if self._corrections.winner is None:
            standing = self._standing_win()
            self._announced_win = (
                wins.AnnouncedWin(standing.called if standing else now, self.outcome) if self.outcome else None
            )

    def judge(self, now: float) -> Drafts:
        """Every call of the round as it now stands."""
        now = now if self.ended is None else self.ended
        state, corrections = self._weigh(now), self._corrections
        self.outcome, self.stalled = self._outcome(state, now), False
        self._deal_hint = hints.about_the_deal(state, now, self.ended is not None, self.dealt_again, self._declined)
        if self._deal_hint and any(call.option == "--runs" for call in self._base_drafts.values()):
            self._deal_hint = None  # the cards that runs hide would explain the counts as well
        self.void = self._abandoned(state) if corrections.void is None else corrections.void
        if not self.void:
            return corrections.overruled(self._drafts(state, now))
        self.outcome = None
        if len(state.transcript.history.moves) <= FEW_MOVES and not corrections.void:
            return {}
        call = Call(0, "misdeal", state.transcript.opened, 0, corrected=bool(corrections.void))
        return {f"misdeal:{self.number}": call}

    def _abandoned(self, state: RoundState) -> bool:
        if self.outcome:
            return False
        if len(state.transcript.history.moves) <= FEW_MOVES:
            return self.dealt_again or (state.centre.over and not state.may_reshuffle)
        return self.dealt_again and self._far_from_won(state)

    def _far_from_won(self, state: RoundState) -> bool:
        return not self._deal_hint and all((state.left(seat) or 0) > NEARLY_OUT for seat in self.seats)

    def _drafts(self, state: RoundState, now: float) -> Drafts:
        transcript, centre = state.transcript, state.centre
        drafts = self._base_drafts | state.fouls(now)
        self._hold_back(drafts, transcript, now)
        if (hint := self._deal_hint) and hint.option and (hint.player or hint.option not in self.start.hinted):
            drafts[hints.key(self.number, hint.option)] = hint
        if self.outcome:
            return drafts | self._wins(self.outcome)
        if self._seems_over(state, now):
            return drafts | self._question(state, now)
        if centre.over and centre.gathered and state.may_reshuffle and not state.nearly_won(now):
            t = min(centre.gathered.values())
            drafts[self.next_break(t).key] = Call(0, "reshuffle", t, 0)
            return drafts | self._stalls.after(transcript, len(transcript.history.moves))
        prompt = self._stalls.present(state, now, watching=self.ended is None and not hint)
        self.stalled = bool(prompt.keys() - self._corrections.removed)
        return drafts | prompt

    def _hold_back(self, drafts: Drafts, transcript: Transcript, now: float) -> None:
        """Delay every verdict but `legal` until the pile network has had time to revise the play."""
        for move in takewhile(lambda move: now < move.t + HOLD_BACK, reversed(transcript.history.moves)):
            key = transcript.note(move).key
            if (call := drafts.get(key)) is None or call.corrected or (call.card and call.verdict in (None, "legal")):
                continue
            if now < move.t + (SETTLES if call.verdict == "illegal" or self.ended is not None else HOLD_BACK):
                if key in self.announced:
                    drafts[key] = self.announced[key]
                else:
                    del drafts[key]

    def next_break(self, t: float, reshuffled: bool = True) -> Interruption:
        return Interruption(f"break:{self.number}:{len(self.breaks)}", t, reshuffled)

    def next_start(self) -> Carryover:
        if self.void:
            return self.start
        hinted = self.start.hinted | {call.option for call in self.announced.values() if call.option}
        carried = (None, True) if self.outcome and self.outcome.no_cards else self.state.carried(self.outcome)
        return Carryover(self.start.round + 1, self.state.thinks, hinted, self._declined, *carried)

    @property
    def _declined(self) -> frozenset[str]:
        prefix = hints.key(self.number, "")
        removed = self._corrections.removed
        return self.start.declined | {key.removeprefix(prefix) for key in removed if key.startswith(prefix)}

    def score(self) -> Score:
        state, seats = self.state, self.seats
        return Score(
            round=self.start.round,
            playing=not (self.outcome or self.void or f"round_over:{self.number}" in self.announced),
            stalled=self.stalled,
            tops=state.transcript.history.position.tops,
            cards_left={seat: state.left(seat) for seat in seats},
            counts_sure=state.counts_sure,
            side_piles=state.side_cards(),
            round_winner=self.outcome.player if self.outcome else None,
        )

    def _weigh(self, now: float) -> RoundState:
        """Advance the beam, and rebuild the state from its best hypothesis if that may have changed."""
        deal = Deal(self.house, {**self.start.handicaps, **self._corrections.handicaps})
        if self._transcript and any(deal.to_shed(seat) != self._transcript.deal.to_shed(seat) for seat in self.seats):
            self._announced_win = None  # that win was of another deal
        beam, named = self._beam, self._standing_win()
        if self._state and self._cache_key == (beam.overdue(now), named):
            return self._state
        house, first = deal.house, self.centres[0]
        events: list[Observation | Interruption] = list(first.played)
        for gap, centre in zip(self.breaks, self.centres[1:], strict=True):
            events += [gap, *centre.played]
        events = self._corrections.applied(events)
        if (beam.house, beam.piles) != (house, self.piles):
            beam, self._transcript = Beam(house, self.piles), None
        beam.follow(events)
        self._beam, self._cache_key = beam, (beam.overdue(now), named)
        steps = [PathStep(event, *ruled) for event, ruled in zip(events, beam.best(now), strict=True)]
        transcribe = partial(Transcript, deal, self.piles, first.fresh, self._accused)
        transcript = self._transcript = transcribe(steps, self._transcript)
        added = Drafts()
        if named and steps and steps[-1].event.t > named.until and not named.played_on(transcript):
            added = {key: call for key, call in transcript.drafts.items() if call.corrected}
            transcript = transcribe([each for each in steps if each.event.t <= named.until], transcript)
        kind = SpitState if house.game == "spit" else SpeedState
        self._state = kind(transcript, self.centres[-1], self.seats, self.start, deal)
        hinted = hints.drafts(transcript, self.number, self.start.hinted, self._declined)
        self._base_drafts = (
            self._opening(self._state) | added | transcript.drafts | hinted | self._stalls.past(transcript)
        )
        return self._state

    def _standing_win(self) -> wins.AnnouncedWin | None:
        win = self._announced_win
        return win if win and win.outcome.t > self._corrections.not_won_by else None

    def _opening(self, state: RoundState) -> Drafts:
        transcript = state.transcript
        call = Call(
            0, "round_start", transcript.opened, 0, round=self.start.round, tops=transcript.history.positions[0].tops,
            reason=None if state.counted else "mid_round", game=self.house.game,
            cards_left={seat: state.to_shed(seat) for seat in self.seats},
            corrected=any(observed.corrected for observed, _ in transcript.firsts.values()),
        )  # fmt: skip
        return {f"round_start:{self.number}": call}

    def _outcome(self, state: RoundState, now: float) -> Outcome | None:
        outcome, named = self._by_play(state, now), self._corrections.winner
        if self.house.on_foul == "forfeit" and not self.house.time_trial:
            outcome = wins.with_forfeits(state, self._base_drafts, outcome, now)
        if named and not (outcome and outcome.player == named.player):
            # Nobody has won before their last card, even where another was out first.
            own = (
                call.t
                for call in state.transcript.drafts.values()
                if call.type == "play" and call.player == named.player
            )
            t = max([outcome.t, *own]) if outcome else max(named.t, state.transcript.last.t)
            return Outcome(t, named.player, reason="named", no_cards=state.short_handed(named.player))
        return outcome if outcome and (named or outcome.t > self._corrections.not_won_by) else None

    def _by_play(self, state: RoundState, now: float) -> Outcome | None:
        ended, denied = self.ended is not None, self._corrections.not_won_by
        return wins.by_play(state, now, ended, self.dealt_again, self._standing_win(), denied)

    def _wins(self, outcome: Outcome) -> Drafts:
        transcript, timed = self.state.transcript, self.house.time_trial and self.state.counted
        won = Call(
            0, "round_won", outcome.t, 0, round=self.start.round, player=outcome.player, slap=outcome.slap,
            reason=outcome.reason, pile=outcome.pile, taken_by=outcome.taken_by,
            no_cards=outcome.no_cards, corrected=self._corrections.winner is not None,
            seconds=round(transcript.last.t - transcript.opened, 3) if timed else None,
            missed=self.state.missed if isinstance(self.state, SpitState) else (),
        )  # fmt: skip
        return {f"round_won:{self.number}": won}

    def _seems_over(self, state: RoundState, now: float) -> bool:
        """Whether play has ended, in a round for which no winner is named."""
        if self.dealt_again:
            return True
        if state.centre.over and state.centre.gathered and not state.may_reshuffle:
            return True
        denied = self._corrections.not_won_by >= state.transcript.last.t
        ended = self.ended is not None  # Waiting longer cannot then show whether play goes on.
        stopped = ended or now > state.transcript.last.t + state.resumes_within
        return not denied and stopped and state.nearly_won(now, ended)

    def _question(self, state: RoundState, now: float) -> Drafts:
        chances = {outcome.player: chance for chance, outcome in state.winners(now, True, self.dealt_again)}
        seats = sorted(self.seats, key=lambda seat: (-round(chances.get(seat, 0), 2), state.left(seat) or 0))
        call = Call(0, "round_over", state.transcript.last.t, 0, round=self.start.round, likeliest=tuple(seats))
        key = f"round_over:{self.number}"
        # Keep the order once the question is asked, so that the buttons do not move as somebody answers.
        asked = self.announced.get(key)
        return {key: replace(call, likeliest=asked.likeliest) if asked and asked.t == call.t else call}
