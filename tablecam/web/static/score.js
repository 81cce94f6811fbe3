// The scoreboard, which must read from two metres.

import { cardBack, cardFace } from "./cards.js";
import { byId, draw, el, icon } from "./dom.js";
import { fitWords } from "./fit.js";
import { _, ngettext } from "./language.js";

const MOST_PIPS = 5;
// Milliseconds. Most cards are in doubt for a frame or two as they land, and that must not flash on the board.
const DOUBT_LASTS = 500;

let latest = null;
let doubtWaits = null;

export function showScore(state) {
  if (state.counts_sure) {
    clearTimeout(doubtWaits);
    doubtWaits = null;
  } else if (latest?.counts_sure) {
    doubtWaits = setTimeout(() => {
      doubtWaits = null;
      showScore(latest);
    }, DOUBT_LASTS);
  }
  latest = state;

  const { in_play: rules, round, players, queue, stopwatch } = state;
  const spit = rules.game === "spit";
  const unknown = !round && rules.players === 2 && !players.some(({ handicap }) => handicap) && state.find_out.includes("game");
  const game = gameWords(rules);
  byId("round").textContent = stopwatch ? _("Time trial") : round ? `${_("Round {n}", { n: round })} · ${game}` : unknown ? _("Waiting for the deal") : game;
  byId("score").dataset.players = Math.max(2, players.length);

  const panels = players.map((player) => ({
    ...player,
    count: round ? (player.cards_left ?? (state.playing ? "?" : "–")) : unknown ? "–" : spit ? 15 : (player.handicap ?? rules.to_shed),
    doubted: !state.counts_sure && !doubtWaits && player.cards_left !== null,
    spit,
    target: spit && !rules.best_of ? 0 : rules.rounds_to_win,
    alone: Boolean(stopwatch),
  }));
  const half = Math.ceil(panels.length / 2);
  draw(byId("near"), panels.slice(0, half), (team) => team.map(panel));
  draw(byId("far"), stopwatch ?? panels.slice(half), (far) => (stopwatch ? clock(far) : far.map(panel)));
  fitWords(byId("score"), ".player bdi");

  const sides = spit || unknown ? [] : round ? state.side_piles : rules.side_piles;
  draw(byId("piles"), [state.tops, sides, rules.piles], () => [
    sides.length > 0 && sidePile(sides[0]),
    state.tops.length ? state.tops.map(cardFace) : Array.from({ length: rules.piles }, () => cardBack(_("face down"))),
    sides.length > 1 && sidePile(sides[1]),
  ]);

  const tally = (stopwatch ? [] : [...players, ...queue]).map(({ name, matches }) => [name, matches]);
  draw(byId("tally"), tally, () =>
    tally.some(([, matches]) => matches > 0) && [
      el("span", {}, _("Matches tonight")),
      tally.map(([name, matches]) => el("b", {}, el("bdi", {}, name), ` ${matches}`)),
    ],
  );
}

function gameWords({ game, best_of, first_to, rounds_to_win }) {
  if (game === "spit") return best_of ? _("Spit · best of {n}", { n: best_of }) : _("Spit");
  if (first_to) return _("Speed · first to {n}", { n: first_to });
  return rounds_to_win > 1 ? _("Speed · best of {n}", { n: best_of ?? 2 * rounds_to_win - 1 }) : _("Speed");
}

function panel({ seat, name, count, doubted, won, rounds, target, spit, spit_cards, handicap, alone }) {
  const pips = Array.from({ length: target }, (_none, index) => el("i", { class: index < rounds && "won" }));
  const wonRounds = ngettext("{n} round won", "{n} rounds won", rounds);
  const unit = spit ? _("in stock · {n} spit", { n: spit_cards ?? "?" }) : handicap ? _("cards left, of {n}", { n: handicap }) : _("cards left");
  return el(
    "div",
    { class: `player ${won ? "winner" : ""}`, "data-seat": seat },
    el("h2", {}, won && el("span", { role: "img", "aria-label": _("Winner") }, icon("win")), el("bdi", {}, name)),
    el("p", { class: "count" }, doubted && el("small", {}, "≈"), count),
    el("p", { class: "unit" }, unit, doubted && ` · ${_("not certain")}`),
    !alone &&
      (target && target <= MOST_PIPS
        ? el("p", { class: "rounds", role: "img", "aria-label": wonRounds, title: wonRounds }, pips)
        : el("p", { class: "rounds" }, wonRounds)),
  );
}

function clock({ seconds, running, best, is_best }) {
  const time = seconds === null ? "–" : seconds.toFixed(running ? 0 : 1);
  return el(
    "div",
    { id: "stopwatch", class: `player ${is_best ? "winner" : ""}` },
    el("h2", {}, el("bdi", {}, _("Seconds"))),
    el("p", { class: "count" }, el("span", { "data-length": time.length }, time)),
    el("p", { class: "unit" }, is_best ? _("A personal best!") : best ? _("Best: {seconds} s", { seconds: best.toFixed(1) }) : _("No best time yet")),
  );
}

function sidePile(count) {
  const back = cardBack(_("side pile: {count}", { count: count ?? "?" }), count ?? "?");
  back.classList.add("side");
  back.classList.toggle("empty", count === 0);
  return back;
}
