"""The formats in which a film and its labels are saved."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av

from tablecam.picture import Picture
from tablecam.simulate.look import Look
from tablecam.simulate.render import owners
from tablecam.simulate.render.labels import CardTruth


@contextmanager
def video_writer(
    path: Path, look: Look, codec: str, pixels: str, options: dict[str, str]
) -> Iterator[Callable[[Picture], None]]:
    with av.open(str(path), "w", options={"movflags": "faststart"} if path.suffix == ".mp4" else {}) as container:
        stream = container.add_stream(codec, look.rate, options)
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.width, stream.codec_context.height = look.size
        stream.codec_context.pix_fmt = pixels
        yield lambda picture: container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, pixels)))
        container.mux(stream.encode())


def card_labels(t: float, cards: Sequence[CardTruth]) -> dict[str, Any]:
    """Of those that show."""
    shown = [
        {
            "owner": owner,
            "card": card.code,
            "corners": card.corners.astype(float).round(1).tolist(),
            **{name: round(getattr(card, name), 2) for name in ("height", "gap", "visible", "covered")},
            "touched": card.touched,
        }
        for owner, card in enumerate(cards, owners.FIRST_CARD)
        if card.visible
    ]
    return {"t": round(t, 3), "cards": shown}
