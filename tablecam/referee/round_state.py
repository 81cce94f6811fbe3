"""What Speed and Spit share once the moves are known: who has won, and when the table has stalled."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from tablecam.calls.schema import Drafts
from tablecam.measurements import Reseat, Top
from tablecam.referee import priors
from tablecam.referee.centre import CentrePiles
from tablecam.referee.clock import LEEWAY
from tablecam.referee.counts import CardCount, only_out
from tablecam.referee.observations import SlapObservation
from tablecam.referee.transcript import Transcript
from tablecam.rules.deal import Deal
from tablecam.rules.round import Flip, Play, Reshuffle
from tablecam.rules.seats import Seat
from tablecam.rules.speed import SLAP

QUICKEST_STALL, SLOWEST_STALL = 2.45, 9.0
"""The least and most seconds of quiet that mean a stall. Quick players leave up to 2.2 s between cards."""
LONG_THINK, USUAL_THINK = 1.25, 2.3
"""A *think* is the pause before a play. A stall is longer by these factors than a long think, and than the median."""
PATIENT = 2.0
"""The factor by which children are given longer before a stall is called, from their first card on."""
RECENT_THINKS = 24
"""How many of the latest thinks set the pace."""

FLIPS_WITHIN = 2.5
"""Seconds after a stall is due within which players who are only stuck will have flipped."""
RESHUFFLES_WITHIN = 8
"""The same with no side piles left. It is longer, since the hands that gather the piles hide that they are gone."""
FAR_FROM_OUT = 7
"""A player with more cards left than this cannot have shed them all unnoticed."""
EARLY_SLAP = 0.2
"""Seconds by which a slap can seem to come before the last card."""


@dataclass(frozen=True)
class Carryover:
    """What a round takes over from the ones before."""

    round: int = 1
    """The round's number, among the rounds that count."""
    thinks: tuple[float, ...] = ()
    hinted: frozenset[str] = frozenset()
    declined: frozenset[str] = frozenset()
    """The house rules that were asked about, and those that the players said they do not have."""
    cards: Mapping[Seat, int] | None = None
    """Each Spit player's cards, as far as they are known. None at the start of a game."""
    exact: bool = True
    handicaps: Mapping[Seat, int] = field(default_factory=dict)

    def after(self, reseat: Reseat) -> "Carryover":
        """Spit's cards go with the players to their new seats."""
        if reseat.handicaps:
            return replace(self, handicaps=dict(reseat.handicaps))
        if reseat.afresh:
            return replace(self, cards=None, exact=True)
        moves = dict(zip(reseat.seats, reseat.moved_to, strict=True))
        return replace(self, cards=self.cards and {moves.get(seat, seat): n for seat, n in self.cards.items()})


@dataclass(frozen=True)
class Outcome:
    t: float
    player: Seat | None
    slap: bool = False
    reason: str | None = None
    pile: int | None = None
    taken_by: Seat | None = None
    no_cards: bool = False
    """The winner of this round of Spit has no card left at all."""


class RoundState(ABC):
    """One round as it stands. It is rebuilt whenever a card or a hand has changed anything."""

    def __init__(
        self, transcript: Transcript, centre: CentrePiles, seats: Sequence[Seat], start: Carryover, deal: Deal
    ) -> None:
        self.transcript, self.centre, self.seats, self.start = transcript, centre, seats, start
        self.deal, self.house, self.counted = deal, deal.house, transcript.counted

    @abstractmethod
    def to_shed(self, seat: Seat) -> int | None:
        """How many cards this player had to shed, or None if that is not known."""

    @abstractmethod
    def side_cards(self) -> tuple[int | None, ...]: ...

    @cached_property
    @abstractmethod
    def stall_due(self) -> float:
        """When to prompt for a flip, if nothing more happens."""

    @abstractmethod
    def fouls(self, now: float) -> Drafts:
        """The fouls that are not a single play, such as a false stall."""

    @abstractmethod
    def won(self, seat: Seat, last_card: Play | None, slaps: Sequence[SlapObservation]) -> tuple[float, Outcome]:
        """The likelihood ratio of these slaps for this player having won with that card, and the win."""

    @abstractmethod
    def cleared(self, seat: Seat) -> float:
        """The factor on the odds that this player is out, given that the piles in front of them are gone."""

    @cached_property
    def other_deals(self) -> list[tuple[float, str]]:
        """Each option under which play would have ended in a win, with its prior odds times that win's likelihood."""
        return []

    def stalemate(self, now: float) -> Outcome | None:
        """The end of a round in which nobody goes out."""
        return None

    def carried(self, outcome: Outcome | None) -> tuple[Mapping[Seat, int] | None, bool]:
        """Each player's cards for the next round, and whether those numbers are exact."""
        return None, True

    @abstractmethod
    def holds(self, had: list[Top], has: list[Top]) -> bool:
        """Whether a player plainly has cards left, given the piles in front of them at the start and now."""

    def still_there(self, seat: Seat) -> float:
        """The factor on the odds that this player is out, given that they seem to hold cards."""
        return priors.CARDS_STILL_THERE

    def short_handed(self, seat: Seat | None) -> bool:
        return False

    @property
    def stall_reason(self) -> str | None:
        return None

    @property
    def may_reshuffle(self) -> bool:
        return False

    @cached_property
    def counts(self) -> dict[Seat, CardCount]:
        return {seat: self.transcript.count(seat) for seat in self.seats}

    @property
    def counts_sure(self) -> bool:
        shed = [(count.sure_count, self.to_shed(seat)) for seat, count in self.counts.items()]
        return self.start.exact and all(n is not None and dealt is not None and n <= dealt for n, dealt in shed)

    def win_reason(self, seat: Seat) -> str | None:
        return None if self.transcript.history.position.shed.get(seat) == self.to_shed(seat) else "inferred"

    def left(self, seat: Seat) -> int | None:
        dealt = self.to_shed(seat)
        return None if dealt is None else max(0, dealt - self.transcript.history.position.shed.get(seat, 0))

    @cached_property
    def thinks(self) -> tuple[float, ...]:
        """The seconds of quiet before the latest plays."""
        moves = self.transcript.history.moves
        times = pairwise([self.transcript.opened, *(move.t for move in moves)])
        thinks = [t - before for (before, t), move in zip(times, moves, strict=True) if isinstance(move, Play)]
        return (*self.start.thinks, *thinks)[-RECENT_THINKS:]

    @cached_property
    def patience(self) -> float:
        """Seconds of quiet that mean a stall at this table's pace. Once there are several thinks, the longest is left
        out, since it may hide a missed card or a distraction."""
        if not (self.counted or self.thinks):
            return SLOWEST_STALL  # a recording that begins in mid-round may be slowed, with no card yet to show it
        thinks = sorted(self.thinks) or [0.0]
        long = thinks[-2 if len(thinks) > RECENT_THINKS / 3 else -1]
        pace = min(SLOWEST_STALL, max(LONG_THINK * long, USUAL_THINK * thinks[len(thinks) // 2]))
        return max(pace, QUICKEST_STALL * self.leisure)

    @property
    def resumes_within(self) -> float:
        """Seconds of quiet after which players who were only stuck will have gone on."""
        return self.patience + (RESHUFFLES_WITHIN if self.may_reshuffle else FLIPS_WITHIN)

    @property
    def leisure(self) -> float:
        return PATIENT if self.house.children else 1.0

    def winners(self, now: float, ended: bool, dealt_again: bool) -> list[tuple[float, Outcome]]:
        """Each player's win with its probability, likeliest first. The rest is the chance that nobody is out.

        The count is one sign among others: the slap, the piles before each player, and play that stops for good.
        """
        if not self.claims:
            return []
        total = self.likelihood(now, ended, dealt_again) or 1
        return sorted(((odds / total, outcome) for odds, outcome in self.claims), key=lambda win: -win[0])

    def likelihood(self, now: float, ended: bool, dealt_again: bool) -> float:
        """The likelihood, given this deal, of the way in which play has stopped, whether or not somebody is out."""
        quiet = now - self.transcript.last.t
        thinking = math.exp(-quiet * QUICKEST_STALL / self.patience)
        stuck = max(priors.ENDLESS_STALL, math.exp(-max(0, quiet - self.resumes_within)))
        if dealt_again or self.centre.gathered:
            reshuffling = self.may_reshuffle and not dealt_again
            stuck = 1 if reshuffling else priors.ABANDONED if dealt_again else priors.ENDLESS_STALL
        nobody = (
            self._nobody_out
            * (thinking + priors.STUCK * stuck)
            * (priors.CUT_SHORT if ended and not dealt_again else 1)
        )
        return nobody + sum(odds for odds, _ in self.claims)

    def nearly_won(self, now: float, ended: bool = False) -> bool:
        return sum(chance for chance, _ in self.winners(now, ended, False)) > 0.5

    @cached_property
    def _final_plays(self) -> list[Play]:
        """The plays since the last flip. Nobody flips once the round is won, so the winning card is one of these."""
        moves = self.transcript.history.moves
        flipped = next((move.ref for move in reversed(moves) if isinstance(move, Flip | Reshuffle)), 0)
        return [play for play in self.transcript.history.standing() if play.ref > flipped]

    @cached_property
    def _slaps(self) -> list[SlapObservation]:
        end, last = self.transcript.last.t, self.transcript.note(self.transcript.last).observed
        slowed = last is not None and last.slowed
        until = math.inf if self.house.require_slap else end + SLAP * (LEEWAY if slowed else 1)
        return [touch for touch in self.centre.touches(end - EARLY_SLAP) if touch.t < until]

    def _only_out(self, *out: Seat) -> float:
        """The likelihood that these players are out and no other is, by their cards alone."""
        dealt = {seat: cards for seat in self.seats if (cards := self.to_shed(seat)) is not None}
        if dealt and self.start.exact:
            by_count = only_out(self.counts, dealt, out)
        else:
            by_count = math.prod(
                priors.UNCOUNTED + (self.counts[seat].exactly(dealt[seat]) if dealt else 0) for seat in out
            )
        return by_count * math.prod(self._by_piles[seat] for seat in out)

    @cached_property
    def _by_piles(self) -> dict[Seat, float]:
        """For each player, the factor that the piles in front of them put on the odds that they are out."""
        had = {seat: self.centre.before(seat, self.transcript.opened + 1) for seat in self.seats}
        has = {seat: self.centre.before(seat, self.transcript.last.t + 1) for seat in self.seats}
        gone = {seat: self.cleared(seat) if any(had.values()) else 1.0 for seat in self.seats}
        return {seat: self.still_there(seat) if self.holds(had[seat], has[seat]) else gone[seat] for seat in had}

    @cached_property
    def _nobody_out(self) -> float:
        return self._only_out()

    @cached_property
    def claims(self) -> list[tuple[float, Outcome]]:
        """Each player's win, with its likelihood. The case of three players going out at once is ignored."""
        gaps = any(note.gap for note in self.transcript.notes)
        if self.start.exact and not gaps and all((self.left(seat) or 0) > FAR_FROM_OUT for seat in self.seats):
            return []
        last_cards, claims = {seat: self._last_card(seat) for seat in self.seats if self._final_plays}, []
        for seat, (odds, last_card) in last_cards.items():
            likelihood, outcome = self.won(seat, last_card, self._slaps)
            out = self._only_out(seat) + sum(
                also * self._only_out(seat, other)
                for other, (also, theirs) in last_cards.items()
                if other != seat and self._ahead(outcome, last_card, other, theirs)
            )
            # A slap may be timed a moment before the last card, but the round is not won until that card is down.
            claims.append((odds * out * likelihood, replace(outcome, t=max(outcome.t, (last_card or outcome).t))))
        return claims

    def _ahead(self, win: Outcome, last_card: Play | None, other: Seat, theirs: Play | None) -> bool:
        """Whether this win stands if the other player is out too."""
        slapped = next((slap.t for slap in self._slaps if slap.is_by(other)), math.inf)
        if win.slap:
            return win.t <= slapped
        return slapped == math.inf and bool(last_card and theirs and last_card.t < theirs.t)

    def _last_card(self, seat: Seat) -> tuple[float, Play | None]:
        """The likelihood that play stopped with this player's last card, and that card."""
        transcript, unclaimed, least = self.transcript, 1.0, priors.PLAYED_ON(math.inf)
        claims: list[tuple[float, Play | None]] = [(least, None)]
        for play in reversed(self._final_plays):
            if unclaimed < least:
                break
            theirs = transcript.note(play).whose.get(seat, 0) / (1 + transcript.note(play).doubt)
            # Where the slap is required, the others play on until it comes.
            behind = 0 if self.house.require_slap else transcript.last.t - play.t
            claims.append((unclaimed * theirs * priors.PLAYED_ON(behind), play))
            unclaimed *= 1 - theirs
        return max(claims, key=lambda claim: claim[0])
