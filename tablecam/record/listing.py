"""A record in a few words, for a list."""

from collections import Counter

from tablecam.calls.words import clock
from tablecam.record.digests import Digest
from tablecam.results.rules_played import GAMES
from tablecam.words.language import _, all_of, isolate, listed


def about(digest: Digest) -> list[str]:
    """The game, its length, and what the record lacks."""
    if not digest.started:
        return [_("damaged, and cannot be read")]
    lacks = [_("no video")] * (not digest.video) + [_("damaged in part")] * digest.damaged
    return [all_of(_(GAMES[game]) for game in digest.games), clock(digest.seconds).partition(".")[0], *lacks]


def summary(digest: Digest) -> str:
    won: Counter[str] = Counter()
    for match in digest.matches:
        won.update({str(each.player): each.rounds_won for each in match.showings})
    tally = listed(f"{isolate(name)} {rounds}" for name, rounds in won.items())
    rounds = [_("rounds won: {tally}", tally=tally) if won else _("no round")] * bool(digest.started)
    words = about(digest)
    return listed([*words[:2], *rounds, *words[2:]])
