"""Sprites that are quick to draw: at the picture's own scale, already lit, with their shadows, and premultiplied."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from tablecam.art.paint import Shadow, resized
from tablecam.picture import Array, Picture
from tablecam.simulate.layout import Pose

OPAQUE = 200
"""More opacity than any shadow has."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def __and__(self, other: "Box") -> "Box | None":
        box = Box(max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3]))
        return box if box.left < box.right and box.top < box.bottom else None

    def __or__(self, other: "Box") -> "Box":
        return Box(min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3]))

    def of(self, picture: Picture, left: int = 0, top: int = 0) -> Picture:
        """This part of a picture whose own corner is at (left, top)."""
        return picture[self.top - top : self.bottom - top, self.left - left : self.right - left]


@dataclass(frozen=True)
class Layer:
    """A sprite as it falls on the picture."""

    box: Box
    pixels: Picture
    clear: Picture
    """How much shows through, in all four channels."""

    @classmethod
    def of(cls, box: Box, pixels: Picture) -> "Layer":
        clear = cv2.bitwise_not(cv2.extractChannel(pixels, 3))
        return cls(box, pixels, cv2.merge([clear] * 4))

    def shifted(self, dx: int, dy: int) -> "Layer":
        left, top, right, bottom = self.box
        return Layer(Box(left + dx, top + dy, right + dx, bottom + dy), self.pixels, self.clear)

    def paste(self, picture: Picture, within: Box, left: int = 0, top: int = 0) -> None:
        if box := self.box & within:
            under = box.of(picture, left, top)
            cv2.multiply(under, box.of(self.clear, *self.box[:2]), under, 1 / 255)
            cv2.add(under, box.of(self.pixels, *self.box[:2]), under)

    def hides(self, x: int, y: int) -> bool:
        left, top, right, bottom = self.box
        return left <= x < right and top <= y < bottom and bool(self.pixels[y - top, x - left, 3] > OPAQUE)


@dataclass(frozen=True)
class Sprite:
    pixels: Picture
    anchor: tuple[float, float]
    """The pixel that is put on a pose."""
    scale: float
    """Pixels to a card height."""

    @classmethod
    def of(cls, drawn: Picture, zoom: float, anchor: tuple[float, float], scale: float, shadow: Shadow) -> "Sprite":
        """From a four-channel drawing, `zoom` times its size. The anchor is in its fractions, the shadow in cards."""
        pixels = cv2.cvtColor(drawn, cv2.COLOR_RGBA2mRGBA)
        pixels = resized(pixels, pixels.shape[1] * zoom, pixels.shape[0] * zoom)
        height, width = pixels.shape[:2]
        pad = 2 + round((max(abs(shadow.dx), abs(shadow.dy)) + shadow.softness) * scale)
        pixels = cv2.copyMakeBorder(pixels, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=(0, 0, 0, 0))
        alpha, soft = cv2.extractChannel(pixels, 3), 1 + 2 * max(1, round(shadow.softness * scale / 2))
        shade = np.roll(alpha, (round(shadow.dy * scale), round(shadow.dx * scale)), (0, 1))
        shade = cv2.blur(cv2.blur(shade, (soft, soft)), (soft, soft))
        pixels[..., 3] = cv2.add(alpha, cv2.multiply(shade, cv2.bitwise_not(alpha), scale=shadow.depth / 255))
        return cls(pixels, (pad + anchor[0] * width - 0.5, pad + anchor[1] * height - 0.5), scale)

    def layer(
        self,
        view: Array,
        pose: Pose,
        within: Box,
        zoom: tuple[float, float] = (1, 1),
        smear: tuple[int, int] = (0, 0),
    ) -> Layer | None:
        """Seen through `view`, and blurred by so many pixels of motion across and down."""
        cos, sin = math.cos(pose.angle) / self.scale, math.sin(pose.angle) / self.scale
        a, b, c, d = cos * zoom[0], -sin * zoom[1], sin * zoom[0], cos * zoom[1]
        (x, y), (height, width) = self.anchor, self.pixels.shape[:2]
        warp = view @ np.array([[a, b, pose.x - a * x - b * y], [c, d, pose.y - c * x - d * y], [0, 0, 1]])
        corners = warp @ np.array([[0, width, width, 0], [0, 0, height, height], [1, 1, 1, 1]])
        xs, ys = (corners[:2] / np.maximum(corners[2], 0.05)).tolist()
        dx, dy = smear[0] // 2, smear[1] // 2
        box = Box(int(min(xs)) - dx, int(min(ys)) - dy, int(max(xs)) + dx + 1, int(max(ys)) + dy + 1) & within
        if not box:
            return None
        warp[0] -= box.left * warp[2]
        warp[1] -= box.top * warp[2]
        size = box.right - box.left, box.bottom - box.top
        if view[2, 0] or view[2, 1]:
            pixels = cv2.warpPerspective(self.pixels, warp, size)
        else:
            pixels = cv2.warpAffine(self.pixels, warp[:2], size)
        return Layer.of(box, cv2.blur(pixels, (2 * dx + 1, 2 * dy + 1)) if dx or dy else pixels)


def flattened(layers: list[Layer]) -> Layer:
    box = layers[0].box
    for layer in layers:
        box |= layer.box
    pixels = np.zeros((box.bottom - box.top, box.right - box.left, 4), np.uint8)
    for layer in layers:
        layer.paste(pixels, box, box.left, box.top)
    return Layer.of(box, pixels)
