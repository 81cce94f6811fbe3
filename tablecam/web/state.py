"""A sitting's state as the pages take it, in the reader's language."""

import json
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing
from dataclasses import asdict
from typing import Any

from fastapi.responses import Response, StreamingResponse

from tablecam.calls.recordings import recording_for
from tablecam.calls.schema import Call
from tablecam.calls.words import CAMERA, name_of, spoken
from tablecam.language import _
from tablecam.live.broadcast import Broadcast
from tablecam.live.latest_match import LatestMatch
from tablecam.live.state import GameState, State
from tablecam.rules.house import HouseRules
from tablecam.web.live_moments import REPORT
from tablecam.web.shown import call_json, view_json

LISTED = 120
"""Calls that come with every state, which is more than a round has. A page asks for the earlier ones."""


def events(
    broadcast: Broadcast, shown: Callable[[State], dict[str, Any]], allowed: Callable[[], bool] = lambda: True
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


def score_json(state: State) -> dict[str, Any]:
    """All that a scoreboard is told."""
    game = state.game
    score, house, match = game.score, game.house, game.match
    seats, names = list(game.people.seated), {seat: name for seat, name in game.people.seated.items() if name}
    # Between rounds the counts and the cup are those of the people who played, wherever they sit now.
    was = {seat: seat for seat in seats} if score.playing else match.former_seats(names, seats)
    spit_cards = dict(zip(score.cards_left, score.side_piles, strict=False)) if house.game == "spit" else {}
    rounds = match.rounds_won(names, seats)
    winner = None if score.playing else score.match_winner or score.round_winner
    players = [
        {
            "seat": seat,
            "name": name_of(seat, names),
            "named": seat in names,
            "cards_left": score.cards_left.get(was[seat]) if seat in was else None,
            "spit_cards": spit_cards.get(was[seat]) if seat in was else None,
            "rounds": rounds[seat] if seat in was else 0,
            "won": winner is not None and was.get(seat) == winner,
            "matches": game.tally.get(names.get(seat, seat), 0),
        }
        for seat in seats
    ]
    return {
        "in_play": asdict(house) | _deal(house),
        "find_out": sorted(game.settings.find_out),
        "players": players,
        "queue": [{"name": name, "matches": game.tally.get(name, 0)} for name in game.people.waiting],
        "round": score.round,
        "playing": score.playing,
        "counts_sure": score.counts_sure,
        "tops": [top and top.code for top in score.tops],
        "side_piles": score.side_piles,
        "stopped": state.stopped,
    }


def table_json(state: State) -> dict[str, Any]:
    game = state.game
    settings, trouble, match = game.settings, game.score.trouble, game.match
    hints = [call for call in game.calls if call.type == "hint"]
    return score_json(state) | {
        "id": game.id,
        "house": asdict(settings.house),
        "deck": settings.deck,
        "deal": _deal(settings.house),
        "trouble": trouble and {"kind": trouble, "words": _(CAMERA[trouble])},
        "calls": calls_json(game, game.calls[-LISTED:]),
        "earlier_calls": len(game.calls[:-LISTED]),
        "hints": [call_json(call, {}) | {"question": spoken(call, {})} for call in hints],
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
        "half_played": match.half_played,
        "finish": _finish(state, match),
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
    seats, listed = game.people.seated, []
    for call in calls:
        names = game.lineups.at(call.t)
        players = [{"seat": seat, "name": name_of(seat, names)} for seat in seats]
        listed.append(call_json(call, names, game.house.children) | {"players": players})
    return listed


def _finish(state: State, match: LatestMatch) -> dict[str, Any] | None:
    game, won = state.game, match.won
    if not won:
        return None
    names, seats = match.names, sorted(match.rounds[-1].seats)
    rounds, upcoming = match.rounds_won(names, seats), match.next_people(game.people)
    return {
        "id": won.id,
        "t": won.t,
        "words": spoken(won, names),
        "rounds": [
            {"name": name_of(seat, names), "rounds": rounds[seat]} for seat in sorted(seats, key=lambda s: -rounds[s])
        ],
        "filmed": game.finish_filmed or state.ended,
        "report": f"/games/{game.record}" if game.record else REPORT,
        "next": upcoming and [{"in": new, "out": old} for old, new in game.people.replaced_by(upcoming).items()],
    }


def _deal(house: HouseRules) -> dict[str, Any]:
    return {"to_shed": house.to_shed, "side_piles": house.side_piles, "rounds_to_win": house.rounds_to_win}
