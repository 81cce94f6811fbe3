"""Finding a card by its shape alone, for a deck so strange that the networks see no card in it."""

import cv2
import numpy as np

from tablecam.picture import Picture, Quad
from tablecam.vision import quads

SIDE = 400
"""Pixels along the picture in which contours are searched."""
ASPECTS = (0.5, 0.85)
"""The least and the most that a card's width can be of its height, seen at a slant."""
FULL = 0.9
"""The share of its bounding rectangle that a card fills, with round corners and a little perspective."""
LEAST_SHARE = 0.03
"""The least share of the picture that the card of a photo takes up."""


def card_contour(picture: Picture) -> Quad | None:
    """The largest patch that differs from the colour at the picture's edges, if it has a card's shape."""
    scale = SIDE / max(picture.shape[:2])
    size = max(2, round(picture.shape[1] * scale)), max(2, round(picture.shape[0] * scale))
    colours = cv2.cvtColor(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2LAB)
    table = np.median(np.vstack([colours[0], colours[-1], colours[:, 0], colours[:, -1]]), 0)
    difference = np.linalg.norm(colours - table, axis=2).clip(0, 255).astype(np.uint8)
    split, _ = cv2.threshold(difference, 0, 255, cv2.THRESH_OTSU)
    for share in (1, 0.5):  # print can stand out more than its paper does
        patches, _ = cv2.findContours(
            np.array(difference > share * split, np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        if not patches:
            continue
        patch = max(patches, key=cv2.contourArea)
        box = cv2.minAreaRect(patch)
        (short, long), area = sorted(box[1]), cv2.contourArea(patch)
        if area > max(LEAST_SHARE * difference.size, FULL * short * long) and ASPECTS[0] < short / long < ASPECTS[1]:
            corners = (cv2.boxPoints(box) + 0.5) / scale - 0.5
            return quads.portrait(quads.clockwise(corners[None])[0].astype(np.float32))
    return None
