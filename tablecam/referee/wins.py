"""When a winner is named, and what it takes to go back on that."""

from dataclasses import dataclass

from tablecam.calls.schema import Drafts
from tablecam.referee.round_state import Outcome, RoundState
from tablecam.referee.transcript import ACCUSE_BELOW, Transcript
from tablecam.rules.round import Flip, Play, Reshuffle
from tablecam.rules.seats import Seat
from tablecam.rules.speed import SLAP

WON, WON_IN_THE_END, STILL_WON = 0.985, 0.95, 0.05
"""The probability from which a winner is named: while more may yet be seen; once play has stopped for longer than a
stall, or the video has ended; and once they have been named."""
AFTER_SLAP = 0.8
"""Seconds of quiet before a win is called, in case a card or a slap is still on its way."""
PLAYING_ON = 2
"""This many flips, or fitting cards from an announced winner, show that the round was not over."""
COVER_STAYS = 0.5
"""Seconds for which a card must lie on a foul before that forfeits the round."""


@dataclass(frozen=True)
class AnnouncedWin:
    """A win that has been announced."""

    called: float
    outcome: Outcome

    @property
    def until(self) -> float:
        """The time after which cards are only being thrown in, and are no longer plays."""
        return min(self.called, self.outcome.t + AFTER_SLAP)

    def played_on(self, transcript: Transcript) -> bool:
        signs = 0
        for move in transcript.history.moves:
            call = transcript.drafts.get(transcript.note(move).key)
            if move.t > self.until and not (call and call.corrected):
                signs += isinstance(move, Flip | Reshuffle) and transcript.note(move).sure
                signs += isinstance(move, Play) and move.seat == self.outcome.player and transcript.is_legal(move)
        return self.outcome.reason != "forfeit" and signs >= PLAYING_ON


def by_play(
    state: RoundState, now: float, ended: bool, dealt_again: bool, announced: AnnouncedWin | None, denied: float
) -> Outcome | None:
    """The outcome that the play shows, if any. A person has said that no win up to the time `denied` is real."""
    if not (announced or ended) and now < state.transcript.last.t + AFTER_SLAP:
        return None
    wins = state.winners(now, ended, dealt_again)
    rest = 1 - sum(chance for chance, outcome in wins if outcome.t <= denied)
    wins = [(chance / rest, outcome) for chance, outcome in wins if outcome.t > denied and rest > 0]
    if announced and state.transcript.last.t <= announced.called and announced.outcome.reason != "forfeit":
        before = announced.outcome
        if before.reason in ("fewer_cards", "tie"):
            return before
        chance, outcome = next((win for win in wins if win[1].player == before.player), (0.0, before))
        if not wins or wins[0][0] < WON_IN_THE_END or chance > STILL_WON:
            return outcome if outcome.slap or not before.slap else before
    if not wins:
        return state.stalemate(now)
    chance, outcome = wins[0]
    last = state.transcript.last.t
    over = ended or (state.counted and now > last + state.resumes_within)
    slap_due = len(state.transcript.history.position.piles) > 1 and not outcome.slap
    waited = ended or now >= max(last + SLAP * slap_due, outcome.t + AFTER_SLAP)
    complete = waited and (outcome.slap or not state.house.require_slap)
    return outcome if complete and chance >= (WON_IN_THE_END if over else WON) else state.stalemate(now)


def with_forfeits(state: RoundState, calls: Drafts, outcome: Outcome | None, now: float) -> Outcome | None:
    """A foul that play has gone on over loses the round. Among more than two, it only bars its player."""
    transcript, rest = state.transcript, list[Seat](state.seats)
    for foul, cover in transcript.history.fouls_standing(over=outcome is not None):
        stays = cover is None or (transcript.note(cover).doubt < ACCUSE_BELOW and now > cover.t + COVER_STAYS)
        if foul.seat in rest and stays and calls[transcript.note(foul).key].verdict == "illegal":
            rest.remove(foul.seat)
            if len(rest) == 1:
                return Outcome((cover or transcript.last).t, rest[0], reason="forfeit")
    if outcome and outcome.player and outcome.player not in rest:
        return Outcome(
            outcome.t, max(rest, key=lambda seat: transcript.history.position.shed.get(seat, 0)), reason="forfeit"
        )
    return outcome
