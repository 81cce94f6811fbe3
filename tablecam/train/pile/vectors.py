"""Arithmetic for the code that Numba compiles for a processor or for a GPU.

A vector or a colour is a tuple of three single-precision floats. Numba widens a single to a double wherever it meets a
Python number, which is slow on a GPU, so the functions here narrow what they are given.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba.extending import register_jitable

from tablecam.picture import Array

Vector: TypeAlias = tuple[float, float, float]
Struct: TypeAlias = Any
"""A NumPy record, with a layout from `dtypes` or `buffers`."""
Function = TypeVar("Function", bound=Callable[..., Any])

single = cast(Callable[[float], float], np.float32)
ZERO, ONE, TINY = single(0), single(1), single(1e-6)
NOTHING: Vector = ZERO, ZERO, ZERO
UP: Vector = ZERO, ZERO, ONE


def portable(function: Function) -> Function:
    """Let compiled code call this function on either device. From Python it runs as it is written."""
    return cast(Function, register_jitable(function))


@portable
def vector(x: float, y: float, z: float) -> Vector:
    return single(x), single(y), single(z)


@portable
def load(array: Array) -> Vector:
    return vector(array[0], array[1], array[2])


@portable
def store(array: Array, a: Vector) -> None:
    array[0], array[1], array[2] = a


@portable
def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@portable
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@portable
def product(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@portable
def times(a: Vector, factor: float) -> Vector:
    return product(a, vector(factor, factor, factor))


@portable
def step(start: Vector, way: Vector, distance: float) -> Vector:
    return plus(start, times(way, distance))


@portable
def mix(a: Vector, b: Vector, share: float) -> Vector:
    return step(a, minus(b, a), share)


@portable
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@portable
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@portable
def length(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@portable
def unit(a: Vector) -> Vector:
    return times(a, ONE / (length(a) + TINY))


@portable
def level(a: Vector) -> Vector:
    return a[0], a[1], ZERO


@portable
def swung(a: Vector, b: Vector, angle: float) -> Vector:
    """`a` turned towards `b`, which is at right angles to it."""
    return step(times(a, math.cos(angle)), b, math.sin(angle))


@portable
def saturated(value: float) -> float:
    return min(max(single(value), ZERO), ONE)


@portable
def scrambled(seed: int, number: int) -> float:
    """A number from 0 to 1 that seems random, and is the same on every device."""
    bits = (int(seed) + 7919 * int(number)) & 0xFFFFFFFF
    for _ in range(2):
        bits = ((bits ^ (bits >> 16)) * 0x45D9F3B) & 0xFFFFFFFF
    return single(bits ^ (bits >> 16)) * single(2**-32)
