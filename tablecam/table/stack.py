"""The cards known to be on one pile, and how to tell whether a sighting is one of them."""

from dataclasses import dataclass

from tablecam.changes import Landed
from tablecam.picture import Quad
from tablecam.table.search import Looks
from tablecam.vision import quads
from tablecam.vision.sighting import Sighting

STILL = 0.03
"""Card heights that the outline of a card at rest may wander as fingers move over it."""
SAME_PLACE = 0.055
SHOWING = 5
"""Cards from the top that may still show, or come to the top again."""
SURE, SUREST = 0.9, 0.98


@dataclass(eq=False)
class Laid:
    quad: Quad
    looks: Looks
    landing: Landed | None = None
    """None for a card that was there when the pile was found."""
    told: bool = False
    released: bool = True
    rested_at: float = 0
    seen_at: float = 0
    free_looks: int = 0
    contested: bool = False
    """Two players were at the pile as it landed, so another card may lie unseen beneath it."""
    gripped_at: float = -1
    """When fingers last came back to it, after it had been let go of."""
    shifted: bool = False
    """It lay under a card that was pushed, so it may no longer be where it was."""

    def resembles(self, seen: Sighting) -> float:
        return self.looks.belief.same(seen.belief)


class Stack(list[Laid]):
    """The lowest card first. Cards that are still held come last, as they may yet go back."""

    @property
    def top(self) -> Laid | None:
        """The highest card that has been let go of."""
        return next((card for card in reversed(self) if card.released), None)

    @property
    def held(self) -> list[Laid]:
        return [card for card in self[-SHOWING:] if not card.released]

    def above(self, card: Laid) -> list[Laid]:
        return self[self.index(card) + 1 :]

    def at(self, quad: Quad) -> Laid | None:
        """The highest card that lies at this outline."""
        return next(
            (card for card in reversed(self[-2 * SHOWING :]) if quads.apart(quad, card.quad) < SAME_PLACE), None
        )

    def recognise(self, seen: Sighting, replaced: bool) -> Laid | None:
        """`replaced` says that the top, in plain view, no longer looks as it did."""
        top, showing = self.top, self[-SHOWING:][::-1]
        for card in showing:
            distance = quads.apart(seen.quad, card.quad)
            movable = card is top or not card.released
            next_up = top is not None and card.released and self.index(card) == self.index(top) - 1
            if card.resembles(seen) > 0.3 and (movable or distance < 0.25 or (next_up and card.shifted)):
                return card
        for card in showing:
            distance = quads.apart(seen.quad, card.quad)
            # Where two readings of one place clash, a misread is likelier than a card laid so exactly,
            # unless both readings are sure.
            sure = min(seen.belief.confidence, card.looks.belief.confidence) > SURE
            surest = min(seen.belief.confidence, card.looks.belief.confidence) > SUREST
            another = sure and card.resembles(seen) < 0.01 and (surest or distance > STILL)
            if replaced and card is top and seen.belief.confidence > 0.8:
                continue
            if (distance < SAME_PLACE and not another) or (distance < 2.5 * SAME_PLACE and card.resembles(seen) > 0.03):
                if card is top or not card.released or not sure:
                    return card
        return None
