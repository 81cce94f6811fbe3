"""The people at a table: who sits where, who waits for a seat, and how that changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tablecam.calls.words import Names
from tablecam.errors import BadInputError
from tablecam.language import _
from tablecam.names import clean_name
from tablecam.rules.seats import Seat
from tablecam.settings import SEATING, Settings

MOST_WAITING = 20


@dataclass(frozen=True)
class People:
    seated: Mapping[Seat, str]
    """Every seat of the table. One with no name has the empty one."""
    waiting: tuple[str, ...] = ()
    """The first is next."""

    @classmethod
    def of(cls, settings: Settings, seats: Sequence[Seat]) -> "People":
        names = settings.names_for(seats)
        waiting = tuple(name for name in settings.unseated if name not in names.values())
        return cls({seat: names.get(seat, "") for seat in seats}, waiting if settings.surplus_waits else ())

    @classmethod
    def typed(cls, seated: Mapping[Seat, str], waiting: Sequence[str]) -> "People":
        people = cls(
            {seat: clean_name(name) for seat, name in seated.items()}, tuple(filter(None, map(clean_name, waiting)))
        )
        if len(people.waiting) > MOST_WAITING:
            raise BadInputError(_("No more than {most} people can wait for a seat.", most=MOST_WAITING))
        everybody = Counter(name.casefold() for name in people.everybody)
        for name in people.everybody:
            if everybody[name.casefold()] > 1:
                raise BadInputError(_("Two people are called {name}. Add an initial to one of them.", name=name))
            if "=" in name and people.waiting:
                raise BadInputError(_("{name} cannot take turns with an equals sign in the name.", name=name))
        return people

    @property
    def everybody(self) -> list[str]:
        return [*filter(None, (self.seated.get(seat) for seat in SEATING)), *self.waiting]

    def within(self, settings: Settings) -> Settings:
        """A full table is kept as an order and not by seats, so that it still fits when the camera stands elsewhere."""
        settings = replace(settings, surplus_waits=settings.surplus_waits or bool(self.waiting))
        # In a settings file an equals sign would part a seat from a name.
        if all(name and "=" not in name for name in self.seated.values()):
            return replace(settings, names={}, unseated=tuple(self.everybody))
        return replace(
            settings, names={seat: name for seat, name in self.seated.items() if name}, unseated=self.waiting
        )

    def saved_in(self, settings: Settings) -> Settings:
        """The line belongs to one evening. On another, a deal would seat somebody who is not there."""
        return People(self.seated).within(settings) if self.waiting else settings

    def moved(self, seats: Sequence[Seat]) -> "People":
        """Each player, in the order of `seated`, takes a new seat."""
        if len(set(seats)) != len(seats) or len(seats) != len(self.seated):
            raise BadInputError(_("Every player needs a seat of their own."))
        return People(dict(zip(seats, self.seated.values(), strict=True)), self.waiting)

    def after(self, losers: Sequence[str]) -> "People":
        """Those who wait take the seats of as many losers, who join the end of the line."""
        relief = dict(zip(losers, self.waiting, strict=False))
        seated = {seat: relief.get(name, name) for seat, name in self.seated.items()}
        return People(seated, (*self.waiting[len(relief) :], *relief))

    def replaced_by(self, other: "People") -> dict[str, str]:
        """Each name that `other` no longer seats, with the name that is in its seat."""
        gone = ((name, other.seated.get(seat, "")) for seat, name in self.seated.items() if name)
        return {name: heir for name, heir in gone if name not in other.seated.values()}


def moves(before: Names, after: Names, old: Sequence[Seat], new: Sequence[Seat]) -> dict[Seat, Seat]:
    """Where the player of each `old` seat sits now. Those who cannot be followed by name take what is left."""
    seat_of = {name: seat for seat, name in after.items() if seat in new}
    moving = (seat for seat in old if before.get(seat) in seat_of and before[seat] != after.get(seat))
    found = {seat: seat_of[before[seat]] for seat in moving}
    found |= {seat: seat for seat in old if seat not in found and seat in new and seat not in found.values()}
    free = (seat for seat in new if seat not in found.values())
    return found | dict(zip((seat for seat in old if seat not in found), list(free), strict=False))
