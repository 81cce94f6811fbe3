"""What only Speed has: the slap that completes a win, the reshuffle, and stalls that are seen and not computed."""

import math
from collections.abc import Sequence
from functools import cached_property

from tablecam.referee.calls import Call, Drafts
from tablecam.referee.game import NO_SLAP, OTHERS_SLAP, OWN_SLAP, Game, Outcome
from tablecam.referee.landings import Touch
from tablecam.referee.story import SURELY_THEIRS
from tablecam.rules.round import Flip, Play, Reshuffle, Round
from tablecam.rules.seats import Seat
from tablecam.rules.speed import cards_left, could_have_played, goes_out, stalls_held_through

GOING_BACK = 2.0
"""Seconds more to wait while the last card does not fit, and may be about to be taken back."""
LATE_CARDS = 0.6
"""Seconds for which a proof is kept back, since a card that landed just before it may yet put it in doubt."""
REAL_PAUSE = 2.0
"""Seconds of quiet before a flip that show that everybody claimed to be stuck."""
MISSED_FLIPS = 2


class Speed(Game):
    def to_shed(self, seat: Seat) -> int | None:
        return self.house.to_shed if self.counted else None

    def side_cards(self) -> tuple[int | None, ...]:
        return self.story.game.position.sides if self.counted else (None, None)

    def sides_used_up(self, missed: int = 0) -> bool:
        """By sight, or where they are not in view by the count, allowing for so many `missed` flips."""
        seen = self.spread.sides_left(self.story.last.t + 1)
        counted = self.counted and sum(self.story.game.position.sides) <= missed
        return True not in seen and (counted or seen == [False, False] or (bool(missed) and not self.counted))

    @cached_property
    def may_reshuffle(self) -> bool:
        return self.sides_used_up(MISSED_FLIPS)

    @property
    def stall_reason(self) -> str | None:
        return "no_side_piles" if self.sides_used_up() else None

    @cached_property
    def stall_due(self) -> float:
        last = self.story.last
        odd = isinstance(last, Play) and not self.story.is_legal(last)
        return last.t + self.patience + GOING_BACK * odd

    def won(self, seat: Seat, last_card: Play | None, slaps: Sequence[Touch]) -> tuple[float, Outcome]:
        reason = None if self.left(seat) == 0 else "inferred"
        quietly = Outcome(last_card.t if last_card else self.story.last.t, seat, reason=reason)
        if last_card and not goes_out(last_card):
            return 0.0, quietly
        own = next((slap for slap in slaps if slap.whose.get(seat, 0) > 0.5), None)
        if own is None:
            unclear = max((slap.whose.get(seat, 0) for slap in slaps), default=None)
            return 1.0 if unclear is None else OWN_SLAP * unclear + OTHERS_SLAP * NO_SLAP, quietly
        return OWN_SLAP * (1 if own is slaps[0] else OTHERS_SLAP), Outcome(own.t, seat, True, reason)

    def fouls(self, now: float) -> Drafts:
        return {key: call for key, call in self._false_stalls.items() if now >= call.t + LATE_CARDS}

    @cached_property
    def _false_stalls(self) -> Drafts:
        """The stalls in which a player held a card that fitted, each proved by the first such card to be played."""
        story, fouls = self.story, Drafts()
        if not any(isinstance(move, Flip) for move in story.game.moves):
            return fouls
        for index, play in enumerate(story.game.moves):
            if not (isinstance(play, Play) and play.seat and play.card):
                continue
            game = story.game.until(index)
            for end in stalls_held_through(game, play.seat, self.counted):
                position, key = game.positions[end], f"false_stall:{story.note(game.moves[end]).key}:{play.seat}"
                left = cards_left(position, play.seat, self.house) if self.counted else None
                began = game.moves[end - 1].t if end else story.opened
                for card in (*play.under, play.card):
                    on = could_have_played(card, position, left, self.house)
                    if on and key not in fouls and self._beyond_doubt(game, end, began, play):
                        fouls[key] = Call(
                            0, "foul", play.t, 0, card=card, player=play.seat, on=on, reason="false_stall",
                            stalled_at=began,
                        )  # fmt: skip
        return fouls

    def _beyond_doubt(self, game: Round, end: int, began: float, play: Play) -> bool:
        """The tops were clear, the stall was real, and no card has been missed or misplaced since."""
        story, since = self.story, [*game.moves[end:], play]
        notes = [story.note(move) for move in since]
        first = not any(isinstance(move, Play) and move.seat == play.seat for move in since[:-1])
        by_count = not first or bool(play.card and play.card.is_joker)
        flipped = max((move.t for move in since if isinstance(move, Flip | Reshuffle)), default=-math.inf)
        return (
            game.moves[end].t - began >= REAL_PAUSE * story.slow
            and all(story.note(pile[-1]).sure for pile in game.positions[end].piles)
            and all(note.sure for note in notes)
            and all(
                max(story.note(move).whose.values(), default=0) > SURELY_THEIRS
                for move in since
                if isinstance(move, Play)
            )
            and not any(
                note.landing and note.landing.unseen and note.landing.unseen.chance > 1 - SURELY_THEIRS
                for note in notes
                if note.landing
                and (note.landing.t > flipped or (note.landing.unseen and note.landing.unseen.t < began + REAL_PAUSE))
            )
            and not (by_count and not self.counts_sure)
            and not self.spread.tabletop.troubles(began, play.t)
        )
