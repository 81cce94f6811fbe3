"""What the referee could not see or got wrong, and how far its result can be trusted."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, get_args

from tablecam.calls.schema import Call
from tablecam.calls.words import CAMERA, clock
from tablecam.record.game import RecordedGame
from tablecam.record.log import StandingCorrection
from tablecam.results.rounds import PlayedRound
from tablecam.words.language import N_, _, listed

Level = Literal["sure", "corrected", "fairly sure", "not sure"]
LEVEL_WORDS: dict[Level, tuple[str, str]] = {
    "sure": (N_("Sure"), N_("The referee is sure of this result")),
    "corrected": (N_("Corrected by the players"), N_("This result rests on the players' corrections")),
    "fairly sure": (N_("Fairly sure"), N_("The referee is fairly sure of this result")),
    "not sure": (N_("Not sure"), N_("The referee is not sure of this result")),
}


@dataclass(frozen=True)
class Certainty:
    level: Level
    reasons: list[str]
    """One for each round."""
    unseen: list[str]
    overturned: list[tuple[float, str]]

    @property
    def grade(self) -> str:
        return _(LEVEL_WORDS[self.level][0])

    @property
    def sentence(self) -> str:
        return _(LEVEL_WORDS[self.level][1])


def certainty(game: RecordedGame) -> Certainty:
    """The result is as sure as its least sure round. One that was not finished counts only if none was."""
    overturned = sorted(filter(None, (_overturned(game, made) for made in game.made)))
    ends = [*(each.start.t for each in game.rounds[1:]), float("inf")]
    levels: list[Level] = []
    reasons = []
    for each, end in zip(game.rounds, ends, strict=False):
        level, why = _judge(game, each, any(each.start.t <= t < end for t, _words in overturned))
        levels += [level] * (not each.in_play)
        reasons.append(_("{round}: {why}", round=game.label(each), why=why) if game.rounds[1:] else why)
    return Certainty(max(levels or ["not sure"], key=get_args(Level).index), reasons, _unseen(game), overturned)


def _judge(game: RecordedGame, played: PlayedRound, corrected: bool) -> tuple[Level, str]:
    win = played.win
    if played.is_open:
        return "not sure", _("The referee could not tell who won, and nobody has said.")
    if win is None:
        return "not sure", _("The recording does not show the end of this round.")
    if win.reason == "named" or win.corrected:
        return "corrected", _("The winner was named by the players.")
    if win.reason == "forfeit":
        return "fairly sure", _("It was won by forfeit, so it rests on one foul. See its pictures.")
    if not played.counted:
        return "not sure", _("The recording began after the deal, so the winner is taken from how play ended.")
    if win.reason == "inferred":
        return "not sure", _("The count of cards was in doubt, so the winner is taken from how play ended.")
    if win.player is None or win.reason == "fewer_cards":
        return "fairly sure", _("Nobody cleared their stock, so it rests on the count of cards alone.")
    name = game.name(win.player, win.t)
    if doubts := _doubts(played, win):
        return "fairly sure", " ".join([_("{name} was seen to go out.", name=name), *doubts])
    if corrected:
        return "corrected", _("With the players' corrections, all of {name}'s cards were counted.", name=name)
    if win.slap:
        return "sure", _("All of {name}'s cards were counted, and a slap was seen.", name=name)
    return "sure", _("All of {name}'s cards were counted, and nobody else went out.", name=name)


def _doubts(played: PlayedRound, win: Call) -> list[str]:
    left = {seat: played.counts(seat)[-1][1] for seat in played.start.cards_left}
    during = [call for call in played.calls if call.t <= win.t]
    checks = {
        _("Not all of the winner's plays were seen."): bool(win.player and played.counts(win.player)[-1][1]),
        _("Some of the winner's plays could not be judged."): any(
            call.verdict == "unsure" and call.player in (win.player, None) for call in during
        ),
        _("It is not sure whose some cards were."): any(call.type == "play" and not call.player for call in during),
        _("Another player was out too, so the slap decided it."): any(
            not cards for seat, cards in left.items() if seat != win.player
        ),
        _("The picture failed for a while."): any(call.type == "camera" and call.reason for call in during),
    }
    return [doubt for doubt, holds in checks.items() if holds]


def _overturned(game: RecordedGame, made: StandingCorrection) -> tuple[float, str] | None:
    """An answer to a question of the referee's overturns nothing."""
    correction, call = made.correction, made.call
    if correction.action == "add":
        return correction.t, _("The referee missed a play.")
    if correction.action == "winner":
        return (call or correction).t, _("The winner was named by the players.")
    if call is None or call.type == "hint" or correction.action not in ("amend", "remove", "flip"):
        return None
    if call.corrected and any(
        each.correction.id == call.id for each in takewhile(lambda each: each is not made, game.made)
    ):
        return None  # What it changed was the players' own earlier correction.
    return call.t, _("The referee had called: {call}", call=game.written(call))


def _unseen(game: RecordedGame) -> list[str]:
    lines = list(game.notes)
    troubles = [call for call in game.calls if call.type == "camera"]
    for call, until in zip(troubles, [*(call.t for call in troubles[1:]), game.duration], strict=False):
        if call.reason:
            trouble = _(CAMERA[call.reason])
            lines.append(_("{trouble}: from {start} to {end}.", trouble=trouble, start=clock(call.t), end=clock(until)))
    lines += [
        _("{round} was under way when it was first seen, so the counts are unknown.", round=game.label(each))
        for each in game.rounds
        if not each.counted
    ]
    cards = [call for call in game.calls if call.type in ("play", "flip")]
    plays = [call for call in cards if call.type == "play"]
    for what, calls in {
        N_("Cards that could not be read: at {times}."): [call for call in cards if call.card is None],
        N_("Cards that were never on top, and were worked out from a run: at {times}."): _because("run", plays),
        N_("Plays whose player could not be told: at {times}."): [call for call in plays if call.player is None],
        N_("Plays that could not be judged: at {times}."): [call for call in plays if call.verdict == "unsure"],
        N_("Plays that would fit under a house rule that is off: at {times}."): _because("house_rule", plays),
        N_("Plays that may be lost races, as the video seems slowed: at {times}."): _because("slowed", plays),
    }.items():
        if calls:
            lines.append(_(what, times=listed(clock(call.t) for call in calls)))
    return lines


def _because(reason: str, plays: list[Call]) -> list[Call]:
    return [call for call in plays if call.reason == reason]
