"""Card backs, with and without a border."""

import cv2

from tablecam.art.library import Art
from tablecam.art.paint import blank, resized, stamp
from tablecam.art.patterns import doodle, kaleidoscope, repeated
from tablecam.art.rng import Colour, Rng
from tablecam.picture import Picture


def draw_back(rng: Rng, art: Art, width: int, height: int, paper: Colour) -> Picture:
    hue = rng.choice([(0.96, 1.02), (0.56, 0.68), (0.56, 0.68), (0, 1)])
    ink, kind = rng.colour(hue, (0.35, 1), (0.2, 0.85)), rng.random()
    lines = paper if rng.chance(0.8) else rng.colour(value=(0.5, 1))
    if art.sheets and kind < 0.2:
        cell = rng.choice(art.sheets).cell(4, 2)[..., rng.sample(range(3), 3)]
        if rng.chance(0.5):
            return resized(cell, width, height)
        design = resized(cell[16:-16, 16:-16], width, height)
    elif art.photos and kind < 0.25:
        design = resized(rng.choice(art.photos)[:, rng.randint(0, 600) :][:, :500], width, height)
    elif kind < 0.29:
        design = blank(width, height, rng.colour(saturation=(0.4, 1), value=(0.3, 0.9)))
    elif kind < 0.66:
        ground, line = (ink, lines) if rng.chance(0.75) else (lines, ink)
        design = repeated(rng, width, height, ground, [line], rng.randint(3, 11))
    else:
        quarter = repeated(rng, width // 2, height // 2, ink, [lines if rng.chance(0.6) else ink], rng.randint(3, 9))
        doodle(rng, quarter, [lines, lines, ink], rng.randint(40, 260), rng.uniform(4, 13))
        design = resized(kaleidoscope(quarter), width, height)
    if rng.chance(0.45):
        radius = round(width * rng.uniform(0.1, 0.27))
        for y in rng.choice([[0.5], [0.28, 0.72]]):
            cv2.circle(design, (width // 2, round(y * height)), radius, ink, -1, cv2.LINE_AA)
            for ring in range(rng.randint(1, 4)):
                cv2.circle(design, (width // 2, round(y * height)), radius // (ring + 1), lines, 2, cv2.LINE_AA)
    elif art.things and rng.chance(0.15):
        thing = resized(rng.choice(art.things), width * 0.55, width * 0.55)
        stamp(design, thing[..., 3], thing[..., :3].copy(), width / 2, height / 2)
    if rng.chance(0.25) and not 0.2 <= kind < 0.25:  # a photo with no border could be anything
        return design
    back, border = blank(width, height, paper), round(width * rng.uniform(0.035, 0.1))
    back[border:-border, border:-border] = design[border:-border, border:-border]
    if rng.chance(0.5):
        cv2.rectangle(back, (border, border), (width - border, height - border), ink, rng.randint(1, 4))
    return back
