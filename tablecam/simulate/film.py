"""Films a script: as frames, or as an H.264 file with its truth beside it."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tablecam.art.decks import HEIGHT
from tablecam.art.library import Art
from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture
from tablecam.simulate.filming.animation import Animation, Showing
from tablecam.simulate.filming.naming import names_are_plain
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.filming.stays import Stay
from tablecam.simulate.filming.writing import card_labels, video_writer
from tablecam.simulate.look import Look
from tablecam.simulate.render import owners
from tablecam.simulate.render.renderer import shared_renderer
from tablecam.simulate.render.truth import CardTruth, card_pixels, cards_in, owners_at
from tablecam.simulate.script import Script, centre
from tablecam.simulate.truth_file import VISIBLE, Glimpse, write_truth
from tablecam.simulate.world.scene import Scene

WATCHED = 4.0
"""Seconds after a landing for which the card's time in view is counted."""
READABLE = 0.8
"""The share of an index that must show."""


@dataclass(frozen=True, eq=False)
class Take:
    """One frame, with what it shows."""

    frame: Frame
    owner: Picture
    """By the numbers in `render.owners`. People are in the order of the script's seats."""
    scene: Scene

    @cached_property
    def cards(self) -> tuple[CardTruth, ...]:
        return cards_in(self.scene, self.owner)


class Film:
    """The same script, look and art always give the same frames, on one graphics driver."""

    def __init__(self, script: Script, look: Look | None = None, art: Art | None = None) -> None:
        self.look = look or Look()
        self._staging = Staging(script, self.look, art or Art())
        self.script = self._staging.script
        """As this camera sees it: players are named for their edges of its picture."""
        self._glimpses: dict[int, Glimpse] = {}

    @property
    def names_are_plain(self) -> bool:
        """False if a player sits at a corner of the picture, or the piles lie on a diagonal."""
        return names_are_plain(self._staging.viewpoint, self._staging.players)

    @property
    def hidden(self) -> set[int]:
        """The ids of the true calls whose cards were never in view, in the frames drawn so far."""
        return {number for number, glimpse in self._glimpses.items() if glimpse.in_view < VISIBLE}

    def frames(self) -> Iterator[Frame]:
        return (take.frame for take in self.takes())

    def takes(self, start: float = 0) -> Iterator[Take]:
        script, rate, renderer = self.script, self.look.rate, shared_renderer(self.look.supersample)
        animation = Animation(self._staging)
        landed = {call.id: _landed(animation.stays, call) for call in script.calls if call.type in ("play", "flip")}
        self._glimpses = {number: Glimpse() for number in landed}
        for number in range(round(start * rate), round(script.duration * rate)):
            t = number / rate
            showing = animation.at(t)
            rendering = renderer.draw(showing.scene)
            for call, (stay, covered) in landed.items():
                if stay.since <= t < covered and self._readable(showing, stay, rendering.owner):
                    glimpse = self._glimpses[call]
                    glimpse.seen, glimpse.in_view = glimpse.seen or t, glimpse.in_view + 1 / rate
            yield Take(Frame.of(t, animation.rig.exposed(t, rendering.picture)), rendering.owner, showing.scene)

    @cached_property
    def _indices(self) -> Array:
        """For each corner index, places on it from -1 to 1 across and up the card."""
        deck = self._staging.deck
        index, grid = deck.index, np.array([(x, y) for x in (-0.3, 0.3) for y in (0.1, 0.5, 0.9)])
        first = 1 - 2 * (grid * (index.width, index.height) + (index.x, index.top)) * (HEIGHT / deck.width, 1)
        return np.array([first * corner for corner in [(-1, 1), (1, -1), (1, 1), (-1, -1)][: max(2, index.corners)]])

    def _readable(self, showing: Showing, stay: Stay, owner: Picture) -> bool:
        number = showing.numbers[stay]
        shown = owners_at(owner, card_pixels(showing.scene, number, self._indices.reshape(-1, 2)))
        return bool((shown == owners.CARD + number).reshape(len(self._indices), -1).mean(1).max() >= READABLE)

    def save(
        self, path: Path, quality: int = 23, preset: str = "veryfast", tune: str = "", labels: bool = False
    ) -> None:
        """Write the video, and its truth under the same name with `.json`.

        `quality`, `preset` and `tune` are x264's. In a small file, the `psnr` tuning keeps the cards sharpest.
        With `labels`, each frame's cards go to `.cards.jsonl` and its pixels' owners to `.owners.mkv`.
        """
        shared_renderer(self.look.supersample)  # if it cannot start, no empty file is left behind
        with ExitStack() as files:
            options = {"crf": str(quality), "preset": preset} | ({"tune": tune} if tune else {})
            write_frame = files.enter_context(video_writer(path, self.look, "libx264", "yuv420p", options))
            if labels:
                write_owners = files.enter_context(
                    video_writer(path.with_suffix(".owners.mkv"), self.look, "ffv1", "gray", {})
                )
                cards = files.enter_context(path.with_suffix(".cards.jsonl").open("w", encoding="utf-8"))
            for take in self.takes():
                frame = take.frame
                planes = np.concatenate([plane.ravel() for plane in (frame.luma, frame.u, frame.v)])
                write_frame(planes.reshape(-1, frame.size[0]))
                if labels:
                    write_owners(take.owner)
                    print(json.dumps(card_labels(frame.t, take.cards)), file=cards)
        write_truth(path, self.script, self._glimpses)


def _landed(stays: list[Stay], call: Call) -> tuple[Stay, float]:
    """The card that this call is about, and when it is no longer watched."""
    pile = [stay for stay in stays if stay.spot == centre(call.pile or 0)]
    at = next(i for i, stay in enumerate(pile) if stay.since == call.t and call.card and stay.code == call.card.code)
    return pile[at], min(call.t + WATCHED, pile[at].until, *(stay.since for stay in pile[at + 1 : at + 2]))
