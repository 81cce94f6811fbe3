"""The people at a table: who sits where, who waits for a seat, and how that changes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from tablecam.calls.words import Names, name_of
from tablecam.rules.seats import Seat, is_seat
from tablecam.storage.settings import SEATING, Settings
from tablecam.words.errors import BadInputError
from tablecam.words.language import _
from tablecam.words.names import clean_name, folded

MOST_WAITING = 20


@dataclass(frozen=True)
class Player:
    """One person, wherever they sit. The seat tells apart those who have no name, or share one."""

    name: str | None
    seat: Seat | None = None

    def __str__(self) -> str:
        return self.name or name_of(self.seat, {})

    @property
    def subject(self) -> str:
        """As a headline begins."""
        return self.name or _("The {seat} player", seat=str(self))


@dataclass(frozen=True)
class People:
    seated: Mapping[Seat, str]
    """Every seat of the table. One with no name has the empty one."""
    waiting: tuple[str, ...] = ()
    """The first is next."""

    @classmethod
    def typed(cls, seated: Mapping[Seat, str], waiting: Sequence[str]) -> Self:
        people = cls(
            {seat: clean_name(name) for seat, name in seated.items()}, tuple(filter(None, map(clean_name, waiting)))
        )
        if len(people.waiting) > MOST_WAITING:
            raise BadInputError("No more than {most} people can wait for a seat.", most=MOST_WAITING)
        for name in people.everybody:
            # In a settings file or a list of names, an equals sign parts a seat from a name.
            if "=" in name and people.waiting:
                raise BadInputError("{name} cannot take turns with an equals sign in the name.", name=name)
        return people

    @property
    def names(self) -> dict[Seat, str]:
        return {seat: name for seat, name in self.seated.items() if name}

    @property
    def everybody(self) -> list[str]:
        return [*filter(None, (self.seated.get(seat) for seat in SEATING)), *self.waiting]

    def within(self, settings: Settings) -> Settings:
        waits = settings.surplus_waits or bool(self.waiting)
        return replace(settings, names=self.names, unseated=self.waiting, surplus_waits=waits)

    def saved_in(self, settings: Settings) -> Settings:
        """The line belongs to one evening. On another, a deal would seat somebody who is not there."""
        return People(self.seated).within(settings) if self.waiting else settings

    def moved(self, seats: Sequence[Seat]) -> "People":
        """Each player, in the order of `seated`, takes a new seat."""
        if len(set(seats)) != len(seats) or len(seats) != len(self.seated):
            raise BadInputError("Every player needs a seat of their own.")
        return People(dict(zip(seats, self.seated.values(), strict=True)), self.waiting)

    def after(self, losers: Sequence[str]) -> "People":
        """Those who wait take the seats of as many losers, who join the end of the line."""
        relief = dict(zip(losers, self.waiting, strict=False))
        seated = {seat: relief.get(name, name) for seat, name in self.seated.items()}
        return People(seated, (*self.waiting[len(relief) :], *relief))

    def given_to(self, pair: tuple[str, str]) -> "People":
        """The table for these two alone. Whoever of them sits there already keeps the seat."""
        seated = self.seated if len(self.seated) == 2 else {Seat.BOTTOM: "", Seat.TOP: ""}
        coming = (name for name in pair if name not in seated.values())
        return People({seat: name if name in pair else next(coming) for seat, name in seated.items()})

    def replaced_by(self, other: "People") -> dict[str, str]:
        """Each name whose seat has another name in `other`, with that name."""
        changed = ((name, other.seated.get(seat, "")) for seat, name in self.names.items())
        return {name: heir for name, heir in changed if heir != name}


@dataclass(frozen=True)
class Lineup:
    """The names at the table in a stretch of a game's time."""

    names: Mapping[Seat, str]
    unseated: tuple[str, ...] = ()
    """They take the seats that have no name, clockwise from the bottom. The rest wait."""
    since: float = 0.0
    until: float | None = None
    cards: Mapping[str, int] = field(default_factory=dict)
    """Handicaps: the cards to shed, by name or by seat."""

    @classmethod
    def of(cls, settings: Settings, since: float = 0.0) -> Self:
        """With the handicaps of those who are there, and no others."""
        known = {folded(who): n for who, n in (*settings.remembered.items(), *settings.cards.items())}
        there = (*Seat, *settings.names.values(), *settings.unseated)
        cards = {str(who): known[folded(who)] for who in there if folded(who) in known}
        cards = {who: n for who, n in cards.items() if n != settings.house.to_shed or is_seat(who)}
        return cls(dict(settings.names), settings.unseated, since, cards=cards)

    def handicaps(self, seats: Iterable[Seat]) -> dict[Seat, int]:
        """A number that was given for a seat wins over that of whoever sits there."""
        cards = {seat: self.cards.get(seat) or self.cards.get(name) for seat, name in self.at(seats).seated.items()}
        return {seat: n for seat, n in cards.items() if n}

    def cards_after(self, before: Names, after: Names) -> dict[str, int]:
        """The handicaps once the seats' names are put right. A new name takes over from the one that it replaces."""
        heirs = {name: after.get(seat, str(seat)) for seat, name in before.items() if name not in after.values()}
        return {heirs.get(who, who): n for who, n in self.cards.items()}

    def respelled(self, names: Mapping[str, str]) -> Self:
        """With the other name for each of these. The empty one makes a seated player nobody."""
        seated = {seat: new for seat, old in self.names.items() if (new := names.get(old, old))}
        return replace(self, names=seated, unseated=tuple(names.get(old) or old for old in self.unseated))

    def holds_at(self, t: float) -> bool:
        return self.since <= max(t, 0.0) and (self.until is None or t < self.until)

    def at(self, seats: Iterable[Seat]) -> People:
        """A name stays on the seat that it was typed for. If nobody sits there after all, it moves to a seat that has
        no name, unless there are more such seats than names, and so no telling which."""
        taken = sorted(seats, key=SEATING.index)
        free = [seat for seat in taken if seat not in self.names]
        displaced = [self.names[seat] for seat in SEATING if seat in self.names and seat not in taken]
        line = [*displaced, *self.unseated]
        if len(line) < len(free):
            line = [*self.unseated]
        names = {**self.names, **dict(zip(free, line, strict=False))}
        return People({seat: names.get(seat, "") for seat in taken}, tuple(line[len(free) :]))


def former_seats(before: Names, after: Names) -> dict[Seat, Seat]:
    """Where the player of each seat sat before. Both have every seat, with an empty name where there is none.

    People are followed by name, and otherwise taken to have stayed. The seat of a newcomer is left out.
    """
    found: dict[Seat, Seat] = {}
    tests: tuple[Callable[[Seat, Seat], bool], ...] = (
        lambda new, old: new == old and after[new] == before[old] != "",
        lambda new, old: after[new] == before[old] != "",
        lambda new, old: folded(after[new]) == folded(before[old]) != "",
        lambda new, old: new == old and not (after[new] and before[old]),
        lambda new, old: not before[old],
        lambda new, old: not after[new],
    )
    for is_same in tests:
        for new in after:
            if new not in found:
                old = next((old for old in before if old not in found.values() and is_same(new, old)), None)
                found |= {new: old} if old else {}
    return found
