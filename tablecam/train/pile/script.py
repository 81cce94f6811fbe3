"""From a seed to the whole script of a film about one pile, with what is true in each frame."""

import numpy as np

from tablecam.art.dice import Dice
from tablecam.picture import Array
from tablecam.train.pile import appearance, shooting
from tablecam.train.pile.choreography import choreograph
from tablecam.train.pile.records import BACK, BARE, FACE, FRAMES, SCRIPT
from tablecam.train.pile.tabletop import Deed, PileDeed, ScriptedPile, ScriptedTable
from tablecam.train.pile.textures import FACES

LAYING = (Deed.LAID, Deed.FLIPPED, Deed.DEALT)
EVENT_SPREAD = 1.5
"""An event's rate, which sums to about 1, is shared among the frames that are within this many of it."""
NEAR = 5
"""Frames from an event within which the network is asked whose it is."""
IN_THE_WAY = 0.55
"""The cosine of the angle from the camera within which a player would hide the piles. Few sit there."""


def _frames_from(deeds: list[PileDeed], clock: shooting.FrameTimes) -> Array:
    """For each frame and each deed, how many frames apart they are. A deed during a freeze shows as that ends."""
    times = np.array([deed.t for deed in deeds])
    after = np.searchsorted(clock.times, times).clip(1, FRAMES - 1)
    begins, ends = clock.times[after - 1], clock.times[after]
    inside = (begins < times) & (times <= ends)
    places = after - (ends - times) / np.where(inside, ends - begins, clock.interval)
    unseen = (times > ends) & (clock.ticks[-1] < FRAMES - 1)  # the film ends frozen
    # The first frame that shows a deed is half a frame after it, on average.
    return np.asarray(np.where(unseen, np.inf, np.abs(np.arange(FRAMES)[:, None] - places - 0.5)))


def write_deeds(truth: Array, pile: ScriptedPile, clock: shooting.FrameTimes) -> None:
    laid, taken, slapped = (
        [each for each in pile.deeds if each.deed in deeds] for deeds in (LAYING, [Deed.TAKEN], [Deed.SLAPPED])
    )
    for column, deeds in enumerate((laid, taken, slapped)):
        shares = (1 - _frames_from(deeds, clock) / EVENT_SPREAD).clip(0)
        truth["rates"][:, column] = shares.sum(1) / EVENT_SPREAD
    for column, deeds in enumerate((laid, taken + slapped)):
        if deeds:
            apart = _frames_from(deeds, clock)
            nearest = [deeds[number] for number in apart.argmin(1)]
            truth["near"][:, column] = ((NEAR - apart.min(1)) / (NEAR - 1)).clip(0, 1)
            truth["player"][:, column] = [each.player for each in nearest]
            if deeds is laid:
                truth["flipped"] = [each.deed is Deed.FLIPPED for each in nearest]
                truth["bundle"] = [each.cards > 1 for each in nearest]


def _write_tops(script: Array, pile: ScriptedPile, times: Array) -> None:
    latest = np.searchsorted([t for t, _, _ in pile.tops], times, "right") - 1
    tops = np.array([(card.number, BACK if down else FACE) if card else (-1, BARE) for _, card, down in pile.tops])
    script["exposures"]["top"], script["truth"]["top"] = tops[latest].T


def _write_chairs(script: Array, table: ScriptedTable, anchor: complex) -> None:
    ways = np.array([sitter.chest - anchor for sitter in table.sitters])
    in_the_crop = np.linalg.solve(script["camera"]["axes"], [ways.real, ways.imag])
    script["truth"]["chairs"][:, : len(ways)] = (in_the_crop / np.hypot(*in_the_crop)).T


def _write_cast(dice: Dice, script: Array, table: ScriptedTable, vantage: shooting.Vantage) -> None:
    script["card_count"], script["player_count"] = len(table.cards), len(table.sitters)
    for record, card in zip(script["cards"], table.cards, strict=False):
        card.path.write(record)
        record["appears"], record["vanishes"], record["owner"] = card.appears, card.vanishes, card.owner
        record["face"] = dice.randint(1, FACES)
    skin, one_family, careless = appearance.any_skin(dice), dice.chance(0.4), dice.chance(0.05)
    for person, sitter in zip(script["people"], table.sitters, strict=False):
        arms = [arm for arm in table.arms if arm.sitter is sitter]
        appearance.write_person(dice, person, arms, skin if one_family else appearance.any_skin(dice))
        if (sitter.outward / vantage.towards).real > IN_THE_WAY and not careless:
            person["build"] = 0


def _write(dice: Dice, script: Array) -> None:
    vantage, clock = shooting.any_vantage(dice), shooting.any_times(dice)
    table = choreograph(dice, flips=1 + vantage.tilt**2)  # at a slant they are hardest to tell from plays
    pile = dice.choice(table.piles)
    _write_cast(dice, script, table, vantage)
    appearance.write_lamps(dice, script["lamps"])
    appearance.write_materials(dice, script["materials"])
    shooting.write_exposures(dice, script["exposures"], pile, clock)
    anchor = complex(*script["exposures"]["anchor"][0])
    script["truth"]["lean"] = shooting.write_camera(dice, script["camera"], vantage, anchor)
    _write_chairs(script, table, anchor)
    _write_tops(script, pile, clock.times)
    write_deeds(script["truth"], pile, clock)


def write_scripts(dice: Dice, count: int) -> Array:
    """So many records of `SCRIPT`."""
    scripts = np.zeros(count, SCRIPT)
    for number in range(count):
        _write(dice, scripts[number])
    return scripts
