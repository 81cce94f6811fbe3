"""The last steps of rendering: what a lens, a sensor and a decoder do to the crops, and the truth that needs pixels.

The simulator's sensor cannot serve here: it calls OpenCV, and these steps must run on a GPU with the ray tracer.
"""

import math

from tablecam.picture import Array
from tablecam.train.pile.buffers import AT_OPEN, FIRST_PLAYER, NO_OWNER
from tablecam.train.pile.dtypes import CARD_CELL, CELL, MOST_PLAYERS, PERSON_CELL, RAISED_CELL, TABLE_CELL, TOP_CELL
from tablecam.train.pile.vectors import (
    NOTHING,
    ONE,
    ZERO,
    Struct,
    Vector,
    load,
    minus,
    mix,
    plus,
    portable,
    saturated,
    scrambled,
    single,
    step,
    store,
    times,
    vector,
)
from tablecam.vision.pile import CROP_SIDE

MID_GREY, BRIGHTEST = single(127.5), single(255)
UNIT_NOISE = single(math.sqrt(6))
"""Scales the difference of two numbers from 0 to 1 to a standard deviation of 1."""


@portable
def _clean(scratch: Struct, row: int, column: int) -> Vector:
    return load(scratch["clean"][min(max(row, 0), CROP_SIDE - 1), min(max(column, 0), CROP_SIDE - 1)])


@portable
def _disc_mean(scratch: Struct, row: int, column: int, radius: float) -> Vector:
    reach, total, weights = int(radius + single(0.5)), NOTHING, ZERO
    for down in range(-reach, reach + 1):
        for across in range(-reach, reach + 1):
            weight = saturated(radius + single(0.5) - math.sqrt(single(down * down + across * across)))
            total, weights = step(total, _clean(scratch, row + down, column + across), weight), weights + weight
    return times(total, ONE / weights)


@portable
def _grey(colour: Vector) -> Vector:
    mean = (colour[0] + colour[1] + colour[2]) / single(3)
    return mean, mean, mean


@portable
def _noise(seed: int, number: int) -> float:
    return UNIT_NOISE * (scrambled(seed, 2 * number) - scrambled(seed, 2 * number + 1))


@portable
def _focused(script: Struct, scratch: Struct, around: Array, frame: int, row: int, column: int) -> Vector:
    """Out of focus; or in focus, with its colour softened and its brightness sharpened, as video has them."""
    camera, beside = script["camera"], min(column, CROP_SIDE - 2)
    radius = script["exposures"][frame]["defocus"] / (around[row, beside + 1, 0] - around[row, beside, 0])
    if radius > ONE:
        return _disc_mean(scratch, row, column, radius)
    colour = _clean(scratch, row, column)
    detail = minus(colour, _disc_mean(scratch, row, column, single(1.49)))
    sharp = step(step(colour, detail, -camera["softening"]), _grey(detail), camera["sharpening"])
    return mix(sharp, _disc_mean(scratch, row, column, ONE), radius) if radius > ZERO else sharp


@portable
def _byte(value: float) -> float:
    return min(max(value, ZERO), BRIGHTEST) + single(0.5)


@portable
def develop(script: Struct, scratches: Array, around: Array, film: Struct, frame: int, job: int) -> None:
    """One pixel of the finished film. `scratches` are those of all its frames."""
    row, column, camera, exposure = job // CROP_SIDE, job % CROP_SIDE, script["camera"], script["exposures"][frame]
    colour, lost, seed = (
        _focused(script, scratches[frame], around, frame, row, column),
        exposure["lost"],
        exposure["seed"],
    )
    if lost:  # a decoder adds each frame's change to the last, so the change that it missed stays as a ghost
        y, x = row + exposure["drag"][0], column + exposure["drag"][1]
        colour = plus(colour, minus(_clean(scratches[lost - 1], y, x), _clean(scratches[lost], y, x)))
    colour = mix(colour, _grey(colour), camera["greying"])
    grain, tint = (
        _noise(seed, 4 * job),
        vector(_noise(seed, 4 * job + 1), _noise(seed, 4 * job + 2), _noise(seed, 4 * job + 3)),
    )
    colour = step(colour, step(vector(grain, grain, grain), tint, 0.5), camera["noise"])
    black = MID_GREY * (ONE - camera["contrast"]) + camera["brightness"]
    blue, green, red = step(vector(black, black, black), colour, camera["contrast"])
    store(film["pixels"][frame, row, column], vector(_byte(blue), _byte(green), _byte(red)))


@portable
def _in_the_crop(axes: Array, x: float, y: float) -> tuple[float, float]:
    """A way on the table, in the crop's centimetres."""
    area = axes[0, 0] * axes[1, 1] - axes[0, 1] * axes[1, 0]
    return (axes[1, 1] * x - axes[0, 1] * y) / area, (axes[0, 0] * y - axes[1, 0] * x) / area


@portable
def _measure_top(script: Struct, scratch: Struct, frame: int, top: int, truth: Struct) -> None:
    card, axes, anchor = scratch["cards"][AT_OPEN, top], script["camera"]["axes"], script["exposures"][frame]["anchor"]
    x, y = _in_the_crop(axes, card["centre"][0] - anchor[0], card["centre"][1] - anchor[1])
    truth["centre"][0], truth["centre"][1] = x, y
    x, y = _in_the_crop(axes, card["along"][0], card["along"][1])
    truth["turn"][0], truth["turn"][1] = math.cos(2 * math.atan2(y, x)), math.sin(2 * math.atan2(y, x))
    lying, shown = 0, 0
    for row in range(CROP_SIDE):
        for column in range(CROP_SIDE):
            if scratch["lying"][row, column] == top:
                lying += 1
                shown += 1 if scratch["shown"][row, column] == top else 0
    truth["visible"] = shown / max(lying, 1)


@portable
def _cell(script: Struct, scratch: Struct, shown: int, top: int) -> tuple[int, int]:
    if shown == NO_OWNER:
        return TABLE_CELL, 0
    if shown >= FIRST_PLAYER:
        return PERSON_CELL, shown - FIRST_PLAYER
    if scratch["cards"][AT_OPEN, shown]["raised"]:
        return RAISED_CELL, int(script["cards"][shown]["owner"])
    return TOP_CELL if shown == top else CARD_CELL, 0


@portable
def _copy_scripted(scripted: Struct, truth: Struct) -> None:
    """Field by field, as Numba's simulator of a GPU cannot assign a whole record."""
    truth["lean"], truth["top"] = scripted["lean"], scripted["top"]
    truth["flipped"], truth["bundle"] = scripted["flipped"], scripted["bundle"]
    truth["visible"] = 0
    store(truth["rates"], load(scripted["rates"]))
    for part in range(2):
        truth["near"][part], truth["player"][part] = scripted["near"][part], scripted["player"][part]
        truth["centre"][part] = truth["turn"][part] = 0
        for player in range(MOST_PLAYERS):
            truth["chairs"][player, part] = scripted["chairs"][player, part]


@portable
def measure(script: Struct, scratch: Struct, film: Struct, frame: int) -> None:
    """Complete one frame's truth."""
    top, cells = script["exposures"][frame]["top"], CROP_SIDE // CELL
    _copy_scripted(script["truth"][frame], film["truth"][frame])
    if top >= 0:
        _measure_top(script, scratch, frame, top, film["truth"][frame])
    for cell in range(cells * cells):
        shown = int(scratch["shown"][cell // cells * CELL + CELL // 2, cell % cells * CELL + CELL // 2])
        film["cells"][frame, cell, 0], film["cells"][frame, cell, 1] = _cell(script, scratch, shown, top)
