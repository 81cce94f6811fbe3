"""How wrong each network is. Every loss comes back in named parts, for the progress lines."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as yes_or_no
from torch.nn.functional import cross_entropy

from tablecam.train.scene import UNKNOWN
from tablecam.vision.crops import CARD_RANKS, CORNER_UNIT, GLYPHS, KINDS, SUITS


def weighted_mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def _which(logits: Tensor, truth: Tensor) -> Tensor:
    return weighted_mean(
        cross_entropy(logits, truth.long(), ignore_index=UNKNOWN, reduction="none", label_smoothing=0.004), truth >= 0
    )


def whether(logits: Tensor, truth: Tensor, weights: Tensor | float = 1) -> Tensor:
    return weighted_mean(yes_or_no(logits, truth.clamp(min=0), reduction="none"), (truth >= 0) * weights)


def locator_loss(cells: Tensor, truth: Tensor) -> dict[str, Tensor]:
    """A card in perspective is no oriented box and has no first corner, so its corners count in their best order."""
    cells, truth = cells.reshape(-1, 14), truth.reshape(-1, 15)
    central, corners = truth[:, 0].clamp(min=0), truth[:, 7:].view(-1, 4, 2)
    found = cells[:, 6:].view(-1, 4, 2) * CORNER_UNIT
    errors = torch.stack([(found - corners.roll(turn, 1) + 1e-3).norm(dim=2).mean(1) for turn in range(4)])
    error = errors.min(0).values / truth[:, 6]
    # A cell should be sure only where its corners are good, so that the best cells speak for a card.
    wanted = central * (0.25 + 0.75 * torch.exp(-((error.detach() / 0.12) ** 2)))
    focus = ((cells[:, 0].sigmoid().detach() - wanted).abs() + 0.05) * (truth[:, 0] >= 0)
    card = (yes_or_no(cells[:, 0], wanted, reduction="none") * focus).sum() / central.sum().clamp(min=1)
    each = central * 64 / truth[:, 6].clamp(min=32)  # so that a small card, with its few cells, counts too
    return {
        "card": card * 2,
        "corners": weighted_mean(torch.log1p(error / 0.08), each) * 1.5,
        "back": whether(cells[:, 1], truth[:, 1], each) * 0.5,
        "covered": whether(cells[:, 2], truth[:, 2], each) * 0.7,
        "hand": whether(cells[:, 3], truth[:, 3]),
        "touched": whether(cells[:, 4], truth[:, 4], each) * 0.5,
        "aloft": whether(cells[:, 5], truth[:, 5], each) * 0.6,
    }


def card_loss(answers: tuple[Tensor, Tensor], truth: Tensor) -> dict[str, Tensor]:
    kind, rank, suit, covered, fingers, corners = answers[0].split(
        [len(KINDS), len(CARD_RANKS), len(SUITS), 1, 1, 8], 1
    )
    return {
        "kind": _which(kind, truth[:, 0]),
        "rank": _which(rank, truth[:, 1]),
        "suit": _which(suit, truth[:, 2]),
        "covered": whether(covered[:, 0], truth[:, 3]) * 1.5,
        "fingers": whether(fingers[:, 0], truth[:, 4]),
        "corners": weighted_mean((corners / 20 - truth[:, 6:]).abs().mean(1), truth[:, 5]) * 30,
    }


def index_loss(answers: tuple[Tensor, Tensor], truth: Tensor) -> dict[str, Tensor]:
    glyph, suit = answers[0].split([len(GLYPHS), len(SUITS)], 1)
    return {"glyph": _which(glyph, truth[:, 0]), "suit": _which(suit, truth[:, 1]) * 0.7}
