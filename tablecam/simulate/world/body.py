"""A jointed human body of any build, from the waist up. datasets/derive_body.py makes its file."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.simulate.world.geometry import facing, length, unit
from tablecam.simulate.world.mesh import normals_of

BODY_FILE = Path(__file__).with_name("body.npz")
FINGER_NAMES = ("thumb", "index", "middle", "ring", "pinky")
TRUNK_BONES = ("hips", "belly", "chest", "head", "thighs")
_FINGER_BONES = tuple(f"{finger}{k}" for finger in FINGER_NAMES for k in (1, 2, 3))
ARM_BONES = ("clavicle", "upperarm", "forearm1", "forearm2", "forearm3", "hand", *_FINGER_BONES)
BONES = (*TRUNK_BONES, *(f"{bone}_{side}" for side in "rl" for bone in ARM_BONES))
_FINGER_JOINTS = tuple(f"{finger}{k}" for finger in FINGER_NAMES for k in (1, 2, 3, 4))
JOINTS = ("hips", "belly", "chest", "neck", "head", "clavicle", "shoulder", "elbow", "wrist", *_FINGER_JOINTS)
"""Those of the right arm. The left is its mirror image."""
SHAPE_STEP = 0.02
"""Centimetres to one unit of the stored shapes."""


@cache
def stored() -> dict[str, Array]:
    with np.load(BODY_FILE) as arrays:
        return dict(arrays)


@dataclass(frozen=True, eq=False)
class Body:
    """At rest: upright, facing +y, with the hips at the origin."""

    joints: dict[str, Array]
    points: Array

    @cached_property
    def normals(self) -> Array:
        return normals_of(self.points, stored()["triangles"])

    @cached_property
    def hand(self) -> Array:
        """The right hand's frame: forward to the middle knuckle, and up from the back of the hand."""
        joints = self.joints
        return facing(joints["middle1"] - joints["wrist"], joints["pinky1"] - joints["index1"])

    @cached_property
    def digits(self) -> Array:
        """For the thumb and each finger, its three joints and its tip, from the wrist and in the hand's frame."""
        digits = np.array([[self.joints[f"{finger}{k}"] for k in (1, 2, 3, 4)] for finger in FINGER_NAMES])
        return np.asarray((digits - self.joints["wrist"]) @ self.hand)

    @cached_property
    def phalanges(self) -> Array:
        """The length of each digit's three bones."""
        return np.asarray(np.linalg.norm(np.diff(self.digits, axis=1), axis=2))

    @cached_property
    def digit_frames(self) -> Array:
        """Of those fifteen bones, in the hand's frame. Up is the side of the nail."""
        nail = (stored()["nails"] > 128) & (stored()["weights"][:, BONES.index("thumb3_r")] > 128)
        thumb_up = unit(self.normals[nail].sum(0)) @ self.hand
        thumb, *fingers = np.diff(self.digits, axis=1)
        frames = [facing(bone, np.cross(thumb[-1], thumb_up)) for bone in thumb]
        return np.array(frames + [facing(bone, np.array([1.0, 0, 0])) for finger in fingers for bone in finger])

    @property
    def palm(self) -> float:
        """From the wrist to the middle knuckle."""
        return length(self.digits[2, 0])

    def between(self, one: str, other: str) -> float:
        return length(self.joints[one] - self.joints[other])


def draw_body(rng: Rng, child: bool) -> Body:
    male = rng.choice([rng.uniform(0, 0.2), rng.uniform(0.8, 1)])
    age, aged = ("child", rng.uniform(0.7, 1)) if child else ("old", max(0, rng.uniform(-1.2, 1)))
    origins = dict(zip(("african", "asian", "caucasian"), rng.arrays.dirichlet([0.6] * 3) * (1 - aged), strict=True))
    shares = {
        f"{sex} {name}": part * share
        for sex, part in (("male", male), ("female", 1 - male))
        for name, share in {**origins, age: aged}.items()
    }
    shares[rng.choice(["heavy", "heavy", "thin", "strong"])] = rng.uniform(0, 0.7 if child else 1.3)
    shares |= {"long fingers": rng.uniform(-0.6, 0.9), "thick fingers": rng.uniform(-0.7, 1)}
    mixture = np.array([shares.get(name, 0) for name in stored()["shape_names"]], np.float32) * SHAPE_STEP
    points = stored()["points"] + np.einsum("s,sxv->vx", mixture, stored()["shapes"])
    points = (points - points[0]) * rng.uniform(0.96, 1.1)
    return Body(dict(zip(JOINTS, points.astype(float), strict=False)), points[len(JOINTS) :])
