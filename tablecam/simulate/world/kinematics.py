"""Inverse kinematics: from where a seated person's hands are to every bone of their body."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tablecam.picture import Array
from tablecam.simulate.world.body import Body
from tablecam.simulate.world.geometry import (
    RIGHT,
    UP,
    about,
    bearing_of,
    cross,
    facing,
    length,
    moved,
    pitched,
    transform,
    unit,
    vector,
    yawed,
)
from tablecam.simulate.world.grips import PAD, Grip, finger_bones, thumb_bones

MIRROR_X = np.diag([-1.0, 1, 1, 1])
LEANING_REACH, FULL_REACH = 0.84, 0.985
"""Parts of an arm's length: beyond the first a person leans, and beyond the second they rise from the chair."""
MOST_LEAN = 0.6
"""Radians by which a player leans forward at most."""
ELBOW = 4.5
"""Centimetres from the joint down to the table on which it rests."""
_SWIVELS = np.linspace(0.1, 1.9, 19)


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand makes this grip, with its contact at a place on a surface."""

    at: Array
    grip: Grip
    normal: Array = field(default_factory=lambda: UP)
    floor: float = 0.0
    """The height of what lies below. The hand is lifted rather than sink into it."""

    def towards(self, other: "Hand", part: float) -> "Hand":
        return Hand(
            self.at + (other.at - self.at) * part,
            self.grip.towards(other.grip, part),
            unit(self.normal + (other.normal - self.normal) * part),
            self.floor + (other.floor - self.floor) * part,
        )


@dataclass(frozen=True, eq=False)
class Posture:
    """How somebody sits."""

    chair: Array
    """The transform from their upright body to the room."""
    lean: float
    elbows: float
    """How far out they keep their elbows, from 0 to 1."""

    def heading(self, body: Body, arm: int, at: Array) -> float:
        """The yaw of a hand at this place, which follows the forearm. Arm 0 is the right."""
        x = body.joints["shoulder"][0] + 3 + 12 * self.elbows
        return bearing_of(at - moved(self.chair, vector(-x if arm else x, -4)))


@dataclass(frozen=True, eq=False)
class Skeleton:
    bones: Array
    """For each of `body.BONES`, the transform from rest to the room."""
    arms: Array
    """For the right and the left arm: shoulder, elbow, wrist and middle fingertip."""


class _PlacedHand(NamedTuple):
    """A right hand, seen from the chair."""

    rotation: Array
    wrist: Array
    digits: Array
    frames: Array
    lift: float


def lift_for(body: Body, posture: Posture, arm: int, hand: Hand) -> float:
    """How much higher this hand must be, to stay above its floor."""
    return _place(body, posture, arm, hand).lift


def pose(body: Body, posture: Posture, hands: tuple[Hand, Hand]) -> Skeleton:
    """The left arm is solved as a right arm in a mirror."""
    sides, table = (np.eye(4), MIRROR_X), -posture.chair[2, 3]
    placed = [_place(body, posture, arm, hand) for arm, hand in enumerate(hands)]
    trunk = _trunk(body, posture, np.array([moved(side, p.wrist) for side, p in zip(sides, placed, strict=True)]))
    bones, arms = [trunk], []
    for side, hand in zip(sides, placed, strict=True):
        arm_bones, joints = _arm(body, posture, side @ trunk[2] @ side, hand, table)
        bones.append(side @ arm_bones @ side)
        arms.append(moved(posture.chair @ side, joints))
    return Skeleton(posture.chair @ np.concatenate(bones), np.array(arms))


def _place(body: Body, posture: Posture, arm: int, hand: Hand) -> _PlacedHand:
    to_chair = (MIRROR_X if arm else np.eye(4)) @ np.linalg.inv(posture.chair)
    ahead = to_chair[:3, :3] @ yawed(posture.heading(body, arm, hand.at))[:, 1]
    normal = to_chair[:3, :3] @ hand.normal
    level = facing(ahead, cross(ahead, UP))
    rotation = _tipped(normal) @ level @ hand.grip.rotation
    (thumb, thumb_frames), (fingers, frames) = thumb_bones(body, hand.grip.thumb), finger_bones(body, hand.grip.fingers)
    digits = np.concatenate([thumb[None], fingers])
    wrist = moved(to_chair, hand.at) - rotation @ hand.grip.contact
    lowest = min((digits @ rotation[2]).min() - PAD * body.palm, -0.22 * body.palm)
    lift = max(0, hand.floor - posture.chair[2, 3] - lowest - wrist[2])
    return _PlacedHand(rotation, wrist + lift * UP, digits, np.concatenate([thumb_frames, frames]), float(lift))


def _tipped(normal: Array) -> Array:
    """The least rotation that takes UP to this normal."""
    x, y, z = normal
    k = 1 / max(1 + z, 1e-6)
    return np.array([[1 - k * x * x, -k * x * y, x], [-k * x * y, 1 - k * y * y, y], [-x, -y, z]])


def _trunk(body: Body, posture: Posture, wrists: Array) -> Array:
    joints, arm = body.joints, body.between("shoulder", "elbow") + body.between("elbow", "wrist")
    shoulders = joints["shoulder"] * np.array([[1, 1, 1], [-1, 1, 1]])
    short = np.linalg.norm(wrists - shoulders @ pitched(-posture.lean).T, axis=1) - LEANING_REACH * arm
    short = 3 * np.logaddexp(0, short / 3)
    lean = min(MOST_LEAN, posture.lean + 0.55 * short.max() / joints["shoulder"][2])
    twist = 0.45 * math.tanh((short[0] - short[1]) / 20) + 0.15 * bearing_of(wrists.mean(0))
    hips = about(pitched(-0.6 * lean), joints["hips"])
    belly = hips @ about(pitched(-0.25 * lean) @ yawed(0.4 * twist), joints["belly"])
    chest = belly @ about(pitched(-0.3 * lean) @ yawed(0.6 * twist), joints["chest"])
    head = chest @ about(yawed(-0.7 * twist) @ pitched(0.6 * lean - 0.35), joints["neck"])
    bones = np.array([hips, belly, chest, head, about(pitched(1.45), joints["hips"])])
    for shoulder, wrist in zip(shoulders, wrists, strict=True):
        reach = wrist - moved(bones[2], shoulder)
        bones[:, :3, 3] += unit(reach) * max(0, length(reach) - FULL_REACH * arm)
    return bones


def _elbow(body: Body, posture: Posture, shoulder: Array, hand: _PlacedHand, table: float) -> Array:
    """Of the circle on which the elbow can lie: low, in line with the hand, and clear of the table and the ribs."""
    upper, lower = body.between("shoulder", "elbow"), body.between("elbow", "wrist")
    reach = hand.wrist - shoulder
    span = min(length(reach), 0.999 * (upper + lower))
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    right, forward, up = facing(reach, cross(reach, UP) + 0.2 * span * RIGHT).T
    centre, radius = shoulder + along * forward, math.sqrt(max(upper**2 - along**2, 0))
    elbows = centre + radius * (np.outer(np.sin(_SWIVELS), right) - np.outer(np.cos(_SWIVELS), up))
    strain = (_SWIVELS - 0.3 - 0.8 * posture.elbows) ** 2 - 1.5 * unit(hand.wrist - elbows) @ hand.rotation[:, 1]
    strain += np.maximum(0, min(table + ELBOW, hand.wrist[2] + 2) - elbows[:, 2]) * np.clip(elbows[:, 1] / 12, 0, 1)
    shares = np.exp(-6 * (strain - strain.min()))  # a soft minimum, so that the elbow never jumps
    swivel = shares @ _SWIVELS / shares.sum()
    return np.asarray(centre + radius * (math.sin(swivel) * right - math.cos(swivel) * up))


def _arm(body: Body, posture: Posture, chest: Array, hand: _PlacedHand, table: float) -> tuple[Array, Array]:
    shoulder0, elbow0, wrist0 = (body.joints[name] for name in ("shoulder", "elbow", "wrist"))
    shoulder, wrist = moved(chest, shoulder0), hand.wrist
    elbow = _elbow(body, posture, shoulder, hand, table)
    hinge0, hinge = unit(cross(elbow0 - shoulder0, wrist0 - elbow0)), unit(cross(elbow - shoulder, wrist - elbow))
    upper = facing(elbow - shoulder, hinge) @ facing(elbow0 - shoulder0, hinge0).T
    bones = [chest, about(upper, shoulder0, shoulder)]
    turn, forearm0 = hand.rotation @ body.hand.T, facing(wrist0 - elbow0, hinge0)
    twisted = facing(wrist - elbow, turn @ hinge0)[:, 0]
    bones += [about(facing(wrist - elbow, x) @ forearm0.T, elbow0, elbow) for x in (hinge, hinge + twisted, twisted)]
    bones.append(about(turn, wrist0, wrist))
    digits = np.tile(np.eye(4), (15, 1, 1))
    digits[:, :3, :3] = hand.frames @ body.digit_frames.transpose(0, 2, 1)
    roots0, roots = body.digits[:, :3].reshape(-1, 3), hand.digits[:, :3].reshape(-1, 3)
    digits[:, :3, 3] = roots - np.einsum("bij,bj->bi", digits[:, :3, :3], roots0)
    digits = transform(hand.rotation, wrist) @ digits @ about(body.hand.T, wrist0, np.zeros(3))
    fingertip = wrist + hand.rotation @ hand.digits[2, 3]
    return np.concatenate([bones, digits]), np.array([shoulder, elbow, wrist, fingertip])
