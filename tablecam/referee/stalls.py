"""The stalls of a round: the prompts to flip, and the stalls that only a flip showed."""

from tablecam.calls.schema import Call, Drafts
from tablecam.referee.game import Game
from tablecam.referee.story import ACCUSE, HELD_FOR, Story
from tablecam.rules.round import Flip, Reshuffle

FOR_THE_FLIP = 0.35
"""Seconds for which a hand must have been away from the centre before a prompt."""
SETTLED = 2
"""Moves after a flip that came alone, by when it would have turned out to be a play."""


class Stalls:
    """A stall is known by the number of moves before it."""

    def __init__(self, round_number: int) -> None:
        self._round = round_number
        self._prompted: Drafts = {}

    def remember(self, announced: Drafts) -> None:
        for key, call in announced.items():
            if call.type == "stall" and call.reason != "unprompted":
                self._prompted[key] = call

    def after(self, story: Story, moves: int) -> Drafts:
        """The call of a stall that is known to have been."""
        key, t = self._key(story, moves), story.game.moves[moves - 1].t if moves else story.opened
        return {key: self._prompted.get(key) or Call(0, "stall", t, 0, reason="unprompted")}

    def past(self, story: Story) -> Drafts:
        """The stalls that flips have ended. Where there was no prompt, the flip must be beyond doubt."""
        moves, stalls = story.game.moves, Drafts()
        for index in story.stalls:
            partnered = any(isinstance(move, Flip) for move in moves[index + 1 : index + 2])
            settled = partnered or index + SETTLED < len(moves) or isinstance(moves[index], Reshuffle)
            if (settled and story.note(moves[index]).doubt < ACCUSE) or self._key(story, index) in self._prompted:
                stalls |= self.after(story, index)
        return stalls

    def present(self, game: Game, now: float, watching: bool) -> Drafts:
        """The stall that the table is in, if it is. A prompt stands until a card comes, whatever hands do."""
        story, spread, moves = game.story, game.spread, len(game.story.game.moves)
        may_be_the_flip = moves and story.note(story.last).doubt > ACCUSE and now < story.last.t + HELD_FOR
        for before in (moves - 1, moves) if may_be_the_flip else (moves,):
            if self._key(story, before) in self._prompted:
                return self.after(story, before)
        # A hand over the piles may hold a card that fits, and keeps the others from playing.
        tabletop = spread.tabletop
        came, left = tabletop.reached
        due = max(game.stall_due, left + min(game.patience, FOR_THE_FLIP + max(0, left - max(came, story.last.t))))
        if not watching or spread.gathered or now < due:
            return {}
        unseen = tabletop.blind(max(story.last.t, now - game.patience), now)
        if unseen or now < tabletop.framing.began + game.patience or game.nearly_won(now):
            return {}
        return {self._key(story, moves): Call(0, "stall", story.last.t, 0, reason=game.stall_reason)}

    def _key(self, story: Story, moves: int) -> str:
        return f"stall:{self._round}:{story.note(story.game.moves[moves - 1]).key if moves else 'first'}"
