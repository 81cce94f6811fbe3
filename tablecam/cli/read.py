"""`tablecam read`: the cards in photos, or the cards that land in a video."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.output import progress, say, show
from tablecam.errors import BadInputError, cause
from tablecam.language import _, isolate, listed, ngettext, reworded
from tablecam.outputs import Stamp, check_output, free_name, output
from tablecam.record.fingerprint import fingerprint
from tablecam.referee.words import clock, name_of
from tablecam.rules.cards import Card

if TYPE_CHECKING:
    from tablecam.picture import Picture, Quad
    from tablecam.vision.reader import Reader

DRAWN_AS = (".jpg", ".jpeg", ".png", ".webp")
DOUBTED = 0.9


def read(
    files: Annotated[list[Path], typer.Argument(help="Photos, or a video.", show_default=False)],
    deck: Annotated[str | None, typer.Option(help="A deck that `tablecam calibrate` has learned, or none.")] = None,
    save: Annotated[
        Path | None, typer.Option(help="Draw what was seen: to this picture file, or for several into this folder.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Name the cards in photos, or each card that lands in a video."""
    from tablecam.capture.photo import is_photo
    from tablecam.decks.store import reader_for

    for path in files:
        if path.is_dir():
            raise BadInputError(_("{path} is a folder. Name the photos in it.", path=path))
        if not path.is_file():
            raise BadInputError(_("{path} does not exist. Check the name and the folder.", path=path))
    if save and save.suffix and not save.is_dir():
        if len(files) > 1 or not is_photo(files[0]):
            raise BadInputError(
                _("--save {save} holds one picture, and there will be several. Give a folder.", save=save)
            )
        if save.exists() and save.samefile(files[0]):
            raise BadInputError(_("--save {save} would overwrite the photo itself. Choose another name.", save=save))
        if save.suffix.lower() not in DRAWN_AS:
            raise BadInputError(_("Cannot save a picture as {path}. End the name in .jpg, .png or .webp.", path=save))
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
            try:
                path.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInputError(
                    _("Cannot make the folder {path}: {cause}. Choose another.", path=path, cause=cause(error))
                ) from error
            path = free_name(path, f"{name}-read", ".jpg", stamp, self._used)
            self._used.add(path.name.casefold())
        with output(path, stamp) as partial:
            partial.write_bytes(cv2.imencode(path.suffix, outlined(picture, found))[1].tobytes())
        say(_("Saved {path}", path=path))


def _place(quad: "Quad", picture_size: tuple[int, ...]) -> list[float]:
    return [round(min(1.0, max(0.0, float(value))), 4) for value in quad.mean(0) / picture_size]


def _named(card: Card | None, confidence: float = 1.0) -> str:
    if card is None:
        return _("an unreadable card")
    return _("{card} (unsure)", card=card) if confidence < DOUBTED else str(card)


def _read_photo(reader: "Reader", path: Path, as_json: bool, drawings: _Drawings) -> None:
    from tablecam.capture.photo import read_photo
    from tablecam.vision.survey import survey

    picture = read_photo(path)
    found, size = survey(reader, picture), picture.shape[1::-1]
    faces = [(seen, card.code if (card := seen.belief.card) else None) for seen in found if seen.face_up]
    backs = [seen for seen in found if not seen.face_up]
    if as_json:
        cards = [
            {"card": code, "at": _place(seen.quad, size), "confidence": round(seen.belief.confidence, 4)}
            for seen, code in faces
        ]
        show(
            json.dumps(
                {"image": str(path), "cards": cards, "backs": [{"at": _place(seen.quad, size)} for seen in backs]}
            )
        )
    else:
        parts = [_named(seen.belief.card, seen.belief.confidence) for seen, code in faces]
        parts += [ngettext("{n} face down", "{n} face down", len(backs))] * bool(backs)
        show(f"{isolate(path)}: {listed(parts) or _('no cards')}")
    drawings.save(
        path.stem, picture, [*((seen.quad, code) for seen, code in faces), *((seen.quad, "BACK") for seen in backs)]
    )


def _read_video(reader: "Reader", path: Path, as_json: bool, drawings: _Drawings) -> None:
    from tablecam.capture.video import Video
    from tablecam.table.landings import LandingWatcher

    watcher, landed = LandingWatcher(reader), 0
    with Video(path) as video, progress(path.name, video.duration) as advance:
        for frame in video:
            advance(frame.t)
            for landing in watcher.watch(frame):
                code, landed = landing.card.code if landing.card else None, landed + 1
                if as_json:
                    at = _place(landing.quad, frame.size)
                    show(
                        json.dumps(
                            {
                                "type": "landing",
                                "t": round(landing.t, 3),
                                "card": code,
                                "at": at,
                                "player": landing.player,
                            }
                        )
                    )
                else:
                    card = _named(landing.card)
                    if landing.player:
                        card = _("{card} from the {seat}", card=card, seat=name_of(landing.player, {}))
                    show(f"{clock(landing.t)}  {card}")
                drawings.save(f"{path.stem}-{landed:03}", frame.picture, [(landing.quad, code)])
    for warning in video.warnings:
        say(reworded(warning))
    if not landed:
        say(_("No card landed in {path}.", path=path))
