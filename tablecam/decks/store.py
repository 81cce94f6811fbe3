"""Deck files. Each is a zip of JSON and JPEG pictures, so loading one runs no code. docs/decks.md describes it."""

import io
import json
import zipfile
import zlib
from collections.abc import Collection, Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tablecam.decks.learn import Trial, learn
from tablecam.decks.names import shown
from tablecam.decks.shelf import deck_path, new_deck_path, sheet_path, stored_path
from tablecam.decks.specimen import SIZE, Specimen
from tablecam.errors import BadInputError, cause
from tablecam.home import changing, make_folder, replacing
from tablecam.language import _
from tablecam.picture import Array, Picture
from tablecam.rules.cards import DECK
from tablecam.settings import chosen_deck, follow_deck
from tablecam.vision.crops import EMBEDDING, GLYPH_RANKS, GLYPHS, SUITS
from tablecam.vision.networks import shipped
from tablecam.vision.reader import SUIT, Lessons, Reader

VERSION = 1
CODES = (*(card.code for card in DECK), "JOKER", "BACK")
MOST_A_CARD = 5
"""Pictures kept of each card. The newest stay, so that corrections count."""
LARGEST_PART = 2_000_000
"""Bytes in one member of the zip. A real one has a twentieth of that."""
QUALITY = 92
LARGEST_WEIGHT = 1000.0
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    OverflowError,
    RuntimeError,
)


@dataclass(frozen=True, eq=False)
class Deck:
    specimens: list[Specimen]
    lessons: Lessons

    @property
    def pictures(self) -> dict[str, Picture]:
        """The first picture of each card."""
        return {specimen.code: specimen.picture for specimen in reversed(self.specimens)}

    @property
    def missing(self) -> list[str]:
        return missing_from({specimen.code for specimen in self.specimens})


def missing_from(codes: Container[str]) -> list[str]:
    return [card.code for card in DECK if card.code not in codes]


def stored_specimens(name: str) -> list[Specimen]:
    return _read(stored_path(name))[0]


def load_deck(name: str) -> Deck:
    """A deck that other models learned is learned again from its pictures, and stored so that this happens once."""
    specimens, lessons = _read(path := stored_path(name))
    deck = Deck(specimens, lessons or learn(specimens)[0])
    if lessons is None:
        # A full disk must not stop a game. Another tablecam may have changed the deck meanwhile.
        with suppress(BadInputError), changing(path):
            if list(map(packed, stored_specimens(name))) == list(map(packed, specimens)):
                save_deck(name, deck)
    return deck


def reader_for(name: str | None) -> Reader:
    return Reader(load_deck(name).lessons if name and chosen_deck(name) else None)


def add_specimens(name: str, specimens: list[Specimen], dropping: Collection[Specimen] = ()) -> tuple[Deck, Trial]:
    """Add to a deck as it now is, if there is one, and learn it again. Only the pictures in `dropping` leave it."""
    with changing(path := deck_path(name)):
        leaving = {packed(specimen) for specimen in (*dropping, *specimens)}
        known = stored_specimens(name) if path.exists() else []
        return _learn_and_store(name, [each for each in known if packed(each) not in leaving] + specimens)


def replace_deck(name: str, specimens: list[Specimen]) -> tuple[Deck, Trial]:
    """Without reading the stored one, which may be damaged."""
    with changing(deck_path(name)):
        return _learn_and_store(name, specimens)


def remove_cards(name: str, codes: Collection[str]) -> list[Specimen]:
    """Learns the deck again without them. Returns their pictures, which `add_specimens` would put back."""
    with changing(stored_path(name)):
        known = stored_specimens(name)
        if absent := [code for code in codes if all(each.code != code for each in known)]:
            raise BadInputError(_("The deck {name} has no {card}.", name=name, card=shown(absent[0])))
        if not (staying := [each for each in known if each.code not in codes]):
            raise BadInputError(_("That would leave no card in {name}. Delete the deck instead.", name=name))
        _learn_and_store(name, staying)
    return [each for each in known if each.code in codes]


def import_deck(file: Path | bytes, name: str) -> Deck:
    path = new_deck_path(name)
    specimens, lessons = _read(file) if isinstance(file, Path) else _read(Path(path.name), file)
    with changing(path):
        if path.exists():
            raise _taken(name)
        save_deck(name, deck := Deck(specimens, lessons or learn(specimens)[0]))
    return deck


def rename_deck(name: str, new_name: str) -> None:
    target = new_deck_path(new_name)
    with changing(path := stored_path(name)):
        if target.exists() and not target.samefile(path):
            raise _taken(new_name)
        path.rename(target)
        sheet_path(name).unlink(missing_ok=True)
    follow_deck(path.stem, target.stem)


def _taken(name: str) -> BadInputError:
    return BadInputError(
        _("There is already a deck called {name}. Choose another name, or rename or delete that deck first.", name=name)
    )


def delete_deck(name: str) -> None:
    with changing(path := stored_path(name)):
        try:
            path.unlink()
            sheet_path(name).unlink(missing_ok=True)
        except OSError as error:
            raise BadInputError(
                _(
                    "Cannot delete {path}: {cause}. Close any program that has it open.",
                    path=error.filename,
                    cause=cause(error),
                )
            ) from error
    follow_deck(path.stem, None)


def packed(specimen: Specimen) -> bytes:
    """As it is stored. A picture is compressed only once, however often its deck is saved."""
    return specimen.jpeg or cv2.imencode(".jpg", specimen.picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def save_deck(name: str, deck: Deck, costly: bool = False) -> None:
    path, lessons = deck_path(name), deck.lessons
    files = {f"pictures/{number:03}-{specimen.code}.jpg": specimen for number, specimen in enumerate(deck.specimens)}
    weights = {
        part: None if table is None else np.round(table.astype(float), 5).tolist()
        for part, table in (("card", lessons.card), ("index", lessons.index))
    }
    summary = {
        "format": "tablecam deck",
        "version": VERSION,
        "pictures": [{"card": specimen.code, "file": file} for file, specimen in files.items()],
        "learned": {"models": shipped().fingerprint, "letters": lessons.letters, **weights},
    }
    with replacing(path, costly) as partial:
        make_folder(path.parent)
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr("deck.json", json.dumps(summary), zipfile.ZIP_DEFLATED)
            for file, specimen in files.items():
                archive.writestr(file, packed(specimen))


def _learn_and_store(name: str, specimens: list[Specimen]) -> tuple[Deck, Trial]:
    kept = [specimen for code in CODES for specimen in [s for s in specimens if s.code == code][-MOST_A_CARD:]]
    lessons, trial = learn(kept)
    save_deck(name, deck := Deck(kept, lessons), costly=True)
    return deck, trial


def _read(path: Path, content: bytes | None = None) -> tuple[list[Specimen], Lessons | None]:
    """The pictures, and what was learned from them if these models learned it."""
    try:
        with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
            summary = json.loads(_part(archive, "deck.json"))
            if summary["version"] > VERSION:
                raise BadInputError(
                    _("The deck {path} was made by a newer tablecam. Upgrade tablecam to use it.", path=path)
                )
            if not 0 < len(summary["pictures"]) <= MOST_A_CARD * len(CODES):
                raise ValueError("it has no pictures, or too many")
            specimens, learned = [_specimen(archive, entry) for entry in summary["pictures"]], summary["learned"]
            return specimens, _lessons(learned) if learned["models"] == shipped().fingerprint else None
    except OSError as error:
        raise BadInputError(
            _("Cannot read the deck {path}: {cause}. Check the name, or copy it again.", path=path, cause=cause(error))
        ) from error
    except _DAMAGE as error:
        raise BadInputError(
            _("The deck {path} is damaged, or is no deck. Copy it again, or calibrate again with --replace.", path=path)
        ) from error


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > LARGEST_PART or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is too large, or oddly packed")
    with archive.open(member) as part:
        return part.read(LARGEST_PART + 1)


def _specimen(archive: zipfile.ZipFile, entry: dict[str, str]) -> Specimen:
    from tablecam.capture.photo import decode_photo  # here, so that a game with no deck does not wait for it

    jpeg = _part(archive, entry["file"])
    try:
        picture = decode_photo(jpeg, entry["file"])
    except BadInputError as error:
        raise ValueError(f"{entry['file']} is no picture") from error
    if entry["card"] not in CODES or picture.shape[1::-1] != SIZE:
        raise ValueError(f"{entry['file']} is no picture of a card")
    return Specimen(entry["card"], picture, jpeg)


def _lessons(learned: dict[str, Any]) -> Lessons:
    letters = learned["letters"]
    if not all(glyph in GLYPH_RANKS and rank in list("AJQK") for glyph, rank in letters.items()):
        raise ValueError("its letters make no sense")
    return Lessons(_weights(learned["card"], SUIT.stop), _weights(learned["index"], len(GLYPHS) + len(SUITS)), letters)


def _weights(rows: list[list[float]] | None, classes: int) -> Array | None:
    if rows is None:
        return None
    table = np.array(rows, float)
    if table.shape != (EMBEDDING, classes) or not (np.abs(table) < LARGEST_WEIGHT).all():
        raise ValueError("its weights make no sense")
    return table.astype(np.float32)
