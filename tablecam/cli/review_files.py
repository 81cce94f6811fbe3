"""Which files `review` reads, and which it writes."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tablecam.cli.output import progress, say
from tablecam.errors import BadInputError
from tablecam.outputs import Kind, Stamp, check_output, free_name
from tablecam.record.game import Game
from tablecam.record.log import LOG
from tablecam.reviewing.plan import is_record

VIDEO_SUFFIXES = {
    ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".3gp", ".mpg", ".mpeg", ".wmv", ".ogv",
    ".flv", ".mjpg", ".mjpeg",
}  # fmt: skip
ENDINGS = {"report": ".html", "csv": ".csv", "subtitles": ".vtt", "annotate": ".annotated.mp4"}
"""Each option that writes a file, and how a name that it makes up ends."""


def sources_in(paths: list[Path]) -> list[Path]:
    """Each video and record that is named, or that lies directly in a folder that is named."""
    sources = []
    for path in paths:
        if path.name == LOG and path.is_file():
            sources.append(path.parent)
        elif is_record(path) or not path.is_dir():
            sources.append(path)
        elif found := _contents(path):
            sources += found
        elif len(paths) == 1:
            raise BadInputError(f"{path} is no game record, and holds no video. Name a video file.")
        else:
            sources.append(path)
    return list(dict.fromkeys(sources))


@dataclass
class Outputs:
    """Each target is a file, or a folder in which every game gets a file named after its video."""

    targets: dict[Kind, Path]
    """By option."""
    sources: list[Path]
    several: bool
    _written: set[str] = field(default_factory=set)

    def check(self) -> None:
        """Refuse now what would otherwise fail after a long video."""
        files = [target.resolve() for option, target in self.targets.items() if not self._is_folder(option)]
        if len(set(files)) < len(files):
            raise BadInputError("Two options name the same file to write. Give each its own.")
        for option, target in self.targets.items():
            if self._is_folder(option):
                _make_folder(target)
            elif self.several and option != "csv":
                raise BadInputError(f"--{option} {target} is one file, for several games. Name a folder instead.")
            elif option != "annotate" and target.suffix.lower() in VIDEO_SUFFIXES:
                raise BadInputError(f"--{option} {target} names a video. Name a file that ends in {ENDINGS[option]}.")
            elif option == "annotate" and target.suffix.lower() not in (".mp4", ".m4v", ".mov"):
                raise BadInputError(
                    f"--annotate writes H.264 in MP4, not {target.name}. Name a file that ends in .mp4."
                )
            else:
                self._spare(target, self.sources)
                check_output(target, option)
            if self._is_folder(option) and not os.access(target, os.W_OK):
                raise BadInputError(f"Cannot write to the folder {target}: it is read-only. Name another.")

    def write(self, source: Path, game: Game) -> None:
        """One file that cannot be written does not cost the others."""
        failures = []
        for option, target in self.targets.items():
            if self._is_folder(option):
                target = self._named(target, source, Stamp(option, game.identity))
            elif self.several:
                continue
            try:
                self._spare(target, [game.video or source])
                with progress(target.name, 1) as done:
                    _export(option, game, target, done)
                say(f"Wrote {target}")
            except BadInputError as error:
                failures.append(str(error))
        if failures:
            raise BadInputError(" ".join(failures))

    def rewrite(self, source: Path, game: Game) -> None:
        """The same files again, now that the game has been corrected."""
        self._written.clear()
        self.write(source, game)

    def write_together(self, games: list[Game]) -> None:
        """The one file that several games can share."""
        if games and "csv" in self.targets and not self._is_folder("csv"):
            from tablecam.record.exports.spreadsheet import write_csv

            write_csv(games, self.targets["csv"])
            say(f"Wrote {self.targets['csv']}")

    def _is_folder(self, option: Kind) -> bool:
        return self.targets[option].is_dir() or (self.several and not self.targets[option].suffix)

    def _named(self, folder: Path, source: Path, stamp: Stamp) -> Path:
        """`game.mp4` and `Game.mov` must not share a report, even where case makes no difference to a name."""
        stem = source.resolve().name if source.is_dir() else source.stem
        path = free_name(folder, stem, ENDINGS[stamp.kind], stamp, self._written)
        self._written.add(path.name.casefold())
        return path

    def _spare(self, target: Path, sources: list[Path]) -> None:
        if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
            raise BadInputError(f"{target} is being reviewed, and must not be overwritten. Name another file.")


def _contents(folder: Path) -> list[Path]:
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name.casefold())
    except OSError as error:
        raise BadInputError(f"Cannot read {folder}: {error.strerror}. Check its permissions.") from error
    # Hidden files include the `._` twins that a Mac leaves on a memory card.
    shown = [entry for entry in entries if not entry.name.startswith(".")]
    return [
        entry
        for entry in shown
        if is_record(entry) or (entry.suffix.lower() in VIDEO_SUFFIXES and not entry.name.endswith(ENDINGS["annotate"]))
    ]


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"Cannot make the folder {folder}: {error.strerror}. Name another.") from error


def _export(option: str, game: Game, path: Path, done: Callable[[float], None]) -> None:
    """Each writer is imported only if it is asked for, since start-up is a good part of a short review."""
    match option:
        case "report":
            from tablecam.record.report.page import write_report

            write_report(game, path, done)
        case "csv":
            from tablecam.record.exports.spreadsheet import write_csv

            write_csv([game], path)
        case "subtitles":
            from tablecam.record.exports.subtitles import write_subtitles

            write_subtitles(game, path)
        case "annotate":
            from tablecam.record.exports.annotated import write_annotated

            write_annotated(game, path, done)
