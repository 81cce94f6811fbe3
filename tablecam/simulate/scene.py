"""Draws the table moment by moment. Cards at rest are drawn once, and only what moves is drawn again."""

import math
from collections import deque

import numpy as np

from tablecam.picture import Picture
from tablecam.rules.seats import Seat
from tablecam.simulate.layout import Layout, Pose
from tablecam.simulate.motion import Arm, Lying, Motion
from tablecam.simulate.props import Props
from tablecam.simulate.script import Spot
from tablecam.simulate.sprites import Box, Layer, flattened

NEARER = 0.08
"""How much larger a lifted card looks."""
FAN_SPREAD = 0.24
"""Radians between the cards of a fan."""
FAN_SWAY = 0.03
"""Card heights by which a held fan drifts."""


class Scene:
    def __init__(self, motion: Motion, props: Props, layout: Layout, shutter: float) -> None:
        self._motion, self._props, self._layout, self._shutter = motion, props, layout, shutter
        self._whole = Box(0, 0, *layout.size)
        self._table = props.table()
        self._still, self._picture = self._table.copy(), self._table.copy()
        stays = [(card.since, True, card) for card in motion.lying if card.since < card.until]
        stays += [(card.until, False, card) for _, _, card in stays]
        self._coming = deque(sorted(stays, key=lambda stay: stay[:2]))
        self._lying: dict[Lying, Layer | None] = {}
        self._held: dict[Seat, list[Lying]] = {}
        self._fans: dict[Seat, Layer] = {}
        self._moving: list[Layer] = []

    def draw(self, t: float) -> Picture:
        """The picture in four channels, which the next call draws over. Time only goes forward."""
        for box in [*self._settle(t), *(layer.box & self._whole for layer in self._moving)]:
            if box:
                box.of(self._picture)[:] = box.of(self._still)
        sway = FAN_SWAY * self._layout.card
        self._moving = [
            fan.shifted(round(sway * math.sin(1.1 * t + fan.box.left)), round(sway * math.sin(0.7 * t + fan.box.top)))
            for fan in self._fans.values()
        ]
        self._moving += [layer for arm in self._motion.arms for layer in self._arm(arm, t) if layer]
        for layer in self._moving:
            layer.paste(self._picture, self._whole)
        return self._picture

    def readable(self, card: Lying) -> bool:
        """Whether, in the picture last drawn, no hand or moving card hides one of this card's indices."""
        return any(
            not any(layer.hides(*self._pixel(point)) for point in index for layer in self._moving)
            for index in self._props.indices(card.pose)
        )

    def _pixel(self, pose: Pose) -> tuple[int, int]:
        x, y, depth = (self._layout.view @ np.array([pose.x, pose.y, 1])).tolist()
        return round(x / depth), round(y / depth)

    def _settle(self, t: float) -> list[Box]:
        """Lay and lift the cards whose time has come. Returns what has changed of the still table."""
        changed, regrouped = [], set()
        bared: dict[Spot, Box] = {}
        while self._coming and self._coming[0][0] <= t:
            _, arrives, card = self._coming.popleft()
            if card.spot.kind == "fan" and card.spot.seat:
                held = self._held.setdefault(card.spot.seat, [])
                (held.append if arrives else held.remove)(card)
                regrouped.add(card.spot.seat)
            elif arrives:
                layer = self._lying[card] = self._props.card(card.shows).layer(
                    self._layout.view, card.pose, self._whole
                )
                if layer:
                    layer.paste(self._still, self._whole)
                    changed.append(layer.box)
            elif layer := self._lying.pop(card):
                bared[card.spot] = bared.get(card.spot, layer.box) | layer.box
        for box in bared.values():
            box.of(self._still)[:] = box.of(self._table)
            for layer in filter(None, self._lying.values()):
                layer.paste(self._still, box)
        for seat in sorted(regrouped):
            self._regroup(seat)
        return [*changed, *bared.values()]

    def _regroup(self, seat: Seat) -> None:
        layout, cards = self._layout, self._held[seat]
        pivot, pad = layout.place(Spot("fan", 0, seat)).moved(0, 0.6), math.ceil(FAN_SWAY * layout.card)
        within = Box(-pad, -pad, self._whole.right + pad, self._whole.bottom + pad)
        poses = [pivot.moved(0, 0, (i - (len(cards) - 1) / 2) * FAN_SPREAD).moved(0, -0.6) for i in range(len(cards))]
        parts = [(self._props.card(card.shows), pose) for card, pose in zip(cards, poses, strict=True)]
        parts += [(self._props.hand(seat, "pinch", True), pivot.moved(0, -0.45, 0.2))] if cards else []
        self._fans.pop(seat, None)
        if layers := [layer for sprite, pose in parts if (layer := sprite.layer(layout.view, pose, within))]:
            self._fans[seat] = flattened(layers)

    def _smear(self, now: Pose, before: Pose) -> tuple[int, int]:
        (x, y), (x0, y0) = self._pixel(now), self._pixel(before)
        return abs(x - x0), abs(y - y0)

    def _arm(self, arm: Arm, t: float) -> list[Layer | None]:
        view, gesture, pose, layers = self._layout.view, arm.gesture(t), arm.pose(t), []
        smear = self._smear(pose, arm.pose(t - self._shutter))
        if gesture and (carried := gesture.carried(t)):
            earlier = gesture.carried(t - self._shutter) or carried
            blur = self._smear(carried[-1].pose, earlier[-1].pose)
            for card in carried:
                sprite, zoom = (
                    self._props.card(card.shows, card.lift > 0.3 and card is carried[0]),
                    1 + NEARER * card.lift,
                )
                layers.append(sprite.layer(view, card.pose, self._whole, (zoom * card.narrow, zoom), blur))
        shape = "spread" if gesture and gesture.move.kind == "slap" else "flat"
        return [*layers, self._props.hand(arm.seat, shape, arm.left).layer(view, pose, self._whole, smear=smear)]
