"""The files that a review writes."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from tablecam.record.game import RecordedGame
from tablecam.reviewing.sources import ANNOTATED, VIDEO_SUFFIXES
from tablecam.storage.outputs import OutputKind, Stamp, check_output, free_name, make_output_folder
from tablecam.words.errors import BadInputError

ENDINGS = {"report": ".html", "csv": ".csv", "subtitles": ".vtt", "annotate": ANNOTATED}
"""Each option that writes one file for a game, and how a name that it makes up ends."""


@dataclass
class Outputs:
    """Each target is a file, or a folder in which every game gets a file named after its video."""

    targets: dict[OutputKind, Path]
    """By option."""
    sources: list[Path]
    several: bool
    progress: Callable[[str, float], AbstractContextManager[Callable[[float], None]]]
    """Follows the writing of a file, given its name and the amount of work."""
    wrote: Callable[[Path], None]
    _written: set[str] = field(default_factory=set)

    def check(self) -> None:
        """Refuse now what would otherwise fail after a long video."""
        files = [target.resolve() for option, target in self.targets.items() if not self._is_folder(option)]
        if len(set(files)) < len(files):
            raise BadInputError("Two options name the same file to write. Give each its own.")
        for option, target in self.targets.items():
            if self._is_folder(option):
                make_output_folder(target)
            elif self.several and option != "csv":
                raise BadInputError(
                    "{option} {file} is one file, for several games. Name a folder instead.",
                    option=f"--{option}",
                    file=target,
                )
            elif option != "annotate" and target.suffix.lower() in VIDEO_SUFFIXES:
                raise BadInputError(
                    "{option} {file} names a video. Name a file that ends in {ending}.",
                    option=f"--{option}",
                    file=target,
                    ending=ENDINGS[option],
                )
            elif option == "annotate" and target.suffix.lower() not in (".mp4", ".m4v", ".mov"):
                raise BadInputError(
                    "--annotate writes H.264 in MP4, not {file}. Name a file that ends in .mp4.", file=target.name
                )
            else:
                self._spare(target, self.sources)
                check_output(target, option)
            if self._is_folder(option) and not os.access(target, os.W_OK):
                raise BadInputError(
                    "Cannot write to the folder {folder}: it is read-only. Name another.", folder=target
                )

    def write(self, source: Path, game: RecordedGame) -> None:
        """One file that cannot be written does not cost the others."""
        failures = []
        for option, target in self.targets.items():
            try:
                self._write(option, target, source, game)
            except BadInputError as error:
                failures.append(error)
        if failures:
            raise failures[0].adding(*failures[1:])

    def rewrite(self, source: Path, game: RecordedGame) -> None:
        """The same files again, now that the game has been corrected."""
        self._written.clear()
        self.write(source, game)

    def write_together(self, games: list[RecordedGame]) -> None:
        """The one file that several games can share."""
        if games and "csv" in self.targets and not self._is_folder("csv"):
            from tablecam.media.exports.spreadsheet import write_csv

            write_csv(games, self.targets["csv"])
            self.wrote(self.targets["csv"])

    def _write(self, option: OutputKind, target: Path, source: Path, game: RecordedGame) -> None:
        if option == "clip":
            from tablecam.media.clips import write_clips

            with self.progress(target.name, 1) as done:
                write_clips(game, target, _stem(source), self.wrote, done)
            return
        if self._is_folder(option):
            target = self._named(target, source, Stamp(option, game.identity))
        elif self.several:
            return
        self._spare(target, [game.video or source])
        with self.progress(target.name, 1) as done:
            _export(option, game, target, done)
        self.wrote(target)

    def _is_folder(self, option: OutputKind) -> bool:
        return option == "clip" or self.targets[option].is_dir() or (self.several and not self.targets[option].suffix)

    def _named(self, folder: Path, source: Path, stamp: Stamp) -> Path:
        """`game.mp4` and `RecordedGame.mov` must not share a report, even where case makes no difference to a name."""
        path = free_name(folder, _stem(source), ENDINGS[stamp.kind], stamp, self._written)
        self._written.add(path.name.casefold())
        return path

    def _spare(self, target: Path, sources: list[Path]) -> None:
        if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
            raise BadInputError(
                "{file} is being reviewed, and must not be overwritten. Name another file.", file=target
            )


def _stem(source: Path) -> str:
    return source.resolve().name if source.is_dir() else source.stem


def _export(option: str, game: RecordedGame, path: Path, done: Callable[[float], None]) -> None:
    """Each writer is imported only if it is asked for, since start-up is a good part of a short review."""
    match option:
        case "report":
            from tablecam.media.report.page import write_report

            write_report(game, path, done)
        case "csv":
            from tablecam.media.exports.spreadsheet import write_csv

            write_csv([game], path)
        case "subtitles":
            from tablecam.media.exports.subtitles import write_subtitles

            write_subtitles(game, path)
        case "annotate":
            from tablecam.media.exports.annotated import write_annotated

            write_annotated(game, path, done)
