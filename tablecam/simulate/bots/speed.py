"""Bots play a round of Speed."""

from dataclasses import dataclass
from itertools import cycle

from tablecam.rules.cards import DECK, JOKER, Card
from tablecam.rules.fit import fits
from tablecam.rules.house import HAND, halves
from tablecam.rules.seats import Seat
from tablecam.simulate.bots.race import Option, Race
from tablecam.simulate.bots.stage import Stage
from tablecam.simulate.script import HandMove, Spot, centre, side

MOST_STALLS = 80
"""A round with this many stalls is going nowhere: the cards that the players need are in each other's hands."""


class DeadlockError(Exception):
    """The deal can never be played out."""


@dataclass(frozen=True)
class _Holdout:
    """A player who could have played, and let the others flip."""

    seat: Seat
    card: Card


class SpeedRound(Race):
    def __init__(self, stage: Stage, number: int) -> None:
        super().__init__(stage, number, stage.house.piles)
        self._fans = {seat: Spot("fan", 0, seat) for seat in stage.seats}
        self._draws = {seat: Spot("draw", 0, seat) for seat in stage.seats}
        self._hoarder = self.rng.choice(stage.seats) if stage.chance(self.habits.last_joker) else None
        self._joker_shown = False
        self._out: HandMove | None = None

    def playable(self, seat: Seat) -> list[tuple[Spot, Card]]:
        fan = self._fans[seat]
        return (
            [(fan, card) for card in self.stage.cards[fan]] if self.left(seat) > 1 or not self._has_joker(seat) else []
        )

    def left(self, seat: Seat) -> int:
        return len(self.stage.cards[self._fans[seat]]) + len(self.stage.cards[self._draws[seat]])

    def _has_joker(self, seat: Seat) -> bool:
        return self.house.jokers and JOKER in self.stage.cards[self._fans[seat]]

    def may_foul(self, seat: Seat) -> bool:
        return super().may_foul(seat) and not self._has_joker(seat)

    def shed(self, option: Option, move: HandMove) -> None:
        if not self.left(option.seat):
            self._out = move
        elif self.stage.chance(0.25):
            self._draw(option.seat)

    def run_from(self, option: Option) -> list[Card]:
        run, top = [option.card], self.top(option.pile)
        step = (option.card.rank - top.rank) % 13
        if self.house.runs and step in (1, 12) and not top.is_joker and not option.card.is_joker:
            by_rank = {card.rank: card for card in self.stage.cards[option.source]}
            while card := by_rank.get((run[-1].rank + step - 1) % 13 + 1):
                run.append(card)
        return run

    def _draw(self, seat: Seat) -> None:
        fan = self._fans[seat]
        self.stage.shift("draw", seat, self._draws[seat], fan, HAND - len(self.stage.cards[fan]))

    def _choices(self, seat: Seat) -> list[Option]:
        """Jokers are saved for a tight spot, but shed in good time before the end."""
        options = self.options(seat)
        if not options and len(self.stage.cards[self._fans[seat]]) < HAND:
            self._draw(seat)
            options = self.options(seat)
        if not self._has_joker(seat):
            return options
        joker_first = self.left(seat) <= 2 * HAND and seat != self._hoarder
        return [option for option in options if option.card.is_joker == joker_first] or options

    def run(self) -> Seat:
        """Deal, play, and return the winner."""
        stage, stalls = self.stage, 0
        self._deal()
        turns = [(seat, centre(pile), pile) for pile, seat in zip(self.piles, cycle(stage.seats))]
        self.flip(turns, stage.quiet() + 1.8, opening=True)
        while not (self._out or self.forfeited_to):
            options = [option for seat in stage.seats for option in self._choices(seat)]
            if self._last_joker():
                continue
            holdout = self._holdout(options)
            if options and not holdout:
                self.take_turn(options)
                continue
            if (stalls := stalls + 1) > MOST_STALLS:
                raise DeadlockError
            self._stall()
            if holdout:
                proof = next(option for option in self.options(holdout.seat) if option.card == holdout.card)
                move = self.lay(proof, [proof.card], stage.quiet() + 0.8, 0.2, "legal")
                stage.call("foul", move.t, player=holdout.seat, reason="false_stall", card=holdout.card)
        return self._finish()

    def _deal(self) -> None:
        stage, house, dealer = self.stage, self.house, self.stage.seats[self.number % len(self.stage.seats)]
        away, start = Spot("away", 0, dealer), stage.quiet() + 2
        for spot in [spot for spot, cards in stage.cards.items() if cards and spot != away]:
            stage.gather(dealer, spot, start)
        pack = stage.cards[away] = list(DECK) * house.deck_count + [JOKER] * 2 * house.jokers
        stage.shuffle(dealer, self.habits.idle if self.number == 1 else 2)
        drawn = {seat: max(0, stage.deal.to_shed(seat) - HAND) for seat in stage.seats}
        seats = sorted(stage.seats, key=lambda seat: seat != self._hoarder)
        if self._hoarder and house.jokers:  # the lowest card of the first draw pile
            pack.remove(JOKER)
            pack.insert(len(pack) - drawn[self._hoarder] + 1, JOKER)
        for seat in seats:
            stage.shift("deal", dealer, away, self._draws[seat], drawn[seat])
            stage.shift("deal", dealer, away, self._fans[seat], stage.deal.to_shed(seat) - drawn[seat])
        for pile, count in enumerate(stage.deal.side_piles):
            stage.shift("deal", dealer, away, side(pile), count)
        for pile in self.piles:
            stage.shift("deal", dealer, away, centre(pile), 1)
        stage.filming = True

    def _last_joker(self) -> bool:
        """The hoarder tries to go out on the joker, once."""
        seat = self._hoarder
        if not seat or self._joker_shown or self.left(seat) > 1 or not self._has_joker(seat):
            return False
        self._joker_shown = True
        pile = self.rng.choice(self.piles)
        t = max(self.stage.last + 0.6, self.stage.free[centre(pile)])
        self.misplay(Option(seat, self._fans[seat], JOKER, pile), t, "last_joker")
        return True

    def _holdout(self, options: list[Option]) -> _Holdout | None:
        """A lone player with a play may sit on it, if the card will fit the next flip and so give them away."""
        stage = self.stage
        if not self.habits.false_stalls or self.house.on_foul == "forfeit" or len({o.seat for o in options}) != 1:
            return None
        seat, reserve = options[0].seat, stage.cards[side(0)]
        # With a draw pile left, only the first card after the flip proves anything, so there is just one foul.
        if self.left(seat) <= HAND or len(stage.cards[self._fans[seat]]) < HAND or not reserve:
            return None
        cards = [option.card for option in options if fits(option.card, reserve[-1], self.house)]
        return _Holdout(seat, cards[0]) if cards and stage.chance(self.habits.false_stalls) else None

    def _stall(self) -> None:
        stage, seats, last = self.stage, self.stage.seats, self.piles[-1]
        began, t = stage.last, self.flip_time()
        ends = [(seats[0], side(0), 0), (seats[1 % len(seats)], side(1), last)]
        flips = [flip for flip in ends if stage.cards[flip[1]]]
        if not flips:
            self._reshuffle(t)
            t, flips = stage.quiet() + 1.2, ends + [(seats[pile + 1], side(pile - 1), pile) for pile in range(1, last)]
        self.flip(flips, t)
        stage.call("stall", began, stage.last)

    def _reshuffle(self, t: float) -> None:
        stage, dealer = self.stage, self.rng.choice(self.stage.seats)
        away = Spot("away", 0, dealer)
        for pile in self.piles:
            stage.gather(dealer, centre(pile), t)
        stage.call("reshuffle", stage.moves[-1].grab)
        stage.shuffle(dealer, 1.5)
        for pile, count in enumerate(halves(len(stage.cards[away]))):
            stage.shift("deal", dealer, away, side(pile), count)

    def _finish(self) -> Seat:
        stage = self.stage
        if self._out is None:
            assert self.forfeited_to
            stage.call(
                "round_won", stage.last, round=self.number, player=self.forfeited_to, slap=False, reason="forfeit"
            )
            return self.forfeited_to
        winner, t = self._out.seat, self._out.release + self.rng.uniform(0.5, 0.8)
        if len(stage.seats) > 1 and stage.chance(self.habits.other_slaps):
            other = self.rng.choice([seat for seat in stage.seats if seat != winner])
            finishing = self.options(other) if self.left(other) == 1 else []
            landing = max(t, stage.soonest(other, self._fans[other]))
            if finishing and landing < self._out.t + 1.6:  # both go out, and the second slaps first
                t, winner = self.lay(finishing[0], [finishing[0].card], landing, 0.15, "legal").release, other
            else:
                t = max(t, min(stage.touch("slap", other, centre(0), t, 0.3).t, self._out.t + 2.2) + 0.4)
        elif stage.chance(self.habits.no_slap):
            stage.call("round_won", self._out.t, round=self.number, player=winner, slap=False)
            stage.touch("rest", winner, Spot("away", 0, winner), self._out.t + 2.5, 0)
            return winner
        slap = stage.touch("slap", winner, centre(self.piles[-1]), t, 0.5)
        stage.call("round_won", slap.t, round=self.number, player=winner, slap=True)
        return winner
