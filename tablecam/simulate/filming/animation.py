"""Where every card and every person is, at any time of a game."""

from dataclasses import dataclass, replace

from tablecam.simulate.filming.arms import kept_apart
from tablecam.simulate.filming.camera_rig import CameraRig
from tablecam.simulate.filming.choreography import Choreography
from tablecam.simulate.filming.gestures import CarryGesture, Flight, Gesture
from tablecam.simulate.filming.placements import Placement
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.world.cards import PlacedCard
from tablecam.simulate.world.kinematics import Skeleton
from tablecam.simulate.world.scene import MOTION_STEP, Scene3D, SceneState


@dataclass(frozen=True, eq=False)
class AnimatedScene:
    scene: Scene3D
    numbers: dict[Placement, int]
    """Which of the scene's cards each card at rest is."""


class Animation:
    def __init__(self, staging: Staging) -> None:
        self._staging, choreography = staging, Choreography(staging)
        self.rig = CameraRig(staging.seed, staging.look, staging.viewpoint, staging.script.duration)
        self._arms, self.placements = choreography.arms, choreography.piles.placements
        self._gestures = sorted((g for arm in self._arms for g in arm.gestures), key=lambda gesture: gesture.move.t)

    def at(self, t: float) -> AnimatedScene:
        gestures = [g for g in self._gestures if g.move.grab <= t <= g.move.release]
        pressed: set[Placement | None] = {
            g.flights[-1].after for g in gestures if isinstance(g, CarryGesture) and t <= g.lets_go
        }
        pressed |= {self._top(g, t) for g in gestures if not isinstance(g, CarryGesture) and g.move.t <= t}
        resting = [placement for placement in self.placements if placement.since <= t < placement.until]
        flying = [(g, f) for g in gestures for f in g.flights if f.before.until <= t < f.after.since]
        sources: list[Placement | tuple[Gesture, Flight]] = [*resting, *flying]
        placed = [
            self._resting(source, t, source in pressed) if isinstance(source, Placement) else self._flying(*source, t)
            for source in sources
        ]
        order = sorted(range(len(sources)), key=lambda i: not placed[i][0].lying)
        now, before = (
            SceneState(self.rig.viewpoint(when), tuple(placed[i][k] for i in order), self._skeletons(when))
            for k, when in enumerate((t, t - MOTION_STEP))
        )
        numbers = {resting[i]: number for number, i in enumerate(order) if i < len(resting)}
        return AnimatedScene(Scene3D(self._staging.setting, now, before), numbers)

    def _top(self, gesture: Gesture, t: float) -> Placement | None:
        pile = (placement for placement in reversed(self.placements) if placement.spot == gesture.move.target)
        return next((placement for placement in pile if placement.since <= t < placement.until), None)

    def _resting(self, placement: Placement, t: float, pressed: bool) -> tuple[PlacedCard, PlacedCard]:
        pose, held = placement.pose(t), placement.held
        card = PlacedCard(
            self._staging.deck, placement.code, pose, placement.bow, held * float(pose[2, 3]), pressed or held, held
        )
        return card, replace(card, pose=placement.pose(t - MOTION_STEP)) if held else card

    def _flying(self, gesture: Gesture, flight: Flight, t: float) -> tuple[PlacedCard, PlacedCard]:
        touched = not isinstance(gesture, CarryGesture) or t <= gesture.lets_go
        after = flight.after
        card = PlacedCard(self._staging.deck, after.code, flight.pose(t), after.bow, flight.gap(t), touched)
        return card, replace(card, pose=flight.pose(t - MOTION_STEP))

    def _skeletons(self, t: float) -> tuple[Skeleton, ...]:
        hands = kept_apart([arm.hand(t) for arm in self._arms])
        return tuple(player.posed((hands[2 * i], hands[2 * i + 1])) for i, player in enumerate(self._staging.players))
