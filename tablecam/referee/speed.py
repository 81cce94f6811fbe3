"""What only Speed has: the slap that completes a win, the reshuffle, and stalls that must be seen as pauses."""

from collections.abc import Sequence
from functools import cached_property

from tablecam.calls.schema import Call, Drafts
from tablecam.measurements import Top
from tablecam.referee import priors
from tablecam.referee.observations import SlapObservation
from tablecam.referee.round_state import Outcome, RoundState
from tablecam.referee.seating import SURELY_THEIRS, likeliest
from tablecam.referee.transcript import ACCUSE_BELOW, WITHDRAW_ABOVE
from tablecam.rules.cards import Card
from tablecam.rules.house import HAND
from tablecam.rules.round import Play
from tablecam.rules.seats import Seat
from tablecam.rules.speed import cards_left, could_have_played, goes_out, held_through

TAKE_BACK_WAIT = 2.0
"""Seconds more to wait while the last card does not fit, and may be about to be taken back."""
LATE_CARDS = 0.6
"""Seconds for which a false stall is held back, since a card that landed just before may yet put it in doubt."""
REAL_PAUSE = 2.0
"""Seconds of quiet before a flip that show that everybody claimed to be stuck."""
MISSED_FLIPS, MISSED_FLIPS_UNSEEN = 2, 4
"""How many flips may have been taken for plays, with the side piles in view and without."""
DRAW_PILE_GONE = 5.0
"""The factor on the odds that a player is out, if their draw pile is gone and their cards were not counted."""
USUAL_SIDE_PILES = 5, 10


class SpeedState(RoundState):
    def to_shed(self, seat: Seat) -> int | None:
        return self.deal.to_shed(seat) if self.counted else None

    def holds(self, had: list[Top], has: list[Top]) -> bool:
        """Only the draw pile is evidence, since a fan that is held still can pass for a face-up pile."""
        return any(card.reading is None and card in had for card in has)

    def still_there(self, seat: Seat) -> float:
        """A player with only a handful left has no draw pile either. One that shows then is a mistake, out or not."""
        drawing = self.counts[seat].fewer(self.deal.to_shed(seat) - HAND) + priors.HANDICAP if self.counted else 1
        return priors.CARDS_STILL_THERE / min(1, drawing + priors.CARDS_STILL_THERE)

    def side_cards(self) -> tuple[int | None, ...]:
        return self.transcript.history.position.sides if self.counted else (None, None)

    @cached_property
    def may_reshuffle(self) -> bool:
        """The side piles are used up, by sight or by the count."""
        if self.counted:
            missed = MISSED_FLIPS_UNSEEN if None in self._sides_seen else MISSED_FLIPS
            return self._sides_seen == [False, False] or sum(self.transcript.history.position.sides) <= missed
        return True not in self._sides_seen

    @property
    def stall_reason(self) -> str | None:
        counted_out = self.counted and not any(self.transcript.history.position.sides) and True not in self._sides_seen
        return "no_side_piles" if counted_out or self._sides_seen == [False, False] else None

    @cached_property
    def _sides_seen(self) -> list[bool | None]:
        return self.centre.sides_left(self.transcript.last.t + 1)

    @cached_property
    def stall_due(self) -> float:
        last = self.transcript.last
        odd = isinstance(last, Play) and not self.transcript.is_legal(last)
        return last.t + self.patience + TAKE_BACK_WAIT * odd

    def cleared(self, seat: Seat) -> float:
        """Where the cards were counted, a draw pile that is gone adds no evidence."""
        return 1.0 if self.counted else DRAW_PILE_GONE

    def won(self, seat: Seat, last_card: Play | None, slaps: Sequence[SlapObservation]) -> tuple[float, Outcome]:
        reason = self.win_reason(seat)
        quietly = Outcome(last_card.t if last_card else self.transcript.last.t, seat, reason=reason)
        if last_card and not goes_out(last_card):
            return 0.0, quietly
        likelihood, slapped = max([1, *(slap.odds for slap in slaps)]), 0.0
        for slap in slaps:
            real, theirs = slap.odds / (slap.odds + 2), slap.whose.get(seat, 0)
            likelihood *= 1 - real * (1 - theirs) * (1 - priors.OTHERS_SLAP[slapped < 0.5])
            slapped += (1 - slapped) * real * theirs
        likelihood *= slapped + (1 - slapped) * priors.NO_SLAP
        own = next((slap for slap in slaps if slap.is_by(seat)), None)
        likelihood *= priors.SLAP_AFTER(own.t - last_card.t) if own and last_card and not self.house.require_slap else 1
        return likelihood, Outcome(own.t, seat, True, reason) if own else quietly

    @cached_property
    def other_deals(self) -> list[tuple[float, str]]:
        """Any count could be explained by some handicap, so one is considered only where its player slapped."""
        shed, house = self.transcript.history.position.shed, self.house
        options = {f"--side-pile {n}": None for n in USUAL_SIDE_PILES if n != house.side_pile and not house.time_trial}
        own = {f"--cards {seat}={shed[seat]}": seat for seat in self.seats if shed.get(seat, 0) >= HAND}
        return [
            (odds * (priors.HANDICAP if seat else priors.OTHER_SIDE_PILES), option)
            for option, seat in (options | own).items()
            if self.counted and (deal := self.deal.with_option(option)).spare >= 0 and deal.house.to_shed >= HAND
            for odds, win in SpeedState(self.transcript, self.centre, self.seats, self.start, deal).claims
            if seat is None or (win.player == seat and win.slap)
        ]

    def fouls(self, now: float) -> Drafts:
        return {key: call for key, call in self._false_stalls.items() if now >= call.t + LATE_CARDS}

    @cached_property
    def _false_stalls(self) -> Drafts:
        """The stalls in which a player held a card that fitted, each proved by the first such card to be played."""
        transcript, history, fouls = self.transcript, self.transcript.history, Drafts()
        for end in transcript.stalls:
            position, began = history.positions[end], history.moves[end - 1].t if end else transcript.opened
            if history.moves[end].t - began < REAL_PAUSE:
                continue
            for play, first in held_through(history, end, self.counted):
                assert play.seat
                key = f"false_stall:{transcript.note(history.moves[end]).key}:{play.seat}"
                left = cards_left(position, play.seat, self.deal) if self.counted else None
                for card in filter(None, (*play.under, play.card)):
                    on = could_have_played(card, position, left, self.house)
                    if (
                        on
                        and key not in fouls
                        and self._held(card, play.seat, end, first)
                        and self._beyond_doubt(end, began, play)
                    ):
                        fouls[key] = Call(
                            0, "foul", play.t, 0, card=card, player=play.seat, on=on, reason="false_stall",
                            stalled_at=began,
                        )  # fmt: skip
        return fouls

    def _held(self, card: Card, seat: Seat, end: int, first: bool) -> bool:
        """Whether the count is sure enough where the proof needs it: that the draw pile was empty, or that a joker
        was not the last card."""
        if first and not card.is_joker:
            return True
        shed, dealt = self.transcript.count(seat, end), self.deal.to_shed(seat)
        doubt = (0 if first else shed.fewer(dealt - HAND)) + card.is_joker * (1 - shed.fewer(dealt - 1))
        return doubt < ACCUSE_BELOW or (shed.sure_count is not None and doubt < WITHDRAW_ABOVE)

    def _beyond_doubt(self, end: int, began: float, play: Play) -> bool:
        """Whether the tops were clear, the stall was real, and no card has been missed or misplaced since."""
        transcript = self.transcript
        for move in transcript.history.moves[end : play.ref]:
            note = transcript.note(move)
            # A flip would hide a missed card wholly, but a play that fits seldom does.
            if note.missed * (priors.ON_OCCASION if isinstance(move, Play) else 1) > ACCUSE_BELOW * priors.FALSE_STALL:
                return False
            if isinstance(move, Play) and not (note.sure and likeliest(note.whose, SURELY_THEIRS)):
                return False
            if note.doubt > (ACCUSE_BELOW if move.ref == end + 1 else WITHDRAW_ABOVE):
                return False
        # A false stall is so rare that even a faint hypothesis in which the card was flipped outweighs it.
        return (
            transcript.is_legal(play)
            and not transcript.note(play).odds_as("flip")
            and transcript.tops_sure(end)
            and not self.centre.tabletop.troubles(began, play.t)
        )
