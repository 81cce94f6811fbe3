"""The moments of a game that is over, from its video or else from the pictures that its record kept."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tablecam.calls.schema import Call
from tablecam.calls.tones import tone
from tablecam.media.evidence import decoded, kept_proof
from tablecam.media.frames import Clip
from tablecam.media.moment import Moment
from tablecam.record.game import RecordedGame
from tablecam.storage.outputs import Stamp, free_name, output
from tablecam.words.errors import BadInputError


def moment_of(game: RecordedGame, call: Call) -> Moment:
    return Moment.of(call, game.calls, game.results.names_at(call.t), game.settings.house.children)


def clip_of(game: RecordedGame, moment: Moment) -> Clip:
    """Empty if it was not filmed."""
    if game.video:
        # A game that was killed in its first second has a video file with nothing in it yet.
        with suppress(BadInputError):
            return moment.filmed(game.video, game.view_at(moment.call.called))
    return Clip([])


def picture_of(game: RecordedGame, moment: Moment) -> bytes:
    clip = clip_of(game, moment)
    if not clip.frames and (
        kept := [decoded(jpeg) for jpeg in kept_proof(game.folder, moment.call, game.calls) if jpeg]
    ):
        return moment.captioned(kept)
    return moment.picture(clip)


def write_clips(
    game: RecordedGame, folder: Path, stem: str, wrote: Callable[[Path], None], done: Callable[[float], None]
) -> None:
    """One for each foul, lost race and finish. Those that were not filmed are named once the others are written."""
    if game.video is None:
        raise BadInputError(
            "{game} has no video to cut clips from. --report uses the pictures that were kept.", game=game.title
        )
    calls = [call for call in game.calls if tone(call) in ("foul", "race") or call.type == "round_won"]
    written: set[str] = set()
    failures = []
    for number, call in enumerate(calls):
        done(number / len(calls))
        moment, stamp = moment_of(game, call), Stamp("clip", game.identity)
        try:
            video = moment.video(clip_of(game, moment))
        except BadInputError as error:
            failures.append(error)
            continue
        path = free_name(folder, f"{stem}-{moment.file_name}", ".mp4", stamp, written)
        with output(path, stamp) as partial:
            partial.write_bytes(video)
        written.add(path.name.casefold())
        wrote(path)
    if failures:
        raise failures[0].adding(*failures[1:])
