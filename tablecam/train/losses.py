"""How wrong each network is. Every loss comes back in named parts, for the progress lines."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as yes_or_no
from torch.nn.functional import cross_entropy

from tablecam.train.scene import UNKNOWN
from tablecam.vision.approach import FRAMES
from tablecam.vision.crops import CARD_RANKS, CORNER_UNIT, GLYPHS, KINDS, SUITS


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def _which(logits: Tensor, truth: Tensor) -> Tensor:
    return _mean(
        cross_entropy(logits, truth.long(), ignore_index=UNKNOWN, reduction="none", label_smoothing=0.004), truth >= 0
    )


def _whether(logits: Tensor, truth: Tensor, weights: Tensor | float = 1) -> Tensor:
    return _mean(yes_or_no(logits, truth.clamp(min=0), reduction="none"), (truth >= 0) * weights)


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
        "corners": _mean(torch.log1p(error / 0.08), each) * 1.5,
        "back": _whether(cells[:, 1], truth[:, 1], each) * 0.5,
        "covered": _whether(cells[:, 2], truth[:, 2], each) * 0.7,
        "hand": _whether(cells[:, 3], truth[:, 3]),
        "touched": _whether(cells[:, 4], truth[:, 4], each) * 0.5,
        "aloft": _whether(cells[:, 5], truth[:, 5], each) * 0.6,
    }


def people_loss(cells: Tensor, truth: Tensor) -> dict[str, Tensor]:
    """A squared error on unit vectors makes the answer their mean, which is the shorter the less sure it is."""
    cells, truth = cells.reshape(-1, 4), truth.reshape(-1, 4)
    person, hand, towards = truth[:, 0], truth[:, 1], truth[:, 2:]
    # Hands count most: they lie furthest from the chest, and it is they that play the cards.
    weights = (person + 2 * hand) * (person > 0.5)
    return {
        "person": _whether(cells[:, 0], person, 1 + hand) * 4,
        "hand": _whether(cells[:, 1], (hand / person.clamp(min=0.01)).clamp(max=1), person) * 0.5,
        "towards": _mean((cells[:, 2:] - towards).square().sum(1), weights) * 1.5,
    }


def card_loss(answers: tuple[Tensor, Tensor], truth: Tensor) -> dict[str, Tensor]:
    kind, rank, suit, covered, fingers, corners = answers[0].split(
        [len(KINDS), len(CARD_RANKS), len(SUITS), 1, 1, 8], 1
    )
    return {
        "kind": _which(kind, truth[:, 0]),
        "rank": _which(rank, truth[:, 1]),
        "suit": _which(suit, truth[:, 2]),
        "covered": _whether(covered[:, 0], truth[:, 3]) * 1.5,
        "fingers": _whether(fingers[:, 0], truth[:, 4]),
        "corners": _mean((corners / 20 - truth[:, 6:]).abs().mean(1), truth[:, 5]) * 30,
    }


def index_loss(answers: tuple[Tensor, Tensor], truth: Tensor) -> dict[str, Tensor]:
    glyph, suit = answers[0].split([len(GLYPHS), len(SUITS)], 1)
    return {"glyph": _which(glyph, truth[:, 0]), "suit": _which(suit, truth[:, 1]) * 0.7}


def approach_loss(answers: Tensor, truth: Tensor) -> dict[str, Tensor]:
    """The bearing is weighed against the chairs as the referee does it, and a little against every other direction."""
    x, y = answers[:, :1], answers[:, 1:2]
    agreement, taken = x * truth[:, :4] + y * truth[:, 4:8], truth[:, :4].abs() + truth[:, 4:8].abs() > 0
    angles = torch.arange(16, device=answers.device) * torch.pi / 8
    return {
        "whose": (agreement.masked_fill(~taken, -1e4).logsumexp(1) - agreement[:, 0]).mean(),
        "way": ((x * angles.cos() + y * angles.sin()).logsumexp(1) - agreement[:, 0]).mean() * 0.25,
        "turned": _whether(answers[:, 2], truth[:, 8]) * 0.7,
        "down": _whether(answers[:, 3], (truth[:, 9] != UNKNOWN).float()),
        "came": _which(answers[:, 4:-FRAMES], truth[:, 9]) * 0.2,
        "path": (answers[:, -FRAMES:] - truth[:, -FRAMES:] + 1e-3).unflatten(1, (2, -1)).norm(dim=1).mean() * 2,
    }
