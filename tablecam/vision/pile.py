"""The pile network's inputs and outputs."""

import numpy as np

CROP_SIDE = 80
"""Pixels along each side of a crop."""
WINDOW = 48
"""Crops that the temporal model reads at once."""
FEATURES = 160
"""The length of the frame encoder's vector for one crop."""

_AXIS = (np.arange(CROP_SIDE) + 0.5) * 2 / CROP_SIDE - 1
_GRID = _AXIS + 1j * _AXIS[:, None]
RADIUS = np.abs(_GRID).astype(np.float32)
"""Each pixel's distance from the middle of the crop, in half sides."""
AROUND = _GRID * (10 + 12 * np.abs(_GRID) ** 2)
"""Each pixel's place, in centimetres from the pile, with the camera towards the imaginary axis."""

RATES = slice(0, 3)
BEARING = slice(3, 5)
OTHER_BEARING = slice(5, 7)
FLIPPED = slice(7, 8)
BUNDLE = slice(8, 9)
TOP = slice(9, 12)
CENTRE = slice(12, 14)
TURN = slice(14, 16)
VISIBLE = slice(16, 17)
