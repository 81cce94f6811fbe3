"""What only Spit has: stalls that are computed from the stocks, and the cards that each player carries on."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from tablecam.calls.schema import Call, Drafts, MissedChance
from tablecam.measurements import Top
from tablecam.referee import priors
from tablecam.referee.observations import SlapObservation
from tablecam.referee.round_state import Outcome, RoundState
from tablecam.referee.seating import SURELY_THEIRS, likeliest
from tablecam.referee.tabletop import SAME_PILE
from tablecam.referee.transcript import ACCUSE_BELOW
from tablecam.rules.cards import Card
from tablecam.rules.fit import fits
from tablecam.rules.round import Play, Position
from tablecam.rules.seats import Seat
from tablecam.rules.spit import FULL_STOCK, HALF_DECK, STOCK_PILES, Holding, fewer_stock_cards, share, smaller_pile

STOCKS_SETTLE = 1.3
"""Seconds for which the stocks must be unchanged before a prompt: a top may yet move, and uncover another."""
LAG = 1.0
"""Seconds by which the measurements of a stock may lag behind the table."""
PROMPT_CONFIDENCE = 0.6
"""The confidence in a stock top that is enough for a prompt, though not for a foul."""
SIXTH_PILE_STAYS = 2.0
"""Seconds for which six piles must lie there. A card on its way to another place makes six for a moment."""
IN_PLAIN_VIEW = 1.5
"""Seconds for which a top must have fitted, while its owner laid nothing, to count as a missed chance."""
STOCK_GONE = 8.0
"""The factor on the odds that a player is out, if their stock piles are gone."""
PETERED_OUT = 6.0
"""Seconds of quiet after which a round counts as over even though nobody is out."""
MISSED_CARDS = 2
"""How many cards may have been missed without a sign."""


class SpitState(RoundState):
    @cached_property
    def dealt(self) -> Mapping[Seat, int] | None:
        """Each player's cards as the round began. The number of centre piles checks what was carried over."""
        carried, one_pile = self.start.cards, len(self.transcript.history.position.piles) == 1
        if not self.counted:
            return None
        if carried is None or carried.keys() != set(self.seats):
            return None if one_pile else dict.fromkeys(self.seats, HALF_DECK)
        short = min(self.seats, key=carried.__getitem__)
        cards = min(carried[short], FULL_STOCK) if one_pile else max(carried[short], FULL_STOCK + 1)
        return {seat: cards if seat == short else 2 * HALF_DECK - cards for seat in self.seats}

    @cached_property
    def holdings(self) -> dict[Seat, Holding]:
        """Each player's stock and spit cards. It is empty where the counts are not known."""
        shed, stalls = self.transcript.history.position.shed, len(self.transcript.stalls)
        return {seat: Holding.dealt(n).after(shed.get(seat, 0), stalls) for seat, n in (self.dealt or {}).items()}

    def to_shed(self, seat: Seat) -> int | None:
        return Holding.dealt(self.dealt[seat]).stock if self.dealt else None

    def side_cards(self) -> tuple[int | None, ...]:
        return tuple(self.holdings[seat].spit if self.holdings else None for seat in self.seats)

    def short_handed(self, seat: Seat | None) -> bool:
        """Whether there is one centre pile, and this player would have no card left but for their stock."""
        position = self.transcript.history.position
        if len(position.piles) > 1 or seat is None:
            return False
        if seat in self.holdings:
            return not self.holdings[seat].spit
        return position.shed.get(seat, 0) < FULL_STOCK - MISSED_CARDS

    @cached_property
    def stall_due(self) -> float:
        return self._stuck_since(math.inf) + STOCKS_SETTLE * self.leisure

    def holds(self, had: list[Top], has: list[Top]) -> bool:
        """A card that has been played is in no stock, though its empty place may not have been noticed."""
        return any(top.face not in self.transcript.history.position.cards for top in has)

    def cleared(self, seat: Seat) -> float:
        return STOCK_GONE

    def won(self, seat: Seat, last_card: Play | None, slaps: Sequence[SlapObservation]) -> tuple[float, Outcome]:
        """Whoever slaps first takes that pile, and need not be the winner."""
        t, reason = last_card.t if last_card else self.transcript.last.t, self.win_reason(seat)
        if len(self.transcript.history.position.piles) == 1:
            return 1.0, Outcome(t, seat, reason=reason, no_cards=self.short_handed(seat))
        likelihood = max([priors.NO_SLAP, *(slap.odds for slap in slaps)])
        if (first := next((slap for slap in slaps if slap.odds > max(1, likelihood / 4)), None)) is None:
            return likelihood, Outcome(t, seat, reason=reason)
        return likelihood, Outcome(first.t, seat, True, reason, first.pile, likeliest(first.whose))

    def stalemate(self, now: float) -> Outcome | None:
        """The outcome if nobody can play and nobody has a spit card."""
        last, held = self.transcript.last.t, self.holdings
        if not held or (now < last + PETERED_OUT and not self.centre.gathered):
            return None
        sides, most = self.centre.sides_left(last + LAG), max(holding.spit for holding in held.values())
        if self.centre.gathered:
            gone = most <= MISSED_CARDS or sides == [False, False]
        else:
            gone = not most and True not in sides and self.counts_sure
        if not gone or self._stuck_since(last + PETERED_OUT / 2) == math.inf:
            return None
        winner = fewer_stock_cards(held)
        return Outcome(last, winner, reason="fewer_cards" if winner else "tie")

    def carried(self, outcome: Outcome | None) -> tuple[Mapping[Seat, int] | None, bool]:
        held, position, winner = self.holdings, self.transcript.history.position, outcome.player if outcome else None
        if not held:
            # Without counts, all that is known is who is likely to be ahead.
            return {seat: HALF_DECK + (-1 if seat == winner else 1) for seat in self.seats} if winner else None, False
        if len(position.piles) == 1 and winner in held:
            return share(held, position, next(seat for seat in held if seat != winner), 0), self.counts_sure
        if outcome and outcome.taken_by in held and outcome.pile is not None:
            return share(held, position, outcome.taken_by, outcome.pile), self.counts_sure
        by_rule = outcome is not None and outcome.reason == "fewer_cards"
        return share(held, position, winner or self.seats[0], smaller_pile(position)), by_rule and self.counts_sure

    def fouls(self, now: float) -> Drafts:
        false_stalls = {key: call for key, call in self._false_stalls.items() if now > call.t + LAG}
        sixth = {
            key: call for key, (call, until) in self._sixth_piles.items() if min(now, until) > call.t + SIXTH_PILE_STAYS
        }
        return false_stalls | sixth | self._wrong_piles

    @cached_property
    def missed(self) -> tuple[MissedChance, ...]:
        history, missed = self.transcript.history, []
        for play in history.standing():
            position, since = history.positions[play.ref - 1], play.t - IN_PLAIN_VIEW
            played = position.cards
            busy = {move.seat for move in history.moves if isinstance(move, Play) and since < move.t <= play.t}
            for under in position.piles[play.pile][-1:]:
                if under.card and under.t <= since and None not in busy and self.transcript.tops_sure(play.ref - 1):
                    missed += [
                        MissedChance(play.t, seat, top.face, under.card)
                        for seat in self.seats
                        for top in _clearly_read(self.centre.before(seat, since))
                        if seat not in busy and top.face and top.face not in played
                        if fits(top.face, under.card, self.house) and self.centre.tabletop.lies(top, play.t)
                    ][:1]
        return tuple(missed)

    def _stuck_since(self, t: float) -> float:
        """Since when no stock top has fitted or been face down, as things lay at `t`. Infinity if not stuck."""
        position, since = self.transcript.history.position, self.transcript.last.t
        played = position.cards
        for seat in self.seats:
            stock = self.centre.before(seat, t)
            tops = [top.reading.card for top in stock if top.reading and top.reading.confidence >= PROMPT_CONFIDENCE]
            # If a stock still shows a card that has been played, its measurements are out of date.
            if not 0 < len(tops) == len(stock) or any(top in played or self._fitted(top, position) for top in tops):
                return math.inf
            since = max(since, *(top.since for top in stock))
        return since if all(position.tops) else math.inf

    def _fitted(self, card: Card | None, position: Position) -> Card | None:
        return card and position.fitted_by(card, self.house)

    @cached_property
    def _false_stalls(self) -> Drafts:
        """A foul for each player who had a top that fitted as cards were flipped."""
        transcript, fouls = self.transcript, Drafts()
        for index in transcript.stalls:
            flip, position = transcript.history.moves[index], transcript.history.positions[index]
            notes = [transcript.note(move) for move in transcript.history.moves[index : index + len(position.piles)]]
            missed = max(note.missed for note in notes) > ACCUSE_BELOW * priors.FALSE_STALL
            if missed or not (notes[0].sure and transcript.tops_sure(index)):
                continue
            played = position.cards
            for seat in self.seats:
                for top in _clearly_read(self.centre.before(seat, flip.t - LAG)):
                    card = top.face
                    on = self._fitted(card, position)
                    if (
                        on
                        and card not in played
                        and not self._covered(on, index)
                        and top in self.centre.before(seat, flip.t + LAG / 2)
                    ):
                        call = Call(0, "foul", flip.t, 0, card=card, player=seat, on=on, reason="false_stall")
                        fouls[f"false_stall:{notes[0].key}:{seat}"] = call
        return fouls

    def _covered(self, top: Card, moves: int) -> bool:
        """Whether a card that fitted this top has left a stock unseen, and so may lie on that top."""
        history = self.transcript.history
        laid = next(pile[-1] for pile in history.positions[moves].piles if pile[-1].card == top)
        before, after = (
            {each.reading.card for seat in self.seats for each in self.centre.before(seat, t) if each.reading}
            for t in (laid.t, history.moves[moves].t)
        )
        played = {move.card for move in history.moves[:moves]}
        return any(card and fits(card, top, self.house) for card in before - after - played)

    @cached_property
    def _sixth_piles(self) -> dict[str, tuple[Call, float]]:
        """A foul for each time that a player had six piles, with the time at which the first of them went."""
        tabletop, fouls = self.centre.tabletop, {}
        began = next((move.t for move in self.transcript.history.moves if isinstance(move, Play)), math.inf)
        until = {number: gone.t for number, gone in tabletop.gone.items()}
        stocks: dict[Seat, list[Top]] = {seat: [] for seat in self.seats}
        rested = sorted(tabletop.tops.values(), key=lambda top: top.since)
        for card in rested:
            if (seat := self.centre.owner(card)) is None:
                continue
            stock = stocks[seat] = [top for top in (*stocks[seat], card) if until.get(top.id, math.inf) > card.since]
            # Six piles from the very start are more likely the spit pile, or something else on the table.
            if len(stock) > STOCK_PILES and began < card.since < self.transcript.last.t + PETERED_OUT:
                piles = len(_clearly_read(stock)) + any(_uncovered(top, rested) for top in stock)
                if piles > STOCK_PILES and not tabletop.troubles(card.since, card.since + SIXTH_PILE_STAYS):
                    call = Call(0, "foul", card.since, 0, player=seat, reason="sixth_pile")
                    fouls[f"sixth_pile:{tabletop.name(card.id)}"] = (
                        call,
                        min(until.get(top.id, math.inf) for top in stock),
                    )
        return fouls

    @cached_property
    def _wrong_piles(self) -> Drafts:
        """The fouls of a player who flips alone, and changes piles."""
        if not (self.dealt and self.counts_sure):
            return {}
        alone = [self.transcript.history.moves[index] for index in self.transcript.stalls]
        alone = alone[max(0, Holding.dealt(min(self.dealt.values())).spit - 1) :]
        spitter = max(self.dealt, key=self.dealt.__getitem__)
        # The first flip alone is not enough to go by: one miscounted spit card would make it the last of the pairs.
        return {
            f"wrong_pile:{self.transcript.note(flip).key}": Call(
                0, "foul", flip.t, 0, pile=flip.pile, player=spitter, reason="wrong_pile"
            )
            for index, flip in enumerate(alone)
            if index > 1
            and flip.pile not in {earlier.pile for earlier in alone[:index]}
            and self.centre.sides_left(flip.t - 2 * LAG).count(False) == 1
        }


def _uncovered(top: Top, rested: list[Top]) -> bool:
    """Whether this is a back on which a face has lain. Any other back is no stock pile, and may not even be a card."""
    faces = (card for card in rested if card.reading and card.since < top.since)
    return top.reading is None and any(abs(card.at - top.at) < SAME_PILE for card in faces)


def _clearly_read(stock: list[Top]) -> list[Top]:
    return [top for top in stock if top.reading and top.reading.confidence > SURELY_THEIRS]
