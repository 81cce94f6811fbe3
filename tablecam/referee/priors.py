"""How likely each thing is at a card table, and how far the pile network is to be trusted. Hypotheses are weighed with
these and nothing else.

Those that come from `counted.json` are counted on simulated games by `tablecam.simulate.fit`, which also gives each its
floor. The others are of habits in which the simulator's bots are unlike people.
"""

import json
import math
from bisect import bisect
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Curve:
    """Straight between its points on a logarithmic scale, and level beyond them."""

    points: dict[float, float]

    def __call__(self, x: float) -> float:
        xs = [*self.points]
        after = bisect(xs, x)
        if not 0 < after < len(xs):
            return self.points[xs[after - 1 if after else 0]]
        low, high = xs[after - 1], xs[after]
        return self.points[low] * math.pow(self.points[high] / self.points[low], (x - low) / (high - low))


COUNTED = Path(__file__).with_name("counted.json")
_COUNTED = json.loads(COUNTED.read_bytes())


def _counted(name: str) -> Curve:
    return Curve(dict(_COUNTED[name]))


# The pile network's calibration.
RELEASED, LAID, LAID_UNREAD = _counted("released"), _counted("laid"), _counted("laid_unread")
"""By an event's mass, the odds that a card came: where a new top was read with no finger on it; where one was read
under fingers; and where none was."""
TAKEN = _counted("taken")
"""The same for a card having been taken back."""
UNSEEN, LEAST_UNSEEN = _counted("unseen"), Curve({0: 0.0001, 0.1: 0.025})
"""By the mass that is in no event, the odds that a card came with none; and their floor, since real hands hide more
than simulated ones do."""
FLIP_RATIO, BUNDLE_RATIO, SLAPPED = _counted("flipped"), Curve({-3: 1, 3: 10}), _counted("slapped")
"""Likelihood ratios: for a flip, for several cards at once, and for a touch being the slap that ends a round."""
NO_SLAP: float = _COUNTED["no_slap"]
"""The likelihood ratio for a round being over, where no slap is seen after the last card."""
BEARING_TRUST: float = _COUNTED["bearing_trust"]
ASTRAY: float = _COUNTED["astray"]
"""What a bearing's strength is multiplied by, and the odds that even the strongest points to the wrong chair."""

# The chance that a played card is of one given rank.
FITTING: float = _COUNTED["fitting"]
BEATEN: float = _COUNTED["beaten"]
MISFIT: float = _COUNTED["misfit"]
RUN, ANY_RANK = 0.03, 1 / 13
UNREAD_MISFIT = 11 * MISFIT
"""The chance that a card which was never read fitted nothing."""
GOING_BACK, SECOND_THOUGHTS = 10, 0.005
"""How much likelier than any top one is to be taken back that does not fit, and one that does."""
BACK_AFTER = Curve({0.15: 0.02, 0.5: 1})
"""How much rarer that is so many seconds after it landed. The card beneath still shows at its edge then."""
AND_LAID = 0.05
"""How much rarer it is for the top to go back with no event of its own, just before another card is laid."""
SEEN_BEFORE = 0.002
"""That a card is played which is in the piles already. With one deck, one of the two was misread."""
NONSENSE = 2e-5
"""That whatever lies there is the top, for no known reason. With this the referee is never stuck."""

# The chance of reading one given rank where no card came.
TOP_AGAIN = 3
PEEPING = Curve({0.8: 0.07, 0.98: 0.005})
"""Of a card that sticks out from lower in the piles, by the reading's confidence: part of the one on it is read too."""
POISED = 0.13
"""Of a card that fits, and is only held over the pile."""
STRAY = Curve({25: 0.02, 400: 0.001})
"""Of any other, by the odds that one was laid. A card of a fan can be read, but it seldom makes a peak."""

# Readings.
SHARPNESS = 2.2
"""A reading is the mean of several looks, so its odds understate what they show together."""
HELD_BESIDE = 0.01
"""The chance that a card which was never read free of fingers is not the one that was laid, but one held beside it."""
MISREAD = 1e-5
SAME_SUIT, LIKE_SUIT, OTHER_SUIT = 4, 0.03, 0.0005
"""For a card being one that was seen before, of the same rank. In a blur, a heart passes for a diamond."""
SAME_PLAYER = Curve({0.15: 0.04, 0.4: 1})
"""How much rarer it is for two cards that land so many seconds apart to be one player's than two players'."""
OWN_FOUL = 0.85
"""The chance that a card is taken back by whoever laid it, and not handed back by another player."""
OWN_STOCK = 200
"""In Spit, for a card being played by the one in whose stock it was seen."""

# Flips, as odds against a play.
FLIP_AFTER = Curve({0.6: 0.002, 1.2: 0.04, 2.2: 0.33, 3.2: 2.5})
"""By the seconds of quiet before it."""
PARTNER_AFTER = Curve({0.25: 3.5, 0.6: 0.9, 1.2: 0.3})
"""For a stall's second flip, by the seconds since its first."""
PARTNER_WITHIN, LATEST_PARTNER = 1.2, 4
"""Seconds within which that mostly comes, and always."""
NO_PARTNER, UNSEEN_PARTNER = 0.05, 0.01
"""The chance that it never comes, and that it comes with no sign."""
FALSE_STALL = 0.1
"""The chance that players flip while one holds a card that fits. A top that was missed would look the same."""

# The count of the cards that each player has shed.
MISSED = {0.001: 0.94, 0.05: 0.06}
"""The share of a player's cards that are missed without a sign, and at what share of tables."""
MUDDLED, SWAPPED = 0.05, 0.06
"""The share of tables for two at which cards go to the wrong player without a sign, and the share of cards that do."""
ON_OCCASION = 0.05
"""The chance that a card which may have come unseen did, and left no trace in the ranks."""
INVENTED = 0.001
"""The chance that a play which nothing puts in doubt did not happen."""
IN_A_GAP = (0.4, 0.25, 0.15, 0.1, 0.1)
"""The chances of no card, one card and so on, while the picture had failed."""
OVERRUN = 0.02
"""The likelihood of a count that has run past a player's cards, whether or not they are out."""

# The end of a round.
UNCOUNTED = 0.04
"""The chance that a card was a player's last, where nothing is known of their count."""
CARDS_STILL_THERE = 0.05
"""Against a player being out, that their draw pile or their stock still shows."""
PLAYED_ON = Curve({0.6: 1, 1.8: 0.2, 3: 0.03, 5: 0.005})
"""The same, by the seconds for which others played on after their last card."""
SLAP_AFTER = Curve({1.5: 1, 3: 0.15})
"""The same, by the seconds from their last card to their slap."""
OTHERS_SLAP = 0.6, 0.3
"""The chance that a player who is not out slaps too: after the winner, and before."""
STUCK = 0.15
"""The chance that a card is followed by a stall."""
ENDLESS_STALL, ABANDONED, CUT_SHORT = 0.02, 0.001, 0.05
"""While nobody is out: that no flip ends a stall, that the cards are dealt again, and that the video ends."""
OTHER_SIDE_PILES, HANDICAP = 0.1, 0.005
"""The odds that the deal was not as set: with the other usual side piles, or with one given handicap for a player."""
