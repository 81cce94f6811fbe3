"""A record in a few words, for a list."""

from collections import Counter

from tablecam.calls.words import clock
from tablecam.record.digests import Digest
from tablecam.results.rules_played import GAMES
from tablecam.results.words import time_words
from tablecam.words.language import _, all_of, isolate, listed


def about(digest: Digest) -> list[str]:
    """The game, its length, and what the record lacks."""
    if not digest.started:
        return [_("damaged, and cannot be read")]
    lacks = [_("no video")] * (not digest.video) + [_("damaged in part")] * digest.damaged
    games = _("Time trial") if _is_timed(digest) else all_of(_(GAMES[game]) for game in digest.games)
    return [games, clock(digest.seconds).partition(".")[0], *lacks]


def summary(digest: Digest) -> str:
    won: Counter[str] = Counter()
    for match in digest.matches:
        won.update({str(each.player): each.rounds_won for each in match.showings})
    tally = listed(f"{isolate(name)} {rounds}" for name, rounds in won.items())
    rounds = [_("rounds won: {tally}", tally=tally) if won else _("no round")] * bool(digest.started)
    if _is_timed(digest):
        rounds = [
            f"{isolate(match.showings[0].player)} {time_words(each.seconds)}"
            for match in digest.matches
            for each in match.trials or ()
        ]
    words = about(digest)
    return listed([*words[:2], *rounds, *words[2:]])


def _is_timed(digest: Digest) -> bool:
    return any(match.trials is not None for match in digest.matches)
