"""`tablecam read`: the cards in photos, or the cards that land in a video."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.calls.words import clock, name_of
from tablecam.cli.output import progress, say, show
from tablecam.record.fingerprint import fingerprint
from tablecam.rules.cards import Card
from tablecam.storage.outputs import Stamp, check_output, free_name, make_output_folder, output
from tablecam.words.errors import BadInputError
from tablecam.words.language import _, isolate, listed, ngettext

if TYPE_CHECKING:
    from tablecam.picture import Picture, Quad
    from tablecam.vision.reader import Reader

DRAWN_AS = (".jpg", ".jpeg", ".png", ".webp")
DOUBTED = 0.9
"""The probability below which a card is printed as unsure."""


def read(
    files: Annotated[list[Path], typer.Argument(help="Photos, or a video.")],
    deck: Annotated[str | None, typer.Option(help="A deck that `tablecam calibrate` has learned, or none.")] = None,
    save: Annotated[
        Path | None, typer.Option(help="Draw what was seen: to this picture file, or for several into this folder.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Name the cards in photos, or each card that lands in a video."""
    from tablecam.capture.photo import is_photo
    from tablecam.decks.store import reader_for
    from tablecam.reviewing.reading import require_file

    for path in files:
        require_file(path)
    if save and save.suffix and not save.is_dir():
        if len(files) > 1 or not is_photo(files[0]):
            raise BadInputError("--save {save} holds one picture, and there will be several. Give a folder.", save=save)
        if save.exists() and save.samefile(files[0]):
            raise BadInputError("--save {save} would overwrite the photo itself. Choose another name.", save=save)
        if save.suffix.lower() not in DRAWN_AS:
            raise BadInputError("Cannot save a picture as {path}. End the name in .jpg, .png or .webp.", path=save)
        check_output(save, "drawing")
    reader = reader_for(deck)
    used = {path.name.casefold() for path in files if save and path.resolve().parent == save.resolve()}
    with progress(_("Reading"), len(files)) if len(files) > 9 else nullcontext(lambda done: None) as advance:
        for done, path in enumerate(files, 1):
            (_read_photo if is_photo(path) else _read_video)(reader, path, as_json, _Drawings(save, path, used))
            advance(done)


class _Drawings:
    def __init__(self, target: Path | None, source: Path, used: set[str]) -> None:
        self._target, self._source, self._used = target, source, used

    def save(self, name: str, picture: "Picture", found: list[tuple["Quad", str | None]]) -> None:
        import cv2

        from tablecam.vision.drawing import outlined

        if (path := self._target) is None:
            return
        stamp = Stamp("drawing", fingerprint(self._source) or str(self._source))
        if path.is_dir() or not path.suffix:
            make_output_folder(path)
            path = free_name(path, f"{name}-read", ".jpg", stamp, self._used)
            self._used.add(path.name.casefold())
        with output(path, stamp) as partial:
            partial.write_bytes(cv2.imencode(path.suffix, outlined(picture, found))[1].tobytes())
        say(_("Saved {path}", path=path))


def _named(card: Card | None, confidence: float = 1.0) -> str:
    if card is None:
        return _("an unreadable card")
    return _("{card} (unsure)", card=card) if confidence < DOUBTED else str(card)


def _read_photo(reader: "Reader", path: Path, as_json: bool, drawings: _Drawings) -> None:
    from tablecam.capture.photo import read_photo
    from tablecam.reviewing.reading import seen_in

    picture = read_photo(path)
    seen = seen_in(reader, picture)
    if as_json:
        cards = [{"card": each.code, "at": each.at, "confidence": each.confidence} for each in seen.cards]
        show(json.dumps({"image": str(path), "cards": cards, "backs": [{"at": each.at} for each in seen.backs]}))
    else:
        parts = [_named(each.card, each.confidence or 0.0) for each in seen.cards]
        parts += [ngettext("{n} face down", "{n} face down", len(seen.backs))] * bool(seen.backs)
        show(f"{isolate(path)}: {listed(parts) or _('no cards')}")
    faces = [(each.corners, each.code) for each in seen.cards]
    drawings.save(path.stem, picture, [*faces, *((each.corners, "BACK") for each in seen.backs)])


def _read_video(reader: "Reader", path: Path, as_json: bool, drawings: _Drawings) -> None:
    from tablecam.capture.video import Video
    from tablecam.reviewing.reading import landings_in

    landed = 0
    with Video(path) as video, progress(path.name, video.duration) as advance:
        for frame, landings in landings_in(reader, video):
            advance(frame.t)
            for each in landings:
                landed += 1
                if as_json:
                    show(
                        json.dumps(
                            {"type": "landing", "t": each.t, "card": each.code, "at": each.at, "player": each.player}
                        )
                    )
                else:
                    card = _named(each.card)
                    if each.player:
                        card = _("{card} from the {seat}", card=card, seat=name_of(each.player, {}))
                    show(f"{clock(each.t or 0.0)}  {card}")
                drawings.save(f"{path.stem}-{landed:03}", frame.picture, [(each.corners, each.code)])
    for warning in video.warnings:
        say(str(warning))
    if not landed:
        say(_("No card landed in {path}.", path=path))
