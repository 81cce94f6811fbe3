"""Finds the centre piles and the game, by weighing how the cards lie and where they are played."""

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise
from statistics import fmean, median
from typing import TypeAlias

from tablecam.measurements import Framing, Top, dot, unit
from tablecam.referee.tabletop import SAME_PILE, Tabletop
from tablecam.rules.cards import Card
from tablecam.rules.fit import fits
from tablecam.rules.house import HouseRules
from tablecam.rules.spit import STOCK_PILES

Games: TypeAlias = Mapping[HouseRules, float]
"""The games that may be on the table, each with its prior log odds."""

SPRAWL = 7.5
"""The most centimetres by which a card misses the middle of its pile."""
NEIGHBOURS = 17.0
"""The most centimetres between centre piles."""
SIDE_BY_SIDE = 6.5
"""The fewest centimetres between centre piles that do not overlap."""
MOST_PILES = 4
"""The most centre piles in a row."""
SIDE_REACH = 24.0
OFF_THE_ROW = 4.5
STOCK_ROW = (6.5, 26.0)
"""Centimetres across from the centre piles within which Spit's stock piles lie."""
ALONE = 3.0
"""Seconds for which one card must lie in the middle before no second one is expected."""
TURNING = 1.0
"""Seconds in which the other centre cards of a row are turned up."""
STALL = 2.0
"""Seconds of quiet after which any card may be a flip."""

# What each sign adds to the log odds that a row is the centre of a game.
SIDE_PILE, TURNED_UP, STOCK_ROWS, FITTING_CARD = 1.6, 1.0, 3.0, 1.4
STRAY_FACE, MISFIT_CARD, UNFINISHED = -0.5, -0.5, -2.5
AS_DEALT = 3
"""The log odds added for a row that was turned up between two side piles."""
OTHER_GAME = -1.5, -5.0
"""The log odds that people have changed the game or the number of players: usually, and when a reshuffle was due."""
RESUMING = 0.8
"""The log odds of the same game when a reshuffle was due."""
LEAST_LOG_ODDS = 2.5
SETTLED_LOG_ODDS = 12.0
"""A row with these log odds is final, and is not compared with others again."""


@dataclass(frozen=True)
class Layout:
    house: HouseRules
    """The rules, with the game and the number of players that this deal is for."""
    piles: tuple[complex, ...]
    """The piles' places, in the order in which calls number them."""
    along: complex
    sides: tuple[complex | None, complex | None]
    """The side or spit piles, beside the first and the last centre pile."""
    log_odds: float
    """The log odds from how the cards lay, before any play is weighed."""

    @cached_property
    def middle(self) -> complex:
        return sum(self.piles) / len(self.piles)

    def offset(self, at: complex) -> complex:
        """A place relative to the row's middle: the real part along the row, and the imaginary part across it."""
        return (at - self.middle) / self.along

    def ordered(self, framing: Framing) -> "Layout":
        """The same layout with its piles from left to right in the picture, or from top to bottom."""
        seen = framing.pictured(self.along)
        if (seen.real if abs(seen.real) >= abs(seen.imag) else seen.imag) >= 0:
            return self
        return replace(self, piles=self.piles[::-1], along=-self.along, sides=self.sides[::-1])

    def pile_at(self, at: complex, reach: float = SAME_PILE) -> int | None:
        return nearest(self.piles, at, reach)

    def lies_as(self, other: "Layout") -> bool:
        same_piles = [self.pile_at(at) for at in other.piles] == [*range(len(self.piles))]
        return same_piles and self.house.game == other.house.game


def nearest(places: Sequence[complex], at: complex, reach: float = SAME_PILE) -> int | None:
    distances = [abs(at - place) for place in places]
    return distances.index(least) if (least := min(distances)) < reach else None


def middlemost(places: tuple[complex, ...], tops: Sequence[Top]) -> tuple[complex, ...]:
    """These places, filled up to `MOST_PILES` with the piles that are nearest to the middle of all the cards."""
    about = [top.at for top in tops if top.reading] + [top.at for top in tops]
    for top in sorted(tops, key=lambda top: abs(top.at - sum(about) / len(about))):
        if len(places) < MOST_PILES and all(abs(top.at - at) > SAME_PILE for at in places):
            places += (top.at,)
    return places


def games_allowed(house: HouseRules, find_out: frozenset[str]) -> Games:
    """The games that the house rules permit. A rule that only one game has rules out the other."""
    if house.game == "spit":
        return {house: 0.0}
    games = [replace(house, players=n) for n in ((2, 3, 4) if "players" in find_out else (house.players,))]
    plain = house.players == 2 and not (house.runs or house.jokers)
    return dict.fromkeys(games + [house.as_spit()] * ("game" in find_out and plain), 0.0)


def games_after(layout: Layout, games: Games, reshuffling: bool) -> Games:
    same = RESUMING * reshuffling
    return {house: same if house == layout.house else OTHER_GAME[reshuffling] for house in games}


def weigh(layout: Layout, history: Sequence[Top]) -> float:
    """The log odds that this row is the centre, from how it lies and from the cards that have been laid on it."""
    odds, tops = layout.log_odds, dict[int, Card | None]()
    last, flip = -math.inf, None
    for card in history:
        if odds < SETTLED_LOG_ODDS and (pile := layout.pile_at(card.at, SPRAWL)) is not None:
            top, tops[pile] = tops.get(pile), card.face
            if top and (new := tops[pile]) and new.rank != top.rank:
                sign = FITTING_CARD if fits(new, top, layout.house) else MISFIT_CARD
                # A pair of cards after a pause are flips, and need fit nothing.
                odds += -flip[1] if flip and flip[0] != pile and card.since - last < TURNING else sign
                last, flip = card.since, (pile, sign) if card.since - last > STALL else None
    return odds


def find(tabletop: Tabletop, games: Games, now: float, held: Layout | None) -> Layout | None:
    """The row that is likeliest to be the centre. The `held` row is replaced only by a clearly better one."""
    lying, history = tabletop.lying(), tabletop.history()
    faces = [card for card in lying if card.reading is not None]
    if marked := tabletop.framing.piles:
        tops = [min(faces, key=lambda card: abs(card.at - at), default=None) for at in marked]
        row = [top for top, at in zip(tops, marked, strict=True) if top and abs(top.at - at) < NEIGHBOURS / 2]
        if len(set(row)) == len(marked) and not (held and None not in [held.pile_at(top.at) for top in row]):
            held = max(_as_games(tabletop, row, lying, games, now), key=lambda layout: layout.log_odds, default=held)
        return held
    to_beat = weigh(held, history) if held else -math.inf
    if held and _has_stray_pile(held, history, faces):
        to_beat = -math.inf
    if to_beat >= SETTLED_LOG_ODDS:
        return held
    rows = (layout for row in _rows(faces) for layout in _as_games(tabletop, row, lying, games, now))
    weighed = [(weigh(row, history), row) for row in rows if not (held and to_beat > 0 and _is_sprawl_of(held, row))]
    odds, best = max(weighed, key=lambda pair: pair[0], default=(0, None))
    to_beat = max((each for each, row in weighed if held and held.lies_as(row)), default=to_beat)
    if best is None or odds < max(LEAST_LOG_ODDS, to_beat + FITTING_CARD / 2) or (held and held.lies_as(best)):
        return held
    return best


def _has_stray_pile(held: Layout, history: Sequence[Top], faces: Sequence[Top]) -> bool:
    """Whether a pile of a long row was only ever one card, and has gone."""
    cards = Counter(held.pile_at(card.at) for card in history if card.reading)
    left = {held.pile_at(card.at) for card in faces}
    return len(held.piles) > 2 and any(cards[pile] == 1 and pile not in left for pile in range(len(held.piles)))


def _is_sprawl_of(held: Layout, row: Layout) -> bool:
    """Whether a row is only cards that stick out of the `held` piles. A row with more piles counts as that only if they
    lie too close together to be separate."""
    if None in held.sides or held.lies_as(row) or any(held.pile_at(at, SPRAWL) is None for at in row.piles):
        return False
    crowded = abs(row.piles[-1] - row.piles[0]) < SIDE_BY_SIDE * (len(row.piles) - 1)
    return len(row.piles) <= len(held.piles) or crowded


def restarted(tabletop: Tabletop, before: Layout) -> Layout | None:
    """The same row as `before`, once each side pile has given one card to the end beside it, and the rest is bare."""
    there = {before.pile_at(card.at): card.reading for card in tabletop.lying()}
    ends = {0, len(before.piles) - 1}
    return before if there.keys() - {None} == ends and all(there[end] for end in ends) else None


def waiting(tabletop: Tabletop, now: float) -> int:
    """How many waits for another centre card are running. Nothing else that `find` weighs depends on the time."""
    return sum(now - card.since < wait for card in tabletop.tops.values() if card.reading for wait in (TURNING, ALONE))


def dealt(tabletop: Tabletop, games: Games) -> Layout | None:
    """A row of face-down centre cards between two side piles, waiting to be turned."""
    backs = [card for card in tabletop.lying() if card.reading is None]
    layouts = [
        _arranged(tabletop, house, row, backs)
        for row in _rows(backs)
        for house in games
        if house.game == "speed" and house.piles == len(row)
    ]
    flanked = [layout for layout in layouts if None not in layout.sides and layout.log_odds > SIDE_PILE]
    return max(flanked, key=lambda layout: layout.log_odds + len(layout.piles) / 2, default=None)


def _rows(cards: list[Top]) -> Iterator[list[Top]]:
    """Each card alone, and each straight run of neighbours."""
    yield from ([card] for card in cards)
    for first, last in combinations(cards, 2):
        length = abs(last.at - first.at)
        if SAME_PILE < length < 3 * NEIGHBOURS:
            offsets = [((card.at - first.at) * length / (last.at - first.at), card) for card in cards]
            row = [
                (way.real, card) for way, card in offsets if abs(way.imag) < OFF_THE_ROW and -1 < way.real < length + 1
            ]
            row.sort(key=lambda pair: pair[0])
            if len(row) <= MOST_PILES and all(
                SAME_PILE < after - before < NEIGHBOURS for (before, _), (after, _) in pairwise(row)
            ):
                yield [card for _, card in row]


def _as_games(tabletop: Tabletop, row: list[Top], lying: list[Top], games: Games, now: float) -> Iterator[Layout]:
    """The row as a layout of each game that it could belong to, with its log odds."""
    others = [card for card in lying if card not in row]
    faces = [card for card in tabletop.tops.values() if card.reading is not None]
    age = now - max(min(card.since for card in faces if abs(card.at - top.at) < SAME_PILE) for top in row)
    for house in games:
        if house.game == "speed" and house.piles == len(row):
            layout = _arranged(tabletop, house, row, others)
            faces = [card for card in others if card.reading is not None]
            goes_on = [card for card in others if _in_line(layout, card) and card.at not in layout.sides]
            unfinished = any(card in faces or (age < TURNING and len(games) > 1) for card in goes_on)
            odds = STRAY_FACE * len(faces) + UNFINISHED * unfinished
            if turned_up(tabletop, layout) is not None:
                odds += TURNED_UP if None in layout.sides or unfinished else AS_DEALT
            yield replace(layout, log_odds=layout.log_odds + odds + games[house])
        elif house.game == "spit" and len(row) <= 2:
            layout = _arranged(tabletop, house, row, others, None if len(row) > 1 else _row_direction(others))
            if len(row) == 1 and _stock_odds(layout, others) < 0:
                continue  # one pile and no stocks is a discard pile
            odds = _stock_odds(layout, others) + 2 * UNFINISHED * (len(row) == 1 and age < ALONE)
            odds += UNFINISHED * (len(row) == 1 and len(games) > 1)  # no game begins with one pile
            odds += UNFINISHED * len(_dealt_down(tabletop, layout)) * (len(games) > 1)  # only Speed deals face down
            odds += UNFINISHED * any(card.reading and _in_line(layout, card) for card in others)
            yield replace(layout, log_odds=layout.log_odds + odds + games[house])


def _row_direction(cards: list[Top]) -> complex:
    """The direction in which rows run, given that a card's nearest neighbour is mostly in its own row."""
    places = [card.at for card in cards]
    steps = [min((other - at for other in places if other != at), key=abs, default=0j) for at in places]
    return unit(cmath.sqrt(sum(unit(step) ** 2 for step in steps))) or 1


def _in_line(layout: Layout, card: Top) -> bool:
    way, end = layout.offset(card.at), abs(layout.offset(layout.piles[0]))
    return abs(way.imag) < OFF_THE_ROW and abs(way.real) < end + SIDE_REACH


def _stock_odds(layout: Layout, others: list[Top]) -> float:
    """The log odds from the other face-up cards, which should lie in one straight row before each player."""
    depths = [layout.offset(card.at).imag for card in others if card.reading is not None]
    rows = [[depth for depth in depths if STOCK_ROW[0] < side * depth < STOCK_ROW[1]] for side in (1, -1)]
    in_rows = sum(abs(depth - median(row)) < OFF_THE_ROW * 0.7 for row in rows for depth in row)
    # A hand of Speed that is laid out on the table shows a few faces in a row too.
    full = min(1, max(0, in_rows - 2) / STOCK_PILES) * all(rows)
    log_odds = STOCK_ROWS * full + UNFINISHED / 2 * (1 - full)
    return log_odds + 2 * STRAY_FACE * (len(depths) - in_rows)


def turned_up(tabletop: Tabletop, layout: Layout) -> float | None:
    """When the last face-down card was laid where the centre piles are, if there was one at each."""
    times = _dealt_down(tabletop, layout)
    return max(times) if len(times) == len(layout.piles) else None


def _dealt_down(tabletop: Tabletop, layout: Layout) -> list[float]:
    backs = {layout.pile_at(card.at): card.since for card in tabletop.tops.values() if card.reading is None}
    return [backs[pile] for pile in range(len(layout.piles)) if pile in backs]


def _arranged(
    tabletop: Tabletop, house: HouseRules, row: list[Top], others: list[Top], along: complex | None = None
) -> Layout:
    """Find the face-down pile at each end, and put the row in the order of the calls."""
    # A centre card is turned up a little off where it was dealt, but play goes on about that place.
    backs = [card.at for card in reversed(tabletop.tops.values()) if card.reading is None]
    piles = [next((at for at in backs if abs(at - card.at) < SAME_PILE), card.at) for card in row]
    way = along or unit(piles[-1] - piles[0])
    sides: list[complex | None] = []
    for end, outward in ((piles[0], -way), (piles[-1], way)):
        steps = [((card.at - end) / outward, card.at) for card in others if card.reading is None]
        beyond = [
            (step.real + 2 * abs(step.imag), at)
            for step, at in steps
            if SAME_PILE < step.real < SIDE_REACH and abs(step.imag) < OFF_THE_ROW / 2 + 0.45 * step.real
        ]
        sides.append(min(beyond, key=lambda pair: pair[0])[1] if beyond else None)
    line = [at for at in (sides[0], *piles, sides[1]) if at is not None]
    way = unit(line[-1] - line[0]) or way
    bent = fmean(dot(at - line[0], way * 1j) ** 2 for at in line) / OFF_THE_ROW**2
    gaps = [abs(after - before) for before, after in pairwise(piles)] or [1.0]
    bent += (max(gaps) / min(gaps) - 1) ** 2
    log_odds = SIDE_PILE * (len(line) - len(piles)) - 3 * bent
    return Layout(house, tuple(piles), way, (sides[0], sides[1]), log_odds).ordered(tabletop.framing)
