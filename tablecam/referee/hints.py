"""Whether this table plays by a house rule, or with a deal, that nobody set."""

from collections.abc import Collection
from dataclasses import replace

from tablecam.calls.schema import Call, Drafts
from tablecam.referee.round_state import RoundState
from tablecam.referee.transcript import Transcript
from tablecam.rules.cards import Card
from tablecam.rules.deal import handicap_in
from tablecam.rules.fit import run_under
from tablecam.rules.house import HouseRules
from tablecam.rules.round import Play, TakeBack

SHARE = {"--doubles": 0.2, "--runs": 0.22, "--jokers": 0.05}
"""The share of all plays that use each rule, at a table that has it."""
SHARE_WITHOUT = {"--doubles": 0.003, "--runs": 0.02, "--jokers": 0.0005}
"""The share of plays that look the same and are left lying, at a table without the rule."""
RUN_LENGTHS = (2.8, 0.9, 0.25, 0.05)
"""How much commoner a gap of one card, two and so on is among runs than among fouls."""
LEFT_STANDING = 0.3
"""The share of fouls that are left lying. It discounts a top card, which may still be taken back."""
TAKEN_BACK = 0.1
"""The factor on a rule's odds when the players take such a card back, and so treat it as a foul."""
LEAST_ODDS, PRIOR_ODDS, HINTED_BEFORE = 0.005, 0.04, 2.0
"""The floor of a rule's odds, its prior odds, and its prior odds once it has been asked about."""
SUSPECTED, HINT_ODDS = 1.0, 4.0
"""The odds from which a rule turns fouls into `unsure`, and from which the players are asked about it."""


def option_for(card: Card | None, top: Card | None, house: HouseRules) -> str | None:
    if card is None or top is None:
        return None
    if card.rank == top.rank:
        return None if house.doubles else "--doubles"
    if house.game != "speed":
        return None
    if card.is_joker:
        return None if house.jokers else "--jokers"
    return "--runs" if not house.runs and run_under(card, top) else None


def key(round_number: int, option: str) -> str:
    return f"hint:{round_number}:{option}"


def drafts(transcript: Transcript, round_number: int, hinted: Collection[str], declined: Collection[str]) -> Drafts:
    """The fouls that a suspected rule would explain, as `unsure`, and a hint for each such rule not yet `hinted`."""
    misfits, found = _misfits(transcript), Drafts()
    for option in sorted(set(misfits.values())):
        odds, asked = _weigh(transcript, misfits, option, HINTED_BEFORE if option in hinted else PRIOR_ODDS)
        if option in declined or (odds < SUSPECTED and asked is None):
            continue
        for call in (transcript.note(play).key for play, answer in misfits.items() if answer == option):
            found[call] = replace(transcript.drafts[call], verdict="unsure", reason="house_rule", beaten_by=None)
        if asked is not None and option not in hinted:
            found[key(round_number, option)] = Call(0, "hint", asked, 0, option=option)
    return found


def about_the_deal(
    state: RoundState, now: float, ended: bool, dealt_again: bool, declined: Collection[str]
) -> Call | None:
    """A hint that asks about the deal, if play has stopped and another deal explains that better than the set one.

    While play may still go on, the hint replaces a prompt to flip, and so needs higher odds."""
    if not ended and now < state.transcript.last.t + state.patience:
        return None
    odds, option = max(state.other_deals, default=(0, ""))
    if option in declined or odds <= (SUSPECTED if ended else HINT_ODDS) * state.likelihood(now, ended, dealt_again):
        return None
    return Call(0, "hint", state.transcript.last.t, 0, player=next(iter(handicap_in(option)), None), option=option)


def _misfits(transcript: Transcript) -> dict[Play, str]:
    """The plays that a rule would make legal, each with that rule."""
    misfits = {}
    for move, note in zip(transcript.history.moves, transcript.notes, strict=True):
        call = transcript.drafts.get(note.key)
        if not call or call.verdict == "legal" or call.corrected or not isinstance(move, Play):
            continue
        option = "--runs" if call.reason == "bundle" else option_for(call.card, call.on, transcript.house)
        if option and call.reason != "unseen" and not (move.beaten and option == "--runs"):
            misfits[move] = option
    return misfits


def _weigh(transcript: Transcript, misfits: dict[Play, str], option: str, odds: float) -> tuple[float, float | None]:
    """The odds that the table has this rule, and the time at which they became high enough to ask."""
    moves, asked = transcript.history.moves, None
    for play in (move for move in moves if isinstance(move, Play)):
        if misfits.get(play) != option:
            odds = max(LEAST_ODDS, odds * (1 - SHARE[option]))
        elif not play.beaten:
            over = next((move for move in moves[play.ref :] if move.pile == play.pile), None)
            top = transcript.history.positions[play.ref - 1].tops[play.pile]
            hidden = run_under(play.card, top) if option == "--runs" and play.card and top else ()
            if_it_stands = SHARE[option] / SHARE_WITHOUT[option] * (RUN_LENGTHS[len(hidden) - 1] if hidden else 1)
            observed = transcript.note(play).observed
            if_it_stands *= max(1, observed.bundle) if observed and hidden and over else 1
            odds *= TAKEN_BACK if isinstance(over, TakeBack) else if_it_stands * (1 if over else LEFT_STANDING)
            if over and odds >= HINT_ODDS and asked is None:
                asked = play.t
    return odds, asked
