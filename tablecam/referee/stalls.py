"""The stalls of a round: the prompts to flip, and the stalls that only a flip showed."""

from tablecam.calls.schema import Call, Drafts
from tablecam.referee.round_state import RoundState
from tablecam.referee.transcript import ACCUSE_BELOW, HOLD_BACK, Transcript
from tablecam.rules.round import Flip, Reshuffle

HANDS_AWAY = 0.35
"""Seconds for which a hand must have been away from the centre before a prompt."""
LONE_FLIP_MOVES = 2
"""A flip with no partner counts once this many moves have followed. By then a play would have been recognised."""


class Stalls:
    """A stall is identified by the move before it."""

    def __init__(self, round_number: int) -> None:
        self._round = round_number
        self._prompted: Drafts = {}

    def remember(self, announced: Drafts) -> None:
        for key, call in announced.items():
            if call.type == "stall" and call.reason != "unprompted":
                self._prompted[key] = call

    def after(self, transcript: Transcript, moves: int) -> Drafts:
        """The call of a stall that is known to have happened after this many moves."""
        key, t = self._key(transcript, moves), transcript.history.moves[moves - 1].t if moves else transcript.opened
        return {key: self._prompted.get(key) or Call(0, "stall", t, 0, reason="unprompted")}

    def past(self, transcript: Transcript) -> Drafts:
        """The stalls that flips have ended. Where there was no prompt, the flip must be beyond doubt."""
        moves, stalls = transcript.history.moves, Drafts()
        for index in transcript.stalls:
            partnered = any(isinstance(move, Flip) for move in moves[index + 1 : index + 2])
            settled = partnered or index + LONE_FLIP_MOVES < len(moves) or isinstance(moves[index], Reshuffle)
            if (settled and transcript.note(moves[index]).doubt < ACCUSE_BELOW) or self._key(
                transcript, index
            ) in self._prompted:
                stalls |= self.after(transcript, index)
        return stalls

    def present(self, state: RoundState, now: float, watching: bool) -> Drafts:
        """The stall that the table is in now, if any. A prompt stands until a card comes, whatever hands do."""
        transcript, centre, moves = state.transcript, state.centre, len(state.transcript.history.moves)
        may_be_the_flip = (
            moves and transcript.note(transcript.last).doubt > ACCUSE_BELOW and now < transcript.last.t + HOLD_BACK
        )
        for before in (moves - 1, moves) if may_be_the_flip else (moves,):
            if self._key(transcript, before) in self._prompted:
                return self.after(transcript, before)
        # A hand over the piles may hold a card that fits, and keeps the others from playing.
        tabletop = centre.tabletop
        came, left = tabletop.reached
        due = max(state.stall_due, left + min(state.patience, HANDS_AWAY + max(0, left - max(came, transcript.last.t))))
        if not watching or centre.gathered or now < due:
            return {}
        unseen = tabletop.blind(max(transcript.last.t, now - state.patience), now)
        if unseen or now < tabletop.framing.began + state.patience or state.nearly_won(now):
            return {}
        return {self._key(transcript, moves): Call(0, "stall", transcript.last.t, 0, reason=state.stall_reason)}

    def _key(self, transcript: Transcript, moves: int) -> str:
        return f"stall:{self._round}:{transcript.note(transcript.history.moves[moves - 1]).key if moves else 'first'}"
