"""The first step of rendering: from keyframes to rectangles for the cards, and capsules for the people."""

import math
from typing import TypeAlias

from tablecam.picture import Array
from tablecam.train.pile.buffers import AT_OPEN
from tablecam.train.pile.dtypes import (
    ARM_CAPSULES,
    DIGITS,
    FINGER_ROOTS,
    FINGER_TIPS,
    FOREARM,
    MOST_CARDS,
    MOST_PLAYERS,
    PALM,
    PERSON_CAPSULES,
    SLEEVE,
    UPPER_ARM,
)
from tablecam.train.pile.vectors import (
    TINY,
    UP,
    Struct,
    Vector,
    cross,
    dot,
    length,
    level,
    load,
    minus,
    mix,
    plus,
    portable,
    saturated,
    single,
    step,
    store,
    swung,
    times,
    unit,
    vector,
)

KeySpan: TypeAlias = tuple[int, int, float]
"""The keys before and after some time, and the eased share of the way from one to the other."""
POSE_JOBS = 2 * (MOST_CARDS + MOST_PLAYERS)
"""The jobs of this step in one frame."""
RAISED = 0.02
"""Centimetres of height from which a card is ray-traced by its depth. Lower ones are ordered by their layers."""
EASY_REACH = 48.0
"""Centimetres from the shoulder. A player leans forward to reach further."""
THUMB, INDEX_FINGER, MIDDLE_FINGER, LITTLE_FINGER = 0, 1, 2, 4


@portable
def _between_keys(thing: Struct, t: float) -> KeySpan:
    last, after = thing["key_count"] - 1, 0
    while after < last and thing["keys"][after]["t"] < t:
        after += 1
    before, key = max(0, after - 1), thing["keys"][after]
    share = saturated((t - thing["keys"][before]["t"]) / max(key["t"] - thing["keys"][before]["t"], TINY))
    done, left = share ** key["easing"][0], (1 - share) ** key["easing"][1]
    return before, after, done / (done + left)


@portable
def _place(keys: Array, between: KeySpan) -> Vector:
    before, after, share = between
    straight = mix(load(keys[before]["at"]), load(keys[after]["at"]), share)
    return step(straight, UP, keys[after]["arc"] * math.sin(math.pi * share))


@portable
def _value(keys: Array, between: KeySpan, number: int) -> float:
    before, after, share = between
    return single(keys[before]["pose"][number] * (1 - share) + keys[after]["pose"][number] * share)


@portable
def _tilted(side: Vector, tilt: Vector) -> Vector:
    axis = unit(tilt)
    fixed = times(axis, dot(axis, side))
    return plus(fixed, swung(minus(side, fixed), cross(axis, side), length(tilt)))


@portable
def _pose_card(card: Struct, half: Array, t: float, opened: float, rectangle: Struct) -> None:
    keys, between = card["keys"], _between_keys(card, t)
    yaw, tilt = _value(keys, between, 0), vector(_value(keys, between, 1), _value(keys, between, 2), 0)
    flat = vector(math.cos(yaw), math.sin(yaw), 0)
    across, along = _tilted(flat, tilt), _tilted(cross(UP, flat), tilt)
    # A tilted card is lifted by most of its lowest corner's depth, so that little of it is in the table.
    centre = step(_place(keys, between), UP, 0.85 * (half[0] * abs(across[2]) + half[1] * abs(along[2])))
    store(rectangle["centre"], centre)
    store(rectangle["across"], across)
    store(rectangle["along"], along)
    rectangle["layer"] = max(keys[between[0]]["pose"][3], keys[between[1]]["pose"][3])
    rectangle["there"] = 1 if card["appears"] <= opened < card["vanishes"] else 0
    rectangle["raised"] = 1 if centre[2] >= RAISED else 0


@portable
def _join(capsule: Struct, start: Vector, end: Vector, first_radius: float, last_radius: float) -> None:
    store(capsule["start"], start)
    store(capsule["end"], end)
    capsule["radii"][0], capsule["radii"][1] = first_radius, last_radius


@portable
def _limb(arm: Struct, capsules: Array, part: int, start: Vector, end: Vector) -> None:
    _join(capsules[part], start, end, arm["radii"][part, 0], arm["radii"][part, 1])


@portable
def _grip(arm: Struct, t: float, number: int) -> float:
    tremor = arm["tremor"][number]
    return single(_value(arm["keys"], _between_keys(arm, t), number) + tremor[0] * math.sin(tremor[1] * t + tremor[2]))


@portable
def _pose_hand(arm: Struct, t: float, forward: Vector, capsules: Array) -> None:
    """With the wrist at the origin."""
    curl, spread, slope, roll = _grip(arm, t, 1), _grip(arm, t, 2), _grip(arm, t, 3), _grip(arm, t, 4)
    ahead, flat = swung(forward, UP, -slope), cross(UP, forward)
    rolled = swung(flat, cross(ahead, flat), roll)
    down, across = cross(rolled, ahead), times(rolled, arm["side"])
    for number in range(DIGITS):
        finger = arm["fingers"][number]
        way, bend = unit(step(ahead, across, finger["splay"] * (0.1 + 1.7 * spread))), curl * finger["bend"]
        root = step(times(ahead, finger["along"]), across, finger["across"])
        knuckle = step(root, swung(way, down, bend), 0.52 * finger["length"])
        tip = step(knuckle, swung(way, down, 1.9 * bend), 0.48 * finger["length"])
        _limb(arm, capsules, FINGER_ROOTS + number, root, knuckle)
        _limb(arm, capsules, FINGER_TIPS + number, knuckle, tip)
    thumb, index = capsules[FINGER_TIPS + THUMB]["end"], capsules[FINGER_TIPS + INDEX_FINGER]["end"]
    store(thumb, mix(load(thumb), load(index), saturated(curl * arm["pinch"])))
    for bone, number in enumerate((LITTLE_FINGER, MIDDLE_FINGER, INDEX_FINGER)):
        heel = times(across, (bone - 1) * arm["wrist_width"])
        _limb(arm, capsules, PALM + bone, heel, load(capsules[FINGER_ROOTS + number]["start"]))


@portable
def _wrist(arm: Struct, t: float, at: Vector, forward: Vector, capsules: Array) -> Vector:
    """Where the wrist must be for the fingertips of the posed hand to come to `at`."""
    lowest = -1.0
    for number in range(DIGITS):
        lowest = min(lowest, capsules[FINGER_TIPS + number]["end"][2])
    index, middle = capsules[FINGER_TIPS + INDEX_FINGER], capsules[FINGER_TIPS + MIDDLE_FINGER]
    tips = step(step(at, forward, _grip(arm, t, 0)), cross(UP, forward), arm["aside"])
    height = arm["above"] - lowest - arm["beneath"] * saturated(at[2] / 2)
    return step(minus(tips, level(mix(load(index["end"]), load(middle["end"]), 0.5))), UP, height)


@portable
def _pose_arm(arm: Struct, t: float, capsules: Array) -> Vector:
    """Returns the shoulder."""
    at, upright = _place(arm["keys"], _between_keys(arm, t)), load(arm["shoulder"])
    out = level(minus(at, upright))
    forward = swung(unit(out), cross(UP, unit(out)), arm["yaw"])
    _pose_hand(arm, t, forward, capsules)
    wrist = _wrist(arm, t, at, forward, capsules)
    for part in range(PALM, ARM_CAPSULES):
        _limb(arm, capsules, part, plus(load(capsules[part]["start"]), wrist), plus(load(capsules[part]["end"]), wrist))
    shoulder = step(upright, forward, 0.7 * max(0.0, length(out) - EASY_REACH))
    back = step(unit(level(minus(shoulder, wrist))), forward, -arm["elbow"][0])
    back = unit(step(back, cross(UP, forward), -arm["side"] * arm["elbow"][1]))
    elbow = step(wrist, unit(step(back, UP, arm["elbow"][2])), arm["forearm"])
    cuff = mix(wrist, elbow, arm["cuff"])
    _limb(arm, capsules, UPPER_ARM, elbow, shoulder)
    _limb(arm, capsules, SLEEVE, cuff, elbow)
    _limb(arm, capsules, FOREARM, wrist, cuff)
    return shoulder


@portable
def _pose_person(person: Struct, t: float, capsules: Array) -> None:
    first = _pose_arm(person["arms"][0], t, capsules)
    second = _pose_arm(person["arms"][1], t, capsules[ARM_CAPSULES:])
    neck, build, body = mix(first, second, 0.5), person["build"], capsules[2 * ARM_CAPSULES :]
    head = step(step(neck, UP, 17), unit(level(neck)), -person["stoop"])
    _join(body[0], first, second, 7 * build, 7 * build)
    _join(body[1], step(neck, UP, -7), step(times(level(neck), 1.15), UP, -12), 14 * build, 14 * build)
    _join(body[2], head, step(head, UP, 4), 8.5 * build, 8.5 * build)


@portable
def pose(script: Struct, scratch: Struct, frame: int, job: int) -> None:
    """One card or one person, as the shutter opens or as it closes."""
    thing, instant, shutter = job // 2, job % 2, script["exposures"][frame]["shutter"]
    player = thing - MOST_CARDS
    if thing < script["card_count"]:
        half = script["materials"]["half_card"]
        _pose_card(script["cards"][thing], half, shutter[instant], shutter[AT_OPEN], scratch["cards"][instant, thing])
    elif 0 <= player < script["player_count"]:
        capsules = scratch["capsules"][instant, player * PERSON_CAPSULES :]
        _pose_person(script["people"][player], shutter[instant], capsules)
