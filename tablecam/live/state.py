"""All that the live page shows of a game."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from tablecam.live.game import Game
from tablecam.record.shown import call_json, view_json
from tablecam.referee.words import CAMERA, name_of, spoken
from tablecam.rules.house import HouseRules
from tablecam.rules.seats import Seat

LISTED = 120
"""Calls. That is more than a round has; the record has them all."""


def game_json(game: Game, earlier_matches: Mapping[Seat, int]) -> dict[str, Any]:
    score, names, house, seats = game.referee.score, game.names, game.house, game.seats
    settings, calls = game.settings, game.referee.calls
    spit_cards = dict(zip(score.cards_left, score.side_piles, strict=False)) if house.game == "spit" else {}
    players = [
        {
            "seat": seat,
            "name": name_of(seat, names),
            "named": seat in names,
            "cards_left": score.cards_left.get(seat),
            "spit_cards": spit_cards.get(seat),
            "rounds": score.rounds_won.get(seat, 0),
            "matches": score.matches_won.get(seat, 0) + earlier_matches.get(seat, 0),
        }
        for seat in seats
    ]
    return {
        "house": asdict(settings.house),
        "find_out": sorted(settings.find_out),
        "deck": settings.deck,
        "deal": _deal(settings.house),
        "in_play": {"game": house.game, "players": house.players, "jokers": house.jokers, "best_of": house.best_of}
        | _deal(house),
        "players": players,
        "round": score.round,
        "playing": score.playing,
        "counts_sure": score.counts_sure,
        "stalled": score.stalled,
        "tops": [top and top.code for top in score.tops],
        "side_piles": score.side_piles,
        "round_winner": score.round_winner,
        "match_winner": score.match_winner,
        "trouble": score.trouble and {"kind": score.trouble, "words": CAMERA[score.trouble]},
        "calls": [call_json(call, names) for call in calls[-LISTED:]],
        "hints": [call_json(call, names) | {"question": spoken(call, names)} for call in calls if call.type == "hint"],
        "news": [asdict(item) for item in game.news.items],
        "can_undo": bool(game.corrections),
        "under_way": game.under_way,
        "waiting": game.waiting,
        "filming": game.recorder.filming,
        "video_wanted": game.recorder.wanted,
        "view": view_json(game.view) | {"marked": game.marks.piles},
        "is_marked": bool(game.marks.piles or game.marks.seats),
    }


def _deal(house: HouseRules) -> dict[str, Any]:
    return {"to_shed": house.to_shed, "side_piles": house.side_piles, "rounds_to_win": house.rounds_to_win}
