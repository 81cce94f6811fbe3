"""Players are known by the edge of the picture where they sit."""

from enum import StrEnum


class Seat(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    LEFT = "left"
    RIGHT = "right"
