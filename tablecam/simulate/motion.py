"""From a script's moves to where every card and every hand is, at any moment."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from tablecam.art.dice import Dice
from tablecam.rules.seats import Seat
from tablecam.simulate.layout import Layout, Pose
from tablecam.simulate.look import Hardship, Look
from tablecam.simulate.script import Move, Script, Spot

BACK = "BACK"
WITHDRAW = 0.3
"""Seconds for a hand to go home, or to come from there."""
LETS_GO = 0.5
"""The part of its way for which a thrown card is in the hand."""
RESTING = 1.45
"""Fingers that stay longer than this belong to a hand that lies over the whole pile."""
MOST_IN_FLIGHT = 8
"""The rest of a pack in motion is hidden beneath these."""


def eased(part: float) -> float:
    part = min(1.0, max(0.0, part))
    return part * part * (3 - 2 * part)


@dataclass(eq=False)
class Lying:
    """A card at rest, or in a fan."""

    code: str
    shows: str
    spot: Spot
    pose: Pose
    since: float
    until: float = math.inf


@dataclass(frozen=True)
class Carried:
    """A card in motion. `lift` is 0 on the table and 1 well above it, and `narrow` is under 1 while it is turned."""

    shows: str
    pose: Pose
    lift: float = 1.0
    narrow: float = 1.0


@dataclass
class Gesture:
    """One move, with its places."""

    move: Move
    start: Pose
    end: Pose
    grip: tuple[float, float]
    """From the middle of the card to the fingertips."""
    thrown: bool
    cards: list[tuple[Lying, Lying]] = field(default_factory=list)
    """Each card as it lay, and as it will."""

    def _part(self, t: float) -> float:
        move = self.move
        part = (t - move.grab) / (move.t - move.grab)
        if move.kind == "hover":
            return 0.92 * min(eased(part), eased((move.release - t) / (move.t - move.grab)))
        return eased(part)

    def _tremor(self, pose: Pose, t: float) -> Pose:
        """Nothing that is held is ever still."""
        if self.move.kind == "shuffle":
            out = eased((t - self.move.grab) / WITHDRAW) * eased((self.move.release - t) / WITHDRAW)
            return pose.moved(0.5 * math.sin(0.9 * t) + 0.16 * math.sin(14 * t), -out * (1.9 + 0.4 * math.sin(0.6 * t)))
        if self.move.kind == "hover":
            return pose.moved(0.035 * math.sin(9 * t), 0.035 * math.cos(7 * t), 0.04 * math.sin(5 * t))
        return pose

    def tip(self, t: float) -> Pose:
        part = min(self._part(t), LETS_GO) if self.thrown else self._part(t)
        x, y, _ = self._tremor(self.start.towards(self.end, part), t)
        return Pose(x + self.grip[0], y + self.grip[1])

    def carried(self, t: float) -> list[Carried]:
        move, part = self.move, self._part(t)
        if move.kind == "shuffle":
            pack = self._tremor(self.start, t)
            return [Carried(BACK, pack.moved(-0.3 * math.sin(14 * t) - 0.3, 0, -0.2)), Carried(BACK, pack)]
        if move.kind == "straighten":
            squared = eased((t - move.t) / (move.release - move.t))
            return [Carried(a.shows, a.pose.towards(b.pose, squared), 0) for a, b in self.cards if t >= move.t]
        if move.kind != "hover" and t >= move.t:
            return []
        lift = 1 if move.kind == "hover" else min(1, 4 * part, 4 * max(0, (0.75 if self.thrown else 1) - part))
        # A card from a fan is turned at once; one from the table on its way.
        turned = min(1, part * (3 if move.source.kind == "fan" else 1.2))
        return [
            Carried(
                (before if turned < 0.5 else after).shows,
                self._tremor(before.pose.towards(after.pose, part), t),
                lift,
                1 if before.shows == after.shows else max(0.1, abs(math.cos(math.pi * turned))),
            )
            for before, after in self.cards
        ]


@dataclass
class Arm:
    seat: Seat
    left: bool
    home: Pose
    shoulder: Pose
    gestures: list[Gesture] = field(default_factory=list)

    def _latest(self, t: float) -> int:
        return bisect_right(self.gestures, t, key=lambda gesture: gesture.move.grab) - 1

    def gesture(self, t: float) -> Gesture | None:
        latest = self._latest(t)
        return self.gestures[latest] if latest >= 0 and t < self.gestures[latest].move.release else None

    def pose(self, t: float) -> Pose:
        """The fingertips, pointing away from the shoulder."""
        x, y, _ = self._tip(t)
        x, y = x + 0.006 * math.sin(5 * t + self.home.x), y + 0.006 * math.sin(3.7 * t)
        return Pose(x, y, math.atan2(x - self.shoulder.x, self.shoulder.y - y))

    def _tip(self, t: float) -> Pose:
        if gesture := self.gesture(t):
            return gesture.tip(t)
        latest = self._latest(t)
        left_at, origin, due, goal = -math.inf, self.home, math.inf, self.home
        if latest >= 0:
            left_at = self.gestures[latest].move.release
            origin = self.gestures[latest].tip(left_at)
        if latest + 1 < len(self.gestures):
            due = self.gestures[latest + 1].move.grab
            goal = self.gestures[latest + 1].tip(due)
        if due - left_at < 2 * WITHDRAW:
            return origin.towards(goal, eased((t - left_at) / (due - left_at)))
        going = origin.towards(self.home, eased((t - left_at) / WITHDRAW))
        return going.towards(goal, eased(1 - (due - t) / WITHDRAW))


class Motion:
    def __init__(self, script: Script, look: Look, layout: Layout) -> None:
        dice = self._dice = Dice(script.seed + 1)
        self._layout, self._hardships = layout, look.hardships
        self._sprawl = dice.uniform(0.025, 0.07)
        self._open_fans = {seat for seat in script.seats if dice.chance(0.35)}
        self._stacks: defaultdict[Spot, list[Lying]] = defaultdict(list)
        self.lying: list[Lying] = []
        """Every stay of every card, lowest first."""
        arms = {(seat, arm): self._arm(seat, bool(arm)) for seat in script.seats for arm in (0, 1)}
        for move in script.moves:
            gesture = self._gesture(move)
            if move.t >= 0:
                arms[move.seat, move.arm].gestures.append(gesture)
        self.arms = [arm for arm in arms.values() if arm.gestures]

    def _arm(self, seat: Seat, left: bool) -> Arm:
        layout, hand = self._layout, -1 if left else 1
        wide = self._dice.uniform(3, 4) if Hardship.CROSSING in self._hardships else self._dice.uniform(0.5, 1.4)
        home = layout.before(seat, hand * 0.75, layout.seat(seat) + self._dice.uniform(-0.15, 0.2))
        return Arm(seat, left, home, layout.before(seat, hand * wide, layout.seat(seat) + 2.6))

    def _gesture(self, move: Move) -> Gesture:
        dice, layout = self._dice, self._layout
        thrown = move.kind == "play" and Hardship.THROWN in self._hardships and dice.chance(0.5)
        covers = move.kind in ("slap", "straighten") or (move.kind == "play" and move.release - move.t > RESTING)
        reach = dice.uniform(-0.75, -0.55) if covers else dice.uniform(-0.15, 0.35)
        grip = layout.before(move.seat, dice.uniform(-0.15, 0.15), reach)
        start, end = layout.place(move.source), layout.place(move.target)
        gesture = Gesture(move, start, end, (grip.x, grip.y), thrown and not covers)
        if move.kind == "straighten":
            pile = self._stacks[move.target]
            cards = []
            for card in pile[:]:
                card.until = move.t
                pile.remove(card)
                squared = self._nearest(end, card.pose)
                cards.append((card, self._lay(card.code, True, move.target, squared, 0.008, move.release)))
        else:
            landing = self._landing(move, gesture.thrown)
            taken = [self._take(move, card.code) for card in reversed(move.cards)]
            cards = [(before, self._arrive(move, before, landing)) for before in reversed(taken)]
            if cards:
                gesture.start, gesture.end = cards[-1][0].pose, cards[-1][1].pose
        gesture.cards = cards[-MOST_IN_FLIGHT:]
        return gesture

    def _landing(self, move: Move, thrown: bool) -> Pose:
        dice, place = self._dice, self._layout.place(move.target)
        if move.target.kind != "centre" or move.kind == "deal":
            return place
        sprawl = self._sprawl * (0.4 if move.kind == "open" else 1.5 if thrown else 1)
        right, back, turn = (max(-2, min(2, dice.gauss(0, 1))) * sprawl for _ in range(3))
        if move.kind == "play" and Hardship.STRAY in self._hardships and dice.chance(0.08):
            right = -math.copysign(self._layout.pitch * dice.uniform(0.3, 0.42), place.x)
        return place.moved(right, back, turn * (5 if thrown else 2.5))

    def _take(self, move: Move, code: str) -> Lying:
        stack = self._stacks[move.source]
        if move.source.kind == "away":
            return Lying(code, BACK, move.source, self._layout.place(move.source), 0)
        card = next(card for card in reversed(stack) if card.code == code)
        card.until = move.grab
        stack.remove(card)
        return card

    def _arrive(self, move: Move, before: Lying, landing: Pose) -> Lying:
        if move.kind == "hover":
            self._lay(before.code, before.shows != BACK, move.source, before.pose, 0, move.release)
            return Lying(before.code, before.code, move.target, self._nearest(landing, before.pose), 0)
        face_up = move.target.seat in self._open_fans if move.target.kind == "fan" else move.face_up
        if move.target.kind == "away":
            return Lying(before.code, before.shows, move.target, self._nearest(landing, before.pose), 0)
        untidy = 0.012 if len(move.cards) > 1 or move.target.kind != "centre" else 0
        return self._lay(before.code, face_up, move.target, self._nearest(landing, before.pose), untidy, move.t)

    @staticmethod
    def _nearest(pose: Pose, to: Pose) -> Pose:
        """The same place, by the shortest turn: a card is alike either way up."""
        return pose._replace(angle=pose.angle + math.pi * round((to.angle - pose.angle) / math.pi))

    def _lay(self, code: str, face_up: bool, spot: Spot, pose: Pose, untidy: float, t: float) -> Lying:
        gauss = self._dice.gauss
        pose = pose.moved(gauss(0, untidy), gauss(0, untidy), gauss(0, 2 * untidy))
        card = Lying(code, code if face_up else BACK, spot, pose, t)
        self._stacks[spot].append(card)
        self.lying.append(card)
        return card
