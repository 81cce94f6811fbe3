"""The printed tops of oblong things that are easily taken for a pile of cards."""

import cv2

from tablecam.art.dice import Dice
from tablecam.art.library import Art
from tablecam.art.paint import blank, resized, stamp
from tablecam.art.surfaces import draw_surface, draw_thing
from tablecam.art.tables import words
from tablecam.picture import Picture


def draw_phone(dice: Dice, art: Art) -> Picture:
    """Its screen off, its screen on, or the back of its case."""
    width, height, side = 120, 248, dice.choice(["off", "on", "back"])
    phone = blank(width, height, dice.colour(saturation=(0, 0.3), value=(0.02, 0.15)))
    if side == "on":
        phone[8:-8, 5:-5] = draw_surface(dice, art, width - 10, height - 16, dice.choice(["photo", "white", "plain"]))
        if dice.chance(0.5):
            for x in range(12, width - 24, 26):
                for y in range(24, dice.randint(60, height - 30), 32):
                    cv2.rectangle(phone, (x, y), (x + 17, y + 17), dice.colour(value=(0.5, 1)), -1)
        else:
            for y in range(40, dice.randint(50, height - 20), 22):
                stamp(phone, words(dice, 9, dice.randint(4, 10)), dice.colour(), width / 2, y)
    elif side == "back":
        case = dice.choice(["plain", "plain", "dark", "white", "marble", "photo", "cloth"])
        phone = draw_surface(dice, art, width, height, case)
        cv2.rectangle(phone, (10, 10), (dice.choice([34, 58]), 62), dice.colour(value=(0.05, 0.4)), -1)
        for y in (24, 48):
            cv2.circle(phone, (22, y), 9, (8, 8, 8), -1, cv2.LINE_AA)
    return phone


def draw_cover(dice: Dice, art: Art) -> Picture:
    """Of a book or a packet: a title and pictures, the right way up."""
    width, height = 180, 250
    cover = draw_surface(dice, art, width, height, dice.choice(["plain", "plain", "dark", "white", "photo", "felt"]))
    if dice.chance(0.5):
        top = dice.randrange(height)
        cv2.rectangle(cover, (0, top), (width, top + dice.randint(15, 110)), dice.colour(), -1)
    for _ in range(dice.randint(0, 2)):
        thing = resized(draw_thing(dice, art, "photo"), dice.uniform(50, 150), dice.uniform(50, 150))
        stamp(cover, thing[..., 3], thing[..., :3].copy(), dice.uniform(50, 130), dice.uniform(80, 200))
    for _ in range(dice.randint(0, 4)):
        title = words(dice, dice.ratio(7, 34), dice.randint(3, 9))
        stamp(cover, title, dice.colour(), dice.gauss(width / 2, 10), dice.uniform(20, height - 20))
    if dice.chance(0.2):
        cv2.rectangle(cover, (6, 6), (width - 7, height - 7), dice.colour(), dice.randint(1, 6))
    return cover


def draw_page(dice: Dice) -> Picture:
    """A note or a score sheet."""
    white = dice.colour(saturation=(0, 0.08), value=(0.85, 1))
    page = blank(200, 260, white if dice.chance(0.7) else dice.colour(saturation=(0.2, 0.6), value=(0.85, 1)))
    step, ruled, ink = dice.randint(12, 36), dice.chance(0.5), dice.colour(value=(0, 0.5))
    for y in range(step, 260, step):
        if ruled:
            cv2.line(page, (0, y), (200, y), (210, 180, 160))
        if dice.chance(0.5):
            stamp(page, words(dice, step * 0.6, dice.randint(1, 12)), ink, dice.uniform(50, 150), y - step / 3)
    return page
