"""How a referee's calls compare with a script's truth."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields

from tablecam.calls.schema import Call
from tablecam.rules.cards import Card

CARD_SLACK = 1.0
"""Seconds by which the time of a play, flip or take-back may be off."""
EVENT_SLACK = 6.0
"""Seconds by which any other call may be off: a win may be dated from the last card, the slap, or the wait for one."""
UNSCORED = ("camera", "round_over", "match_won")
"""The first two claim nothing about play, and the referee knows nothing of matches."""


@dataclass(frozen=True)
class Tally:
    """Tallies add up. An accusation or a winner is false once it has been announced, even if it was then withdrawn."""

    plays: int = 0
    """Those that were in view."""
    plays_right: int = 0
    fouls: int = 0
    fouls_caught: int = 0
    rounds: int = 0
    rounds_right: int = 0
    false_accusations: int = 0
    false_winners: int = 0
    invented: int = 0
    misses: tuple[str, ...] = ()
    """Everything that went wrong, in words."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


def score(truth: Sequence[Call], lines: Iterable[Call], hidden: Collection[int] = ()) -> Tally:
    """`lines` are all the calls as they were announced, and `hidden` the ids of true calls that no camera could see."""
    histories: defaultdict[int, list[Call]] = defaultdict(list)
    for line in lines:
        if line.type not in UNSCORED:
            histories[line.id].append(line)
    standing = [history[-1] for history in histories.values() if history[-1].type != "withdrawn"]
    truth = [true for true in truth if true.type not in UNSCORED]
    pairs = _pair(truth, standing)
    meant = {call.id: true for true, call in pairs.items()}
    tally = sum((_against(true, pairs.get(true)) for true in truth if true.id not in hidden), Tally())
    return sum((_faults(history, meant.get(number)) for number, history in histories.items()), tally)


def _rank(card: Card | None) -> int | None:
    return card.rank if card else None


def _cost(true: Call, call: Call) -> float | None:
    """None where the two cannot be one event."""
    apart = abs(true.t - call.t)
    if true.type in ("play", "flip", "take_back"):
        other_rank = _rank(true.card) != _rank(call.card)
        return apart + 2 * CARD_SLACK * other_rank if true.pile == call.pile and apart <= CARD_SLACK else None
    return apart if apart <= EVENT_SLACK else None


def _pair(truth: Sequence[Call], calls: Sequence[Call]) -> dict[Call, Call]:
    """One to one, the likeliest pairs first."""
    candidates = [
        (cost, true, call)
        for true in truth
        for call in calls
        if true.type == call.type and (cost := _cost(true, call)) is not None
    ]
    pairs: dict[Call, Call] = {}
    used: set[int] = set()
    for _, true, call in sorted(candidates, key=lambda candidate: candidate[0]):
        if true not in pairs and call.id not in used:
            pairs[true] = call
            used.add(call.id)
    return pairs


def _agree(true: Call, call: Call) -> bool:
    named = [
        name for name in ("round", "pile", "player", "verdict", "slap", "taken_by") if getattr(true, name) is not None
    ]
    return (
        all(getattr(true, name) == getattr(call, name) for name in named)
        and (true.type == "foul" or _rank(true.card) == _rank(call.card))
        and (true.reason == "beaten") == (call.reason == "beaten")
        and [_rank(top) for top in true.tops] == [_rank(top) for top in call.tops]
    )


def _accuses(call: Call) -> bool:
    return call.type == "foul" or call.verdict == "illegal"


def _against(true: Call, call: Call | None) -> Tally:
    right, play, won = bool(call and _agree(true, call)), true.type == "play", true.type == "round_won"
    same_player = bool(call and call.player == true.player)
    return Tally(
        plays=play,
        plays_right=play and right,
        fouls=_accuses(true),
        fouls_caught=_accuses(true) and same_player and bool(call and _accuses(call)),
        rounds=won,
        rounds_right=won and same_player,
        misses=() if right else (f"{_words(true)}: called as {_words(call) if call else 'nothing'}",),
    )


def _faults(history: list[Call], true: Call | None) -> Tally:
    def unfounded(line: Call) -> bool:
        return true is None or line.player not in (None, true.player)

    accusing = [line for line in history if _accuses(line) and (unfounded(line) or not (true and _accuses(true)))]
    winning = [line for line in history if line.type == "round_won" and unfounded(line)]
    invented = [history[-1]] if true is None and history[-1].type != "withdrawn" else []
    found = {"false accusation": accusing, "false winner": winning, "invented": invented}
    return Tally(
        false_accusations=bool(accusing),
        false_winners=bool(winning),
        invented=len(invented),
        misses=tuple(f"{fault}: {_words(lines[0])}" for fault, lines in found.items() if lines),
    )


def _words(call: Call) -> str:
    pile = None if call.pile is None else f"pile {call.pile}"
    slap = {True: "slapped", False: "no slap", None: None}[call.slap]
    parts = [f"{call.t:.1f} s", call.type, call.player, call.card, *call.tops, pile, call.verdict, call.reason, slap]
    return " ".join(str(part) for part in [*parts, call.taken_by] if part)
