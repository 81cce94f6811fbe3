"""Deck files. Each is a zip of JSON and JPEG pictures, so loading one runs no code. docs/decks.md describes it."""

import io
import json
import uuid
import zipfile
from collections.abc import Collection, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tablecam.decks.catalog import (
    READ_ERRORS,
    SUMMARY,
    DeckNameError,
    deck_id,
    deck_path,
    id_in,
    name_now,
    new_deck_path,
    read_part,
    sheet_path,
    stored_path,
)
from tablecam.decks.learn import Validation, learn
from tablecam.decks.names import shown
from tablecam.decks.specimen import SIZE, Specimen, compressed, digest
from tablecam.picture import Array, Picture
from tablecam.rules.cards import DECK
from tablecam.storage.home import changing, deleting, make_folder, replacing
from tablecam.storage.settings import chosen_deck, follow_deck
from tablecam.vision.crops import EMBEDDING, GLYPH_RANKS, GLYPHS, SUITS
from tablecam.vision.networks import shipped
from tablecam.vision.reader import SUIT_LOGITS, DeckAdaptation, Reader
from tablecam.words.errors import BadInputError, cause
from tablecam.words.language import Lazy

VERSION = 1
CODES = (*(card.code for card in DECK), "JOKER", "BACK")
MOST_A_CARD = 5
"""Pictures kept of each card. The newest stay, so that corrections count."""
LARGEST_FILE = 40_000_000
"""Bytes in a deck that is added, packed or unpacked. Five pictures of every card take about a quarter of that."""
MOST_SWELLING = 5
"""How many times larger than their file its pictures may be. JPEG hardly packs, so more is padding or repeats."""
LARGEST_WEIGHT = 1000.0
"""A learned weight is far smaller, so a file with a larger one is damaged."""


class DamagedDeckError(BadInputError):
    """Only replacing the file will help."""


@dataclass(frozen=True, eq=False)
class Deck:
    specimens: list[Specimen]
    lessons: DeckAdaptation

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


def add_specimens(name: str, specimens: list[Specimen], dropping: Collection[str] = ()) -> tuple[Deck, Validation]:
    """Add to a deck as it now is, if there is one, and learn it again. Only the digests in `dropping` leave it."""
    with changing(path := deck_path(name)):
        leaving = {*dropping, *(digest(packed(specimen)) for specimen in specimens)}
        known = stored_specimens(name) if path.exists() else []
        return _learn_and_store(name, [each for each in known if digest(each.jpeg) not in leaving] + specimens)


def replace_deck(name: str, specimens: list[Specimen]) -> tuple[Deck, Validation]:
    """Without reading the stored one, which may be damaged."""
    with changing(deck_path(name)):
        return _learn_and_store(name, specimens)


def remove_cards(name: str, codes: Collection[str]) -> list[Specimen]:
    """Learns the deck again without them. Returns their pictures, which `add_specimens` would put back."""
    with changing(stored_path(name)):
        known = stored_specimens(name)
        if absent := [code for code in codes if all(each.code != code for each in known)]:
            raise BadInputError("The deck {name} has no {card}.", name=name, card=Lazy(shown, absent[0]))
        if not (staying := [each for each in known if each.code not in codes]):
            raise BadInputError("That would leave no card in {name}. Delete the deck instead.", name=name)
        _learn_and_store(name, staying)
    return [each for each in known if each.code in codes]


def import_deck(file: Path | bytes, name: str) -> Deck:
    """It keeps its id, so that its games find it again, unless a stored deck has that id."""
    path = new_deck_path(name)
    source, content = (file, None) if isinstance(file, Path) else (Path(path.name), file)
    with _opened(source, content) as (archive, summary):
        unpacked = sum(archive.getinfo(entry["file"]).file_size for entry in summary["pictures"])
        size = source.stat().st_size if content is None else len(content)
        if max(size, unpacked) > LARGEST_FILE or unpacked > MOST_SWELLING * size:
            raise BadInputError(
                "The deck {path} holds far more than pictures of cards need. Ask for it again.", path=source
            )
        identity = id_in(summary) or path.stem
    specimens, lessons = _read(source, content)
    with changing(path):
        if path.exists():
            raise _taken(name)
        deck = Deck(specimens, lessons or learn(specimens)[0])
        save_deck(name, deck, identity=None if name_now(identity, name) else identity)
    return deck


def rename_deck(name: str, new_name: str) -> None:
    target = new_deck_path(new_name)
    with changing(path := stored_path(name)):
        if target.exists() and not target.samefile(path):
            raise _taken(new_name)
        _write_id(path)
        path.rename(target)
        sheet_path(name).unlink(missing_ok=True)
    follow_deck(path.stem, target.stem)


def _write_id(path: Path) -> None:
    """A deck that is known only by its name keeps that name as its id. One that cannot be read is left as it is."""
    try:
        with _opened(path) as (archive, summary):
            if id_in(summary):
                return
            parts = {name: read_part(archive, name) for name in archive.namelist() if name != SUMMARY}
    except BadInputError:
        return
    _write(path, summary | {"id": path.stem}, parts)


def _taken(name: str) -> BadInputError:
    return DeckNameError(
        "There is already a deck called {name}. Choose another name, or rename or delete that deck first.", name=name
    )


def delete_deck(name: str) -> None:
    with changing(path := stored_path(name)), deleting(path):
        path.unlink()
        sheet_path(name).unlink(missing_ok=True)
    follow_deck(path.stem, None)


def packed(specimen: Specimen) -> bytes:
    """As it is stored. A picture is compressed only once, however often its deck is saved."""
    return specimen.jpeg or compressed(specimen.picture)


def save_deck(name: str, deck: Deck, costly: bool = False, identity: str | None = None) -> None:
    """A stored deck keeps its id. A new one gets `identity`, or else a new id."""
    path, lessons = deck_path(name), deck.lessons
    files = {f"pictures/{number:03}-{specimen.code}.jpg": specimen for number, specimen in enumerate(deck.specimens)}
    weights = {
        part: None if table is None else np.round(table.astype(float), 5).tolist()
        for part, table in (("card", lessons.card), ("index", lessons.index))
    }
    summary = {
        "format": "tablecam deck",
        "version": VERSION,
        "id": deck_id(name) if path.exists() else identity or uuid.uuid4().hex,
        "pictures": [{"card": specimen.code, "file": file} for file, specimen in files.items()],
        "learned": {"models": shipped().fingerprint, "letters": lessons.letters, **weights},
    }
    _write(path, summary, {file: packed(specimen) for file, specimen in files.items()}, costly)


def _write(path: Path, summary: dict[str, Any], pictures: dict[str, bytes], costly: bool = False) -> None:
    with replacing(path, costly) as partial:
        make_folder(path.parent)
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr(SUMMARY, json.dumps(summary), zipfile.ZIP_DEFLATED)
            for file, jpeg in pictures.items():
                archive.writestr(file, jpeg)


def _learn_and_store(name: str, specimens: list[Specimen]) -> tuple[Deck, Validation]:
    kept = [specimen for code in CODES for specimen in [s for s in specimens if s.code == code][-MOST_A_CARD:]]
    lessons, trial = learn(kept)
    save_deck(name, deck := Deck(kept, lessons), costly=True)
    return deck, trial


def _read(path: Path, content: bytes | None = None) -> tuple[list[Specimen], DeckAdaptation | None]:
    """The pictures, and what was learned from them if these models learned it."""
    with _opened(path, content) as (archive, summary):
        specimens, learned = [_specimen(archive, entry) for entry in summary["pictures"]], summary["learned"]
        return specimens, _lessons(learned) if learned["models"] == shipped().fingerprint else None


@contextmanager
def _opened(path: Path, content: bytes | None = None) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """The zip and its summary. Whatever makes no sense within the block is called damage."""
    try:
        with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
            summary = json.loads(read_part(archive, SUMMARY))
            if summary["version"] > VERSION:
                raise BadInputError(
                    "The deck {path} was made by a newer tablecam. Upgrade tablecam to use it.", path=path
                )
            if not 0 < len(summary["pictures"]) <= MOST_A_CARD * len(CODES):
                raise ValueError("it has no pictures, or too many")
            yield archive, summary
    except OSError as error:
        raise BadInputError(
            "Cannot read the deck {path}: {cause}. Check the name, or copy it again.", path=path, cause=cause(error)
        ) from error
    except READ_ERRORS as error:
        raise DamagedDeckError(
            "The deck {path} is damaged, or is no deck. Copy it again, or teach it anew and replace it.", path=path
        ) from error


def _specimen(archive: zipfile.ZipFile, entry: dict[str, str]) -> Specimen:
    from tablecam.capture.photo import decode_photo  # here, so that a game with no deck does not wait for it

    jpeg = read_part(archive, entry["file"])
    try:
        picture = decode_photo(jpeg, entry["file"])
    except BadInputError as error:
        raise ValueError(f"{entry['file']} is no picture") from error
    if entry["card"] not in CODES or picture.shape[1::-1] != SIZE:
        raise ValueError(f"{entry['file']} is no picture of a card")
    return Specimen(entry["card"], picture, jpeg)


def _lessons(learned: dict[str, Any]) -> DeckAdaptation:
    letters = learned["letters"]
    if not all(glyph in GLYPH_RANKS and rank in list("AJQK") for glyph, rank in letters.items()):
        raise ValueError("its letters make no sense")
    return DeckAdaptation(
        _weights(learned["card"], SUIT_LOGITS.stop), _weights(learned["index"], len(GLYPHS) + len(SUITS)), letters
    )


def _weights(rows: list[list[float]] | None, classes: int) -> Array | None:
    if rows is None:
        return None
    table = np.array(rows, float)
    if table.shape != (EMBEDDING, classes) or not (np.abs(table) < LARGEST_WEIGHT).all():
        raise ValueError("its weights make no sense")
    return table.astype(np.float32)
