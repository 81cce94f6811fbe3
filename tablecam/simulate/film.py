"""Films a script: as frames, or as an H.264 file with its truth beside it."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tablecam.art.decks import ART_HEIGHT
from tablecam.art.library import Art
from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture
from tablecam.simulate.filming.animation import AnimatedScene, Animation
from tablecam.simulate.filming.files import card_labels, video_writer
from tablecam.simulate.filming.placements import Placement
from tablecam.simulate.filming.seat_names import names_are_plain
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.look import Look
from tablecam.simulate.render import owners
from tablecam.simulate.render.labels import CardTruth, card_pixels, cards_in, owners_at
from tablecam.simulate.render.renderer import shared_renderer
from tablecam.simulate.script import Script, centre
from tablecam.simulate.truth_file import LEAST_IN_VIEW, Visibility, write_truth
from tablecam.simulate.world.scene import Scene3D

VISIBILITY_WINDOW = 4.0
"""Seconds after a landing for which the card's time in view is counted."""
INDEX_IN_VIEW = 0.8
"""The share of an index that must show."""


@dataclass(frozen=True, eq=False)
class LabelledFrame:
    """One frame, with what it shows."""

    frame: Frame
    owner: Picture
    """By the numbers in `render.owners`. People are in the order of the script's seats."""
    scene: Scene3D

    @cached_property
    def cards(self) -> tuple[CardTruth, ...]:
        return cards_in(self.scene, self.owner)


class Film:
    """The same script, look and art always give the same frames, on one graphics driver."""

    def __init__(self, script: Script, look: Look | None = None, art: Art | None = None) -> None:
        self.look = look or Look()
        self.staging = Staging(script, self.look, art or Art())
        self.script = self.staging.script
        """As this camera sees it: players are named for their edges of its picture."""
        self._visibilities: dict[int, Visibility] = {}

    @property
    def names_are_plain(self) -> bool:
        """False if a player sits at a corner of the picture, or the piles lie on a diagonal."""
        return names_are_plain(self.staging.viewpoint, self.staging.players)

    @property
    def hidden(self) -> set[int]:
        """The ids of the true calls whose cards were never in view, in the frames drawn so far."""
        return {number for number, visibility in self._visibilities.items() if visibility.in_view < LEAST_IN_VIEW}

    def frames(self) -> Iterator[Frame]:
        return (take.frame for take in self.takes())

    def takes(self, start: float = 0) -> Iterator[LabelledFrame]:
        script, rate, renderer = self.script, self.look.rate, shared_renderer(self.look.supersample)
        animation = Animation(self.staging)
        landed = {
            call.id: _landed(animation.placements, call) for call in script.calls if call.type in ("play", "flip")
        }
        self._visibilities = {number: Visibility() for number in landed}
        for number in range(round(start * rate), round(script.duration * rate)):
            t = number / rate
            showing = animation.at(t)
            rendering = renderer.draw(showing.scene)
            for call, (placement, covered) in landed.items():
                if placement.since <= t < covered and self._readable(showing, placement, rendering.owner):
                    visibility = self._visibilities[call]
                    visibility.seen, visibility.in_view = visibility.seen or t, visibility.in_view + 1 / rate
            yield LabelledFrame(
                Frame.of(t, animation.rig.exposed(t, rendering.picture)), rendering.owner, showing.scene
            )

    @cached_property
    def _indices(self) -> Array:
        """For each corner index, places on it from -1 to 1 across and up the card."""
        deck = self.staging.deck
        index, grid = deck.index, np.array([(x, y) for x in (-0.3, 0.3) for y in (0.1, 0.5, 0.9)])
        first = 1 - 2 * (grid * (index.width, index.height) + (index.x, index.top)) * (ART_HEIGHT / deck.width, 1)
        return np.array([first * corner for corner in [(-1, 1), (1, -1), (1, 1), (-1, -1)][: max(2, index.corners)]])

    def _readable(self, showing: AnimatedScene, placement: Placement, owner: Picture) -> bool:
        number = showing.numbers[placement]
        shown = owners_at(owner, card_pixels(showing.scene, number, self._indices.reshape(-1, 2)))
        return bool(
            (shown == owners.FIRST_CARD + number).reshape(len(self._indices), -1).mean(1).max() >= INDEX_IN_VIEW
        )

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
        write_truth(path, self.script, self._visibilities)


def _landed(placements: list[Placement], call: Call) -> tuple[Placement, float]:
    """The card that this call is about, and when it is no longer watched."""
    pile = [placement for placement in placements if placement.spot == centre(call.pile or 0)]
    at = next(
        i
        for i, placement in enumerate(pile)
        if placement.since == call.t and call.card and placement.code == call.card.code
    )
    return pile[at], min(
        call.t + VISIBILITY_WINDOW, pile[at].until, *(placement.since for placement in pile[at + 1 : at + 2])
    )
