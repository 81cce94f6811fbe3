"""What the camera does during a game: it sways, is knocked, loses focus, and hunts for its exposure."""

import math
from dataclasses import replace

import cv2
import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Picture
from tablecam.simulate.look import Hardship, Look
from tablecam.simulate.render.sensor import SensorFlaws, exposed
from tablecam.simulate.world.cards import LENGTH
from tablecam.simulate.world.viewpoint import Viewpoint

SWAY, KNOCK = 0.014, 0.035
"""Radians by which the camera swings."""
KNOCK_LASTS = 0.25
"""Seconds in which a knocked camera comes to rest."""
FLICKER = 0.16
"""The share of the light that is lost in the bands from a mains lamp."""
WORST_DEFOCUS = 0.02
"""The standard deviation of the blur at its worst, in card lengths."""
ADAPTING = 0.7
"""Seconds in which exposure and white balance follow a change in the picture."""


class CameraRig:
    def __init__(self, seed: int, look: Look, view: Viewpoint, duration: float) -> None:
        rng = self._rng = Rng(seed + 3)
        self._look, self._view = look, view
        self._knocked, self._knock_way = duration * rng.uniform(0.35, 0.6), rng.uniform(0, math.tau)
        self._blurs = [(duration * rng.uniform(*part), rng.uniform(1.5, 4)) for part in ((0.2, 0.35), (0.55, 0.7))]
        self._phases = rng.arrays.uniform(0, math.tau, (6, 3))
        self._adapts, self._band_speed = rng.uniform(0.1, 0.45), rng.choice([-1, 1]) * rng.log_uniform(2, 25)
        self._flaws = SensorFlaws(
            blur=rng.uniform(0.3, 0.65),
            vignette=rng.uniform(0.03, 0.2),
            bands=FLICKER * (Hardship.FLICKER in look.hardships),
            band_count=rng.uniform(2, 4),
            noise=look.noise / math.sqrt(look.light),
            sharpening=max(0, rng.uniform(-0.4, 0.6)),
        )
        self._first: Picture | None = None
        self._gains = np.ones(3)

    def viewpoint(self, t: float) -> Viewpoint:
        swing, shift = np.zeros(3), np.zeros(3)
        if Hardship.SWAY in self._look.hardships:
            wander = np.sin(t * np.array([0.8, 3.1, 11]) * np.linspace(0.8, 1.2, 6)[:, None] + self._phases)
            swing, shift = (wander @ (0.7, 0.3, 0.05)).reshape(2, 3) * np.array([[SWAY], [0.6]])
        if Hardship.KNOCK in self._look.hardships and t > self._knocked:
            since = (t - self._knocked) / KNOCK_LASTS
            way = np.array([math.cos(self._knock_way), math.sin(self._knock_way), 0.75])
            swing += KNOCK * way * (1 - math.exp(-3 * since) * math.cos(7 * since))
        view = self._view
        return replace(view, target=view.target + shift, aim=(swing[0], swing[1]), roll=view.roll + swing[2])

    def exposed(self, t: float, picture: Picture) -> Picture:
        """Give it every frame, in order."""
        colour = np.array(cv2.mean(picture[::8, ::8])[:3]) + 20
        self._first = colour if self._first is None else self._first
        wanted = (self._first / colour) ** self._adapts
        self._gains += (wanted - self._gains) * (1 - math.exp(-1 / self._look.rate / ADAPTING))
        blue, green, red = self._gains * self._look.light * (1 + 0.01 * self._look.noise * math.sin(0.8 * t))
        blur = self._flaws.blur + self._defocus(t) * WORST_DEFOCUS * self._view.focal * LENGTH / self._view.distance
        flaws = replace(self._flaws, blur=blur, gains=(blue, green, red), band_phase=t * self._band_speed)
        return exposed(self._rng, picture, flaws)

    def _defocus(self, t: float) -> float:
        if Hardship.LOST_FOCUS not in self._look.hardships:
            return 0
        return max(0, *(min(1, 3 * (t - start), 3 * (start + lasts - t)) for start, lasts in self._blurs))
