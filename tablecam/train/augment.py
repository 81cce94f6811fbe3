"""Random changes to whole batches on the training device, so that a sample never looks the same twice.

Pictures here are floats from 0 to 1, with channels first. Nothing may wait for the device: a step is one CUDA graph.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional


def uniform(like: Tensor, low: float, high: float, *shape: int) -> Tensor:
    """Values for each sample of the batch `like`."""
    return torch.rand(len(like), *shape, device=like.device) * (high - low) + low


def normal(like: Tensor, spread: float, *shape: int) -> Tensor:
    return torch.randn(len(like), *shape, device=like.device) * spread


def chance(like: Tensor, probability: float, *shape: int) -> Tensor:
    return (uniform(like, 0, 1, *shape) < probability).float()


def floats(pictures: Tensor) -> Tensor:
    return pictures.permute(0, 3, 1, 2).contiguous() / 255


def as_pixels(pictures: Tensor) -> Tensor:
    """As the networks take them."""
    return pictures.clamp(0, 1).permute(0, 2, 3, 1) * 255


def turns(like: Tensor, any_angle: float, zooms: tuple[float, float]) -> Tensor:
    """2×2 matrices from a new picture to its source: mostly near quarter turns, mirrored or not, and zoomed."""
    angle = uniform(like, 0, 4).floor() * math.pi / 2 + normal(like, 0.04)
    angle = angle + chance(like, any_angle) * uniform(like, 0, math.pi / 2)
    cos, sin, side = angle.cos(), angle.sin(), 1 - 2 * chance(like, 0.35)
    zoom = (uniform(like, math.log(zooms[0]), math.log(zooms[1]), 1, 1) + normal(like, 0.03, 1, 2)).exp()
    return torch.stack([cos * side, -sin, sin * side, cos], 1).view(-1, 2, 2) / zoom


def moved(points: Tensor, matrices: Tensor) -> Tensor:
    """Points of shape (batch, any, 2), each through its sample's matrix."""
    return points[..., :1] * matrices[:, None, :, 0] + points[..., 1:] * matrices[:, None, :, 1]


def determinant(matrices: Tensor) -> Tensor:
    return matrices[..., 0, 0] * matrices[..., 1, 1] - matrices[..., 0, 1] * matrices[..., 1, 0]


def inverse(matrices: Tensor) -> Tensor:
    a, b, c, d = matrices.flatten(-2).unbind(-1)
    return torch.stack([d, -b, -c, a], -1).view(matrices.shape) / determinant(matrices)[..., None, None]


def lattice(rows: int, columns: int, device: torch.device) -> Tensor:
    """The centres of so many cells, row by row, as (x, y) from -1 to 1."""
    y, x = ((torch.arange(count, device=device) * 2 + 1) / count - 1 for count in (rows, columns))
    return torch.stack(torch.meshgrid(x, y, indexing="xy"), -1).view(1, -1, 2)


def warped(pictures: Tensor, matrices: Tensor, shifts: Tensor, size: tuple[int, int], beyond: str = "zeros") -> Tensor:
    grid = moved(lattice(*size, pictures.device), matrices) + shifts[:, None]
    return functional.grid_sample(pictures, grid.view(-1, *size, 2), "bilinear", beyond, align_corners=False)


def colouring(like: Tensor, strength: float) -> Tensor:
    """3×3 matrices for another saturation, colour cast and brightness."""
    vivid = 1 + strength * uniform(like, -0.45, 0.35, 1, 1)
    gains = (strength * (normal(like, 0.05, 3, 1) + uniform(like, -0.25, 0.2, 1, 1))).exp()
    return gains * (vivid * torch.eye(3, device=like.device) + (1 - vivid) / 3)


def recoloured(pictures: Tensor, strength: float) -> Tensor:
    black = strength * uniform(pictures, -0.06, 0.07, 1, 1)
    return torch.baddbmm(black, colouring(pictures, strength), pictures.flatten(2)).view(pictures.shape)


def bent(pictures: Tensor, spread: float) -> Tensor:
    """Lighter or darker middle tones, much as with another gamma."""
    pictures = pictures.clamp(0, 1)
    return torch.lerp(pictures, pictures.square(), normal(pictures, spread, 1, 1, 1).clamp(-1, 1))


def degraded(pictures: Tensor) -> Tensor:
    """Softer or sharper along each axis, with another gamma and some noise."""
    for axis, padding in ((2, (0, 0, 1, 1)), (3, (1, 1, 0, 0))):
        padded, length = functional.pad(pictures, padding, mode="replicate"), pictures.shape[axis]
        around = (padded.narrow(axis, 0, length) + padded.narrow(axis, 2, length)) / 2
        pictures = torch.lerp(pictures, around, uniform(pictures, -0.4, 0.6, 1, 1, 1) * chance(pictures, 0.5, 1, 1, 1))
    pictures = bent(pictures, 0.18)
    grain = uniform(pictures, -0.02, 0.02, 1, 1, 1).clamp(min=0)
    return torch.addcmul(pictures, normal(pictures, 1, 1, *pictures.shape[2:]), grain)
