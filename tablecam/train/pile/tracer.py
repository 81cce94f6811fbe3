"""The third step of rendering: the colour of one pixel of a crop, by a few rays from the table up to the camera."""

import math
from typing import TypeAlias

from tablecam.picture import Array
from tablecam.train.pile.buffers import AT_OPEN, EYE, FIRST_PLAYER, NO_OWNER, TILE, TILES
from tablecam.train.pile.dtypes import LAMPS, PERSON_CAPSULES
from tablecam.train.pile.rays import (
    BLUR_REACH,
    axis_at,
    card_at,
    cross_card,
    light_reaching,
    pass_axis,
    radius_at,
    table_point,
)
from tablecam.train.pile.vectors import (
    NOTHING,
    ONE,
    TINY,
    UP,
    ZERO,
    Struct,
    Vector,
    cross,
    dot,
    level,
    load,
    minus,
    mix,
    plus,
    portable,
    product,
    saturated,
    scrambled,
    single,
    step,
    store,
    swung,
    times,
    unit,
    vector,
)

Ray: TypeAlias = tuple[Vector, Vector, float]
"""Its start on the table, its way to the camera, and the share of the exposure that has passed."""
RAYS = 6
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
ROOM_LIGHT = LAMPS - 1
OWN_SHADOW = single(1.6)
"""The clearance, in radii, that keeps a limb from shading itself."""
SHININESS = single(60)
HALF, DOUBLE = single(0.5), single(2)


@portable
def _texel(picture: Array, x: float, y: float) -> Vector:
    """The linear colour at a place from 0 to 1 across and down."""
    x, y = saturated(x) * single(picture.shape[1] - 1.001), saturated(y) * single(picture.shape[0] - 1.001)
    column, row = int(x), int(y)
    upper = mix(load(picture[row, column]), load(picture[row, column + 1]), x - single(column))
    lower = mix(load(picture[row + 1, column]), load(picture[row + 1, column + 1]), x - single(column))
    colour = times(mix(upper, lower, y - single(row)), 1 / 255)
    return product(colour, colour)


@portable
def _mirrored(x: float) -> float:
    return abs(x - DOUBLE * single(math.floor(x * HALF + HALF)))


@portable
def _cloth(tables: Array, which: float, x: float, y: float) -> Vector:
    return _texel(tables[int(which * len(tables))], _mirrored(x), _mirrored(y))


@portable
def _print_on(script: Struct, prints: Array, number: int, face_up: bool, x: float, y: float) -> Vector:
    deck, column = int(script["materials"]["deck"] * len(prints)), script["cards"][number]["face"] if face_up else 0
    return _texel(prints[deck, column], HALF + HALF * x, HALF + HALF * y)


@portable
def _meet_cards(script: Struct, scratch: Struct, in_reach: Struct, ray: Ray) -> tuple[int, float, int, bool]:
    """The raised card nearest to the camera and its distance; the uppermost lying card; and whether the ray passes just
    outside the edge of one that lies higher still. No card is -1."""
    origin, way, instant = ray
    materials = script["materials"]
    raised, nearest, lying, layer, edge = -1, ZERO, -1, -ONE, -ONE
    for place in range(in_reach["card_count"]):
        number = int(in_reach["cards"][place])
        card = scratch["cards"][AT_OPEN, number]
        outside, distance, _, _ = cross_card(card_at(scratch, number, instant), materials["half_card"], origin, way)
        if card["raised"]:
            if outside < ZERO and distance > nearest:
                raised, nearest = number, distance
        elif outside < ZERO:
            if card["layer"] > layer:
                lying, layer = number, card["layer"]
        elif outside < materials["edge_width"]:
            edge = max(edge, card["layer"])
    return raised, nearest, lying, edge > layer


@portable
def _meet_people(scratch: Struct, in_reach: Struct, ray: Ray, nearest: float) -> tuple[int, float]:
    """The capsule that is nearest to the camera and its distance, or -1 if none is further up than `nearest`."""
    origin, way, instant = ray
    found = -1
    for place in range(in_reach["capsule_count"]):
        number = int(in_reach["capsules"][place])
        start, end = axis_at(scratch, number, instant)
        share, distance, gap = pass_axis(start, end, origin, way)
        radius = radius_at(scratch["capsules"][AT_OPEN, number], share)
        if gap < radius:
            distance += math.sqrt((radius - gap) * (radius + gap))
            if distance > nearest:
                found, nearest = number, distance
    return found, nearest


@portable
def _limb_surface(
    script: Struct, scratch: Struct, tables: Array, number: int, ray: Ray, point: Vector
) -> tuple[Vector, Vector]:
    """The colour and the normal."""
    origin, way, instant = ray
    paint = script["people"][number // PERSON_CAPSULES]["paints"][number % PERSON_CAPSULES]
    start, end = axis_at(scratch, number, instant)
    share = pass_axis(start, end, origin, way)[0]
    normal, scale = unit(minus(point, mix(start, end, share))), paint["cloth_scale"]
    round_it = (dot(normal, unit(cross(minus(end, start), UP))) + ONE) * single(0.25)
    cloth = _cloth(tables, paint["cloth"], share * scale + single(0.13 * number), round_it * scale)
    stripes = ONE + paint["stripes"] * math.sin(single(30) * share * scale)
    return times(mix(load(paint["colour"]), cloth, paint["cloth_share"]), stripes), unit(
        mix(normal, way, paint["flatness"])
    )


@portable
def _card_surface(script: Struct, scratch: Struct, prints: Array, number: int, ray: Ray) -> tuple[Vector, Vector]:
    """The same for the side of a card that is towards the camera. One that lies is never quite flat."""
    origin, way, instant = ray
    card, materials = card_at(scratch, number, instant), script["materials"]
    _, _, x, y = cross_card(card, materials["half_card"], origin, way)
    normal = unit(cross(card[1], card[2]))
    face_up = dot(normal, way) > ZERO
    warp = materials["warp"] * (x * (scrambled(number, 0) - HALF) + y * (scrambled(number, 1) - HALF))
    return times(_print_on(script, prints, number, face_up, x, y), ONE + warp), times(normal, ONE if face_up else -ONE)


@portable
def _table_colour(materials: Struct, tables: Array, at: Vector) -> Vector:
    cos, sin = materials["table_axis"][0], materials["table_axis"][1]
    x, y = cos * at[0] + sin * at[1] + materials["table_offset"], cos * at[1] - sin * at[0] + HALF
    return product(_cloth(tables, materials["table"], x, y), load(materials["table_tint"]))


@portable
def _light_on_table(script: Struct, scratch: Struct, tile: int, at: Vector) -> Vector:
    light, half = NOTHING, script["materials"]["half_card"]
    for number in range(LAMPS):
        lamp = script["lamps"][number]
        if lamp["colour"][0] > ZERO:
            share = light_reaching(scratch, scratch["in_reach"][tile, number], half, at, lamp, ZERO)
            light = step(light, load(lamp["colour"]), share)
    return light


@portable
def _light_above(script: Struct, point: Vector, normal: Vector, main_share: float) -> Vector:
    """On a raised surface. A level one gets as much as the table, and only the main lamp casts shadows here."""
    light, wrap = (
        times(load(script["lamps"][ROOM_LIGHT]["colour"]), single(0.62) + single(0.38) * normal[2]),
        single(0.25),
    )
    for number in range(ROOM_LIGHT):
        lamp = script["lamps"][number]
        way = unit(minus(load(lamp["at"]), point))
        facing = min(max((dot(normal, way) + wrap) / (abs(way[2]) + wrap), ZERO), ONE + wrap)
        light = step(light, load(lamp["colour"]), facing * (ONE if number else main_share))
    return times(light, ONE + script["materials"]["raised_gain"] * saturated(point[2] * single(0.25)))


@portable
def _ray(camera: Struct, middle: Vector, way: Vector, number: int, dither: float) -> Ray:
    """The rays of a pixel lie on a spiral, and take their turns in the exposure in another order."""
    away = unit(plus(level(way), vector(TINY * 100, 0, 0)))
    along, across = times(away, camera["blur"][1]), times(cross(UP, away), camera["blur"][0])
    ring = BLUR_REACH * math.sqrt(single((number + 0.2) / RAYS))
    instant = (single((5 * number + 3) % RAYS) + dither) / single(RAYS)
    return step(middle, swung(across, along, single(number * GOLDEN_ANGLE)), ring), way, instant


@portable
def _radiance(
    script: Struct, scratch: Struct, textures: tuple[Array, Array], tile: int, middle: Vector, dither: float
) -> tuple[Vector, int, int]:
    """The mean over a pixel's rays; the owner that the first ray shows; and the uppermost lying card along it."""
    prints, tables = textures
    materials, main_lamp, in_reach = script["materials"], script["lamps"][0], scratch["in_reach"][tile, EYE]
    way, on_table = unit(minus(load(script["camera"]["eye"]), middle)), _light_on_table(script, scratch, tile, middle)
    mirroring = unit(plus(way, unit(minus(load(main_lamp["at"]), middle))))[2]
    glare = times(vector(1, 1, 1), materials["gloss"] * math.exp(SHININESS * (mirroring - ONE)))
    total, main_share, first_shown, first_lying = NOTHING, -ONE, -1, -1
    for number in range(RAYS):
        ray = _ray(script["camera"], middle, way, number, dither)
        raised, distance, lying, on_an_edge = _meet_cards(script, scratch, in_reach, ray)
        capsule, distance = _meet_people(scratch, in_reach, ray, distance)
        shown = FIRST_PLAYER + capsule // PERSON_CAPSULES if capsule >= 0 else raised if raised >= 0 else lying
        point = step(ray[0], way, distance)
        if capsule >= 0:
            colour, normal = _limb_surface(script, scratch, tables, capsule, ray, point)
        elif shown >= 0:
            colour, normal = _card_surface(script, scratch, prints, shown, ray)
        else:
            colour, normal = _table_colour(materials, tables, point), UP
        if shown == lying:
            colour = step(colour, glare, ONE if lying >= 0 else materials["table_gloss"])
            total = step(total, product(colour, on_table), ONE - materials["edge_shade"] if on_an_edge else ONE)
        else:
            if main_share < ZERO:  # one shadow ray serves the whole pixel
                clear = step(point, normal, 0.2)
                main_share = light_reaching(scratch, in_reach, materials["half_card"], clear, main_lamp, OWN_SHADOW)
            total = plus(total, product(colour, _light_above(script, point, normal, main_share)))
        if number == 0:
            first_shown, first_lying = shown, lying
    return times(total, 1 / RAYS), first_shown, first_lying


@portable
def _encoded(light: float, gamma: float) -> float:
    return single(255) * math.pow(saturated(light), gamma) + HALF


@portable
def trace(script: Struct, scratch: Struct, textures: tuple[Array, Array], around: Array, frame: int, job: int) -> None:
    """One pixel. The jobs go tile by tile, so that neighbouring threads of a GPU try the same things."""
    tile, inside = job // (TILE * TILE), job % (TILE * TILE)
    row, column = tile // TILES * TILE + inside // TILE, tile % TILES * TILE + inside % TILE
    camera, exposure, middle = (
        script["camera"],
        script["exposures"][frame],
        table_point(script, around, frame, row, column),
    )
    axis, limits = vector(camera["picture_axis"][0], camera["picture_axis"][1], 0), camera["limits"]
    along, across = dot(axis, middle), dot(cross(UP, axis), middle)
    colour, shown, lying = vector(camera["outside"], camera["outside"], camera["outside"]), -1, -1
    if limits[0] < along < limits[1] and limits[2] < across < limits[3]:
        light, shown, lying = _radiance(script, scratch, textures, tile, middle, scrambled(exposure["seed"], -job))
        falloff = math.exp(camera["falloff"] * min(max(along, single(-30)), single(30)))
        bands = ONE + camera["bands"] * math.sin(across * camera["band_pitch"] + exposure["band_phase"])
        blue, green, red = times(product(light, load(exposure["gain"])), falloff * bands)
        gamma = camera["gamma"]
        colour = vector(_encoded(blue, gamma), _encoded(green, gamma), _encoded(red, gamma))
    store(scratch["clean"][row, column], colour)
    scratch["shown"][row, column] = shown if shown >= 0 else NO_OWNER
    scratch["lying"][row, column] = lying if lying >= 0 else NO_OWNER
