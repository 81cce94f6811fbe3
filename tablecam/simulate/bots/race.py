"""What Speed and Spit share: bots racing for the centre piles, with their slips and fouls."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from tablecam.rules.cards import Card
from tablecam.rules.fit import fits
from tablecam.rules.seats import Seat
from tablecam.simulate.bots.stage import Stage
from tablecam.simulate.script import HandMove, Spot, centre

THINKING = (0.15, 0.8)
"""Seconds from a new top card to reaching for one's own, at a pace of 1."""
LONG_THINKING = (1.5, 5.0)
DITHERING = 0.4
"""The chance that a poised card holds up the game. The others wait only while play goes on without them."""
FINGERS_STAY = (0.1, 0.2, 1.4)
"""The least, commonest and most seconds for which fingers stay on a card."""
STALL_SECONDS = (3.2, 4.4)
"""Seconds from the last card to the flip."""
UNBRIDGEABLE = 6
"""No run from a hand of five spans this many ranks."""


@dataclass(frozen=True, slots=True)
class Option:
    seat: Seat
    source: Spot
    card: Card
    pile: int


class Race(ABC):
    """One round."""

    def __init__(self, stage: Stage, number: int, piles: int) -> None:
        self.stage, self.number, self.piles = stage, number, range(piles)
        self.rng, self.habits, self.house = stage.rng, stage.habits, stage.house
        self.forfeited_to: Seat | None = None
        self._landed = [0.0] * piles
        self._now = 0.0

    @abstractmethod
    def playable(self, seat: Seat) -> list[tuple[Spot, Card]]:
        """The cards that this player could lay now."""

    @abstractmethod
    def left(self, seat: Seat) -> int:
        """How many cards this player has yet to shed."""

    @abstractmethod
    def shed(self, option: Option, move: HandMove) -> None:
        """A card has left its player for good."""

    def top(self, pile: int) -> Card:
        return self.stage.cards[centre(pile)][-1]

    def options(self, seat: Seat) -> list[Option]:
        tops = [self.top(pile) for pile in self.piles]
        return [
            Option(seat, source, card, pile)
            for source, card in self.playable(seat)
            for pile, top in enumerate(tops)
            if fits(card, top, self.house)
        ]

    def may_foul(self, seat: Seat) -> bool:
        return self.left(seat) > 3

    def run_from(self, option: Option) -> list[Card]:
        return [option.card]

    def take_turn(self, options: list[Option]) -> None:
        """The quickest player lays one of these cards, or slips up."""
        stage = self.stage
        self.rng.shuffle(options)
        thinking = {seat: self.rng.uniform(*THINKING) / stage.wits[seat] for seat in stage.seats}
        t, index = min((self._arrival(option, thinking[option.seat]), i) for i, option in enumerate(options))
        option = options[index]
        if stage.chance(self.habits.long_thinks):
            t += self.rng.uniform(*LONG_THINKING)
        if stage.chance(self.habits.hovers):
            stage.hover(option.seat, option.source, centre(self.rng.choice(self.piles)), option.card, t)
        elif not (self.may_foul(option.seat) and stage.chance(self.habits.fouls) and self._foul(option, t)):
            self.play(option, t)

    def _arrival(self, option: Option, thinking: float) -> float:
        stage = self.stage
        noticed = self._landed[option.pile] + thinking + stage.reach + stage.carry
        t = max(noticed, stage.soonest(option.seat, option.source), stage.free[centre(option.pile)], self._now + 0.02)
        return t + thinking * 0.1

    def play(self, option: Option, t: float) -> None:
        stage, cards = self.stage, self.run_from(option)
        last = self.left(option.seat) == len(cards)
        if last:  # let any card that is going back do so before the round ends
            t = max(t, stage.last + 0.1)
        poise = stage.poise()
        if poise and stage.chance(DITHERING):
            t = max(t, stage.soonest(option.seat, option.source) + poise)
        rival = None if last or len(cards) > 1 else self._rival(option)
        gap = self.rng.uniform(0.03, 0.1) if stage.chance(self.habits.dead_heats) else self.rng.uniform(0.4, 0.8)
        if rival and stage.soonest(rival.seat, rival.source) > t + gap:
            rival = None
        resting = not rival and not last and stage.chance(self.habits.rests)
        hold = 0.1 if rival else self._fingers_stay() + resting * self.rng.uniform(1.5, 3)
        move = self.lay(option, cards, t, hold, "legal", poise=poise)
        self.shed(option, move)
        if rival:
            self.misplay(rival, move.t + gap, "beaten")
        elif not last and stage.chance(self.habits.straightens):
            spot = centre(option.pile)
            stage.touch("straighten", option.seat, spot, stage.free[spot] + 0.2, 0.5)

    def _fingers_stay(self) -> float:
        least, commonest, most = FINGERS_STAY
        return min(most, least + self.rng.expovariate(self.habits.pace / commonest))

    def lay(
        self,
        option: Option,
        cards: list[Card],
        t: float,
        hold: float,
        verdict: str,
        reason: str | None = None,
        poise: float = 0.0,
    ) -> HandMove:
        on = self.top(option.pile)
        move = self.stage.move("play", option.seat, option.source, centre(option.pile), cards, t, hold, poise)
        for card in cards:
            self.stage.call(
                "play", move.t, card=card, pile=option.pile, player=option.seat, on=on, verdict=verdict, reason=reason
            )
            on = card
        self._now = self._landed[option.pile] = move.t
        return move

    def _rival(self, winner: Option) -> Option | None:
        """Another player's card that fits the pile now, and will not once the winner's is down."""
        if not self.stage.chance(self.habits.races):
            return None
        for seat in self.stage.seats:
            if seat != winner.seat and self.may_foul(seat):
                for option in self.options(seat):
                    if option.pile == winner.pile and not fits(option.card, winner.card, self.house):
                        return option
        return None

    def _foul(self, meant: Option, t: float) -> bool:
        """Lay a card that no lost race and no run can explain, if the player has one."""
        recent = self.stage.cards[centre(meant.pile)][-3:]
        for source, card in self.playable(meant.seat):
            gap = (card.rank - recent[-1].rank) % 13
            bridged = self.house.runs and min(gap, 13 - gap) < UNBRIDGEABLE
            if not bridged and not any(fits(card, top, self.house) for top in recent):
                self.misplay(Option(meant.seat, source, card, meant.pile), t)
                return True
        return False

    def misplay(self, option: Option, t: float, reason: str | None = None) -> None:
        stage, spot = self.stage, centre(option.pile)
        move = self.lay(option, [option.card], t, min(0.5, self._fingers_stay()), "illegal", reason)
        stands = self.left(option.seat) > 0 and stage.chance(self.habits.left_standing)
        if stands and (reason == "beaten" or self.house.on_foul != "forfeit"):
            self.shed(option, move)
        elif not (stands and self._forfeit(option)):
            lifted = max(move.release + self.rng.uniform(0.8, 1.4), stage.free[spot])
            back = stage.move("take_back", option.seat, spot, option.source, [option.card], lifted + stage.carry)
            stage.call("take_back", back.grab, card=option.card, pile=option.pile, player=option.seat)
            self._landed[option.pile] = back.grab
            stage.free[spot] = back.t + 0.3

    def _forfeit(self, foul: Option) -> bool:
        """The opponent plays on over the foul, which loses the round. Among more players, the rules name no winner."""
        if self.house.game != "speed" or len(self.stage.seats) != 2:
            return False
        other = next(seat for seat in self.stage.seats if seat != foul.seat)
        for option in self.options(other):
            if option.pile == foul.pile and self.may_foul(other):
                self.lay(option, [option.card], max(self.stage.last, self._arrival(option, 0.5)) + 0.1, 0.2, "legal")
                self.forfeited_to = other
                return True
        return False

    def flip(self, flips: list[tuple[Seat, Spot, int]], t: float, opening: bool = False) -> None:
        """Each player turns a card from a place onto a pile, all at about `t`."""
        moves = []
        for seat, source, pile in flips:
            cards, late = self.stage.cards[source][-1:], self.rng.uniform(0, 0.2)
            moves.append(
                self.stage.move("open" if opening else "flip", seat, source, centre(pile), cards, t + late, 0.15)
            )
            if not opening:
                self.stage.call("flip", moves[-1].t, card=cards[0], pile=pile)
        self._now = max(move.t for move in moves)
        self._landed = [self._now] * len(self.piles)
        if opening:
            self.stage.call(
                "round_start",
                self._now,
                round=self.number,
                tops=tuple(map(self.top, self.piles)),
                cards_left=self.stage.deal.handicaps,
            )

    def flip_time(self) -> float:
        return max(self.stage.last + self.rng.uniform(*STALL_SECONDS), self.stage.quiet() + 2.5)
