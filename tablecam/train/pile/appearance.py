"""How people, cards, the table and the light look in one film. Variety matters more here than realism."""

import math

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.train.pile.dtypes import (
    ARM_CAPSULES,
    DIGITS,
    FINGER_DTYPE,
    FINGER_ROOTS,
    FINGER_TIPS,
    LAMPS,
    PALM,
    PERSON_CAPSULES,
)
from tablecam.train.pile.scene import ScriptedArm

USUAL_FINGERS = np.array([
    (2.6, 2.6, 7.6, 0.55, 0),
    (9.2, 2.7, 8.6, 0.1, 0),
    (9.6, 0.85, 9.4, 0, 0),
    (9.2, -1.0, 8.7, -0.1, 0),
    (8.4, -2.7, 7.0, -0.24, 0),
], FINGER_DTYPE)  # fmt: skip
USUAL_RADII = np.array([
    (4.4, 5.2), (3.2, 4.3), (2.3, 2.9),
    (1.9, 1.3), (1.9, 1.4), (1.9, 1.3),
    (1.7, 1.15), *[(1.0, 0.9)] * 4,
    (1.1, 0.95), *[(0.9, 0.75)] * 4,
])  # fmt: skip
"""At either end of each capsule of a grown-up's arm."""
HABITS = {(0, 0, 0, 0, 0): 11, (0, 0, 0, 1.2, 1.2): 5, (0, -0.3, 1.4, 1.4, 1.4): 2, (0, 0, 0, 0, -0.5): 2}
"""How much further each finger bends, and how often: all alike, two tucked in, one pointing, the little one out."""
SKIN = np.array([0.5, 0.68, 1])
"""Its hue. Powers of it give paler and ruddier ones."""
_COVERED_FROM = np.array([*[0, 1, *[math.inf] * (ARM_CAPSULES - 2)] * 2, -math.inf, -math.inf, 1.2])
"""For each capsule of a person, the amount of clothing from which it is cloth or hair."""


def _tint(rng: Rng, spread: float) -> Array:
    return rng.arrays.lognormal(0, spread, 3)


def _hand_shape(rng: Rng, size: float) -> tuple[Array, Array]:
    """Fingers and radii: from a child's stubby hand to a long thin one."""
    fingers, radii = USUAL_FINGERS.copy(), USUAL_RADII * size * rng.uniform(0.85, 1.25)
    fingers["along"] *= size * rng.uniform(0.88, 1.1)
    fingers["across"] *= size * rng.uniform(0.85, 1.2)
    fingers["length"] *= size * rng.uniform(0.78, 1.15) * rng.arrays.normal(1, 0.04, DIGITS)
    fingers["splay"][0] *= rng.uniform(0.6, 1.6)
    radii[:PALM] *= rng.uniform(0.85, 1.25)
    radii[FINGER_ROOTS:] *= rng.uniform(0.8, 1.15)
    radii[FINGER_TIPS:, 1] *= rng.uniform(0.75, 1.1)
    return fingers, radii


def _paint(rng: Rng, paints: Array, skin: Array) -> None:
    clothed = rng.uniform(-0.3, 2.6) > _COVERED_FROM
    cloth = np.minimum(rng.log_uniform(0.01, 0.8) * _tint(rng, 0.8 * rng.chance(0.7)), 0.9)
    paints["colour"] = np.where(clothed[:, None], cloth, skin * rng.arrays.lognormal(0, 0.06, (PERSON_CAPSULES, 1)))
    paints["flatness"], paints["cloth"] = rng.uniform(0, 0.9) ** 2, rng.uniform(0, 0.999)
    paints["cloth_scale"] = rng.log_uniform(0.2, 1.5)
    paints["cloth_share"] = np.where(clothed, rng.random() * rng.chance(0.5), rng.uniform(0, 0.3) ** 2)
    paints["stripes"] = np.where(clothed, rng.uniform(0, 0.8) * rng.chance(0.25), rng.uniform(0, 0.08))


def any_skin(rng: Rng) -> Array:
    """Now and then a glove, or a hand under coloured light."""
    hue = SKIN ** rng.uniform(0.6, 2.4) * _tint(rng, 0.5 if rng.chance(0.08) else 0.07)
    return np.asarray(rng.uniform(0.25, 0.95) ** 2 * hue)


def write_person(rng: Rng, person: Array, arms: list[ScriptedArm], skin: Array) -> None:
    size, shoulder_height, cuff = rng.uniform(0.62, 1.15), rng.uniform(20, 40), rng.uniform(0.02, 0.7) ** 1.5
    fingers, radii = _hand_shape(rng, size)
    for record, arm in zip(person["arms"], arms, strict=True):
        arm.path.write(record)
        shoulder = arm.sitter.chest + arm.sitter.outward * 1j * arm.side * rng.uniform(13, 24)
        record["shoulder"] = shoulder.real, shoulder.imag, shoulder_height
        record["side"], record["yaw"] = arm.side, arm.side * rng.gauss(0.15, 0.3)
        record["fingers"], record["radii"], record["cuff"] = fingers, radii, cuff
        record["forearm"], record["wrist_width"] = 26 * size, 0.9 * size
        [habit] = rng.choices(list(HABITS), list(HABITS.values()))
        record["fingers"]["bend"] = rng.arrays.uniform(0.35, 1.25, DIGITS) + habit
        record["tremor"] = rng.arrays.uniform((0, 1, 0), (0.09, 7, math.tau), record["tremor"].shape)
        record["pinch"], record["aside"] = rng.uniform(0, 0.9), rng.gauss(0, 1.1)
        record["above"], record["beneath"] = rng.uniform(0.5, 1.3), rng.uniform(0, 2) * rng.chance(0.4)
        record["elbow"] = rng.random(), rng.uniform(-0.1, 0.6), rng.uniform(-0.08, 0.6)
    person["stoop"], person["build"] = rng.uniform(0, 14), rng.uniform(0.8, 1.1)
    _paint(rng, person["paints"], skin)


def write_lamps(rng: Rng, lamps: Array) -> None:
    shares = np.array([rng.log_uniform(0.08, 1), rng.log_uniform(0.08, 1) * rng.chance(0.45), rng.log_uniform(0.08, 1)])
    spreads, sizes = (60, 60, 6), (rng.log_uniform(0.015, 0.35), rng.log_uniform(0.015, 0.35), rng.uniform(0.4, 0.9))
    for lamp, share, spread, size in zip(lamps, shares / shares.sum(), spreads, sizes, strict=True):
        lamp["at"] = rng.gauss(0, spread), rng.gauss(0, spread), rng.uniform(35, 190)
        lamp["size"], lamp["colour"] = size, share * _tint(rng, 0.09)
    lamps["shadow"] = rng.arrays.uniform(0.4, 1.5, LAMPS).clip(max=1) * rng.chance(0.93)


def write_materials(rng: Rng, materials: Array) -> None:
    turn, size = rng.uniform(0, math.tau), rng.log_uniform(30, 90)
    materials["table"], materials["deck"] = rng.uniform(0, 0.999), rng.uniform(0, 0.999)
    materials["table_axis"] = math.cos(turn) / size, math.sin(turn) / size
    materials["table_offset"] = rng.uniform(0, 2)
    materials["table_tint"] = rng.log_uniform(0.25, 1.3) * _tint(rng, 0.15)
    materials["table_gloss"] = rng.random() * rng.chance(0.3)
    materials["half_card"] = rng.uniform(2.8, 3.25), rng.uniform(4.3, 4.6)
    materials["gloss"] = rng.log_uniform(0.02, 0.9) * rng.chance(0.4)
    materials["edge_shade"], materials["edge_width"] = max(0, rng.uniform(-0.1, 0.65)), rng.uniform(0.05, 0.25)
    materials["warp"] = rng.uniform(0, 0.25)
    materials["raised_gain"] = rng.uniform(-0.3, 1.6) * rng.chance(0.4)
