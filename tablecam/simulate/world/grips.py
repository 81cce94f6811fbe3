"""The shapes that a right hand takes at a card table, and where its finger bones then lie."""

from dataclasses import dataclass, fields
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.simulate.world.body import Body
from tablecam.simulate.world.geometry import UP, cross, facing, length, pitched, rolled, unit, vector, yawed

GripName: TypeAlias = Literal[
    "thumb_on_top", "side_pinch", "fingers_on_top", "by_the_edges", "fan", "one_finger", "two_fingers", "all_fingers",
    "thumb_press", "flat", "spread", "cupped", "relaxed", "open", "fist",
]  # fmt: skip
PINCHES: tuple[GripName, ...] = ("thumb_on_top", "side_pinch", "fingers_on_top", "by_the_edges")
PRESSES: tuple[GripName, ...] = ("one_finger", "two_fingers", "all_fingers", "thumb_press")
PAD = 0.075
"""From a finger's bone to its skin, in palms."""


class GripShape(NamedTuple):
    """Angles are in degrees, and places in palms from the wrist."""

    curls: tuple[tuple[float, float], ...]
    """At the knuckle and the middle joint, from the index to the little finger. The last joint follows."""
    splay: float
    pitch: float
    roll: float
    """With the thumb's side raised."""
    contact: Literal["index", "middle", "thumb", "palm", "index_side", "span"]
    """What meets the card or the table."""
    thumb: tuple[float, float, float] | None = None
    """Its tip. With none, it pinches the card against the contact."""
    aside: float = 0
    """How far to the thumb's side of straight ahead a held card lies."""


RECIPES: dict[GripName, GripShape] = {
    "thumb_on_top": GripShape(((34, 50), (46, 60), (55, 66), (58, 68)), 1, 10, 66, "index_side", aside=35),
    "side_pinch": GripShape(((34, 52), (34, 56), (30, 56), (22, 50)), 1, 8, 28, "index_side", aside=70),
    "fingers_on_top": GripShape(((48, 20), (46, 24), (36, 30), (26, 30)), 3, 34, 18, "index", aside=10),
    "by_the_edges": GripShape(((22, 28), (24, 30), (24, 32), (18, 30)), 4, -2, 6, "span", (-0.2, 0.72, -0.72)),
    "fan": GripShape(((12, 22), (26, 34), (38, 44), (46, 50)), 1, 0, 136, "thumb", (-0.42, 1.06, -0.55)),
    "one_finger": GripShape(((26, 16), (14, 42), (14, 58), (8, 55)), 5, 2, 6, "index", (-0.42, 0.98, -0.42)),
    "two_fingers": GripShape(((28, 16), (28, 22), (14, 42), (6, 38)), 3, 4, 4, "middle", (-0.45, 0.95, -0.45)),
    "all_fingers": GripShape(((22, 20), (22, 26), (22, 24), (22, 12)), 5, 4, 3, "middle", (-0.55, 0.92, -0.42)),
    "thumb_press": GripShape(((16, 42), (22, 54), (26, 60), (26, 60)), 3, -8, 4, "thumb", (-0.36, 1.08, -0.58), 40),
    "flat": GripShape(((4, 6), (4, 7), (3, 7), (2, 6)), 3, 4, 2, "palm", (-0.66, 0.95, -0.14)),
    "spread": GripShape(((2, 4), (2, 4), (2, 4), (0, 4)), 12, 4, 2, "palm", (-0.95, 0.66, -0.14)),
    "cupped": GripShape(((12, 36), (12, 42), (14, 42), (16, 32)), 11, 4, 4, "span", (-0.62, 0.74, -0.56)),
    "relaxed": GripShape(((20, 28), (24, 36), (26, 40), (24, 38)), 4, 14, 16, "middle", (-0.46, 1.02, -0.38)),
    "open": GripShape(((12, 16), (12, 20), (12, 22), (8, 22)), 7, 6, 14, "middle", (-0.62, 0.92, -0.4)),
    "fist": GripShape(((66, 88), (72, 92), (74, 92), (74, 88)), 0, 14, 35, "middle", (-0.26, 1.02, -0.46)),
}


@dataclass(frozen=True, eq=False)
class Grip:
    """One person's way of making a shape. Angles are in radians, and places in the hand's own frame."""

    fingers: Array
    """For each finger, its splay and the curl of its three joints."""
    thumb: Array
    contact: Array
    attitude: Array
    """Yaw, pitch and roll, against the surface that is touched."""

    def towards(self, other: "Grip", part: float) -> "Grip":
        return Grip(*((1 - part) * getattr(self, f.name) + part * getattr(other, f.name) for f in fields(self)))

    @property
    def rotation(self) -> Array:
        return _rotation(self.attitude)


def _rotation(attitude: Array) -> Array:
    yaw, pitch, roll = attitude
    return np.asarray(yawed(yaw) @ pitched(pitch) @ rolled(roll))


def draw_grip(rng: Rng, body: Body, name: GripName) -> Grip:
    recipe, palm = RECIPES[name], body.palm
    loose = 0.4 if recipe.contact == "palm" or name == "fan" else 1.0
    curls = np.array(recipe.curls) * rng.uniform(0.85, 1.15) + rng.arrays.normal(0, 3 * loose, (4, 2))
    if name in (*PINCHES[:3], "one_finger", "thumb_press"):  # idle fingers stick out, or tuck in
        curls[1:] += np.outer([0.4, 0.9, 1], [0.6, 1]) * rng.uniform(-32, 26)
    splay = np.array([-1.1, -0.1, 0.8, 2]) * recipe.splay * rng.uniform(0.4, 1.5)
    fingers = np.radians(np.column_stack([splay, curls, curls[:, 1] * rng.uniform(0.3, 0.65)]))
    attitude = np.radians([rng.gauss(0, 7), rng.gauss(recipe.pitch, 5 * loose), rng.gauss(recipe.roll, 7 * loose)])
    up = _rotation(attitude).T @ UP
    if recipe.thumb is None:
        return _pinch(body, fingers, attitude, recipe.contact == "index_side")
    index, middle, *_ = joints = finger_bones(body, fingers)[0]
    thumb = within_reach(body, (vector(*recipe.thumb) + rng.arrays.normal(0, 0.04 * loose, 3)) * palm)
    places = {"index": index[3], "middle": middle[3], "thumb": thumb, "span": (thumb + middle[3]) / 2}
    contact = places.get(recipe.contact, middle[0] - up * 0.1 * palm)
    if name not in ("fan", "fist"):  # raise whatever would reach the table before the contact does
        sunk = np.maximum(0, (contact - joints[:, 3]) @ up)
        fingers[:, 1] -= sunk / np.maximum(joints[:, 3, 1] - joints[:, 0, 1], 0.5 * palm)
        thumb = thumb + up * max(0, (contact - thumb) @ up)
    return Grip(fingers, thumb, contact - up * PAD * palm, attitude)


def _pinch(body: Body, fingers: Array, attitude: Array, thumb_on_top: bool) -> Grip:
    """The fingers close until the thumb can meet the index, with a card between them."""
    across = _rotation(attitude)[2] * PAD * body.palm * (1.2 if thumb_on_top else -1)
    for _ in range(12):
        index = finger_bones(body, fingers)[0][0]
        thumb = (0.75 * index[2] + 0.25 * index[3] if thumb_on_top else index[3]) + 2 * across
        if length(thumb - body.digits[0, 0]) < 0.98 * body.phalanges[0].sum():
            break
        fingers = fingers + np.outer([1, 0.8, 0.5, 0.4], [0, 0.05, 0.06, 0.02])
    thumb = within_reach(body, thumb)
    return Grip(fingers, thumb, thumb - across, attitude)


def within_reach(body: Body, tip: Array) -> Array:
    root = body.digits[0, 0]
    return np.asarray(root + (tip - root) * min(1, body.phalanges[0].sum() / length(tip - root)))


def finger_bones(body: Body, fingers: Array) -> tuple[Array, Array]:
    """The four fingers' joints and tips, and the frames of their twelve bones."""
    splay, curl = fingers[:, :1] * np.ones(3), np.cumsum(fingers[:, 1:], axis=1)
    sin, cos = np.sin(splay), np.cos(splay)
    right = np.stack([cos, -sin, 0 * sin], -1)
    forward = np.stack([sin * np.cos(curl), cos * np.cos(curl), -np.sin(curl)], -1)
    up = np.stack([sin * np.sin(curl), cos * np.sin(curl), np.cos(curl)], -1)
    steps = np.concatenate([body.digits[1:, :1], forward * body.phalanges[1:, :, None]], axis=1)
    return np.cumsum(steps, axis=1), np.stack([right, forward, up], -1).reshape(-1, 3, 3)


_THUMB_CURLS = np.linspace(1.3, 0, 14)[:, None] * (0, 1, 1.7)


def thumb_bones(body: Body, tip: Array) -> tuple[Array, Array]:
    """The thumb's joints and the frames of its bones, curled just enough to end at `tip`."""
    root, lengths = body.digits[0, 0], body.phalanges[0]
    spans = abs(np.exp(1j * _THUMB_CURLS) @ lengths)
    curls = np.interp(length(tip - root), spans, _THUMB_CURLS[:, 1]) * _THUMB_CURLS[0] / _THUMB_CURLS[0, 1]
    curls -= np.angle(np.exp(1j * curls) @ lengths)
    nail = unit(vector(-1, 0, 0.8 + 1.1 * tip[2] / body.palm))  # it turns away as the thumb goes under the palm
    chord = facing(tip - root, cross(tip - root, nail))
    frames = np.array([chord @ pitched(-curl) for curl in curls])
    return np.cumsum([root, *(frames[:, :, 1] * lengths[:, None])], axis=0), frames
