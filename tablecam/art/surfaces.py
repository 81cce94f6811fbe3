"""Tables and what lies about on them."""

import cv2
import numpy as np

from tablecam.art.library import Art
from tablecam.art.paint import blank, resized, stamp
from tablecam.art.patterns import doodle, repeated
from tablecam.art.rng import Colour, Rng
from tablecam.picture import Picture

SURFACES = ("wood", "felt", "marble", "plain", "white", "dark", "skin", "stripes", "cloth", "tiles", "photo")
_WEIGHTS = (22, 13, 7, 7, 8, 12, 3, 6, 10, 4, 8)


def _shaded(colour: Colour, shade: Picture) -> Picture:
    return cv2.merge([cv2.convertScaleAbs(np.maximum(shade, 0), None, channel) for channel in colour])


def draw_surface(rng: Rng, art: Art, width: int, height: int, kind: str = "") -> Picture:
    kind = kind or rng.choices(SURFACES, _WEIGHTS)[0]
    grain = rng.uniform(1, 4)
    speckle = rng.clouds(width, height, round(width / grain), round(height / grain))
    if kind == "photo" and art.photos:
        photo, zoom = rng.choice(art.photos), rng.uniform(0.15, 0.9)
        rows, columns = round(photo.shape[0] * zoom), round(photo.shape[0] * zoom)
        y, x = rng.randint(0, photo.shape[0] - rows), rng.randint(0, max(0, photo.shape[1] - columns))
        return resized(photo[y : y + rows, x : x + columns, rng.sample(range(3), 3)], width, height)
    if kind in ("wood", "skin"):
        rings = rng.clouds(width, height, 3, rng.randint(3, 14)) * rng.uniform(2, 14)
        fibres = rng.clouds(width, height, rng.randint(3, 30), height // rng.randint(1, 5))
        strength = 0.2 if kind == "skin" else rng.uniform(0.4, 2)
        shade = 1 + strength * (np.sin(rings) * rng.uniform(0, 0.1) + fibres * rng.uniform(0.02, 0.1) + speckle * 0.015)
        if kind == "wood" and rng.chance(0.4):
            plank = rng.randint(40, 200)
            for y in range(rng.randrange(plank), height, plank):
                shade[y : y + plank] *= rng.uniform(0.8, 1.15)
                shade[y : y + rng.randint(1, 5)] *= rng.uniform(0.3, 0.8)
        colour = rng.colour(
            (0.03, 0.11), *([(0.3, 0.55), (0.55, 0.9)] if kind == "skin" else [(0.1, 0.9), (0.18, 0.95)])
        )
        return _shaded(colour, shade)
    if kind == "marble":
        veins = rng.clouds(width, height, 5, 4) + rng.clouds(width, height, 24, 24) * 0.2 + speckle * 0.03
        shade = 1 - np.exp(-np.abs(veins) * rng.uniform(5, 25)) * rng.uniform(0.1, 0.4)
        return _shaded(rng.colour(saturation=(0, 0.1), value=(0.7, 1)), shade)
    if kind in ("stripes", "cloth", "tiles"):
        inks = [rng.colour(saturation=(0, 0.9)) for _ in range(rng.randint(1, 3))]
        if kind == "cloth":
            ground = rng.colour() if rng.chance(0.6) else (235.0, 235.0, 235.0)
            cloth = repeated(rng, width, height, ground, inks, round(rng.log_uniform(4, 90)))
        else:
            colours = np.array([*inks, rng.colour(saturation=(0, 0.3))], np.uint8)
            shape = rng.randint(5, 60), 1
            picks = rng.arrays.integers(len(colours), size=shape if kind == "stripes" else (rng.randint(3, 12),) * 2)
            cloth = cv2.resize(colours[picks], (width, height), interpolation=cv2.INTER_NEAREST)
        return cv2.multiply(cloth, _shaded((200, 200, 200), 1 + speckle * rng.uniform(0, 0.2)), scale=1 / 200)
    colours_by_kind = {
        "felt": rng.colour(
            rng.choice([(0.28, 0.48), (0.28, 0.48), (0.96, 1.02), (0.55, 0.66)]), (0.5, 1), (0.25, 0.75)
        ),
        "white": rng.colour(saturation=(0, 0.12), value=(0.75, 1)),
        "dark": rng.colour(saturation=(0, 0.4), value=(0.03, 0.25)),
    }
    shade = (
        1 + speckle * rng.log_uniform(0.005, 0.04 if kind == "white" else 0.25) + rng.clouds(width, height, 6, 6) * 0.03
    )
    return _shaded(colours_by_kind.get(kind, rng.colour()), shade)


def _box(rng: Rng, art: Art) -> Picture:
    """A tray, book or packet: oblong like a card's back, but square-cornered and without its symmetry."""
    width = rng.randint(70, 200)
    box = draw_surface(rng, art, width, 160, rng.choice(["photo", "dark", "dark", "plain", "wood", "felt", "tiles"]))
    for _ in range(rng.randint(1, 6)):
        thing = draw_thing(rng, art, rng.choice(["photo", "photo", "words", "chip"]))
        thing = resized(thing, rng.uniform(20, 120), rng.uniform(20, 120))
        stamp(box, thing[..., 3], thing[..., :3].copy(), rng.uniform(0, width), rng.uniform(0, 160))
    if rng.chance(0.6):
        cv2.rectangle(box, (0, 0), (width - 1, 159), rng.colour(), rng.randint(3, 16))
    return cv2.cvtColor(box, cv2.COLOR_BGR2BGRA)


def _keys(rng: Rng) -> Picture:
    """Rows of dots or squares, as on a keyboard, a remote control, a die or a domino."""
    columns, rows, step = rng.randint(2, 7), rng.randint(2, 9), 22
    light, dark = rng.colour(saturation=(0, 0.4), value=(0.7, 1)), rng.colour(value=(0, 0.45))
    ground, ink = (light, dark) if rng.chance(0.4) else (dark, light)
    keys, radius, square = blank(columns * step, rows * step, ground), rng.randint(4, 11), rng.chance(0.4)
    for x in range(step // 2, columns * step, step):
        for y in range(step // 2, rows * step, step):
            if square:
                cv2.rectangle(keys, (x - radius, y - radius), (x + radius - 2, y + radius - 2), ink, -1)
            elif rng.chance(0.93):
                cv2.circle(keys, (x, y), radius, ink, -1, cv2.LINE_AA)
    rim = rng.randint(0, 10)
    return cv2.cvtColor(
        cv2.copyMakeBorder(keys, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=ground), cv2.COLOR_BGR2BGRA
    )


def draw_thing(rng: Rng, art: Art, kind: str = "") -> Picture:
    """A sprite of something that is no card: `chip`, `mug`, `phone`, `paper`, `words`, `box`, `keys` or `photo`."""
    kind = kind or rng.choice(
        ["chip", "mug", "phone", "paper", "words", "photo", "photo", "box", "box", "keys", "keys"]
    )
    if kind in ("box", "keys"):
        return _box(rng, art) if kind == "box" else _keys(rng)
    if kind == "photo" and art.things:
        return rng.choice(art.things)
    colour, white = rng.colour(), (235.0, 235.0, 235.0)
    width, height = {"phone": (78, 160), "paper": (160, rng.choice([60, 150, 160, 170])), "words": (320, 70)}.get(
        kind, (160, 160)
    )
    sprite, alpha = blank(width, height, colour), np.zeros((height, width), np.uint8)
    if kind == "words":
        text = "".join(rng.choices("ABCDEJKLNPQRSTY2345678910", k=rng.randint(3, 8)))
        cv2.putText(alpha, text, (4, 56), rng.choice([0, 2, 3]), 1.9, (255,), rng.randint(2, 8), cv2.LINE_AA)
        sprite[:] = white if rng.chance(0.6) else colour
    elif kind == "phone":
        cv2.rectangle(alpha, (8, 8), (width - 9, height - 9), (255,), -1)
        cv2.rectangle(alpha, (8, 8), (width - 9, height - 9), (255,), 14, cv2.LINE_AA)
        sprite[:] = rng.colour(saturation=(0, 0.3), value=(0.05, 0.6))
        sprite[5:-5, 4:-4] = rng.colour(saturation=(0, 0.3), value=(0.02, 0.2))
    elif kind == "paper":
        alpha[1:-1, 1:-1], sprite[:] = 255, white if rng.chance(0.7) else colour
        if rng.chance(0.3):
            marks = (rng.arrays.random((5, 5, 1)) < 0.3).astype(np.uint8).repeat(3, 2) * 220
            sprite[20:-20, 20:-20] = cv2.resize(marks, (width - 40, height - 40), interpolation=cv2.INTER_NEAREST)
        else:
            doodle(rng, sprite, [rng.colour(value=(0, 0.5))], rng.randint(0, 30), 9)
    else:
        cv2.circle(alpha, (80, 80), 64 if kind == "mug" else 78, (255,), -1, cv2.LINE_AA)
        if kind == "mug":
            cv2.line(alpha, (80, 80), (152, 80), (255,), 16)
            cv2.circle(sprite, (80, 80), 54, rng.colour((0.04, 0.1), (0.4, 0.9), (0.1, 0.6)), -1, cv2.LINE_AA)
        else:
            for start in range(0, 360, 60):
                cv2.ellipse(sprite, (80, 80), (72, 72), start, 0, 22, white, 16)
            cv2.circle(sprite, (80, 80), 46, white, rng.choice([-1, 2, 3]), cv2.LINE_AA)
    return np.dstack([sprite, alpha])
