"""Where a player keeps their fan and their idle hands. Like anybody who set up a camera, they keep out of its way."""

from tablecam.art.rng import Rng
from tablecam.simulate.filming.arms import Arm
from tablecam.simulate.filming.placements import Fan
from tablecam.simulate.filming.staging import Staging
from tablecam.simulate.look import Hardship
from tablecam.simulate.world.grips import PINCHES
from tablecam.simulate.world.kinematics import Hand

SIGHT_CLEARANCE = 8.5
"""Centimetres from the line of sight to a pile's middle, at which a hand no longer hides the pile."""
POSES_TRIED = 24
IDLE_POSES = 3
"""Of the random poses that are tried, an idle hand uses this many that hide the piles least."""


def idle_arms(rng: Rng, staging: Staging, number: int) -> list[Arm]:
    """The right and the left. A player who plays with both has no hand for a fan."""
    script, player, leading = staging.script, staging.players[number], staging.leading_arms[number]

    def hides(arm: int, hand: Hand) -> float:
        return max(0, SIGHT_CLEARANCE - staging.clearance(player, arm, hand))

    def homes(arm: int) -> list[Hand]:
        return sorted((player.resting(arm) for _ in range(POSES_TRIED)), key=lambda hand: hides(arm, hand))[:IDLE_POSES]

    arms = [Arm(homes(arm), player.grip("open")) for arm in (0, 1)]
    if script.house.game == "speed" and not any(move.arm for move in script.moves if move.seat == script.seats[number]):
        shown = rng.chance(0.4) or Hardship.OPEN_FANS in staging.look.hardships
        fans = (player.fan(1 - leading, shown) for _ in range(POSES_TRIED))
        pose, holding = min(fans, key=lambda fan: hides(1 - leading, fan[1]))
        arms[1 - leading].fan = Fan(pose, holding, rng.uniform(0.16, 0.3))
        beside = [Hand(holding.at + player.near(leading, 8, 0, 0), player.grip(name)) for name in PINCHES[:3]]
        arms[leading].homes += [hand for hand in beside if not hides(leading, hand)]
        rng.shuffle(arms[leading].homes)
    return arms
