"""How likely each thing is at a card table, and how far to trust the pile network. Hypotheses are weighed with these
and nothing else.

Those from `counted.json` are counted on simulated games by `tablecam.simulate.fit`, which also gives each its floor.
The others are set by hand, since they describe habits in which the simulator's bots are unlike people."""

import json
import math
from bisect import bisect
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Curve:
    """Interpolates the logarithm of the values linearly between its points, and is constant beyond them."""

    points: dict[float, float]

    def __call__(self, x: float) -> float:
        xs = [*self.points]
        after = bisect(xs, x)
        if not 0 < after < len(xs):
            return self.points[xs[after - 1 if after else 0]]
        low, high = xs[after - 1], xs[after]
        return self.points[low] * math.pow(self.points[high] / self.points[low], (x - low) / (high - low))


COUNTED = Path(__file__).with_name("counted.json")
_FITTED = json.loads(COUNTED.read_bytes())


def _counted(name: str) -> Curve:
    return Curve(dict(_FITTED[name]))


# The pile network's calibration.
RELEASED, LAID, LAID_UNREAD = _counted("released"), _counted("laid"), _counted("laid_unread")
"""From an event's mass to the odds that a card was laid: where the new top was read with no finger on it, where it was
read under fingers, and where it was not read."""
TAKEN = _counted("taken")
"""The same for a card having been taken back."""
UNSEEN, UNSEEN_IN_A_CROWD = _counted("unseen"), _counted("unseen_in_a_crowd")
"""From the mass outside all events to the odds that a card came unseen: between two players, and among more."""
LEAST_UNSEEN = Curve({0: 0.0001, 0.1: 0.025, 0.3: 0.2})
"""A floor for those odds, since real hands hide more than simulated ones do."""
FLIP_RATIO, BUNDLE_RATIO, SLAPPED = _counted("flipped"), Curve({-3: 1, 3: 10}), _counted("slapped")
"""Likelihood ratios: for a flip, for several cards at once, and for a touch being the slap that ends a round."""
NO_SLAP: float = _FITTED["no_slap"]
"""The likelihood ratio for a round being over, where no slap is seen after the last card."""
BEARING_TRUST: float = _FITTED["bearing_trust"]
ASTRAY: float = _FITTED["astray"]
"""The factor on a bearing's length, and the odds that even the longest bearing points to the wrong chair."""

# The chance that a played card is of one given rank.
FITTING: float = _FITTED["fitting"]
BEATEN: float = _FITTED["beaten"]
MISFIT: float = _FITTED["misfit"]
RUN, ANY_RANK = 0.03, 1 / 13
UNREAD_MISFIT = 11 * MISFIT
"""The chance that a card which was never read fitted nothing."""
GOING_BACK, SECOND_THOUGHTS = 10, 0.005
"""Factors on the odds that the top was taken back: for one that does not fit, and for one that does."""
BACK_AFTER = Curve({0.15: 0.02, 0.5: 1})
"""A further factor, by the seconds since the top landed. At first the card beneath still shows at its edge."""
AND_LAID = 0.05
"""A further factor where the top goes back with no event of its own, just before another card is laid."""
SEEN_BEFORE = 0.002
"""The factor for playing a card that is in the piles already. With one deck, one of the two was misread."""
NONSENSE = 2e-5
"""The chance that a card became the top for no known reason. It keeps some hypothesis alive whatever is seen."""

# The chance of reading one given rank where no card came.
TOP_AGAIN = 3
PEEPING = Curve({0.8: 0.07, 0.98: 0.005})
"""For a card that sticks out from lower down. It falls with the reading's confidence, as such a card reads poorly."""
POISED = 0.13
"""For a card that fits, and is only held over the pile."""
STRAY = Curve({25: 0.02, 400: 0.001})
"""For any other card, by the odds that one was laid. A card of a fan can be read, but it seldom makes a peak."""

# Readings.
SHARPNESS: float = _FITTED["sharpness"]
UNNAMED_SHARPNESS = 2.2
"""The powers to which a reading's probabilities are raised: those of the ranks that it names, and those of the others.
A card that is misread is nearly always of a rank that was named too."""
MISREAD = 1e-5
SAME_SUIT, LIKE_SUIT, OTHER_SUIT = 4, 0.03, 0.0005
"""Factors for a reading being of a known card of its rank, by its suit. In a blur, a heart passes for a diamond."""
SAME_PLAYER = Curve({0.15: 0.04, 0.4: 1})
"""By the seconds between two cards, how likely it is that one player laid both, against two players."""
OWN_FOUL = 0.85
"""The chance that a card is taken back by whoever laid it, and not handed back by another player."""
OWN_STOCK = 200
"""In Spit, the factor for a card being played by the player in whose stock it was seen."""

# Flips, as odds against a play.
FLIP_AFTER = Curve({0.6: 0.002, 1.2: 0.04, 2.2: 0.33, 3.2: 2.5})
"""For a stall's first flip, by the seconds of quiet before it."""
PARTNER_AFTER = Curve({0.25: 3.5, 0.6: 0.9, 1.2: 0.3})
"""For a stall's second flip, by the seconds since its first."""
PARTNER_WITHIN, LATEST_PARTNER = 1.2, 4
"""Seconds within which the second flip mostly comes, and within which it always does."""
NO_PARTNER, UNSEEN_PARTNER = 0.05, 0.01
"""The chance that the second flip never comes, and that it comes unseen."""
FALSE_STALL = 0.1
"""The chance that players flip while one holds a card that fits. A top that was missed would look the same."""

# The count of the cards that each player has shed.
MISSED = {0.001: 0.94, 0.05: 0.06}
"""Maps the share of a player's cards that are missed without a sign to the share of tables where that is so."""
MUDDLED, SWAPPED = 0.05, 0.06
"""The share of tables at which cards go to the wrong player without a sign, and the share of cards there."""
ON_OCCASION = 0.05
"""The chance that a card which may have come unseen really did, and left no trace in the ranks."""
INVENTED = 0.001
"""The chance that a play which nothing puts in doubt did not happen."""
IN_A_GAP = (0.4, 0.25, 0.15, 0.1, 0.1)
"""The chances that a player laid no card, one card and so on during a gap in sight."""
OVERRUN = 0.002
"""The likelihood of a count that has run past a player's cards, whether or not they are out."""

# The end of a round.
UNCOUNTED = 0.04
"""The chance that a card was a player's last, where nothing is known of their count."""
CARDS_STILL_THERE = 0.05
"""The factor on the odds that a player is out, if their draw pile or their stock still shows."""
PLAYED_ON = Curve({0.25: 1, 0.7: 0.35, 1.8: 0.2, 3: 0.03, 5: 0.005})
"""The factor on those odds, by the seconds for which others played on after that player's last card."""
SLAP_AFTER = Curve({1.5: 1, 3: 0.15})
"""The factor on those odds, by the seconds from that player's last card to their slap."""
OTHERS_SLAP = 0.6, 0.3
"""The chance that a player who is not out slaps too: after the winner, and before."""
STUCK = 0.15
"""The chance that a card is followed by a stall."""
ENDLESS_STALL, ABANDONED, CUT_SHORT = 0.02, 0.001, 0.05
"""While nobody is out, the chances that no flip ends a stall, that cards are dealt again, and that the video ends."""
OTHER_SIDE_PILES, HANDICAP = 0.1, 0.005
"""The prior odds of a deal that is not the set one: with the other usual side piles, or with one given handicap."""
