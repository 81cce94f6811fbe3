"""The centre piles from their first cards until they are gathered: their places, their players and their cards."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tablecam.measurements import PileEvent, Top, Trouble
from tablecam.referee import layout as layouts
from tablecam.referee import priors
from tablecam.referee.clock import SLOWED_SPEED
from tablecam.referee.layout import SPRAWL, STOCK_ROW, Games, Layout, nearest
from tablecam.referee.observations import Observation, SlapObservation
from tablecam.referee.seating import NOBODY, SURELY_THEIRS, Seating, likeliest, shares
from tablecam.referee.tabletop import SAME_PILE, Tabletop
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

DRIFT = 0.3
"""The share of the way by which each laid card pulls the estimated middle of its pile towards itself."""
PILE_EDGE = 9
"""Centimetres from the middle of a pile at which a card can still lie on its edge."""
SCATTER = 2.6
"""Centimetres by which a card typically misses the middle of its pile."""
ALREADY_THERE = 0.6
"""Cards that are face up within this many seconds of the first picture were in play before it."""
GAP_DISCOUNT = 4
"""A bearing is divided by this after a gap in sight, in which another hand may have come and gone."""
SIMULTANEOUS, NEARBY = 0.4, 4
"""Seconds within which one player seldom lays two cards, and the most cards that come in that time."""
GATHERING, REACHING = 3, 1
"""Seconds that it takes to gather all the centre piles, and that a hand takes to fetch a card or a pile."""


class PlacedEvent(NamedTuple):
    """A `PileEvent` that has been assigned to a centre pile."""

    event: PileEvent
    pile: int
    piles: tuple[complex, ...]
    """Where all the centre piles lay after it."""
    observed: Observation | None


class CentrePiles:
    def __init__(
        self, tabletop: Tabletop, games: Games, reshuffled: Layout | None = None, last_seating: Seating = NOBODY
    ) -> None:
        """`reshuffled` is the previous row, if a reshuffle may restart it without a card on every pile."""
        self.tabletop, self._games, self._reshuffled = tabletop, games, reshuffled
        self.layout: Layout | None = None
        self.deal: Layout | None = None
        """A row that lies face down, waiting to be turned."""
        self.expected: tuple[complex, ...] = ()
        """The places of the latest such row."""
        self.seating, self._last_seating = NOBODY, last_seating
        self.observations: list[Observation] = []
        self.gathered: dict[int, float] = {}
        """When each centre pile that is gone was taken."""
        self.placed: list[PlacedEvent] = []
        self._dealt_at: float | None = None
        self._side_piles: list[list[Top] | None] = [None, None]
        """For each side pile, the face-down tops that have been seen in its place. None if it was never in view."""
        self._owned: list[tuple[Seat, Top]] = []
        self._waiting, self._mirrored = 0, tabletop.framing.mirrored

    @property
    def over(self) -> bool:
        piles = len({each.pile for each in self.placed if each.observed} if self._reshuffled else self.piles)
        return self.layout is not None and (0 < len(self.gathered) >= piles or self.deal is not None)

    @property
    def dealt(self) -> bool:
        """The centre cards were seen face down, as they never are after a reshuffle."""
        return self._dealt_at is not None

    @property
    def fresh(self) -> bool:
        """The piles were seen to start, so the players' cards can be counted."""
        return self.dealt or all(each.t > self.tabletop.framing.began + ALREADY_THERE for each in self.observations[:1])

    @property
    def piles(self) -> tuple[complex, ...]:
        """Where the centre piles lie now."""
        return self.placed[-1].piles if self.placed else self.layout.piles if self.layout else ()

    @property
    def played(self) -> list[Observation]:
        """The observations, without those of one pile being put on another as the piles are gathered."""
        if not self.gathered:
            return self.observations
        first = max(min(self.gathered.values()), max(self.gathered.values()) - GATHERING)
        later = (
            [] if self.over else [replace(each, blind=True, unseen=1) for each in self.observations if each.t >= first]
        )
        return [each for each in self.observations if each.t < first] + later

    def touches(self, since: float) -> list[SlapObservation]:
        """The slaps from that time on, until hands came to gather the piles."""
        until = min(self.gathered.values(), default=math.inf) - REACHING / 2
        return [
            SlapObservation(slap.t, pile, self.seating.whose(slap.at, slap.bearing), priors.SLAPPED(slap.chance))
            for slap in sorted(self.tabletop.slaps.values(), key=lambda slap: slap.t)
            if since < slap.t < until and (pile := nearest(self.piles, slap.at, PILE_EDGE)) is not None
        ]

    def update(self, now: float) -> None:
        """Take in the new measurements."""
        tabletop, before = self.tabletop, (self.layout, self.seating, self._dealt_at)
        if self._mirrored != tabletop.framing.mirrored:  # the left and right seats had each other's names
            self._mirrored, self.seating, self._last_seating = not self._mirrored, NOBODY, NOBODY
            self.layout = self.layout and self.layout.ordered(tabletop.framing)
        waiting = 0 if self.layout else layouts.waiting(tabletop, now)
        if tabletop.rearranged or waiting != self._waiting:
            self._arrange(now)
        self._waiting = waiting
        start = tabletop.changed_from if (self.layout, self.seating, self._dealt_at) == before else -math.inf
        if self.layout and start < math.inf:
            self._place(self.layout, start)
        tabletop.changed_from, tabletop.rearranged = math.inf, False

    def seated(self, layout: Layout, played: Sequence[PileEvent] = ()) -> Seating:
        earlier = self._last_seating.cards if len(self._last_seating.chairs) == layout.house.players else ()
        backs = [top for top in self.tabletop.lying() if top.reading is None]
        before = self.seating if self.seating.chairs else self._last_seating
        return Seating.found(layout, self.tabletop.framing, [*earlier, *played], backs, before)

    def next(self, kept: float, reshuffled: Layout | None, reshuffling: bool) -> "CentrePiles":
        """The centre piles that follow these at the same table, with the measurements from the time `kept` on."""
        games = layouts.games_after(self.layout, self._games, reshuffling) if self.layout else self._games
        seating = self.seating if self.layout else self._last_seating
        return CentrePiles(self.tabletop.since(kept), games, reshuffled, seating)

    def sides_left(self, t: float) -> list[bool | None]:
        """Whether each side pile lay there at that time. None for one that was never in view."""
        lies = self.tabletop.lies
        return [None if backs is None else any(lies(top, t) for top in backs) for backs in self._side_piles]

    def before(self, seat: Seat, t: float) -> list[Top]:
        """The piles that lay in front of a player at that time: their draw pile, or their stock."""
        return [top for owner, top in self._owned if owner == seat and self.tabletop.lies(top, t)]

    def owner(self, top: Top) -> Seat | None:
        if self.layout is None or not STOCK_ROW[0] < abs(self.layout.offset(top.at).imag) < STOCK_ROW[1]:
            return None
        beside = any(side is not None and abs(top.at - side) < SAME_PILE for side in self.layout.sides)
        return None if beside else self.seating.owner(self.layout.middle, top.at)

    def _arrange(self, now: float) -> None:
        tabletop = self.tabletop
        self.deal = layouts.dealt(tabletop, self._games)
        self.expected = self.deal.piles if self.deal else self.expected
        held = self.layout or (self._reshuffled and layouts.restarted(tabletop, self._reshuffled))
        found = layouts.find(tabletop, self._games, now, held)
        if found is None:
            return
        if found is not self.layout:
            self.layout, self._dealt_at = found, layouts.turned_up(tabletop, found)
        if self.deal and not self.gathered and all(self.deal.pile_at(at) is None for at in self.piles):
            self.deal = None  # backs, or a cloth's pattern, that happen to lie in a row beside the centre piles
        backs = [top for top in tabletop.tops.values() if top.reading is None]
        self._side_piles = [
            None if side is None else [top for top in backs if abs(top.at - side) < SAME_PILE] for side in found.sides
        ]
        played = [each for each in tabletop.events.values() if each.face and each.laid > 0.5]
        self.seating = self.seated(found, [each for each in played if found.pile_at(each.at, SPRAWL) is not None])
        self._owned = [(owner, top) for top in tabletop.tops.values() if (owner := self.owner(top))]

    def _place(self, layout: Layout, start: float) -> None:
        """Assign the events from `start` on to piles again. Each pile's place follows its latest cards."""
        # Cards that showed here before the centre cards were dealt are no part of the game.
        tabletop, since = self.tabletop, max(start, -math.inf if self._dealt_at is None else self._dealt_at)
        self.placed = [each for each in self.placed if each.event.t < start]
        # A card that only the pile search saw, before its pile was followed, has no bearing.
        faces = (top for top in tabletop.tops.values() if top.reading and top.id not in tabletop.events)
        found = (PileEvent(top.id, top.at, top.since, top.reading, 0) for top in faces)
        events = (each for each in (*tabletop.events.values(), *found) if each.t >= since)
        for event in sorted(events, key=lambda event: event.t):
            piles, searched = self.piles, event.id not in tabletop.events
            in_a_stock = layout.house.game == "spit" and abs(layout.offset(event.at).imag) > STOCK_ROW[0]
            pile = nearest(piles, event.at, SAME_PILE if searched else PILE_EDGE)
            if pile is not None and not in_a_stock:
                observed = self._observation(event, layout, piles, searched)
                weight = observed.chance_laid if observed and event.face else 0
                moved = piles[pile] + DRIFT * (event.at - piles[pile]) * weight
                self.placed.append(PlacedEvent(event, pile, (*piles[:pile], moved, *piles[pile + 1 :]), observed))
        observations = [each.observed for each in self.placed if each.observed]
        kept = sum(each.t < start - SIMULTANEOUS for each in observations)
        nearby = observations[max(0, kept - NEARBY) :]
        self.observations[kept:] = [_with_neighbours(each, nearby) for each in observations[kept:]]
        latest = {each.pile: each.event for each in self.placed if each.event.face or not each.observed}
        started = {each.pile for each in self.placed if each.observed}
        self.gathered = {pile: event.t for pile, event in latest.items() if event.reading is None and pile in started}

    def _observation(
        self, event: PileEvent, layout: Layout, piles: tuple[complex, ...], searched: bool
    ) -> Observation | None:
        if event.reading is None:
            return None
        t, misses = event.t, [abs(event.at - at) ** 2 / (2 * SCATTER**2) for at in piles]
        near = sorted((miss - min(misses), pile) for pile, miss in enumerate(misses))
        troubles = self.tabletop.troubles(t - event.unwatched, t)
        blind = bool(troubles - {Trouble.POOR})
        whose = self.seating.whose(event.at, event.bearing / (GAP_DISCOUNT if blind else 1))
        stock = self._stock_with(event.face, t) if layout.house.game == "spit" else None
        laid = priors.RELEASED if event.released else priors.LAID if event.reading.guesses else priors.LAID_UNREAD
        unseen = priors.UNSEEN_IN_A_CROWD if layout.house.players > 2 else priors.UNSEEN
        return Observation(
            f"card:{self.tabletop.name(event.id)}",
            t,
            tuple((pile, math.exp(-miss)) for miss, pile in near if miss < 3),
            event.reading,
            shares({seat: chance * (priors.OWN_STOCK if seat == stock else 1) for seat, chance in whose.items()}),
            laid(1 if searched or (blind and event.face) else event.laid),
            priors.TAKEN(1 if blind else event.taken),
            max(curve(1 if blind else event.unseen) for curve in (unseen, priors.LEAST_UNSEEN)),
            1 / priors.OWN_STOCK if stock else priors.FLIP_RATIO(event.flipped),
            priors.BUNDLE_RATIO(event.bundle),
            event.unwatched,
            len(piles) > 1 and False not in self.sides_left(t - REACHING),
            blind,
            Trouble.POOR in troubles,
            event.released,
            event.speed is not None and event.speed < SLOWED_SPEED,
        )

    def _stock_with(self, card: Card | None, t: float) -> Seat | None:
        """The player in whose stock this exact card was seen earlier, if there is only one."""
        owners = {owner for owner, top in self._owned if top.since < t and top.face == card}
        return owners.pop() if card and card.suit and len(owners) == 1 else None


def _with_neighbours(observed: Observation, others: Sequence[Observation]) -> Observation:
    """Revise whose a card is, since one player seldom lays two cards at once. Only a card whose player is clear is
    evidence about the other: where arms meet, two weak bearings can both be the wrong way round."""
    whose = observed.whose
    for other in others:
        if other is not observed and abs(other.t - observed.t) < SIMULTANEOUS and likeliest(other.whose, SURELY_THEIRS):
            apart = (1 - priors.SAME_PLAYER(abs(other.t - observed.t))) * other.chance_laid
            whose = shares({seat: chance * (1 - apart * other.whose[seat]) for seat, chance in whose.items()})
    return replace(observed, whose=whose)
