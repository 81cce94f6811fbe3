"""Laying ink on paper, and sprites on a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.art.rng import Colour
from tablecam.picture import Array, Picture, Quad


def blank(width: int, height: int, colour: Colour) -> Picture:
    picture = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), colour, -1)
    return picture


def resized(picture: Picture, width: float, height: float) -> Picture:
    size = max(1, round(width)), max(1, round(height))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_LINEAR)


def trimmed(mask: Picture) -> Picture:
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


def blend(under: Picture, over: Picture, alpha: Picture) -> None:
    weight = alpha.astype(np.float32) / 255
    under[:] = cv2.blendLinear(over, under, weight, 1 - weight)


def stamp(paper: Picture, mask: Picture, ink: Colour | Picture, x: float, y: float) -> None:
    """Print `ink` through `mask`, centred on (x, y). What falls off the paper is lost."""
    height, width = mask.shape
    left, top = round(x - width / 2), round(y - height / 2)
    x0, y0, x1, y1 = max(left, 0), max(top, 0), min(left + width, paper.shape[1]), min(top + height, paper.shape[0])
    if x0 < x1 and y0 < y1:
        part = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
        over = blank(x1 - x0, y1 - y0, ink) if isinstance(ink, tuple) else ink[part]
        blend(paper[y0:y1, x0:x1], over, mask[part])


def upside_down(picture: Picture) -> Picture:
    return cv2.flip(picture, -1)


def rectangle(x: float, y: float, width: float, height: float, angle: float) -> Quad:
    """The corners of a rectangle centred on (x, y) and turned clockwise by `angle` radians."""
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, height / 2)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.asarray(corners @ np.array([[cos, sin], [-sin, cos]]) + (x, y), np.float32)


def project(points: Array, view: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32)[None], view)[0])


@dataclass(frozen=True)
class Shadow:
    dx: float
    dy: float
    softness: float
    depth: float


@dataclass(frozen=True)
class Patch:
    """Where a sprite fell: the window of the picture, and its opacity there."""

    window: tuple[slice, slice]
    alpha: Picture


def lay(
    picture: Picture, sprite: Picture, quad: Quad, shadow: Shadow | None = None, smear: tuple[float, float] = (0, 0)
) -> Patch | None:
    """Draw a four-channel sprite so that its corners fall on `quad`, smeared by so many pixels of motion."""
    reach = 2 + max(map(abs, smear)) / 2
    if shadow:
        reach += max(abs(shadow.dx), abs(shadow.dy)) + shadow.softness
    x0, y0 = np.maximum(quad.min(0) - reach, 0).astype(int)
    x1, y1 = np.minimum(quad.max(0) + reach, picture.shape[1::-1]).astype(int)
    if x1 - x0 < 2 or y1 - y0 < 2:
        return None
    scale = float(np.linalg.norm(quad[3] - quad[0])) / sprite.shape[0]
    if scale < 0.65:  # warping alone would alias thin strokes away
        sprite = resized(sprite, sprite.shape[1] / 2, sprite.shape[0] / 2)
    height, width = sprite.shape[:2]
    source = rectangle(width / 2 - 0.5, height / 2 - 0.5, width, height, 0)
    warp = cv2.getPerspectiveTransform(source, (quad - (x0, y0)).astype(np.float32))
    layer = cv2.warpPerspective(sprite, warp, (x1 - x0, y1 - y0), borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.warpPerspective(cv2.extractChannel(sprite, 3), warp, (x1 - x0, y1 - y0))
    colour, alpha = cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), inside
    if max(map(abs, smear)) > 1.5:
        colour, alpha = smeared(colour, *smear), smeared(alpha, *smear)
    window = np.s_[y0:y1, x0:x1]
    if shadow:
        shade = cv2.warpAffine(alpha, np.array([[1, 0, shadow.dx], [0, 1, shadow.dy]]), (x1 - x0, y1 - y0))
        size = 1 + 2 * round(shadow.softness / 2)
        light = cv2.convertScaleAbs(cv2.blur(cv2.blur(shade, (size, size)), (size, size)), None, -shadow.depth, 255)
        picture[window] = cv2.multiply(picture[window], cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    blend(picture[window], colour, alpha)
    return Patch(window, alpha)


def smeared(picture: Picture, dx: float, dy: float) -> Picture:
    """Motion blur along (dx, dy), as the mean of shifted copies."""
    size = picture.shape[1], picture.shape[0]
    for part in (0.25, 0.125, 0.0625)[: 1 + int(np.hypot(dx, dy) > 3) + int(np.hypot(dx, dy) > 10)]:
        ahead, behind = (
            cv2.warpAffine(picture, np.array([[1, 0, k * dx], [0, 1, k * dy]]), size, borderMode=cv2.BORDER_REPLICATE)
            for k in (part, -part)
        )
        picture = cv2.addWeighted(ahead, 0.5, behind, 0.5, 0)
    return picture
