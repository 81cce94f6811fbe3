"""One laying-out of the centre piles, from their first cards until they are gathered: where they are, who sits at
them, and what has come to them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from tablecam.measurements import LYING, Shown, Trouble, Visit, dot, unit
from tablecam.referee import layout as layouts
from tablecam.referee import weights
from tablecam.referee.landings import Landing, Touch
from tablecam.referee.layout import OFF_THE_ROW, SPRAWL, STOCK_ROW, Layout, nearest
from tablecam.referee.seating import Seating, likeliest
from tablecam.referee.tabletop import SAME_PILE, Tabletop
from tablecam.referee.whose import AT_ONCE, whose
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat

SCATTER = 2.6
"""Centimetres by which a card typically misses the middle of its pile."""
DRIFT = 0.25
"""How far each card that comes to rest draws the middle of its pile after it."""
ALREADY_THERE = 0.6
"""Cards that are face up within so many seconds of the first picture were in play before it."""
BRINGING = (-0.12, 0.12)
"""Seconds around a landing in which the hand that brought the card is at the pile."""
FETCHING = (-1.2, -0.1)
"""The same for a hand at the side pile from which the card is flipped."""
GATHERING = 3.0
"""Seconds that it takes to gather all the centre piles."""
LATELY, NEARBY = 16, 6
"""Cards."""
LINGERS = 0.3
"""Seconds from a last card to the quickest slap."""
ALONE_THERE = 1.7
"""A hand that brings no card is mostly alone at the pile, so its bearing is worth this much more."""
GLIMPSE = 0.1
"""A card with no more `resting` than this is mostly an old one that shows between the fingers."""
INSTANT = 0.01
BEARS_ON = 2.0
"""Seconds around a landing in which a hand can have had to do with it."""


class Spread:
    def __init__(self, tabletop: Tabletop, games: Sequence[HouseRules], reshuffled: Layout | None = None) -> None:
        """Give the row that may have been `reshuffled`, if it need not start again with a card on every pile."""
        self.tabletop, self._games, self._reshuffled = tabletop, games, reshuffled
        self.layout: Layout | None = None
        self.deal: Layout | None = None
        """A row that lies face down, waiting to be turned."""
        self.seating = Seating({})
        self.landings: list[Landing] = []
        self.touches: list[Touch] = []
        self.reaching = False
        self.withdrew = -math.inf
        """Whether a hand is at the centre piles, and when the last one left."""
        self.gathered: dict[int, float] = {}
        """When each centre pile that is gone was taken."""
        self._places: dict[int, tuple[complex, ...]] = {}
        """Where the piles lay as each card came."""
        self._shown: list[tuple[int, Shown]] = []
        """The faces that showed at the centre, each with its pile."""
        self._dealt_at: float | None = None
        self._side_piles: list[list[Shown] | None] = [None, None]
        """The backs that have shown where each side pile lies."""
        self._owned: list[tuple[Seat, Shown]] | None = None
        self._waiting = 0

    @property
    def over(self) -> bool:
        piles = len({pile for pile, _ in self._shown} if self._reshuffled else self.piles)
        return self.layout is not None and (0 < len(self.gathered) >= piles or self.deal is not None)

    @property
    def dealt(self) -> bool:
        """The centre cards were seen face down, as they never are after a reshuffle."""
        return self._dealt_at is not None

    @property
    def fresh(self) -> bool:
        """The piles were seen to start, so the players' cards can be counted."""
        return self.dealt or all(each.t > self.tabletop.framing.began + ALREADY_THERE for each in self.landings[:1])

    @property
    def piles(self) -> tuple[complex, ...]:
        """Where the centre piles lie now."""
        return next(reversed(self._places.values()), self.layout.piles if self.layout else ())

    @property
    def played(self) -> list[Landing]:
        """The landings, but for one pile being put on another as they are gathered."""
        if not self.gathered:
            return self.landings
        first = max(min(self.gathered.values()), max(self.gathered.values()) - GATHERING)
        later = [] if self.over else [replace(each, blind=True) for each in self.landings if each.t >= first]
        return [each for each in self.landings if each.t < first] + later

    def update(self, now: float) -> None:
        """Take in the new measurements."""
        tabletop, before = self.tabletop, (self.layout, self.seating)
        waiting = 0 if self.layout else layouts.waiting(tabletop, now)
        if tabletop.rearranged or waiting != self._waiting:
            self._arrange(now)
        self._waiting = waiting
        start = tabletop.changed_from - AT_ONCE if (self.layout, self.seating) == before else -math.inf
        if self.layout and start < math.inf:
            self._gather_evidence(self.layout, start)
        tabletop.changed_from, tabletop.rearranged = math.inf, False

    def sides_left(self, t: float) -> list[bool | None]:
        """Whether each side pile lay there at that time. None for one that was never in view."""
        lies = self.tabletop.lies
        return [None if backs is None else any(lies(card, t) for card in backs) for backs in self._side_piles]

    def before(self, seat: Seat, t: float) -> list[Shown]:
        """The piles that lay before a player at that time: their draw pile, or their stock."""
        if self._owned is None:
            self._owned = [(owner, card) for card in self.tabletop.rested() if (owner := self.owner(card))]
        return [card for owner, card in self._owned if owner == seat and self.tabletop.lies(card, t)]

    def owner(self, card: Shown) -> Seat | None:
        if self.layout is None or not STOCK_ROW[0] < abs(self.layout.offset(card.at).imag) < STOCK_ROW[1]:
            return None
        beside = any(side is not None and abs(card.at - side) < SAME_PILE for side in self.layout.sides)
        return None if beside else self.seating.nearest(card.at)

    def _arrange(self, now: float) -> None:
        tabletop, self._owned = self.tabletop, None
        if tabletop.rearranged:
            self.deal = layouts.dealt(tabletop, self._games)
        held = self.layout or (self._reshuffled and layouts.restarted(tabletop, self._reshuffled))
        if (found := layouts.find(tabletop, self._games, now, held)) is None:
            return
        if found is not self.layout:
            self.layout, self._dealt_at = found, layouts.turned_up(tabletop, found)
        if self.deal and any(card.reading and found.pile_at(card.at) is not None for card in tabletop.lying()):
            newest = max(card.since for card in tabletop.lying() if self.deal.pile_at(card.at) is not None)
            if not self.landings or newest < self.landings[-1].t:
                self.deal = None  # face-down piles that happen to lie in a row, while play goes on
        backs = [card for card in tabletop.cards.values() if card.reading is None]
        self._side_piles = [
            None if side is None else [card for card in backs if abs(card.at - side) < SAME_PILE]
            for side in found.sides
        ]
        backs = [card for card in backs if tabletop.lies(card)]
        played = [card for card in tabletop.rested() if card.reading and _among(found.piles, card.at)]
        self.seating = Seating.found(found, tabletop.framing, played[len(found.piles) :], backs)

    def _gather_evidence(self, layout: Layout, start: float) -> None:
        """Work out again all that came from `start` on."""
        # Cards that showed here before the centre cards were dealt are no part of the game.
        tabletop, opening = self.tabletop, -math.inf if self._dealt_at is None else self._dealt_at
        kept = sum(each.t < start for each in self.landings)
        shown = self._shown = self._follow_piles(layout, max(start, opening), self._shown[:kept])
        previous = {pile: card.since for pile, card in shown[:kept] if card.resting > 0.5}
        since = min(previous.values(), default=-math.inf) - 2 * BEARS_ON
        piles, lately = self.piles, (visit for visit in tabletop.visits.values() if (visit.until or math.inf) > since)
        visits = [(pile, visit) for visit in lately if (pile := nearest(piles, visit.at)) is not None]
        self.landings[kept:] = [self._landing(shown[: index + 1], visits) for index in range(kept, len(shown))]
        recent = self.landings[-1].t - 2 * BEARS_ON if self.landings else opening
        self.touches = [
            self._touch(pile, visit) for pile, visit in visits if visit.since > recent and self._empty(pile, visit)
        ]
        self.touches += self._lingering(visits)
        self.reaching = any(visit.until is None for _, visit in visits)
        self.withdrew = max((visit.until for _, visit in visits if visit.until is not None), default=-math.inf)
        self._find_gathered(shown)

    def _lingering(self, visits: list[tuple[int, Visit]]) -> list[Touch]:
        """A winner's hand can go from the last card to the slap without leaving the piles, unless it comes back."""
        last = next((each for each in reversed(self.landings) if each.resting > 0.5), None)
        if last is None:
            return []
        lingers = LINGERS * last.slow
        again = {likeliest(touch.whose) for touch in self.touches if touch.t > last.t and touch.chance > 0.5}
        touches = [
            replace(self._touch(pile, visit), t=last.t + lingers, chance=visit.touching * weights.SLAP_IN_ONE)
            for pile, visit in visits
            if visit.since < last.t + BRINGING[1] and visit.until and visit.until > last.t + 2 * lingers
        ]
        return [touch for touch in touches if likeliest(touch.whose) not in again]

    def _follow_piles(self, layout: Layout, start: float, shown: list[tuple[int, Shown]]) -> list[tuple[int, Shown]]:
        """Add the cards from `start` on. Piles wander, so each is looked for where its latest cards lay."""
        self._places = {card.track: self._places[card.track] for _, card in shown}
        places = _drifted(self._places[shown[-1][1].track], *shown[-1]) if shown else layout.piles
        faces = [card for card in self.tabletop.cards.values() if card.since >= start and card.reading]
        for card in sorted(faces, key=lambda card: card.since):
            in_a_stock = layout.house.game == "spit" and abs(layout.offset(card.at).imag) > STOCK_ROW[0]
            if (pile := nearest(places, card.at, SPRAWL)) is not None and not in_a_stock:
                shown.append((pile, card))
                self._places[card.track], places = places, _drifted(places, pile, card)
        return shown

    def _find_gathered(self, shown: list[tuple[int, Shown]]) -> None:
        tops = {pile: card for pile, card in shown if card.resting >= LYING}
        backs = [card for card in self.tabletop.lying() if card.reading is None]
        self.gathered = {
            pile: gone.t
            for pile, top in tops.items()
            if (gone := self.tabletop.gone.get(top.track))
            and (gone.bare or any(abs(card.at - top.at) < SAME_PILE and card.since > top.since for card in backs))
        }

    def _empty(self, pile: int, visit: Visit) -> bool:
        """Whether this hand brought no card. After an idle one, the top that shows again is none."""
        cards = [card for there, card in self._shown[-LATELY:] if there == pile]
        top = next((card.face for card in reversed(cards) if card.since < visit.since and card.resting > 0.5), None)
        brought = [card for card in cards if _brings(visit, card.since)]
        if visit.idle:
            return all(
                card.face in (top, None)
                for card in brought
                if card.since < visit.since + LINGERS and card.resting > GLIMPSE
            )
        return all(card.resting <= 0.5 for card in brought)

    def _touch(self, pile: int, visit: Visit) -> Touch:
        return Touch(visit.since, pile, self.seating.whose(visit.at, ALONE_THERE * visit.bearing), visit.touching)

    def _landing(self, shown: list[tuple[int, Shown]], visits: list[tuple[int, Visit]]) -> Landing:
        """The last of these cards."""
        pile, card = shown[-1]
        assert card.reading is not None
        t, tabletop = card.since, self.tabletop
        misses = [abs(card.at - place) for place in self._places[card.track]]
        likelihoods = [math.exp((misses[pile] ** 2 - miss**2) / (2 * SCATTER**2)) for miss in misses]
        piles = sorted(
            ((each, odds) for each, odds in enumerate(likelihoods) if odds > 0.05), key=lambda pair: -pair[1]
        )
        earlier = [each for there, each in shown[:-1] if there == pile]
        previous = next((each.since for each in reversed(earlier) if each.resting > 0.5), t)
        here = [
            visit
            for there, visit in visits
            if there == pile and visit.since < t + BEARS_ON and (visit.until or t) > previous - BEARS_ON
        ]
        speeds = [each.speed for _, each in shown[-LATELY:] if each.speed and (each.resting > 0.5 or each is card)][-3:]
        # Many a card is laid gently, so the quickest of them shows the pace.
        slow = weights.slowness(max(speeds)) if speeds and len(shown) > len(misses) else 1.0
        laid = card.resting * weights.off_the_pile(misses[pile])
        owner = self._stock_owner(card)
        hands = [visit for visit in here if _brings(visit, t)]
        others = [each for _, each in self._shown[max(0, len(shown) - NEARBY) : len(shown) + NEARBY]]
        return Landing(
            f"card:{tabletop.name(card)}",
            t,
            tuple(piles),
            card.reading,
            whose(card, tabletop, self.seating, hands, others, owner),
            laid / (laid + 1 - card.resting),
            follows=earlier[-1].since if earlier and earlier[-1].face != card.face else 0.0,
            from_side=self._from_side(pile, previous, t, slow)
            * (weights.FLIP_OF_A_STOCK_CARD if owner else self._came_along(card) * weights.turned(card.turned)),
            partnered=len(misses) > 1 and False not in self.sides_left(t + FETCHING[0] * slow),
            unseen=self._unseen(pile, card, previous, here, slow),
            blind=tabletop.blind(previous, t),
            poor=Trouble.POOR in tabletop.troubles(previous, t),
            slow=slow,
            carried=bool(card.bearing or card.speed),
            timed=bool(speeds),
        )

    def _stock_owner(self, card: Shown) -> Seat | None:
        """The one player in whose stock this very card has just been lying."""
        face = card.face
        if not (face and face.suit and self.layout and self.layout.house.game == "spit"):
            return None
        owners = {
            self.owner(each)
            for each in self.tabletop.cards.values()
            if each.since < card.since and each.resting >= LYING and each.face == face
        } - {None}
        return owners.pop() if len(owners) == 1 else None

    def _came_along(self, card: Shown) -> float:
        """The likelihood ratio for a flip, by the way in which the card came."""
        assert self.layout
        sides = [side for side in self.layout.sides if side is not None]
        side = min(sides, key=lambda side: abs(side - card.at), default=card.at)
        from_a_chair = max(dot(card.bearing, unit(chair - card.at)) for chair in self.seating.chairs.values())
        return weights.came_along(dot(card.bearing, unit(side - card.at)) - from_a_chair / 2, from_a_chair)

    def _from_side(self, pile: int, previous: float, t: float, slow: float) -> float:
        assert self.layout
        ends = {0: [0], len(self.layout.piles) - 1: [1]}.get(pile, [0, 1]) if len(self.layout.piles) > 1 else [0, 1]
        there = self.sides_left(t + FETCHING[0] * slow)
        # Where there is one centre pile, only one player has cards to flip.
        if (all if len(self.layout.piles) == 1 else any)(there[end] is None for end in ends):
            return 1.0
        ends = [end for end in ends if there[end]] or [end for end in (0, 1) if there[end]]
        sides = [side for end in ends if (side := self.layout.sides[end]) is not None]
        touching = [
            visit.touching
            for visit in self.tabletop.visits.values()
            if previous + FETCHING[1] < visit.since < t + FETCHING[1]
            and (visit.until or t) > t + FETCHING[0] * slow
            and any(abs(visit.at - side) < OFF_THE_ROW for side in sides)
        ]
        return weights.from_side(max(touching, default=0))

    def _unseen(self, pile: int, card: Shown, previous: float, visits: list[Visit], slow: float) -> Touch:
        t = card.since
        hidden = min(card.unwatched, t - previous)
        nobody = self.seating.whose(card.at, 0j)
        chances = [Touch(t - hidden / 2, pile, nobody, weights.unseen_in(hidden / slow))]
        # Each of the two cards accounts for one visit: the one that began nearest to it.
        spare = [visit for visit in visits if not visit.idle]
        for landed in (previous, t):
            if bringers := [visit for visit in spare if _brings(visit, landed)]:
                bringer = min(bringers, key=lambda visit: abs(visit.since - BRINGING[0] - landed))
                spare = [visit for visit in spare if not _one_hand(visit, bringer)]
        for visit in spare:
            if previous + 2 * BRINGING[0] < visit.since < t:
                when = min(max(visit.since + BRINGING[1], previous + INSTANT), t - INSTANT)
                chance = visit.touching * weights.SPARE_VISIT * self._free(pile, visit)
                chances.append(replace(self._touch(pile, visit), t=when, chance=chance))
        return max(chances, key=lambda touch: touch.chance)

    def _free(self, pile: int, visit: Visit) -> float:
        """How likely it is that this hand's owner could bring a card, given what they laid on other piles."""
        owner, free = self.seating.whose(visit.at, visit.bearing), 1.0
        for there, card in self._shown:
            if there != pile and abs(card.since - visit.since) < BRINGING[1]:
                same = sum(owner[seat] * chance for seat, chance in self.seating.whose(card.at, card.bearing).items())
                free *= 1 - card.resting * same * (1 - weights.OTHER_HAND)
        return free


@lru_cache(512)
def _among(piles: tuple[complex, ...], at: complex) -> bool:
    return nearest(piles, at, SPRAWL) is not None


def _drifted(places: tuple[complex, ...], pile: int, card: Shown) -> tuple[complex, ...]:
    moved = places[pile] + DRIFT * (card.at - places[pile]) * (card.resting >= LYING)
    return (*places[:pile], moved, *places[pile + 1 :])


def _one_hand(one: Visit, other: Visit) -> bool:
    """A wide pile can show two tops, and a hand that comes to it is then at both."""
    at_once = max(one.since, other.since) < min(one.until or math.inf, other.until or math.inf)
    return one is other or (at_once and dot(one.bearing, other.bearing) > 0)


def _brings(visit: Visit, t: float) -> bool:
    return visit.since < t + BRINGING[1] and (visit.until is None or visit.until > t + BRINGING[0])
