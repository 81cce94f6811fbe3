"""How likely each thing is at a card table. Accounts of the game are weighed with these and nothing else."""

from itertools import pairwise

# For each card that shows at the centre: the chance of that, with that rank.
FITTING = 0.45
RUN = 0.03
BEATEN = 0.07
MISFIT = 0.005
ANY_RANK = 1 / 13
HOVER_FITTING, HOVER_MISFIT = 0.13, 0.012
"""A card in the air. One that fitted until a moment ago is as likely to be held back as one that fits."""
TOP_AGAIN, TOP_MOVED = 0.3, 0.01
"""The top shows anew: after another card seemed to be over it, or because it was pushed."""
PEEPING = 0.02
"""A card from lower in the piles, which sticks out or is being gathered."""
GOING_BACK, SECOND_THOUGHTS = 0.6, 0.002
"""A take-back of a card that does not fit, and of one that does."""
ACCUSING = 0.4
"""The power to which a card's seeming to be let go counts, where that would make it a foul."""
LIFTED = 30.0
"""For a take-back, that the card was then seen in the air. It may be a card of a like suit, misread."""
UNDER_FINGERS = 0.1
"""Against one that fits going back, that the card beneath was only glimpsed. It is more likely to stick out."""
NEVER_LET_GO = 0.15
"""Against a take-back, that the card was not seen to lie there. Most such cards were only held."""
LEAVING = 0.01
"""Against a card having been laid, that it soon showed elsewhere, or was gone at once and left bare table."""
BLURRED = 0.02
"""The same, that the same hand left another card there an instant later."""
TOP_STAYS = 0.1
"""Against a take-back, that the top was seen again once the hand had gone. A card that sticks out can pass for it."""
NONSENSE = 2e-5
"""Whatever lies there is the top, for no known reason. With this the referee is never stuck."""
SEEN_BEFORE = 0.002
"""That a card is played which is in the piles already. With one deck, it was misread."""
TWIN = {True: 1.6, False: 0.04}
"""The same with two decks, by whether it was seen to be brought."""
SEEMS_CARRIED, LAID_UNCARRIED = 0.4, 0.15
"""That a card which was only uncovered seems to have been brought, and that one which was played does not."""

# A card that came or went unseen, once there was an occasion for it.
SPARE_VISIT = 0.5
OTHER_HAND = 0.02
"""For a hand whose owner was laying a card on another pile just then."""
UNSEEN_MISFIT = 0.03
UNSEEN_GOING_BACK = 0.02
"""Even with no occasion: the hand that brings the next card can take a misfit away."""
UNSEEN_PARTNER = 0.1
"""Even with no occasion: the flip that should have come with another."""

LATE_PARTNER, NO_PARTNER = 0.3, 0.05
TOGETHER, LATEST_PARTNER = 1.2, 4.0
"""Seconds within which the second flip of a stall mostly comes, and always."""
FLIP_OF_A_STOCK_CARD = 0.01

SLAP_IN_ONE = 0.8
"""That a hand which stays long at the piles after the last card has slapped them."""
WITHOUT_A_VISIT = 0.02
"""Against a player whose hand was not at the pile, where another's was. Cards are thrown, too."""
OWN_STOCK = 200.0

SHARPNESS = 2.2
"""A reading is the mean of several looks, so its odds understate what they show together."""
MISREAD = 1e-5
SAME_SUIT, LIKE_SUIT, OTHER_SUIT = 4.0, 0.03, 0.0005
"""For a card being one that was seen before, of the same rank. In a blur, a heart passes for a diamond."""


def flip_after(pause: float) -> float:
    """The chance that a card which comes after so many seconds of quiet is the first flip of a stall."""
    return _between(pause, {0.6: 0.002, 1.2: 0.04, 2.2: 0.25, 3.2: 0.72})


def partner_after(seconds: float) -> float:
    """The odds of a stall's second flip. Two plays seldom come as close together as two flips mostly do."""
    return _between(seconds, {0.25: 3.5, 0.6: 0.9})


def from_side(touching: float) -> float:
    """The likelihood ratio for a flip, by how surely a hand was at the side pile just before."""
    return _between(touching, {0.0: 0.03, 0.3: 0.5, 0.6: 2.0, 1.0: 6.0})


def came_along(from_the_side: float, from_a_player: float) -> float:
    """The same by the strength of the card's bearing. A flip comes along the row, and slowly."""
    return _between(from_the_side, {0.0: 1.0, 1.2: 5.0}) * _between(from_a_player, {1.0: 2.5, 2.5: 1.0})


def turned(odds: float) -> float:
    """The same by the log odds that the card was turned over. They are trusted less than the watcher gives them."""
    return _between(odds, {-5.5: 0.025, 0: 1.0, 4: 60.0})


def let_go(odds: float) -> float:
    """The likelihood ratio for a card lying on its pile, by the log odds that it was let go. Likewise trusted less."""
    return _between(odds, {-5: 0.08, 0: 1.0, 5: 40.0})


def sticking_out(confidence: float) -> float:
    """The chance that a card from lower in a pile shows at rest, before dividing by its depth. Part of the one on it
    is read too, so it mostly reads badly, as a new top seldom does."""
    return _between(confidence, {0.8: 0.07, 0.98: 0.0024})


def lay_there(strength: float) -> float:
    """The likelihood ratio for a card having lain on its pile before, by the strength of its bearing. One that is only
    uncovered has the bearing of whatever hand was near, which is weak."""
    return _between(strength, {4.0: 1.0, 6.5: 0.08})


def contested(strength: float) -> float:
    """The chance of a dead heat, by the strength of the top card's bearing. Two that come at once cancel out."""
    return _between(strength, {2.0: 0.3, 4.5: 0.002})


def taken_back_after(seconds: float) -> float:
    """How much rarer it is for a card to go back so soon after it landed. The one beneath shows at its edge then."""
    return _between(seconds, {0.15: 0.02, 0.5: 1.0})


def same_player(seconds: float) -> float:
    """How much rarer it is for two cards that land so close together to be one player's than two players'."""
    return _between(seconds, {0.15: 0.08, 0.4: 1.0})


def off_the_pile(miss: float) -> float:
    """The likelihood ratio for a card having been laid, and not held, so many centimetres from its pile's middle."""
    return _between(miss, {2.0: 1.5, 4.0: 0.8, 7.5: 0.04, 9.0: 0.004})


def beside_the_pile(miss: float) -> float:
    """The chance that a card which lies so far off was dropped there, and not played."""
    return _between(miss, {5.0: 1e-6, 7.5: 0.005})


def unseen_in(hidden: float) -> float:
    """The chance that a card came and was covered while the pile was out of sight for so many seconds."""
    return _between(hidden, {0.3: 0.0002, 0.5: 0.01, 0.8: 0.1, 1.5: 0.3})


def slowness(speed: float) -> float:
    """The seconds of video that one at the table may have taken, where hands move at so many centimetres a second."""
    return _between(speed, {10: 8.0, 25: 5.0, 32: 2.5, 42: 1.0})


def _between(x: float, curve: dict[float, float]) -> float:
    """Straight between the given points on a logarithmic scale, and level beyond them."""
    for (low, below), (high, above) in pairwise(curve.items()):
        if x < high:
            return float(below * (above / below) ** max(0.0, (x - low) / (high - low)))
    return above
