"""One round: its spreads, the corrections to it, and all its calls. It can be judged again apart from the others."""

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
"""Seconds before the piles are found again at which they count as lost."""


class RoundReferee:
    def __init__(self, number: int, centre: CentrePiles, start: Carryover) -> None:
        self.number, self.start, self.centres = number, start, [centre]
        self.breaks: list[Interruption] = []
        """One before each spread but the first."""
        self.options: tuple[str, ...] = ()
        """House rules that were turned on in mid-game."""
        self.ended: float | None = None
        self.dealt_again = False
        self.announced: Drafts = {}
        self.outcome: Outcome | None = None
        self.void = self.stalled = False
        self._fixes, self._stalls = RoundCorrections(), Stalls(number)
        self._accused: set[str] = set()
        self._named: wins.AnnouncedWin | None = None
        """What has been announced, which later rulings are slow to go back on."""
        self._beam = Beam(self.house, self.piles)
        self._transcript: Transcript | None = None
        self._weighed: object = None
        self._game: RoundState | None = None
        self._lasting: Drafts = {}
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
    def game(self) -> RoundState:
        assert self._game, "a round is judged as it is made"
        return self._game

    @property
    def corrected(self) -> bool:
        return self._fixes != RoundCorrections()

    @property
    def restarts_from_the_ends(self) -> bool:
        """Whether a reshuffle would leave a centre pile without a card."""
        return self.house.one_each_side and self.piles > 2 and self.outcome is None

    @property
    def awaits_a_reshuffle(self) -> bool:
        return self.outcome is None and self.game.may_reshuffle

    def takes_up(self, centre: CentrePiles, now: float) -> bool:
        """Go on with centre piles that have just been found, unless they are another round's."""
        game, before = self.game, self.centres[-1]
        assert centre.layout
        if centre.dealt or self.void or (len(centre.piles), centre.layout.house.game) != (self.piles, self.house.game):
            return False
        t = centre.observations[0].t if centre.observations else now
        same_tops = {observed.reading.card for observed in centre.observations} >= set(
            game.transcript.game.position.tops
        )
        # Only Spit's first cards are not dealt face down.
        speed = self.house.game == "speed"
        under_way = not centre.fresh or (speed and not before.over)
        if same_tops or (self.outcome is None and under_way):
            self.go_on(centre, max(game.transcript.last.t, t - FINDING), reshuffled=False)
        elif self.outcome is None and before.over and (game.may_reshuffle or (speed and self._far_from_won(game))):
            self.go_on(centre, min(before.gathered.values(), default=t), reshuffled=True)
        return self.centres[-1] is centre

    def go_on(self, centre: CentrePiles, t: float, reshuffled: bool) -> None:
        self.breaks.append(self.next_break(t, reshuffled))
        self.centres.append(centre)
        self.changed()

    def put_away(self) -> None:
        """The next round has begun."""
        self._beam.shrink()

    def changed(self) -> None:
        """Its measurements, its rules or what it takes over have."""
        self._game = None

    def correct(self, fixes: list[AppliedCorrection]) -> None:
        self._fixes, self._game = RoundCorrections.of(fixes), None

    def first_card(self, pile: int) -> Call | None:
        """The landing that opened a pile, as a call that a correction can name."""
        observed, _ = self.game.transcript.firsts.get(pile, (None, None))
        return Call(0, "round_start", observed.t, 0, pile=pile, key=observed.key) if observed else None

    def remember(self, now: float) -> None:
        """The latest calls have been announced."""
        self._accused |= {key for key, call in self.announced.items() if call.verdict == "illegal"}
        self._stalls.remember(self.announced)
        if self._fixes.winner is None:
            standing = self._standing_win()
            self._named = (
                wins.AnnouncedWin(standing.called if standing else now, self.outcome) if self.outcome else None
            )

    def judge(self, now: float) -> Drafts:
        """Every call of the round as it now stands."""
        now = now if self.ended is None else self.ended
        game, fixes = self._weigh(now), self._fixes
        self.outcome, self.stalled = self._outcome(game, now), False
        self._deal_hint = hints.about_the_deal(game, now, self.ended is not None, self.dealt_again, self._declined)
        if self._deal_hint and any(call.option == "--runs" for call in self._lasting.values()):
            self._deal_hint = None  # the cards that runs hide would explain the counts as well
        self.void = self._abandoned(game) if fixes.void is None else fixes.void
        if not self.void:
            return fixes.overruled(self._drafts(game, now))
        self.outcome = None
        if len(game.transcript.game.moves) <= FEW_MOVES and not fixes.void:
            return {}
        return {f"misdeal:{self.number}": Call(0, "misdeal", game.transcript.opened, 0, corrected=bool(fixes.void))}

    def _abandoned(self, game: RoundState) -> bool:
        if self.outcome:
            return False
        if len(game.transcript.game.moves) <= FEW_MOVES:
            return self.dealt_again or (game.centre.over and not game.may_reshuffle)
        return self.dealt_again and self._far_from_won(game)

    def _far_from_won(self, game: RoundState) -> bool:
        return not self._deal_hint and all((game.left(seat) or 0) > NEARLY_OUT for seat in self.seats)

    def _drafts(self, game: RoundState, now: float) -> Drafts:
        transcript, centre = game.transcript, game.centre
        drafts = self._lasting | game.fouls(now)
        self._hold_back(drafts, transcript, now)
        if (hint := self._deal_hint) and hint.option and (hint.player or hint.option not in self.start.hinted):
            drafts[hints.key(self.number, hint.option)] = hint
        if self.outcome:
            return drafts | self._wins(self.outcome)
        if self._seems_over(game, now):
            return drafts | self._question(game, now)
        if centre.over and centre.gathered and game.may_reshuffle and not game.nearly_won(now):
            t = min(centre.gathered.values())
            drafts[self.next_break(t).key] = Call(0, "reshuffle", t, 0)
            return drafts | self._stalls.after(transcript, len(transcript.game.moves))
        prompt = self._stalls.present(game, now, watching=self.ended is None and not hint)
        self.stalled = bool(prompt.keys() - self._fixes.removed)
        return drafts | prompt

    def _hold_back(self, drafts: Drafts, transcript: Transcript, now: float) -> None:
        """Nothing but `legal` is said of a play until the pile network has had time to revise it."""
        for move in takewhile(lambda move: now < move.t + HOLD_BACK, reversed(transcript.game.moves)):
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
        carried = (None, True) if self.outcome and self.outcome.no_cards else self.game.carried(self.outcome)
        return Carryover(self.start.round + 1, self.game.thinks, hinted, self._declined, *carried)

    @property
    def _declined(self) -> frozenset[str]:
        prefix = hints.key(self.number, "")
        return self.start.declined | {key.removeprefix(prefix) for key in self._fixes.removed if key.startswith(prefix)}

    def score(self) -> Score:
        game, seats = self.game, self.seats
        return Score(
            round=self.start.round,
            playing=not (self.outcome or self.void or f"round_over:{self.number}" in self.announced),
            stalled=self.stalled,
            tops=game.transcript.game.position.tops,
            cards_left={seat: game.left(seat) for seat in seats},
            counts_sure=game.counts_sure,
            side_piles=game.side_cards(),
            round_winner=self.outcome.player if self.outcome else None,
        )

    def _weigh(self, now: float) -> RoundState:
        """Step the beam, and tell its best hypothesis again if that may have changed."""
        deal = Deal(self.house, {**self.start.handicaps, **self._fixes.handicaps})
        if self._transcript and any(deal.to_shed(seat) != self._transcript.deal.to_shed(seat) for seat in self.seats):
            self._named = None  # that win was of another deal
        beam, named = self._beam, self._standing_win()
        if self._game and self._weighed == (beam.overdue(now), named):
            return self._game
        house, first = deal.house, self.centres[0]
        events: list[Observation | Interruption] = list(first.played)
        for gap, centre in zip(self.breaks, self.centres[1:], strict=True):
            events += [gap, *centre.played]
        events = self._fixes.applied(events)
        if (beam.house, beam.piles) != (house, self.piles):
            beam, self._transcript = Beam(house, self.piles), None
        beam.follow(events)
        self._beam, self._weighed = beam, (beam.overdue(now), named)
        told = [PathStep(event, *ruled) for event, ruled in zip(events, beam.best(now), strict=True)]
        tell = partial(Transcript, deal, self.piles, first.fresh, self._accused)
        transcript = self._transcript = tell(told, self._transcript)
        added = Drafts()
        if named and told and told[-1].event.t > named.until and not named.played_on(transcript):
            added = {key: call for key, call in transcript.drafts.items() if call.corrected}
            transcript = tell([each for each in told if each.event.t <= named.until], transcript)
        kind = SpitState if house.game == "spit" else SpeedState
        self._game = kind(transcript, self.centres[-1], self.seats, self.start, deal)
        hinted = hints.drafts(transcript, self.number, self.start.hinted, self._declined)
        self._lasting = self._opening(self._game) | added | transcript.drafts | hinted | self._stalls.past(transcript)
        return self._game

    def _standing_win(self) -> wins.AnnouncedWin | None:
        return self._named if self._named and self._named.outcome.t > self._fixes.not_won_by else None

    def _opening(self, game: RoundState) -> Drafts:
        transcript = game.transcript
        call = Call(
            0, "round_start", transcript.opened, 0, round=self.start.round, tops=transcript.game.positions[0].tops,
            reason=None if game.counted else "mid_round", game=self.house.game,
            cards_left={seat: game.to_shed(seat) for seat in self.seats},
            corrected=any(observed.corrected for observed, _ in transcript.firsts.values()),
        )  # fmt: skip
        return {f"round_start:{self.number}": call}

    def _outcome(self, game: RoundState, now: float) -> Outcome | None:
        outcome, named = self._by_play(game, now), self._fixes.winner
        if self.house.on_foul == "forfeit" and not self.house.time_trial:
            outcome = wins.with_forfeits(game, self._lasting, outcome, now)
        if named and not (outcome and outcome.player == named.player):
            # Nobody has won before their last card, even where another was out first.
            own = (
                call.t
                for call in game.transcript.drafts.values()
                if call.type == "play" and call.player == named.player
            )
            t = max([outcome.t, *own]) if outcome else max(named.t, game.transcript.last.t)
            return Outcome(t, named.player, reason="named", no_cards=game.short_handed(named.player))
        return outcome if outcome and (named or outcome.t > self._fixes.not_won_by) else None

    def _by_play(self, game: RoundState, now: float) -> Outcome | None:
        ended, denied = self.ended is not None, self._fixes.not_won_by
        return wins.by_play(game, now, ended, self.dealt_again, self._standing_win(), denied)

    def _wins(self, outcome: Outcome) -> Drafts:
        transcript, timed = self.game.transcript, self.house.time_trial and self.game.counted
        won = Call(
            0, "round_won", outcome.t, 0, round=self.start.round, player=outcome.player, slap=outcome.slap,
            reason=outcome.reason, pile=outcome.pile, taken_by=outcome.taken_by,
            no_cards=outcome.no_cards, corrected=self._fixes.winner is not None,
            seconds=round(transcript.last.t - transcript.opened, 3) if timed else None,
            missed=self.game.missed if isinstance(self.game, SpitState) else (),
        )  # fmt: skip
        return {f"round_won:{self.number}": won}

    def _seems_over(self, game: RoundState, now: float) -> bool:
        """Whether play has ended, in a round for which no winner is named."""
        if self.dealt_again:
            return True
        if game.centre.over and game.centre.gathered and not game.may_reshuffle:
            return True
        denied = self._fixes.not_won_by >= game.transcript.last.t
        ended = self.ended is not None  # Then no wait will show whether play goes on.
        return (
            not denied and (ended or now > game.transcript.last.t + game.resumes_within) and game.nearly_won(now, ended)
        )

    def _question(self, game: RoundState, now: float) -> Drafts:
        chances = {outcome.player: chance for chance, outcome in game.winners(now, True, self.dealt_again)}
        seats = sorted(self.seats, key=lambda seat: (-round(chances.get(seat, 0), 2), game.left(seat) or 0))
        call = Call(0, "round_over", game.transcript.last.t, 0, round=self.start.round, likeliest=tuple(seats))
        key = f"round_over:{self.number}"
        # The order is not changed under the finger of whoever is about to answer.
        asked = self.announced.get(key)
        return {key: replace(call, likeliest=asked.likeliest) if asked and asked.t == call.t else call}
