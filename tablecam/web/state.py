"""A session's state as the pages take it, in the reader's language."""

import json
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing
from dataclasses import asdict, replace
from itertools import count
from typing import Any

from fastapi.responses import Response, StreamingResponse

from tablecam.calls.recordings import recording_for
from tablecam.calls.schema import Call
from tablecam.calls.words import CAMERA, name_of, spoken
from tablecam.live.broadcast import Broadcast
from tablecam.live.state import GameState, SessionState
from tablecam.results.draws import Draw, pair_words, set_aside_words
from tablecam.results.results import Results
from tablecam.results.rounds import PlayedRound
from tablecam.rules.deal import Deal
from tablecam.web.events import event_address
from tablecam.web.live_moments import REPORT
from tablecam.web.responses import call_json, view_json
from tablecam.words.language import _, listed

MOST_NAMED = 4
"""Pairs that fit on a line above the scoreboard."""
LISTED = 120
"""Calls that come with every state, which is more than a round has. A page asks for the earlier ones."""


def events(
    broadcast: Broadcast, shown: Callable[[SessionState], dict[str, Any]], allowed: Callable[[], bool] = lambda: True
) -> Response:
    """The stream ends once its reader is no longer `allowed`."""

    async def stream() -> AsyncIterator[str]:
        yield "retry: 1000\n\n"
        sent = None
        async with aclosing(broadcast.states()) as states:
            async for state in states:
                if not allowed():
                    return
                text = json.dumps(shown(state), separators=(",", ":"))
                yield f"data: {text}\n\n" if text != sent else ":\n\n"
                sent = text

    return StreamingResponse(stream(), media_type="text/event-stream")


def score_json(state: SessionState) -> dict[str, Any]:
    """All that a scoreboard is told."""
    game = state.game
    score, house, match = game.score, game.house, game.results.latest
    seats, names = list(game.people.seated), game.people.names
    # Between rounds the counts and the cup are those of the people who played, wherever they sit now.
    former = match.former_seats(game.people.seated) if match else {}
    was = {seat: seat for seat in seats} if score.playing else former
    spit_cards = dict(zip(score.cards_left, score.side_piles, strict=False)) if house.game == "spit" else {}
    rounds = {seat: match.tally[old] for seat, old in former.items()} if match and len(former) == len(seats) else {}
    winner = None if score.playing or not match else match.winner or score.round_winner
    players = [
        {
            "seat": seat,
            "name": name_of(seat, names),
            "named": seat in names,
            "cards_left": score.cards_left.get(was[seat]) if seat in was else None,
            "handicap": game.deal.handicaps.get(seat) if house.game == "speed" else None,
            "spit_cards": spit_cards.get(was[seat]) if seat in was else None,
            "rounds": rounds.get(seat, 0),
            "won": winner is not None and was.get(seat) == winner,
            "matches": game.matches_won(names.get(seat, ""), seat),
        }
        for seat in seats
    ]
    return {
        "in_play": asdict(house) | _deal(game.deal),
        "stopwatch": game.stopwatch and asdict(game.stopwatch),
        "find_out": sorted(game.settings.find_out),
        "players": players,
        "queue": [{"name": name, "matches": game.matches_won(name)} for name in game.people.waiting],
        "round": match.rounds[-1].number if match else 0,
        "playing": score.playing,
        "counts_sure": score.counts_sure,
        "tops": [top and top.code for top in score.tops] if match else [],
        "side_piles": score.side_piles,
        "stopped": state.stopped,
        "event": state.event and _event(state.event),
    }


def table_json(state: SessionState) -> dict[str, Any]:
    game = state.game
    settings, trouble, calls = game.settings, game.score.trouble, game.results.calls
    hints = [call for call in calls if call.type == "hint"]
    return score_json(state) | {
        "id": game.id,
        "house": asdict(settings.house),
        "deck": settings.deck,
        "deal": _deal(replace(game.deal, house=settings.house)),
        "trouble": trouble and {"kind": trouble, "words": _(CAMERA[trouble])},
        "calls": calls_json(game, calls[-LISTED:]),
        "earlier_calls": len(calls[:-LISTED]),
        "hints": [call_json(call, {}) | {"question": spoken(call, game.results.names_at(call.t))} for call in hints],
        "news": [
            {
                "serial": item.serial,
                "tone": item.tone,
                "words": item.words,
                "recording": recording_for(item.call, item.gentle, item.retracted),
            }
            for item in game.news
        ],
        "corrections": game.corrections,
        "under_way": game.under_way,
        "in_a_match": game.in_a_match,
        "written_down": _results_at_stake(game),
        "questions": _questions(game),
        "finish": _finish(state),
        "event_notices": _event_notices(state.event, game) if state.event else [],
        "waiting": game.waiting,
        "filming": game.filming,
        "video_wanted": game.video_wanted,
        "view": view_json(game.view) | {"marked": game.marks.piles},
        "is_marked": bool(game.marks.piles or game.marks.seats),
        "source": {"name": state.source_name, "kind": state.source_kind},
        "demo": state.demo,
        "paused": state.paused,
        "ended": state.ended,
        "warning": state.warning and state.recorder.warning,
    }


def calls_json(game: GameState, calls: Iterable[Call]) -> list[dict[str, Any]]:
    """Each with the names of those who played its round."""
    seats, shown = game.people.seated, []
    for call in calls:
        names = game.results.names_at(call.t)
        players = [{"seat": seat, "name": name_of(seat, names)} for seat in seats]
        shown.append(call_json(call, names, game.house.children) | {"players": players})
    return shown


def rounds_json(game: GameState) -> list[dict[str, Any]]:
    """Every match of the evening with its rounds, and those that count for nothing, oldest first.

    `record` names a game other than the one at the table.
    """
    found: list[dict[str, Any]] = []
    numbers = count(1)
    for record, results in _games(game):
        own: list[dict[str, Any]] = [
            {"record": record, "t": call.t, "misdeal": call_json(call, {})} for call in results.misdeals
        ]
        for match in results.matches:
            players = [{"seat": seat, "typed": player.name or ""} for seat, player in match.players.items()]
            rounds = [_round(record, played) for played in match.rounds]
            own.append(
                {"record": record, "t": match.began, "number": next(numbers), "players": players, "rounds": rounds}
            )
        found += sorted(own, key=lambda each: each["t"])
    return found


def _games(game: GameState) -> list[tuple[str | None, Results]]:
    return [*((record, results) for record, results in game.earlier if record), (None, game.results)]


def _round(record: str | None, played: PlayedRound) -> dict[str, Any]:
    return {
        "record": record,
        "id": played.start.id,
        "number": played.number,
        "players": [{"seat": seat, "name": name_of(seat, played.names)} for seat in played.likeliest],
        "win": played.win and call_json(played.win, played.names),
        "open": played.is_open,
    }


def _questions(game: GameState) -> list[dict[str, Any]]:
    """The rounds that are over with no winner. One of an earlier match says which that was."""
    matches = [(record, match) for record, results in _games(game) for match in results.matches]
    return [
        _round(record, played) | {"match": None if match is game.results.latest else number}
        for number, (record, match) in enumerate(matches, 1)
        for played in match.rounds
        if played.is_open
    ]


def _results_at_stake(game: GameState) -> dict[str, list[str]]:
    """The names that rounds are written down for: in the latest match, and in the whole evening."""

    def names(rounds: Iterable[PlayedRound]) -> list[str]:
        return sorted({name for played in rounds if not played.in_play for name in played.names.values()})

    match = game.results.latest
    evening = (played for _record, results in _games(game) for played in results.rounds)
    return {"match": names(match.rounds if match else ()), "evening": names(evening)}


def _finish(state: SessionState) -> dict[str, Any] | None:
    game, match = state.game, state.game.results.latest
    if not (match and match.call):
        return None
    upcoming, by_rounds = game.next_people, sorted(match.tally, key=lambda seat: -match.tally[seat])
    return {
        "id": match.call.id,
        "t": match.call.t,
        "words": spoken(match.call, match.names),
        "rounds": [{"name": name_of(seat, match.names), "rounds": match.tally[seat]} for seat in by_rounds],
        "filmed": game.finish_filmed or state.ended,
        "report": f"/games/{game.record}" if game.record else REPORT,
        "next": upcoming and [{"in": new, "out": old} for old, new in game.people.replaced_by(upcoming).items()],
    }


def _event(draw: Draw) -> dict[str, Any]:
    """`revision` changes with every result."""
    return {"name": draw.event.name, "due": draw.due, "champion": draw.champion, "revision": f"{hash(draw.event):x}"}


def _event_notices(draw: Draw, game: GameState) -> list[dict[str, str]]:
    """What the people at the table must know of their event."""
    match, name = game.results.latest, draw.event.name
    if draw.champion:
        notices = [("win", _("Champion: {name}", name=draw.champion))]
    elif draw.is_due(draw.event.pair_of([*game.people.seated.values()])) or (match and match.decided):
        notices = [("plain", _("Due now: {pairs}.", pairs=listed(map(pair_words, draw.due[:MOST_NAMED]))))]
    else:
        notices = [("unsure", _("These players are not due, so this match will not count for the event."))]
    notices += [("unsure", set_aside_words(draw.set_aside))] if draw.set_aside else []
    return [{"tone": tone, "words": words, "event": name, "address": event_address(name)} for tone, words in notices]


def _deal(deal: Deal) -> dict[str, Any]:
    house = deal.house
    return {
        "to_shed": house.to_shed,
        "piles": house.piles,
        "side_piles": deal.side_piles,
        "rounds_to_win": house.rounds_to_win,
    }
