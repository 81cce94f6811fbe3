"""Cuts the pile network's films from the simulator's videos, whose people have real shapes where the tracer's are
capsules. They are only ever mixed with the tracer's films, or the network would learn the bots' animation."""

import cmath
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.capture.video import Video
from tablecam.picture import Array
from tablecam.simulate.filming.animation import Animation
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.fresh import fresh_film_of
from tablecam.simulate.script import Spot, centre
from tablecam.simulate.world.viewpoint import Viewpoint
from tablecam.table.crops import SmallFrame, halvings_for
from tablecam.train.pile.camera import FrameTimes
from tablecam.train.pile.dtypes import BACK_TOP, BARE_TOP, FACE_TOP, FILM_DTYPE, FRAMES, UNKNOWN_CELL
from tablecam.train.pile.metrics import pairs
from tablecam.train.pile.scene import Action, PileAction
from tablecam.train.pile.script import write_actions
from tablecam.vision import pile
from tablecam.vision.networks import shipped, sigmoid

ACTIONS = {"play": Action.LAID, "flip": Action.FLIPPED, "open": Action.FLIPPED, "deal": Action.DEALT}
ACTIONS |= {"slap": Action.SLAPPED}
"""By the kind of a move that ends on a pile."""
ANCHOR_ERROR = 0.8
"""Centimetres by which a watcher typically misses the middle of a pile."""
IDLE_SHARE = 0.3
"""The share that is kept of the films in which no card comes or goes."""
LIFTING = 0.07
"""Seconds from the grip on a card until it counts as taken."""
_SQUARE = np.array([(x, y, 0) for x in (-20, 20) for y in (-10, 10)])


def game_films(rng: Rng, videos: Sequence[Path]) -> Iterator[Array]:
    """One film at a time, without end if there are any videos. Each round of the videos cuts them differently."""
    while videos:
        for video in rng.sample(videos, len(videos)):
            films = FilmedGame(video).films(rng)
            yield from np.split(films, len(films))


class FilmedGame:
    """A video that `benchmarks/fresh_games.py` has kept. Its truth is staged again from the seed in its name."""

    def __init__(self, video: Path) -> None:
        self._video, self._staging = video, fresh_film_of(video, Art()).staging
        self._animation = Animation(self._staging)

    def films(self, rng: Rng) -> Array:
        """Records of `FILM_DTYPE` that cover each pile about once. How much of a top shows is not kept with a video,
        so the shipped network is asked for that."""
        frames, spots = self._frames(rng), map(centre, range(self._staging.script.house.piles))
        starts = [(spot, at) for spot in spots for at in range(-rng.randrange(FRAMES), len(frames), FRAMES)]
        starts = [
            (spot, at) for spot, at in starts if rng.chance(IDLE_SHARE) or self._is_busy(spot, frames[max(0, at)])
        ]
        films, networks = np.zeros(len(starts), FILM_DTYPE), shipped()
        for number, (spot, start) in enumerate(starts):
            film = films[number, ...]
            self._cut(rng, film, spot, frames[max(0, min(start, len(frames) - FRAMES)) :][:FRAMES])
            pixels, lean = pairs(film)
            features = networks.pile_features(pixels, lean[0])
            first, last = (networks.pile_answers(each) for each in (features[: pile.WINDOW], features[-pile.WINDOW :]))
            answers = np.concatenate([first[: FRAMES // 2], last[FRAMES // 2 + 1 - FRAMES :]])
            film["truth"]["visible"][1:] = sigmoid(answers[:, pile.VISIBLE.start])
        films["cells"][..., 0] = UNKNOWN_CELL
        return films

    def _is_busy(self, spot: Spot, first: SmallFrame) -> bool:
        return any(0 < each.t - first.t < FRAMES / self._staging.look.rate for each in _actions(self._staging, spot))

    def _frames(self, rng: Rng) -> list[SmallFrame]:
        """At about the watcher's scale, and steadied."""
        view, rig = self._staging.viewpoint, self._animation.rig
        first = view.project(_SQUARE).astype(np.float32)
        detail = view.focal / view.distance * rng.log_uniform(0.8, 1.25)
        halvings = halvings_for(detail, detail * math.cos(view.tilt))
        with Video(self._video) as video:
            return [
                SmallFrame.of(frame, halvings, cv2.getPerspectiveTransform(first, moved.astype(np.float32)))
                for frame in video
                for moved in [rig.viewpoint(frame.t).project(_SQUARE)]
            ]

    def _cut(self, rng: Rng, film: Array, spot: Spot, frames: Sequence[SmallFrame]) -> None:
        staging, truth, times = self._staging, film["truth"], np.array([frame.t for frame in frames])
        anchor = complex(*staging.place(spot)[:2]) + complex(*rng.arrays.normal(0, ANCHOR_ERROR, 2))
        axes, truth["lean"] = _axes(rng, staging.viewpoint, anchor)
        places = np.dstack([pile.AROUND.real, pile.AROUND.imag]) @ axes.T + (anchor.real, anchor.imag)
        pixels = staging.viewpoint.project(np.dstack([places, np.zeros(pile.AROUND.shape)]))
        film["pixels"] = [frame.crop(pixels) for frame in frames]

        def in_the_crop(way: Array) -> complex:
            return complex(*np.linalg.solve(axes, way[:2]))

        for number, player in enumerate(staging.players):
            way = in_the_crop(player.station.stepped(0, -player.edge - 10).at(0)[:2] - (anchor.real, anchor.imag))
            truth["chairs"][:, number] = way.real / abs(way), way.imag / abs(way)
        write_actions(truth, _actions(staging, spot), FrameTimes(np.arange(FRAMES), times, times[1] - times[0]))
        truth["top"] = BARE_TOP
        for card in (each for each in self._animation.placements if each.spot == spot):
            pose, lies = card.pose(0), (card.since <= times) & (times < card.until)
            at = in_the_crop(pose[:2, 3] - (anchor.real, anchor.imag))
            turn = 2 * cmath.phase(in_the_crop(pose[:2, 1]))
            truth["top"][lies] = FACE_TOP if pose[2, 2] > 0 else BACK_TOP
            truth["centre"][lies], truth["turn"][lies] = (at.real, at.imag), (math.cos(turn), math.sin(turn))


def _axes(rng: Rng, view: Viewpoint, anchor: complex) -> tuple[Array, float]:
    """From a crop's axes to the table's, and the lean, both as a watcher would estimate them."""
    lean = (complex(*view.position[:2]) - anchor) / view.position[2] * rng.log_uniform(0.8, 1.25)
    lean += complex(*rng.arrays.normal(0, 0.1, 2))
    down = cmath.rect(1, rng.gauss(cmath.phase(lean), 0.08))
    right = down * 1j  # the simulator's second axis runs up the picture
    skew = np.eye(2) * rng.log_uniform(0.9, 1.1) + rng.arrays.normal(0, 0.025, (2, 2))
    return np.array([[right.real, down.real], [right.imag, down.imag]]) @ skew, abs(lean)


def _actions(staging: Staging, spot: Spot) -> list[PileAction]:
    actions = []
    for move in staging.script.moves:
        player = staging.script.seats.index(move.seat)
        if move.target == spot and move.kind in ACTIONS:
            actions.append(PileAction(move.t, ACTIONS[move.kind], player, len(move.cards)))
        if move.source == spot and move.cards:
            actions.append(PileAction(move.grab + LIFTING, Action.TAKEN, player))
    return actions
