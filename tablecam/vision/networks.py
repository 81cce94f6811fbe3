"""The shipped networks, in ONNX Runtime."""

import hashlib
import os
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from tablecam.picture import Array, Picture

NAMES = ("locator", "card", "index", "pile_frames", "pile_events")


class _Network:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        # The networks are too small to gain from more threads, and decoding needs the other core.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(file.read_bytes(), options, ["CPUExecutionProvider"])

    def run(self, **inputs: Array) -> list[Array]:
        return list(self._session.run(None, inputs))

    def answers(self, pictures: list[Picture]) -> list[Array]:
        # The networks are quicker with a fourth channel, which they ignore.
        pictures = [cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA) for picture in pictures]
        return self.run(pixels=pictures[0][None] if len(pictures) == 1 else np.array(pictures))


class Networks:
    def __init__(self, folder: Path) -> None:
        self._files = {name: folder / f"{name}.onnx" for name in NAMES}
        onnxruntime.disable_telemetry_events()  # The wheels for Windows do not read ORT_DISABLE_TELEMETRY.
        self._locator, self._card, self._index, self._frames, self._events = map(_Network, self._files.values())

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the classifiers, which are all that a learned deck depends on."""
        return hashlib.sha256(self._files["card"].read_bytes() + self._files["index"].read_bytes()).hexdigest()[:16]

    def cells(self, picture: Picture) -> Array:
        """The locator's output for each cell of a picture whose sides are multiples of 32."""
        return np.asarray(self._locator.answers([picture])[0][0])

    def pile_features(self, pairs: Picture, lean: float) -> Array:
        """Encode crops of one pile, each stacked with the one before. `lean` is the tangent of the camera's slant."""
        return np.asarray(self._frames.run(pixels=pairs, lean=np.full(len(pairs), lean, np.float32))[0])

    def pile_answers(self, features: Array) -> Array:
        """The outputs for each crop of a window, each in the light of the whole window."""
        return np.asarray(self._events.run(features=features[None])[0][0])

    def cards(self, crops: list[Picture]) -> tuple[Array, Array]:
        """Outputs and embeddings for crops of whole cards."""
        answers, embeddings = self._card.answers(crops)
        return answers, embeddings

    def indices(self, crops: list[Picture]) -> tuple[Array, Array]:
        """Outputs and embeddings for crops of corners."""
        answers, embeddings = self._index.answers(crops)
        return answers, embeddings


@cache
def shipped() -> Networks:
    """The models in `$TABLECAM_MODELS`, or else the wheel's, or else the checkout's."""
    package = Path(__file__).parents[1]
    installed = package / "models"
    default = installed if installed.is_dir() else package.parent / "models"
    return Networks(Path(os.environ.get("TABLECAM_MODELS") or default))


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
