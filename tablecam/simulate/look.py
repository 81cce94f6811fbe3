"""How a game is filmed, and the hardships that can be put on it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from tablecam.art.decks import ENGLISH_LETTERS
from tablecam.simulate.script import Habits


class Hardship(StrEnum):
    TWO_HANDED = "two-handed"
    CROSSING = "crossing"
    """Arms come in slantwise, over the other pile."""
    DEAD_HEATS = "dead-heats"
    THROWN = "thrown"
    """Cards leave the hand halfway, and skid to rest."""
    STRAY = "stray"
    """Now and then a card lands between two piles."""
    STRAIGHTENED = "straightened"
    RESTING = "resting"
    BENT = "bent"
    """Bowed cards that catch the light."""
    CLUTTER = "clutter"
    """A phone, a box, a book, a mug and more."""
    SKIN_TABLE = "skin-table"
    FLICKER = "flicker"
    LOST_FOCUS = "lost-focus"
    TEN_FPS = "10-fps"
    KNOCK = "knock"
    SWAY = "sway"
    IDLE = "idle"
    """Shuffling and dealing before the game."""
    POISED = "poised"
    """Cards wait over a pile for seconds."""
    LEFT_HANDED = "left-handed"
    CHILDREN = "children"
    OPEN_FANS = "open-fans"
    """Every fan is held face up, close to the piles."""
    NEAT = "neat"
    """Cards land so exactly on each other that only the print changes."""
    SPRAWL = "sprawl"
    ONE_LAMP = "one-lamp"
    GLOSSY = "glossy"


@dataclass(frozen=True)
class Look:
    """What is left unset is chosen by the script's seed."""

    size: tuple[int, int] = (960, 540)
    rate: int = 30
    """Frames a second."""
    card: float | None = None
    """A card's height in pixels, in the middle of the table. By default the game just fills the picture."""
    tilt: float = 0.0
    """Degrees from looking straight down."""
    light: float = 1.0
    """1 is a well-lit room. Less is darker, noisier and more smeared."""
    noise: float = 1.5
    """Grey levels of sensor noise, in full light."""
    deck: int | None = None
    """The seed of the deck's design."""
    index: str = ""
    """`standard`, `jumbo` or `giant`."""
    letters: tuple[str, ...] = ENGLISH_LETTERS
    people: tuple[int, ...] = ()
    """The seed of each player's body and clothes."""
    surface: str = ""
    """One of `tables.TABLES`."""
    hardships: frozenset[Hardship] = frozenset()
    bearing: float | None = None
    """Degrees anticlockwise round the table, from the first player's side. By default it is 0, or 90 if sideways."""
    lens: float | None = None
    """Degrees that the camera sees along the picture's longer side."""
    seed: int | None = None
    """In place of the script's, to film the same game on another day."""
    supersample: float = 1
    """More gives smoother edges, and takes longer."""


def hardened(habits: Habits, look: Look, hardships: Iterable[Hardship]) -> tuple[Habits, Look]:
    """Some hardships are in how people play, and some in how it is filmed."""
    look = replace(look, hardships=look.hardships | frozenset(hardships))
    for hardship in look.hardships:
        match hardship:
            case Hardship.TWO_HANDED:
                habits = replace(habits, two_handed=True)
            case Hardship.DEAD_HEATS:
                habits = replace(habits, races=0.5, dead_heats=0.7)
            case Hardship.STRAIGHTENED:
                habits = replace(habits, straightens=0.08)
            case Hardship.RESTING:
                habits = replace(habits, rests=0.1)
            case Hardship.IDLE:
                habits = replace(habits, idle=habits.idle or 8)
            case Hardship.POISED:
                habits = replace(habits, poises=0.3)
            case Hardship.CHILDREN:
                habits = replace(habits, pace=min(habits.pace, 0.7), poises=0.3, long_thinks=0.12)
            case Hardship.SKIN_TABLE:
                look = replace(look, surface="skin")
            case Hardship.TEN_FPS:
                look = replace(look, rate=10)
    return habits, look
