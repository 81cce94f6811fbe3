"""From a seed to the whole script of a film about one pile, with what is true in each frame."""

from collections.abc import Sequence

import numpy as np

from tablecam.art.rng import Rng
from tablecam.picture import Array
from tablecam.train.pile import appearance, camera
from tablecam.train.pile.choreography import choreograph
from tablecam.train.pile.dtypes import BACK_TOP, BARE_TOP, FACE_TOP, FRAMES, SCRIPT_DTYPE
from tablecam.train.pile.scene import Action, PileAction, ScriptedPile, ScriptedTable
from tablecam.train.pile.textures import FACES

LAYING = (Action.LAID, Action.FLIPPED, Action.DEALT)
EVENT_SPREAD = 1.5
"""An event's rate, which sums to about 1, is shared among the frames that are within this many of it."""
ASKED_FRAMES = 5
"""Frames from an event within which the network is asked whose it is."""
IN_THE_WAY = 0.55
"""The cosine of the angle from the camera within which a player would hide the piles. Few sit there."""


def _frames_from(actions: list[PileAction], clock: camera.FrameTimes) -> Array:
    """For each frame and each action, how many frames apart they are. One during a freeze shows as that ends."""
    times = np.array([action.t for action in actions])
    after = np.searchsorted(clock.times, times).clip(1, FRAMES - 1)
    begins, ends = clock.times[after - 1], clock.times[after]
    inside = (begins < times) & (times <= ends)
    places = after - (ends - times) / np.where(inside, ends - begins, clock.interval)
    unseen = (times > ends) & (clock.ticks[-1] < FRAMES - 1)  # the film ends frozen
    # The first frame that shows an action is half a frame after it, on average.
    return np.asarray(np.where(unseen, np.inf, np.abs(np.arange(FRAMES)[:, None] - places - 0.5)))


def write_actions(truth: Array, every: Sequence[PileAction], clock: camera.FrameTimes) -> None:
    laid, taken, slapped = (
        [each for each in every if each.action in actions] for actions in (LAYING, [Action.TAKEN], [Action.SLAPPED])
    )
    for column, actions in enumerate((laid, taken, slapped)):
        shares = (1 - _frames_from(actions, clock) / EVENT_SPREAD).clip(0)
        truth["rates"][:, column] = shares.sum(1) / EVENT_SPREAD
    for column, actions in enumerate((laid, taken + slapped)):
        if actions:
            apart = _frames_from(actions, clock)
            nearest = [actions[number] for number in apart.argmin(1)]
            truth["near"][:, column] = ((ASKED_FRAMES - apart.min(1)) / (ASKED_FRAMES - 1)).clip(0, 1)
            truth["player"][:, column] = [each.player for each in nearest]
            if actions is laid:
                truth["flipped"] = [each.action is Action.FLIPPED for each in nearest]
                truth["bundle"] = [each.cards > 1 for each in nearest]


def _write_tops(script: Array, pile: ScriptedPile, times: Array) -> None:
    latest = np.searchsorted([t for t, _, _ in pile.tops], times, "right") - 1
    tops = np.array(
        [(card.number, BACK_TOP if down else FACE_TOP) if card else (-1, BARE_TOP) for _, card, down in pile.tops]
    )
    script["exposures"]["top"], script["truth"]["top"] = tops[latest].T


def _write_chairs(script: Array, table: ScriptedTable, anchor: complex) -> None:
    ways = np.array([sitter.chest - anchor for sitter in table.sitters])
    in_the_crop = np.linalg.solve(script["camera"]["axes"], [ways.real, ways.imag])
    script["truth"]["chairs"][:, : len(ways)] = (in_the_crop / np.hypot(*in_the_crop)).T


def _write_cast(rng: Rng, script: Array, table: ScriptedTable, vantage: camera.CameraDirection) -> None:
    script["card_count"], script["player_count"] = len(table.cards), len(table.sitters)
    for record, card in zip(script["cards"], table.cards, strict=False):
        card.path.write(record)
        record["appears"], record["vanishes"], record["owner"] = card.appears, card.vanishes, card.owner
        record["face"] = rng.randint(1, FACES)
    skin, one_family, careless = appearance.any_skin(rng), rng.chance(0.4), rng.chance(0.05)
    for person, sitter in zip(script["people"], table.sitters, strict=False):
        arms = [arm for arm in table.arms if arm.sitter is sitter]
        appearance.write_person(rng, person, arms, skin if one_family else appearance.any_skin(rng))
        if (sitter.outward / vantage.towards).real > IN_THE_WAY and not careless:
            person["build"] = 0


def _write(rng: Rng, script: Array) -> None:
    vantage, clock = camera.any_vantage(rng), camera.any_times(rng)
    table = choreograph(rng, flips=1 + vantage.tilt**2)  # at a slant they are hardest to tell from plays
    pile = rng.choice(table.piles)
    _write_cast(rng, script, table, vantage)
    appearance.write_lamps(rng, script["lamps"])
    appearance.write_materials(rng, script["materials"])
    camera.write_exposures(rng, script["exposures"], pile, clock)
    anchor = complex(*script["exposures"]["anchor"][0])
    script["truth"]["lean"] = camera.write_camera(rng, script["camera"], vantage, anchor)
    _write_chairs(script, table, anchor)
    _write_tops(script, pile, clock.times)
    write_actions(script["truth"], pile.actions, clock)


def write_scripts(rng: Rng, count: int) -> Array:
    """So many records of `SCRIPT_DTYPE`."""
    scripts = np.zeros(count, SCRIPT_DTYPE)
    for number in range(count):
        _write(rng, scripts[number])
    return scripts
