"""A game written as lines, and told to a referee as a watcher would measure it."""

from tablecam.calls.schema import Correction
from tablecam.measurements import TOWARDS, Framing, Reach, Reading, Slap, Tick
from tablecam.referee.referee import Referee
from tablecam.rules.cards import Card
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.simulate.perfect import HAND_SPEED, PITCH, PLAINLY, STRONG, MeasurementSource

TOP, BOTTOM, RIGHT, LEFT = Seat.TOP, Seat.BOTTOM, Seat.RIGHT, Seat.LEFT
BACK = None


def reading(text):
    """`7H`, `7H:.6/9H:.3`, or `-` for a card that could not be read."""
    guesses = [guess.partition(":") for guess in text.split("/") if guess != "-"]
    return Reading(tuple((Card.parse(code), float(chance or 1)) for code, _, chance in guesses))


class Table:
    def __init__(self, tops="KH 9S", fresh=True, find_out=(), sides=True, **house):
        """The round is `fresh` if its deal was seen. With no `tops`, no centre card is laid yet."""
        self.referee, self.lines, self.t = Referee(HouseRules(**house), find_out), [], 0.0
        self._width = max(2, len(tops.split()))
        self.film(since=-2.0 * fresh, sides=sides)
        if tops:
            self.open(tops, dealt=fresh and house.get("game") != "spit")

    def film(self, since=None, sides=True):
        """A camera starts, or another takes over."""
        since = self.t if since is None else since
        self._piles, self._unseen, self._teller = {}, {}, MeasurementSource()
        self.tell(Framing(since))
        for end in (0, 1) if sides else ():
            self.show(self.side(end), BACK, since)

    def centre(self, pile):
        return complex(PITCH * (pile - (self._width - 1) / 2))

    def side(self, end):
        return self.centre(self._width if end else -1)

    def tell(self, *measurements):
        lines = [line for each in (*measurements, Tick(self.t)) for line in self.referee.judge(each)]
        self.lines += lines
        return lines

    def wait(self, seconds):
        for _ in range(round(seconds * 20)):
            self.t = round(self.t + 0.05, 2)
            self.tell()

    def finish(self):
        lines = self.referee.finish(self.t)
        self.lines += lines
        return lines

    def show(self, at, face, since=None):
        """The search of the table finds a new top at that place."""
        self.tell(*self._teller.top(at, self.t if since is None else since, face and reading(face)))

    def land(self, at, face, t=None, **seen):
        """The pile network tells of a new top at that place, and the fields of its event."""
        seen = {"flipped": -PLAINLY, "unwatched": 0.5, "unseen": self._unseen.pop(at, 0)} | seen
        told = self._teller.event(at, self.t if t is None else t, reading(face), **seen)
        self.tell(*told)
        return told[0]

    def clear(self, at):
        followed = at in map(self.centre, self._piles)
        self.tell(*(self._teller.event(at, self.t, None) if followed else ()), *self._teller.bare(at, self.t))

    def open(self, tops, dealt=True):
        """The centre cards are `dealt` face down first, as they are not after a reshuffle."""
        for pile in range(len(tops.split())) if dealt else ():
            self.show(self.centre(pile), BACK, self.t - 2)
        for pile, top in enumerate(tops.split()):
            self._piles[pile] = [top]
            self.show(self.centre(pile), top)

    def play(self, *plays, after=1.2, sure=STRONG, speed=HAND_SPEED, **seen):
        """Each is `seat card pile`, with a seat of `?` for nobody's. `sure` is the strength of the card's bearing."""
        for play in plays:
            seat, card, pile = play.split()
            self.wait(after)
            self._piles[int(pile)].append(card)
            event = self.land(self.centre(int(pile)), card, bearing=sure * TOWARDS.get(seat, 0), speed=speed, **seen)
        return event

    def flip(self, cards, after=3.5, flipped=PLAINLY):
        for pile, (seat, card) in enumerate(zip((BOTTOM, TOP), cards.split(), strict=True)):
            if card != ".":
                self.play(f"{seat} {card} {pile}", after=after, flipped=flipped)
                after = 0.1

    def shed(self, seat, count, pile=0, after=0.6):
        """Legal cards, up the ranks."""
        for _ in range(count):
            self.play(f"{seat} {Card(self.score.tops[pile].rank % 13 + 1).code} {pile}", after=after)

    def lift(self, pile, after=1.2):
        self.wait(after)
        self._piles[pile].pop()
        self.land(self.centre(pile), self._piles[pile][-1], laid=0, taken=1)

    def slap(self, seat, pile=0, after=0.5, chance=0.9, sure=STRONG):
        self.wait(after)
        self.tell(Slap(next(self._teller.ids), self.centre(pile), self.t, chance, sure * TOWARDS[seat]))

    def reach(self, pile=0, after=0.5, seconds=0.05):
        """A hand hides the pile, so that a card may come with no event."""
        self.wait(after)
        self.tell(Reach(self.t, True))
        self.wait(seconds)
        self.tell(Reach(self.t, False))
        self._unseen[self.centre(pile)] = 0.3

    def gather(self, after=4):
        self.wait(after)
        for pile in self._piles:
            self.clear(self.centre(pile))
        self._piles = {}
        self.wait(8)

    def stock(self, seat, tops, face_down=0):
        faces = tops.split() + [BACK] * face_down
        for place in range(6):
            at = PITCH * (1.3 * TOWARDS[seat] + 0.8 * (place - 2))
            if place >= len(faces):
                self.clear(at)
            elif at not in self._teller.tops or self._teller.tops[at].reading != (
                faces[place] and reading(faces[place])
            ):
                self.show(at, faces[place])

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

    def win(self, seat):
        self.shed(seat, self.score.cards_left[seat])
        self.slap(seat)
        self.wait(1)
