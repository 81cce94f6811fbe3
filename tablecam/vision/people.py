"""Finding people in a whole picture, and which way each arm leads."""

from dataclasses import dataclass

from tablecam.picture import Array, Picture
from tablecam.vision.crops import PEOPLE_STRIDE, padded
from tablecam.vision.networks import Networks, sigmoid


@dataclass(frozen=True, eq=False)
class People:
    """Answers for each cell of `PEOPLE_STRIDE` pixels, in rows and columns."""

    person: Array
    """The probability of a hand, an arm, a sleeve or a body. Shadows, and the cards in a hand, are none."""
    hand: Array
    """The probability of a hand, wrist to fingertips. It is never above `person`."""
    towards: Array
    """(x, y) towards the chest of the cell's person, as long as it is certain. It means nothing where nobody is."""


def people(networks: Networks, picture: Picture) -> People:
    """`picture` is the whole view, 256 to 320 pixels long. Its edges tell much, as arms come in through them."""
    rows, columns = (-(-side // PEOPLE_STRIDE) for side in picture.shape[:2])
    cells = networks.people(padded(picture))[:rows, :columns]
    person = sigmoid(cells[..., 0])
    return People(person, person * sigmoid(cells[..., 1]), cells[..., 2:])
