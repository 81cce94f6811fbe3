"""Muon for the hidden weights, which reaches a loss in fewer steps than AdamW, and AdamW for the rest."""

import math

import torch
from torch import Tensor, nn

MUON_MOMENTUM = 0.95
DECAY = 0.05
OUTPUTS = ("last.weight", "cells.weight")
"""The layers that give answers. Like a network's first layer, they are not hidden."""


def _matrix(weight: Tensor) -> Tensor:
    return weight.permute(0, 2, 3, 1).flatten(1) if weight.ndim == 4 else weight


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with the coefficients of Muon's authors."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


class Optimiser:
    """`torch.optim.Muon` will not do. It takes no convolution's weights, a CUDA graph would freeze its rate, and it
    always works in bfloat16, which is over ten times as slow on a processor that only emulates that."""

    def __init__(self, net: nn.Module, precision: torch.dtype) -> None:
        self._precision = precision
        self.weights = [weight for weight in net.parameters() if weight.requires_grad]
        matrices = [each for each in net.named_parameters() if each[1].ndim > 1]
        self._hidden = [weight for name, weight in matrices[1:] if weight.requires_grad and not name.endswith(OUTPUTS)]
        last = self.weights[-1]
        self._momenta = [torch.zeros_like(_matrix(weight)) for weight in self._hidden]
        self.rate = torch.zeros((), device=last.device)
        rest = [weight for weight in self.weights if all(weight is not hidden for hidden in self._hidden)]
        self._adam = torch.optim.AdamW(
            rest, self.rate, weight_decay=0, foreach=last.is_cuda, fused=last.is_cpu, capturable=last.is_cuda
        )

    def step(self) -> None:
        self._adam.step()
        kept = 1 - self.rate * DECAY
        for weight, momentum in zip(self._hidden, self._momenta, strict=True):
            slope = _matrix(weight.grad)
            update = _orthogonal(
                slope.lerp(momentum.lerp_(slope, 1 - MUON_MOMENTUM), MUON_MOMENTUM).to(self._precision)
            ).float()
            # This size of step is about AdamW's, so that both share one rate.
            _matrix(weight.data).mul_(kept).addcmul_(update, self.rate, value=-0.2 * math.sqrt(max(update.shape)))
