"""One round: its spreads, the corrections to it, and all its calls. It can be judged again apart from the others."""

import math
from dataclasses import dataclass, field, replace

from tablecam.referee import hints
from tablecam.referee.accounts import Beam
from tablecam.referee.calls import Call, Drafts, Score
from tablecam.referee.corrections import Fix, Fixes
from tablecam.referee.game import Game, Outcome, Start
from tablecam.referee.landings import Break, Landing
from tablecam.referee.speed import Speed
from tablecam.referee.spit import Spit
from tablecam.referee.spread import Spread
from tablecam.referee.story import ACCUSE, Story
from tablecam.rules.house import HouseRules
from tablecam.rules.match import Match
from tablecam.rules.round import Flip, Play, Reshuffle
from tablecam.rules.seats import Seat
from tablecam.rules.speed import ends_stall

WON, WON_IN_THE_END, COUNTED_OUT, STILL_WON = 0.985, 0.93, 0.7, 0.05
"""The probability from which a winner is named: in play, once nothing more can come, then with a count that says so,
and once they have been named."""
AFTER_SLAP = 0.8
"""Seconds of quiet before a win is called, for a card or a slap that was still on its way."""
NEARLY_OUT = 4
"""A round that is gathered while everybody has more cards than this was abandoned."""
PLAYING_ON = 2
"""Flips, or fitting cards from an announced winner, that show that the round was not over."""
COVER_STAYS = 0.5
"""Seconds for which a card must lie on a foul before that forfeits the round."""
HELD_FOR = 1.5
"""Seconds for which nothing is said of a misfit that may still be in somebody's fingers."""
FOR_THE_FLIP = 0.35
"""Seconds for which a hand must have been away from the centre before a prompt."""
FEW_MOVES = 2
"""Piles that are gathered after no more moves than this were never a round."""


@dataclass
class _Said:
    """What has been announced, which later rulings are slow to go back on."""

    accused: set[str] = field(default_factory=set)
    prompts: Drafts = field(default_factory=dict)
    won: tuple[float, Outcome] | None = None
    """When the winner was named, and as what."""


class Round:
    def __init__(self, number: int, spread: Spread, start: Start) -> None:
        self.number, self.start, self.spreads = number, start, [spread]
        self.breaks: list[Break] = []
        """One before each spread but the first."""
        self.options: tuple[str, ...] = ()
        """House rules that were turned on in mid-game."""
        self.ended: float | None = None
        self.dealt_again = False
        self.announced: Drafts = {}
        self.outcome: Outcome | None = None
        self.void = self.stalled = False
        self._fixes, self._said = Fixes(), _Said()
        self._beam: Beam | None = None
        self._weighed: object = None
        self._game: Game | None = None
        self._lasting: Drafts = {}

    @property
    def house(self) -> HouseRules:
        layout = self.spreads[0].layout
        assert layout
        return layout.house.turned_on(*self.options)

    @property
    def piles(self) -> int:
        return len(self.spreads[0].piles)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(self.spreads[-1].seating.chairs)

    @property
    def game(self) -> Game:
        assert self._game, "a round is judged as it is made"
        return self._game

    @property
    def begun(self) -> bool:
        """Whether enough has happened to make this a round, should the piles be gathered now."""
        return len(self.game.story.game.moves) > FEW_MOVES or self.outcome is not None

    def changed(self) -> None:
        """Its measurements, its rules or what it takes over have."""
        self._game = None

    def correct(self, fixes: list[Fix]) -> None:
        self._fixes, self._game = Fixes.of(fixes), None

    def first_card(self, pile: int) -> Call | None:
        """The landing that opened a pile, as a call that a correction can name."""
        landing, _ = self.game.story.firsts.get(pile, (None, None))
        return landing and Call(0, "round_start", landing.t, 0, pile=pile, key=landing.key)

    def remember(self, now: float) -> None:
        """The latest calls have been announced."""
        said = self._said
        said.accused |= {key for key, call in self.announced.items() if call.verdict == "illegal"}
        said.prompts |= {
            key: call for key, call in self.announced.items() if call.type == "stall" and call.reason != "unprompted"
        }
        if self._fixes.winner is None:
            said.won = self.outcome and (said.won[0] if said.won else now, self.outcome)

    def judge(self, now: float) -> Drafts:
        """Every call of the round as it now stands."""
        now = now if self.ended is None else self.ended
        game = self._weigh(now)
        story, fixes = game.story, self._fixes
        self.outcome, self.stalled = self._outcome(game, now), False
        gathered = self.spreads[-1].over
        reshuffling = gathered and game.may_reshuffle and not self.dealt_again
        abandoned = self.dealt_again and all((game.left(seat) or 0) > NEARLY_OUT for seat in self.seats)
        self.void = (abandoned and not self.outcome) if fixes.void is None else fixes.void
        if not self.begun and gathered and not reshuffling and fixes.void is None:
            self.void = True
            return {}
        if self.void:
            self.outcome = None
            return {f"misdeal:{self.number}": Call(0, "misdeal", story.opened, 0, corrected=fixes.void is not None)}
        drafts = self._lasting | game.fouls(now)
        last = story.note(story.last).key
        if last in drafts and drafts[last].reason == "held" and now < story.last.t + HELD_FOR and self.ended is None:
            del drafts[last]
        if self.outcome:
            drafts |= self._wins(self.outcome)
        elif reshuffling and self.spreads[-1].gathered and not self._nearly_won(game, now):
            t = min(self.spreads[-1].gathered.values())
            drafts |= self._stall(story, last, story.last.t) | {self.next_break(t).key: Call(0, "reshuffle", t, 0)}
        else:
            prompt = self._prompt(game, now)
            self.stalled = bool(prompt.keys() - fixes.removed)
            drafts |= prompt
        for key, fix in fixes.fouls.items():
            if call := drafts.get(key):
                drafts[key] = replace(
                    call, card=fix.card or call.card, player=fix.player or call.player, corrected=True
                )
        return {key: call for key, call in drafts.items() if key not in fixes.removed} if fixes.removed else drafts

    def next_break(self, t: float, reshuffled: bool = True) -> Break:
        return Break(f"break:{self.number}:{len(self.breaks)}", t, reshuffled)

    @property
    def match(self) -> Match:
        match, outcome = self.start.match, self.outcome
        return match.won_by(outcome.player, self.house, outcome.no_cards) if outcome else match

    def next_start(self) -> Start:
        if self.void:
            return self.start
        hinted = self.start.hinted | {call.option for call in self.announced.values() if call.option}
        carried = (None, True) if self.match.winner else self.game.carried(self.outcome)
        return Start(self.match.next_round(), self.game.thinks, hinted, *carried)

    def score(self) -> Score:
        game, match, seats = self.game, self.match, self.seats
        return Score(
            round=match.round,
            playing=self.outcome is None and not self.void,
            stalled=self.stalled,
            tops=game.story.game.position.tops,
            cards_left={seat: game.left(seat) for seat in seats},
            counts_sure=game.counts_sure,
            side_piles=game.side_cards(),
            rounds_won=dict.fromkeys(seats, 0) | dict(match.rounds_won),
            matches_won=dict.fromkeys(seats, 0) | dict(match.matches_won),
            round_winner=self.outcome.player if self.outcome else None,
            match_winner=match.winner,
        )

    def _weigh(self, now: float) -> Game:
        """Step the beam, and tell its best account again if that may have changed."""
        if self._game and self._beam and self._weighed == (self._beam.overdue(now), self._said.won):
            return self._game
        house, first = self.house, self.spreads[0]
        events: list[Landing | Break] = list(first.landings)
        for gap, spread in zip(self.breaks, self.spreads[1:], strict=True):
            events += [gap, *spread.landings]
        events = self._fixes.applied(events)
        if self._beam is None or (self._beam.house, self._beam.piles) != (house, self.piles):
            self._beam = Beam(house, self.piles)
        self._beam.follow(events)
        self._weighed = self._beam.overdue(now), self._said.won
        rulings = self._beam.best(now)
        to_shed = house.to_shed if house.game == "speed" and first.fresh else None
        whole = story = Story(house, events, rulings, self.piles, to_shed, self._said.accused)
        if (won := self._said.won) and self._fixes.not_won_by < won[1].t and not self._plays_on(whole, *won):
            ended = min(won[0], max(won[1].t, 0) + AFTER_SLAP)
            before = sum(event.t <= ended for event in events)
            if before < len(events):
                story = Story(house, events[:before], rulings[:before], self.piles, to_shed, self._said.accused)
        self._game = (Spit if house.game == "spit" else Speed)(
            story, self.spreads[-1], self.seats, self.start, first.fresh
        )
        added = {key: call for key, call in whole.drafts.items() if call.corrected}
        self._lasting = self._opening(self._game) | added | story.drafts | self._hints(story) | self._stalls(story)
        return self._game

    @staticmethod
    def _plays_on(story: Story, announced: float, outcome: Outcome) -> bool:
        later = [
            move
            for move in story.game.moves
            if move.t > announced and not story.drafts.get(story.note(move).key, _UNCALLED).corrected
        ]
        fitting = [move for move in later if story.drafts.get(story.note(move).key, _UNCALLED).verdict == "legal"]
        signs = sum(isinstance(move, Flip | Reshuffle) and story.note(move).sure for move in later)
        signs += sum(isinstance(move, Play) and move.seat == outcome.player for move in fitting)
        return outcome.reason != "forfeit" and signs >= PLAYING_ON

    def _opening(self, game: Game) -> Drafts:
        story = game.story
        call = Call(
            0, "round_start", story.opened, 0, round=self.start.match.round, tops=story.game.positions[0].tops,
            reason=None if game.counted else "mid_round", game=self.house.game,
            cards_left={seat: game.to_shed(seat) for seat in self.seats},
            corrected=any(landing.corrected for landing, _ in story.firsts.values()),
        )  # fmt: skip
        return {f"round_start:{self.number}": call}

    def _hints(self, story: Story) -> Drafts:
        suspected = hints.suspected(story.played, self.start.hinted - set(self.options))
        suspected = {
            option: t for option, t in suspected.items() if f"hint:{self.number}:{option}" not in self._fixes.removed
        }
        asked = {
            f"hint:{self.number}:{option}": Call(0, "hint", t, 0, option=option)
            for option, t in sorted(suspected.items())
            if t is not None and option not in self.start.hinted
        }
        return story.held_back(suspected) | asked

    def _stalls(self, story: Story) -> Drafts:
        """The stalls that flips have ended. Where there was no prompt, the flip must be beyond doubt."""
        game, stalls = story.game, Drafts()
        for index, move in enumerate(game.moves):
            if ends_stall(game, index):
                before = game.moves[index - 1] if index else None
                key = story.note(before).key if before else "first"
                if f"stall:{self.number}:{key}" in self._said.prompts or self._surely_flipped(story, index):
                    stalls |= self._stall(story, key, before.t if before else story.opened)
        return stalls

    @staticmethod
    def _surely_flipped(story: Story, index: int) -> bool:
        moves = story.game.moves[index : index + 2]
        return story.note(moves[0]).doubt < ACCUSE and (len(moves) > 1 or isinstance(moves[0], Reshuffle))

    def _stall(self, story: Story, after: str, t: float) -> Drafts:
        key = f"stall:{self.number}:{after}"
        return {key: self._said.prompts.get(key) or Call(0, "stall", t, 0, reason="unprompted")}

    def _prompt(self, game: Game, now: float) -> Drafts:
        """The stall that the table is in now, if it is. A prompt stands until a card comes, whatever hands do."""
        story, spread = game.story, self.spreads[-1]
        last, moves = story.note(story.last), story.game.moves
        if moves and last.doubt > ACCUSE:  # the latest card may yet turn out to be the flip
            key = f"stall:{self.number}:{story.note(moves[-2]).key if len(moves) > 1 else 'first'}"
            if key in self.announced and now < story.last.t + HELD_FOR:
                return {key: self.announced[key]}
        key = f"stall:{self.number}:{last.key}"
        if key in self._said.prompts:
            return {key: self._said.prompts[key]}
        sight = spread.tabletop.sights[-1]
        if self.ended is not None or spread.gathered or spread.reaching or spread.tabletop.blind(now, now):
            return {}
        due = max(
            game.stall_due(),
            spread.withdrew + FOR_THE_FLIP,
            sight.t + game.patience * spread.tabletop.blind(story.last.t, now),
        )
        if now < due or self._nearly_won(game, now):
            return {}
        empty = isinstance(game, Speed) and game.sides_used_up()
        return {key: Call(0, "stall", story.last.t, 0, reason="no_side_piles" if empty else None)}

    def _nearly_won(self, game: Game, now: float) -> bool:
        return sum(chance for chance, _ in game.winners(now, False, False)) > 0.5

    def _outcome(self, game: Game, now: float) -> Outcome | None:
        outcome, named = self._by_play(game, now), self._fixes.winner
        if self.house.on_foul == "forfeit":
            outcome = self._forfeit(game, outcome, now)
        if named and not (outcome and outcome.player == named.player):
            t = outcome.t if outcome else max(named.t, game.story.last.t)
            return Outcome(t, named.player, reason="named", no_cards=game.short_handed(named.player))
        return outcome if outcome and (named or outcome.t > self._fixes.not_won_by) else None

    def _by_play(self, game: Game, now: float) -> Outcome | None:
        ended, won = self.ended is not None, self._said.won
        wins = game.winners(now, ended, self.dealt_again)
        if won and game.story.last.t <= won[0] and won[1].t > self._fixes.not_won_by and won[1].reason != "forfeit":
            chance, outcome = next((win for win in wins if win[1].player == won[1].player), (0.0, won[1]))
            if won[1].reason in ("fewer_cards", "tie"):
                return won[1]
            if not wins or wins[0][0] < WON_IN_THE_END or chance > STILL_WON:
                return outcome if outcome.slap or not won[1].slap else won[1]
        if not wins or (not ended and now < max(game.story.last.t, wins[0][1].t) + AFTER_SLAP):
            return game.drawn_out(now)
        chance, outcome = wins[0]
        enough = WON if not ended else WON_IN_THE_END if outcome.reason else COUNTED_OUT
        rivalled = len(wins) > 1 and wins[1][0] > 1 - WON_IN_THE_END
        return outcome if chance >= enough and not rivalled else game.drawn_out(now)

    def _forfeit(self, game: Game, outcome: Outcome | None, now: float) -> Outcome | None:
        """A foul that play has gone on over loses the round. Among more than two, it only bars its player."""
        story, barred = game.story, {}
        for foul, cover in story.game.fouls_standing(over=outcome is not None):
            stays = cover is None or (story.note(cover).doubt < ACCUSE and (self.ended or now) > cover.t + COVER_STAYS)
            if foul.seat and stays and self._lasting[story.note(foul).key].verdict == "illegal":
                barred.setdefault(foul.seat, (cover or story.last).t)
                rest = [seat for seat in self.seats if seat not in barred]
                if len(rest) == 1:
                    return Outcome(barred[foul.seat], rest[0], reason="forfeit")
        if outcome and outcome.player in barred:
            rest = [seat for seat in self.seats if seat not in barred]
            return Outcome(
                outcome.t, max(rest, key=lambda seat: story.game.position.shed.get(seat, 0)), reason="forfeit"
            )
        return outcome

    def _wins(self, outcome: Outcome) -> Drafts:
        won = Call(
            0, "round_won", outcome.t, 0, round=self.start.match.round, player=outcome.player, slap=outcome.slap,
            reason=outcome.reason, pile=outcome.pile, taken_by=outcome.taken_by,
            corrected=self._fixes.winner is not None,
        )  # fmt: skip
        drafts = {f"round_won:{self.number}": won}
        if winner := self.match.winner:
            drafts[f"match_won:{self.number}"] = Call(0, "match_won", outcome.t, 0, player=winner)
        return drafts


_UNCALLED = Call(0, "withdrawn", -math.inf, 0)
