"""Bots play a round of Spit."""

from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.rules.spit import FULL_STOCK, STOCK_PILES
from tablecam.simulate.bots.race import Option, Race
from tablecam.simulate.bots.stage import Stage
from tablecam.simulate.script import HandMove, Spot, centre, side


def away(seat: Seat) -> Spot:
    return Spot("away", 0, seat)


class SpitRound(Race):
    """Starts and ends with each player's cards in front of them."""

    def __init__(self, stage: Stage, number: int) -> None:
        self._spitters = [seat for seat in stage.seats if len(stage.cards[away(seat)]) > FULL_STOCK]
        super().__init__(stage, number, len(self._spitters))
        self._spits = {seat: side(i) for i, seat in enumerate(stage.seats)}
        self._stocks = {seat: [Spot("stock", i, seat) for i in range(STOCK_PILES)] for seat in stage.seats}
        self._face_down: dict[Spot, int] = {}
        self._lone_pile = self.rng.choice(self.piles)
        self._out: HandMove | None = None

    def playable(self, seat: Seat) -> list[tuple[Spot, Card]]:
        return [(spot, cards[-1]) for spot in self._stocks[seat] if (cards := self.stage.cards[spot])]

    def left(self, seat: Seat) -> int:
        return sum(len(self.stage.cards[spot]) for spot in self._stocks[seat])

    def shed(self, option: Option, move: HandMove) -> None:
        if not self.left(option.seat):
            self._out = move
            return
        self._turn_up(option.seat, option.source)
        while self._uncover(option.seat):
            pass
        if self.house.on_foul == "call" and self.stage.chance(self.habits.sixth_piles):
            self._sixth_pile(option.seat)

    def _turn_up(self, seat: Seat, spot: Spot) -> None:
        if self._face_down[spot] == len(self.stage.cards[spot]) > 0:
            self._face_down[spot] -= 1
            self.stage.shift("turn", seat, spot, spot, 1)

    def _uncover(self, seat: Seat) -> bool:
        """Move a top that hides a face-down card to an empty place, or onto its own rank where that is allowed."""
        cards = self.stage.cards
        for source in self._stocks[seat]:
            if 0 < self._face_down[source] == len(cards[source]) - 1:
                for target in self._stocks[seat]:
                    stacks = self.house.stacking and cards[target] and cards[target][-1].rank == cards[source][-1].rank
                    if target != source and (stacks or not cards[target]):
                        self.stage.shift("shift", seat, source, target, 1)
                        self._turn_up(seat, source)
                        return True
        return False

    def _sixth_pile(self, seat: Seat) -> None:
        stage, stocks, sixth = self.stage, self._stocks[seat], Spot("stock", STOCK_PILES, seat)
        source = max(stocks, key=lambda spot: len(stage.cards[spot]))
        if all(stage.cards[spot] for spot in stocks) and len(stage.cards[source]) > 1:
            stage.shift("shift", seat, source, sixth, 1)
            laid = stage.moves[-1].t
            stage.call("foul", laid, player=seat, reason="sixth_pile")
            stage.shift("shift", seat, sixth, source, 1, laid + 3)

    def run(self) -> Seat | None:
        """Deal and play. Returns the winner of the whole game, if this round decides it."""
        stage = self.stage
        self._deal()
        spits = [(seat, self._spits[seat], pile) for pile, seat in enumerate(self._spitters)]
        self.flip(spits, stage.quiet() + 1.8, opening=True)
        while not self._out:
            options = [option for seat in stage.seats for option in self.options(seat)]
            flips = [flip for flip in spits if stage.cards[flip[1]]]
            overlooked = flips and len(options) == 1 and self.house.on_foul == "call"
            if options and not (overlooked and stage.chance(self.habits.false_stalls)):
                self.take_turn(options)
            elif flips:
                began = stage.last
                self.flip(flips if len(flips) > 1 else [(*flips[0][:2], self._lone_pile)], self.flip_time())
                stage.call("stall", began, stage.last)
                for option in options:
                    stage.call("foul", stage.last, player=option.seat, reason="false_stall", card=option.card)
            else:
                self._peter_out()
                return None
        return self._finish(self._out)

    def _deal(self) -> None:
        stage = self.stage
        for seat in stage.seats:
            stage.shuffle(seat, self.habits.idle if self.number == 1 else 1.5)
            dealt = min(FULL_STOCK, len(stage.cards[away(seat)]))
            # Dealt row by row, so a short hand still starts as many piles as it can.
            places = [place for row in range(STOCK_PILES) for place in range(row, STOCK_PILES)][:dealt]
            for spot in self._stocks[seat]:
                self._face_down[spot] = places.count(spot.place)
                stage.shift("deal", seat, away(seat), spot, self._face_down[spot])
            stage.shift("deal", seat, away(seat), self._spits[seat], len(stage.cards[away(seat)]))
            for spot in self._stocks[seat]:
                self._turn_up(seat, spot)
        stage.filming = True

    def _other(self, seat: Seat) -> Seat:
        return self.stage.seats[1 - self.stage.seats.index(seat)]

    def _smaller(self) -> int:
        return min(self.piles, key=lambda pile: len(self.stage.cards[centre(pile)]))

    def _peter_out(self) -> None:
        """Nobody can play, and nobody has a spit card."""
        stage = self.stage
        ahead, behind = sorted(stage.seats, key=self.left)
        winner, reason = (ahead, None) if self.left(ahead) < self.left(behind) else (None, "tie")
        stage.call("round_won", stage.last, round=self.number, player=winner, slap=False, reason=reason)
        self._share(ahead if len(self.piles) > 1 else behind, self._smaller(), stage.quiet() + 4)

    def _finish(self, out: HandMove) -> Seat | None:
        stage, other = self.stage, self._other(out.seat)
        if len(self.piles) == 1:
            stage.call("round_won", out.t, round=self.number, player=out.seat, slap=False)
            if not stage.cards[self._spits[out.seat]]:
                return out.seat
            self._share(other, 0, stage.quiet() + 4)
            return None
        slapper, pile = other if stage.chance(self.habits.other_slaps) else out.seat, self._smaller()
        slap = stage.touch("slap", slapper, centre(pile), out.release + self.rng.uniform(0.5, 0.9), 0.7)
        stage.touch("slap", self._other(slapper), centre(1 - pile), slap.t + self.rng.uniform(0.3, 0.5), 0.4)
        stage.call("round_won", slap.t, round=self.number, player=out.seat, slap=True, pile=pile, taken_by=slapper)
        self._share(slapper, pile, stage.quiet() + 1.5)
        return None

    def _share(self, taker: Seat, pile: int, t: float) -> None:
        """One player takes this pile, the other any other, and each picks up what they have left."""
        for other_pile in self.piles:
            self.stage.gather(taker if other_pile == pile else self._other(taker), centre(other_pile), t)
        for seat in self.stage.seats:
            for spot in [*self._stocks[seat], self._spits[seat]]:
                self.stage.gather(seat, spot, t)
