"""From stored films to what the pile network is shown, and how wrong its answers are."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tablecam.train.losses import weighted_mean, whether
from tablecam.train.pile.dtypes import BARE_TOP, CELL, CELL_KINDS, FILM_DTYPE, RAISED_CELL, TRUTH_DTYPE, UNKNOWN_CELL
from tablecam.train.pile.network import windows
from tablecam.vision import pile

UNASKED, NEWEST = 5, 8
"""The first frames of a window have too little before them. The newest count double, as a call waits on them."""
SWAPPED_COLOURS = 0.3
"""The share of films whose colour channels change places."""


def _field(rows: Tensor, layout: np.dtype[Any], name: str) -> Tensor:
    """One field of records that lie along the last axis, as bytes or as floats."""
    assert layout.fields
    field, offset = layout.fields[name][:2]
    start, size = offset // rows.element_size(), field.itemsize // rows.element_size()
    part = rows[..., start : start + size]
    return part.unflatten(-1, (*field.shape, -1)).squeeze(-1) if field.shape else part[..., 0]


def pile_batch(films: Tensor) -> tuple[tuple[Tensor, Tensor], dict[str, Tensor]]:
    """From the bytes of `FILM_DTYPE` records to pairs of crops with their lean, and the truth of each pair."""
    pixels = _field(films, FILM_DTYPE, "pixels")
    values = _field(films, FILM_DTYPE, "truth")[:, 1:].contiguous().view(torch.float32)
    truth = {name: _field(values, TRUTH_DTYPE, name) for name in TRUTH_DTYPE.names or ()}
    truth["cells"] = _field(films, FILM_DTYPE, "cells")[:, 1:].long()
    return (torch.cat([pixels[:, 1:], pixels[:, :-1]], 4), truth["lean"]), truth


def varied_pile_batch(films: Tensor) -> tuple[tuple[Tensor, Tensor], dict[str, Tensor]]:
    """The same, with half of the films mirrored and all recoloured, since each is shown several times."""
    (pixels, lean), truth = pile_batch(films)
    count, device = len(films), films.device
    mirrored = torch.rand(count, device=device) < 0.5

    def either(mirror_image: Tensor, own: Tensor) -> Tensor:
        return torch.where(mirrored.view(-1, *[1] * (own.ndim - 1)), mirror_image, own)

    for name, axis in (("chairs", 0), ("centre", 0), ("turn", 1)):
        truth[name] = either(truth[name] * (1 - 2 * (torch.arange(2, device=device) == axis)), truth[name])
    cells = truth["cells"].unflatten(2, (pile.CROP_SIDE // CELL, -1))
    truth["cells"] = either(cells.flip(3), cells).flatten(2, 3)
    same = torch.eye(3, device=device)
    swapped = same[torch.rand(count, 3, device=device).argsort(1)]
    mixing = torch.where(torch.rand(count, 1, 1, device=device) < SWAPPED_COLOURS, swapped, same)
    mixing = mixing * (1 + 0.15 * torch.randn(count, 1, 1, device=device)) + 0.05 * torch.randn_like(mixing)
    recoloured = either(pixels.flip(3), pixels).reshape(count, -1, 3).float() @ mixing
    return (recoloured.clamp(0, 255).view_as(pixels), lean), truth


def _bearing_losses(bearing: Tensor, chairs: Tensor, player: Tensor) -> tuple[Tensor, Tensor]:
    """Against the other chairs, as the referee weighs it; and against every direction, as a von Mises distribution."""
    agreement = (bearing[:, :, None] * chairs).sum(3)
    right = agreement.gather(2, player.long()[..., None])[..., 0]
    strength = (bearing + 1e-4).norm(dim=2)
    whose = agreement.masked_fill((chairs == 0).all(3), -1e4).logsumexp(2) - right
    return whose, torch.special.i0e(strength).log() + strength - right


def _distance(said: Tensor, true: Tensor, scale: float) -> Tensor:
    """It grows slowly past `scale`, so that a wild guess at a hidden card costs little."""
    return torch.log1p((said - true + 1e-4).norm(dim=2) / scale)


def answer_losses(answers: Tensor, film_truth: dict[str, Tensor]) -> dict[str, Tensor]:
    """`answers` are for the `windows` of the films."""
    truth = {name: windows(values) for name, values in film_truth.items() if name != "cells"}
    frames = torch.arange(pile.WINDOW, device=answers.device).expand(len(answers), -1)
    asked = (frames >= UNASKED).float() + (frames >= pile.WINDOW - NEWEST)
    laying, other = (truth["near"] * asked[..., None]).unbind(2)
    lying = asked * (truth["top"] != BARE_TOP) * (0.2 + truth["visible"])
    rates, expected = answers[..., pile.RATES].clamp(max=2), truth["rates"]
    laid, taken, slapped = (rates.exp() - expected * (rates + 1) + torch.xlogy(expected, expected)).unbind(2)  # Poisson
    whose, way = _bearing_losses(answers[..., pile.BEARING], truth["chairs"], truth["player"][..., 0])
    whose_else, way_else = _bearing_losses(answers[..., pile.OTHER_BEARING], truth["chairs"], truth["player"][..., 1])
    top = functional.cross_entropy(answers[..., pile.TOP].mT, truth["top"].long(), reduction="none")
    flipped, bundle, visible = (answers[..., part].view_as(asked) for part in (pile.FLIPPED, pile.BUNDLE, pile.VISIBLE))
    return {
        "laid": weighted_mean(laid, asked) * 40,
        "taken": weighted_mean(taken, asked) * 30,
        "slapped": weighted_mean(slapped, asked) * 20,
        "whose": weighted_mean(whose, laying) * 1.5,
        "whose else": weighted_mean(whose_else, other) * 0.3,
        "way": weighted_mean(torch.cat([way, way_else]), torch.cat([laying, other])) * 0.15,
        "flipped": whether(flipped, truth["flipped"], laying),
        "bundle": whether(bundle, truth["bundle"], laying) * 0.4,
        "top": weighted_mean(top, asked),
        "centre": weighted_mean(_distance(answers[..., pile.CENTRE], truth["centre"], 0.3), lying) * 0.7,
        "turn": weighted_mean(_distance(answers[..., pile.TURN], truth["turn"], 0.1), lying) * 0.4,
        "visible": whether(visible, truth["visible"], asked) * 2,
    }


def pile_loss(said: tuple[Tensor, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    """The cells tell the encoder far more of each picture than the answers alone would."""
    answers, cells = said
    kinds, owners = truth["cells"].flatten(0, 1).unbind(2)
    ways = truth["chairs"].flatten(0, 1).gather(1, owners[..., None].expand(-1, -1, 2))
    known = kinds != UNKNOWN_CELL
    logits, said_ways = cells.float().split([CELL_KINDS, 2], 2)
    return answer_losses(answers, truth) | {
        "cells": weighted_mean(functional.cross_entropy(logits.mT, kinds * known, reduction="none"), known) * 1.5,
        "owners": weighted_mean((said_ways - ways).square().sum(2), known & (kinds >= RAISED_CELL)),
    }
