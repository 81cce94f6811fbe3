"""Whose a card at the centre is: by every sight of it, by the hands there, and by what other cards were being laid."""

import math
from collections.abc import Sequence

from tablecam.measurements import LYING, Shown, Visit, dot, unit
from tablecam.referee import weights
from tablecam.referee.seating import Seating, Whose, shares
from tablecam.referee.tabletop import LEGIBLE, SAME_PILE, Tabletop
from tablecam.rules.cards import look_alike
from tablecam.rules.seats import Seat

COMES_WITH_IT = 0.3
"""Seconds before a card lands in which the hand that brings it reaches the pile."""
SEEN_COMING = 1.5
"""Seconds before it is found at rest in which a sight of the same card tells who brought it."""
HELD_READY = 6.0
"""The same for a plain sight of a card that has no twin."""
IN_FLIGHT, FLIES_FOR = 2.2, 0.24
"""The strength of a bearing from one glimpse of a card on its way, and the seconds before it is hidden for that."""
HIDDEN = 0.3
AT_ONCE = 0.4
"""Seconds within which one player seldom lays two cards."""
ONE_MOTION = 0.08
"""Seconds within which two cards from one hand were laid together."""
SAME_WAY = 3.5
"""The strength of a bearing, along that of a card an instant apart, from which one hand brought both."""


def whose(
    card: Shown,
    tabletop: Tabletop,
    seating: Seating,
    hands: Sequence[Visit],
    others: Sequence[Shown],
    stock: Seat | None,
    one_deck: bool,
) -> Whose:
    """`hands` were at its pile as it came, `others` showed at the centre, and it lay in the `stock` of that player."""
    chances = seating.whose(card.at, _bearing(card, tabletop, one_deck))
    rivals = [other for other in others if abs(other.since - card.since) < AT_ONCE and _another(card, other)]
    # A hand that was there already, or brought another card, is no sign that nobody else's came.
    came = any(visit.since > card.since - COMES_WITH_IT for visit in hands)
    came &= not any(abs(other.at - card.at) < SAME_PILE for other in rivals)
    there = [seating.whose(visit.at, visit.bearing) for visit in hands if came]
    for seat in chances:
        chances[seat] *= weights.WITHOUT_A_VISIT + max((hand[seat] for hand in there), default=0)
        chances[seat] *= weights.OWN_STOCK if seat == stock else 1
    for other in rivals:
        for seat, theirs in seating.whose(other.at, _bearing(other, tabletop, one_deck)).items():
            chances[seat] *= 1 - theirs * (1 - weights.same_player(abs(other.since - card.since)))
    return shares(chances)


def _another(card: Shown, other: Shown) -> bool:
    """Whether it is another card, and took a hand of its own to bring. It need not have been laid for that."""
    if not (card.face and other.face):
        return False
    suits = card.face.suit and other.face.suit
    alike = card.face.rank == other.face.rank and not suits
    alike |= card.face == other.face or look_alike(card.face, other.face)
    at_once = abs(other.since - card.since) < ONE_MOTION and abs(other.at - card.at) < SAME_PILE
    together = at_once and dot(card.bearing, unit(other.bearing)) > SAME_WAY
    seen = other.resting > 0.5 or _plainly_carried(other)
    return seen and not (alike or together)


def _plainly_carried(card: Shown) -> bool:
    return bool(card.reading and card.reading.confidence > LEGIBLE and abs(card.bearing) > SAME_WAY)


def _bearing(card: Shown, tabletop: Tabletop, one_deck: bool) -> complex:
    """A card that is hidden as it lands makes several tracks, and the first of them saw most of how it came."""
    if not (card.face and card.face.suit):
        return card.bearing
    earlier = [
        each
        for each in tabletop.cards.values()
        if each.since < card.since and each.face == card.face and each.resting < LYING
        if card.since - each.since < (HELD_READY if one_deck and _plainly_carried(each) else SEEN_COMING)
    ]
    if bearings := [each.bearing for each in earlier if each.bearing]:
        return (card.bearing + sum(bearings)) / math.sqrt(1 + len(bearings))
    hidden = card.since - card.unwatched
    ways = [each.at - card.at for each in earlier if card.unwatched > HIDDEN and abs(each.since - hidden) < FLIES_FOR]
    return card.bearing + next((IN_FLIGHT * unit(way) for way in ways if abs(way) > SAME_PILE), 0j)
