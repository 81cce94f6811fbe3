"""Directions, rotations and rigid transforms. A frame's columns are its right, forward and up."""

import math

import cv2
import numpy as np

from tablecam.picture import Array

RIGHT, _, UP = np.eye(3)


def vector(x: float, y: float, z: float = 0.0) -> Array:
    return np.array([x, y, z], float)


def length(v: Array) -> float:
    return math.sqrt(v @ v)


def unit(v: Array) -> Array:
    """Along the last axis."""
    if v.ndim == 1:
        return v / (length(v) + 1e-9)
    return np.asarray(v / np.sqrt((v * v).sum(-1, keepdims=True) + 1e-12))


def cross(a: Array, b: Array) -> Array:
    """For one pair of vectors, this is ten times as quick as NumPy's."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return vector(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def facing(forward: Array, right: Array) -> Array:
    """The frame that points exactly forward, with its right as near to `right` as can be."""
    forward = unit(forward)
    up = unit(cross(right, forward))
    return np.array([cross(forward, up), forward, up]).T


def yawed(angle: float) -> Array:
    """Turned to the left."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def pitched(angle: float) -> Array:
    """With the front raised."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])


def rolled(angle: float) -> Array:
    """With the left raised."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


def bearing_of(direction: Array) -> float:
    """The yaw that turns the y axis this way."""
    return math.atan2(-direction[0], direction[1])


def transform(rotation: Array, position: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation, position
    return matrix


def about(rotation: Array, pivot: Array, to: Array | None = None) -> Array:
    """Turn about the pivot, and carry the pivot `to` another place."""
    return transform(rotation, (pivot if to is None else to) - rotation @ pivot)


def moved(matrix: Array, points: Array) -> Array:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def between(one: Array, other: Array, part: float) -> Array:
    """The rotation that is this part of the shortest way from one to the other."""
    axis = cv2.Rodrigues(one.T @ other)[0]
    return np.asarray(one @ cv2.Rodrigues(axis * part)[0])


def eased(part: float) -> float:
    """From 0 to 1, starting and stopping gently."""
    part = min(1.0, max(0.0, part))
    return part * part * (3 - 2 * part)
