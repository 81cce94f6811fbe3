"""The camera of one film, and what goes wrong with it from frame to frame."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.train.pile.dtypes import FRAMES
from tablecam.train.pile.scene import SECONDS, ScriptedPile
from tablecam.vision.crops import PADDING

INTERVALS = {1 / 15: 12, 1 / 12.5: 2.5, 1 / 10: 1.2, 1 / 22: 0.8, 1 / 30: 0.6, 1 / 60: 0.3}
"""Seconds at the table between two crops, for common cameras and for slow motion, and how often each comes."""
STEEPEST_TILT = math.radians(71)
FROZEN, SMEARED, DEFOCUSED, BANDED = 0.08, 0.08, 0.12, 0.15
"""The share of films with each of these flaws."""


@dataclass(frozen=True)
class CameraDirection:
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


def any_vantage(rng: Rng) -> CameraDirection:
    """A low camera mostly stands at an end of the row of piles."""
    tilt = rng.choices([rng.uniform(0, 0.4), rng.uniform(0.2, 0.9), rng.uniform(0.8, STEEPEST_TILT)], [3, 3.5, 3.5])[0]
    at_an_end = tilt > 0.5 and rng.chance(0.45)
    bearing = rng.gauss(rng.choice([0, math.pi]), 0.25) if at_an_end else rng.uniform(0, math.tau)
    return CameraDirection(tilt, cmath.rect(1, bearing))


def _spell(rng: Rng, shortest: int, longest: int) -> slice:
    """Some frames in a row, never from the first."""
    start = rng.randrange(1, FRAMES)
    return slice(start, min(FRAMES, start + rng.randint(shortest, longest)))


def any_times(rng: Rng) -> FrameTimes:
    [interval] = rng.choices(list(INTERVALS), list(INTERVALS.values()))
    frames = np.arange(FRAMES)
    repeated = rng.arrays.random(FRAMES) < rng.uniform(-1.5, 0.3)
    if rng.chance(FROZEN):
        repeated[_spell(rng, 3, 18)] = True
    ticks = np.maximum.accumulate(frames * ~repeated)
    uneven = frames + rng.arrays.uniform(-0.25, 0.25, FRAMES) * rng.chance(0.3)
    start = rng.uniform(0, max(0, SECONDS - FRAMES * interval))
    return FrameTimes(ticks, start + uneven[ticks] * interval, interval)


def _drift(rng: Rng, times: Array, spread: float, count: int) -> Array:
    """`count` values for each time that may wander slowly, and now and then jump."""
    speeds, phases = np.exp(rng.arrays.uniform(-0.7, 1.8, count)), rng.arrays.uniform(0, math.tau, count)
    wander = np.sin(times[:, None] * speeds + phases) * max(0, rng.uniform(-1, 1))
    jump = rng.arrays.normal(0, 1, count) * (times[:, None] > rng.uniform(0, SECONDS)) * rng.chance(0.15)
    return np.asarray(spread * (wander + jump))


def _anchors(rng: Rng, pile: ScriptedPile, times: Array) -> Array:
    """A watcher is a little off, or sometimes far off, and moves its anchor only once the pile has left it."""
    error = rng.log_uniform(1.4, 2.4) if rng.chance(0.12) else rng.log_uniform(0.2, 1.4)
    slack, lag = rng.uniform(1, 4), rng.uniform(0.2, 1.5)
    places = [pile.at(times[0] - lag)]
    for t in times[1:]:
        middle = pile.at(t - lag)
        places.append(middle if abs(middle - places[-1]) > slack else places[-1])
    anchors = np.column_stack([np.real(places), np.imag(places)]) + rng.arrays.normal(0, 1, 2).clip(-1.8, 1.8) * error
    shake = rng.arrays.normal(0, max(0, rng.uniform(-0.15, 0.12)), (FRAMES, 2))
    return np.asarray(anchors + _drift(rng, times, 0.7, 2) + shake)


def write_exposures(rng: Rng, exposures: Array, pile: ScriptedPile, clock: FrameTimes) -> None:
    times, frames = clock.times, np.arange(FRAMES)
    exposures["shutter"] = times[:, None] + np.array([-0.5, 0.5]) * min(
        rng.log_uniform(1 / 250, 1 / 22), clock.interval
    )
    exposures["anchor"] = _anchors(rng, pile, times)
    colour = rng.arrays.normal(0, 0.13, 3) + _drift(rng, times, 0.22, 1) + _drift(rng, times, 0.05, 3)
    exposures["gain"] = rng.log_uniform(0.28, 1.6) ** rng.uniform(0.4, 1) * np.exp(colour)
    exposures["band_phase"] = times * rng.gauss(0, 20)
    exposures["seed"] = rng.arrays.integers(1 << 30, size=FRAMES)
    if rng.chance(DEFOCUSED):  # it hunts, or is lost for good
        hunting = np.abs(np.sin(times * rng.log_uniform(0.1, 4) + rng.uniform(0, math.pi)))
        exposures["defocus"] = rng.log_uniform(0.25, 0.9) * hunting
    for _ in range(rng.randint(1, 2) * rng.chance(SMEARED)):  # each lasts until the next key frame
        spell = _spell(rng, 2, 30)
        exposures["lost"][spell] = spell.start
        exposures["drag"][spell] = (frames[spell, None] - spell.start) * rng.arrays.normal(0, 0.15, 2)
    exposures[:] = exposures[clock.ticks]


def write_camera(rng: Rng, camera: Array, vantage: CameraDirection, anchor: complex) -> float:
    """Returns the lean as a watcher would estimate it."""
    tilt, distance = vantage.tilt, rng.log_uniform(36, 95)
    foot = anchor + vantage.towards * distance * math.sin(tilt)
    camera["eye"] = foot.real, foot.imag, distance * math.cos(tilt)
    lean = vantage.towards * math.tan(tilt) * rng.log_uniform(0.8, 1.25) + complex(rng.gauss(0, 0.1), rng.gauss(0, 0.1))
    turn = cmath.rect(1, rng.gauss(cmath.phase(lean / 1j), 0.08))
    skew = np.eye(2) * rng.log_uniform(0.9, 1.1) + rng.arrays.normal(0, 0.025 * (1 + tilt), (2, 2))
    camera["axes"] = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]]) @ skew
    blur = rng.log_uniform(0.05, 0.17)
    camera["blur"] = blur, blur / math.cos(tilt) ** rng.uniform(0.5, 1)
    _write_picture(rng, camera, vantage, anchor)
    camera["gamma"], camera["noise"] = 1 / rng.uniform(1.7, 2.6), rng.log_uniform(0.4, 6.5)
    camera["softening"], camera["sharpening"] = rng.random(), rng.uniform(0.2, 1.6)
    camera["greying"] = rng.uniform(-0.4, 0.45) + 0.5 * rng.chance(0.03)
    camera["contrast"], camera["brightness"] = rng.uniform(0.8, 1.1), rng.gauss(0, 5)
    return abs(lean)


def _write_picture(rng: Rng, camera: Array, vantage: CameraDirection, anchor: complex) -> None:
    """Where the picture's rows run and end on the table, and how the light varies along and across them."""
    axis = vantage.towards * rng.choice([1, 1j]) * cmath.rect(1, rng.gauss(0, 0.15))
    middle = anchor / axis
    margins = [rng.log_uniform(8, 40) * (10 if rng.chance(0.6) else 1) * way for way in (-1, 1, -1, 1)]
    camera["picture_axis"] = axis.real, axis.imag
    camera["limits"] = np.repeat([middle.real, middle.imag], 2) + margins
    camera["outside"] = PADDING[0] * rng.chance(0.8)  # or the black bars beside an upright video
    camera["falloff"] = rng.gauss(0, 0.015)
    camera["bands"], camera["band_pitch"] = rng.uniform(0.05, 0.5) * rng.chance(BANDED), rng.log_uniform(0.12, 1.2)
