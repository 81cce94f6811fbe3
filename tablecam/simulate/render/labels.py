"""What a rendering shows, in pixels: each card and each thing."""

from dataclasses import dataclass

import numpy as np

from tablecam.picture import Array, Picture, Quad
from tablecam.simulate.render import owners
from tablecam.simulate.world.cards import BACK_CODE, LENGTH, PlacedCard, width_of
from tablecam.simulate.world.geometry import unit
from tablecam.simulate.world.scene import MOTION_STEP, Scene3D

OUT_OF_VIEW = -1
_UNIT_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)], float)
_SAMPLES = np.array([(x, y) for x in np.linspace(-0.9, 0.9, 8) for y in np.linspace(-0.93, 0.93, 11)])


@dataclass(frozen=True, eq=False)
class CardTruth:
    corners: Quad
    """From the top left of the print that shows."""
    code: str
    """Of the side that the camera sees."""
    height: float
    """Of its middle, above the table."""
    gap: float
    """Of its middle, above what it would lie on."""
    lying: bool
    in_fan: bool
    touched: bool
    visible: float
    covered: float
    """The share behind other cards, whether or not a hand is in front of them."""
    fingers: float
    """The share behind people."""
    blur: float
    """Pixels that its middle moves during the exposure."""


def pixels(scene: Scene3D, points: Array, before: Array) -> Array:
    """Where moving points are drawn, through the rolling shutter and the lens."""
    view = scene.now.viewpoint
    now = view.pinhole(points)
    skew = (now - scene.before.viewpoint.pinhole(before)) * view.readout / MOTION_STEP / 2 * now[..., 1:].clip(-1, 1)
    return view.bent(now + skew)


def card_pixels(scene: Scene3D, number: int, places: Array) -> Array:
    """Of places from -1 to 1 across and up a card's face."""
    return pixels(scene, scene.now.cards[number].points(places), scene.before.cards[number].points(places))


def owners_at(owner: Picture, places: Array) -> Array:
    x, y = np.moveaxis(np.rint(places).astype(int), -1, 0)
    inside = (x >= 0) & (x < owner.shape[1]) & (y >= 0) & (y < owner.shape[0])
    return np.where(inside, owner[y * inside, x * inside].astype(int), OUT_OF_VIEW)


def cards_in(scene: Scene3D, owner: Picture) -> tuple[CardTruth, ...]:
    cards, view = scene.now.cards, scene.now.viewpoint
    if not cards:
        return ()
    places = np.concatenate([_UNIT_CORNERS, [(0, 0)], _SAMPLES])
    points, before = (np.array([card.points(places) for card in m.cards]) for m in (scene.now, scene.before))
    drawn = pixels(scene, points, before)
    shown, behind = owners_at(owner, drawn[:, 5:]), _behind(cards, points[:, 5:], view.position)
    moved = np.linalg.norm(view.project(points[:, 4]) - scene.before.viewpoint.project(before[:, 4]), axis=1)
    facing = (unit(view.position - points[:, 4]) * np.array([card.pose[:3, 2] for card in cards])).sum(1)
    visible = (shown == owners.FIRST_CARD + np.arange(len(cards))[:, None]).mean(1)
    covered, fingers = behind.any(2).mean(1), (shown >= owners.FIRST_PERSON).mean(1)
    return tuple(
        CardTruth(
            drawn[i, [0, 1, 2, 3] if facing[i] > 0 else [1, 0, 3, 2]].astype(np.float32),
            card.code if facing[i] > 0 else BACK_CODE,
            float(card.pose[2, 3]),
            card.gap,
            card.lying,
            card.in_fan,
            card.touched,
            float(visible[i]),
            float(covered[i]),
            float(fingers[i]),
            float(moved[i] * view.exposure / MOTION_STEP),
        )
        for i, card in enumerate(cards)
    )


def _behind(cards: tuple[PlacedCard, ...], points: Array, eye: Array) -> Array:
    """For each card, each of its points and each other card: whether that card is between the point and the eye."""
    frames = np.array([card.pose[:3, :3] / (width_of(card.deck) / 2, LENGTH / 2, 1) for card in cards], np.float32)
    start = np.einsum("ci,cij->jc", eye - np.array([card.pose[:3, 3] for card in cards]), frames).astype(np.float32)
    x, y, z = ((points - eye).astype(np.float32) @ frames[:, :, axis].T for axis in range(3))
    part = -start[2] / np.where(z == 0, 1e-9, z)
    within = (abs(start[0] + part * x) < 1) & (abs(start[1] + part * y) < 1)
    lying, order = np.array([card.lying for card in cards]), np.arange(len(cards))
    later = (order > order[:, None])[:, None]
    fanned = np.array([card.in_fan for card in cards])
    in_order = lying[:, None] | lying | (fanned[:, None] & fanned)
    return np.asarray(within & np.where(in_order[:, None], later, (part < 1) & (order != order[:, None])[:, None]))


def things_in(scene: Scene3D) -> list[Quad]:
    """The corners of each thing's top."""
    return [pixels(scene, thing.top, thing.top).astype(np.float32) for thing in scene.setting.things]
