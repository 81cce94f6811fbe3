"""One round, judged as a fold over its evidence. New evidence undoes only the rulings that it can affect."""

import math
from dataclasses import dataclass, replace

from tablecam.changes import Landed, Lifted, Opened
from tablecam.referee import landings, speed_ending, spit_ending, stalls, stocks
from tablecam.referee.board import Board, Drafts, Outcome, Start
from tablecam.referee.calls import Call, Score
from tablecam.referee.evidence import Evidence, Key
from tablecam.referee.pace import patience
from tablecam.rules.fit import fits
from tablecam.rules.house import HouseRules
from tablecam.rules.match import Match
from tablecam.rules.seats import Seat
from tablecam.rules.spit import Holding

ROUND_START, ROUND_WON, MATCH_WON = Key("round_start"), Key("round_won"), Key("match_won")
STRAY_MOVES = 2
"""Piles that are gathered after no more moves than this were never a round."""
PLAYING_ON = 2
"""Flips, or fitting cards from an announced winner, that show that the round was not over."""
COVER_STAYS = 0.5
"""Seconds for which a card must lie on a foul before that forfeits the round."""


@dataclass(frozen=True, slots=True)
class _Step:
    """The ruling on one event."""

    t: float
    moves: int
    """How many moves had been made before it."""
    drafts: Drafts
    waited: float
    provisional: bool


class Fold:
    def __init__(self, house: HouseRules, evidence: Evidence, start: Start, announced: Drafts | None = None) -> None:
        self.evidence = evidence
        self.board = Board(house, evidence, start)
        self.board.announced = announced or {}
        self.outcome: Outcome | None = None
        self._steps: list[_Step] = []
        self._stalled = False

    def judge(self, now: float) -> Drafts:
        """Every call of the round as it now stands."""
        evidence = self.evidence
        if evidence.won_at is not None and self._playing_on():
            self._reopen()
        drafts = self._draft(now)
        if evidence.won_at is not None and self.outcome is None:
            self._reopen()
            drafts = self._draft(now)
        if self.outcome and evidence.won_at is None:
            evidence.won_at = now
        self.board.announced = drafts
        return drafts

    @property
    def void(self) -> bool:
        """Whether nothing has happened that makes this a round."""
        board = self.board
        no_sides = board.house.game == "speed" and not board.house.side_pile
        return len(board.game.moves) <= STRAY_MOVES and not self.outcome and not (no_sides and board.under_way())

    @property
    def match(self) -> Match:
        match, outcome = self.board.start.match, self.outcome
        return match.won_by(outcome.player, self.board.house, outcome.no_cards) if outcome else match

    def shows(self, opened: Opened) -> bool:
        """Whether these are the tops that were last seen. Once piles have gone, like ranks may be mere chance."""
        seen, tops = tuple(top.card for top in opened.tops), self.board.game.position.tops
        if self.evidence.clears:
            return seen == tops
        return [card and card.rank for card in seen] == [card and card.rank for card in tops]

    def reshuffled(self) -> bool:
        """Whether piles that have been gathered are to become side piles."""
        board = self.board
        return board.house.game == "speed" and not (self.outcome or self.void) and speed_ending.reshuffling(board)

    def seems_over(self) -> bool:
        return self._ending()[0] is not None

    def next_start(self) -> Start:
        board, match = self.board, self.match
        if board.house.game == "speed" or match.winner:
            return Start(match.next_round(), patience(board))
        return Start(match.next_round(), patience(board), *spit_ending.carried(board, self.outcome))

    def score(self) -> Score:
        board, match, seats = self.board, self.match, self.board.seats
        left: dict[Seat, int | None] = dict.fromkeys(seats)
        sides: tuple[int | None, ...] = (None, None)
        if board.house.game == "speed":
            left = {seat: None if (n := board.left(seat)) is None else max(0, n) for seat in seats}
            sides = board.game.position.sides if self.evidence.opened.fresh else sides
        elif held := spit_ending.holdings(board):
            left, sides = {seat: held[seat].stock for seat in seats}, tuple(held[seat].spit for seat in seats)
        return Score(
            round=match.round,
            playing=self.outcome is None,
            stalled=self._stalled,
            tops=board.game.position.tops,
            cards_left=left,
            side_piles=sides,
            rounds_won=dict.fromkeys(seats, 0) | dict(match.rounds_won),
            matches_won=dict.fromkeys(seats, 0) | dict(match.matches_won),
            round_winner=self.outcome.player if self.outcome else None,
            match_winner=match.winner,
        )

    def _draft(self, now: float) -> Drafts:
        board, evidence = self.board, self.evidence
        board.now, board.wake = now, math.inf
        self._rewind(now)
        for index in range(len(self._steps), len(evidence.events)):
            self._steps.append(self._rule(index))
        self.outcome, pending = self._outcome()
        self._stalled = False
        if not self.outcome and (not board.under_way() or (self.void and evidence.gathered is not None)):
            return {}
        drafts = {ROUND_START: self._round_start()}
        for step in self._steps:
            drafts.update(step.drafts)
        if board.house.game == "spit":
            drafts |= stocks.sixth_piles(board)
        if self.outcome:
            drafts |= self._wins(self.outcome)
        elif evidence.gathered is not None and self.reshuffled():
            drafts |= landings.reshuffle(board, evidence.gathered)
        else:
            prompt = stalls.prompt(board, waiting=pending)
            given = {key: call for key, call in prompt.items() if key not in evidence.fixes.removed}
            self._stalled = bool(given)
            evidence.prompts |= given
            drafts |= prompt | self._held_prompt()
        return self._corrected(drafts) if evidence.fixes.amended or evidence.fixes.removed else drafts

    def _rewind(self, now: float) -> None:
        steps, board, since = self._steps, self.board, self.evidence.changed_from
        keep = len(steps)
        for index in range(keep - 1, -1, -1):
            step = steps[index]
            if step.t >= since or step.provisional or step.waited > now:
                keep = index
            elif step.t < min(since, steps[-1].t - 2 * landings.HOLD):
                break
        if keep < len(steps):
            while len(board.game.moves) > steps[keep].moves:
                board.game.pop()
            del steps[keep:]
        self.evidence.changed_from = math.inf

    def _rule(self, index: int) -> _Step:
        board, (t, ref, seen) = self.board, self.evidence.events[index]
        moves, board.waited = len(board.game.moves), -math.inf
        if isinstance(seen, Landed):
            drafts = landings.landing(board, index, ref, seen)
        elif isinstance(seen, Lifted):
            drafts = landings.lifting(board, ref, seen)
        else:
            drafts = landings.restarting(board, ref, seen)
        return _Step(t, moves, drafts, board.waited, board.waited > board.now)

    def _held_prompt(self) -> Drafts:
        """A prompt stands while the cards that followed it may yet turn out to be the flips."""
        kept = {}
        for step in self._steps[-2:]:
            key = Key("stall", self.board.game.moves[step.moves - 1].ref if step.moves else 0)
            if step.provisional and key in self.board.announced:
                kept[key] = self.board.announced[key]
        return kept

    def _ending(self) -> tuple[Outcome | None, float]:
        return (spit_ending.ending if self.board.house.game == "spit" else speed_ending.ending)(self.board)

    def _outcome(self) -> tuple[Outcome | None, bool]:
        """The outcome to announce, and whether there is one that it is too early for."""
        board, fixes = self.board, self.evidence.fixes
        outcome, due = self._ending()
        if board.house.on_foul == "forfeit":
            outcome, due = self._forfeit(outcome, due)
        if fixes.winner:
            if outcome and outcome.player == fixes.winner.player:
                return outcome, False
            t, seat = outcome.t if outcome else fixes.winner.t, fixes.winner.player
            no_cards = board.house.game == "spit" and spit_ending.short_handed(board, seat)
            return Outcome(t, seat, reason="named", no_cards=no_cards), False
        if outcome is None or outcome.t <= fixes.not_won_by:
            return None, False
        return (outcome, False) if board.final or not board.before(due) else (None, True)

    def _forfeit(self, outcome: Outcome | None, due: float) -> tuple[Outcome | None, float]:
        """A player whose foul stands cannot win. The round goes to the last one left, or to whoever is closest."""
        board = self.board
        running = list(board.seats)
        for foul, cover in board.game.fouls_standing(over=outcome is not None):
            if foul.seat in running and (cover is None or board.note(cover).released or board.final):
                running.remove(foul.seat)
                if len(running) == 1 and cover:
                    return Outcome(cover.t, running[0], reason="forfeit"), cover.t + COVER_STAYS
                if len(running) == 1:
                    break
        if outcome and running and outcome.player and outcome.player not in running:
            closest = max(running, key=lambda seat: board.game.position.shed.get(seat, 0))
            return Outcome(outcome.t, closest, reason="forfeit"), max(due, board.last.t + speed_ending.LONGEST_STALL)
        return outcome, due

    def _round_start(self) -> Call:
        board, opened = self.board, self.evidence.opened
        left: dict[Seat, int | None] = dict.fromkeys(board.seats, board.house.to_shed if opened.fresh else None)
        if board.house.game == "spit":
            cards = spit_ending.dealt(board)
            left = {seat: Holding.dealt(cards[seat]).stock if cards else None for seat in board.seats}
        return Call(
            0, "round_start", opened.t, 0, round=board.start.match.round, tops=board.game.positions[0].tops,
            reason=None if opened.fresh else "mid_round", cards_left=left,
            corrected=any(key[:2] == ("top", 0) for key in self.evidence.fixes.amended),
        )  # fmt: skip

    def _wins(self, won: Outcome) -> Drafts:
        match = self.match
        drafts = {
            ROUND_WON: Call(
                0, "round_won", won.t, 0, round=match.round, player=won.player, slap=won.slap, reason=won.reason,
                pile=won.pile, taken_by=won.taken_by, corrected=self.evidence.fixes.winner is not None,
            )
        }  # fmt: skip
        if match.winner:
            drafts[MATCH_WON] = Call(0, "match_won", won.t, 0, player=match.winner)
        return drafts

    def _corrected(self, drafts: Drafts) -> Drafts:
        """Corrections to calls that nothing else depends on."""
        fixes = self.evidence.fixes
        for key, fix in fixes.amended.items():
            call = drafts.get(key)
            if call and not call.corrected:
                drafts[key] = replace(
                    call, card=fix.card or call.card, player=fix.player or call.player, corrected=True
                )
        return {key: call for key, call in drafts.items() if key not in fixes.removed}

    def _playing_on(self) -> bool:
        outcome = self.outcome
        if outcome is None or outcome.reason in ("forfeit", "named") or self.evidence.clears:
            return False
        tops, signs = list(self.board.game.position.tops), 0
        for landed in self.evidence.after_win():
            card, top = landed.reading.card, tops[landed.pile]
            played = outcome.player in (landed.seat, None) and card and top and fits(card, top, self.board.house)
            signs += landed.released and bool(played or landed.from_side > 0.5)
            tops[landed.pile] = card
        return signs >= PLAYING_ON

    def _reopen(self) -> None:
        self.evidence.won_at = None
        self.evidence.revise()
