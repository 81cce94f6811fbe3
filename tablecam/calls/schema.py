"""The referee's calls, the corrections that people make to them, and the score that follows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from tablecam.measurements import Trouble
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat

Verdict: TypeAlias = Literal["legal", "illegal", "unsure"]
CallType: TypeAlias = Literal[
    "round_start", "play", "take_back", "stall", "flip", "reshuffle", "foul", "round_won", "round_over",
    "match_won", "hint", "misdeal", "camera", "withdrawn",
]  # fmt: skip

ALWAYS = {
    "play": ("card", "pile", "player", "on", "verdict"),
    "take_back": ("card", "pile", "player"),
    "flip": ("card", "pile"),
    "foul": ("player", "reason"),
    "round_won": ("round", "player", "slap"),
    "round_over": ("round",),
    "match_won": ("player",),
    "camera": ("reason",),
}
FOLLOWING = {"foul": 2, "stall": 3, "hint": 3, "round_won": 4, "round_over": 4, "match_won": 5}


@dataclass(frozen=True)
class MissedChance:
    """In Spit, a stock top fitted a centre pile for a while, until the opponent played there at `t`."""

    t: float
    player: Seat
    card: Card
    on: Card

    def to_json(self) -> dict[str, Any]:
        return {"t": round(self.t, 3), "player": self.player.value, "card": self.card.code, "on": self.on.code}

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> "MissedChance":
        return cls(float(line["t"]), Seat(line["player"]), Card.parse(line["card"]), Card.parse(line["on"]))


@dataclass(frozen=True)
class Call:
    """A later call with the same id replaces this one, and one of type `withdrawn` removes it."""

    id: int
    type: CallType
    t: float
    called: float = field(compare=False)
    round: int | None = None
    card: Card | None = None
    pile: int | None = None
    player: Seat | None = None
    on: Card | None = None
    verdict: Verdict | None = None
    reason: str | None = None
    """`beaten`, `false_stall` and so on; for a `camera` call the `Trouble`, or None when the picture is back."""
    tops: tuple[Card | None, ...] = ()
    slap: bool | None = None
    taken_by: Seat | None = None
    corrected: bool = False
    """A person has set or changed it."""
    beaten_by: Seat | None = None
    """Who won the race that this play lost."""
    stalled_at: float | None = None
    """When the stall began that this foul proves false."""
    cards_left: Mapping[Seat, int | None] = field(default_factory=dict, hash=False)
    """What each player has to shed as a round starts; None where the recording began later."""
    game: Literal["speed", "spit"] | None = None
    """The game of the round that starts."""
    option: str | None = None
    """The house rule or the deal that a `hint` asks about, as it would be typed."""
    seconds: float | None = None
    """What a time trial took, from its start to its last card."""
    missed: tuple[MissedChance, ...] = ()
    """Those of the round that this call ends."""
    no_cards: bool = False
    """The winner of this round of Spit has no card left at all."""
    likeliest: tuple[Seat, ...] = ()
    """The players of a round that is over with no winner named, the likeliest winner first."""
    key: str = field(default="", compare=False)
    """What the referee knows the call by. A record keeps it, so that a replay gives the call the same id."""

    def to_json(self) -> dict[str, Any]:
        """The line that `--json` prints. A field that the type always has is null where it is not known."""
        line: dict[str, Any] = {
            "id": self.id,
            "type": self.type,
            "t": round(self.t, 3),
            "called": round(self.called, 3),
        }
        fields = {
            "round": self.round,
            "tops": [top and top.code for top in self.tops] or None,
            # A foul is no play of a card: it names one that was held back.
            "held" if self.type == "foul" else "card": self.card and self.card.code,
            "pile": self.pile,
            "player": self.player and self.player.value,
            "on": self.on and self.on.code,
            "verdict": self.verdict,
            "reason": self.reason,
            "slap": self.slap,
            "taken_by": self.taken_by and self.taken_by.value,
            "beaten_by": self.beaten_by and self.beaten_by.value,
            "stalled_at": self.stalled_at and round(self.stalled_at, 3),
            "cards_left": {seat.value: n for seat, n in self.cards_left.items()} or None,
            "game": self.game,
            "option": self.option,
            "seconds": self.seconds,
            "missed": [chance.to_json() for chance in self.missed] or None,
            "no_cards": self.no_cards or None,
            "likeliest": [seat.value for seat in self.likeliest] or None,
            "corrected": self.corrected or None,
        }
        always = ALWAYS.get(self.type, ())
        return line | {name: value for name, value in fields.items() if value is not None or name in always}

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> "Call":
        return cls(
            line["id"],
            line["type"],
            line["t"],
            line["called"],
            round=line.get("round"),
            card=card_of(line.get("card") or line.get("held")),
            pile=line.get("pile"),
            player=seat_of(line.get("player")),
            on=card_of(line.get("on")),
            verdict=line.get("verdict"),
            reason=line.get("reason"),
            tops=tuple(card_of(top) for top in line.get("tops") or ()),
            slap=line.get("slap"),
            taken_by=seat_of(line.get("taken_by")),
            corrected=line.get("corrected", False),
            beaten_by=seat_of(line.get("beaten_by")),
            stalled_at=line.get("stalled_at"),
            cards_left={Seat(seat): n for seat, n in line.get("cards_left", {}).items()},
            game=line.get("game"),
            option=line.get("option"),
            seconds=line.get("seconds"),
            missed=tuple(map(MissedChance.from_json, line.get("missed", ()))),
            no_cards=line.get("no_cards", False),
            likeliest=tuple(map(Seat, line.get("likeliest", ()))),
            key=line.get("key", ""),
        )


Drafts = dict[str, Call]
"""Calls that have no id and no time of calling yet, by their keys."""


def apply_call(standing: dict[int, Call], call: Call) -> None:
    """A later call with the same id replaces the earlier one, and one that is `withdrawn` removes it."""
    if call.type == "withdrawn":
        standing.pop(call.id, None)
    else:
        standing[call.id] = call


def in_order(calls: Iterable[Call]) -> list[Call]:
    """By time. Of calls that share one, the cards come first, and what follows from them after."""
    return sorted(calls, key=lambda call: (call.t, 0 if call.reason == "run" else FOLLOWING.get(call.type, 1), call.id))


def changes(before: Iterable[Call], after: Iterable[Call], now: float) -> list[Call]:
    """The lines that turn one set of standing calls into another."""
    old, new = {call.id: call for call in before}, {call.id: call for call in after}
    gone = [Call(call.id, "withdrawn", call.t, now, key=call.key) for call in old.values() if call.id not in new]
    changed = (call for call in new.values() if old.get(call.id) is not call and old.get(call.id) != call)
    return gone + [replace(call, called=now) for call in changed]


def card_of(code: str | None) -> Card | None:
    return None if code is None else Card.parse(code)


def seat_of(name: str | None) -> Seat | None:
    return None if name is None else Seat(name)


@dataclass(frozen=True)
class Correction:
    """`amend` sets the given fields of call `id`, and `remove` takes it out. `add` puts in a missed play at time `t`,
    `flip` says that play `id` was a flip, `winner` gives the round at `t` to `player`, `void` makes it count for
    nothing, `rule` turns `option` on from that round (`--cards` in that round alone), and `undo` cancels the
    latest correction that stands.
    `winner` and `void` may name their round by the `id` of any of its calls, in place of a time."""

    action: Literal["amend", "remove", "add", "flip", "winner", "void", "rule", "undo"]
    t: float
    id: int | None = None
    card: Card | None = None
    pile: int | None = None
    player: Seat | None = None
    verdict: Verdict | None = None
    option: str | None = None


@dataclass(frozen=True)
class Score:
    """How the latest round stands. None is a count that is not known."""

    round: int = 0
    playing: bool = False
    stalled: bool = False
    tops: tuple[Card | None, ...] = ()
    cards_left: dict[Seat, int | None] = field(default_factory=dict)
    """In Spit, stock cards."""
    counts_sure: bool = True
    """False where a card may have been missed, or put down to the wrong player."""
    side_piles: tuple[int | None, ...] = ()
    """In Spit, each player's spit cards, in the order of `cards_left`."""
    round_winner: Seat | None = None
    trouble: Trouble | None = None
