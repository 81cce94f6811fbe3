"""The cards in a photo or a video, in any game or none."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.picture import Picture, Quad
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.table.landings import LandingWatcher
from tablecam.vision.detection import survey
from tablecam.vision.reader import Reader
from tablecam.words.errors import BadInputError


@dataclass(frozen=True)
class SeenCard:
    card: Card | None
    """None if it is unread or face down."""
    at: tuple[float, float]
    corners: Quad = field(repr=False, compare=False)
    """In pixels of the picture as it was read."""
    confidence: float | None = None
    """In a photo."""
    t: float | None = None
    player: Seat | None = None
    """In a video: when it landed, and from which edge."""

    @property
    def code(self) -> str | None:
        """As in JSON."""
        return self.card.code if self.card else None


@dataclass(frozen=True)
class Seen:
    cards: list[SeenCard]
    backs: list[SeenCard] = field(default_factory=list)
    """A photo's face-down piles."""
    warnings: list[str] = field(default_factory=list)


def require_file(path: Path) -> None:
    if path.is_dir():
        raise BadInputError("{path} is a folder. Name the photos in it.", path=path)
    if not path.is_file():
        raise BadInputError("{path} does not exist. Check the name and the folder.", path=path)


def seen_in(reader: Reader, picture: Picture) -> Seen:
    seen, size = Seen([]), picture.shape[1::-1]
    for each in survey(reader, picture):
        if each.face_up:
            seen.cards.append(
                SeenCard(each.belief.card, _place(each.quad, size), each.quad, round(each.belief.confidence, 4))
            )
        else:
            seen.backs.append(SeenCard(None, _place(each.quad, size), each.quad))
    return seen


def landings_in(reader: Reader, video: Video) -> Iterator[tuple[Frame, list[SeenCard]]]:
    """Each frame, with the cards that it shows to have come to rest."""
    watcher = LandingWatcher(reader)
    for frame in video:
        landed = [
            SeenCard(each.card, _place(each.quad, frame.size), each.quad, t=round(each.t, 3), player=each.player)
            for each in watcher.watch(frame)
        ]
        yield frame, landed


def _place(quad: Quad, size: tuple[int, ...]) -> tuple[float, float]:
    x, y = (round(min(1.0, max(0.0, float(value))), 4) for value in quad.mean(0) / size)
    return x, y
