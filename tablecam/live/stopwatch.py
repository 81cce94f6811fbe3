"""What a table shows of a time trial: its time, and the player's personal best."""

from dataclasses import dataclass
from functools import lru_cache

from tablecam.live.game import LiveGame
from tablecam.record.digests import counted_matches
from tablecam.results.standings import Identities
from tablecam.results.trials import TimeTrial, TrialKind, best_time, time_trials
from tablecam.storage import players


@dataclass(frozen=True)
class Stopwatch:
    seconds: float | None
    """Whole seconds while it runs. None before the first trial, and for one whose start was not seen."""
    running: bool
    best: float | None
    is_best: bool
    """Whether the trial that has just ended set it."""


def stopwatch(game: LiveGame) -> Stopwatch | None:
    if not game.house.time_trial:
        return None
    seat, latest = game.seats[0], game.results.latest
    name, so_far = game.people.seated[seat], game.so_far()
    own = [match for match in game.results.matches if [*match.names.values()] == [name] * bool(name)]
    trials = [trial for match in own for trial in time_trials(match, so_far.played)]
    stored = _stored_trials(name, game.id, len(game.corrections)) if name else []
    best = best_time([*stored, *trials], TrialKind.of(game.deal.to_shed(seat), game.house))
    played = latest.rounds[-1] if latest and own and latest is own[-1] else None
    if played and played.in_play and played.counted:
        return Stopwatch(int(max(0, game.t - played.began)), True, best, False)
    ended = trials[-1] if played and trials and trials[-1].t == played.began else None
    return Stopwatch(
        ended.seconds if ended else None, False, best, bool(ended and ended.clean and ended.seconds == best)
    )


@lru_cache(1)
def _stored_trials(name: str, *_version: object) -> list[TimeTrial]:
    """The records are read again only for another player or game, or after a correction."""
    matches = [match for _at, match in counted_matches()]
    key = Identities(players.merged_if_readable(), matches).key
    return [trial for match in matches if key(name) in map(key, match.names) for trial in match.trials or ()]
