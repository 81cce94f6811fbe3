"""The fixed layouts in which a film's script goes to the ray tracer, and the film comes back.

Each is a NumPy record, so that Numba reads it by name on any device, and it travels to a GPU as one block of bytes.
Lengths are in centimetres, with the table at height 0. Colours are blue, green and red, in linear light.
"""

from typing import Any

import numpy as np

from tablecam.vision.pile import CROP_SIDE, WINDOW

WINDOW_STRIDE = 4
FRAMES = 1 + WINDOW + 3 * WINDOW_STRIDE
"""A film holds four overlapping windows. Its first frame serves only as the second's previous crop."""
MOST_PLAYERS, MOST_CARDS = 4, 72
CARD_KEYS, HAND_KEYS = 20, 80
DIGITS = 5
UPPER_ARM, SLEEVE, FOREARM, PALM, FINGER_ROOTS, FINGER_TIPS, ARM_CAPSULES = 0, 1, 2, 3, 6, 11, 16
"""Where each part starts among the capsules of an arm."""
PERSON_CAPSULES = 2 * ARM_CAPSULES + 3
"""Two arms, and then the shoulders, the trunk and the head."""
LAMPS = 3
"""The main lamp, a second one, and the light of the room."""
CELL = 8
"""Pixels along a side of the cells that the encoder is taught to name."""
TABLE_CELL, CARD_CELL, TOP_CELL, RAISED_CELL, PERSON_CELL, CELL_KINDS = range(6)
UNKNOWN_CELL = 255
BARE_TOP, FACE_TOP, BACK_TOP = range(3)
"""What lies on top of a pile."""


def record_type(fields: list[tuple[Any, ...]]) -> np.dtype[np.void]:
    """Aligned, or a GPU would read each number byte by byte."""
    return np.dtype(fields, align=True)


KEY_DTYPE = record_type([
    ("t", "f4"),
    ("at", "f4", 3),
    ("pose", "f4", 5),  # of a hand, its `HandGrip`; of a card, its yaw, the two parts of its tilt, and its layer
    ("arc", "f4"),  # the height of the arc that leads here
    ("easing", "f4", 2),  # exponents: the higher, the slower the start and the end of the way here
])  # fmt: skip

CARD_DTYPE = record_type([
    ("keys", KEY_DTYPE, CARD_KEYS),
    ("key_count", "i4"),
    ("appears", "f4"),
    ("vanishes", "f4"),
    ("owner", "i4"),
    ("face", "i4"),  # its column in the deck's row of prints
])  # fmt: skip

FINGER_DTYPE = record_type([
    ("along", "f4"),  # the place of its root, from the wrist
    ("across", "f4"),
    ("length", "f4"),
    ("splay", "f4"),
    ("bend", "f4"),  # radians at its root when the hand is fully curled
])  # fmt: skip

ARM_DTYPE = record_type([
    ("keys", KEY_DTYPE, HAND_KEYS),
    ("key_count", "i4"),
    ("shoulder", "f4", 3),
    ("side", "f4"),  # 1 or -1
    ("yaw", "f4"),  # of the hand, from the line that leads from the shoulder
    ("forearm", "f4"),  # its length
    ("wrist_width", "f4"),
    ("fingers", FINGER_DTYPE, DIGITS),  # the thumb first
    ("radii", "f4", (ARM_CAPSULES, 2)),
    ("tremor", "f4", (5, 3)),  # for each value of the grip: amplitude, radians a second, and phase
    ("pinch", "f4"),  # how far the thumb closes on the first finger
    ("aside", "f4"),  # how far the fingertips are to one side of what they hold
    ("above", "f4"),  # the height of the lowest fingertip's middle
    ("beneath", "f4"),  # how far the fingers reach under a card in the air
    ("elbow", "f4", 3),  # how far it is drawn back, out and up
    ("cuff", "f4"),  # the share of the forearm that is below the sleeve
])  # fmt: skip

PAINT_DTYPE = record_type([
    ("colour", "f4", 3),
    ("flatness", "f4"),  # how little it is shaded by its curvature
    ("cloth", "f4"),  # from 0 to 1: which of the tables serves as its pattern
    ("cloth_share", "f4"),
    ("cloth_scale", "f4"),
    ("stripes", "f4"),
])  # fmt: skip

PERSON_DTYPE = record_type([
    ("arms", ARM_DTYPE, 2),
    ("paints", PAINT_DTYPE, PERSON_CAPSULES),
    ("stoop", "f4"),  # how far the head is over the table
    ("build", "f4"),  # a factor for the body's radii; 0 leaves the arms alone
])  # fmt: skip

LAMP_DTYPE = record_type([
    ("at", "f4", 3),
    ("size", "f4"),  # radians; the larger, the softer its shadows
    ("colour", "f4", 3),  # black if it is off
    ("shadow", "f4"),  # the share of its light that a shadow takes
])  # fmt: skip

MATERIALS_DTYPE = record_type([
    ("table", "f4"),  # from 0 to 1: which of the textures
    ("table_axis", "f4", 2),  # textures to a centimetre, as a turn and a scale
    ("table_offset", "f4"),
    ("table_tint", "f4", 3),
    ("table_gloss", "f4"),  # against a card's
    ("deck", "f4"),  # from 0 to 1
    ("half_card", "f4", 2),  # half its width and half its length
    ("gloss", "f4"),
    ("edge_shade", "f4"),  # of the line around a lying card
    ("edge_width", "f4"),
    ("warp", "f4"),  # how unevenly a lying card takes the light
    ("raised_gain", "f4"),  # how much brighter things are for being nearer to the lamp
])  # fmt: skip

CAMERA_DTYPE = record_type([
    ("eye", "f4", 3),
    ("axes", "f4", (2, 2)),  # from the crop's centimetres to the table's; the watcher only estimates the plane
    ("blur", "f4", 2),  # across and along the line of sight
    ("picture_axis", "f4", 2),  # the way of the picture's rows on the table
    ("limits", "f4", 4),  # of the picture, along and across that way
    ("outside", "f4"),  # the grey level beyond them
    ("falloff", "f4"),  # of the light, in log units to a centimetre
    ("bands", "f4"),  # the depth of the bands from a mains lamp
    ("band_pitch", "f4"),  # radians to a centimetre
    ("gamma", "f4"),
    ("softening", "f4"),  # of colour
    ("sharpening", "f4"),  # of brightness
    ("greying", "f4"),
    ("noise", "f4"),  # in grey levels
    ("contrast", "f4"),
    ("brightness", "f4"),
])  # fmt: skip

EXPOSURE_DTYPE = record_type([
    ("shutter", "f4", 2),  # the times at which it opens and closes
    ("anchor", "f4", 2),  # the place on the table that is in the middle of the crop
    ("gain", "f4", 3),
    ("defocus", "f4"),  # the radius of the blur circle
    ("band_phase", "f4"),
    ("seed", "i4"),  # of its noise; a repeated frame repeats it
    ("lost", "i4"),  # a frame that the decoder lacks, and whose error this one still shows; or 0
    ("drag", "i4", 2),  # pixels by which that error has been carried along
    ("top", "i4"),  # the number of the pile's top card, or -1
])  # fmt: skip

TRUTH_DTYPE = record_type([
    ("lean", "f4"),
    ("chairs", "f4", (MOST_PLAYERS, 2)),  # unit vectors in the crop; zero for an empty one
    ("rates", "f4", 3),  # cards laid, cards taken, and slaps
    ("near", "f4", 2),  # from 0 to 1: how near in time a card is laid; and a card is taken or the pile slapped
    ("player", "f4", 2),  # who does those
    ("flipped", "f4"),
    ("bundle", "f4"),
    ("top", "f4"),
    ("centre", "f4", 2),  # the ray tracer fills in this and the rest
    ("turn", "f4", 2),
    ("visible", "f4"),
])  # fmt: skip

SCRIPT_DTYPE = record_type([
    ("card_count", "i4"),
    ("player_count", "i4"),
    ("cards", CARD_DTYPE, MOST_CARDS),
    ("people", PERSON_DTYPE, MOST_PLAYERS),
    ("lamps", LAMP_DTYPE, LAMPS),
    ("materials", MATERIALS_DTYPE),
    ("camera", CAMERA_DTYPE),
    ("exposures", EXPOSURE_DTYPE, FRAMES),
    ("truth", TRUTH_DTYPE, FRAMES),
])  # fmt: skip

FILM_DTYPE = record_type([
    ("truth", TRUTH_DTYPE, FRAMES),
    ("cells", "u1", (FRAMES, (CROP_SIDE // CELL) ** 2, 2)),  # each one's kind, and whose person or raised card it shows
    ("pixels", "u1", (FRAMES, CROP_SIDE, CROP_SIDE, 3)),
])  # fmt: skip
