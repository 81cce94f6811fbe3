"""`tablecam.review` and `tablecam.read`: the commands of those names, for Python."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from tablecam.capture.photo import is_photo, read_photo
from tablecam.capture.video import Video
from tablecam.decks.store import reader_for
from tablecam.record.game import RecordedGame
from tablecam.reviewing.reading import Seen, landings_in, require_file, seen_in
from tablecam.reviewing.review import Review
from tablecam.reviewing.sources import named_source
from tablecam.reviewing.summary import Result
from tablecam.storage.settings import load_settings


def review(
    path: str | os.PathLike[str],
    *,
    names: Sequence[str] | Mapping[str, str] | None = None,
    deck: str | None = None,
    config: str | os.PathLike[str] | None = None,
    fresh: bool = False,
    keep: bool = False,
    **rules: bool | int | str | Mapping[str, int],
) -> Result:
    """Referee a video, or read a record: a folder, a name from `tablecam games`, or "last".

    The keywords are the options of `tablecam review`, house rules included: `best_of=1`, `doubles=True`,
    `cards={"Ana": 14}`.
    Raises BadInputError, with the cause, for a bad file or rule, or a video with no game.
    """
    settings = load_settings(Path(config) if config else None, names=names, deck=deck, in_turns=False, **rules)
    reviewing = Review(named_source(Path(path)), settings, fresh)
    return Result.of(RecordedGame.of(reviewing.record()) if keep else reviewing.game())


def read(path: str | os.PathLike[str], *, deck: str | None = None) -> Seen:
    """The cards in a photo, or each card that lands in a video. Raises BadInputError for any other file."""
    require_file(file := Path(path))
    reader = reader_for(deck)
    if is_photo(file):
        return seen_in(reader, read_photo(file))
    with Video(file) as video:
        cards = [card for frame, landed in landings_in(reader, video) for card in landed]
    return Seen(cards, warnings=[*map(str, video.warnings)])
