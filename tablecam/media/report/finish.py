"""The photo finish that leads the report."""

from dataclasses import dataclass

from tablecam.media.clips import clip_of, moment_of
from tablecam.media.evidence import kept_proof
from tablecam.media.moment import Moment
from tablecam.record.game import RecordedGame


@dataclass(frozen=True)
class PhotoFinish:
    moment: Moment
    poster: bytes | None
    """JPEG. Where the finish was not filmed, it is the picture that the record kept."""
    filmed: bool = False
    replay: bytes | None = None


def last_finish(game: RecordedGame) -> Moment | None:
    wins = [played.win for played in game.rounds if played.win]
    return moment_of(game, wins[-1]) if wins else None


def photo_finish(game: RecordedGame, moment: Moment, replay: bool = True) -> PhotoFinish:
    if (clip := clip_of(game, moment)).frames:
        return PhotoFinish(moment, moment.poster(clip), True, moment.video(clip) if replay else None)
    return PhotoFinish(moment, kept_proof(game.folder, moment.call, game.calls)[1])
