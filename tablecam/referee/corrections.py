"""What a person's correction means for a round. A corrected card is a measurement with a probability of 1."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from tablecam.calls.schema import Call, Correction, Drafts
from tablecam.calls.words import name_of
from tablecam.measurements import Reading
from tablecam.referee.observations import Interruption, MoveType, Observation
from tablecam.rules.deal import handicap_in
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat
from tablecam.words.errors import BadInputError
from tablecam.words.language import Lazy, listed, pgettext

CHANGEABLE = {
    "play": {"card", "pile", "player", "verdict"},
    "flip": {"card", "pile", "player", "verdict"},
    "round_start": {"card", "pile"},
    "take_back": {"card", "player"},
    "foul": {"card", "player"},
    "round_won": {"player"},
}
CARDS: dict[str, MoveType] = {"play": "play", "flip": "flip", "take_back": "take_back"}
JUST_BEFORE = 0.001
MID_GAME_OPTION = re.compile(rf"--doubles|--runs|--jokers|--side-pile \d\d?|--cards ({'|'.join(Seat)})=[1-9]\d?")


@dataclass(frozen=True)
class AppliedCorrection:
    """A correction, with the call that it was made on."""

    correction: Correction
    call: Call | None = None


@dataclass
class RoundCorrections:
    """One round's corrections taken together. Where two conflict, the later one wins."""

    cards: dict[str, Observation] = field(default_factory=dict)
    """By key, the cards that replace an observation, and those that were added."""
    removed: set[str] = field(default_factory=set)
    fouls: dict[str, Correction] = field(default_factory=dict)
    handicaps: dict[Seat, int] = field(default_factory=dict)
    winner: Correction | None = None
    not_won_by: float = -math.inf
    void: bool | None = None

    @classmethod
    def of(cls, corrections: Iterable[AppliedCorrection]) -> "RoundCorrections":
        result = cls()
        for number, each in enumerate(corrections):
            correction, call = each.correction, each.call
            if correction.action == "add":
                added = Call(0, "play", correction.t, 0, key=f"added:{number}:{correction.t:.3f}")
                result.cards[added.key] = _corrected(certain(added), correction)
            elif correction.action == "void" or (call and call.type == "misdeal"):
                result.void = call is None
            elif correction.action == "winner" or (call and call.type == "round_won" and correction.action == "amend"):
                result.winner, result.void = correction, False
            elif call is None:
                result.handicaps |= handicap_in(correction.option or "")
            elif call.type == "round_won":
                result.winner, result.not_won_by = None, call.t
            elif correction.action == "remove":
                result.removed.add(call.key)
                result.cards.pop(call.key, None)
            elif call.type == "foul":
                earlier = result.fouls.get(call.key, correction)
                result.fouls[call.key] = replace(
                    correction, card=correction.card or earlier.card, player=correction.player or earlier.player
                )
            else:
                result.cards[call.key] = _corrected(result.cards.get(call.key) or certain(call), correction)
        return result

    def applied(self, events: Sequence[Observation | Interruption]) -> list[Observation | Interruption]:
        if not (self.cards or self.removed):
            return list(events)
        result: list[Observation | Interruption] = []
        for event in events:
            if isinstance(event, Interruption):
                result.append(event)
            elif event.key in self.cards:
                card = self.cards[event.key]
                result.append(replace(card, t=event.t, whose=card.whose or event.whose))
            elif event.key not in self.removed:
                decided = f"under:{event.key}" in self.removed or f"under:{event.key}" in self.cards
                result.append(replace(event, unseen=0) if decided else event)
        seen = {event.key for event in events}
        result += [
            replace(card, t=card.t - JUST_BEFORE * _depth(key)) for key, card in self.cards.items() if key not in seen
        ]
        return sorted(result, key=lambda event: event.t)

    def overruled(self, drafts: Drafts) -> Drafts:
        """Apply the corrections of calls that are not cards, such as fouls and stalls."""
        for key, foul in self.fouls.items():
            if call := drafts.get(key):
                drafts[key] = replace(
                    call, card=foul.card or call.card, player=foul.player or call.player, corrected=True
                )
        return {key: call for key, call in drafts.items() if key not in self.removed} if self.removed else drafts


def _depth(key: str) -> int:
    """How many steps earlier to date a card: the cards of a run share a time, and must keep their order."""
    return 9 - int(key[3]) if key.startswith("run") else 0


def certain(call: Call, corrected: bool = True) -> Observation:
    """Turn a call into an observation that leaves no doubt."""
    whose = {call.player: 1.0} if call.player else {}
    piles = ((call.pile or 0, 1.0),)
    return Observation(
        call.key,
        call.t,
        piles,
        Reading.of(call.card),
        whose,
        certain=CARDS.get(call.type, "found"),
        corrected=corrected,
    )


def _corrected(observed: Observation, correction: Correction) -> Observation:
    kind = observed.certain
    if correction.action == "flip":
        kind = "flip"
    elif kind == "flip" and (correction.player or correction.verdict):
        kind = "play"
    same_card = correction.card is None and correction.pile is None
    return replace(
        observed,
        certain=kind,
        reading=Reading.of(correction.card) if correction.card else observed.reading,
        piles=observed.piles if correction.pile is None else ((correction.pile, 1.0),),
        whose={correction.player: 1.0} if correction.player else observed.whose,
        verdict=correction.verdict or (observed.verdict if same_card else None),
    )


def check(applied: AppliedCorrection, house: HouseRules, piles: int, seats: Collection[Seat]) -> None:
    """Raises BadInputError for a correction that makes no sense."""
    correction, call = applied.correction, applied.call
    given = {name for name in ("card", "pile", "player", "verdict") if getattr(correction, name) is not None}
    if correction.pile is not None and not 0 <= correction.pile < piles:
        raise BadInputError("There is no such centre pile: this round has {piles}.", piles=piles)
    if correction.player and correction.player not in seats:
        raise BadInputError(
            "Nobody sits at the {seat} in this round. The seats are {seats}.",
            seat=Lazy(name_of, correction.player, {}),
            seats=Lazy(listed, [Lazy(name_of, seat, {}) for seat in seats]),
        )
    if correction.card and correction.card.is_joker and not house.jokers:
        raise BadInputError("There are no jokers in this game. Turn on the house rule to play with them.")
    if correction.verdict not in (None, "legal", "illegal", "unsure"):
        raise BadInputError("{verdict} is no verdict. Use legal, illegal or unsure.", verdict=repr(correction.verdict))
    if correction.action == "add" and not {"pile", "player"} <= given:
        raise BadInputError("To add a play, say whose it was and which pile it went on.")
    if correction.action == "winner" and "player" not in given:
        raise BadInputError("Say who won the round.")
    if correction.action == "rule":
        if not (correction.option and MID_GAME_OPTION.fullmatch(correction.option)):
            raise BadInputError(
                "{option} cannot be turned on in mid-game. Use {choices}.",
                option=repr(correction.option),
                choices="--doubles, --runs, --jokers, --side-pile N, --cards SEAT=N",
            )
        house.turned_on(correction.option).check()
    if call is None:
        return
    if call.type in ("round_over", "camera"):
        raise BadInputError("That call follows from others. Correct a play, or name the winner of the round.")
    if correction.action == "flip" and not (call.type in ("play", "flip") and call.reason != "run"):
        raise BadInputError("Only a card that was seen to land can have been a flip.")
    if correction.action == "remove" and call.type in ("round_start", "reshuffle"):
        raise BadInputError("The piles cannot do without that call. Correct its cards, or void the round.")
    if correction.action == "amend":
        if not given & CHANGEABLE.get(call.type, set()):
            if not (can := sorted(CHANGEABLE.get(call.type, ()))):
                raise BadInputError("That call can only be removed.")
            choices = Lazy(lambda: pgettext("between choices", " or ").join(can))
            raise BadInputError("Give the {field} to correct.", field=choices)
        if call.type == "round_start" and not {"card", "pile"} <= given:
            raise BadInputError("To correct a first card, give the card and its pile.")
