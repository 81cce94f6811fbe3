"""Turns the lines of an older log into today's as they are read. The file is never rewritten."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any, TypeAlias

from tablecam.calls.schema import Call, apply_call, in_order
from tablecam.record.lines import UNREADABLE, VERSION, call_of, seating_of, settings_of
from tablecam.results.people import Lineup
from tablecam.results.rounds import PlayedRound, rounds
from tablecam.results.scoresheet import BEFORE_THE_DEAL, Boundary, Length, Scoresheet
from tablecam.rules.house import USUAL_ROUNDS
from tablecam.rules.seats import Seat
from tablecam.storage.settings import FROM_THE_DEAL, Settings
from tablecam.words.remarks import Remark

Line: TypeAlias = dict[str, Any]

SENTENCES = {
    "deck_letter": r"This deck is hard to read\..* the letter (?P<letter>\S+) ",
    "deck": "This deck is hard to read",
    "no_cards": "No cards are in view",
    "small": "The cards are too small",
    "dark": "The picture is too dark",
    "glare": "Glare is washing out",
    "blur": "The picture is blurred",
    "slow": "The camera sends too few frames",
    "flat": "The camera's angle is too flat",
    "out_of_view": "A pile is at the edge",
    "mirror": "The picture is a mirror image",
    "damaged_start": "The start of the video is damaged",
    "damaged": r"The video is damaged from (?P<start>\S+) to (?P<end>\S+)\. ",
    "gap": r"The video has no picture from (?P<start>\S+) to (?P<end>\S+)\.$",
    "cut_short": r"The video breaks off at (?P<time>\S+) of (?P<length>\S+)\.$",
    "broken_off": r"The video breaks off at (?P<time>\S+)\.$",
    "more_damage": "The video has more damage",
}
"""How the notes of versions 1 and 2 began, which were kept as English sentences."""


def upgraded(lines: Iterable[tuple[int, Line | None]]) -> Iterator[tuple[int, Line | None]]:
    """The lines come and go with their numbers. None is one that cannot be read."""
    older, rest = _OlderPart(), iter(lines)
    for number, line in rest:
        if line is not None and _is_current(line):
            yield from ((number, each) for each in [*older.ending(), line])
            yield from rest
            return
        if line is not None:
            try:
                line = older.upgraded(line)
            except UNREADABLE:
                line = None
        yield number, line
    yield from ((0, each) for each in older.ending())


def _is_current(line: Line) -> bool:
    """The line that gives the version may be lost, but only today's logs have a scoresheet."""
    match line:
        case {"record": {"version": version}} | {"version": version}:
            return version not in range(1, VERSION)
    return "scoresheet" in line


class _OlderPart:
    def __init__(self) -> None:
        self._settings = Settings()
        self._seatings: list[Lineup] = []
        self._standing: dict[int, Call] = {}
        self._end = 0.0
        self._seen = self._finished = self._edited = False

    def upgraded(self, line: Line) -> Line:
        """An empty line stands for one that has no counterpart."""
        self._seen = True
        match line:
            case {"record": head}:
                stored = _settings(head["settings"])
                self._settings = settings_of(stored)
                self._seatings.append(Lineup.of(self._settings))
                return {"record": head | {"settings": stored}}
            case {"call": stored}:
                return {"call": self._call(stored)}
            case {"measurement": {"kind": "tick", "t": t}} | {"change": {"t": t}} | {"finish": t}:
                self._end, self._finished = max(self._end, t), "finish" in line
                return {"reached": t}
            case {"measurement": _} | {"change": _} | {"version": _}:
                return {}
            case {"settings": stored}:
                self._change(settings_of(_settings(stored)), stored.get("since"))
                return {"settings": _settings(stored)}
            case {"players": stored}:
                self._put_right(seating_of(stored))
                return {}
            case {"notes": notes}:
                return {"notes": [asdict(_remark(str(note))) for note in notes]}
        return line

    def ending(self) -> list[Line]:
        if not self._seen:
            return []
        calls = in_order(self._standing.values())
        played, house = rounds(calls), self._settings.house
        won = [call.t for call in calls if call.type == "match_won"]
        boundaries = tuple(
            Boundary(after.began - BEFORE_THE_DEAL, "decided")
            for before, after in pairwise(played)
            if any(before.began <= t < after.began for t in won)
        )
        seatings = (*self._seatings, *filter(None, map(self._by_seat, played)))
        length = Length(house.best_of, house.first_to, speed_only=True)
        sheet = Scoresheet(seatings, boundaries, length, grouped_until=self._end, edited=self._edited)
        return [*self._last_cards(played, won), {"scoresheet": asdict(sheet)}, {"recall": self._end}]

    def _call(self, stored: Line) -> Line:
        """Its key was the old referee's. Version 1 does not say that a round was of Spit."""
        stored = stored | {"key": ""}
        if stored["type"] == "round_start" and self._settings.house.game == "spit":
            stored["game"] = "spit"
        call = call_of(stored)
        self._end = max(self._end, call.called)
        apply_call(self._standing, call)
        return stored

    def _last_cards(self, played: list[PlayedRound], won: list[float]) -> list[Line]:
        """Only the `match_won` beside it told that the winner of a round of Spit had no card left."""
        wins = (each.win for each in played if each.game == "spit" and each.win and each.win.t in won)
        return [{"call": replace(win, no_cards=True).to_json()} for win in wins]

    def _change(self, settings: Settings, since: float | None) -> None:
        """Version 1 does not say from when names hold. The first names, and those given in a review, were for all."""
        if since is None:
            named = any(each.names or each.unseated for each in self._seatings)
            since = self._end if named and not self._finished else 0.0
        if Lineup.of(settings) != Lineup.of(self._settings):
            self._seatings.append(Lineup.of(settings, float(since)))
        self._settings = replace(settings, house=self._settings.house)

    def _put_right(self, seating: Lineup) -> None:
        self._seatings.append(seating)
        self._edited = True
        if seating.until is None:
            self._settings = replace(self._settings, names=seating.names, unseated=seating.unseated)

    def _by_seat(self, played: PlayedRound) -> Lineup | None:
        """A name for a seat at which nobody sat was nobody's. Today it would move to a free one."""
        seating = Scoresheet(tuple(self._seatings)).seating_at(played.last_card)
        if seating.names.keys() <= {*played.seats}:
            return None
        names: dict[Seat, str] = {seat: seating.names[seat] for seat in played.seats if seat in seating.names}
        return Lineup(names, seating.unseated, played.began - BEFORE_THE_DEAL, played.last_card + BEFORE_THE_DEAL)


def _settings(stored: Line) -> Line:
    """The usual length was stored whether or not anybody chose it. In version 1 so were the game and the players."""
    house = stored["house"]
    unchosen = house.get("best_of") == USUAL_ROUNDS or house.get("game") == "spit"
    added = {"find_out": sorted(FROM_THE_DEAL), "surplus_waits": True}
    return added | stored | {"house": house | {"best_of": None} if unchosen else house}


def _remark(sentence: str) -> Remark:
    for code, beginning in SENTENCES.items():
        if found := re.match(beginning, sentence):
            return Remark(code, found.groupdict())
    return Remark(sentence)
