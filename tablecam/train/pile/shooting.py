"""The camera of one film, and what goes wrong with it from frame to frame."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.train.pile.records import FRAMES
from tablecam.train.pile.tabletop import SECONDS, ScriptedPile
from tablecam.vision.crops import PADDING

INTERVALS = {1 / 15: 12, 1 / 12.5: 2.5, 1 / 10: 1.2, 1 / 22: 0.8, 1 / 30: 0.6, 1 / 60: 0.3}
"""Seconds at the table between two crops, for common cameras and for slow motion, and how often each comes."""
STEEPEST = math.radians(71)
FROZEN, SMEARED, OUT_OF_FOCUS, BANDED = 0.08, 0.08, 0.12, 0.15
"""The share of films with each of these flaws."""


@dataclass(frozen=True)
class Vantage:
    tilt: float
    """Radians from straight down."""
    towards: complex
    """The way from the pile to the camera."""


@dataclass(frozen=True, eq=False)
class FrameTimes:
    ticks: Array
    """For each frame, the frame whose picture it shows: itself, unless it is a repeat."""
    times: Array
    interval: float


def any_vantage(dice: Dice) -> Vantage:
    """A low camera mostly stands at an end of the row of piles."""
    tilt = dice.choices([dice.uniform(0, 0.4), dice.uniform(0.2, 0.9), dice.uniform(0.8, STEEPEST)], [3, 3.5, 3.5])[0]
    at_an_end = tilt > 0.5 and dice.chance(0.45)
    bearing = dice.gauss(dice.choice([0, math.pi]), 0.25) if at_an_end else dice.uniform(0, math.tau)
    return Vantage(tilt, cmath.rect(1, bearing))


def _spell(dice: Dice, shortest: int, longest: int) -> slice:
    """Some frames in a row, never from the first."""
    start = dice.randrange(1, FRAMES)
    return slice(start, min(FRAMES, start + dice.randint(shortest, longest)))


def any_times(dice: Dice) -> FrameTimes:
    [interval] = dice.choices(list(INTERVALS), list(INTERVALS.values()))
    frames = np.arange(FRAMES)
    repeated = dice.arrays.random(FRAMES) < dice.uniform(-1.5, 0.3)
    if dice.chance(FROZEN):
        repeated[_spell(dice, 3, 18)] = True
    ticks = np.maximum.accumulate(frames * ~repeated)
    uneven = frames + dice.arrays.uniform(-0.25, 0.25, FRAMES) * dice.chance(0.3)
    start = dice.uniform(0, max(0, SECONDS - FRAMES * interval))
    return FrameTimes(ticks, start + uneven[ticks] * interval, interval)


def _drift(dice: Dice, times: Array, spread: float, count: int) -> Array:
    """`count` values for each time that may wander slowly, and now and then jump."""
    speeds, phases = np.exp(dice.arrays.uniform(-0.7, 1.8, count)), dice.arrays.uniform(0, math.tau, count)
    wander = np.sin(times[:, None] * speeds + phases) * max(0, dice.uniform(-1, 1))
    jump = dice.arrays.normal(0, 1, count) * (times[:, None] > dice.uniform(0, SECONDS)) * dice.chance(0.15)
    return np.asarray(spread * (wander + jump))


def _anchors(dice: Dice, pile: ScriptedPile, times: Array) -> Array:
    """A watcher is a little off, or sometimes far off, and moves its anchor only once the pile has left it."""
    error = dice.ratio(1.4, 2.4) if dice.chance(0.12) else dice.ratio(0.2, 1.4)
    slack, lag = dice.uniform(1, 4), dice.uniform(0.2, 1.5)
    places = [pile.at(times[0] - lag)]
    for t in times[1:]:
        middle = pile.at(t - lag)
        places.append(middle if abs(middle - places[-1]) > slack else places[-1])
    anchors = np.column_stack([np.real(places), np.imag(places)]) + dice.arrays.normal(0, 1, 2).clip(-1.8, 1.8) * error
    shake = dice.arrays.normal(0, max(0, dice.uniform(-0.15, 0.12)), (FRAMES, 2))
    return np.asarray(anchors + _drift(dice, times, 0.7, 2) + shake)


def write_exposures(dice: Dice, exposures: Array, pile: ScriptedPile, clock: FrameTimes) -> None:
    times, frames = clock.times, np.arange(FRAMES)
    exposures["shutter"] = times[:, None] + np.array([-0.5, 0.5]) * min(dice.ratio(1 / 250, 1 / 22), clock.interval)
    exposures["anchor"] = _anchors(dice, pile, times)
    colour = dice.arrays.normal(0, 0.13, 3) + _drift(dice, times, 0.22, 1) + _drift(dice, times, 0.05, 3)
    exposures["gain"] = dice.ratio(0.28, 1.6) ** dice.uniform(0.4, 1) * np.exp(colour)
    exposures["band_phase"] = times * dice.gauss(0, 20)
    exposures["seed"] = dice.arrays.integers(1 << 30, size=FRAMES)
    if dice.chance(OUT_OF_FOCUS):  # it hunts, or is lost for good
        hunting = np.abs(np.sin(times * dice.ratio(0.1, 4) + dice.uniform(0, math.pi)))
        exposures["defocus"] = dice.ratio(0.25, 0.9) * hunting
    for _ in range(dice.randint(1, 2) * dice.chance(SMEARED)):  # each lasts until the next key frame
        spell = _spell(dice, 2, 30)
        exposures["lost"][spell] = spell.start
        exposures["drag"][spell] = (frames[spell, None] - spell.start) * dice.arrays.normal(0, 0.15, 2)
    exposures[:] = exposures[clock.ticks]


def write_camera(dice: Dice, camera: Array, vantage: Vantage, anchor: complex) -> float:
    """Returns the lean as a watcher would estimate it."""
    tilt, distance = vantage.tilt, dice.ratio(36, 95)
    foot = anchor + vantage.towards * distance * math.sin(tilt)
    camera["eye"] = foot.real, foot.imag, distance * math.cos(tilt)
    lean = vantage.towards * math.tan(tilt) * dice.ratio(0.8, 1.25) + complex(dice.gauss(0, 0.1), dice.gauss(0, 0.1))
    turn = cmath.rect(1, dice.gauss(cmath.phase(lean / 1j), 0.08))
    skew = np.eye(2) * dice.ratio(0.9, 1.1) + dice.arrays.normal(0, 0.025 * (1 + tilt), (2, 2))
    camera["axes"] = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]]) @ skew
    blur = dice.ratio(0.05, 0.17)
    camera["blur"] = blur, blur / math.cos(tilt) ** dice.uniform(0.5, 1)
    _write_picture(dice, camera, vantage, anchor)
    camera["gamma"], camera["noise"] = 1 / dice.uniform(1.7, 2.6), dice.ratio(0.4, 6.5)
    camera["softening"], camera["sharpening"] = dice.random(), dice.uniform(0.2, 1.6)
    camera["greying"] = dice.uniform(-0.4, 0.45) + 0.5 * dice.chance(0.03)
    camera["contrast"], camera["brightness"] = dice.uniform(0.8, 1.1), dice.gauss(0, 5)
    return abs(lean)


def _write_picture(dice: Dice, camera: Array, vantage: Vantage, anchor: complex) -> None:
    """Where the picture's rows run and end on the table, and how the light varies along and across them."""
    axis = vantage.towards * dice.choice([1, 1j]) * cmath.rect(1, dice.gauss(0, 0.15))
    middle = anchor / axis
    margins = [dice.ratio(8, 40) * (10 if dice.chance(0.6) else 1) * way for way in (-1, 1, -1, 1)]
    camera["picture_axis"] = axis.real, axis.imag
    camera["limits"] = np.repeat([middle.real, middle.imag], 2) + margins
    camera["outside"] = PADDING[0] * dice.chance(0.8)  # or the black bars beside an upright video
    camera["falloff"] = dice.gauss(0, 0.015)
    camera["bands"], camera["band_pitch"] = dice.uniform(0.05, 0.5) * dice.chance(BANDED), dice.ratio(0.12, 1.2)
