"""Players are known by the edge of the picture where they sit."""

from enum import StrEnum


class Seat(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    LEFT = "left"
    RIGHT = "right"


USUAL_SEATS = {
    1: (Seat.BOTTOM,),
    2: (Seat.BOTTOM, Seat.TOP),
    3: (Seat.BOTTOM, Seat.LEFT, Seat.TOP),
    4: (Seat.BOTTOM, Seat.LEFT, Seat.TOP, Seat.RIGHT),
}
"""Where so many players are taken to sit, until the table shows better."""


def is_seat(who: str) -> bool:
    """Where a seat will do for a name."""
    return who in [*Seat]
