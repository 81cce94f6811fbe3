"""From stored samples to what a network is shown and what it should answer, on the training device."""

import torch
from torch import Tensor
from torch.nn import functional

from tablecam.train import augment
from tablecam.train.augment import chance, lattice, moved, normal, uniform
from tablecam.train.samples import LEAST_COVERED, LOCATOR_SIDE
from tablecam.train.scene import UNKNOWN
from tablecam.vision.crops import CARD_WINDOW, PADDING, STRIDE
from tablecam.vision.quads import ASPECT

MOSTLY_SHOWN, MOSTLY_COVERED = 0.3, 0.5
"""Shares under other cards. A card between the two is neither asked for nor held against the locator."""
MOSTLY_IN_VIEW, MOSTLY_HIDDEN = 0.68, 0.88
"""The same, for the share that is not in view for any reason."""
FINDABLE = (22, 165)
"""Pixels of card height, as measured by area, outside which a card is not asked for."""
_GREY = PADDING[0] / 255
_CELLS = LOCATOR_SIDE // STRIDE


def locator_batch(pictures: Tensor, people: Tensor, cards: Tensor) -> tuple[Tensor, Tensor]:
    """For each cell: how central it is on a card; back, covered, hand, touched, aloft; card height; the corners."""
    turns, shifts = augment.turns(pictures, 0.1, (0.9, 1.25)), uniform(pictures, -0.1, 0.1, 2)
    pictures = augment.recoloured(augment.floats(pictures), 1)
    pictures = augment.warped(pictures - _GREY, turns, shifts, (LOCATOR_SIDE, LOCATOR_SIDE)) + _GREY
    hands = functional.avg_pool2d(augment.warped(people[:, None] / 255, turns, shifts, (4 * _CELLS,) * 2), 4)
    before = (cards[..., :8].reshape(len(cards), -1, 2) + 0.5) * 2 / LOCATOR_SIDE - 1
    after = moved(before - shifts[:, None], augment.inverse(turns))
    before, after = (corners.view(len(cards), -1, 4, 2) for corners in (before, after))
    outside = ((_spots(before).abs() > 1) | (_spots(after).abs() > 1)).any(3).float().mean(2)
    after = torch.where(augment.determinant(turns)[:, None, None, None] < 0, after.flip(2), after)
    truth = cell_truth(after * LOCATOR_SIDE / 2, cards[..., 8:], outside, hands.flatten(1))
    return augment.as_pixels(augment.degraded(pictures)), truth


def _axes(quads: Tensor) -> Tensor:
    """Columns from the centre to the middle of the right side, and to the middle of the lower one."""
    a, b, c, d = quads.unbind(-2)
    return torch.stack([b + c - a - d, c + d - a - b], -1) / 4


def _spots(quads: Tensor) -> Tensor:
    spots = moved(lattice(6, 5, quads.device), _axes(quads).flatten(0, 1))
    return quads.mean(2, keepdim=True) + spots.view(*quads.shape[:2], -1, 2)


def cell_truth(quads: Tensor, facts: Tensor, outside: Tensor, hands: Tensor) -> Tensor:
    """Each cell answers for the highest card that it is on. `quads` are in pixels from the picture's middle."""
    there, back, covered, fingers, touched, aloft = facts.unbind(2)
    centres, axes = lattice(_CELLS, _CELLS, quads.device) * LOCATOR_SIDE / 2, _axes(quads)
    height = (4 * augment.determinant(axes).abs() / ASPECT).sqrt().clamp(min=1)
    offsets = centres[:, None] - quads.mean(2, keepdim=True)
    across = moved(offsets.flatten(0, 1), augment.inverse(axes).nan_to_num(1, 1, 1).flatten(0, 1)).view(offsets.shape)
    # A small card at a slant can lie between the cells' centres, so the nearest cells answer for it in any case.
    nearness = (0.8 - offsets.abs().amax(3) / STRIDE) / 0.3
    central = torch.maximum((1 - across.abs().amax(3)) * 2.2, nearness).clamp(0, 1) * there[..., None]
    order = torch.arange(1, quads.shape[1] + 1, device=quads.device)[:, None]
    top = ((central > 0) * order).argmax(1)
    unseen = 1 - (1 - covered - fingers).clamp(min=0) * (1 - outside)
    asked = (covered <= MOSTLY_SHOWN) & (unseen <= MOSTLY_IN_VIEW) & (height > FINDABLE[0]) & (height < FINDABLE[1])
    barred = (covered > MOSTLY_COVERED) | (unseen > MOSTLY_HIDDEN)
    is_covered = torch.where(covered >= LEAST_COVERED, 1.0, (covered > 0) * float(UNKNOWN))
    rows = torch.stack([asked.float(), barred.float(), back, is_covered, touched, aloft, height], 2)
    rows = torch.cat([rows, quads.flatten(2)], 2).gather(1, top[..., None].expand(-1, -1, 15))
    central = central.gather(1, top[:, None])[:, 0]
    central = torch.where(rows[..., 0] > 0, central, (central > 0) * (1 - rows[..., 1]) * UNKNOWN)
    corners = rows[..., 7:] - centres.repeat(1, 1, 4)
    return torch.cat([central[..., None], rows[..., 2:4], hands[..., None], rows[..., 4:7], corners], 2)


def _nudged(crops: Tensor, spread: float) -> tuple[Tensor, Tensor, Tensor]:
    """The crops a little off, with the matrices and shifts that lead back to where they were."""
    some = chance(crops, 0.75, 1) * spread
    matrices = torch.eye(2, device=crops.device) + normal(crops, 1, 2, 2) * some[..., None]
    shifts = normal(crops, 1, 2) * some
    pictures = augment.warped(augment.floats(crops), matrices, shifts, crops.shape[1:3], "border")
    return augment.as_pixels(augment.degraded(augment.recoloured(pictures, 0.5))), matrices, shifts


def card_batch(crops: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    pixels, matrices, shifts = _nudged(crops, 0.012)
    x, y = (lattice(2, 2, crops.device)[0]).unbind(1)
    unit = torch.stack([torch.cat([x[:2], x[2:].flip(0)]), y], 1)
    reach = torch.stack([torch.full_like(x[0], edge - 0.5) for edge in CARD_WINDOW[2:]])
    corners = (truth[:, 6:].view(-1, 4, 2) + unit) / reach
    corners = moved(corners - shifts[:, None], augment.inverse(matrices)) * reach - unit
    return pixels, torch.cat([truth[:, :6], corners.flatten(1)], 1)


def index_batch(crops: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    return _nudged(crops, 0.025)[0], truth
