"""Turns each move of a script into a gesture, in the manner of the player who makes it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.rules.cards import DECK
from tablecam.simulate.filming.gestures import CarryGesture, Flight, Gesture, TouchGesture
from tablecam.simulate.filming.idle_poses import idle_arms
from tablecam.simulate.filming.paths import PathSegment, raised, shortest_turn
from tablecam.simulate.filming.piles import CardPiles, turn_to_meet
from tablecam.simulate.filming.placements import Placement
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.look import Hardship
from tablecam.simulate.script import HandMove, Script, Spot
from tablecam.simulate.world.cards import THICKNESS, flat_pose
from tablecam.simulate.world.geometry import UP, about, length, pitched, unit, yawed
from tablecam.simulate.world.grips import PINCHES, PRESSES, GripName
from tablecam.simulate.world.kinematics import Hand
from tablecam.simulate.world.player import SeatedPlayer

MANNERS = {"place": (1.0, None), "slide": (0.68, None), "flick": (0.85, 0.72), "throw": (0.7, 0.45)}
"""The parts of a card's way after which it touches down, and after which it leaves the hand."""
RESTING = 1.45
"""Seconds. Fingers that stay on a card for longer belong to a hand that lies over the whole pile."""
SHORTEST_POISE = 0.3
"""Seconds. A card with less time than this to wait is carried straight to its pile."""
DESCENT_SECONDS = 0.2
"""Seconds for a poised card to come down."""
MOST_IN_FLIGHT = 8
"""The most cards of a moving pack that are drawn. The rest would be hidden beneath them."""
CUT = 0.55
"""Seconds for one cut of a shuffle."""
UNTIDY = 0.12
"""The standard deviation, in centimetres, of the cards' places in a pile that has been squared."""


class Choreography:
    def __init__(self, staging: Staging) -> None:
        script = staging.script
        rng = self._rng = Rng(staging.seed + 1)
        self._staging, self._script = staging, script
        self._manners = [rng.arrays.dirichlet([2, 1.5, 0.7]).tolist() for _ in script.seats]
        self._presses = [rng.sample(PRESSES, 2) for _ in script.seats]
        self.arms = [arm for number in range(len(script.seats)) for arm in idle_arms(rng, staging, number)]
        """Each player's right and left."""
        fans = {Spot("fan", 0, script.seats[i // 2]): arm.fan for i, arm in enumerate(self.arms) if arm.fan}
        self.piles = CardPiles(rng, staging, fans)
        for spot, count in _packs(script).items():
            for _ in range(count):
                self.piles.lay(DECK[0].code, spot, staging.place(spot), False, -2, UNTIDY)
        for move in script.moves:
            number = script.seats.index(move.seat)
            arm = move.arm ^ staging.leading_arms[number]
            self.arms[2 * number + arm].gestures += self._gestures(move, staging.players[number], arm)

    def _gestures(self, move: HandMove, player: SeatedPlayer, arm: int) -> Iterator[Gesture]:
        if move.t < 0:
            for card in move.cards:
                self.piles.take(move.source, card.code, move.grab)
                place = self._staging.place(move.target)
                self.piles.lay(card.code, move.target, place, move.face_up, move.t, UNTIDY)
        elif move.kind == "shuffle":
            cards = DECK[: min(MOST_IN_FLIGHT, len(self.piles.pile(move.target)))]
            for grab in np.arange(move.t, move.release - CUT, CUT).tolist() if cards else ():
                cut = replace(move, cards=cards, grab=grab, t=grab + 0.8 * CUT, release=grab + 0.85 * CUT)
                yield self._carry(cut, player, arm)
        elif move.cards:
            yield self._carry(move, player, arm)
        elif move.kind != "rest":
            yield self._touch(move, player, arm)

    def _touch(self, move: HandMove, player: SeatedPlayer, arm: int) -> TouchGesture:
        piles, place, flights = self.piles, self._staging.place(move.target), []
        if move.kind == "straighten":
            pile = piles.pile(move.target)
            for placement in reversed(pile):
                piles.take(move.target, placement.code, move.t)
            for before in pile:
                after = piles.lay(before.code, move.target, place, True, move.release, UNTIDY / 2)
                turn_to_meet(after, before.pose(0), 0)
                leg = PathSegment(move.t, move.release, before.pose(0), after.pose(0), touchdown=1e-6)
                flights.append(Flight(before, after, (leg,), 0))
        grip = player.grip("cupped" if flights else self._rng.choice(["flat", "spread"]))
        top = piles.top(move.target)
        return TouchGesture(move, tuple(flights), Hand(place.at(top), grip, floor=top), 0.25 * bool(flights))

    def _manner(self, move: HandMove) -> str:
        if move.kind != "play" or len(move.cards) > 1 or move.release - move.t > RESTING:
            return "place"
        if move.poised < SHORTEST_POISE and Hardship.THROWN in self._staging.look.hardships and self._rng.chance(0.5):
            return "throw"
        return self._rng.choices(list(MANNERS)[:3], self._manners[self._script.seats.index(move.seat)])[0]

    def _carry(self, move: HandMove, player: SeatedPlayer, arm: int) -> CarryGesture:
        rng, piles, manner, hovers = self._rng, self.piles, self._manner(move), move.kind == "hover"
        target, lands = (move.source, move.release) if hovers else (move.target, move.t)
        place = self._staging.place(target) if hovers else piles.landing(move, manner == "throw")
        untidy = UNTIDY * (len(move.cards) > 1 or target.kind != "centre")
        heading = player.heading(arm, self._staging.place(move.target).at(0))
        taken = [piles.take(move.source, card.code, move.grab) for card in reversed(move.cards)][::-1]
        placements = []
        for card, before in zip(move.cards, taken, strict=True):
            placements.append((before, after := piles.lay(card.code, target, place, move.face_up, lands, untidy)))
            turn_to_meet(after, before.pose(move.grab), heading)
        start, end = placements[-1][0].pose(move.grab), placements[-1][1].pose(lands)
        touchdown, leaves = MANNERS[manner]
        turned = start[2, 2] * end[2, 2] < 0
        arc = min(4.5, 1.5 + 0.12 * length(end[:3, 3] - start[:3, 3])) * rng.uniform(0.6, 1.2) + 1.5 * turned
        whole = PathSegment(move.grab, lands, start, end, arc, touchdown, heading, -1 if arm else 1)
        whole = replace(whole, spin=rng.gauss(0, 0.5) * (manner == "throw"))
        if hovers or move.poised >= SHORTEST_POISE:
            legs, carrying = self._waiting(move, whole, player, arm)
        else:
            name = rng.choice(PINCHES[:2]) if turned or placements[-1][0].held else rng.choice(PINCHES[1:])
            legs, carrying = (whole,), Hand(player.purchase(arm, end, name), player.grip(name))
        floor = piles.top(move.target) if move.target.kind == "centre" else 0
        flights = tuple(_flight(*pair, legs, floor) for pair in placements[-MOST_IN_FLIGHT:])
        taking = self._hold(placements[-1][0], start, rng.choice([PINCHES[2], PINCHES[3], "two_fingers"]), player, arm)
        laying = self._hold(placements[-1][1], end, "open" if leaves else self._press(move), player, arm)
        lets_go = legs[-1].begins + leaves * (lands - legs[-1].begins) if leaves else move.release
        return CarryGesture(move, flights, (taking, carrying, laying), lets_go)

    def _press(self, move: HandMove) -> GripName:
        if move.kind == "play" and move.release - move.t > RESTING:
            return "flat"
        if len(move.cards) > 1:
            return "by_the_edges"
        return self._rng.choice(self._presses[self._script.seats.index(move.seat)])

    def _hold(self, placement: Placement, pose: Array, name: GripName, player: SeatedPlayer, arm: int) -> Hand:
        """At a card that is at rest, from its middle. One in a fan is pinched, whatever the grip would be."""
        if placement.held:
            name = self._rng.choice(PINCHES[:2])
            return Hand(player.purchase(arm, pose, name), player.grip(name), unit(pose[:3, 2] + UP))
        return Hand(player.purchase(arm, pose, name), player.grip(name), floor=float(pose[2, 3]))

    def _waiting(
        self, move: HandMove, whole: PathSegment, player: SeatedPlayer, arm: int
    ) -> tuple[tuple[PathSegment, ...], Hand]:
        """The card waits over the pile, or short of it if another card is to land there meanwhile."""
        rng, ahead = self._rng, yawed(whole.heading)
        rival = any(o.target == move.target and move.grab < o.release and o.t < move.t for o in self._script.moves)
        short, gap = (rng.uniform(6, 11), rng.uniform(3, 7)) if rival else (rng.uniform(0, 3), rng.log_uniform(1.2, 8))
        place = self._staging.place(move.target)
        x, y, _ = place.at(0) - short * ahead[:, 1]
        pose = flat_pose(x, y, self.piles.top(move.target) + gap, place.yaw + rng.gauss(0, 0.25), True, (0, 0))
        pose = about(ahead @ pitched(-rng.uniform(0, 0.15)) @ ahead.T, pose[:3, 3]) @ pose
        pose = shortest_turn(whole.start, pose, whole.heading)
        hand, lift = player.pinch(arm, pose)
        pose = raised(pose, lift)
        if move.kind == "hover":
            arrives, leaves = move.t, move.release - (move.t - move.grab)
        else:
            arrives, leaves = move.t - move.poised, move.t - DESCENT_SECONDS
        out = replace(whole, ends=arrives, end=pose, arc=whole.arc / 2, touchdown=1)
        down = replace(whole, begins=leaves, start=pose, arc=0)
        return (out, down), replace(hand, at=hand.at - pose[:3, 3])


def _flight(before: Placement, after: Placement, legs: tuple[PathSegment, ...], floor: float) -> Flight:
    """Each card of a bundle follows the top one, from its own start to its own end."""
    first = replace(legs[0], start=before.pose(legs[0].begins))
    last = replace(legs[-1] if len(legs) > 1 else first, end=after.pose(legs[-1].ends))
    if len(legs) == 1:
        return Flight(before, after, (last,), floor)
    waiting = raised(first.end, max(-5 * THICKNESS, (last.end - legs[-1].end)[2, 3]))
    return Flight(before, after, (replace(first, end=waiting), replace(last, start=waiting)), floor)


def _packs(script: Script) -> Counter[Spot]:
    """How many cards each player must have in front of them at the start, to deal all that they do."""
    held: Counter[Spot] = Counter()
    needed: Counter[Spot] = Counter()
    for move in script.moves:
        held[move.source] -= len(move.cards)
        if move.source.kind == "away":
            needed[move.source] = max(needed[move.source], -held[move.source])
        held[move.target] += len(move.cards)
    return needed
