"""`tablecam calibrate`: teach tablecam a deck."""

import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.decks import describe, shown
from tablecam.cli.output import progress, say, show
from tablecam.errors import BadInputError

if TYPE_CHECKING:
    from tablecam.capture.frame import Frame
    from tablecam.decks.calibration import Calibration, Find


def calibrate(
    name: Annotated[str, typer.Argument(help="What to call the deck, for --deck.", show_default=False)],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="Photos, a folder of photos, a video or a camera. With none, the camera.", show_default=False
        ),
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Add to the stored deck instead of replacing it.")] = False,
) -> None:
    """Learn a deck from cards spread face up, dealt one by one, or photographed and named (QH.jpg)."""
    from tablecam.capture.choose import usual_source
    from tablecam.capture.photo import is_photo
    from tablecam.decks.calibration import Calibration
    from tablecam.decks.store import stored_path

    calibration, photos, others = Calibration(name), [], []
    if add:
        stored_path(name)
    for source in sources or [usual_source(None)]:
        path = Path(source)
        if path.is_dir():
            photos += _photos_in(path)
        elif path.is_file() and is_photo(path):
            photos.append(path)
        else:
            others.append(source)
    _take_photos(calibration, photos)
    for source in others:
        _take_landings(calibration, source)
    _ask(calibration)
    say("Learning…")
    outcome = calibration.finish(add)
    for warning in calibration.warnings:
        say(warning)
    describe(name, outcome.deck)
    if outcome.doubled:
        show(f"Shown more than once: {' '.join(map(shown, outcome.doubled))}")
    if outcome.left_out:
        show(f"Left out, as they could not be named for sure: {outcome.left_out}")
    trial = outcome.trial
    show(
        f"On {trial.views} views that it did not learn from: {trial.before / trial.views:.1%} right before, {trial.after / trial.views:.1%} after."
    )
    show(f'Use it with --deck "{name}".' if " " in name else f"Use it with --deck {name}.")


def _photos_in(folder: Path) -> list[Path]:
    from tablecam.capture.photo import PHOTO_SUFFIXES

    photos = sorted(
        path for path in folder.iterdir() if path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".")
    )
    if not photos:
        raise BadInputError(f"There are no photos in the folder {folder}. Give a folder of JPEG, PNG or HEIC files.")
    return photos


def _take_photos(calibration: "Calibration", photos: list[Path]) -> None:
    from tablecam.capture.photo import read_photo
    from tablecam.decks.names import card_named

    empty = []
    with progress("Looking at the photos", len(photos)) as advance:
        for done, path in enumerate(photos, 1):
            picture, code = read_photo(path), card_named(path.stem)
            if not (
                calibration.add_named(picture, code, str(path)) if code else calibration.add_view(picture, str(path))
            ):
                empty.append(str(path))
            advance(done)
    if empty:
        complaint = f"No card was found in {', '.join(empty[:5])}{f' or {len(empty) - 5} more' * (len(empty) > 5)}."
        if len(empty) == len(photos):
            raise BadInputError(f"{complaint} Photograph whole cards, apart from each other, in good light.")
        calibration.warnings.append(complaint)


def _take_landings(calibration: "Calibration", source: str) -> None:
    from tablecam.capture.video import Video

    if Path(source).is_file():
        with Video(Path(source)) as video, progress(source, video.duration) as advance:
            _watch(calibration, (frame for frame in video if advance(frame.t) is None), source)
        calibration.warnings += video.warnings
    else:
        _watch(calibration, _camera_frames(calibration, source), "the camera")


def _camera_frames(calibration: "Calibration", wanted: str) -> Iterator["Frame"]:
    from tablecam.capture.choose import PHONE, open_source

    if wanted == PHONE:
        raise BadInputError(
            "To calibrate with a phone, run `tablecam live phone` and choose to teach a deck on the page."
        )
    with open_source(wanted) as camera:
        say("Spread the cards face up under the camera, or deal them one by one. Press Enter when all have been shown.")
        enter = threading.Thread(target=sys.stdin.readline, daemon=True)
        enter.start()
        while enter.is_alive() and not camera.ended:
            if frame := camera.read(0.2):
                yield frame


def _watch(calibration: "Calibration", frames: Iterable["Frame"], source: str) -> None:
    from tablecam.table.landings import LandingWatcher
    from tablecam.vision.reader import Reader

    watcher = LandingWatcher(Reader(), every_card=True)
    for frame in frames:
        for landing in watcher.watch(frame):
            find = calibration.add_card(frame.picture, landing.quad, f"{source} at {landing.t:.1f} s")
            say(f"  {len(calibration.finds)}: {shown(find.seen.code)}")


def _ask(calibration: "Calibration") -> None:
    from tablecam.decks.names import card_named

    while sys.stdin.isatty() and (doubts := calibration.doubts()):
        find = doubts[0]
        _draw(find)
        hint = f"Enter for {shown(find.code)}, " if find.code else ""
        while True:
            words = typer.prompt(
                f"Which card is this, from {find.source}? ({hint}a name such as QH, or - to skip)",
                "",
                show_default=False,
                err=True,
            )
            code = card_named(words) if words else find.code
            if code or words.strip() == "-":
                break
        calibration.answer(find, code)


def _draw(find: "Find") -> None:
    """Show the card in the terminal, two pixels to a character."""
    import cv2
    from rich.console import Console
    from rich.text import Text

    from tablecam.decks.specimen import card_only

    picture, console = cv2.resize(card_only(find.picture), (44, 60), interpolation=cv2.INTER_AREA), Console(stderr=True)
    for upper, lower in zip(picture[::2], picture[1::2], strict=True):
        cells = (
            ("▀", f"#{bytes(top[::-1]).hex()} on #{bytes(low[::-1]).hex()}")
            for top, low in zip(upper, lower, strict=True)
        )
        console.print(Text.assemble(*cells))
