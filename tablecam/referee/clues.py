"""What the hands, the side piles and the stocks say about each card that shows at the centre."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from tablecam.measurements import LYING, Shown, Trouble, Visit, dot, unit
from tablecam.referee import weights
from tablecam.referee.landings import Landing, Touch
from tablecam.referee.layout import OFF_THE_ROW, Layout
from tablecam.referee.seating import Seating
from tablecam.referee.tabletop import LEGIBLE, Tabletop
from tablecam.referee.whose import AT_ONCE, whose
from tablecam.rules.seats import Seat

SCATTER = 2.6
"""Centimetres by which a card typically misses the middle of its pile."""
BRINGING = (-0.12, 0.12)
"""Seconds around a landing in which the hand that brought the card is at the pile."""
FETCHING = (-1.2, -0.1)
"""The same for a hand at the side pile from which the card is flipped."""
LATELY, NEARBY, PACED_BY = 16, 6, 3
"""Cards."""
FLYING = 0.3
"""Seconds before it lands in which a card may have been glimpsed on its way."""
FLEETING = 0.6
"""Seconds within which nobody has yet gathered a card that was played."""
ALONE_THERE = 1.7
"""A hand that brings no card is mostly alone at the pile, so its bearing is worth this much more."""
INSTANT = 0.01
GLIMPSE = 0.1
"""A card with no more `resting` than this is mostly an old one that shows between the fingers."""
BEARS_ON = 2.0
"""Seconds around a landing in which a hand can have had to do with it."""


@dataclass(frozen=True)
class Clues:
    tabletop: Tabletop
    layout: Layout
    seating: Seating
    shown: list[tuple[int, Shown]]
    visits: list[tuple[int, Visit]]
    """The faces and the hands at the centre, each with its pile."""
    places: Mapping[int, tuple[complex, ...]]
    """Where the piles lay as each card came."""
    sides_left: Callable[[float], list[bool | None]]
    owner: Callable[[Shown], Seat | None]

    def touch(self, pile: int, visit: Visit) -> Touch:
        return Touch(visit.since, pile, self.seating.whose(visit.at, ALONE_THERE * visit.bearing), visit.touching)

    def landing(self, index: int) -> Landing:
        """Of that card among those `shown`."""
        shown = self.shown[: index + 1]
        pile, card = shown[-1]
        assert card.reading is not None
        t, tabletop = card.since, self.tabletop
        misses = [abs(card.at - place) for place in self.places[card.track]]
        likelihoods = [math.exp((misses[pile] ** 2 - miss**2) / (2 * SCATTER**2)) for miss in misses]
        piles = sorted(
            ((each, odds) for each, odds in enumerate(likelihoods) if odds > 0.05), key=lambda pair: -pair[1]
        )
        earlier = [each for there, each in shown[:-1] if there == pile]
        previous = next((each.since for each in reversed(earlier) if each.resting > 0.5), t)
        here = [
            visit
            for there, visit in self.visits
            if there == pile and visit.since < t + BEARS_ON and (visit.until or t) > previous - BEARS_ON
        ]
        speeds = [_pace([each for _, each in shown[-LATELY:]], plays) for plays in (PACED_BY, 1)]
        slow, slowest = (weights.slowness(each) if each and len(shown) > len(misses) else 1.0 for each in speeds)
        let_go = _let_go(card)
        laid = card.resting * weights.off_the_pile(misses[pile]) * let_go
        gone = tabletop.gone.get(card.track)
        left = (gone and gone.bare and gone.t < t + FLEETING) or card.track in tabletop.passing
        laid *= weights.LEAVING if left else 1
        owner = self._stock_owner(card)
        hands = [visit for visit in here if brings(visit, t)]
        others = [each for _, each in self.shown[max(0, len(shown) - NEARBY) : len(shown) + NEARBY]]
        laid *= weights.BLURRED if any(_blur_of(card, other) for other in others) else 1
        return Landing(
            f"card:{tabletop.name(card)}",
            t,
            tuple(piles),
            card.reading,
            whose(card, tabletop, self.seating, hands, others, owner, self.layout.house.deck_count == 1),
            laid / (laid + 1 - card.resting + weights.beside_the_pile(misses[pile])),
            let_go=let_go,
            follows=earlier[-1].since if earlier and earlier[-1].face != card.face else 0.0,
            unwatched=card.unwatched,
            from_side=self._from_side(pile, previous, t, slow)
            * (weights.FLIP_OF_A_STOCK_CARD if owner else self._came_along(card) * weights.turned(card.turned)),
            partnered=len(misses) > 1 and False not in self.sides_left(t + FETCHING[0] * slow),
            unseen=self._unseen(pile, card, previous, earlier, here, slow),
            blind=tabletop.blind(previous, t),
            poor=Trouble.POOR in tabletop.troubles(previous, t),
            slow=slow,
            slowest=slowest,
            carried=bool(card.bearing or card.speed),
            contested=weights.contested(abs(card.bearing)) if card.bearing else 0.0,
            lay_there=weights.lay_there(abs(card.bearing)),
            timed=speeds[0] is not None,
            top_stays=bool(hands) and all(visit.idle for visit in hands),
            lifted=tabletop.aloft(card, AT_ONCE),
            showed=tabletop.showed.get(card.track, 0.0),
        )

    def _stock_owner(self, card: Shown) -> Seat | None:
        """The one player in whose stock this very card has just been lying."""
        face = card.face
        if not (face and face.suit and self.layout.house.game == "spit"):
            return None
        owners = {
            self.owner(each)
            for each in self.tabletop.cards.values()
            if each.since < card.since and each.resting >= LYING and each.face == face
        } - {None}
        return owners.pop() if len(owners) == 1 else None

    def _came_along(self, card: Shown) -> float:
        """The likelihood ratio for a flip, by the way in which the card came."""
        sides = [side for side in self.layout.sides if side is not None]
        side = min(sides, key=lambda side: abs(side - card.at), default=card.at)
        from_a_chair = max(dot(card.bearing, unit(chair - card.at)) for chair in self.seating.chairs.values())
        return weights.came_along(dot(card.bearing, unit(side - card.at)) - from_a_chair / 2, from_a_chair)

    def _from_side(self, pile: int, previous: float, t: float, slow: float) -> float:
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

    def _unseen(
        self, pile: int, card: Shown, previous: float, earlier: list[Shown], visits: list[Visit], slow: float
    ) -> Touch:
        t = card.since
        hidden = min(card.unwatched, t - previous)
        nobody = self.seating.whose(card.at, 0j)
        chances = [Touch(t - hidden / 2, pile, nobody, weights.unseen_in(hidden / slow))]
        # Each card that was brought accounts for one visit: the one that began nearest to it.
        spare = [visit for visit in visits if not visit.idle]
        glimpsed = {each.face: each.since for each in earlier if each.since > previous and _plainly_brought(each)}
        glimpsed.pop(card.face, None)
        for landed in (previous, *glimpsed.values(), t):
            if bringers := [visit for visit in spare if brings(visit, landed)]:
                bringer = min(bringers, key=lambda visit: abs(visit.since - BRINGING[0] - landed))
                spare = [visit for visit in spare if not _one_hand(visit, bringer)]
        for visit in spare:
            if previous + 2 * BRINGING[0] < visit.since < t:
                when = min(max(visit.since + BRINGING[1], previous + INSTANT), t - INSTANT)
                chance = visit.touching * weights.SPARE_VISIT * self._free(pile, visit)
                chances.append(replace(self.touch(pile, visit), t=when, chance=chance))
        return max(chances, key=lambda touch: touch.chance)

    def _free(self, pile: int, visit: Visit) -> float:
        """How likely it is that this hand's owner could bring a card, given what they laid on other piles."""
        owner, free = self.seating.whose(visit.at, visit.bearing), 1.0
        for there, card in self.shown:
            if there != pile and abs(card.since - visit.since) < BRINGING[1]:
                same = sum(owner[seat] * chance for seat, chance in self.seating.whose(card.at, card.bearing).items())
                free *= 1 - card.resting * same * (1 - weights.OTHER_HAND)
        return free


def _let_go(card: Shown) -> float:
    """One that now lies there was in the fingers a moment before, and one that reads badly may be the old top."""
    least = 0 if card.resting >= LYING else -math.inf
    most = math.inf if card.reading and card.reading.confidence > LEGIBLE else 0
    return weights.let_go(min(max(card.let_go, least), most))


def _blur_of(glimpse: Shown, card: Shown) -> bool:
    """Whether it may be the next card, misread as it came: that showed at once in its place, from the same way."""
    at_once = glimpse.resting < 0.5 and 0 < card.since - glimpse.since < BRINGING[1]
    return at_once and abs(card.at - glimpse.at) < SCATTER and dot(unit(card.bearing), unit(glimpse.bearing)) > 0.8


def _pace(cards: list[Shown], plays: int) -> float | None:
    """Many a card is laid gently, and flips always are, so the quickest of the latest plays shows the pace."""
    timed = [each for each in cards if each.speed]
    laid = [each for each in timed if each.resting > 0.5 or each is cards[-1]]
    latest = [each for each in laid if each.turned <= 0][-plays:] or laid
    return max((each.speed or 0 for each in timed if latest and each.since > latest[0].since - FLYING), default=None)


def _plainly_brought(card: Shown) -> bool:
    return bool(card.bearing and card.reading and card.reading.confidence > LEGIBLE and card.resting > GLIMPSE)


def _one_hand(one: Visit, other: Visit) -> bool:
    """A wide pile can show two tops, and a hand that comes to it is then at both."""
    at_once = max(one.since, other.since) < min(one.until or math.inf, other.until or math.inf)
    return one is other or (at_once and dot(one.bearing, other.bearing) > 0)


def brings(visit: Visit, t: float) -> bool:
    return visit.since < t + BRINGING[1] and (visit.until is None or visit.until > t + BRINGING[0])
