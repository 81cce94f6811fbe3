"""What the steps of rendering hand on to each other, for one frame."""

from tablecam.train.pile.dtypes import LAMPS, MOST_CARDS, MOST_PLAYERS, PERSON_CAPSULES, record_type
from tablecam.vision.pile import CROP_SIDE

AT_OPEN, AT_CLOSE = 0, 1
"""Things are posed as the shutter opens and as it closes, and move straight in between."""
MOST_CAPSULES = MOST_PLAYERS * PERSON_CAPSULES
TILE = 5
"""Pixels along a side of the tiles that share their lists of things in reach."""
TILES = CROP_SIDE // TILE
EYE = LAMPS
"""The list for the rays to the camera follows those for the rays to the lamps."""
FIRST_PLAYER, NO_OWNER = 100, 255
"""A pixel's owner is a card's number, this and a player's number, or nobody."""

CAPSULE = record_type([("start", "f4", 3), ("end", "f4", 3), ("radii", "f4", 2)])

RECTANGLE = record_type([
    ("centre", "f4", 3),
    ("across", "f4", 3),  # unit vectors along its sides
    ("along", "f4", 3),
    ("layer", "f4"),
    ("there", "i4"),
    ("raised", "i4"),
])  # fmt: skip

IN_REACH = record_type([
    ("capsule_count", "i2"),
    ("card_count", "i2"),
    ("capsules", "u1", MOST_CAPSULES),
    ("cards", "u1", MOST_CARDS),
])  # fmt: skip

SCRATCH = record_type([
    ("capsules", CAPSULE, (2, MOST_CAPSULES)),
    ("cards", RECTANGLE, (2, MOST_CARDS)),
    ("in_reach", IN_REACH, (TILES * TILES, LAMPS + 1)),
    ("clean", "u1", (CROP_SIDE, CROP_SIDE, 3)),  # the picture before the flaws of the video
    ("shown", "u1", (CROP_SIDE, CROP_SIDE)),  # the owner of each pixel
    ("lying", "u1", (CROP_SIDE, CROP_SIDE)),  # the uppermost lying card there, whatever hides it
])  # fmt: skip
