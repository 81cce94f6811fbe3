"""Sets a game up: the table, the people round it, and a camera that has it in view."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from tablecam.art.decks import DrawnDeck
from tablecam.art.library import Art
from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.rules.seats import Seat
from tablecam.simulate.filming.seat_names import piles_run_backwards, renamed, seats_in_picture
from tablecam.simulate.look import Hardship, Look
from tablecam.simulate.script import Script, Spot
from tablecam.simulate.world.cards import LENGTH
from tablecam.simulate.world.clutter import THINGS, draw_clutter, set_out
from tablecam.simulate.world.figure import draw_figure
from tablecam.simulate.world.geometry import UP, unit, vector, yawed
from tablecam.simulate.world.kinematics import Hand
from tablecam.simulate.world.layout import FACING, TableLayout, TablePose
from tablecam.simulate.world.lighting import Lighting, draw_lighting
from tablecam.simulate.world.player import SeatedPlayer
from tablecam.simulate.world.room import build_table, draw_finish
from tablecam.simulate.world.scene import TRAINING_SEEDS, Scenery
from tablecam.simulate.world.viewpoint import Viewpoint, focal_for

SHUTTER = 1 / 90
"""Seconds for which each frame is exposed in full light. Dimmer light lengthens it, up to the whole frame."""
NEAREST = 42.0
"""Centimetres. A camera that is any nearer to the piles is in the players' way."""
LEFT_HANDED = 0.12
"""The share of players who are."""
_PILE_CORNERS = np.array([(x, y, 0) for x in (-4.5, 4.5) for y in (-5.5, 5.5)])


class Staging:
    def __init__(self, script: Script, look: Look, art: Art) -> None:
        self.look, self._art, self.seed = look, art, script.seed if look.seed is None else look.seed
        rng, hardships, count = Rng(self.seed + 2), look.hardships, len(script.seats)
        self.layout = TableLayout(rng, script.house.piles, script.house.game == "spit")
        awkward = rng.randrange(count) if Hardship.LEFT_HANDED in hardships else None
        chances = [rng.chance(LEFT_HANDED) for _ in range(count)]
        self.leading_arms = [int(number == awkward or chance) for number, chance in enumerate(chances)]
        """The arm with which each player would rather play."""
        self.viewpoint = self._framed(rng, 90.0 * (script.seats[0] == Seat.LEFT))
        self.players = [self._seated(number) for number in range(count)]
        self.layout.order = -1 if piles_run_backwards(self.viewpoint) else 1
        self.script = renamed(script, seats_in_picture(self.viewpoint, self.players))
        """With each player named for where the camera sees them."""
        self.deck = DrawnDeck(self._held_out(0) if look.deck is None else look.deck, art, look.letters, look.index)

    def _held_out(self, part: int) -> int:
        return TRAINING_SEEDS + 8 * self.seed + part

    def _seated(self, number: int) -> SeatedPlayer:
        look = self.look
        seed = look.people[number] if number < len(look.people) else self._held_out(2 + number)
        figure = draw_figure(seed, self._art, Hardship.CHILDREN in look.hardships or None)
        wide = Hardship.CROSSING in look.hardships
        return SeatedPlayer(Rng(8 * self.seed + number), figure, self.layout, number, self.viewpoint, wide)

    def _piles(self) -> Array:
        layout = self.layout
        if layout.spit:
            return layout.piles()
        draws = [layout.draw(number, arm).at(0) for number, arm in enumerate(self.leading_arms)]
        return np.array([*layout.piles()[: layout.players + 2], *draws])

    def _framed(self, rng: Rng, usual_bearing: float) -> Viewpoint:
        look, piles = self.look, self._piles()
        degrees, fill, barrel = rng.uniform(60, 80), rng.uniform(0.8, 0.97), max(0, rng.uniform(-0.1, 0.14))
        reach = rng.uniform(14, 24)
        tilt, bearing = math.radians(look.tilt), math.radians(usual_bearing if look.bearing is None else look.bearing)
        shutter = min(SHUTTER / look.light, 1 / look.rate), rng.uniform(0.008, 0.03)
        focal = focal_for(look.size, look.lens or degrees)
        view = Viewpoint(look.size, vector(0, 0), 60, tilt, bearing, rng.gauss(0, 0.02), focal, barrel, *shutter)
        fans = [TablePose(0, 0, yaw).stepped(0, -reach).at(0) for yaw in FACING[:2]]
        corners = np.array([*(piles[:, None] + _PILE_CORNERS).reshape(-1, 3), *fans])
        for _ in range(20):
            seen = (view.project(corners) + 0.5) / np.array(look.size) * 2 - 1
            off_centre = (seen.max(0) + seen.min(0)) / 4 * look.size * (1, -1) * view.distance / view.focal
            view = replace(view, target=view.target + 0.7 * (view.rotation[:, :2] @ off_centre) * (1, 1, 0))
            if look.card:
                distance = max(NEAREST, focal * LENGTH / look.card)
                view = replace(view, distance=distance, focal=distance * look.card / LENGTH)
            else:
                excess = np.ptp(seen, axis=0).max() / 2 / fill
                view = replace(view, distance=max(NEAREST, view.distance * excess**0.7))
        return view

    def clearance(self, player: SeatedPlayer, arm: int, hand: Hand) -> float:
        """How near a hand and its forearm come to the camera's view of the row of piles."""
        arm_points = hand.at + np.outer((4, -4, -12, -22), yawed(player.heading(arm, hand.at))[:, 1]) + 2 * UP
        rays = unit(self.layout.piles()[: self.layout.players + 2] - self.viewpoint.position)
        return float(np.linalg.norm(np.cross(arm_points[:, None] - self.viewpoint.position, rays), axis=2).min())

    def place(self, spot: Spot) -> TablePose:
        """A fan's place is where a player lays it down, to have both hands free."""
        if spot.seat is None:
            return self.layout.centre(spot.place) if spot.kind == "centre" else self.layout.side(spot.place)
        number = self.script.seats.index(spot.seat)
        if spot.kind == "stock":
            return self.layout.stock(number, spot.place)
        if spot.kind == "draw":
            return self.layout.draw(number, self.leading_arms[number])
        out = -3 if spot.kind == "fan" else 2
        back = self.layout.clear_of_piles(number) + (8 if number > 1 or self.layout.spit else 16)
        return TablePose(0, 0, FACING[number]).stepped(-out if self.leading_arms[number] else out, -back)

    @cached_property
    def setting(self) -> Scenery:
        rng, look, layout = Rng(self.seed + 4), self.look, self.layout
        finish = draw_finish(self._held_out(1), self._art, look.surface, bare=bool(look.surface))
        gloss, shadow = rng.uniform(0.1, 0.5), rng.uniform(0.15, 0.6)
        lighting = self._lighting(rng)
        if Hardship.GLOSSY in look.hardships:
            finish, gloss = replace(finish, gloss=0.85), 0.75
        kinds = ["phone", "mug", "box", "book", *rng.sample(THINGS, 2)] * (Hardship.CLUTTER in look.hardships)
        fans = [self.place(Spot("fan", 0, seat)).at(0) for seat in self.script.seats]
        clutter = (draw_clutter(rng, self._art, kind) for kind in kinds)
        things = set_out(rng, clutter, layout, np.array([*self._piles(), *fans]), self.viewpoint)
        table = build_table(finish, layout.width, layout.depth, layout.corner)
        figures = tuple(player.figure for player in self.players)
        shadow *= 0.4 if Hardship.NEAT in look.hardships else 1
        return Scenery(finish, table, things, figures, lighting, gloss, shadow)

    def _lighting(self, rng: Rng) -> Lighting:
        """People do not sit in their own light: the brightest lamp reaches the piles."""
        exposure, alone = rng.uniform(0.85, 1.2), Hardship.ONE_LAMP in self.look.hardships
        while True:
            lighting = draw_lighting(rng, exposure, 1 if alone else None)
            lamp = max(lighting.lamps, key=lambda lamp: lamp.colour.sum() * unit(lamp.position)[2])
            if not any(player.shades(lamp.position) for player in self.players):
                break
        if not alone:
            return lighting
        colour = 0.88 * exposure * np.array([0.7, 0.9, 1.1]) / unit(lamp.position)[2]
        return Lighting((replace(lamp, colour=colour, size=0.015),), np.full(3, 0.12 * exposure))
