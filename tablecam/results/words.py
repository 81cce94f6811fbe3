"""Results as people read them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tablecam.calls.schema import Call
from tablecam.calls.words import clock, fouls_that_stood, name_of, written
from tablecam.results.matches import Match
from tablecam.results.people import Player
from tablecam.results.results import Results
from tablecam.results.rounds import PlayedRound
from tablecam.words.language import _, isolate, listed, ngettext


def leader(wins: Counter[Player]) -> Player | None:
    leaders = [player for player, won in wins.items() if won == max(wins.values())]
    return leaders[0] if len(leaders) == 1 else None


def time_words(seconds: float) -> str:
    return _("{seconds} s", seconds=f"{seconds:.1f}")


def handicap_words(cards: Mapping[str, int] | Mapping[Player, int]) -> str:
    return _("Handicap, in cards to shed: {cards}.", cards=listed(f"{isolate(who)} {n}" for who, n in cards.items()))


def round_label(results: Results, played: PlayedRound) -> str:
    """With its match, where a game has several."""
    if results.sheet.time_trial:
        return _("Time trial {n}", n=results.rounds.index(played) + 1)
    if len(results.matches) < 2:
        return _("Round {round}", round=played.number)
    match = sum(each.began <= played.began for each in results.matches)
    return _("Match {match}, round {round}", match=match, round=played.number)


def headline(results: Results) -> str:
    """The result in one line."""
    finished, matches_won = [played for played in results.rounds if played.win], results.matches_won
    ahead = leader(matches_won or results.rounds_won)
    if len(results.matches) == 1 and results.matches[0].decided:
        return _("{name} wins the match", name=ahead.subject) if matches_won and ahead else _("The match is a draw")
    if not finished:
        return _("Who won is not clear") if any(each.is_open for each in results.rounds) else _("No round was finished")
    if results.sheet.time_trial:
        timed = [played for played in finished if played.win and played.win.seconds is not None]
        clean = [played for played in timed if not fouls_that_stood(played.calls)]
        wins = [(played.win, played.names) for played in clean or timed if played.win]
        return written(*min(wins, key=lambda win: win[0].seconds or 0)) if wins else _("Time trial")
    if len(finished) == 1:
        return _("{name} wins the round", name=ahead.subject) if ahead else _("The round is a tie")
    if matches_won:
        return _("{name} leads on matches", name=ahead.subject) if ahead else _("Level on matches")
    return _("{name} leads on rounds", name=ahead.subject) if ahead else _("Level on rounds")


def result_lines(results: Results) -> list[str]:
    """Who won each round and each match, and then the fouls."""
    if not results.matches:
        return [_("No round was played.")]
    lines = [line for match in results.matches for line in _match_lines(match)]
    if (won := results.matches_won).total() > 1:
        everybody = {player: won[player] for played in results.rounds for player in played.players.values()}
        lines.append(_("Matches won: {score}.", score=_tally([*everybody.items()])))
    for call in fouls_that_stood(results.calls):
        words = written(call, results.names_at(call.t))
        lines.append(_("Foul that stood: {time} {call}.", time=clock(call.t), call=words))
    return [*lines, f"{_counts(results.calls)}."]


def _match_lines(match: Match) -> list[str]:
    lines = []
    for played in match.rounds:
        if played.win:
            lines.append(f"{written(played.win, played.names)}.")
        elif played.is_open:
            lines.append(_("Nobody has said who won round {n}.", n=played.number))
        else:
            lines.append(f"{_('Round {n} was not finished.', n=played.number)} {_cards_left(played)}")
    if match.call:
        lines.append(f"{written(match.call, match.names)}.")
    if match.handicap:
        lines.append(handicap_words(match.handicap))
    if any(match.tally.values()) and not match.time_trial:
        score = _tally([(match.players[seat], won) for seat, won in match.tally.items()])
        lines.append(_("Match score: {score}.", score=score))
    return lines


def _cards_left(played: PlayedRound) -> str:
    if not played.counted:
        return _("The counts are unknown.")
    seats = dict.fromkeys([*played.start.cards_left, *played.seats])
    left = listed(f"{isolate(name_of(seat, played.names))} {played.counts(seat)[-1][1]}" for seat in seats)
    if played.doubted_from <= played.end:
        return _("Cards left, not certain: {counts}.", counts=left)
    return _("Cards left: {counts}.", counts=left)


def _counts(calls: Sequence[Call]) -> str:
    plays = [call for call in calls if call.type == "play"]
    beaten = sum(call.verdict == "illegal" and call.reason == "beaten" for call in plays)
    fouls = sum(call.verdict == "illegal" or call.type == "foul" for call in calls) - beaten
    return listed(
        (
            ngettext("{n} play", "{n} plays", len(plays)),
            ngettext("{n} foul", "{n} fouls", fouls),
            ngettext("{n} lost race", "{n} lost races", beaten),
            ngettext("{n} unsure", "{n} unsure", sum(call.verdict == "unsure" for call in plays)),
        )
    )


def _tally(won: Sequence[tuple[Player, int]]) -> str:
    return listed(f"{isolate(player)} {n}" for player, n in sorted(won, key=lambda each: -each[1]))
