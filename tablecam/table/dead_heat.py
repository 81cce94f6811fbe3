"""Two cards that came at once, of which the lower was never seen. It shows when the loser takes theirs back."""

from dataclasses import replace

from tablecam.changes import Lifted
from tablecam.rules.round import SECOND_THOUGHTS
from tablecam.table.newcomer import Surroundings
from tablecam.table.stack import AT_ONCE, REST, Laid
from tablecam.table.touch import Touch

REGRET = 0.7
"""Seconds before which the loser of a race has not yet taken their card back."""


def reconsider(card: Laid, pile: int, table: Surroundings, touch: Touch) -> None:
    """A card has been released. It may not have been laid at all, but uncovered."""
    cards = table.stacks[pile]
    top = cards.under(card)
    if not (card.landing and top) or card.rested_at - top.rested_at > SECOND_THOUGHTS:
        return
    before = cards.under(top)
    if not (before and top.landing):
        if not (card.carried or card.flown or cards.fits(card, top) or card.landing.from_side > 0.5):
            card.landing = replace(card.landing, gap=True)  # what was taken for the opening card may have lain on it
        return
    same_hand = card.landing.seat in (top.landing.seat, None) or not card.landing.seat_sure
    raced = cards.fits(card, before) and not cards.fits(card, top) and card.rested_at - top.rested_at > REGRET
    appeared = raced and same_hand and top.contested and not card.flown
    uncovered = not card.carried and table.motion.was_uncovered(card.quad, top.quad, before.looked, top.looked)
    possible = (raced or uncovered is not False) if same_hand else (raced and not card.flown)
    by_hand = not (card.carried or card.landing.gap) and card.rested_at - touch.last < AT_ONCE
    if (raced and uncovered) or (appeared and by_hand):
        loser = touch.seat or top.landing.seat
        seat, lifted = table.arms.opposite(loser), Lifted(card.landing.t, pile, loser)
        card.landing = replace(card.landing, t=top.landing.t - REST, seat=seat, seat_sure=False, from_side=0, gap=True)
        cards.remove(top)
        cards.news.append(replace(top.landing, seat=loser, gap=True))
        cards.tell(card)
        cards.news.append(lifted)
    elif appeared or (possible and not card.carried):
        card.landing = replace(card.landing, gap=True)
