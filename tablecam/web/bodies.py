"""The JSON that pages send."""

from typing import Annotated, Literal

from fastapi import Body
from pydantic import BaseModel, Field

from tablecam.calls.schema import Correction, Verdict
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.table.view import Marks
from tablecam.words.errors import BadInputError

Fraction = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(max_length=1000)]
"""With a limit, pydantic also refuses text that is no Unicode, such as half of a surrogate pair."""
Text = Annotated[str, Body(embed=True)]
Flag = Annotated[bool, Body(embed=True)]
"""Each is one field of a request's JSON, under the name of its parameter."""


class CorrectionBody(BaseModel):
    action: Literal["amend", "remove", "add", "flip", "winner", "void", "rule", "undo"]
    t: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    id: int | None = None
    card: str | None = None
    pile: int | None = None
    player: Seat | None = None
    verdict: Verdict | None = None
    option: str | None = None
    revising: bool = False
    """Whether it completes the latest correction, as the second tap on a card does."""

    def correction(self, now: float = 0.0) -> Correction:
        try:
            card = Card.parse(self.card) if self.card else None
        except ValueError as error:
            raise BadInputError(*error.args) from error
        t = now if self.t is None else self.t
        option = self.option if self.action == "rule" else None
        return Correction(self.action, t, self.id, card, self.pile, self.player, self.verdict, option)


class NamesBody(BaseModel):
    t: Annotated[float, Field(allow_inf_nan=False)]
    names: dict[Seat, Name]


class MarksBody(BaseModel):
    """What is left out stays as it was. An empty list leaves it to the watcher again."""

    piles: Annotated[list[tuple[Fraction, Fraction]], Field(max_length=4)] | None = None
    seats: Annotated[list[Seat], Field(max_length=4)] | None = None

    def marks(self, before: Marks | None = None) -> Marks:
        before = before or Marks()
        if self.seats and len(set(self.seats)) < len(self.seats):
            raise BadInputError("Two players cannot share a seat.")
        piles = before.piles if self.piles is None else tuple(self.piles)
        return Marks(piles, before.seats if self.seats is None else tuple(self.seats))
