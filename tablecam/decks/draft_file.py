"""A calibration on disk: a folder with `draft.json`, and a JPEG for each picture."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from tablecam.capture.photo import decode_photo
from tablecam.decks.calibration import Calibration, Target
from tablecam.decks.found_cards import CardCrop, FoundCard
from tablecam.decks.specimen import OUTLINE, digest
from tablecam.storage.home import make_folder, replacing, writing
from tablecam.vision.sighting import Belief, Sighting
from tablecam.words.errors import BadInputError

DRAFT_SUMMARY = "draft.json"


class _SavedCrop(BaseModel):
    picture: str
    source: str
    view: int
    face: float
    back: float
    ranks: list[float]
    suits: list[float]


class _SavedCard(BaseModel):
    key: str
    crops: list[_SavedCrop]
    code: str | None
    told: bool
    told_before: str | None
    disputed: bool


class _SavedDraft(BaseModel):
    version: Literal[1] = 1
    target: Target
    finds: list[_SavedCard]


def write_draft(folder: Path, calibration: Calibration) -> None:
    """Only what has changed is written."""
    finds = [_saved(find) for find in calibration.finds]
    text = _SavedDraft(target=calibration.target, finds=finds).model_dump_json().encode()
    with writing(summary := folder / DRAFT_SUMMARY):
        if summary.exists() and summary.read_bytes() == text:
            return
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        pictures = {f"{digest(each.jpeg)}.jpg": each.jpeg for find in calibration.finds for each in find.crops}
        for name, content in (*pictures.items(), (DRAFT_SUMMARY, text)):
            if name == DRAFT_SUMMARY or not (folder / name).exists():
                with replacing(folder / name) as partial:
                    partial.write_bytes(content)


def read_draft(folder: Path) -> Calibration | None:
    """None if there is none, or it is damaged."""
    try:
        saved = _SavedDraft.model_validate_json((folder / DRAFT_SUMMARY).read_bytes())
        finds = [_restored(find, folder) for find in saved.finds]
    except (OSError, ValueError, BadInputError):
        return None
    return Calibration(saved.target, finds=finds)


def _saved(find: FoundCard) -> _SavedCard:
    crops = [
        _SavedCrop(
            picture=digest(each.jpeg),
            source=each.source,
            view=each.view,
            face=each.seen.face,
            back=each.seen.back,
            ranks=each.seen.belief.ranks.tolist(),
            suits=each.seen.belief.suits.tolist(),
        )
        for each in find.crops
    ]
    return _SavedCard.model_validate(vars(find) | {"crops": crops})


def _restored(saved: _SavedCard, folder: Path) -> FoundCard:
    crops = []
    for each in saved.crops:
        jpeg = (path := folder / f"{each.picture}.jpg").read_bytes()
        seen = Sighting(OUTLINE, each.face, each.back, 0, 0, Belief(np.array(each.ranks), np.array(each.suits)))
        crops.append(CardCrop(decode_photo(jpeg, path.name), seen, each.source, each.view, jpeg))
    return FoundCard(crops, sure=saved.told and saved.code is not None, **saved.model_dump(exclude={"crops"}))
