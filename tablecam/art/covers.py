"""The printed tops of oblong things that are easily taken for a pile of cards."""

import cv2

from tablecam.art.library import Art
from tablecam.art.paint import blank, resized, stamp
from tablecam.art.rng import Rng
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.art.tables import words
from tablecam.picture import Picture


def draw_phone(rng: Rng, art: Art) -> Picture:
    """Its screen off, its screen on, or the back of its case."""
    width, height, side = 120, 248, rng.choice(["off", "on", "back"])
    phone = blank(width, height, rng.colour(saturation=(0, 0.3), value=(0.02, 0.15)))
    if side == "on":
        phone[8:-8, 5:-5] = draw_surface(rng, art, width - 10, height - 16, rng.choice(["photo", "white", "plain"]))
        if rng.chance(0.5):
            for x in range(12, width - 24, 26):
                for y in range(24, rng.randint(60, height - 30), 32):
                    cv2.rectangle(phone, (x, y), (x + 17, y + 17), rng.colour(value=(0.5, 1)), -1)
        else:
            for y in range(40, rng.randint(50, height - 20), 22):
                stamp(phone, words(rng, 9, rng.randint(4, 10)), rng.colour(), width / 2, y)
    elif side == "back":
        case = rng.choice(["plain", "plain", "dark", "white", "marble", "photo", "cloth"])
        phone = draw_surface(rng, art, width, height, case)
        cv2.rectangle(phone, (10, 10), (rng.choice([34, 58]), 62), rng.colour(value=(0.05, 0.4)), -1)
        for y in (24, 48):
            cv2.circle(phone, (22, y), 9, (8, 8, 8), -1, cv2.LINE_AA)
    return phone


def draw_cover(rng: Rng, art: Art) -> Picture:
    """Of a book or a packet: a title and pictures, the right way up."""
    width, height = 180, 250
    cover = draw_surface(rng, art, width, height, rng.choice(["plain", "plain", "dark", "white", "photo", "felt"]))
    if rng.chance(0.5):
        top = rng.randrange(height)
        cv2.rectangle(cover, (0, top), (width, top + rng.randint(15, 110)), rng.colour(), -1)
    for _ in range(rng.randint(0, 2)):
        thing = resized(draw_thing(rng, art, "photo"), rng.uniform(50, 150), rng.uniform(50, 150))
        stamp(cover, thing[..., 3], thing[..., :3].copy(), rng.uniform(50, 130), rng.uniform(80, 200))
    for _ in range(rng.randint(0, 4)):
        title = words(rng, rng.log_uniform(7, 34), rng.randint(3, 9))
        stamp(cover, title, rng.colour(), rng.gauss(width / 2, 10), rng.uniform(20, height - 20))
    if rng.chance(0.2):
        cv2.rectangle(cover, (6, 6), (width - 7, height - 7), rng.colour(), rng.randint(1, 6))
    return cover


def draw_page(rng: Rng) -> Picture:
    """A note or a score sheet."""
    white = rng.colour(saturation=(0, 0.08), value=(0.85, 1))
    page = blank(200, 260, white if rng.chance(0.7) else rng.colour(saturation=(0.2, 0.6), value=(0.85, 1)))
    step, ruled, ink = rng.randint(12, 36), rng.chance(0.5), rng.colour(value=(0, 0.5))
    for y in range(step, 260, step):
        if ruled:
            cv2.line(page, (0, y), (200, y), (210, 180, 160))
        if rng.chance(0.5):
            stamp(page, words(rng, step * 0.6, rng.randint(1, 12)), ink, rng.uniform(50, 150), y - step / 3)
    return page
