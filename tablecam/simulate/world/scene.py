"""Everything that one picture shows."""

from dataclasses import dataclass

from tablecam.simulate.world.cards import PlacedCard
from tablecam.simulate.world.clutter import Thing
from tablecam.simulate.world.figure import Figure
from tablecam.simulate.world.kinematics import Skeleton
from tablecam.simulate.world.lighting import Lighting
from tablecam.simulate.world.mesh import Mesh
from tablecam.simulate.world.room import RoomMaterials
from tablecam.simulate.world.viewpoint import Viewpoint

MOTION_STEP = 0.01
"""Seconds between a moment and the one just before it, from which the speed of everything is known."""
TRAINING_SEEDS = 2**32
"""Training draws its decks from seeds below this, and its games from seeds above. Films do the reverse."""


@dataclass(frozen=True, eq=False)
class Scenery:
    """What stays the same through a game."""

    finish: RoomMaterials
    table: Mesh
    things: tuple[Thing, ...]
    figures: tuple[Figure, ...]
    lighting: Lighting
    card_gloss: float
    card_shadow: float
    """How dark the line is that a lying card draws round itself, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class SceneState:
    viewpoint: Viewpoint
    cards: tuple[PlacedCard, ...]
    """Those that lie come first, from the lowest."""
    skeletons: tuple[Skeleton, ...]


@dataclass(frozen=True, eq=False)
class Scene3D:
    setting: Scenery
    now: SceneState
    before: SceneState
    """An `MOTION_STEP` earlier, with the same cards in the same order."""
