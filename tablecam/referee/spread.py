"""One laying-out of the centre piles, from their first cards until they are gathered: where they are, who sits at
them, and what has come to them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from tablecam.measurements import LYING, Shown, Visit
from tablecam.referee import layout as layouts
from tablecam.referee import weights
from tablecam.referee.clues import BEARS_ON, BRINGING, GLIMPSE, LATELY, Clues, brings
from tablecam.referee.landings import Landing, Touch
from tablecam.referee.layout import SPRAWL, STOCK_ROW, Games, Layout, nearest
from tablecam.referee.seating import NOBODY, Seating, likeliest
from tablecam.referee.tabletop import SAME_PILE, Tabletop
from tablecam.referee.whose import AT_ONCE
from tablecam.rules.seats import Seat

DRIFT = 0.25
"""How far each card that comes to rest draws the middle of its pile after it."""
WIDE = 9.0
"""Centimetres from the middle of a pile at which a card that is let go can still lie on its edge."""
ALREADY_THERE = 0.6
"""Cards that are face up within so many seconds of the first picture were in play before it."""
GATHERING, REACHING = 3.0, 1.0
"""Seconds that it takes to gather all the centre piles, and the first."""
LAY_ON_IT = 1.5
"""Seconds from which a hand on a pile has kept the others from playing."""
LINGERS = 0.3
"""Seconds from a last card to the quickest slap."""


class Spread:
    def __init__(
        self, tabletop: Tabletop, games: Games, reshuffled: Layout | None = None, sat: Seating = NOBODY
    ) -> None:
        """Give the row that may have been `reshuffled`, if it need not start again with a card on every pile, and how
        people `sat` at the spread before."""
        self.tabletop, self._games, self._reshuffled = tabletop, games, reshuffled
        self.layout: Layout | None = None
        self.deal: Layout | None = None
        """A row that lies face down, waiting to be turned."""
        self.seating, self._sat = NOBODY, sat
        self.landings: list[Landing] = []
        self.touches: list[Touch] = []
        self.reaching = False
        self.withdrew = -math.inf
        """Whether a hand is at the centre piles, and when the last one left."""
        self.uncovered = -math.inf
        """When the latest card showed that a resting hand had hidden. Until then nobody could play on it."""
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
        self._waiting, self._mirrored = 0, tabletop.framing.mirrored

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
    def gathering(self) -> float:
        """From when hands may have come to gather the piles."""
        return min(self.gathered.values(), default=math.inf) - REACHING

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
        if self._mirrored != tabletop.framing.mirrored:  # left and right have had the wrong names
            self._mirrored, self.seating, self._sat = not self._mirrored, NOBODY, NOBODY
            self.layout = self.layout and self.layout.ordered(tabletop.framing)
        waiting = 0 if self.layout else layouts.waiting(tabletop, now)
        if tabletop.rearranged or waiting != self._waiting:
            self._arrange(now)
        self._waiting = waiting
        start = tabletop.changed_from - AT_ONCE if (self.layout, self.seating) == before else -math.inf
        if self.layout and start < math.inf:
            self._gather_evidence(self.layout, start)
        tabletop.changed_from, tabletop.rearranged = math.inf, False

    def seated(self, layout: Layout, played: Sequence[Shown], backs: Sequence[Shown]) -> Seating:
        earlier = self._sat.cards if len(self._sat.chairs) == layout.house.players else ()
        before = self.seating if self.seating.chairs else self._sat
        return Seating.found(layout, self.tabletop.framing, [*earlier, *played], backs, before)

    def next(self, kept: float, reshuffled: Layout | None, reshuffling: bool) -> "Spread":
        """The one that follows at the same table, with what was measured from that time on."""
        games = layouts.games_after(self.layout, self._games, reshuffling) if self.layout else self._games
        return Spread(self.tabletop.since(kept), games, reshuffled, self.seating if self.layout else self._sat)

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
        self.seating = self.seated(found, played[len(found.piles) :], backs)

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
        clues = Clues(tabletop, layout, self.seating, shown, visits, self._places, self.sides_left, self.owner)
        self.landings[kept:] = map(clues.landing, range(kept, len(shown)))
        recent = self.landings[-1].t - 2 * BEARS_ON if self.landings else opening
        self.touches = [
            clues.touch(pile, visit) for pile, visit in visits if visit.since > recent and self._empty(pile, visit)
        ]
        self._find_gathered(shown)
        self.touches += self._lingering(clues)
        self.reaching = any(visit.until is None for _, visit in visits)
        self.withdrew = max((visit.until for _, visit in visits if visit.until is not None), default=-math.inf)
        rested = [visit for _, visit in visits if not visit.idle and (visit.until or 0) > visit.since + LAY_ON_IT]
        self.uncovered = max((visit.until for visit in rested if visit.until), default=-math.inf)

    def _lingering(self, clues: Clues) -> list[Touch]:
        """A winner's hand can go from the last card to the slap without leaving the piles, unless it comes back."""
        last = next((each for each in reversed(self.landings) if each.resting > 0.5), None)
        if last is None:
            return []
        lingers = LINGERS * last.slowest
        later = (touch for touch in self.touches if last.t < touch.t < self.gathering and touch.chance > 0.5)
        again = {likeliest(touch.whose) for touch in later}
        touches = [
            replace(clues.touch(pile, visit), t=last.t + lingers, chance=visit.touching * weights.SLAP_IN_ONE)
            for pile, visit in sorted(clues.visits, key=lambda pair: -(pair[1].until or 0))  # an arm leaves first
            if visit.since < last.t + BRINGING[1] and visit.until and visit.until > last.t + 2 * lingers
        ]
        return [replace(touch, lingering=True) for touch in touches if likeliest(touch.whose) not in again]

    def _follow_piles(self, layout: Layout, start: float, shown: list[tuple[int, Shown]]) -> list[tuple[int, Shown]]:
        """Add the cards from `start` on. Piles wander, so each is looked for where its latest cards lay."""
        self._places = {card.track: self._places[card.track] for _, card in shown}
        places = _drifted(self._places[shown[-1][1].track], *shown[-1]) if shown else layout.piles
        faces = [card for card in self.tabletop.cards.values() if card.since >= start and card.reading]
        for card in sorted(faces, key=lambda card: card.since):
            in_a_stock = layout.house.game == "spit" and abs(layout.offset(card.at).imag) > STOCK_ROW[0]
            reach = WIDE if card.resting >= LYING else SPRAWL
            if (pile := nearest(places, card.at, reach)) is not None and not in_a_stock:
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
        brought = [card for card in cards if brings(visit, card.since)]
        if visit.idle:
            return all(
                card.face in (top, None)
                for card in brought
                if card.since < visit.since + LINGERS and card.resting > GLIMPSE
            )
        return all(card.resting <= 0.5 for card in brought)


@lru_cache(512)
def _among(piles: tuple[complex, ...], at: complex) -> bool:
    return nearest(piles, at, SPRAWL) is not None


def _drifted(places: tuple[complex, ...], pile: int, card: Shown) -> tuple[complex, ...]:
    moved = places[pile] + DRIFT * (card.at - places[pile]) * (card.resting >= LYING)
    return (*places[:pile], moved, *places[pile + 1 :])
