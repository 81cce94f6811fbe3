"""Where every card and every person is, at any time of a game."""

from dataclasses import dataclass, replace

from tablecam.simulate.filming.arms import kept_apart
from tablecam.simulate.filming.choreography import Choreography
from tablecam.simulate.filming.gestures import Carry, Flight, Gesture
from tablecam.simulate.filming.rig import Rig
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.filming.stays import Stay
from tablecam.simulate.world.cards import PlacedCard
from tablecam.simulate.world.posing import Skeleton
from tablecam.simulate.world.scene import INSTANT, Moment, Scene


@dataclass(frozen=True, eq=False)
class Showing:
    scene: Scene
    numbers: dict[Stay, int]
    """Which of the scene's cards each card at rest is."""


class Animation:
    def __init__(self, staging: Staging) -> None:
        self._staging, choreography = staging, Choreography(staging)
        self.rig = Rig(staging.seed, staging.look, staging.viewpoint, staging.script.duration)
        self._arms, self.stays = choreography.arms, choreography.piling.stays
        self._gestures = sorted((g for arm in self._arms for g in arm.gestures), key=lambda gesture: gesture.move.t)

    def at(self, t: float) -> Showing:
        gestures = [g for g in self._gestures if g.move.grab <= t <= g.move.release]
        pressed: set[Stay | None] = {g.flights[-1].after for g in gestures if isinstance(g, Carry) and t <= g.lets_go}
        pressed |= {self._top(g, t) for g in gestures if not isinstance(g, Carry) and g.move.t <= t}
        resting = [stay for stay in self.stays if stay.since <= t < stay.until]
        flying = [(g, f) for g in gestures for f in g.flights if f.before.until <= t < f.after.since]
        sources: list[Stay | tuple[Gesture, Flight]] = [*resting, *flying]
        placed = [
            self._resting(source, t, source in pressed) if isinstance(source, Stay) else self._flying(*source, t)
            for source in sources
        ]
        order = sorted(range(len(sources)), key=lambda i: not placed[i][0].lying)
        now, before = (
            Moment(self.rig.viewpoint(when), tuple(placed[i][k] for i in order), self._skeletons(when))
            for k, when in enumerate((t, t - INSTANT))
        )
        numbers = {resting[i]: number for number, i in enumerate(order) if i < len(resting)}
        return Showing(Scene(self._staging.setting, now, before), numbers)

    def _top(self, gesture: Gesture, t: float) -> Stay | None:
        pile = (stay for stay in reversed(self.stays) if stay.spot == gesture.move.target)
        return next((stay for stay in pile if stay.since <= t < stay.until), None)

    def _resting(self, stay: Stay, t: float, pressed: bool) -> tuple[PlacedCard, PlacedCard]:
        pose, held = stay.pose(t), stay.held
        card = PlacedCard(
            self._staging.deck, stay.code, pose, stay.bow, held * float(pose[2, 3]), pressed or held, held
        )
        return card, replace(card, pose=stay.pose(t - INSTANT)) if held else card

    def _flying(self, gesture: Gesture, flight: Flight, t: float) -> tuple[PlacedCard, PlacedCard]:
        touched = not isinstance(gesture, Carry) or t <= gesture.lets_go
        after = flight.after
        card = PlacedCard(self._staging.deck, after.code, flight.pose(t), after.bow, flight.gap(t), touched)
        return card, replace(card, pose=flight.pose(t - INSTANT))

    def _skeletons(self, t: float) -> tuple[Skeleton, ...]:
        hands = kept_apart([arm.hand(t) for arm in self._arms])
        return tuple(player.posed((hands[2 * i], hands[2 * i + 1])) for i, player in enumerate(self._staging.players))
