"""Drawn hands, in any skin tone, with or without a sleeve."""

import cv2
import numpy as np

from tablecam.art.paint import blank, blend, rectangle
from tablecam.art.rng import Rng
from tablecam.picture import Array, Picture, Quad

CARD_PIXELS = 90
"""Pixels of a hand sprite to one card height."""
HAND_PIXELS, TIP = 190, 12
"""The width of a hand's sprite, and the pixels from its top to the fingertips."""
HAND_POSES = ("flat", "spread", "pinch", "point", "fist")


def draw_hand(seed: int, pose: str, length: float = 5) -> Picture:
    """An arm `length` card heights long that points up. One seed gives one person, in any pose."""
    rng, height = Rng(seed), round(length * CARD_PIXELS)
    tone = rng.random()
    skin = rng.colour((0.02, 0.075), (0.22 + 0.25 * tone, 0.36 + 0.3 * tone), (0.85 - 0.62 * tone, 1 - 0.62 * tone))
    nail = (
        rng.colour(saturation=(0.6, 1))
        if rng.chance(0.15)
        else (skin[0] * 0.7 + 70, skin[1] * 0.7 + 62, skin[2] * 0.7 + 72)
    )
    sleeve, cuff, girth = rng.colour(), rng.choice([9.0, rng.uniform(2, 3)]), rng.uniform(0.85, 1.15)
    relief = np.zeros((height, HAND_PIXELS), np.float32)
    sprite = blank(HAND_PIXELS, height, skin)

    def limb(*joints: Array, radius: float, lift: float = 0) -> None:
        """A rounded tube through the joints, kept where it is the highest thing."""
        tube = np.zeros((height, HAND_PIXELS), np.uint8)
        cv2.polylines(tube, [np.array(joints, np.int32)], False, (255,), round(2 * radius * girth))
        depth = np.minimum(cv2.distanceTransform(tube, cv2.DIST_L2, 3) / (radius * girth), 1)
        np.maximum(relief, np.sqrt(depth * (2 - depth)) * (1 + lift), out=relief)

    middle = HAND_PIXELS / 2
    knuckles = {"pinch": 58, "fist": 30}.get(pose, 82) + TIP
    limb(np.array([middle, knuckles + 80]), np.array([middle + rng.uniform(-8, 8), height + 40]), radius=30)
    for side in (-16, 0, 16):
        limb(np.array([middle + side, knuckles + 16]), np.array([middle + side * 0.5, knuckles + 66]), radius=26)
    fan = {"spread": 0.24, "pinch": -0.09}.get(pose, 0.04) + rng.uniform(-0.03, 0.05)
    for i, reach in enumerate((0.92, 1, 0.93, 0.72)):
        root = np.array([middle + (i - 1.5) * 20, knuckles + abs(i - 1.2) * 4])
        angle = (i - 1.3) * fan + rng.uniform(-0.05, 0.05)
        way = np.array([np.sin(angle), -np.cos(angle)])
        tip = root + way * (knuckles - TIP - 4) * (0.25 if pose == "point" and i else reach)
        limb(root, (root + tip) / 2 + (rng.uniform(-3, 3), 0), tip, radius=9.3)
        if pose != "fist":
            cv2.ellipse(
                sprite, tuple((tip - way).astype(int)), (5, 7), np.degrees(angle), 0, 360, nail, -1, cv2.LINE_AA
            )
        for part in (0.45, 0.5, 0.75):
            x, y = (root + (tip - root) * part).astype(int)
            cv2.line(sprite, (x - 5, y), (x + 5, y), [0.84 * channel for channel in skin], 1, cv2.LINE_AA)
    thumb = np.array([middle - (38 if pose == "pinch" else rng.uniform(52, 78)), knuckles + rng.uniform(-22, 12)])
    limb(np.array([middle - 22, knuckles + 68]), np.array([middle - 50, knuckles + 36]), thumb, radius=11)
    if cuff < length:
        limb(np.array([middle, cuff * CARD_PIXELS + 30]), np.array([middle, height + 40]), radius=38, lift=0.05)
        blend(
            sprite[round(cuff * CARD_PIXELS) :],
            blank(HAND_PIXELS, height, sleeve)[round(cuff * CARD_PIXELS) :],
            np.full((height - round(cuff * CARD_PIXELS), HAND_PIXELS), 255),
        )
    soft = cv2.GaussianBlur(relief, (0, 0), 1.5)
    shade = 0.55 + 0.45 * soft + cv2.Sobel(soft, cv2.CV_32F, 1, 0) * rng.uniform(-0.25, 0.25)
    shade += rng.clouds(HAND_PIXELS, height, 7, 14) * 0.04 + rng.clouds(HAND_PIXELS, height, 70, 150) * 0.015
    alpha = cv2.GaussianBlur((relief > 0).astype(np.uint8) * 255, (3, 3), 0)
    hand = np.dstack([np.clip(sprite * shade[..., None], 0, 255).astype(np.uint8), alpha])
    return hand if rng.chance(0.6) else hand[:, ::-1].copy()


def hand_quad(hand: Picture, x: float, y: float, angle: float, card_height: float) -> Quad:
    """Where a hand sprite lies with its fingertips on (x, y), pointing `angle` radians clockwise from up."""
    scale = card_height / CARD_PIXELS
    back = (hand.shape[0] / 2 - TIP) * scale
    return rectangle(
        x - np.sin(angle) * back, y + np.cos(angle) * back, hand.shape[1] * scale, hand.shape[0] * scale, angle
    )
