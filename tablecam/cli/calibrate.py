"""`tablecam calibrate`: teach tablecam a deck."""

import os
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablecam.cli.decks import describe, some_cards
from tablecam.cli.output import progress, say, show, warn
from tablecam.cli.prompts import answer_to, is_yes
from tablecam.decks.names import card_named, shown
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, Message, _, isolate, ngettext

if TYPE_CHECKING:
    from tablecam.decks.calibration import Calibration, CalibrationResult
    from tablecam.decks.found_cards import FoundCard

ODD = 0.25
"""The share of the photos that may be of no use and are only warned of. More means that something is wrong."""
QUIET = 15.0
"""Seconds without a new card that end a showing, where there is no terminal in which to press Enter."""
KEY_POLL = 0.2
"""Seconds to wait for a frame before looking whether Enter was pressed."""
INTERRUPTED = 130
"""The exit status that shells give for Ctrl-C."""
DRAWN = (44, 60)
"""Pixels of a card in the terminal, two to a character."""


def calibrate(
    name: Annotated[str, typer.Argument(help="What to call the deck, for --deck.")],
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="Photos, a folder of them, a video or a camera. Default: the camera."),
    ] = None,
    add: Annotated[
        bool, typer.Option("--add/--replace", help="Add to a stored deck of that name, or drop the cards it has.")
    ] = True,
) -> None:
    """Learn a deck from cards spread face up, dealt one by one, or photographed and named (QH.jpg)."""
    from tablecam.decks.calibration import Calibration
    from tablecam.decks.store import DamagedDeckError

    try:
        calibration = Calibration(name, add)
        photos, others = _sorted_out(sources or [_usual_camera()])
        _take_photos(calibration, photos)
        for source in others:
            (_take_video if Path(source).is_file() else _take_camera)(calibration, source)
        for warning in calibration.warnings:
            warn(warning)
        if sys.stdin.isatty():
            _ask(calibration)
        with progress(_("Learning"), None):
            outcome = calibration.finish()
    except DamagedDeckError as error:
        raise BadInputError(error.message.adding(Message("To replace it, add --replace."))) from error
    except (KeyboardInterrupt, typer.Abort):
        say("\n" + _("Stopped. No deck was changed."))
        raise typer.Exit(INTERRUPTED) from None
    _report(calibration.name, outcome, calibration.unknown_letter)


def _report(name: str, outcome: "CalibrationResult", letter: str | None) -> None:
    describe(name, outcome.deck)
    if outcome.doubled:
        show(_("Shown more than once: {cards}", cards=some_cards(outcome.doubled)))
    if outcome.left_out:
        show(_("Left out for want of a sure name: {n}. Show them again, or name their photos.", n=outcome.left_out))
    if letter and letter not in outcome.deck.lessons.letters:
        show(
            _(
                "The letter {letter} is still unknown, and its cards stay unread. Name a photo of one, as in QH.jpg.",
                letter=letter,
            )
        )
    views, before, after = outcome.trial.views, outcome.trial.before, outcome.trial.after
    show(
        ngettext(
            "On {n} view that it did not learn from: {before} right before, {after} after.",
            "On {n} views that it did not learn from: {before} right before, {after} after.",
            views,
            before=f"{before / views:.1%}",
            after=f"{after / views:.1%}",
        )
    )
    if outcome.unknown_ranks:
        show(_("That figure says nothing of the unknown ranks."))
    show(_("Use it with {option}", option=f"--deck {name}" if name.replace("-", "").isalnum() else f'--deck "{name}"'))


def _usual_camera() -> str:
    from tablecam.capture.choose import usual_source
    from tablecam.storage.settings import load_settings

    return usual_source(load_settings(None).camera)


def _sorted_out(sources: list[str]) -> tuple[list[Path], list[str]]:
    """The photos, and the videos and cameras."""
    from tablecam.capture.photo import PHOTO_SUFFIXES, is_photo

    photos, others = [], []
    for source in sources:
        path = Path(source)
        if path.is_dir():
            inside = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in PHOTO_SUFFIXES)
            if not inside:
                raise BadInputError(
                    "There are no photos in the folder {path}. Give one with JPEG, PNG or HEIC files.", path=path
                )
            photos += inside
        elif path.is_file() and is_photo(path):
            photos.append(path)
        elif path.suffix.lower() in PHOTO_SUFFIXES and "://" not in source:
            raise BadInputError("There is no file {path}. Check the name and the folder.", path=path)
        else:
            others.append(source)
    return list(dict.fromkeys(photos)), others


def _take_photos(calibration: "Calibration", photos: list[Path]) -> None:
    odd = []
    with progress(_("Looking at the photos"), len(photos)) as advance:
        for done, path in enumerate(photos, 1):
            if complaint := _take_photo(calibration, path):
                odd.append(complaint)
            if len(odd) > ODD * len(photos):
                raise BadInputError(odd[0].adding(Lazy(_more_left_out, len(odd) - 1)) if odd[1:] else odd[0])
            advance(done)
    calibration.warnings += [complaint.adding(Message("It is left out.")) for complaint in odd]


def _more_left_out(count: int) -> str:
    return ngettext("{n} more could not be used either.", "{n} more could not be used either.", count)


def _take_photo(calibration: "Calibration", path: Path) -> Message | None:
    """Returns what is wrong with it."""
    from tablecam.capture.photo import LONGEST, read_photo
    from tablecam.decks.photos import NAMED_SIDE, OddPhotoError

    code = card_named(path.stem)
    try:
        picture = read_photo(path, NAMED_SIDE if code else LONGEST)
    except BadInputError as error:
        return error.message
    try:
        calibration.add_photo(picture, str(path), code)
    except OddPhotoError as error:
        return error.message
    return None


def _take_video(calibration: "Calibration", source: str) -> None:
    from tablecam.calls.words import clock
    from tablecam.capture.video import Video
    from tablecam.table.landings import LandingWatcher

    watcher = LandingWatcher(calibration.reader, every_card=True)
    with Video(Path(source)) as video, progress(source, video.duration) as advance:
        for frame in video:
            for landing in watcher.watch(frame):
                calibration.add_card(
                    frame.picture, landing.quad, _("{source} at {time}", source=source, time=clock(landing.t))
                )
            advance(frame.t)
    calibration.warnings += map(str, video.warnings)


def _take_camera(calibration: "Calibration", source: str) -> None:
    from tablecam.capture.choose import PHONE, open_source
    from tablecam.table.landings import LandingWatcher

    if source == PHONE:
        raise BadInputError("To calibrate with a phone, run `tablecam live phone` and choose “Teach a new deck”.")
    watcher, attended = LandingWatcher(calibration.reader, every_card=True), sys.stdin.isatty()
    with open_source(source) as camera:
        say(_("Spread the cards face up under {camera}, or deal them one by one.", camera=camera.name))
        say(
            _("Press Enter when all have been shown.")
            if attended
            else _("It ends after {n} s with none.", n=round(QUIET))
        )
        # Not sys.stdin, whose lock this thread would still hold when Ctrl-C ends the program.
        enter = threading.Thread(target=lambda: os.read(sys.stdin.fileno(), 1024), daemon=True)
        if attended:
            enter.start()
        last_card = time.monotonic()
        while enter.is_alive() if attended else time.monotonic() - last_card < QUIET:
            if frame := camera.read(KEY_POLL):
                for landing in watcher.watch(frame):
                    find = calibration.add_card(frame.picture, landing.quad, camera.name)
                    if len(find.crops) == 1:
                        number = len(calibration.finds)  # which names them
                        card = shown(find.code) if find.sure else _("{card} (unsure)", card=shown(find.code))
                        say(f"  {number}: {isolate(card)}")
                        last_card = time.monotonic()


def _ask(calibration: "Calibration") -> None:
    """Each answer may settle other doubts, so they are worked out afresh."""
    if calibration.doubts:
        say(_("Press Enter to agree, or type a name (QH, 10s, joker, back), - to leave it out, or done to stop."))
    while doubts := calibration.doubts:
        find = doubts[0]
        _draw(find)
        question = _(
            "({n} to go) Is this card from {source} the {card}?",
            n=len(doubts),
            source=find.first.source,
            card=shown(find.code),
        )
        while True:
            words = answer_to(question)
            if words == "done":
                return
            code = find.code if not words or is_yes(words) else card_named(words)
            if code or words == "-":
                break
            question = _("Which card is it? Type a name such as QH, or - to leave it out.")
        calibration.answer(find, code)


def _draw(find: "FoundCard") -> None:
    import cv2
    from rich.console import Console
    from rich.text import Text

    from tablecam.decks.specimen import card_only

    console = Console(stderr=True)
    if not console.color_system:
        return
    picture = cv2.resize(card_only(find.first.picture), DRAWN, interpolation=cv2.INTER_AREA)
    colours = [[f"#{bytes(pixel[::-1]).hex()}" for pixel in row] for row in picture]
    for upper, lower in zip(colours[::2], colours[1::2], strict=True):
        console.print(Text.assemble(*(("▀", f"{top} on {low}") for top, low in zip(upper, lower, strict=True))))
