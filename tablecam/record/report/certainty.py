"""What the referee could not see, and how far its result can be trusted."""

from dataclasses import dataclass
from typing import Literal

from tablecam.record.game import Game
from tablecam.record.rounds import Round, rounds
from tablecam.referee.calls import Call
from tablecam.referee.words import CAMERA, clock

Level = Literal["Sure", "Fairly sure", "Not sure"]
LEVELS: tuple[Level, ...] = ("Sure", "Fairly sure", "Not sure")


@dataclass(frozen=True)
class Certainty:
    level: Level
    reasons: list[str]
    """One sentence a round."""
    unseen: list[str]


def certainty(game: Game) -> Certainty:
    """The result is as sure as its least sure round. One that was not finished counts only if none was."""
    played = rounds(game.calls)
    judged = [(each, *_judge(game, each)) for each in played]
    levels = [level for each, level, _ in judged if each.win] or ["Not sure"]
    reasons = [f"Round {each.start.round}: {why}" if len(played) > 1 else why for each, _, why in judged]
    return Certainty(max(levels, key=LEVELS.index), reasons, _unseen(game))


def _judge(game: Game, played: Round) -> tuple[Level, str]:
    win = played.win
    if win is None:
        return "Not sure", "The recording does not show the end of this round."
    if win.reason == "named" or win.corrected:
        return "Sure", "The winner was named by the players."
    if win.reason == "forfeit":
        return "Fairly sure", "It was won by forfeit, so it rests on one foul. See its pictures."
    if not played.counted:
        return "Not sure", "The recording began after the deal, so the winner is taken from how play ended."
    if win.reason == "inferred":
        return "Not sure", "The count of cards was in doubt, so the winner is taken from how play ended."
    if win.player is None or win.reason == "fewer_cards":
        return "Fairly sure", "Nobody cleared their stock, so it rests on the count of cards alone."
    doubts = _doubts(played, win)
    if doubts:
        return "Fairly sure", f"{game.name(win.player)} was seen to go out, but {' and '.join(doubts)}."
    ending = "a slap was seen" if win.slap else "nobody else went out"
    return "Sure", f"All of {game.name(win.player)}'s cards were counted, and {ending}."


def _doubts(played: Round, win: Call) -> list[str]:
    left = {seat: played.counts(seat)[-1][1] for seat in played.start.cards_left}
    during = [call for call in played.calls if call.t <= win.t]
    checks = {
        "not all of their plays were seen": bool(win.player and played.counts(win.player)[-1][1]),
        "some of their plays could not be judged": any(
            call.verdict == "unsure" and call.player in (win.player, None) for call in during
        ),
        "it is not sure whose some cards were": any(call.type == "play" and not call.player for call in during),
        "another player was out too, so the slap decided it": any(
            not cards for seat, cards in left.items() if seat != win.player
        ),
        "the picture failed for a while": any(call.type == "camera" and call.reason for call in during),
    }
    return [doubt for doubt, holds in checks.items() if holds]


def _unseen(game: Game) -> list[str]:
    lines = list(game.notes)
    troubles = [call for call in game.calls if call.type == "camera"]
    for call, until in zip(troubles, [*(call.t for call in troubles[1:]), game.duration], strict=False):
        if call.reason:
            lines.append(f"{CAMERA[call.reason]}: from {clock(call.t)} to {clock(until)}.")
    lines += [
        f"Round {each.start.round} was under way when it was first seen, so the counts are unknown."
        for each in rounds(game.calls)
        if not each.counted
    ]
    plays = [call for call in game.calls if call.type == "play"]
    for what, calls in {
        "Cards that could not be read": [c for c in game.calls if c.type in ("play", "flip") and c.card is None],
        "Cards that were never on top, and were worked out from a run": [c for c in plays if c.reason == "run"],
        "Plays whose player could not be told": [call for call in plays if call.player is None],
        "Plays that could not be judged": [call for call in plays if call.verdict == "unsure"],
        "Plays that would fit under a house rule that is off": [call for call in plays if call.reason == "house_rule"],
        "Plays that may be lost races, as the video seems slowed": [call for call in plays if call.reason == "slowed"],
    }.items():
        if calls:
            lines.append(f"{what}: at {', '.join(clock(call.t) for call in calls)}.")
    return lines
