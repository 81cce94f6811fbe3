"""The smallest change to a classifier's last step that puts its wrong answers right."""

from dataclasses import dataclass

import numpy as np

from tablecam.picture import Array
from tablecam.vision.crops import EMBEDDING
from tablecam.vision.networks import softmax

ENOUGH = 0.9
"""A right answer with this probability adds no loss. Training past it would make wrong answers overconfident too."""
RESTRAINT = 1.0
"""The weight decay, on a scale on which each picture's loss has a weight of one."""
STEPS = 60
MOMENTUM = 0.9
"""Both are those of the gradient descent in `correction`."""


@dataclass(frozen=True, eq=False)
class Example:
    """A classifier's answers and embeddings for some views of one picture, and which of its classes are true."""

    logits: Array
    embeddings: Array
    allowed: list[bool]
    keep_only: bool = False
    """Its answers must not get worse, and need not get better."""
    weight: float = 1.0


def correction(examples: list[Example], classes: int) -> Array:
    """Weights on the embedding, to be added to the logits."""
    weights = np.zeros((EMBEDDING, classes), np.float32)
    examples = [example for example in examples if len(example.logits)]
    if not examples:
        return weights
    views = [len(example.logits) for example in examples]
    logits = np.vstack([example.logits for example in examples])
    embeddings = np.vstack([example.embeddings for example in examples])
    allowed = np.repeat([example.allowed for example in examples], views, 0)
    keep_only = np.repeat([example.keep_only for example in examples], views)
    shares = np.repeat([example.weight / len(example.logits) for example in examples], views)
    weighed = (embeddings.T * shares).astype(np.float32)
    goal = np.where(keep_only, np.minimum(ENOUGH, (softmax(logits) * allowed).sum(1)), ENOUGH)[:, None]
    restraint = RESTRAINT * float(np.square(embeddings).mean())
    rate = 1 / (0.25 * float(np.linalg.eigvalsh(weighed @ embeddings)[-1]) + restraint)
    speed = np.zeros_like(weights)
    for _ in range(STEPS):  # Nesterov's descent: the problem is small and all but convex
        ahead = weights + MOMENTUM * speed
        said = softmax(logits + embeddings @ ahead) + 1e-12
        right = (said * allowed).sum(1, keepdims=True)
        short = np.maximum(0, goal - right) / np.maximum(1e-3, 1 - right)
        slope = weighed @ ((said - said * allowed / right) * short) + restraint * ahead
        speed = MOMENTUM * speed - rate * slope
        weights += speed
    return weights
