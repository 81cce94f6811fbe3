"""A game written as lines, told to a referee as a watcher would."""

import itertools

from tablecam.changes import Cleared, Landed, Lifted, Opened, Reading, Stocks, Tick, Touched
from tablecam.referee.calls import Correction
from tablecam.referee.referee import Referee
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat

TOP, BOTTOM, RIGHT = Seat.TOP, Seat.BOTTOM, Seat.RIGHT


def reading(text):
    """`7H`, `7H:.6/9H:.3`, or `-` for a card that could not be read."""
    guesses = [guess.partition(":") for guess in text.split("/") if guess != "-"]
    return Reading(tuple((Card.parse(code), float(chance or 1)) for code, _, chance in guesses))


class Table:
    def __init__(self, tops="KH 9S", fresh=True, **house):
        self.referee, self.lines, self.t, self._ids = Referee(HouseRules(**house)), [], 0.0, itertools.count()
        self.open(tops, fresh)

    def tell(self, change):
        lines = self.referee.judge(change)
        self.lines += lines
        return lines

    def wait(self, seconds):
        for _ in range(round(seconds * 20)):
            self.t = round(self.t + 0.05, 2)
            self.tell(Tick(self.t))

    def open(self, tops, fresh=True):
        seats = (BOTTOM, TOP, RIGHT, Seat.LEFT)[: self.referee.house.players]
        self.tell(Opened(self.t, tuple(map(reading, tops.split())), seats, fresh))

    def play(self, *plays, after=1.2, **seen):
        """Each is `seat card pile`, with a seat of `?` for nobody's."""
        for play in plays:
            seat, card, pile = play.split()
            self.wait(after)
            landed = Landed(
                next(self._ids), self.t, int(pile), reading(card), None if seat == "?" else Seat(seat), **seen
            )
            self.tell(landed)
        return landed

    def flip(self, cards, after=3.5, from_side=1.0):
        for pile, (seat, card) in enumerate(zip((BOTTOM, TOP), cards.split(), strict=True)):
            if card != ".":
                self.play(f"{seat} {card} {pile}", after=after, from_side=from_side)
                after = 0.1

    def shed(self, seat, count, pile=0):
        """Legal cards, up the ranks."""
        for _ in range(count):
            self.play(f"{seat} {Card(self.score.tops[pile].rank % 13 + 1).code} {pile}", after=0.6)

    def lift(self, pile, after=1.2):
        self.wait(after)
        self.tell(Lifted(self.t, pile, None))

    def slap(self, seat, pile=0, after=0.5):
        self.wait(after)
        self.tell(Touched(self.t, pile, seat))

    def gather(self, *takers, after=4):
        self.wait(after)
        for pile in range(len(self.score.tops)):
            self.tell(Cleared(self.t, pile, takers[pile] if takers else None))
        self.wait(8)

    def stock(self, seat, tops, face_down=0):
        self.tell(Stocks(self.t, seat, tuple(map(reading, tops.split())), face_down))

    def correct(self, action, call=None, t=None, card=None, **fields):
        card = card and Card.parse(card)
        return self.referee.correct(Correction(action, self.t if t is None else t, call and call.id, card, **fields))

    @property
    def score(self):
        return self.referee.score

    def calls(self, kind):
        return [call for call in self.referee.calls if call.type == kind]

    def said(self, kind):
        """Every line of this type that was ever given, withdrawn or not."""
        return [line for line in self.lines if line.type == kind]

    def verdicts(self):
        self.wait(1.7)
        return [" ".join(filter(None, (call.verdict, call.reason))) for call in self.calls("play")]

    def accused(self):
        return [line.player for line in self.lines if line.verdict == "illegal" or line.type == "foul"]

    def wins(self):
        return [(call.player, call.slap) for call in self.said("round_won")]
