"""Scenes on disk, in numbered shards, so that drawing them can be stopped and taken up again."""

from pathlib import Path

import numpy as np

from tablecam.art.library import Art
from tablecam.train.scenes import Scene, draw_scenes

SCENES_A_SHARD = 1000


def write_shard(folder: Path, number: int, art: Art) -> None:
    path = folder / f"{number:04}.npz"
    if path.exists():
        return
    scenes = list(draw_scenes(number, SCENES_A_SHARD, art))
    folder.mkdir(parents=True, exist_ok=True)
    with (partial := path.with_suffix(".part")).open("wb") as file:
        np.savez(
            file,
            jpegs=np.frombuffer(b"".join(scene.jpeg for scene in scenes), np.uint8),
            jpeg_ends=np.cumsum([len(scene.jpeg) for scene in scenes]),
            cards=np.concatenate([scene.cards for scene in scenes]),
            card_ends=np.cumsum([len(scene.cards) for scene in scenes]),
            hands=np.array([scene.hands for scene in scenes]),
        )
    partial.replace(path)


def read_shard(path: Path) -> list[Scene]:
    with np.load(path) as shard:
        jpegs, cards = (
            np.split(shard["jpegs"], shard["jpeg_ends"][:-1]),
            np.split(shard["cards"], shard["card_ends"][:-1]),
        )
        return [
            Scene(jpeg.tobytes(), labels, hands)
            for jpeg, labels, hands in zip(jpegs, cards, shard["hands"], strict=True)
        ]
