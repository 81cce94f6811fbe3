"""Where a ray meets a capsule or a card, and the second step of rendering: which things a tile's rays can meet."""

import math

from tablecam.picture import Array
from tablecam.train.pile.buffers import AT_CLOSE, AT_OPEN, EYE, TILE, TILES
from tablecam.train.pile.dtypes import LAMPS, PERSON_CAPSULES
from tablecam.train.pile.vectors import (
    ONE,
    TINY,
    ZERO,
    Struct,
    Vector,
    cross,
    dot,
    length,
    load,
    minus,
    mix,
    portable,
    saturated,
    single,
    step,
    unit,
    vector,
)

CULLINGS = TILES * TILES * (LAMPS + 1)
"""The jobs of this step in one frame."""
CORNER_RADIUS = single(0.35)
CARD_RADIUS = single(5.7)
"""No part of a card is further from its centre."""
PENUMBRA = single(0.12)
"""Half the width of a shadow's edge, even under the smallest lamp."""
BLUR_REACH = single(1.9)
"""A pixel's rays start up to this many times the camera's blur from its middle."""


@portable
def table_point(script: Struct, around: Array, frame: int, row: int, column: int) -> Vector:
    """The place on the table that a pixel of the crop stands for."""
    axes, anchor = script["camera"]["axes"], script["exposures"][frame]["anchor"]
    x, y = around[row, column, 0], around[row, column, 1]
    return vector(anchor[0] + axes[0, 0] * x + axes[0, 1] * y, anchor[1] + axes[1, 0] * x + axes[1, 1] * y, 0)


@portable
def pass_axis(start: Vector, end: Vector, origin: Vector, way: Vector) -> tuple[float, float, float]:
    """Where a ray comes nearest to a capsule's axis: the share of the axis, the distance along the ray, and the gap."""
    axis, offset = minus(end, start), minus(origin, start)
    shared = dot(way, axis)
    share = saturated((dot(offset, axis) - dot(offset, way) * shared) / (abs(dot(axis, axis) - shared * shared) + TINY))
    nearest = minus(step(start, axis, share), origin)
    distance = dot(nearest, way)
    return share, distance, length(step(nearest, way, -distance))


@portable
def radius_at(capsule: Struct, share: float) -> float:
    return single(capsule["radii"][0] + (capsule["radii"][1] - capsule["radii"][0]) * share)


@portable
def axis_at(scratch: Struct, number: int, instant: float) -> tuple[Vector, Vector]:
    """A capsule's ends, when that share of the exposure has passed."""
    first, last = scratch["capsules"][AT_OPEN, number], scratch["capsules"][AT_CLOSE, number]
    return mix(load(first["start"]), load(last["start"]), instant), mix(load(first["end"]), load(last["end"]), instant)


@portable
def card_at(scratch: Struct, number: int, instant: float) -> tuple[Vector, Vector, Vector]:
    """A card's centre and the ways of its sides, when that share of the exposure has passed."""
    first, last = scratch["cards"][AT_OPEN, number], scratch["cards"][AT_CLOSE, number]
    return (
        mix(load(first["centre"]), load(last["centre"]), instant),
        mix(load(first["across"]), load(last["across"]), instant),
        mix(load(first["along"]), load(last["along"]), instant),
    )


@portable
def cross_card(
    card: tuple[Vector, Vector, Vector], half: Array, origin: Vector, way: Vector
) -> tuple[float, float, float, float]:
    """Where a ray crosses a card's plane: how far outside the rounded outline, the distance along the ray, and the
    place across and along the card, from -1 to 1."""
    centre, across, along = card
    normal = cross(across, along)
    slope = dot(way, normal)
    distance = dot(minus(centre, origin), normal) / (slope if abs(slope) > TINY else TINY)
    crossing = minus(step(origin, way, distance), centre)
    x, y = dot(crossing, across), dot(crossing, along)
    past_side, past_end = abs(x) - half[0] + CORNER_RADIUS, abs(y) - half[1] + CORNER_RADIUS
    in_a_corner = past_side > ZERO and past_end > ZERO
    outside = math.sqrt(past_side * past_side + past_end * past_end) if in_a_corner else max(past_side, past_end)
    return outside - CORNER_RADIUS, distance, x / half[0], y / half[1]


@portable
def _list_capsules(script: Struct, scratch: Struct, ray: tuple[Vector, Vector, float, float], found: Struct) -> None:
    origin, way, slack, widening = ray
    count = 0
    for number in range(script["player_count"] * PERSON_CAPSULES):
        first, last = scratch["capsules"][AT_OPEN, number], scratch["capsules"][AT_CLOSE, number]
        start, end = load(first["start"]), load(first["end"])
        moved = max(length(minus(load(last["start"]), start)), length(minus(load(last["end"]), end)))
        _, distance, gap = pass_axis(start, end, origin, way)
        radius = max(first["radii"][0], first["radii"][1])
        if radius > ZERO and gap < radius + moved + slack + widening * distance:
            found["capsules"][count] = number
            count += 1
    found["capsule_count"] = count


@portable
def _list_cards(
    script: Struct, scratch: Struct, ray: tuple[Vector, Vector, float, float], lying_too: bool, found: Struct
) -> None:
    origin, way, slack, widening = ray
    count = 0
    for number in range(script["card_count"]):
        card = scratch["cards"][AT_OPEN, number]
        if card["there"] and (card["raised"] or lying_too):
            centre = load(card["centre"])
            moved = length(minus(load(scratch["cards"][AT_CLOSE, number]["centre"]), centre))
            distance = dot(minus(centre, origin), way)
            if length(minus(step(origin, way, distance), centre)) < CARD_RADIUS + moved + slack + widening * distance:
                found["cards"][count] = number
                count += 1
    found["card_count"] = count


@portable
def cull(script: Struct, scratch: Struct, around: Array, frame: int, job: int) -> None:
    """List the things that rays from one tile can meet on their way to one lamp, or to the camera."""
    target, tile = job // (TILES * TILES), job % (TILES * TILES)
    top, left, found = tile // TILES * TILE, tile % TILES * TILE, scratch["in_reach"][tile, target]
    origin, slack = table_point(script, around, frame, top + TILE // 2, left + TILE // 2), ZERO
    for row in (top, top + TILE - 1):
        for column in (left, left + TILE - 1):
            slack = max(slack, length(minus(table_point(script, around, frame, row, column), origin)))
    if target == EYE:
        slack += BLUR_REACH * script["camera"]["blur"][1] + script["materials"]["edge_width"]
        ray = origin, unit(minus(load(script["camera"]["eye"]), origin)), slack, ZERO
    else:
        lamp = script["lamps"][target]
        ray = origin, unit(minus(load(lamp["at"]), origin)), slack + PENUMBRA, lamp["size"]
    _list_capsules(script, scratch, ray, found)
    _list_cards(script, scratch, ray, target == EYE, found)


@portable
def _shaded(depth: float, softness: float, size: float) -> float:
    """The share of a lamp that a thing of some size hides from a ray that passes so deep inside its outline."""
    return saturated((softness + depth) / (softness + softness)) * saturated(size / softness)


@portable
def light_reaching(
    scratch: Struct, in_reach: Struct, half: Array, point: Vector, lamp: Struct, clearance: float
) -> float:
    """The share of a lamp's light. A thing shades nothing that is within `clearance` times its radius."""
    way, light = unit(minus(load(lamp["at"]), point)), ONE
    for place in range(in_reach["capsule_count"]):
        capsule = scratch["capsules"][AT_OPEN, in_reach["capsules"][place]]
        share, distance, gap = pass_axis(load(capsule["start"]), load(capsule["end"]), point, way)
        radius = radius_at(capsule, share)
        if distance > clearance * radius:
            light *= ONE - _shaded(radius - gap, PENUMBRA + lamp["size"] * distance, radius)
    for place in range(in_reach["card_count"]):
        number = in_reach["cards"][place]
        if scratch["cards"][AT_OPEN, number]["raised"]:
            outside, distance, _, _ = cross_card(card_at(scratch, number, ZERO), half, point, way)
            if distance > clearance * CORNER_RADIUS:
                light *= ONE - _shaded(-outside, PENUMBRA + lamp["size"] * distance, half[0])
    return ONE - single(lamp["shadow"]) * (ONE - light)
