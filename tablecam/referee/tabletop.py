"""The measurements of one laying-out of the cards, each track as it was last told."""

import math
from dataclasses import dataclass, field, replace

from tablecam.measurements import LYING, Framing, Gone, Shown, Sight, Trouble, Visit, dot, unit
from tablecam.rules.cards import Card

SAME_PILE = 5.0
"""Centimetres within which a card lies on a pile. Two piles cannot be nearer than a card is wide."""
COVERED_FOR = 3.0
"""Seconds for which a pile is taken to be there while no top shows."""
RESTED = 0.9
"""Seconds for which one hand must hide a pile, for the card that shows as it leaves to have come with it."""
ANOTHERS = 1.5
"""The strength of a card's bearing, away from that hand, from which it is not that hand's."""
BROUGHT = 2.5
"""The same, whichever way it points, from which the card was held ready and has only now been laid."""
SLACK = 0.35
"""Seconds between a hand's coming or going and the pile's vanishing or showing."""
LEGIBLE = 0.95
LEAVING, AWAY = 2.0, 8.0
"""Seconds within which a card that was only held over a pile is seen elsewhere, and centimetres from there."""


@dataclass
class Tabletop:
    framing: Framing
    sights: list[Sight]
    cards: dict[int, Shown] = field(default_factory=dict)
    gone: dict[int, Gone] = field(default_factory=dict)
    visits: dict[int, Visit] = field(default_factory=dict)
    passing: set[int] = field(default_factory=set)
    """The tracks of cards that did not lie, and soon showed somewhere else."""
    changed_from: float = math.inf
    """The earliest time that a measurement has told of since this was last reset."""
    rearranged: bool = False
    """Whether one of those measurements laid down or took away a card."""
    showed: dict[int, float] = field(default_factory=dict)
    """When each card came into view that is dated from before that."""

    def note(self, measurement: Shown | Gone | Visit | Framing | Sight) -> None:
        match measurement:
            case Shown(track=track):
                showed, measurement = measurement.since, self._dated(measurement)
                self.showed[track] = showed if showed > measurement.since else 0.0
                before = self.cards.get(track, measurement)
                passed = self._passed(measurement)
                t = min(each.since for each in (measurement, before, *passed))
                self.passing.update(each.track for each in passed)
                self.cards[track] = measurement
                self.rearranged |= max(measurement.resting, before.resting) >= LYING
            case Gone(track=track, t=t):
                self.gone[track] = measurement
                self.rearranged = True
            case Visit(track=track, since=t):
                t = min(t, self.visits.get(track, measurement).since)
                self.visits[track] = measurement
            case Sight(t=t):
                self.sights.append(measurement)
            case Framing(began=t):
                self.framing, self.rearranged = measurement, True
        self.changed_from = min(self.changed_from, t)

    def _dated(self, card: Shown) -> Shown:
        """A card that shows from under a resting hand was laid when that hand came, or when it was glimpsed on its
        way, unless it is seen to be brought now, or is known not to have lain there since."""
        if card.reading is None or abs(card.bearing) > BROUGHT:
            return card
        hidden, long_hidden = card.since - card.unwatched, card.unwatched > RESTED
        occasions = []
        for visit in self.visits.values():
            stayed = visit.since < card.since - RESTED and (visit.until or math.inf) > card.since - SLACK
            if stayed and abs(visit.at - card.at) < SAME_PILE and dot(card.bearing, unit(visit.bearing)) > -ANOTHERS:
                if long_hidden and visit.since > hidden - SLACK:
                    occasions.append((max(hidden, visit.since), visit.bearing))
                elif self._on_its_way(card, visit.since):
                    occasions.append((visit.since, visit.bearing))
        if long_hidden and (glimpse := self._on_its_way(card, hidden)):
            occasions.append((hidden, glimpse.bearing))
        for since, bearing in occasions:
            if not self._watched(card, since):
                return replace(card, since=since, unwatched=round(max(0.0, since - hidden), 2), bearing=bearing)
        return card

    def _on_its_way(self, card: Shown, t: float) -> Shown | None:
        """A glimpse of it being brought at that time, if nothing has brought it now."""
        glimpses = (
            each
            for each in self.cards.values()
            if abs(each.since - t) < SLACK and each.resting < 0.5 and abs(card.bearing) < ANOTHERS < abs(each.bearing)
            if each.face and card.face and each.face.rank == card.face.rank
        )
        return next(glimpses, None)

    def _passed(self, card: Shown) -> list[Shown]:
        """The earlier sights of this very card that it has now left behind."""
        if not (card.reading and card.reading.confidence > LEGIBLE and card.face and card.face.suit):
            return []
        return [
            each
            for each in self.cards.values()
            if card.since - LEAVING < each.since < card.since
            and each.track != card.track
            and each.track not in self.passing
            if each.resting < LYING and abs(each.at - card.at) > AWAY and each.face == card.face
        ]

    def _watched(self, card: Shown, since: float) -> bool:
        """Whether it has been seen held ready from that time on, or another card has come to lie in its place."""
        return any(
            each.since > since and abs(each.at - card.at) < SAME_PILE
            if each.resting >= LYING
            else each.face == card.face and (each.resting > 0.5 or each.since > since + SLACK) and each.let_go < 0
            for each in self.cards.values()
            if each.track != card.track and since - SLACK < each.since < card.since
        )

    def aloft(self, card: Shown, within: float) -> frozenset[Card | None]:
        """The faces that were clearly read in the air, away from this card and within so many seconds of it."""
        return frozenset(
            each.face
            for each in self.cards.values()
            if abs(each.since - card.since) < within and each.resting < 0.5 and abs(each.at - card.at) > AWAY
            if each.reading and each.reading.confidence > LEGIBLE and each.face and each.face.suit
        )

    def rested(self) -> list[Shown]:
        """Every card that has lain on the table, in the order in which they came."""
        return sorted((card for card in self.cards.values() if card.resting >= LYING), key=lambda card: card.since)

    def lying(self, t: float = math.inf) -> list[Shown]:
        """The top of every pile at that time."""
        return [card for card in self.cards.values() if self.lies(card, t)]

    def piles(self) -> list[Shown]:
        """The top of every pile, or while its new top is not yet seen to rest, the card beneath."""
        piles, covered = self.lying(), [gone for gone in self.gone.values() if gone.track in self.cards]
        latest = max((gone.t for gone in covered), default=0.0)
        bare: list[Shown] = []
        for gone in sorted((gone for gone in covered if gone.t > latest - COVERED_FOR), key=lambda gone: -gone.t):
            card = self.cards[gone.track]
            if card.resting >= LYING and all(abs(top.at - card.at) > SAME_PILE for top in (*piles, *bare)):
                (bare if gone.bare else piles).append(card)
        return piles

    def name(self, card: Shown) -> str:
        """Tracks are numbered afresh in each framing."""
        return f"{card.track}@{self.framing.began:.3f}"

    def lies(self, card: Shown, t: float = math.inf) -> bool:
        gone = self.gone.get(card.track)
        return (gone is None or gone.t > t) and card.since <= t and card.resting >= LYING

    def troubles(self, start: float, end: float) -> set[Trouble]:
        ends = [*(sight.t for sight in self.sights[1:]), math.inf]
        return {
            sight.trouble
            for sight, until in zip(self.sights, ends, strict=True)
            if sight.trouble and sight.t <= end and until > start
        }

    def blind(self, start: float, end: float) -> bool:
        return bool(self.troubles(start, end) - {Trouble.POOR})

    def since(self, t: float) -> "Tabletop":
        """What still lies there, and all that has happened from that time on."""
        lying = {card.track for card in self.lying()}
        cards = {track: card for track, card in self.cards.items() if track in lying or card.since >= t}
        return Tabletop(
            self.framing,
            self.sights[-1:],
            cards,
            {track: gone for track, gone in self.gone.items() if track in cards},
            {track: visit for track, visit in self.visits.items() if visit.until is None or visit.until >= t},
            self.passing & cards.keys(),
            t,
            rearranged=True,
        )
