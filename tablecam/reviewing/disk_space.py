"""Freeing the disk of a record's video, while its result and its proof stay."""

from contextlib import suppress
from pathlib import Path

from tablecam.media.proof import Proof
from tablecam.media.report.exhibits import find_exhibits
from tablecam.media.report.page import disputed
from tablecam.record import catalog
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.record.stills import picture_paths
from tablecam.words.errors import BadInputError


def delete_video(folder: Path) -> None:
    def keep_pictures() -> None:
        # This is asked for just when the disk is full, so the pictures must not stand in its way.
        with suppress(OSError, BadInputError):
            _keep_pictures(RecordedGame.of(Record.open(folder)), folder)

    catalog.delete_videos(folder, first=keep_pictures)


def _keep_pictures(game: RecordedGame, folder: Path) -> None:
    """A live record has them already. That of a reviewed video has none."""
    wanted = {}
    for call in [*disputed(game), *(played.win for played in game.rounds if played.win)]:
        proof = Proof.of(call, game.calls)
        paths = picture_paths(folder, proof.first.id)[0], picture_paths(folder, proof.last.id)[1]
        if not all(path.exists() for path in paths):
            wanted[call] = paths
    exhibits = find_exhibits(game, [*wanted], replay=False)
    for call, paths in wanted.items():
        for path, picture in zip(paths, (exhibits[call.id].before, exhibits[call.id].after), strict=True):
            if picture:
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(picture)
