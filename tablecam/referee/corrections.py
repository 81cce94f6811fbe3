"""What a person's correction means for a round."""

import math
from dataclasses import dataclass, replace

from tablecam.changes import Landed, Reading
from tablecam.errors import BadInputError
from tablecam.referee.calls import Call, Correction
from tablecam.referee.evidence import Fixes, Key
from tablecam.rules.house import HouseRules

CHANGEABLE = {
    "play": {"card", "pile", "player", "verdict"},
    "flip": {"card", "pile", "player", "verdict"},
    "round_start": {"card", "pile"},
    "take_back": {"card", "player"},
    "foul": {"card", "player"},
    "round_won": {"player"},
}


@dataclass(frozen=True)
class Fix:
    """A correction, and where it applies."""

    correction: Correction
    chapter: int
    won_at: float | None
    """When the round's winner had been announced, for an undo to go back to."""
    key: Key | None = None
    call: Call | None = None


def check(fix: Fix, house: HouseRules, piles: int) -> None:
    """Raises BadInputError for a correction that makes no sense."""
    correction, call = fix.correction, fix.call
    given = {name for name in ("card", "pile", "player", "verdict") if getattr(correction, name) is not None}
    if not math.isfinite(correction.t):
        raise BadInputError("A correction needs a time, in seconds.")
    if correction.pile is not None and not 0 <= correction.pile < piles:
        raise BadInputError(f"There is no such centre pile: this round has {piles}.")
    if correction.card and correction.card.is_joker and not house.jokers:
        raise BadInputError("There are no jokers in this game. Turn on the house rule to play with them.")
    if correction.verdict not in (None, "legal", "illegal", "unsure"):
        raise BadInputError(f"{correction.verdict!r} is no verdict. Use legal, illegal or unsure.")
    if correction.action == "add" and not {"pile", "player"} <= given:
        raise BadInputError("To add a play, say whose it was and which pile it went on.")
    if correction.action == "winner" and "player" not in given:
        raise BadInputError("Say who won the round.")
    if call is None or fix.key is None:
        return
    if call.type in ("match_won", "camera"):
        raise BadInputError("That call follows from others. Correct a play, or name the winner of the round.")
    if correction.action == "flip" and not (call.type in ("play", "flip") and fix.key.kind == "card"):
        raise BadInputError("Only a card that was seen to land can have been a flip.")
    if correction.action == "remove" and (call.type in ("round_start", "reshuffle") or fix.key.kind == "top"):
        raise BadInputError("The piles cannot do without that call. Correct its cards instead.")
    if correction.action == "amend":
        if not given & CHANGEABLE.get(call.type, set()):
            can = " or ".join(sorted(CHANGEABLE.get(call.type, ())))
            raise BadInputError(f"Give the {can} to correct." if can else "That call can only be removed.")
        if call.type == "round_start" and not {"card", "pile"} <= given:
            raise BadInputError("To correct a first card, give the card and its pile.")


def gather(fixes: list[Fix]) -> Fixes:
    """One round's corrections taken together, the later winning."""
    result = Fixes()
    for number, fix in enumerate(fixes, 1):
        correction, key = fix.correction, fix.key
        if correction.action == "add":
            reading = Reading.of(correction.card) if correction.card else Reading()
            result.added[-number] = Landed(0, correction.t, correction.pile or 0, reading, correction.player)
            result.amended[Key("card", -number)] = correction
        elif key is None or (key.kind == "round_won" and correction.action == "amend"):
            result.winner = correction
        elif key.kind == "round_won" and fix.call:
            result.winner, result.not_won_by = None, fix.call.t
        elif correction.action == "remove":
            result.removed.add(key)
        else:
            key = Key("top", 0, correction.pile or 0) if key.kind == "round_start" else key
            result.amended[key] = _merged(result.amended.get(key), correction)
    return result


def _merged(earlier: Correction | None, later: Correction) -> Correction:
    if earlier is None:
        return later
    still_flip = earlier.action == "flip" and not (later.player or later.verdict)
    return replace(
        later,
        action="flip" if still_flip else later.action,
        card=later.card or earlier.card,
        pile=earlier.pile if later.pile is None else later.pile,
        player=later.player or earlier.player,
        verdict=later.verdict or earlier.verdict,
    )
