"""Trying a set of models on scenes that were held out of training."""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from tablecam.train.shards import read_shard
from tablecam.vision.crops import GLYPH_RANKS, GLYPHS, SUITS
from tablecam.vision.networks import NAMES, Networks
from tablecam.vision.reader import Reader
from tablecam.vision.survey import survey


def merit(models: Path, shard: Path) -> float:
    """Cards read right, less cards reported that are not there, as a share of the cards in plain view."""
    if not all((models / f"{name}.onnx").exists() for name in NAMES):
        return -1.0
    reader, points, cards = Reader(networks=Networks(models)), 0, 0
    for scene in read_shard(shard):
        faces = scene.cards[scene.cards["glyph"] >= 0]
        codes = np.array(
            [GLYPH_RANKS[GLYPHS[face["glyph"]]] + SUITS[face["suit"]] * bool(face["suit"] >= 0) for face in faces]
        )
        plain = Counter(codes[(faces["covered"] == 0) & (faces["hidden"] < 0.4)])
        picture = np.asarray(cv2.imdecode(np.frombuffer(scene.jpeg, np.uint8), cv2.IMREAD_COLOR))
        read = Counter(seen.code for seen in survey(reader, picture) if seen.face_up and seen.code)
        points += (read & plain).total() - (read - Counter(codes[faces["covered"] < 0.02])).total()
        cards += plain.total()
    return points / cards
